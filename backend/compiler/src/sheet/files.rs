//! Which CSV files a ruleset names, and the warning for any other.

use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;

use crate::{
    Sources,
    document::{Data, Value},
    errors::Report,
};

/// The card sheet of a ruleset that has no `sheets`.
const USUAL_SHEET: &str = "cards.csv";

/// A file's name and bytes.
pub(crate) type File<'s> = (&'s str, &'s [u8]);

/// The card sheets, in order of name. This also checks the names of the language sheets.
pub(super) fn card_sheets<'s>(
    sources: &'s Sources,
    root: &Value,
    report: &mut Report,
) -> Vec<File<'s>> {
    let mut named = BTreeSet::new();
    let mut sheets = Vec::new();
    if root.get("sheets").is_none() {
        sheets.extend(sources.iter().filter(|(name, _)| name.eq_ignore_ascii_case(USUAL_SHEET)));
        named.insert(USUAL_SHEET.to_owned());
    }
    for value in root.get("sheets").into_iter().flat_map(Value::items) {
        let Some(path) = new_path(value, &mut named, report) else { continue };
        match find(sources, &path) {
            Some(file) => sheets.push(file),
            None => report.unknown(value.at, "file", &path, csv_files(sources)),
        }
    }
    if let Some(Value { data: Data::Table(languages), .. }) = root.get("languages") {
        for value in languages.values().filter_map(|language| language.get("sheet")) {
            new_path(value, &mut named, report);
        }
    }
    for name in csv_files(sources) {
        if !named.contains(&folded(name)) {
            let at = report.add_file(name, "");
            report.warn(at, unread(name, root, &sheets));
        }
    }
    sheets.sort_unstable_by_key(|(name, _)| *name);
    sheets
}

fn unread(name: &str, root: &Value, sheets: &[File]) -> String {
    let advice = match (root.get("sheets"), sheets) {
        (Some(_), _) => "add it to `sheets`".to_owned(),
        (None, []) => format!("call it `{USUAL_SHEET}`, or write `sheets = [{name:?}]`"),
        (None, [(usual, _), ..]) => format!("write `sheets = [{usual:?}, {name:?}]`"),
    };
    format!("this file is not read; if it has cards, {advice}")
}

/// The path that a value holds, unless it is wrong or is among those `named` before.
fn new_path(value: &Value, named: &mut BTreeSet<String>, report: &mut Report) -> Option<String> {
    let fault = match path(value) {
        Ok(path) if named.insert(folded(&path)) => return Some(path),
        Ok(path) => format!("`{path}` is already another sheet of this ruleset"),
        Err(fault) => fault,
    };
    report.error(value.at, fault);
    None
}

/// A sheet's path, with `/` between its parts. It cannot leave the ruleset's folder, which matters
/// because a language sheet is written there.
pub(crate) fn path(value: &Value) -> Result<String, String> {
    let Some(text) = value.as_text() else {
        return Err(format!("expected a file's name here, and this is {}", value.described()));
    };
    let parts: Vec<_> = text.split(['/', '\\']).filter(|part| *part != ".").collect();
    if parts.iter().any(|part| part.is_empty() || *part == ".." || part.contains(':')) {
        return Err("expected a path inside the ruleset's folder, as in `sets/core.csv`".to_owned());
    }
    if parts.iter().any(|part| part.starts_with(['.', '~'])) {
        return Err("files and folders whose names start with `.` or `~` are not read".to_owned());
    }
    if text.contains(|letter: char| letter.is_control() || matches!(letter, '*' | '?')) {
        return Err(
            "expected the name of one file, with no `*`, `?` or control character".to_owned()
        );
    }
    if !is_csv(text) {
        return Err("a sheet's name ends in `.csv`; save or export it as CSV".to_owned());
    }
    Ok(parts.join("/"))
}

/// The file at this path or, failing that, at one which Windows or macOS takes for the same.
pub(crate) fn find<'s>(sources: &'s Sources, path: &str) -> Option<File<'s>> {
    let wanted = folded(path);
    let exact = sources.iter().find(|(name, _)| *name == path);
    exact.or_else(|| sources.iter().find(|(name, _)| folded(name) == wanted))
}

fn csv_files(sources: &Sources) -> impl Iterator<Item = &str> {
    sources.iter().map(|(name, _)| name).filter(|name| is_csv(name))
}

fn folded(name: &str) -> String {
    name.to_lowercase().nfc().collect()
}

fn is_csv(name: &str) -> bool {
    name.to_lowercase().ends_with(".csv")
}
