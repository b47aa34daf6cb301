//! What to call a running text that no event's trigger is, and where it was written.

use carom_rules::{
    trace::{EffectOwner, Sight},
    wording,
};

use crate::{cases::Game, errors::Span};

/// An effect of the running phase.
pub(super) fn of_phase(game: &Game, effect: u32, sight: &Sight) -> (String, Option<Span>) {
    let (Some(schedule), Some(index)) = (&game.compiled.schedule, sight.phase()) else {
        return (format!("a delayed effect of {}", sight.holder().name), None);
    };
    let phase = &schedule.phases[index];
    // Only a `default` follows from no event. A start and an end that do the same cannot be told apart.
    let key = match (phase.on_start == effect, phase.on_end == effect) {
        _ if sight.cause() == 0 => "default",
        (true, true) => "on",
        (true, false) => "on.start",
        (false, _) => "on.end",
    };
    let name = wording::phase(&game.compiled.catalogue, index as u32);
    let at = [key, ""].iter().find_map(|&key| game.map.phases.get(&(index, key)));
    (format!("`{key}` of the phase {name}"), at.copied())
}

pub(super) fn of_pushed(
    game: &Game,
    effect: u32,
    owner: EffectOwner,
    sight: &Sight,
) -> (String, Option<Span>) {
    let (catalogue, holder) = (&game.compiled.catalogue, sight.holder());
    let (what, at) = match owner {
        EffectOwner::Ability(index) => {
            let name = &catalogue.abilities[index as usize].name;
            (format!("the ability `{name}`"), game.map.abilities.get(&index).copied())
        }
        EffectOwner::Mode(index) => {
            let name = &catalogue.modes[index as usize].name;
            (format!("the mode `{name}`"), game.map.modes.get(&index).copied())
        }
        EffectOwner::Fired => ("by `fire`, the text".to_owned(), fired(game, effect, holder.card)),
    };
    (format!("{what} of {}", holder.name), at)
}

/// The card's own trigger with this effect, or else the card.
fn fired(game: &Game, effect: u32, card: Option<u32>) -> Option<Span> {
    let (compiled, card) = (&game.compiled, card? as usize);
    let mut own = compiled.traits[compiled.cards[card].traits as usize].triggers.iter();
    let trigger = own.find(|&&index| compiled.triggers[index as usize].effect == effect);
    let source = trigger.and_then(|index| game.map.triggers.get(index));
    source.map(|source| source.at).or(game.map.cards.get(card).copied())
}
