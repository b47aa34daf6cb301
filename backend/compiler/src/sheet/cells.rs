//! What a cell's text means, in any sheet.

const SPREADSHEET_ERRORS: [&str; 9] =
    ["#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#N/A", "#NUM!", "#NULL!", "#SPILL!", "#ERROR!"];

/// A cell as a name, so that `Powder Keg` is `powder_keg`.
pub(crate) fn as_name(cell: &str) -> String {
    let words = cell.split(|letter: char| letter.is_whitespace() || matches!(letter, '-' | '.'));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_").to_lowercase()
}

/// Whether the cell marks a column or a row as the designer's own remark, which is ignored.
pub(crate) fn is_remark(cell: &str) -> bool {
    cell.starts_with('#') && !SPREADSHEET_ERRORS.contains(&cell)
}

/// Fails if the cell no longer holds what was typed into it.
pub(crate) fn check_undamaged(cell: &str) -> Result<(), String> {
    if SPREADSHEET_ERRORS.contains(&cell) {
        return Err(format!("the spreadsheet left its error `{cell}` here"));
    }
    if cell.contains(char::REPLACEMENT_CHARACTER) {
        return Err("this is not UTF-8 or UTF-16; save the sheet as \"CSV UTF-8\"".to_owned());
    }
    Ok(())
}

/// The text, after an apostrophe if a spreadsheet would otherwise not keep it as text.
pub(crate) fn guarded(text: &str) -> String {
    if needs_guard(text) { format!("'{text}") } else { text.to_owned() }
}

/// Undoes [`guarded`]. Some spreadsheets keep the apostrophe and others drop it, so it may be gone.
pub(crate) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell)
}

/// Whether the text would be taken for a formula, a number, a date, a flag or an error, or for
/// such a text with its guard.
fn needs_guard(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    let is_number = text.starts_with(|it: char| it.is_ascii_digit());
    text.starts_with(['=', '+', '-', '@'])
        || (is_number && !text.contains(char::is_alphabetic))
        || ["true", "false"].iter().any(|flag| text.eq_ignore_ascii_case(flag))
        || SPREADSHEET_ERRORS.contains(&text)
}
