//! Language sheets: a row for each text that a player sees, with its key, its source and its
//! translation.

mod originals;
mod refresh;
mod rows;
#[cfg(test)]
mod tests;
mod translations;

use std::collections::BTreeMap;

use carom_rules::compiled::{Compiled, Language};
use originals::Originals;
pub(crate) use refresh::refreshed;
use rows::{Entries, LanguageSheet, wording};
use translations::Translator;

use crate::{
    Sources,
    build::Texts,
    document::{Data, Value},
    errors::{Report, Span},
    sheet::files,
};

/// How far one language has got.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LanguageStatus {
    pub tag: String,
    /// The sheet's name among the sources.
    pub sheet: String,
    /// How many texts have a translation that players see.
    pub translated: usize,
    /// The texts that have no translation.
    pub missing: Vec<TextRow>,
    /// The texts whose source has changed since they were translated. Players see the fallback.
    pub stale: Vec<TextRow>,
    /// The translations whose keys the ruleset lacks.
    pub unused: Vec<TextRow>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextRow {
    pub key: String,
    /// The row's number as a spreadsheet counts, if the sheet has one for the key.
    pub row: Option<usize>,
}

/// Reads each language's sheet into `compiled`, which was built with no error.
pub(crate) fn apply(
    sources: &Sources,
    root: &Value,
    compiled: &mut Compiled,
    texts: &Texts,
    report: &mut Report,
) -> Vec<LanguageStatus> {
    if compiled.languages.is_empty() {
        return Vec::new();
    }
    let originals = Originals::of(root, compiled, texts);
    let has_live_text = matches!(root.get("live_text"), Some(Value { data: Data::Flag(true), .. }));
    let mut read = |(language, path, at): (&Language, String, Span)| {
        let Some(file) = files::find(sources, &path) else {
            report.error(
                at,
                format!("there is no file `{path}`; `carom ruleset translate` writes it"),
            );
            return None;
        };
        let sheet = LanguageSheet::open(file, &originals, report)?;
        let entries = sheet.entries(report);
        let mut translator =
            Translator::new(&sheet, &compiled.catalogue, language.clone(), has_live_text);
        for (original, entry) in originals.all.iter().zip(&entries.of_originals) {
            if let Some(entry) = entry
                && let Some(cell) = entry.translation
                && !entry.is_stale(original.source)
            {
                translator.add(original, entry.row, cell, report);
            }
        }
        let status = LanguageStatus {
            tag: language.tag.clone(),
            sheet: file.0.to_owned(),
            ..status(&originals, &entries)
        };
        warn_of_stale(&sheet, &originals, &entries, status.stale.len(), report);
        warn_of_lost_key(&sheet, &originals, &entries, report);
        Some((translator.finish(), status))
    };
    let (languages, statuses) = declared(root, compiled).filter_map(&mut read).unzip();
    compiled.languages = languages;
    statuses
}

/// Each language, with its sheet's path and where that is written.
fn declared<'c>(
    root: &Value,
    compiled: &'c Compiled,
) -> impl Iterator<Item = (&'c Language, String, Span)> {
    compiled.languages.iter().filter_map(move |language| {
        let value = root.get("languages")?.get(&language.tag)?.get("sheet")?;
        Some((language, files::path(value).ok()?, value.at))
    })
}

fn status(originals: &Originals, entries: &Entries) -> LanguageStatus {
    let mut status = LanguageStatus::default();
    for (original, entry) in originals.all.iter().zip(&entries.of_originals) {
        let row = || TextRow { key: original.key.clone(), row: entry.map(|it| it.row.number) };
        match entry {
            Some(entry) if entry.is_stale(original.source) => status.stale.push(row()),
            Some(entry) if entry.translation.is_some() => status.translated += 1,
            _ => status.missing.push(row()),
        }
    }
    for entry in entries.others.iter().filter(|entry| entry.translation.is_some()) {
        status.unused.push(TextRow { key: entry.key.text.clone(), row: Some(entry.row.number) });
    }
    status
}

/// One warning stands for all of a sheet, since rewording a kind of card may make hundreds stale.
fn warn_of_stale(
    sheet: &LanguageSheet,
    originals: &Originals,
    entries: &Entries,
    count: usize,
    report: &mut Report,
) {
    let pairs = originals.all.iter().zip(&entries.of_originals);
    let stale =
        pairs.filter_map(|(original, entry)| entry.filter(|it| it.is_stale(original.source)));
    let Some(first) = stale.min_by_key(|entry| entry.row.number) else { return };
    let at = sheet.layout.span(first.row, first.key, report);
    let others = if count > 1 { format!(", nor are {} more", count - 1) } else { String::new() };
    let message = format!(
        "this row's source has changed, so its translation is not shown{others}; after `carom \
         ruleset translate`, correct the translation and empty its `old source`"
    );
    report.warn(at, message);
}

/// Warns of the first unused translation that a text is waiting for, as after a card was renamed.
fn warn_of_lost_key(
    sheet: &LanguageSheet,
    originals: &Originals,
    entries: &Entries,
    report: &mut Report,
) {
    let translated = entries.others.iter().filter(|entry| entry.translation.is_some());
    let unused: BTreeMap<_, _> =
        translated.filter_map(|entry| Some((wording(entry.made_from?), entry))).collect();
    if unused.is_empty() {
        return;
    }
    for (original, entry) in originals.all.iter().zip(&entries.of_originals) {
        if entry.is_none_or(|entry| entry.translation.is_none())
            && let Some(lost) = unused.get(&wording(original.source))
        {
            let at = sheet.layout.span(lost.row, lost.key, report);
            let message = format!(
                "no text has this key, so its translation is not shown; `carom ruleset translate` \
                 moves it to `{}`",
                original.key
            );
            return report.warn(at, message);
        }
    }
}
