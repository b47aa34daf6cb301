//! The line for an event of a step's result.

use carom_protocol::{self as wire, EventKind};
use carom_rules::{trace::Sight, wording};

use crate::{cases::Game, errors::Span};

/// The event in words, and where the card or the phase that it is about was written. A cue has no line.
pub(super) fn describe(
    game: &Game,
    event: &wire::GameEvent,
    sight: &Sight,
) -> Option<(String, Option<Span>)> {
    let catalogue = &game.compiled.catalogue;
    let on_stack = match event.kind() {
        EventKind::Stacked => event.source,
        EventKind::Countered | EventKind::Fizzled => event.target,
        _ => 0,
    };
    let name = |id: u32| match (sight.recorded_as(id), event.card) {
        // An ability on the stack has no card of its own.
        (Some(thing), Some(card)) if id == on_stack => {
            format!("{} #{}", catalogue.cards[card as usize].name, thing.id)
        }
        (Some(thing), _) => thing.name,
        (None, _) => format!("seat {}", event.seat),
    };
    let is_neutral = |id| sight.recorded_as(id).is_some_and(|thing| thing.owner.is_none());
    let mut text = wording::describe_event(catalogue, event, name, is_neutral)?;
    if event.kind() == EventKind::Died {
        text += &match game.compiled.game.life {
            Some(life) if !sight.recorded_as(event.target)?.is_destroyed => {
                format!(", since it has no {} left", wording::stat(catalogue, life))
            }
            _ => ", since it was destroyed".to_owned(),
        };
    }
    let at = match event.kind() {
        EventKind::Played | EventKind::Stacked => {
            event.card.and_then(|card| game.map.cards.get(card as usize))
        }
        EventKind::PhaseStarted => game.map.phases.get(&(event.name as usize, "")),
        _ => None,
    };
    Some((text, at.copied()))
}
