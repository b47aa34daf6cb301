//! A report as a table with bars, or as CSV.

use carom_bots::simulation::{Rate, Worth};

use super::Results;
use crate::ruleset::budgets;

const BAR_WIDTH: usize = 40;

pub(super) fn table(results: &Results) -> String {
    let (groups, worth) = (results.groups(), &results.cards.worth);
    let mut lines = results.summary();
    lines.push(budgets::sentence(&results.rates.heaviest));
    let names = groups.iter().flat_map(|(.., rates)| *rates).map(|it| &it.name);
    let width = names.chain(worth.iter().map(|it| &it.name)).map(String::len).max().unwrap_or(0);
    let heading_width = width + BAR_WIDTH + 4;
    for (_, heading, rates) in groups {
        lines.push(format!("\n{heading:<heading_width$}    wins  95% interval  matches"));
        lines.extend(rates.iter().map(|it| {
            let [rate, low, high] = [it.win_rate, it.low, it.high].map(|share| share * 100.0);
            format!(
                "  {:<width$}  {} {rate:>6.1}%  {low:>5.1} –{high:>5.1}  {:>7}",
                it.name,
                rate_bar(it),
                it.matches
            )
        }));
    }
    if !worth.is_empty() {
        let heading = "Cards, by the worth of a copy over a blank";
        lines.push(format!("\n{heading:<heading_width$}  points    95% interval   trials"));
        let least = worth.iter().map(|it| it.low).fold(0.0, f64::min);
        let most = worth.iter().map(|it| it.high).fold(0.0, f64::max);
        lines.extend(worth.iter().map(|it| {
            let [points, low, high] = [it.worth, it.low, it.high].map(|share| share * 100.0);
            format!(
                "  {:<width$}  {} {points:>+7.1}  {low:>+5.1} to {high:>+5.1}  {:>7}{}",
                it.name,
                worth_bar(it, least, most),
                it.trials,
                if it.guest { "  in no deck" } else { "" }
            )
        }));
    }
    lines.push(String::new());
    lines.extend(results.precision());
    lines.extend(results.left_out());
    lines.push(results.caveat.clone());
    lines.push(format!("\nDigest {}", results.rates.digest));
    lines.join("\n")
}

/// Solid up to the interval, shaded across it, and with a line at one half.
fn rate_bar(rate: &Rate) -> String {
    let cell = |at: usize| match (at as f64 + 0.5) / BAR_WIDTH as f64 {
        share if share < rate.low => '█',
        share if share < rate.high => '▒',
        _ if at == BAR_WIDTH / 2 => '▏',
        _ => ' ',
    };
    (0..BAR_WIDTH).map(cell).collect()
}

/// Solid from 0 to the interval, and shaded across it, on a scale from `least` to `most`.
fn worth_bar(worth: &Worth, least: f64, most: f64) -> String {
    let cell_of = |value: f64| {
        (((value - least) / (most - least) * BAR_WIDTH as f64) as usize).min(BAR_WIDTH - 1)
    };
    let [zero, low, high] = [0.0, worth.low, worth.high].map(cell_of);
    let cell = |at| match at {
        _ if (low..=high).contains(&at) => '▒',
        _ if (zero.min(low)..=zero.max(high)).contains(&at) => '█',
        _ => ' ',
    };
    (0..BAR_WIDTH).map(cell).collect()
}

/// It holds only numbers, and names, which the compiler limits to letters, digits and `_`. With no free
/// text, a spreadsheet can take no cell for a formula.
pub(super) fn csv(Results { rates: report, cards, .. }: &Results) -> String {
    let mut lines = vec!["group,name,matches,value,low,high".to_owned()];
    let finished = report.matches - report.failed;
    for (name, mean) in [("turns", &report.turns), ("commands", &report.commands)] {
        lines.extend(
            mean.as_ref()
                .map(|it| format!("length,{name},{finished},{},{},{}", it.mean, it.low, it.high)),
        );
    }
    let rows = |group: &str, rates: &[Rate]| -> Vec<_> {
        let row = |Rate { name, matches, win_rate, low, high, .. }: &Rate| {
            format!("{group},{name},{matches},{win_rate},{low},{high}")
        };
        rates.iter().map(row).collect()
    };
    lines.extend(rows("seat", &report.seats));
    lines.extend(rows("mirror_seat", &report.mirror_seats));
    lines.extend(rows("deck", &report.decks));
    lines.extend(rows("card", &report.cards));
    lines.extend(report.unplayed.iter().map(|name| format!("card,{name},0,,,")));
    lines.extend(rows("card_drawn", &report.cards_drawn));
    lines.extend(cards.worth.iter().map(|Worth { name, trials, worth, low, high, .. }| {
        format!("worth,{name},{trials},{worth},{low},{high}")
    }));
    lines.join("\n")
}
