//! Reads a language sheet into its rows, and matches them with the ruleset's texts.

use unicode_normalization::UnicodeNormalization;

use super::originals::Originals;
use crate::{
    errors::Report,
    sheet::{
        cells::{as_name, check_undamaged, is_remark, unguarded},
        files::File,
        grid::{self, Cell, Row},
        layout::{self, Layout, SEPARATORS},
        quotes::{self, Contents},
    },
};

/// A new sheet's header. The translation comes last, so that a comma that was typed into it with no
/// quotes cannot shift text into another column.
pub(super) const HEADER: [&str; 4] = ["key", "old source", "source", "translation"];

/// The indexes of a sheet's columns. Any others are the translator's own.
#[derive(Clone, Copy)]
pub(super) struct Columns {
    pub key: usize,
    /// If it is not blank, the source has changed since the translation was made from this.
    pub old_source: Option<usize>,
    pub source: usize,
    pub translation: usize,
}

impl Columns {
    fn of(row: &Row) -> Option<Self> {
        let [key, old_source, source, translation] = HEADER.map(|name| {
            row.cells.iter().find(|cell| is_headed(cell, name)).map(|cell| cell.column)
        });
        Some(Self { key: key?, old_source, source: source?, translation: translation? })
    }

    pub fn has(self, column: usize) -> bool {
        [self.key, self.source, self.translation].contains(&column)
            || self.old_source == Some(column)
    }
}

fn is_headed(cell: &Cell, name: &str) -> bool {
    as_name(&cell.text) == as_name(name)
}

pub(super) struct LanguageSheet<'a> {
    pub layout: Layout,
    pub columns: Columns,
    pub text: String,
    originals: &'a Originals<'a>,
}

/// A row that has a key.
#[derive(Clone, Copy)]
pub(super) struct Entry<'s> {
    pub row: &'s Row,
    pub key: &'s Cell,
    /// The source that the translation was made from, unless the row does not say.
    pub made_from: Option<&'s str>,
    pub translation: Option<&'s Cell>,
}

impl Entry<'_> {
    /// Whether the row has a translation, which was made from another text than this.
    pub fn is_stale(&self, source: &str) -> bool {
        self.translation.is_some() && self.made_from.is_some_and(|old| !is_same_text(old, source))
    }
}

/// A text without what a spreadsheet or an editor may change: its spaces, the curl of its quotes,
/// and how its accents are stored.
pub(super) fn wording(text: &str) -> String {
    let straight = |letter| match letter {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        other => other,
    };
    text.split_whitespace().collect::<Vec<_>>().join(" ").nfc().map(straight).collect()
}

pub(super) fn is_same_text(one: &str, other: &str) -> bool {
    one == other || wording(one) == wording(other)
}

pub(super) struct Entries<'s> {
    /// The row of each of the originals, if it has one.
    pub of_originals: Vec<Option<Entry<'s>>>,
    /// The rows whose keys the ruleset lacks.
    pub others: Vec<Entry<'s>>,
}

impl<'a> LanguageSheet<'a> {
    /// `None` if the sheet has no header, or if a lost quote has run its rows together.
    pub fn open(
        (name, bytes): File,
        originals: &'a Originals,
        report: &mut Report,
    ) -> Option<Self> {
        let (text, file) = layout::open(name, bytes, report);
        let found = SEPARATORS.into_iter().find_map(|separator| {
            let grid = grid::split(&text, separator);
            let headed = |(index, row)| Some((index, Columns::of(row)?));
            let (header, columns) = grid.rows.iter().enumerate().find_map(headed)?;
            Some((Layout { file, grid, header }, columns))
        });
        let Some((layout, columns)) = found else {
            let message = "the sheet needs a header: a row with `key`, `source` and `translation`";
            quotes::report_no_header(&text, file, message, report);
            return None;
        };
        let header = layout.header();
        for name in HEADER {
            if let Some(again) = header.cells.iter().filter(|it| is_headed(it, name)).nth(1) {
                layout.error(header, again, format!("there are two columns `{name}`"), report);
            }
        }
        let sheet = Self { layout, columns, text, originals };
        quotes::check(&sheet.layout, &sheet, report).then_some(sheet)
    }

    pub fn entries(&self, report: &mut Report) -> Entries<'_> {
        let rows: Vec<_> = self.layout.grid.rows.iter().filter(|row| self.is_data(row)).collect();
        let is_ragged = rows.iter().any(|row| row.width != rows[0].width);
        let mut entries =
            Entries { of_originals: vec![None; self.originals.all.len()], others: Vec::new() };
        for row in rows {
            let Some(entry) = self.entry(row, is_ragged, report) else { continue };
            let key = &entry.key.text;
            match self.originals.index(key).map(|index| &mut entries.of_originals[index]) {
                Some(Some(first)) => {
                    let address = first.row.address(first.key);
                    let message = format!("`{key}` has two rows; the other is at cell {address}");
                    self.layout.error(row, entry.key, message, report);
                }
                Some(place) => *place = Some(entry),
                None => entries.others.push(entry),
            }
        }
        entries
    }

    fn entry<'s>(&self, row: &'s Row, is_ragged: bool, report: &mut Report) -> Option<Entry<'s>> {
        if !self.layout.fits(row, is_ragged, report) {
            return None;
        }
        for cell in row.cells.iter().filter(|cell| self.columns.has(cell.column)) {
            if let Err(fault) = check_undamaged(&cell.text) {
                self.layout.error(row, cell, fault, report);
                return None;
            }
        }
        let translation = row.cell(self.columns.translation);
        let Some(key) = row.cell(self.columns.key) else {
            let message = "this row has no key; to keep it, put `#` there";
            self.layout.error(row, translation?, message, report);
            return None;
        };
        let old_source = self.columns.old_source.and_then(|column| row.cell(column));
        // Its translation would be taken for its source, and a refresh would write over it.
        if let Some(cell) = row.cell(self.columns.source)
            && row.cells.len() > 2
            && row.width <= self.columns.translation
        {
            self.layout.error(row, cell, "this row has fewer cells than the header", report);
            return None;
        }
        let made_from = old_source.or(row.cell(self.columns.source));
        Some(Entry {
            row,
            key,
            made_from: made_from.map(|cell| unguarded(&cell.text)),
            translation,
        })
    }

    /// Whether a row may hold a text. Rows above the header are usually titles, but sorting the
    /// sheet can put texts there.
    fn is_data(&self, row: &Row) -> bool {
        let key = row.cell(self.columns.key).unwrap_or(&row.cells[0]);
        let is_known = || row.cells.len() > 1 && self.originals.index(&key.text).is_some();
        !is_remark(&key.text) && (row.number > self.layout.header().number || is_known())
    }
}

impl Contents for LanguageSheet<'_> {
    fn is_read(&self, row: &Row, cell: &Cell) -> bool {
        self.columns.has(cell.column) && self.is_data(row)
    }

    fn begins_a_row(&self, cells: &[&str]) -> bool {
        cells.get(self.columns.key).is_some_and(|key| self.originals.index(key).is_some())
    }

    fn follows_first_release(&self) -> bool {
        false
    }
}
