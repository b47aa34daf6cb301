//! A simulation's page.

use carom_bots::simulation::{Group, Rate, Worth};
use carom_rules::Ruleset;

use super::Results;
use crate::ruleset::page::{Estimate, Page, Plot, Row, Unit, card_title};

pub(super) fn page(rules: &Ruleset, results: &Results, seed: u64) -> Page {
    let mut plots = Vec::new();
    let (of_cards, others): (Vec<_>, Vec<_>) =
        results.groups().into_iter().partition(|it| matches!(it.0, Group::Card | Group::CardDrawn));
    let rates = |(group, heading, rates)| rate_plot(rules, results, group, heading, rates);
    plots.extend(others.into_iter().map(rates));
    plots.extend(worth_plot(rules, results));
    plots.extend(of_cards.into_iter().rev().map(rates));
    let mut summary = results.summary();
    summary.push(results.caveat.clone());
    summary.extend(results.rates.failures.iter().cloned());
    let mut notes = results.left_out();
    notes.push(format!("Seed {seed}. Ruleset {}.", hex::encode(rules.hash())));
    Page {
        title: format!("Balance of {}", results.game),
        summary,
        changes: Vec::new(),
        legend: "A line is a 95% interval. A dot is solid if its line misses the dashed one, which marks a fair share of wins, or a worth of 0.",
        plots,
        notes,
    }
}

fn rate_plot(
    rules: &Ruleset,
    results: &Results,
    group: Group,
    heading: &str,
    rates: &[Rate],
) -> Plot {
    let is_of_cards = matches!(group, Group::Card | Group::CardDrawn);
    // A draw is no win, so a fair share may be under one in the number of teams.
    let seats = &results.rates.seats;
    let mean = seats.iter().map(|seat| seat.win_rate).sum::<f64>() / seats.len() as f64;
    let fair_share = results.has_rivals().then_some(mean);
    let row = |it: &Rate| Row {
        name: it.name.clone(),
        title: if is_of_cards { card_title(rules, &it.name) } else { String::new() },
        remark: "",
        estimate: Some(Estimate { value: it.win_rate, low: it.low, high: it.high }),
        detail: format!("{} of {}", it.wins, it.matches),
    };
    let note = match group {
        Group::Card => {
            "A card shares its deck's rate, and a costly one is played only by seats that last."
        }
        Group::CardDrawn => {
            "A card shares its deck's rate, and more cards are drawn in long matches."
        }
        _ => "",
    };
    let note = format!("How often it wins. {note}");
    Plot::new(heading, note, Unit::Rate, fair_share, rates.iter().map(row).collect())
}

fn worth_plot(rules: &Ruleset, results: &Results) -> Option<Plot> {
    let row = |it: &Worth| Row {
        name: it.name.clone(),
        title: card_title(rules, &it.name),
        remark: if it.guest { "in no deck" } else { "" },
        estimate: Some(Estimate { value: it.worth, low: it.low, high: it.high }),
        detail: format!("{} trials", it.trials),
    };
    let note = format!(
        "The points of win rate that one copy adds to its deck, over a card that does nothing. {}",
        results.precision()?
    );
    let rows = results.cards.worth.iter().map(row).collect();
    Some(Plot::new("Cards, by worth", note, Unit::Points, Some(0.0), rows))
}
