//! The quick way in which every seat plays in a playout.
//!
//! A seat makes the plays that do it no harm, the best first. What a play gains is found by a [`Trial`]
//! and then kept for all of the command's playouts, so most plays cost one step and nothing more. An
//! option has more of its ways tried the more often it comes up.

use std::collections::BTreeMap;

use carom_protocol as wire;
use carom_rules::{Meter, Seat, Viewer, imagine::ImaginedMatch, limits::MAX_SEATS};

use super::{
    moves::{Move, any_answer, is_aimed, listed_way, listed_ways},
    weights::Weights,
};
use crate::{SeatKnowledge, random_play::random_play, rng::BotRng};

/// How many ways of one option are kept.
const MAX_WAYS: usize = 32;
/// In a secret plan, an option with no more ways than this has all of them tried each time. Where a card
/// is best placed depends on where the plan has put the others.
const MAX_RETRIED_WAYS: usize = 4;
/// A gain that only breaks a tie.
const TINY: f64 = 1e-9;
/// The work of looking an option up and picking its way.
const LOOKUP_WORK: u64 = 30;

/// Tries moves of one seat, each followed by nothing but passes.
pub(super) struct Trial<'a> {
    alone: ImaginedMatch<'a>,
    seat: Seat,
    until: u32,
    /// The seat's prospects if it passes at once.
    pub idle: f64,
}

impl<'a> Trial<'a> {
    /// The passes go on until `turns` more have begun.
    pub fn new(
        game: &ImaginedMatch<'a>,
        seat: Seat,
        turns: u32,
        weights: &Weights,
        meter: &Meter,
    ) -> Self {
        let (alone, until) = (game.unopposed(seat, meter), game.state().turn() + turns);
        let mut trial = Self { alone, seat, until, idle: 0.0 };
        trial.idle = trial.prospects_after(&Move::Pass, weights, meter);
        trial
    }

    pub fn prospects_after(&self, step: &Move, weights: &Weights, meter: &Meter) -> f64 {
        let mut game = self.alone.copy(meter);
        let has_run = match step {
            Move::Play(play) => game.play_at_once(self.seat, *play, meter),
            Move::Answer(_) => {
                step.make(&mut game, self.seat, meter);
                true
            }
            Move::Pass | Move::DefaultAnswer => true,
        };
        if !has_run {
            // A play that fizzles would be offered again and again.
            return self.idle - TINY;
        }
        game.idle_until(self.until, meter);
        weights.prospects(&game, meter)[self.seat.index()]
    }
}

/// An option, as it is known again in another imagined match.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct OptionKey {
    seat: Seat,
    phase: u32,
    card: u32,
    /// The card's id on the board. Elsewhere it is 0, since one copy is as good as another.
    entity: u32,
    ability: u32,
    mode: u32,
}

impl OptionKey {
    fn new(game: &ImaginedMatch, seat: Seat, entity: u32, ability: u32, mode: u32) -> Self {
        let (card, is_on_board) = game.card_known_as(seat, entity).unwrap_or((u32::MAX, true));
        let entity = if is_on_board { entity } else { 0 };
        Self { seat, phase: game.phase(), card, entity, ability, mode }
    }
}

#[derive(Default)]
struct TriedWays {
    /// How often the option has come up.
    offers: usize,
    /// Each way with its gain, the best first.
    ways: Vec<(f64, wire::Play)>,
}

impl TriedWays {
    fn add(&mut self, gain: f64, play: wire::Play) {
        self.ways.insert(self.ways.partition_point(|&(other, _)| other >= gain), (gain, play));
        self.ways.truncate(MAX_WAYS);
    }

    fn best_for(&self, option: &wire::PlayOption) -> Option<(f64, wire::Play)> {
        let &(gain, play) = self.ways.iter().find(|(_, play)| is_offered(option, play))?;
        Some((gain, wire::Play { entity: option.entity, ..play }))
    }
}

/// Whether the option lists what the play has chosen. The rules check the rest.
fn is_offered(option: &wire::PlayOption, play: &wire::Play) -> bool {
    let lists = |list: &[u32], it| list.contains(&it) || (list.is_empty() && it == 0);
    lists(&option.targets, play.target)
        && lists(&option.lanes, play.lane)
        && lists(&option.cells, play.cell)
        && play.paid <= option.pay.map_or(0, |pay| pay.max)
}

/// What has been learned about plays during one command.
#[derive(Default)]
pub(super) struct Policy {
    options: BTreeMap<OptionKey, TriedWays>,
}

/// The plays that each seat means to make in one playout. Options are listed only when these run out.
#[derive(Default)]
pub(super) struct Intentions {
    /// The turn and the phase that they are for.
    moment: (u32, u32),
    /// The next is last.
    plays: [Vec<wire::Play>; MAX_SEATS],
}

/// What the policy needs to know in one playout.
pub(super) struct Player<'p> {
    pub policy: &'p mut Policy,
    pub weights: &'p Weights,
    pub meter: &'p Meter,
    pub rng: BotRng,
    pub intentions: Intentions,
}

