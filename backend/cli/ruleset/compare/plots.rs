//! A comparison's page.

use carom_bots::simulation::{Difference, Shift};

use super::{
    Results,
    wording::{INTERVALS, Table, figure},
};
use crate::ruleset::page::{Estimate, Page, Plot, Row, Unit, card_title};

pub(super) fn page(results: &Results, seed: u64) -> Page {
    let changed = results.changed_cards();
    let plot = |Table { heading, unit, is_of_cards, rows }| {
        let row = |it: &Shift| Row {
            name: it.name.clone(),
            title: if is_of_cards {
                card_title(results.rulesets[1], &it.name)
            } else {
                String::new()
            },
            remark: if is_of_cards && changed.contains(it.name.as_str()) { "changed" } else { "" },
            estimate: it.difference.map(|Difference { value, low, high }| Estimate {
                value,
                low,
                high,
            }),
            detail: format!("{} → {}", figure(it.old, unit), figure(it.new, unit)),
        };
        let note = match unit {
            Unit::Count => {
                "How many more turns a match takes, and how many more commands a seat sends."
            }
            _ if is_of_cards => {
                "The points of win rate that were gained. A card shares its deck's gain."
            }
            _ => "The points of win rate that were gained.",
        };
        Plot::new(heading, note.to_owned(), unit, Some(0.0), rows.iter().map(row).collect())
    };
    let mut summary =
        vec![results.extent(), results.matches(), results.verdict(), results.caveat.clone()];
    summary.extend(results.report.failures.iter().cloned());
    let [old, new] = results.rulesets.map(|rules| hex::encode(rules.hash()));
    let mut notes = results.left_out();
    notes.push(INTERVALS.to_owned());
    notes.push(format!("Seed {seed}. Old ruleset {old}. New ruleset {new}."));
    Page {
        title: format!("Changes to {}", results.game),
        summary,
        changes: results.grouped_changes(),
        legend: "A line is the interval of a difference. A dot is solid if chance does not explain it.",
        plots: results.tables().into_iter().map(plot).collect(),
        notes,
    }
}
