//! The plays that the lookahead bot tries.

use carom_protocol::{self as wire, AimKind, Level};

use crate::{SeatKnowledge, random_play::random_play, rng::BotRng};

/// How many options are tried for one command.
const MAX_OPTIONS: usize = 24;
/// How many plays are tried of an option that takes an aim.
const AIMED_TRIES: usize = 8;
/// How many plays are tried of any other option, at most.
const MAX_TRIES: usize = 16;
/// How many plays are tried of an option that takes a cell or a place, at most.
const MAX_PLACED_TRIES: usize = 32;

/// Every way of playing each open option, or random ones where there are too many.
pub(crate) fn candidates(
    rng: &mut BotRng,
    catalogue: &wire::Catalogue,
    known: &SeatKnowledge,
) -> Vec<wire::Play> {
    // The first of equally good plays is made. Unshuffled, that would be the lowest cell, which is
    // forwards for one seat and backwards for the other. Games of level 1 keep their released order.
    let shuffles = Level::needed_for(catalogue) > Level::FIRST;
    let mut open: Vec<_> = known.open_options().collect();
    if shuffles {
        rng.shuffle(&mut open);
    }
    let mut plays = Vec::new();
    for option in open.into_iter().take(MAX_OPTIONS) {
        let ways = count_ways(option);
        let is_aimed = option.aim() != AimKind::Unspecified;
        let tries = match option {
            _ if option.place_area != 0 => MAX_PLACED_TRIES,
            _ if is_aimed => AIMED_TRIES,
            _ if !option.further_targets.is_empty() => MAX_TRIES,
            _ if !option.cells.is_empty() => ways.min(MAX_PLACED_TRIES),
            _ => ways.min(MAX_TRIES),
        };
        let tries_all = tries == ways && !is_aimed && option.further_targets.is_empty();
        for way in 0..tries {
            let play = random_play(rng, catalogue, known, option);
            plays.push(if tries_all { nth_way(option, way, play) } else { play });
        }
    }
    if shuffles {
        rng.shuffle(&mut plays);
    }
    plays
}

/// How many targets, lanes, cells, slots and payments the option has. One that it lacks counts as 1.
fn sizes(option: &wire::PlayOption) -> [usize; 5] {
    let payments = option.pay.map_or(0, |pay| pay.max.saturating_sub(pay.min) as usize + 1);
    [option.targets.len(), option.lanes.len(), option.cells.len(), option.slots as usize, payments]
        .map(|size| size.max(1))
}

pub(crate) fn count_ways(option: &wire::PlayOption) -> usize {
    sizes(option).into_iter().fold(1, usize::saturating_mul)
}

/// The play with one combination of [`sizes`], in which the target changes fastest.
pub(crate) fn nth_way(option: &wire::PlayOption, mut way: usize, play: wire::Play) -> wire::Play {
    let [target, lane, cell, slot, payment] = sizes(option).map(|size| {
        let index = way % size;
        way /= size;
        index
    });
    let listed = |list: &[u32], index: usize| list.get(index).copied().unwrap_or(0);
    wire::Play {
        target: listed(&option.targets, target),
        lane: listed(&option.lanes, lane),
        cell: listed(&option.cells, cell),
        slot: option.slots.min(slot as u32 + 1),
        paid: option.pay.map_or(0, |pay| pay.min + payment as u32),
        ..play
    }
}
