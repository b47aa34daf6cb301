//! Says what a case found, in the ruleset's own words.

use carom_protocol as wire;
use carom_rules::{Ruleset, Seat, State, compiled::Type};

use crate::{
    compiled_case::{Expectation, Operand},
    number::written,
};

/// A case's conditions are read with seat 0 as `me`.
const ME: Seat = Seat::ALL[0];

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
        _ => cards(rules, state.probe_set(rules, ME, operand.node).iter().map(|it| it.card)),
    }
}

fn card_name(rules: &Ruleset, card: Option<u32>) -> &str {
    card.map_or("?", |card| &rules.catalogue().cards[card as usize].name)
}

pub(super) fn cards(rules: &Ruleset, cards: impl Iterator<Item = Option<u32>>) -> String {
    let names: Vec<_> = cards.map(|card| card_name(rules, card)).collect();
    if names.is_empty() { "empty".to_owned() } else { format!("[{}]", names.join(", ")) }
}

pub(super) fn check_winner(state: &State, expected: Option<Seat>) -> Result<(), String> {
    let ending =
        |winner: Option<u32>| winner.map_or("a draw".into(), |it| format!("a win for seat {it}"));
    let expected = expected.map(Seat::number);
    let actual = match state.outcome() {
        Some(outcome) if outcome.winner == expected => return Ok(()),
        Some(outcome) => format!("it was {}", ending(outcome.winner)),
        None => "the match goes on".to_owned(),
    };
    Err(format!("expected {}, but {actual}", ending(expected)))
}

/// Lines that describe the board: the turn, and then each seat's resources and zones.
pub(super) fn position(rules: &Ruleset, state: &State) -> Vec<String> {
    let view = state.view_all(rules);
    let mut lines = vec![format!("turn {}", view.turn)];
    for (seat, totals) in (0..).zip(&view.seats) {
        let mut counts = amounts(&rules.catalogue().resources, &totals.resources);
        counts.push(format!("{} in deck, {} in discards", totals.deck_count, totals.discard_count));
        lines.push(format!("seat {seat}: {}", counts.join(", ")));
        let zones = [
            ("board", wire::Zone::Board),
            ("hand", wire::Zone::Hand),
            ("secrets", wire::Zone::Secret),
        ];
        for (name, zone) in zones {
            let inside = view.entities.iter().filter(|it| (it.owner, it.zone()) == (seat, zone));
            let inside: Vec<_> = inside.map(|entity| described(rules, entity)).collect();
            if !inside.is_empty() {
                lines.push(format!("  {name}: {}", inside.join(", ")));
            }
        }
    }
    lines
}

fn amounts(names: &[String], values: &[i32]) -> Vec<String> {
    let amounts = names.iter().zip(values).filter(|(_, value)| **value != 0);
    amounts.map(|(name, value)| format!("{name} {value}")).collect()
}

fn described(rules: &Ruleset, entity: &wire::Entity) -> String {
    let catalogue = rules.catalogue();
    let mut facts = amounts(&catalogue.stats, &entity.stats);
    facts.extend(entity.tags.iter().map(|&tag| catalogue.tags[tag as usize].clone()));
    facts.extend((entity.lane != 0).then(|| format!("lane {}", entity.lane)));
    facts.extend(entity.position.map(|at| format!("at [{}, {}]", written(at.x), written(at.y))));
    let name = card_name(rules, entity.card);
    if facts.is_empty() { name.to_owned() } else { format!("{name} ({})", facts.join(", ")) }
}
