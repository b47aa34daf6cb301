//! Words for the events that triggers hear.

use carom_protocol::Catalogue;
use carom_rules::{
    compiled::{Destination, EVENTS, Event, EventName},
    trace::{Sight, Thing},
    wording,
};

/// The event as a ruleset names it.
pub(super) fn event_name(catalogue: &Catalogue, name: EventName) -> &str {
    match name.own() {
        Some(own) => &catalogue.events[own as usize],
        None => EVENTS[name.event() as usize].name,
    }
}

/// What a trigger's `of` is about.
pub(super) fn subject(event: Event, sight: &Sight) -> Option<Thing> {
    if event.is_of_source() { sight.event_source() } else { sight.event_target() }
}

/// The key that narrows a trigger for this event, and the name of its value at this index.
pub(super) fn about(
    catalogue: &Catalogue,
    event: Event,
    index: u32,
) -> Option<(&'static str, &str)> {
    match event {
        Event::PhaseStart | Event::PhaseEnd => Some(("phase", wording::phase(catalogue, index))),
        Event::StatChange => Some(("stat", wording::stat(catalogue, index))),
        Event::Enter | Event::Leave => {
            Some(("zone", wording::destination(catalogue, Destination::from_index(index)?)))
        }
        _ => None,
    }
}

pub(super) fn name_of(thing: Option<Thing>) -> String {
    thing.map_or("nothing".to_owned(), |thing| thing.name)
}

/// The event with the keys by which a case would expect it.
pub(in crate::cases) fn with_keys(catalogue: &Catalogue, event: Event, sight: &Sight) -> String {
    let mut keys = vec![format!("of = {}", name_of(subject(event, sight)))];
    if !event.is_of_source() {
        keys.extend(sight.event_source().map(|source| format!("by = {}", source.name)));
    }
    if sight.event_amount() != 0 {
        keys.push(format!("amount = {}", sight.event_amount()));
    }
    let about = about(catalogue, event, sight.event_about());
    keys.extend(about.map(|(key, name)| format!("{key} = {name}")));
    format!("{{ {} }}", keys.join(", "))
}

/// A sentence for an event that a step's result does not have, which includes any that has yet to
/// happen.
pub(super) fn unrecorded(
    catalogue: &Catalogue,
    event: Event,
    before: bool,
    sight: &Sight,
) -> Option<String> {
    if !before && !matches!(event, Event::MatchStart | Event::Fatigue | Event::Enter | Event::Leave)
    {
        return None;
    }
    let (who, amount) = (name_of(subject(event, sight)), sight.event_amount());
    let zone = about(catalogue, event, sight.event_about()).map_or("", |(_, zone)| zone);
    let from = sight.event_source().map_or(String::new(), |it| format!(" from {}", it.name));
    Some(match event {
        Event::MatchStart => format!("the match starts for {who}"),
        Event::Fatigue => format!("{who} draws from an empty deck"),
        Event::Enter => format!("{who} enters the {zone}"),
        Event::Leave => format!("{who} leaves the {zone}"),
        Event::Damage => format!("{who} is about to take {amount} damage{from}"),
        Event::Heal => format!("{who} is about to be healed by {amount}"),
        Event::Attack => format!("{who} is about to attack {}", name_of(sight.event_target())),
        Event::Death => format!("{who} is about to die"),
        Event::Draw => format!("{who} is about to be drawn"),
        Event::Discard => format!("{who} is about to be discarded"),
        Event::Ability => format!("the ability of {who} is about to run"),
        _ => format!("the play of {who} is about to count"),
    })
}
