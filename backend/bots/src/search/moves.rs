//! The moves that a search tries, and how it comes by them.

use carom_protocol::{self as wire, AimKind, Point};
use carom_rules::{Meter, Seat, imagine::ImaginedMatch};

use crate::{
    SeatKnowledge,
    candidates::{count_ways, nth_way},
    random_play::random_play,
    rng::BotRng,
};

/// How many answers are drawn for a choice of several picks. Those that repeat are dropped.
const ANSWER_DRAWS: usize = 48;
/// The length of a direction at full power.
const FULL_POWER: f64 = 1_000.0;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Move {
    Play(wire::Play),
    Pass,
    Answer(Vec<u32>),
    DefaultAnswer,
}

impl Move {
    pub fn make(&self, game: &mut ImaginedMatch, seat: Seat, meter: &Meter) {
        match self {
            Self::Play(play) => _ = game.play(seat, *play, meter),
            Self::Pass => game.pass(seat, meter),
            Self::Answer(picks) => game.answer(seat, Some(picks), meter),
            Self::DefaultAnswer => game.answer(seat, None, meter),
        }
    }
}

pub(super) fn has_a_choice_of_moves(known: &SeatKnowledge) -> bool {
    match &known.options.choice {
        Some(choice) => choice.candidates.len() > 1 || choice.min_picks < choice.max_picks,
        None => known.options.can_end_turn && known.open_options().next().is_some(),
    }
}

/// Whether the option takes a point, and so has more ways than can be listed.
pub(super) fn is_aimed(option: &wire::PlayOption) -> bool {
    option.aim() != AimKind::Unspecified || option.place_area != 0
}

/// How many ways there are to play the option, if they can be listed.
pub(super) fn listed_ways(option: &wire::PlayOption) -> Option<usize> {
    (!is_aimed(option) && option.further_targets.is_empty()).then(|| count_ways(option))
}

/// One of the [`listed_ways`].
pub(super) fn listed_way(option: &wire::PlayOption, way: usize) -> wire::Play {
    let wire::PlayOption { entity, ability, mode, .. } = *option;
    nth_way(option, way, wire::Play { entity, ability, mode, ..Default::default() })
}

/// Up to `most` different ways to play the option, in a random order.
pub(super) fn some_ways(
    rng: &mut BotRng,
    catalogue: &wire::Catalogue,
    known: &SeatKnowledge,
    option: &wire::PlayOption,
    most: usize,
) -> Vec<wire::Play> {
    let mut plays = Vec::new();
    match listed_ways(option) {
        Some(ways) if ways <= most => plays.extend((0..ways).map(|way| listed_way(option, way))),
        _ => {
            for _ in 0..most {
                let play = random_play(rng, catalogue, known, option);
                if !plays.contains(&play) {
                    plays.push(play);
                }
            }
        }
    }
    rng.shuffle(&mut plays);
    plays
}

/// The same play with its aim and its place moved a little.
pub(super) fn nudged(
    rng: &mut BotRng,
    catalogue: &wire::Catalogue,
    option: &wire::PlayOption,
    play: wire::Play,
) -> wire::Play {
    // In thousandths of an area's size, or of full power.
    let reach = 8 << rng.between(0, 4);
    let mut within = |area: u32, point: Point| {
        let area = catalogue.arena.as_ref()?.areas.get(area as usize)?;
        let (min, max) = (area.min?, area.max?);
        let mut shift = |at: i32, min: i32, max: i32| {
            let by = i64::from(max.abs_diff(min)) * i64::from(rng.between(-reach, reach)) / 1_000;
            (i64::from(at) + by).min(max.into()).max(min.into()) as i32
        };
        Some(Point { x: shift(point.x, min.x, max.x), y: shift(point.y, min.y, max.y) })
    };
    let place = play.place.and_then(|place| within(option.place_area.checked_sub(1)?, place));
    let aim = match option.aim() {
        AimKind::Point => play.aim.and_then(|aim| within(option.area, aim)),
        _ => play.aim.map(|aim| turned(aim, rng.between(-reach, reach))),
    };
    wire::Play { aim: aim.or(play.aim), place: place.or(play.place), ..play }
}

/// The direction at full power, turned by about this many thousandths of a radian.
fn turned(direction: Point, by: i32) -> Point {
    // A longer direction is cut to full power, and has finer angles.
    const LENGTH: f64 = 8.0 * FULL_POWER;
    let (x, y, by) = (f64::from(direction.x), f64::from(direction.y), f64::from(by) / 1_000.0);
    let scale = LENGTH / (x * x + y * y).sqrt();
    Point { x: ((x - y * by) * scale) as i32, y: ((y + x * by) * scale) as i32 }
}

/// Every answer of one pick at most, or else some different answers at random.
pub(super) fn some_answers(rng: &mut BotRng, choice: &wire::Choice) -> Vec<Vec<u32>> {
    let mut answers = if choice.min_picks == 0 { vec![Vec::new()] } else { Vec::new() };
    if choice.max_picks == 1 {
        answers.extend((0..choice.candidates.len() as u32).map(|pick| vec![pick]));
        return answers;
    }
    for _ in 0..ANSWER_DRAWS {
        let answer = any_answer(rng, choice);
        if !answers.contains(&answer) {
            answers.push(answer);
        }
    }
    answers
}

pub(super) fn any_answer(rng: &mut BotRng, choice: &wire::Choice) -> Vec<u32> {
    let mut picks: Vec<_> = (0..choice.candidates.len() as u32).collect();
    rng.shuffle(&mut picks);
    picks.truncate(rng.between(choice.min_picks as i32, choice.max_picks as i32) as usize);
    if !choice.ordered {
        picks.sort_unstable();
    }
    picks
}
