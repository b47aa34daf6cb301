//! Brings a language sheet up to date with the ruleset's texts. Every cell that needs no change is
//! written back as it was.

use std::collections::{BTreeMap, BTreeSet};

use carom_rules::compiled::Compiled;

use super::{
    declared,
    originals::{Original, Originals, Role},
    rows::{Columns, Entries, Entry, HEADER, LanguageSheet, is_same_text, wording},
};
use crate::{
    Sources,
    build::Texts,
    document::Value,
    errors::Report,
    sheet::{
        cells::{check_undamaged, guarded, unguarded},
        files,
        grid::Row,
        layout::SEPARATORS,
    },
    text,
};

/// The language sheets that are new or have changed. They are only good if nothing was reported.
pub(crate) fn refreshed(
    sources: &Sources,
    root: &Value,
    compiled: &Compiled,
    texts: &Texts,
    report: &mut Report,
) -> Sources {
    let (originals, mut changed) = (Originals::of(root, compiled, texts), Sources::default());
    let blank = HEADER.join(",");
    for (_, path, _) in declared(root, compiled) {
        let (name, bytes) = files::find(sources, &path).unwrap_or((&path, &[]));
        let is_blank = text::decode(bytes).is_ok_and(|text| text.trim().is_empty());
        let bytes = if is_blank { blank.as_bytes() } else { bytes };
        let Some(sheet) = LanguageSheet::open((name, bytes), &originals, report) else { continue };
        check_can_be_kept(&sheet, report);
        let mut editor = Editor::new(&sheet);
        editor.update(&originals, sheet.entries(report));
        if editor.has_changed {
            changed.insert(name, text::encode_like(bytes, &editor.text()));
        }
    }
    changed
}

/// A note in an older code page does no harm to reading, but writing it back would destroy it.
fn check_can_be_kept(sheet: &LanguageSheet, report: &mut Report) {
    for row in &sheet.layout.grid.rows {
        for cell in row.cells.iter().filter(|it| it.text.contains(char::REPLACEMENT_CHARACTER)) {
            if let Err(fault) = check_undamaged(&cell.text) {
                sheet.layout.error(row, cell, fault, report);
            }
        }
    }
}

struct Editor<'s> {
    sheet: &'s LanguageSheet<'s>,
    columns: Columns,
    /// The cells that take the place of the sheet's, by row number and column. Each is ready to
    /// be written.
    edits: BTreeMap<usize, BTreeMap<usize, String>>,
    dropped_rows: BTreeSet<usize>,
    last_row: usize,
    /// The width of the header, and so of each row that is edited.
    width: usize,
    has_changed: bool,
}

impl<'s> Editor<'s> {
    fn new(sheet: &'s LanguageSheet) -> Self {
        Self {
            sheet,
            columns: sheet.columns,
            edits: BTreeMap::new(),
            dropped_rows: BTreeSet::new(),
            last_row: sheet.layout.grid.rows.last().map_or(0, |row| row.number),
            width: sheet.layout.header().width,
            has_changed: false,
        }
    }

    fn update(&mut self, originals: &Originals, mut entries: Entries<'s>) {
        for displaced in follow_moved_texts(originals, &mut entries) {
            // Its key now belongs to another row.
            self.retire(displaced, Some(format!("# {}", displaced.key.text)));
        }
        for (original, entry) in originals.all.iter().zip(entries.of_originals) {
            match entry {
                Some(entry) => self.update_row(original, entry),
                None => {
                    self.last_row += 1;
                    self.set(self.last_row, self.columns.key, &original.key);
                    self.set(self.last_row, self.columns.source, &guarded(original.source.trim()));
                }
            }
        }
        entries.others.into_iter().for_each(|entry| self.retire(entry, None));
    }

    fn update_row(&mut self, original: &Original, entry: Entry) {
        let (row, columns) = (entry.row, self.columns);
        if !entry.key.text.eq_ignore_ascii_case(&original.key) {
            self.set(row.number, columns.key, &original.key);
        }
        let source = row.cell(columns.source).map(|cell| unguarded(&cell.text));
        if source.is_none_or(|source| !is_same_text(source, original.source)) {
            self.set(row.number, columns.source, &guarded(original.source.trim()));
        }
        let has_old_source = columns.old_source.is_some_and(|column| row.cell(column).is_some());
        if entry.is_stale(original.source) != has_old_source {
            let old_source = if has_old_source { None } else { entry.made_from };
            let column = self.old_source_column();
            self.set(row.number, column, &guarded(old_source.unwrap_or_default()));
        }
        self.guard_texts(row);
    }

