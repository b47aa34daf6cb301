//! One card sheet: a row for each card, and a column for each of its keys.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use super::{
    cells::{as_name, check_undamaged, is_remark},
    columns::{Column, Columns},
    files::File,
    grid::{self, Cell, Grid, Row},
    layout::{self, Layout, SEPARATORS},
    numbers,
    quotes::{self, Contents},
};
use crate::{
    document::{self, Data, Table, Value},
    errors::{Report, Span},
    limits::{MAX_ERRORS, MAX_NAME_BYTES},
};

/// What the sheets that have been read come to.
#[derive(Default)]
pub(super) struct Gathered {
    pub cards: Table,
    /// The address of the cell that names each card.
    addresses: BTreeMap<String, String>,
    /// The paths of the columns that hold numbers.
    pub number_columns: BTreeSet<String>,
    pub first_file: Option<Span>,
}

/// The cards that the TOML files have.
pub(super) fn written(root: &Value) -> impl Iterator<Item = (&String, &Value)> {
    let tables = root.get("cards").into_iter();
    tables
        .filter_map(|it| if let Data::Table(cards) = &it.data { Some(cards) } else { None })
        .flatten()
}

/// Returns whether the sheet could be split into rows under a header.
pub(super) fn read(
    (name, bytes): File,
    root: &Value,
    columns: &Columns,
    gathered: &mut Gathered,
    report: &mut Report,
) -> bool {
    let (text, file) = layout::open(name, bytes, report);
    // Release 0.1.0 ignored a column `id`, and refused `sheets`.
    let takes_ids = root.get("sheets").is_some() && columns.find("id").is_none();
    let attempts = SEPARATORS.into_iter().filter_map(|separator| {
        let grid = grid::split(&text, separator);
        Some((find_header(&grid, columns, takes_ids)?, grid))
    });
    let Some(((_, header, name_column), grid)) = attempts.min_by_key(|(header, _)| *header) else {
        let first = if takes_ids { "`id` or `card`" } else { "`card`" };
        let message = format!(
            "the sheet needs a header: a row with {first}, and a name for each other column"
        );
        quotes::report_no_header(&text, file, &message, report);
        return false;
    };
    let layout = Layout { file, grid, header };
    let mut sheet = CardSheet { root, layout: &layout, name_column, keys: BTreeMap::new() };
    sheet.keys = sheet.keys_of_columns(columns);
    if !quotes::check(&layout, &sheet, report) {
        return false;
    }
    let rows: Vec<_> = layout.grid.rows.iter().filter(|row| sheet.is_data(row)).collect();
    if rows.is_empty() {
        let header = layout.header();
        layout.error(header, &header.cells[0], "the sheet has no rows besides its header", report);
    }
    sheet.check_header(columns, &rows, report);
    sheet.add_cards(&rows, gathered, report);
    gathered.first_file.get_or_insert(file);
    true
}

/// Finds the header: of the rows that have an `id` or a `card` cell, the one that names the most
/// columns. Returns that count, the row's index and the column of that cell.
fn find_header(
    grid: &Grid,
    columns: &Columns,
    takes_ids: bool,
) -> Option<(Reverse<usize>, usize, usize)> {
    let rows = grid.rows.iter().enumerate().filter(|(_, row)| row.cells.len() > 1);
    let headers = rows.filter_map(|(index, row)| {
        let headed = |word| row.cells.iter().find(|cell| cell.text.eq_ignore_ascii_case(word));
        let id = if takes_ids { headed("id") } else { None };
        let name = id.or_else(|| headed("card"))?;
        let known = row.cells.iter().filter(|cell| columns.find(&cell.text).is_some()).count();
        Some((Reverse(known), index, name.column))
    });
    headers.min()
}

struct CardSheet<'a> {
    root: &'a Value,
    layout: &'a Layout,
    /// The column of the cards' names: `id`, or else `card`.
    name_column: usize,
    /// The key that each column sets, by the column's index. An ignored column has none.
    keys: BTreeMap<usize, Column>,
}

