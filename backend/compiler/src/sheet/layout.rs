//! A sheet whose separator and header have been found, and the messages that name its cells.

use super::grid::{Cell, Grid, Row};
use crate::{
    document,
    errors::{Report, Span},
};

pub(crate) const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

/// A sheet's text, and the span of its start.
pub(crate) fn open(name: &str, bytes: &[u8], report: &mut Report) -> (String, Span) {
    // A sheet in an older code page is still read. Its letters are an error only in a cell that is
    // used, and not in a title or a note.
    let lossy = (!bytes.contains(&0)).then(|| String::from_utf8_lossy(bytes));
    document::open(name, lossy.as_ref().map_or(bytes, |it| it.as_bytes()), report)
}

pub(crate) struct Layout {
    pub file: Span,
    pub grid: Grid,
    /// The header's index among the grid's rows.
    pub header: usize,
}

impl Layout {
    pub fn header(&self) -> &Row {
        &self.grid.rows[self.header]
    }

    /// A cell's span. This also notes the cell's address, for any message about it.
    pub fn span(&self, row: &Row, cell: &Cell, report: &mut Report) -> Span {
        let at = Span { start: cell.bytes.start, end: cell.bytes.end, ..self.file };
        report.name_cell(at, row.address(cell));
        at
    }

    pub fn error(&self, row: &Row, cell: &Cell, message: impl Into<String>, report: &mut Report) {
        let at = self.span(row, cell, report);
        report.error(at, message);
    }

    /// Whether each of the row's cells stands under its own header. A spreadsheet gives all rows
    /// the same width, so a row can only be too wide if the sheet `is_ragged`.
    pub fn fits(&self, row: &Row, is_ragged: bool, report: &mut Report) -> bool {
        let hint = match self.grid.separator {
            ',' => "; a cell with a comma in it needs quotes",
            ';' => "; a cell with a semicolon in it needs quotes",
            _ => "",
        };
        let stray = row.cells.iter().find(|cell| self.header().cell(cell.column).is_none());
        let (cell, fault) = match (stray, row.cells.last()) {
            (Some(cell), _) => (cell, "this column has no header"),
            (None, Some(cell)) if is_ragged && row.width > self.header().width => {
                (cell, "this row has more cells than the header")
            }
            _ => return true,
        };
        self.error(row, cell, format!("{fault}{hint}"), report);
        false
    }
}
