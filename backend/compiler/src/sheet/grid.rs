//! Splits a sheet's text into cells. A CSV library would not do: each cell must know its bytes and
//! its row, with empty rows counted, for a message to name it.

use std::ops::Range;

/// A cell that is not blank.
pub(crate) struct Cell {
    /// The cell's column, from 0.
    pub column: usize,
    pub bytes: Range<usize>,
    /// The cell's text, trimmed and without its quotes.
    pub text: String,
    pub quoting: Quoting,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quoting {
    Bare,
    Quoted,
    /// More text follows the closing quote.
    ClosedEarly,
    /// The cell takes in the rest of the file.
    Unclosed,
}

/// A row that is not blank.
pub(crate) struct Row {
    /// The row's number, from 1, as a spreadsheet counts.
    pub number: usize,
    /// How many cells the row has, blank ones included.
    pub width: usize,
    pub cells: Vec<Cell>,
}

pub(crate) struct Grid {
    pub separator: char,
    pub rows: Vec<Row>,
}

impl Row {
    pub fn cell(&self, column: usize) -> Option<&Cell> {
        let found = self.cells.binary_search_by_key(&column, |cell| cell.column);
        found.ok().map(|index| &self.cells[index])
    }

    /// The cell's address, such as `C4`.
    pub fn address(&self, cell: &Cell) -> String {
        let columns = std::iter::successors(Some(cell.column), |rest| (rest / 26).checked_sub(1));
        let letters: Vec<_> = columns.map(|rest| char::from(b'A' + (rest % 26) as u8)).collect();
        format!("{}{}", letters.into_iter().rev().collect::<String>(), self.number)
    }
}

pub(crate) fn split(text: &str, separator: char) -> Grid {
    let mut grid = Grid { separator, rows: Vec::new() };
    // Excel takes a first line of `sep=` as naming the separator, and does not show it as a row.
    let first_row = if text.starts_with("sep=") { 0 } else { 1 };
    let mut row = Row { number: first_row, width: 0, cells: Vec::new() };
    let mut at = 0;
    while at <= text.len() {
        let start = text.len() - text[at..].trim_start_matches(' ').len();
        let (mut content, after_quotes, mut quoting) =
            match text[start..].strip_prefix('"').map(unquote) {
                None => (String::new(), start, Quoting::Bare),
                Some(Some((content, rest))) => (content, text.len() - rest.len(), Quoting::Quoted),
                Some(None) => (text[start..].to_owned(), text.len(), Quoting::Unclosed),
            };
        let rest = &text[after_quotes..];
        let bare = &rest[..rest.find([separator, '\n']).unwrap_or(rest.len())];
        let end = after_quotes + bare.len();
        if quoting == Quoting::Quoted && !bare.trim().is_empty() {
            quoting = Quoting::ClosedEarly;
        }
        content.push_str(bare);
        if !content.trim().is_empty() {
            let text = content.trim().to_owned();
            row.cells.push(Cell { column: row.width, bytes: start..end, text, quoting });
        }
        row.width += 1;
        if !text[end..].starts_with(separator) {
            let next = Row { number: row.number + 1, width: 0, cells: Vec::new() };
            let ended = std::mem::replace(&mut row, next);
            grid.rows.extend((!ended.cells.is_empty()).then_some(ended));
        }
        at = end + 1;
    }
    grid
}

/// Splits the rest of a quoted cell into its text and what follows the closing quote.
fn unquote(mut rest: &str) -> Option<(String, &str)> {
    let mut content = String::new();
    loop {
        let (inside, after) = rest.split_once('"')?;
        content.push_str(inside);
        let Some(after) = after.strip_prefix('"') else { return Some((content, after)) };
        content.push('"');
        rest = after;
    }
}