    /// Drops a row that the ruleset has no use for, unless a translator has written in it.
    fn retire(&mut self, entry: Entry, new_key: Option<String>) {
        let written: Vec<_> = entry.row.cells.iter().map(|cell| cell.column).collect();
        let Columns { key, source, .. } = self.columns;
        if written == [key.min(source), key.max(source)] {
            self.has_changed |= self.dropped_rows.insert(entry.row.number);
            return;
        }
        if let Some(new_key) = new_key {
            self.set(entry.row.number, key, &new_key);
        }
        self.guard_texts(entry.row);
    }

    /// Puts back the apostrophes that a spreadsheet has dropped.
    fn guard_texts(&mut self, row: &Row) {
        let columns = self.columns;
        for cell in row.cells.iter().filter(|it| columns.has(it.column) && it.column != columns.key)
        {
            let is_edited =
                self.edits.get(&row.number).is_some_and(|it| it.contains_key(&cell.column));
            let text = guarded(unguarded(&cell.text));
            if text != cell.text && !is_edited {
                self.set(row.number, cell.column, &text);
            }
        }
    }

    /// The column `old source`, which is added after all others if the sheet lacks it.
    fn old_source_column(&mut self) -> usize {
        if let Some(column) = self.columns.old_source {
            return column;
        }
        let column = self.sheet.layout.grid.rows.iter().map(|row| row.width).max().unwrap_or(0);
        (self.columns.old_source, self.width) = (Some(column), column + 1);
        self.set(self.sheet.layout.header().number, column, HEADER[1]);
        column
    }

    fn set(&mut self, row: usize, column: usize, text: &str) {
        // Any of the separators gets quotes, since a spreadsheet may guess another than the sheet's.
        let needs_quotes = text.contains(SEPARATORS) || text.contains(['"', '\n', '\r']);
        let cell = if needs_quotes {
            format!("\"{}\"", text.replace('"', "\"\""))
        } else {
            text.to_owned()
        };
        self.edits.entry(row).or_default().insert(column, cell);
        self.has_changed = true;
    }

    fn text(&self) -> String {
        let LanguageSheet { layout, text: old, .. } = self.sheet;
        let (header, separator) = (layout.header(), layout.grid.separator);
        let mut rows = layout.grid.rows.iter().peekable();
        let first_row = rows.peek().map_or(1, |row| row.number.min(1));
        let mut text = String::new();
        for number in first_row..=self.last_row {
            let row = rows.next_if(|row| row.number == number);
            if self.dropped_rows.contains(&number) {
                continue;
            }
            let edits = self.edits.get(&number);
            let width = match (row, edits) {
                (None, None) => 0,
                (Some(row), None) if number < header.number => row.width,
                // Blank cells at the end are left out, or the row would be wider than the header.
                _ => row
                    .and_then(|row| row.cells.last())
                    .map_or(0, |it| it.column + 1)
                    .max(self.width),
            };
            for column in 0..width {
                let kept = || Some(&old[row?.cell(column)?.bytes.clone()]);
                let edited = edits.and_then(|edits| edits.get(&column)).map(String::as_str);
                text.extend((column > 0).then_some(separator));
                text.push_str(edited.or_else(kept).unwrap_or_default());
            }
            text.push('\n');
        }
        text
    }
}

/// Gives each text that lacks a translation the row of the same source that has lost its own text:
/// that of a card which was renamed, or of an instruction which is now in another turn. Returns the
/// rows that had those keys, and got no other.
fn follow_moved_texts<'s>(originals: &Originals, entries: &mut Entries<'s>) -> Vec<Entry<'s>> {
    let is_adrift = |original: &Original, entry: &Entry| {
        matches!(original.role, Role::Instruction) && entry.is_stale(original.source)
    };
    let keyed = originals.all.iter().zip(&entries.of_originals);
    let adrift = keyed.filter_map(|(original, entry)| entry.filter(|it| is_adrift(original, it)));
    let mut offered = BTreeMap::<String, Vec<Entry>>::new();
    for entry in adrift.chain(entries.others.iter().copied()).filter(|it| it.translation.is_some())
    {
        if let Some(source) = entry.made_from {
            offered.entry(wording(source)).or_default().push(entry);
        }
    }
    let (mut moved, mut displaced) = (BTreeMap::new(), Vec::new());
    for (index, (original, place)) in
        originals.all.iter().zip(&mut entries.of_originals).enumerate()
    {
        if place.is_none_or(|entry| entry.translation.is_none() || is_adrift(original, &entry))
            && let Some(entry) = offered.get_mut(&wording(original.source)).and_then(Vec::pop)
        {
            moved.insert(entry.row.number, index);
            displaced.extend(place.replace(entry));
        }
    }
    for (index, place) in entries.of_originals.iter_mut().enumerate() {
        place.take_if(|entry| moved.get(&entry.row.number).is_some_and(|&to| to != index));
    }
    entries.others.retain(|entry| !moved.contains_key(&entry.row.number));
    displaced.retain(|entry| !moved.contains_key(&entry.row.number));
    displaced
}
