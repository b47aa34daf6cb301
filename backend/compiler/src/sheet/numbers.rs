//! Numbers as spreadsheets show them, in any locale.

use crate::number::{NumberError, thousandths};

const MARKS: [char; 2] = ['.', ','];
/// Characters that only ever group thousands, and are never a decimal mark.
const GAPS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// The decimal mark that a sheet's numbers show it to use, unless they show neither or both.
pub(super) fn decimal_mark<'a>(cells: impl Iterator<Item = &'a str>) -> Option<char> {
    let mut shown = cells.filter_map(|cell| {
        let mut fitting = MARKS.into_iter().filter(|&mark| read_with(cell, mark).is_ok());
        let mark = fitting.next()?;
        fitting.next().is_none().then_some(mark)
    });
    shown.next().filter(|&first| shown.all(|mark| mark == first))
}

/// Reads a cell's number, in thousandths. `usual` is the sheet's decimal mark, which decides a
/// number such as `1,500` that either mark would fit.
pub(super) fn read(cell: &str, usual: Option<char>) -> Result<i64, String> {
    match (MARKS.map(|mark| read_with(cell, mark)), usual) {
        ([Ok(point), Ok(comma)], None) if point != comma => Err(format!(
            "`{cell}` has either thousands or decimals; write `{}` or `{cell}0`",
            cell.replace(MARKS, "")
        )),
        ([Ok(_), Ok(number)], Some(',')) | ([Ok(number), _] | [_, Ok(number)], _) => Ok(number),
        ([Err(NumberError::NotANumber), Err(fault)] | [Err(fault), _], _) => Err(fault.to_string()),
    }
}

fn read_with(cell: &str, mark: char) -> Result<i64, NumberError> {
    let cell = cell.replace('−', "-");
    let unsigned = cell.trim_start_matches(['+', '-']);
    let sign = &cell[..cell.len() - unsigned.len()];
    let (whole, fraction) = unsigned.split_once(mark).unwrap_or((unsigned, ""));
    let mut groups = whole.split(|letter| MARKS.contains(&letter) || GAPS.contains(&letter));
    let (first, later) = (groups.next().unwrap_or_default(), groups.collect::<Vec<_>>());
    let is_group = |group: &&str| group.len() == 3 && group.bytes().all(|it| it.is_ascii_digit());
    let leads_groups = (1..=3).contains(&first.len()) && !first.starts_with('0');
    // `01.05` is what becomes of 1.5 in a spreadsheet that takes it for a date.
    let is_date = first.len() > 1 && first.starts_with('0') && !fraction.is_empty();
    if is_date || !(later.is_empty() || (leads_groups && later.iter().all(is_group))) {
        return Err(NumberError::NotANumber);
    }
    let point = if fraction.is_empty() { "" } else { "." };
    thousandths(&format!("{sign}{first}{}{point}{fraction}", later.concat()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_that_can_mean_only_one_thing_needs_no_locale() {
        let cases = [
            ("0,5", 500),
            ("0.125", 125),
            ("−2,25", -2_250),
            ("12.0", 12_000),
            ("8,5E-01", 850),
            ("1.500E+00", 1_500),
            ("1,2500", 1_250),
            ("1234,567", 1_234_567),
            ("1,234.5", 1_234_500),
            ("1.234,5", 1_234_500),
            ("1\u{202f}234", 1_234_000),
            ("1'000'000", 1_000_000_000),
            ("1.000.000", 1_000_000_000),
        ];
        for (cell, number) in cases {
            for usual in [None, Some('.'), Some(',')] {
                assert_eq!(read(cell, usual), Ok(number), "{cell}");
            }
        }
    }

    #[test]
    fn three_digits_after_a_mark_follow_the_rest_of_the_sheet_or_are_refused() {
        let among = |others: &[&str]| read("1,500", decimal_mark(others.iter().copied()));
        assert_eq!(among(&["7", "0,5", "2.000"]), Ok(1_500));
        assert_eq!(among(&["7", "0.5"]), Ok(1_500_000));
        let refusal = "`1,500` has either thousands or decimals; write `1500` or `1,5000`";
        assert_eq!(among(&["7", "2,000"]), Err(refusal.to_owned()));
        assert_eq!(among(&["0.5", "0,5"]), Err(refusal.to_owned()));
    }

    #[test]
    fn dates_units_and_lists_are_no_numbers() {
        for cell in ["01.05", "1-May", "1/2", "3 hp", "1,2,3", "1 2", "--1", "-", "NaN", "３", "$5"]
        {
            assert_eq!(read(cell, None), Err("this is not a number".to_owned()), "{cell}");
        }
    }
}