impl Policy {
    pub fn note(&mut self, game: &ImaginedMatch, seat: Seat, play: wire::Play, gain: f64) {
        let key = OptionKey::new(game, seat, play.entity, play.ability, play.mode);
        self.options.entry(key).or_default().add(gain, play);
    }
}

impl Player<'_> {
    pub fn next_move(&mut self, game: &ImaginedMatch, seat: Seat) -> Move {
        if game.state().choice(seat).is_some() {
            return Move::DefaultAnswer;
        }
        let moment = (game.state().turn(), game.phase());
        if self.intentions.moment != moment {
            self.intentions.moment = moment;
            self.intentions.plays.iter_mut().for_each(Vec::clear);
        }
        if let Some(play) = self.next_intention(game, seat) {
            return Move::Play(play);
        }
        let options = game.options(seat, self.meter);
        let mut plays = self.best_ways(game, seat, &options);
        if !options.must_play {
            plays.retain(|&(gain, _)| gain >= 0.0);
        }
        // Gains are blurred, so that playouts spend a turn's resources in different ways.
        for (gain, _) in &mut plays {
            *gain = (*gain + TINY) * f64::from(self.rng.between(50, 150));
        }
        plays.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.intentions.plays[seat.index()] = plays.into_iter().map(|(_, play)| play).collect();
        self.next_intention(game, seat).map_or(Move::Pass, Move::Play)
    }

    /// A move that the policy might not make.
    pub fn any_move(&mut self, game: &ImaginedMatch, seat: Seat) -> Move {
        let options = game.options(seat, self.meter);
        if let Some(choice) = &options.choice {
            return Move::Answer(any_answer(&mut self.rng, choice));
        }
        let open: Vec<_> = options.plays.iter().filter(|option| option.why_not == 0).collect();
        let passes = usize::from(!options.must_play);
        let pick = self.rng.between(0, (open.len() + passes).saturating_sub(1) as i32);
        match open.get(pick as usize) {
            Some(option) => {
                Move::Play(any_way(&mut self.rng, game, seat, &options, option, self.meter))
            }
            None => Move::Pass,
        }
    }

    fn next_intention(&mut self, game: &ImaginedMatch, seat: Seat) -> Option<wire::Play> {
        let plays = &mut self.intentions.plays[seat.index()];
        std::iter::from_fn(|| plays.pop()).find(|play| game.allows(seat, play, self.meter))
    }

    /// The best way that is known of each open option, with its gain.
    fn best_ways(
        &mut self,
        game: &ImaginedMatch,
        seat: Seat,
        options: &wire::Options,
    ) -> Vec<(f64, wire::Play)> {
        let (weights, meter) = (self.weights, self.meter);
        let mut trial = None;
        let mut gain_of = |play| {
            let trial = trial.get_or_insert_with(|| Trial::new(game, seat, 1, weights, meter));
            trial.prospects_after(&Move::Play(play), weights, meter) - trial.idle
        };
        let is_secret = game.state().plans_in_secret(game.rules());
        let mut best = Vec::new();
        for option in options.plays.iter().filter(|option| option.why_not == 0) {
            if !meter.charge(LOOKUP_WORK) {
                break;
            }
            let ways = listed_ways(option).unwrap_or(MAX_WAYS).min(MAX_WAYS);
            if is_secret && ways <= MAX_RETRIED_WAYS {
                let first = self.rng.between(0, ways as i32 - 1) as usize;
                let plays = (0..ways).map(|way| listed_way(option, (first + way) % ways));
                best.extend(
                    plays.map(|play| (gain_of(play), play)).max_by(|a, b| a.0.total_cmp(&b.0)),
                );
                continue;
            }
            let key = OptionKey::new(game, seat, option.entity, option.ability, option.mode);
            let tried = self.policy.options.entry(key).or_default();
            tried.offers += 1;
            let count = tried.ways.len();
            if (count < ways && count * count < tried.offers) || tried.best_for(option).is_none() {
                let play = any_way(&mut self.rng, game, seat, options, option, meter);
                let is_same = |way: &wire::Play| wire::Play { entity: play.entity, ..*way } == play;
                if !tried.ways.iter().any(|(_, way)| is_same(way)) {
                    tried.add(gain_of(play), play);
                }
            }
            best.extend(tried.best_for(option));
        }
        best
    }
}

fn any_way(
    rng: &mut BotRng,
    game: &ImaginedMatch,
    seat: Seat,
    options: &wire::Options,
    option: &wire::PlayOption,
    meter: &Meter,
) -> wire::Play {
    let (rules, state) = (game.rules(), game.state());
    // Only an aim is drawn with a look at the board.
    let mut view = wire::View::default();
    if is_aimed(option) {
        meter.charge(state.view_work(rules) / 2);
        view = state.view(rules, Viewer::Seat(seat));
    }
    let known = SeatKnowledge { seat: seat.number(), view: &view, options };
    random_play(rng, rules.catalogue(), &known, option)
}
