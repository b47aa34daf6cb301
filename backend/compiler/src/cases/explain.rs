//! Says what a case found, in the ruleset's own words.

use carom_protocol::{self as wire, SeatResult};
use carom_rules::{Ruleset, Seat, State, Viewer, compiled::Type};

use crate::{
    compiled_case::{Expectation, Operand, ViewCheck, Winner},
    number::written,
};

/// A case's conditions are read with seat 0 as `me`.
const ME: Seat = Seat::PAIR[0];

/// A list in a trace or a message names this many members.
const MAX_LISTED: usize = 10;

const DRAW: &str = "a draw";
const LOSS: &str = "a loss for every seat";

/// Why the expectation does not hold, if it does not.
pub(super) fn why_false(rules: &Ruleset, state: &State, expected: &Expectation) -> Option<String> {
    if state.probe_number(rules, ME, expected.node) != 0 {
        return None;
    }
    let found =
        |operand: &Operand| format!("`{}` is {}", operand.text, value(rules, state, operand));
    let found: Vec<_> = expected.operands.iter().map(found).collect();
    let found = if found.is_empty() { "it is false".to_owned() } else { found.join(", and ") };
    Some(format!("expected `{}`, but {found}", expected.text))
}

fn value(rules: &Ruleset, state: &State, operand: &Operand) -> String {
    let number = || state.probe_number(rules, ME, operand.node);
    match operand.value_type {
        Type::Condition => (number() != 0).to_string(),
        Type::Decimal => written(number()),
        Type::Number => number().to_string(),
        _ => {
            let members = state.probe_set(rules, ME, operand.node).into_iter();
            candidates(rules, members.map(|it| wire::Candidate { card: it.card, ..it.candidate }))
        }
    }
}

/// Why the viewer is not shown what the check says, if it is not.
pub(super) fn why_not_seen(rules: &Ruleset, state: &State, check: &ViewCheck) -> Option<String> {
    let members =
        state.with_sight(rules, ME, 0, |it| it.members_shown_to(check.viewer, check.node));
    if members.is_empty() {
        return Some("this set is empty, so it checks nothing".to_owned());
    }
    let wrong = members.into_iter().filter(|(_, is_shown)| *is_shown != check.is_shown);
    let wrong: Vec<_> = wrong.map(|(name, _)| name).collect();
    let viewer = match check.viewer {
        Viewer::Seat(seat) => format!("seat {}", seat.number()),
        Viewer::Spectator => "a spectator".to_owned(),
    };
    let (wanted, found) =
        if check.is_shown { ("shown to", "does not show") } else { ("hidden from", "shows") };
    (!wrong.is_empty()).then(|| {
        format!("expected this to be {wanted} {viewer}, but its view {found} {}", listed(&wrong))
    })
}

pub(super) fn listed(names: &[String]) -> String {
    match names.split_at_checked(MAX_LISTED) {
        _ if names.is_empty() => "empty".to_owned(),
        Some((first, rest @ [_, ..])) => format!("[{}, and {} more]", first.join(", "), rest.len()),
        _ => format!("[{}]", names.join(", ")),
    }
}

pub(super) fn card_name(rules: &Ruleset, card: Option<u32>) -> &str {
    card.map_or("?", |card| &rules.catalogue().cards[card as usize].name)
}

/// A cell as a case writes it.
pub(super) fn cell_name(rules: &Ruleset, cell: u32) -> String {
    let columns = rules.catalogue().grid.as_ref().map_or(1, |grid| grid.columns);
    format!("cell [{}, {}]", (cell - 1) % columns + 1, (cell - 1) / columns + 1)
}

pub(super) fn candidates(rules: &Ruleset, all: impl Iterator<Item = wire::Candidate>) -> String {
    let name = |candidate: wire::Candidate| match candidate {
        wire::Candidate { number: Some(number), .. } => number.to_string(),
        wire::Candidate { seat: Some(seat), .. } => format!("seat {seat}"),
        wire::Candidate { answer: answer @ 1.., .. } => {
            rules.catalogue().answers[answer as usize - 1].clone()
        }
        wire::Candidate { cell: cell @ 1.., entity: 0, .. } => cell_name(rules, cell),
        wire::Candidate { card, .. } => card_name(rules, card).to_owned(),
    };
    let names: Vec<_> = all.map(name).collect();
    if names.is_empty() { "empty".to_owned() } else { format!("[{}]", names.join(", ")) }
}

pub(super) fn check_winner(state: &State, expected: Winner) -> Result<(), String> {
    let wanted = match expected {
        Winner::Seat(seat) => format!("a win for seat {}", seat.number()),
        Winner::Draw => DRAW.to_owned(),
        Winner::Nobody => LOSS.to_owned(),
    };
    let Some((actual, winners)) = ending(state) else {
        return Err(format!("expected {wanted}, but the match goes on"));
    };
    match expected {
        Winner::Seat(seat) if winners.contains(&seat.number()) => Ok(()),
        _ if actual == wanted => Ok(()),
        _ => Err(format!("expected {wanted}, but it was {actual}")),
    }
}

/// How the match ended, if it has, and the seats that won.
pub(super) fn ending(state: &State) -> Option<(String, Vec<u32>)> {
    let outcome = state.outcome()?;
    let with = |result: SeatResult| -> Vec<u32> {
        let seats = state.seats().iter().map(Seat::number);
        seats
            .filter(|&seat| outcome.placing(seat).is_some_and(|it| it.result() == result))
            .collect()
    };
    let winners = with(SeatResult::Won);
    let words = match winners[..] {
        [] if with(SeatResult::Drew).is_empty() => LOSS.to_owned(),
        [] => DRAW.to_owned(),
        [seat] => format!("a win for seat {seat}"),
        _ => format!("a win for seats {winners:?}"),
    };
    Some((words, winners))
}

pub(super) fn check_ranks(state: &State, expected: &[u32]) -> Result<(), String> {
    let Some(outcome) = state.outcome() else {
        return Err(format!("expected the ranks {expected:?}, but the match goes on"));
    };
    let placings = state.seats().iter().filter_map(|seat| outcome.placing(seat.number()));
    let actual: Vec<_> = placings.map(|placing| placing.rank).collect();
    if actual == expected {
        Ok(())
    } else {
        Err(format!("expected the ranks {expected:?}, but they were {actual:?}"))
    }
}
