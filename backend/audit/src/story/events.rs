//! A step's events, in words. An entity is called by its card and by its id in a dump.

use std::collections::BTreeMap;

use carom_protocol::{self as wire, EventKind as Kind};
use carom_rules::{
    Ruleset,
    wording::{describe_event, title},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub tick: u32,
    pub text: String,
}

/// `before` and `after` are the all-seeing views either side of the step.
pub(crate) fn describe_events(
    rules: &Ruleset,
    before: &wire::View,
    after: &wire::View,
    step: &carom_rules::Step,
) -> Vec<Event> {
    let catalogue = rules.catalogue();
    let entities = after.entities.iter().chain(&before.entities);
    let called = |entity: &wire::Entity| match entity.card {
        Some(card) => Some(title(catalogue, card)),
        None => Some(catalogue.lanes.get((entity.lane as usize).checked_sub(1)?)?.as_str()),
    };
    let mut names: BTreeMap<u32, &str> =
        entities.clone().filter_map(|entity| Some((entity.id, called(entity)?))).collect();
    let is_neutral = |id| entities.clone().any(|entity| entity.id == id && entity.neutral);
    let seat_with =
        |id| after.entity(id).filter(|it| it.zone() == wire::Zone::Seat).map(|it| it.owner);
    let mut told = Vec::new();
    for event in step.all_events().0 {
        // Entities come and go within a step, and a projectile's id is used again.
        match (event.kind(), event.card) {
            (Kind::Shot, _) => names.insert(event.target, "the shot"),
            (Kind::Played | Kind::Triggered | Kind::Stacked, Some(card)) => {
                names.insert(event.source, title(catalogue, card))
            }
            (_, Some(card)) => names.insert(event.target, title(catalogue, card)),
            _ => None,
        };
        let name = |id: u32| match seat_with(id) {
            Some(seat) => format!("seat {seat}"),
            None => format!("{} #{id}", names.get(&id).unwrap_or(&"the card")),
        };
        let text = describe_event(catalogue, &event, name, is_neutral);
        told.extend(text.map(|text| Event { tick: event.tick, text }));
    }
    told
}
