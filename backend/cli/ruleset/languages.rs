//! What `check` and `translate` say of a ruleset's languages.

use std::path::Path;

use carom_compiler::{LanguageStatus, TextRow};
use serde_json::{Value, json};

use crate::output::Output;

/// How many keys of one list are printed for people. `--json` has them all.
const SHOWN_KEYS: usize = 10;

fn lists(status: &LanguageStatus) -> [(&'static str, &[TextRow]); 3] {
    [("missing", &status.missing), ("stale", &status.stale), ("no longer used", &status.unused)]
}

/// Lists the rows that need a translator.
pub fn show(status: &LanguageStatus, dir: &Path, output: Output) {
    let LanguageStatus { tag, sheet, translated, missing, stale, .. } = status;
    let (sheet, texts) = (dir.join(sheet), translated + missing.len() + stale.len());
    output.say(format_args!("{tag} ({}): {translated} of {texts} translated", sheet.display()));
    for (what, rows) in lists(status).into_iter().filter(|(_, rows)| !rows.is_empty()) {
        output.say(format_args!("  {} {what}:", rows.len()));
        let mut rows: Vec<_> = rows.iter().collect();
        rows.sort_by_key(|it| it.row);
        for TextRow { key, row } in rows.iter().take(SHOWN_KEYS) {
            // An unused key is a file's text, which must not control the terminal.
            let key = key.replace(char::is_control, " ");
            output.say(format_args!("    row {}: {key}", row.unwrap_or_default()));
        }
        if rows.len() > SHOWN_KEYS {
            output.say(format_args!("    and {} more", rows.len() - SHOWN_KEYS));
        }
    }
}

pub fn listed(languages: &[LanguageStatus]) -> Value {
    let rows = |rows: &[TextRow]| -> Value {
        rows.iter().map(|TextRow { key, row }| json!({ "key": key, "row": row })).collect()
    };
    let one = |status: &LanguageStatus| {
        json!({
            "language": status.tag, "sheet": status.sheet, "translated": status.translated,
            "missing": rows(&status.missing), "stale": rows(&status.stale),
            "unused": rows(&status.unused),
        })
    };
    languages.iter().map(one).collect()
}

/// One line on all languages, if the ruleset has any besides its own.
pub fn summary(languages: &[LanguageStatus]) -> Option<String> {
    let unfinished = |status: &LanguageStatus| {
        let lists = lists(status).into_iter().filter(|(_, rows)| !rows.is_empty());
        let counts: Vec<_> = lists.map(|(what, rows)| format!("{} {what}", rows.len())).collect();
        (!counts.is_empty()).then(|| format!("{} ({})", status.tag, counts.join(", ")))
    };
    let mut parts: Vec<_> = languages.iter().filter_map(unfinished).collect();
    if parts.len() < languages.len() {
        parts.insert(0, format!("{} complete", languages.len() - parts.len()));
    }
    (!parts.is_empty()).then(|| format!("Languages: {}.", parts.join(", ")))
}
