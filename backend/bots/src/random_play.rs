//! Fills in, at random, all that an option leaves to the player.
//!
//! The order of the draws decides what a seed plays. A part that release 0.1.0 did not know draws
//! only if the option has it, so that its games are played from a seed as they always were.

use carom_protocol::{self as wire, AimKind, FurtherTargets, Point};

use crate::{SeatKnowledge, rng::BotRng};

/// A legal play of an open option.
pub(crate) fn random_play(
    rng: &mut BotRng,
    catalogue: &wire::Catalogue,
    known: &SeatKnowledge,
    option: &wire::PlayOption,
) -> wire::Play {
    let area = |index: u32| catalogue.arena.as_ref()?.areas.get(index as usize);
    let (target, further_targets) = targets(rng, option);
    let place = option.place_area.checked_sub(1).and_then(area).map(|area| anywhere_in(rng, area));
    let aim = match option.aim() {
        AimKind::Unspecified => None,
        AimKind::Direction => Some(match (option.aim_from, place) {
            (0, Some(place)) => direction(rng, known, place, option.entity),
            (0, None) => direction_from_entity(rng, known, target),
            (from, _) => direction_from_entity(rng, known, from),
        }),
        AimKind::Point => area(option.area).map(|area| point(rng, known, area)),
    };
    wire::Play {
        entity: option.entity,
        ability: option.ability,
        mode: option.mode,
        target,
        further_targets,
        place,
        aim,
        lane: rng.pick(&option.lanes).copied().unwrap_or(0),
        paid: option.pay.map_or(0, |pay| rng.between(pay.min as i32, pay.max as i32) as u32),
        slot: if option.slots == 0 { 0 } else { rng.between(1, option.slots as i32) as u32 },
        cell: if option.cells.is_empty() { 0 } else { *rng.pick(&option.cells).unwrap_or(&0) },
        end_turn: false,
    }
}

/// The first target and the further ones, which are all different.
fn targets(rng: &mut BotRng, option: &wire::PlayOption) -> (u32, Option<FurtherTargets>) {
    if option.further_targets.is_empty() {
        return (rng.pick(&option.targets).copied().unwrap_or(0), None);
    }
    // `needed_targets` prefers earlier ids, so shuffled lists give random picks that still fit together.
    let mut shuffled = option.clone();
    rng.shuffle(&mut shuffled.targets);
    for list in &mut shuffled.further_targets {
        rng.shuffle(&mut list.ids);
    }
    let mut picks = shuffled.needed_targets().unwrap_or_default();
    let optional = shuffled.further_targets.iter().skip_while(|list| !list.optional);
    let wanted = rng.between(0, optional.clone().count() as i32);
    for list in optional.take(wanted as usize) {
        let Some(&id) = list.ids.iter().find(|id| !picks.contains(id)) else { break };
        picks.push(id);
    }
    match picks.split_first() {
        None => (0, None),
        Some((&first, [])) => (first, None),
        Some((&first, further)) => (first, FurtherTargets::new(further).ok()),
    }
}

/// A point near a body that is another team's or neutral, other than `except`.
fn near_a_foe(rng: &mut BotRng, known: &SeatKnowledge, except: u32) -> Point {
    const SPREAD: i32 = 500;
    let is_foe = |it: &&wire::Entity| (it.neutral || !known.is_ally(it.owner)) && it.id != except;
    let foes = known.view.entities.iter().filter(is_foe);
    let places: Vec<_> = foes.filter_map(|foe| foe.position).collect();
    let place = rng.pick(&places).copied().unwrap_or_default();
    let mut blur = |side: i32| side.saturating_add(rng.between(-SPREAD, SPREAD));
    Point { x: blur(place.x), y: blur(place.y) }
}

fn direction_from_entity(rng: &mut BotRng, known: &SeatKnowledge, from: u32) -> Point {
    let start = known.view.entity(from).and_then(|entity| entity.position).unwrap_or_default();
    direction(rng, known, start, from)
}

/// A direction from `start` towards a foe other than `except`.
fn direction(rng: &mut BotRng, known: &SeatKnowledge, start: Point, except: u32) -> Point {
    let end = near_a_foe(rng, known, except);
    let direction = Point { x: end.x.saturating_sub(start.x), y: end.y.saturating_sub(start.y) };
    if direction == Point::default() { Point { x: 0, y: 1_000 } } else { direction }
}

/// A point near a foe if that lies in the area, and anywhere in the area if not.
fn point(rng: &mut BotRng, known: &SeatKnowledge, area: &wire::Area) -> Point {
    let (min, max) = (area.min.unwrap_or_default(), area.max.unwrap_or_default());
    let foe = near_a_foe(rng, known, 0);
    if (min.x..=max.x).contains(&foe.x) && (min.y..=max.y).contains(&foe.y) {
        return foe;
    }
    anywhere_in(rng, area)
}

fn anywhere_in(rng: &mut BotRng, area: &wire::Area) -> Point {
    let (min, max) = (area.min.unwrap_or_default(), area.max.unwrap_or_default());
    Point { x: rng.between(min.x, max.x), y: rng.between(min.y, max.y) }
}
