//! Sheets, read as a spreadsheet saves them. Each cell of a card sheet becomes a key of a card in
//! the document, and is checked from there on like any other.

mod cards;
pub(crate) mod cells;
mod columns;
pub(crate) mod files;
pub(crate) mod grid;
pub(crate) mod layout;
#[cfg(test)]
mod many_tests;
mod numbers;
pub(crate) mod quotes;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use cards::Gathered;
use columns::Columns;

use crate::{
    Sources,
    document::{self, Data, Table, Value},
    errors::{Errors, Report},
};

/// Adds the card sheets to the document. Each is read against the TOML files alone, so their order
/// changes nothing. It fails if a whole sheet could not be read, or its cards would be reported as
/// unknown wherever they are named. A bad cell is only reported.
pub(crate) fn apply(
    sources: &Sources,
    root: &mut Value,
    report: &mut Report,
) -> Result<(), Errors> {
    let sheets = files::card_sheets(sources, root, report);
    let mut is_whole = !report.has_errors();
    let (columns, mut gathered) = (Columns::of(root), Gathered::default());
    for &file in &sheets {
        is_whole &= cards::read(file, root, &columns, &mut gathered, report);
    }
    if !is_whole {
        return Err(report.errors());
    }
    let Some(at) = gathered.first_file else { return Ok(()) };
    let place = if let [(only, _)] = sheets[..] { only } else { "any sheet" };
    warn_of_lost_rows(root, &gathered, place, report);
    let cards = Value { at, key_at: at, data: Data::Table(gathered.cards) };
    if let Data::Table(table) = &mut root.data {
        document::merge(table, Table::from([("cards".to_owned(), cards)]), report);
    }
    Ok(())
}

/// A sheet that was saved with a filter on has lost rows. Such a card has none of the numbers that
/// the sheets give to others.
fn warn_of_lost_rows(root: &Value, gathered: &Gathered, place: &str, report: &mut Report) {
    let Gathered { cards, number_columns, .. } = gathered;
    let has_any = |card: &Value, paths: &BTreeSet<String>| {
        paths.iter().any(|path| path.split('.').try_fold(card, |at, key| at.get(key)).is_some())
    };
    for (name, card) in cards::written(root).filter(|(name, _)| !cards.contains_key(*name)) {
        if !number_columns.is_empty() && !has_any(card, number_columns) {
            report.warn(card.key_at, format!("`{name}` has no row in {place}"));
        }
    }
}
