//! A comparison as text. Of the cards, it shows those that changed and those whose rates did.

use carom_bots::simulation::Shift;

use super::{
    Results,
    wording::{INTERVALS, Table, figure},
};
use crate::ruleset::diagnostics::counted;

pub(super) fn table(results: &Results) -> String {
    let mut lines = vec![results.extent()];
    for (subject, edits) in results.grouped_changes() {
        lines.extend(edits.iter().map(|edit| format!("  {subject}: {edit}")));
    }
    lines.push(format!("\n{}", results.matches()));
    let (tables, changed) = (results.tables(), results.changed_cards());
    let names = results.report.rates.iter().map(|it| it.name.len() + 2);
    let width = names.chain(tables.iter().map(|it| it.heading.len())).max().unwrap_or(0);
    for Table { heading, unit, is_of_cards, rows } in tables {
        let is_changed = |row: &Shift| is_of_cards && changed.contains(row.name.as_str());
        let shown: Vec<_> =
            rows.iter().filter(|it| !is_of_cards || it.found || is_changed(it)).collect();
        if shown.is_empty() {
            continue;
        }
        lines.push(format!("\n{heading:<width$}      old      new  difference          interval"));
        for &row in &shown {
            let [old, new] = [row.old, row.new].map(|value| figure(value, unit));
            let difference = row.difference.map(|it| {
                let [value, low, high] =
                    [it.value, it.low, it.high].map(|it| unit.written(it, unit.decimals()));
                format!("{value:>10}  {low:>6} to {high:>6}")
            });
            let remarks = [(row.found, "found"), (is_changed(row), "changed")];
            let remarks: Vec<_> = remarks.into_iter().filter(|it| it.0).map(|it| it.1).collect();
            let (name, difference) = (format!("  {}", row.name), difference.unwrap_or_default());
            let line = format!(
                "{name:<width$}  {old:>7}  {new:>7}  {difference:<28}  {}",
                remarks.join(", ")
            );
            lines.push(line.trim_end().to_owned());
        }
        if shown.len() < rows.len() {
            lines.push(format!(
                "  Nothing was found for {}.",
                counted(rows.len() - shown.len(), "other card")
            ));
        }
    }
    lines.push(format!("\n{}", results.verdict()));
    if results.found() > 0 {
        lines.push("A card shares its deck's gain or loss, so look at the decks first.".to_owned());
    }
    lines.push(INTERVALS.to_owned());
    lines.extend(results.left_out());
    lines.push(results.caveat.clone());
    lines.join("\n")
}
