//! One event of a step as a sentence.

use carom_protocol::{self as wire, EventKind as Kind, LimitKind};

use super::names::{self, ability, cell, length, listed, mode_and_cell, phase, point};

/// `name` says what to call the entity with an id. A cue has no sentence.
pub fn describe_event(
    catalogue: &wire::Catalogue,
    event: &wire::GameEvent,
    name: impl Fn(u32) -> String,
    is_neutral: impl Fn(u32) -> bool,
) -> Option<String> {
    let &wire::GameEvent { seat, amount, .. } = event;
    let (source, target) = (name(event.source), name(event.target));
    let named = |list| listed(list, event.name, String::as_str);
    let unless_none =
        |id: u32, word: &str| if id == 0 { String::new() } else { format!(" {word} {}", name(id)) };
    let (on, from) = (unless_none(event.target, "on"), unless_none(event.source, "from"));
    let at = match (event.position, event.cell) {
        (Some(position), _) => format!(" at {}", point(position)),
        (None, 0) => String::new(),
        (None, number) => format!(" at {}", cell(catalogue, number)),
    };
    let zone = names::zone(catalogue, event.zone(), event.declared_zone);
    let declared = catalogue.zones.get((event.declared_zone as usize).wrapping_sub(1));
    let is_shared = declared.is_some_and(|zone| zone.shared);
    let owner = || {
        let is_nobodys =
            is_shared || (event.zone() != wire::Zone::Hand && is_neutral(event.target));
        if is_nobodys { "nobody".into() } else { format!("seat {seat}") }
    };
    let chosen = mode_and_cell(catalogue, event.mode, event.cell);
    Some(match event.kind() {
        Kind::TurnStarted => format!("turn {amount} starts"),
        Kind::TurnEnded => format!("turn {amount} ends"),
        Kind::Played => format!("seat {seat} plays {source}{on}{chosen}"),
        Kind::Activated => {
            format!("seat {seat} uses {} of {source}{on}{chosen}", ability(catalogue, event.name))
        }
        Kind::Revealed => format!("{target} is revealed"),
        Kind::Summoned => format!("{target} comes into play for {}{at}", owner()),
        Kind::Attacked => format!("{source} attacks {target}"),
        Kind::Damaged => format!("{target} takes {amount} damage{from}"),
        Kind::Healed => format!("{target} is healed by {amount}"),
        Kind::Died => format!("{target} dies"),
        Kind::Drew => format!("seat {seat} draws {target}"),
        Kind::Discarded => format!("{target} is discarded"),
        Kind::Created => format!("{target} is made in the {zone} of {}", owner()),
        Kind::Moved if event.cell != 0 => {
            format!("{target} moves to {}", cell(catalogue, event.cell))
        }
        Kind::Moved if amount > 0 => {
            let lane = listed(&catalogue.lanes, amount.unsigned_abs() - 1, String::as_str);
            format!("{target} moves to the lane {lane}")
        }
        Kind::Moved => format!("{target} moves to the {zone}{at}"),
        Kind::Transformed => format!("#{} turns into {target}", event.target),
        Kind::StatChanged => format!("{target} gets {amount:+} {}", named(&catalogue.stats)),
        Kind::ResourceChanged if catalogue.shared_resources.contains(&event.name) => {
            format!("the shared {} changes by {amount:+}", named(&catalogue.resources))
        }
        Kind::ResourceChanged if catalogue.team_resources.contains(&event.name) => {
            format!("the team of seat {seat} gets {amount:+} {}", named(&catalogue.resources))
        }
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
        Kind::PhaseStarted => format!("the phase {} starts", phase(catalogue, event.name)),
        Kind::PhaseEnded => format!("the phase {} ends", phase(catalogue, event.name)),
        Kind::RoundStarted => format!("round {amount} starts"),
        Kind::RoundEnded => format!("round {amount} ends"),
        Kind::Passed => format!("seat {seat} passes"),
        Kind::Stacked => {
            let play = match event.name {
                0 => source,
                number => format!("{} of {source}", ability(catalogue, number)),
            };
            let aimed = unless_none(event.target, "aimed at");
            format!("seat {seat} puts {play} on the stack{aimed}{chosen}")
        }
        Kind::Countered => format!("{target} is countered{}", unless_none(event.source, "by")),
        Kind::Fizzled => format!("{target} fizzles, since what it needed is gone"),
        Kind::Raised => {
            let about = if event.target == 0 { format!("seat {seat}") } else { target };
            let with = if amount == 0 { String::new() } else { format!(", with {amount}") };
            let by = unless_none(event.source, "by");
            format!("{} is raised{by} for {about}{with}", named(&catalogue.events))
        }
        Kind::Shuffled if is_shared => format!("the {zone} is shuffled"),
        Kind::Shuffled => format!("the {zone} of seat {seat} is shuffled"),
        Kind::LaneClosed if amount == 0 => format!("the lane {target} opens"),
        Kind::LaneClosed => format!("the lane {target} closes"),
        Kind::Swapped => format!("{source} and {target} change places"),
        Kind::Eliminated => format!("seat {seat} is eliminated"),
        Kind::Cue | Kind::Unspecified => return None,
    })
}

fn describe_limit(number: u32) -> &'static str {
    match LimitKind::try_from(number.cast_signed()).unwrap_or_default() {
        LimitKind::Unspecified => "the step reaches its limit of effects, and drops the rest",
        LimitKind::Step => "the step reaches its budget of work, and is cut short",
        LimitKind::Match => "the match reaches its budget of work, and is decided by score",
        LimitKind::Result => "the step has more events than are told here",
        LimitKind::Phases => "the match reaches its limit of phases, and is decided by score",
    }
}
