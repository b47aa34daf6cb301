//! Finds lost quotes. After one, a cell takes in the cells and rows up to the next quote, which
//! can leave a sheet that looks whole and lacks a card.

use super::{
    grid::{self, Cell, Quoting, Row},
    layout::Layout,
};
use crate::errors::{Report, Span};

const HOW_TO_QUOTE: &str = "a cell with a quote in it is written `\"Ned \"\"Slick\"\"\"`";
const NEVER_CLOSED: &str = "this quote is never closed";

/// What a kind of sheet knows of its own cells.
pub(crate) trait Contents {
    /// Whether the cell's text is read, and is not a title or a note.
    fn is_read(&self, row: &Row, cell: &Cell) -> bool;
    /// Whether these are the first cells of a row that names something in the ruleset.
    fn begins_a_row(&self, cells: &[&str]) -> bool;
    /// Whether release 0.1.0 read this sheet. If so, `"Big" Bob` is still `Big Bob`, with a warning.
    fn follows_first_release(&self) -> bool;
}

/// Reports each lost quote, and returns whether the rows can be trusted.
pub(crate) fn check(sheet: &Layout, contents: &impl Contents, report: &mut Report) -> bool {
    let mut is_sound = true;
    for row in &sheet.grid.rows {
        for cell in &row.cells {
            if let Some(fault) = swallowing(sheet, row, cell, contents) {
                // From here on, opening and closing quotes may have changed places.
                sheet.error(row, cell, fault, report);
                return false;
            }
            let is_read = contents.is_read(row, cell);
            if lacks_opening(cell) && (is_read || row.width > sheet.header().width) {
                let message =
                    format!("this ends with a quote that was never opened; {HOW_TO_QUOTE}");
                sheet.error(row, cell, message, report);
                is_sound = false;
            } else if cell.quoting == Quoting::ClosedEarly && is_read {
                let at = sheet.span(row, cell, report);
                if contents.follows_first_release() {
                    report
                        .warn(at, format!("the first two quotes here are dropped; {HOW_TO_QUOTE}"));
                } else {
                    report.error(at, format!("text follows the closing quote; {HOW_TO_QUOTE}"));
                    is_sound = false;
                }
            }
        }
    }
    is_sound
}

/// Reports that the sheet has no header, or the lost quote that may have taken it in.
pub(crate) fn report_no_header(text: &str, file: Span, message: &str, report: &mut Report) {
    let sheet = Layout { file, grid: grid::split(text, ','), header: 0 };
    let mut cells =
        sheet.grid.rows.iter().flat_map(|row| row.cells.iter().map(move |it| (row, it)));
    // With another separator, every quoted cell looks as if it were closed early.
    let is_lost = |cell: &Cell| match cell.quoting {
        Quoting::Unclosed => true,
        Quoting::ClosedEarly => cell.text.contains('\n') || text.matches('"').count() % 2 == 1,
        Quoting::Bare | Quoting::Quoted => false,
    };
    match cells.find(|(_, cell)| !matches!(cell.quoting, Quoting::Bare | Quoting::Quoted)) {
        Some((row, cell)) if is_lost(cell) => sheet.error(row, cell, NEVER_CLOSED, report),
        _ => report.error(file, message),
    }
}

/// What is wrong, if the cell has taken in others.
fn swallowing(sheet: &Layout, row: &Row, cell: &Cell, contents: &impl Contents) -> Option<String> {
    let (separator, header) = (sheet.grid.separator, sheet.header());
    let taken = match cell.quoting {
        Quoting::Bare => return None,
        Quoting::Unclosed => return Some(NEVER_CLOSED.to_owned()),
        Quoting::ClosedEarly if cell.text.contains('\n') => "row",
        Quoting::ClosedEarly => {
            let is_short = row.number >= header.number && row.width < header.width;
            let matters = is_short || contents.is_read(row, cell);
            (matters && cell.text.contains(separator)).then_some("cell")?
        }
        Quoting::Quoted => {
            let widths = [header.width, (header.width + cell.column + 1).saturating_sub(row.width)];
            let is_row = |line: &str| {
                let cells: Vec<_> = line.split(separator).collect();
                let is_prose = cells.iter().any(|cell| cell.starts_with(' '));
                cells.len() > 1
                    && widths.contains(&cells.len())
                    && !is_prose
                    && contents.begins_a_row(&cells)
            };
            cell.text.lines().skip(1).any(is_row).then_some("row")?
        }
    };
    Some(format!("this has lost its closing quote, and takes in the next {taken}; {HOW_TO_QUOTE}"))
}

/// Whether a cell ends with a quote that has no partner, and that is no sign for inches.
fn lacks_opening(cell: &Cell) -> bool {
    let Some(rest) = cell.text.strip_suffix('"') else { return false };
    cell.quoting == Quoting::Bare
        && rest.matches('"').count() % 2 == 0
        && !rest.ends_with(|letter: char| letter.is_ascii_digit())
        && !rest.contains(['„', '“'])
}
