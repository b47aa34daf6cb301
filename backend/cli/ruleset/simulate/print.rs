//! A report as a table with bars, or as CSV.

use carom_bots::simulation::{Rate, Report};

use crate::{line_up::line_up, ruleset::budgets};

const BAR_WIDTH: usize = 40;

/// Each group's name in CSV, its heading in the table, and its rows.
fn groups(report: &Report) -> [(&str, &str, &[Rate]); 4] {
    let has_rivals = report.teams.iter().any(|&team| team > 1);
    [
        ("seat", "Seats", &report.seats),
        ("mirror_seat", "Seats, with the same deck", &report.mirror_seats),
        ("deck", if has_rivals { "Decks, against other decks" } else { "Decks" }, &report.decks),
        ("card", "Cards, for a seat that played one", &report.cards),
    ]
}

pub fn table(name: &str, report: &Report) -> String {
    let Report { matches, failed, draws, bots, digest, .. } = report;
    let bots = line_up(report.teams.iter().copied().zip(bots.iter().cloned()));
    let mut lines =
        vec![format!("{matches} matches of {name}, {bots}: {draws} drawn, {failed} failed.")];
    for (what, mean) in [("Turns", &report.turns), ("Commands of a seat", &report.commands)] {
        lines.extend(mean.as_ref().map(|it| {
            format!(
                "{what}: {:.1} ± {:.1} on average, from {} to {}.",
                it.mean,
                it.high - it.mean,
                it.min,
                it.max
            )
        }));
    }
    lines.push(budgets::sentence(&report.heaviest));
    let names = groups(report).into_iter().flat_map(|(.., rates)| rates).map(|it| it.name.len());
    let width = names.max().unwrap_or(0);
    // With one deck, every match is a mirror match.
    let is_news = |group: &str| group != "mirror_seat" || report.mirror_seats != report.seats;
    for (_, heading, rates) in
        groups(report).into_iter().filter(|it| !it.2.is_empty() && is_news(it.0))
    {
        lines.push(format!(
            "\n{heading:<0$} {1:>7}  95% interval  matches",
            width + BAR_WIDTH + 4,
            "wins"
        ));
        lines.extend(rates.iter().map(|it| {
            let [rate, low, high] = [it.win_rate, it.low, it.high].map(|share| share * 100.0);
            format!(
                "  {:<width$}  {} {rate:>6.1}%  {low:>5.1} –{high:>5.1}  {:>7}",
                it.name,
                bar(it),
                it.matches
            )
        }));
    }
    if !report.unplayed.is_empty() {
        lines.push(format!("\nNever played: {}.", report.unplayed.join(", ")));
    }
    lines.push(format!("\nDigest {digest}"));
    lines.join("\n")
}

/// Solid up to the interval, shaded across it, and with a line at one half.
fn bar(rate: &Rate) -> String {
    let cell = |at: usize| match (at as f64 + 0.5) / BAR_WIDTH as f64 {
        share if share < rate.low => '█',
        share if share < rate.high => '▒',
        _ if at == BAR_WIDTH / 2 => '▏',
        _ => ' ',
    };
    (0..BAR_WIDTH).map(cell).collect()
}

/// It holds only numbers that are not negative, and names, which the compiler limits to letters,
/// digits and `_`. With no free text, a spreadsheet can take no cell for a formula.
pub fn csv(report: &Report) -> String {
    let mut lines = vec!["group,name,matches,value,low,high".to_owned()];
    let finished = report.matches - report.failed;
    for (name, mean) in [("turns", &report.turns), ("commands", &report.commands)] {
        lines.extend(
            mean.as_ref()
                .map(|it| format!("length,{name},{finished},{},{},{}", it.mean, it.low, it.high)),
        );
    }
    for (group, _, rates) in groups(report) {
        lines.extend(rates.iter().map(|Rate { name, matches, win_rate, low, high, .. }| {
            format!("{group},{name},{matches},{win_rate},{low},{high}")
        }));
    }
    lines.extend(report.unplayed.iter().map(|name| format!("card,{name},0,,,")));
    lines.join("\n")
}
