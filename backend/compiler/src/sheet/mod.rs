//! The balance sheet, `cards.csv`, read as a spreadsheet saves it. Each cell becomes a key of a
//! card in the document, and is checked from there on like any other.

mod columns;
mod grid;
mod numbers;
#[cfg(test)]
mod tests;

use std::{cmp::Reverse, collections::BTreeMap};

use columns::{Column, Columns, as_name, is_remark};
use grid::{Cell, Grid, Row};

use crate::{
    Sources,
    document::{self, Data, Table, Value},
    errors::{Report, Span},
};

const SHEET: &str = "cards.csv";
const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

pub(crate) fn apply(sources: &Sources, root: &mut Value, report: &mut Report) {
    let has_sheet = sources.iter().any(|(name, _)| name.eq_ignore_ascii_case(SHEET));
    for (name, bytes) in sources.iter() {
        if name.eq_ignore_ascii_case(SHEET) {
            let cards = read(name, bytes, root, report);
            if let Data::Table(table) = &mut root.data {
                document::merge(table, cards, report);
            }
        } else if !has_sheet && name.to_lowercase().ends_with(".csv") {
            let at = report.add_file(name, "");
            report.warn(at, format!("this file is not read; the balance sheet is `{SHEET}`"));
        }
    }
}

fn read(name: &str, bytes: &[u8], root: &Value, report: &mut Report) -> Table {
    // A sheet in an older code page is still read. Its letters are an error only in a cell that is
    // used, and not in a title or a note.
    let lossy = (!bytes.contains(&0)).then(|| String::from_utf8_lossy(bytes));
    let (text, file) =
        document::open(name, lossy.as_ref().map_or(bytes, |it| it.as_bytes()), report);
    let columns = Columns::of(root);
    let attempts = SEPARATORS.into_iter().filter_map(|separator| {
        let grid = grid::split(&text, separator);
        Some((find_header(&grid, &columns)?, grid))
    });
    let Some(((_, header, card_column), grid)) = attempts.min_by_key(|(header, _)| *header) else {
        report.error(
            file,
            "the sheet needs a header: a row with `card`, and a name for each other column",
        );
        return Table::new();
    };
    if let Some(start) = grid.unclosed {
        report.error(Span { start, end: start + 1, ..file }, "this quote is never closed");
        return Table::new();
    }
    let header = &grid.rows[header];
    let mut sheet = Sheet { root, report, file, grid: &grid, header, card_column };
    let rows: Vec<_> = grid.rows.iter().filter(|row| sheet.is_data(row)).collect();
    if rows.is_empty() {
        sheet.error(header, &header.cells[0], "the sheet has no rows besides its header");
    }
    let used = sheet.header_columns(&columns, &rows);
    let cards = sheet.cards(&used, &rows);
    let cards = Value { at: file, key_at: file, data: Data::Table(cards) };
    Table::from([("cards".to_owned(), cards)])
}

/// Finds the header: of the rows that have a `card` cell, the one that names the most columns.
/// Returns that count, the row's index and the `card` column.
fn find_header(grid: &Grid, columns: &Columns) -> Option<(Reverse<usize>, usize, usize)> {
    let rows = grid.rows.iter().enumerate().filter(|(_, row)| row.cells.len() > 1);
    let headers = rows.filter_map(|(index, row)| {
        let card = row.cells.iter().find(|cell| cell.text.eq_ignore_ascii_case("card"))?;
        let known = row.cells.iter().filter(|cell| columns.find(&cell.text).is_some()).count();
        Some((Reverse(known), index, card.column))
    });
    headers.min()
}

struct Sheet<'a> {
    root: &'a Value,
    report: &'a mut Report,
    file: Span,
    grid: &'a Grid,
    header: &'a Row,
    card_column: usize,
}

/// Each column that has a header, by index, with the key that it sets. An ignored column sets none.
type Used = BTreeMap<usize, Option<Column>>;

impl<'a> Sheet<'a> {
    /// A cell's span. This also notes the cell's address, for any message about it.
    fn span(&mut self, row: &Row, cell: &Cell) -> Span {
        let at = Span { start: cell.bytes.start, end: cell.bytes.end, ..self.file };
        self.report.name_cell(at, row.address(cell));
        at
    }

    fn error(&mut self, row: &Row, cell: &Cell, message: impl Into<String>) {
        let at = self.span(row, cell);
        self.report.error(at, message);
    }

