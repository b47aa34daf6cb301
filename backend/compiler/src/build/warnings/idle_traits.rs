//! Triggers, auras and abilities that work only where their cards never are.

use std::collections::BTreeMap;

use carom_rules::compiled::{Compiled, Destination, EVENTS, Event, Trigger};

use super::{
    places::Places,
    texts::{Borrowed, is_of_the_board, traits_of, zones_of},
    written::{Owner, Written},
};
use crate::errors::Span;

/// What at least one of the cards that have some traits is, or can be.
#[derive(Clone, Copy, Default)]
struct Holders {
    zones: u32,
    /// The zones that they are played to.
    destinations: u32,
    has_body: bool,
    has_life: bool,
    can_be_played: bool,
}

impl Holders {
    fn include(&mut self, other: Self) {
        self.zones |= other.zones;
        self.destinations |= other.destinations;
        self.has_body |= other.has_body;
        self.has_life |= other.has_life;
        self.can_be_played |= other.can_be_played;
    }
}

pub(super) fn printed_life(out: &Compiled, card: usize) -> i32 {
    let stats = &out.catalogue.cards[card].stats;
    out.game.life.and_then(|life| stats.get(life as usize).copied()).unwrap_or(0)
}

/// The holders of each set of traits, except for those that effects hand out.
fn holders_by_traits(out: &Compiled, zones: &[u32], borrowed: &Borrowed) -> BTreeMap<u32, Holders> {
    let mut all = BTreeMap::<u32, Holders>::new();
    for (index, (card, info)) in out.cards.iter().zip(&out.catalogue.cards).enumerate() {
        let holders = Holders {
            zones: zones[index],
            destinations: card.destination().bit(),
            has_body: card.body.is_some(),
            has_life: printed_life(out, index) > 0,
            can_be_played: card.destination() != Destination::Lane,
        };
        let keywords = info.tags.iter().filter(|tag| !borrowed.tags.contains(tag));
        let shared = keywords.map(|&tag| Owner::Keyword(tag)).chain([Owner::Kind(card.kind)]);
        for traits in shared.map(|owner| traits_of(out, owner)).chain([card.traits]) {
            all.entry(traits).or_default().include(holders);
        }
    }
    all
}

/// `zones` has the zones that each card can be in, and `listed` the places that a view lists.
pub(super) fn warnings(
    out: &Compiled,
    written: &Written,
    borrowed: &Borrowed,
    zones: &[u32],
    listed: Places,
) -> Vec<(Span, String)> {
    let mut warnings = Vec::new();
    for (index, holders) in holders_by_traits(out, zones, borrowed) {
        let traits = &out.traits[index as usize];
        for &index in &traits.triggers {
            let trigger = &out.triggers[index as usize];
            if !borrowed.has(trigger.event_name())
                && let Some(why) = why_silent(out, trigger, holders)
            {
                warnings.push((
                    written.triggers[index as usize],
                    format!("this trigger never fires: {why}"),
                ));
            }
        }
        for (aura, &at) in traits.auras.iter().zip(written.auras.get(&index).into_iter().flatten())
        {
            if aura.zones & holders.zones == 0 {
                let cure = if holders.destinations == Destination::Secrets.bit() {
                    "write `while_in = \"secrets\"`"
                } else {
                    "give it a `while_in`, or write the effect under `on.play`, with `turns` if it should end"
                };
                warnings.push((
                    at,
                    format!("this aura never holds: {}; {cure}", elsewhere(out, aura.zones)),
                ));
            }
        }
        for index in traits.abilities.iter().filter(|_| !borrowed.has_abilities()) {
            let zones = zones_of(&out.abilities[*index as usize]);
            let why = if zones & holders.zones == 0 {
                let cure = "to use it from the hand, write `while_in = \"hand\"`";
                format!("{}; {cure}", elsewhere(out, zones))
            } else if !Places::zones(zones).meets(listed) {
                let place = Places::zones(zones).described(out);
                format!("a view does not list what is {place}; set `seen_by` under `[zones]`")
            } else {
                continue;
            };
            warnings
                .push((written.abilities[index], format!("this ability can never be used: {why}")));
        }
    }
    warnings
}

fn elsewhere(out: &Compiled, zones: u32) -> String {
    if zones == 0 {
        return "its `while_in` names no zone".into();
    }
    format!("it works while its card is {}, which it never is", Places::zones(zones).described(out))
}

fn why_silent(out: &Compiled, trigger: &Trigger, holders: Holders) -> Option<String> {
    let event = trigger.event();
    let name = EVENTS.iter().find(|word| word.event == event).map_or("", |word| word.name);
    if event == Event::Collision && out.catalogue.arena.is_none() {
        return Some("the ruleset has no `[arena]`; give it one, or use another event".into());
    }
    if !trigger.own {
        let cure = if event == Event::Play {
            "give it a `while_in`, or leave out `of` and `by` for the card's own play"
        } else {
            "give it a `while_in`, or wait for the event with `at_next` under `on.play`"
        };
        let is_silent = trigger.zones & holders.zones == 0;
        return is_silent.then(|| format!("{}; {cure}", elsewhere(out, trigger.zones)));
    }
    let lacks = match event {
        _ if is_of_the_board(event) && holders.zones & Destination::Board.bit() == 0 => {
            "is never on the board"
        }
        Event::Damage | Event::Heal if !holders.has_life => "is printed with no life",
        Event::Collision if !holders.has_body => "has no `body`",
        Event::Play if !holders.can_be_played => "is a location, and is never played",
        _ => return None,
    };
    Some(format!(
        "with no `of` it waits for a `{name}` of its own card, which {lacks}; to hear of other cards, \
         give it an `of` or a `by`"
    ))
}