impl Contents for CardSheet<'_> {
    fn is_read(&self, row: &Row, cell: &Cell) -> bool {
        (cell.column == self.name_column || self.keys.contains_key(&cell.column))
            && self.is_data(row)
    }

    fn begins_a_row(&self, cells: &[&str]) -> bool {
        cells.iter().enumerate().any(|(column, cell)| self.names_a_card_or_kind(column, cell))
    }

    fn follows_first_release(&self) -> bool {
        self.root.get("sheets").is_none()
    }
}

impl CardSheet<'_> {
    fn is_written(&self, table: &str, name: &str) -> bool {
        self.root.get(table).is_some_and(|table| table.get(name).is_some())
    }

    fn sets_kind(&self, column: usize) -> bool {
        self.keys.get(&column).is_some_and(|key| key.path == "kind")
    }

    fn names_a_card_or_kind(&self, column: usize, cell: &str) -> bool {
        (column == self.name_column && self.is_written("cards", &as_name(cell)))
            || (self.sets_kind(column) && self.is_written("kinds", &as_name(cell)))
    }

    /// Whether a row holds a card. Rows above the header are usually titles, but sorting the sheet
    /// can put cards there.
    fn is_data(&self, row: &Row) -> bool {
        let name = row.cell(self.name_column).unwrap_or(&row.cells[0]);
        let is_card = || row.cells.iter().any(|it| self.names_a_card_or_kind(it.column, &it.text));
        !is_remark(&name.text)
            && (row.number > self.layout.header().number || (row.cells.len() > 1 && is_card()))
    }

    /// The header of the column of names, in lower case.
    fn name_header(&self) -> String {
        self.layout.header().cell(self.name_column).map(|it| as_name(&it.text)).unwrap_or_default()
    }

    fn keys_of_columns(&self, columns: &Columns) -> BTreeMap<usize, Column> {
        let has_ids = self.name_header() == "id";
        let key = |cell: &Cell| {
            let is_title = has_ids && cell.text.eq_ignore_ascii_case("card");
            Some((cell.column, columns.find(if is_title { "title" } else { &cell.text })?))
        };
        self.layout.header().cells.iter().filter_map(key).collect()
    }

    /// Reports the columns that are there twice, and those that are unknown.
    fn check_header(&mut self, columns: &Columns, rows: &[&Row], report: &mut Report) {
        let (header, name_header) = (self.layout.header(), self.name_header());
        let mut paths = BTreeMap::new();
        let mut unknown = Vec::new();
        for cell in &header.cells {
            let path = match self.keys.get(&cell.column) {
                Some(key) => key.path.clone(),
                None if cell.text.eq_ignore_ascii_case(&name_header) => name_header.clone(),
                None => {
                    unknown.extend((!is_remark(&cell.text)).then_some(cell));
                    continue;
                }
            };
            let first = *paths.entry(path).or_insert(cell);
            if first.column != cell.column {
                let message = if as_name(&first.text) == as_name(&cell.text) {
                    format!("there are two columns `{}`", cell.text)
                } else {
                    format!("beside `id`, `{}` and `{}` are the same column", first.text, cell.text)
                };
                self.layout.error(header, cell, message, report);
                self.keys.remove(&cell.column);
            }
        }
        let absent = columns.numbers().find(|path| !paths.contains_key(*path));
        for cell in unknown.into_iter().take(MAX_ERRORS) {
            let (at, name) = (self.layout.span(header, cell, report), &cell.text);
            let advice = "to keep a column of your own, start its header with `#`";
            let mut cells = rows.iter().filter_map(|row| row.cell(cell.column));
            let has_numbers = cells.any(|it| numbers::read(&it.text, Some('.')).is_ok());
            // Numbers under an unknown name may be those of a stat that has no column.
            let near = columns.near(name).filter(|path| !paths.contains_key(path));
            let absent = if has_numbers { absent } else { None };
            match near.or(absent.map(str::to_owned)) {
                Some(near) => {
                    report.add(at, format!("unknown column `{name}` ({advice})"), Some(near));
                }
                None => {
                    let unless = needed_for(name).unwrap_or_default();
                    report.warn(at, format!("the column `{name}` is ignored{unless}; {advice}"));
                }
            }
        }
    }

    fn add_cards(&self, rows: &[&Row], gathered: &mut Gathered, report: &mut Report) {
        let key = |cell: &Cell| self.keys.get(&cell.column);
        let cells = rows.iter().flat_map(|row| &row.cells);
        let numbers = cells.filter(|cell| key(cell).is_some_and(Column::holds_numbers));
        let decimal_mark = numbers::decimal_mark(numbers.map(|cell| cell.text.as_str()));
        // Release 0.1.0 let rows with any other separator end in blank cells of any number.
        let is_strict = self.layout.grid.separator == ',' || !self.follows_first_release();
        let is_ragged = is_strict && rows.iter().any(|row| row.width != rows[0].width);

        for row in rows {
            let Some((name, at)) = self.card_of(row, gathered, report) else { continue };
            let mut keys = Table::new();
            let cells = if self.layout.fits(row, is_ragged, report) { &row.cells[..] } else { &[] };
            for (cell, column) in cells.iter().filter_map(|cell| Some((cell, key(cell)?))) {
                let at = self.layout.span(row, cell, report);
                match column.read(&cell.text, at, decimal_mark) {
                    Ok(data) => document::merge(&mut keys, nested(&column.path, at, data), report),
                    Err(message) => report.error(at, message),
                }
            }
            gathered.cards.insert(name, Value { at, key_at: at, data: Data::Table(keys) });
        }
        let numbers = self.keys.values().filter(|key| key.holds_numbers() && !rows.is_empty());
        gathered.number_columns.extend(numbers.map(|key| key.path.clone()));
    }

    /// The name of the row's card, if it may have this row, and the span of that name.
    fn card_of(
        &self,
        row: &Row,
        gathered: &mut Gathered,
        report: &mut Report,
    ) -> Option<(String, Span)> {
        let Some(cell) = row.cell(self.name_column) else {
            let message = "this row names no card; to keep it, start it with `#`";
            self.layout.error(row, &row.cells[0], message, report);
            return None;
        };
        let (name, at) = (as_name(&cell.text), self.layout.span(row, cell, report));
        let has_kind = row.cells.iter().any(|cell| self.sets_kind(cell.column));
        if let Err(fault) = check_undamaged(&cell.text).and_then(|()| self.check_name(&name)) {
            report.error(at, fault);
        } else if let Some(first) = gathered.cards.get(&name) {
            let (address, file) = (&gathered.addresses[&name], report.file_name(first.at));
            let message =
                format!("`{name}` has two rows; the other is at cell {address} of {file}");
            report.error(at, message);
        } else if has_kind || self.is_written("cards", &name) {
            gathered.addresses.insert(name.clone(), row.address(cell));
            return Some((name, at));
        } else {
            report.unknown(at, "card", &name, written(self.root).map(|(name, _)| name.as_str()));
        }
        None
    }

    fn check_name(&self, name: &str) -> Result<(), String> {
        let is_plain = |letter: u8| letter.is_ascii_alphanumeric() || letter == b'_';
        let starts_well = name.starts_with(|letter: char| letter.is_ascii_lowercase());
        if starts_well && name.bytes().all(is_plain) && name.len() <= MAX_NAME_BYTES {
            return Ok(());
        }
        let advice = match (self.name_header().as_str(), self.root.get("sheets")) {
            ("id", _) => "as in `core_17`",
            (_, Some(_)) => "so add a column `id` for it, and this one becomes the title",
            (_, None) => "so put this in a column `title`",
        };
        Err(format!(
            "a card's name starts with a to z, goes on with those, digits and _, and has \
             {MAX_NAME_BYTES} at most, {advice}"
        ))
    }
}

/// What the ruleset must say for a column of this name to be read.
fn needed_for(header: &str) -> Option<&'static str> {
    match as_name(header).as_str() {
        "id" => Some(" unless `sheets` names this file"),
        "set" => Some(" unless the ruleset has `sets`"),
        name => name.starts_with("values_").then_some(" unless the ruleset's `values` lists it"),
    }
}

/// A table with one value, at the end of a dotted path.
fn nested(path: &str, at: Span, data: Data) -> Table {
    let (key, data) = match path.split_once('.') {
        Some((table, key)) => (table, Data::Table(nested(key, at, data))),
        None => (path, data),
    };
    Table::from([(key.to_owned(), Value { at, key_at: at, data })])
}