    fn written(&self, table: &str, name: &str) -> Option<&'a Value> {
        self.root.get(table)?.get(name)
    }

    fn written_cards(&self) -> impl Iterator<Item = (&'a String, &'a Value)> + use<'a> {
        let cards = self.root.get("cards").into_iter();
        cards
            .filter_map(|it| if let Data::Table(cards) = &it.data { Some(cards) } else { None })
            .flatten()
    }

    /// Whether a row above the header holds a card. Such rows are usually titles, but sorting the
    /// sheet can put cards there.
    fn is_data(&self, row: &Row) -> bool {
        let card = row.cell(self.card_column).map_or("", |cell| &cell.text);
        let names = |table, cell: &str| self.written(table, &as_name(cell)).is_some();
        if is_remark(card) || (card.is_empty() && is_remark(&row.cells[0].text)) {
            return false;
        }
        let is_kind = |cell: &Cell| {
            let header = self.header.cell(cell.column);
            names("kinds", &cell.text) && header.is_some_and(|it| as_name(&it.text) == "kind")
        };
        let is_card = || names("cards", card) || row.cells.iter().any(is_kind);
        row.number > self.header.number || (row.cells.len() > 1 && is_card())
    }

    fn header_columns(&mut self, columns: &Columns, rows: &[&Row]) -> Used {
        let header = self.header;
        let mut used: Used =
            header.cells.iter().map(|it| (it.column, columns.find(&it.text))).collect();
        let mut paths = BTreeMap::from([("card".to_owned(), self.card_column)]);
        for cell in &header.cells {
            let path = used[&cell.column].as_ref().map(|column| column.path.clone());
            let path = path.or(cell.text.eq_ignore_ascii_case("card").then(|| "card".to_owned()));
            if path.is_some_and(|path| *paths.entry(path).or_insert(cell.column) != cell.column) {
                self.error(header, cell, format!("there are two columns `{}`", cell.text));
                used.insert(cell.column, None);
            }
        }
        let absent = columns.numbers().find(|path| !paths.contains_key(*path));
        let is_unknown = |cell: &&Cell| {
            let is_card = cell.text.eq_ignore_ascii_case("card");
            !is_card && !is_remark(&cell.text) && columns.find(&cell.text).is_none()
        };
        for cell in header.cells.iter().filter(is_unknown).take(crate::limits::MAX_ERRORS) {
            let (at, name) = (self.span(header, cell), &cell.text);
            let advice = "to keep a column of your own, start its header with `#`";
            let mut cells = rows.iter().filter_map(|row| row.cell(cell.column));
            let has_numbers = cells.any(|it| numbers::read(&it.text, Some('.')).is_ok());
            // Numbers under an unknown name may be those of a stat that has no column.
            let near = columns.near(name).filter(|path| !paths.contains_key(path));
            let absent = if has_numbers { absent } else { None };
            match near.or(absent.map(str::to_owned)) {
                Some(near) => {
                    self.report.add(at, format!("unknown column `{name}` ({advice})"), Some(near))
                }
                None => self.report.warn(at, format!("the column `{name}` is ignored; {advice}")),
            }
        }
        used
    }

    fn cards(&mut self, used: &Used, rows: &[&Row]) -> Table {
        let column = |cell: &Cell| used.get(&cell.column)?.as_ref();
        let cells = rows.iter().flat_map(|row| &row.cells);
        let numbers = cells.filter(|cell| column(cell).is_some_and(Column::holds_numbers));
        let decimal_mark = numbers::decimal_mark(numbers.map(|cell| cell.text.as_str()));
        let is_ragged = rows.iter().any(|row| row.width != rows[0].width);

        let mut cards = Table::new();
        for row in rows {
            let has_kind = row.cells.iter().filter_map(column).any(|it| it.path == "kind");
            let Some((name, at)) = self.card_of(row, has_kind, &cards) else { continue };
            let mut keys = Table::new();
            let cells = if self.fits(row, used, is_ragged) { &row.cells[..] } else { &[] };
            for (cell, column) in cells.iter().filter_map(|cell| Some((cell, column(cell)?))) {
                let at = self.span(row, cell);
                match column.read(&cell.text, at, decimal_mark) {
                    Ok(data) => {
                        document::merge(&mut keys, nested(&column.path, at, data), self.report)
                    }
                    Err(message) => self.report.error(at, message),
                }
            }
            cards.insert(name, Value { at, key_at: at, data: Data::Table(keys) });
        }

        // A sheet that was saved with a filter on has lost rows.
        for (name, card) in self.written_cards().filter(|(name, _)| !cards.contains_key(*name)) {
            let sets =
                |it: &Column| it.path.split('.').try_fold(card, |at, key| at.get(key)).is_some();
            let mut numbers = used.values().flatten().filter(|it| it.holds_numbers()).peekable();
            if !rows.is_empty() && numbers.peek().is_some() && !numbers.any(sets) {
                self.report.warn(card.key_at, format!("`{name}` has no row in {SHEET}"));
            }
        }
        cards
    }

    /// Whether each of the row's cells stands under its own header.
    fn fits(&mut self, row: &Row, used: &Used, is_ragged: bool) -> bool {
        let has_commas = self.grid.separator == ',';
        let is_shifted = has_commas && is_ragged && row.width > self.header.width;
        let stray = row.cells.iter().find(|cell| !used.contains_key(&cell.column));
        let hint = if has_commas { "; a cell with a comma in it needs quotes" } else { "" };
        match (stray, row.cells.last()) {
            (Some(cell), _) => self.error(row, cell, format!("this column has no header{hint}")),
            (None, Some(cell)) if is_shifted => {
                self.error(row, cell, format!("this row has more cells than the header{hint}"));
            }
            _ => return true,
        }
        false
    }

    fn card_of(&mut self, row: &Row, has_kind: bool, so_far: &Table) -> Option<(String, Span)> {
        let Some(cell) = row.cell(self.card_column) else {
            self.error(row, &row.cells[0], "this row names no card; to keep it, start it with `#`");
            return None;
        };
        let (name, at) = (as_name(&cell.text), self.span(row, cell));
        if so_far.contains_key(&name) {
            self.report.error(at, format!("`{name}` has two rows"));
        } else if has_kind || self.written("cards", &name).is_some() {
            return Some((name, at));
        } else {
            let known = self.written_cards().map(|(name, _)| name.as_str());
            self.report.unknown(at, "card", &name, known);
        }
        None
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
