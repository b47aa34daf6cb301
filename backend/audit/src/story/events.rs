//! A step's events, in words. An entity is called by its card and by its id in a dump.

use std::collections::BTreeMap;

use carom_protocol::{self as wire, EventKind as Kind, LimitKind};
use carom_rules::Ruleset;

use super::{length, listed, point};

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
    let mut names: BTreeMap<u32, &str> =
        entities.filter_map(|entity| Some((entity.id, title(catalogue, entity.card?)))).collect();
    let mut told = Vec::new();
    for event in step.all_events().0 {
        // Entities come and go within a step, and a projectile's id is used again.
        match (event.kind(), event.card) {
            (Kind::Shot, _) => names.insert(event.target, "the shot"),
            (Kind::Played | Kind::Triggered, Some(card)) => {
                names.insert(event.source, title(catalogue, card))
            }
            (_, Some(card)) => names.insert(event.target, title(catalogue, card)),
            _ => None,
        };
        let name = |id: u32| format!("{} #{id}", names.get(&id).unwrap_or(&"the card"));
        told.extend(describe(catalogue, &event, name).map(|text| Event { tick: event.tick, text }));
    }
    told
}

pub(super) fn title(catalogue: &wire::Catalogue, card: u32) -> &str {
    listed(
        &catalogue.cards,
        card,
        |card| if card.title.is_empty() { &card.name } else { &card.title },
    )
}

fn describe(
    catalogue: &wire::Catalogue,
    event: &wire::GameEvent,
    name: impl Fn(u32) -> String,
) -> Option<String> {
    let &wire::GameEvent { seat, amount, .. } = event;
    let (source, target) = (name(event.source), name(event.target));
    let named = |list| listed(list, event.name, String::as_str);
    let unless_none =
        |id: u32, word: &str| if id == 0 { String::new() } else { format!(" {word} {}", name(id)) };
    let (on, from) = (unless_none(event.target, "on"), unless_none(event.source, "from"));
    let at = event.position.map(|position| format!(" at {}", point(position))).unwrap_or_default();
    let zone = event.zone().as_str_name().trim_start_matches("ZONE_").to_ascii_lowercase();
    Some(match event.kind() {
        Kind::TurnStarted => format!("turn {amount} starts"),
        Kind::TurnEnded => format!("turn {amount} ends"),
        Kind::Played => format!("seat {seat} plays {source}{on}"),
        Kind::Activated => {
            let ability =
                listed(&catalogue.abilities, event.name.wrapping_sub(1), |ability| &ability.name);
            format!("seat {seat} uses {ability} of {source}{on}")
        }
        Kind::Revealed => format!("{target} is revealed"),
        Kind::Summoned => format!("{target} comes into play for seat {seat}{at}"),
        Kind::Attacked => format!("{source} attacks {target}"),
        Kind::Damaged => format!("{target} takes {amount} damage{from}"),
        Kind::Healed => format!("{target} is healed by {amount}"),
        Kind::Died => format!("{target} dies"),
        Kind::Drew => format!("seat {seat} draws {target}"),
        Kind::Discarded => format!("{target} is discarded"),
        Kind::Created => format!("{target} is made in the {zone} of seat {seat}"),
        Kind::Moved if amount > 0 => {
            let lane = listed(&catalogue.lanes, amount.unsigned_abs() - 1, String::as_str);
            format!("{target} moves to the lane {lane}")
        }
        Kind::Moved => format!("{target} moves to the {zone}{at}"),
        Kind::Transformed => format!("#{} turns into {target}", event.target),
        Kind::StatChanged => format!("{target} gets {amount:+} {}", named(&catalogue.stats)),
        Kind::ResourceChanged => {
            format!("seat {seat} gets {amount:+} {}", named(&catalogue.resources))
        }
        Kind::TagChanged if amount == 0 => format!("{target} loses {}", named(&catalogue.tags)),
        Kind::TagChanged => format!("{target} gains {}", named(&catalogue.tags)),
        Kind::Silenced => format!("{target} is silenced"),
        Kind::Triggered => format!("{source} triggers"),
        Kind::Cancelled => format!("{source} stops an effect{on}"),
        Kind::Shot => format!("seat {seat} fires {target}{from}"),
        Kind::Pushed => format!("{target} is pushed"),
        Kind::Collided if event.target == 0 => format!("{source} hits a wall{at}"),
        Kind::Collided => format!("{source} hits {target}{at}"),
        Kind::Blast => format!("a blast of radius {} goes off{at}", length(amount)),
        Kind::ChoiceOpened => format!("seat {seat} is asked \"{}\"", named(&catalogue.prompts)),
        Kind::ChoiceMade => format!("seat {seat} has chosen"),
        Kind::LimitReached => describe_limit(event.name).into(),
        Kind::Cue | Kind::Unspecified => return None,
    })
}

fn describe_limit(number: u32) -> &'static str {
    match LimitKind::try_from(number.cast_signed()).unwrap_or_default() {
        LimitKind::Unspecified => "the step reaches its limit of effects, and drops the rest",
        LimitKind::Step => "the step reaches its budget of work, and is cut short",
        LimitKind::Match => "the match reaches its budget of work, and is decided by score",
        LimitKind::Result => "the step has more events than are told here",
    }
}
