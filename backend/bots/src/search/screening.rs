//! The first look at a command's moves: each is tried once, with no reply.
//!
//! The moves come from the seat's real options, so whichever is picked in the end is legal.

use carom_protocol as wire;

use super::{
    Search,
    moves::{Move, is_aimed, nudged, some_answers, some_ways},
    policy::{Policy, Trial},
};
use crate::{SeatKnowledge, random_play::random_play, rng::BotRng};

/// How many ways of one option are tried at first, if they can be listed and if not.
const LISTED_WAYS: usize = 64;
const AIMED_WAYS: usize = 6;
/// How many moves are tried in all.
const MAX_TRIED: usize = 4_096;
/// Trying every listed way may take this many times the usual effort.
const MAX_OVERRUN: u64 = 8;
/// However slow a try is, there is one aim for each so much of the usual effort.
const EFFORT_FOR_AN_AIM: u64 = 6_000;
/// The share of further aims that are drawn near the best so far.
const NUDGED_PERCENT: i32 = 30;

pub(super) struct Tried {
    pub step: Move,
    /// The index of its option. Each move that is no play has a number of its own.
    pub group: usize,
    pub prospects: f64,
}

pub(super) struct Screened {
    /// The best first.
    pub all: Vec<Tried>,
    /// The work of trying one move.
    pub trial_work: u64,
}

impl Search<'_> {
    pub(super) fn screen(
        &self,
        known: &SeatKnowledge,
        policy: &mut Policy,
        rng: &mut BotRng,
    ) -> Screened {
        let (rules, began_at) = (self.sample.rules(), self.meter.spent());
        // What the start of a turn brings is seen only at the seat's next one.
        let looks_on = rules.catalogue().alternate_turns && rules.has_turn_start_triggers();
        let turns = if looks_on { self.sample.state().seats().len() as u32 } else { 1 };
        let trial = Trial::new(&self.sample, self.seat, turns, &self.weights, self.meter);
        let options = distinct_options(known);
        let mut all = Vec::new();
        for (group, step) in first_moves(rng, rules.catalogue(), known, &options) {
            if !all.is_empty() && self.has_spent(self.effort.usual * MAX_OVERRUN) {
                break;
            }
            all.extend(self.try_move(&trial, group, step));
        }
        let trial_work = (self.meter.spent() - began_at) / (all.len() as u64 + 1);
        self.widen_aims(known, &options, &trial, trial_work, &mut all, rng);

        for tried in &all {
            if let Move::Play(play) = tried.step {
                policy.note(&self.sample, self.seat, play, tried.prospects - trial.idle);
            }
        }
        // A play that seems to change nothing goes ahead of the pass: it may do what a view cannot show.
        if known.options.choice.is_none() && !known.options.must_play && !all.is_empty() {
            all.push(Tried { step: Move::Pass, group: usize::MAX, prospects: trial.idle });
        }
        all.sort_by(|a, b| b.prospects.total_cmp(&a.prospects));
        Screened { all, trial_work }
    }

    fn try_move(&self, trial: &Trial, group: usize, step: Move) -> Option<Tried> {
        let prospects = trial.prospects_after(&step, &self.weights, self.meter);
        (!self.meter.is_exhausted()).then_some(Tried { step, group, prospects })
    }

    /// Goes on drawing aims for as long as the effort allows: new ones, and some near a good one.
    fn widen_aims(
        &self,
        known: &SeatKnowledge,
        options: &[&wire::PlayOption],
        trial: &Trial,
        trial_work: u64,
        all: &mut Vec<Tried>,
        rng: &mut BotRng,
    ) {
        let catalogue = self.sample.rules().catalogue();
        let aimed: Vec<_> = (0..options.len()).filter(|&group| is_aimed(options[group])).collect();
        // Where one try is slow, a number of tries matters more than the time.
        let tries = self.effort.usual / EFFORT_FOR_AN_AIM;
        let work = u64::max(self.effort.usual / 5 * 2, tries * trial_work);
        let work = work.min(self.effort.most / 2);
        while let Some(&group) = rng.pick(&aimed)
            && all.len() < MAX_TRIED
            && !self.has_spent(work)
        {
            let of_option = all.iter().filter(|it| it.group == group);
            let best = of_option.max_by(|a, b| a.prospects.total_cmp(&b.prospects));
            let play = match best {
                Some(&Tried { step: Move::Play(play), prospects, .. })
                    if prospects > trial.idle && rng.between(0, 99) < NUDGED_PERCENT =>
                {
                    nudged(rng, catalogue, options[group], play)
                }
                _ => random_play(rng, catalogue, known, options[group]),
            };
            self.meter.charge(all.len() as u64 / 8);
            all.extend(self.try_move(trial, group, Move::Play(play)));
        }
    }
}

/// The open options, with one for all copies of a card that are alike and off the board.
fn distinct_options<'a>(known: &SeatKnowledge<'a>) -> Vec<&'a wire::PlayOption> {
    let likeness = |option: &'a wire::PlayOption| {
        let card = known.view.entity(option.entity)?;
        let id = if card.zone() == wire::Zone::Board { card.id } else { 0 };
        let place = (id, card.zone, card.declared_zone);
        Some((place, card.card, &card.stats, &card.tags, option.ability, option.mode, &option.cost))
    };
    let mut seen = std::collections::BTreeSet::new();
    known.open_options().filter(|it| likeness(it).is_none_or(|it| seen.insert(it))).collect()
}

/// The moves to try, each with its group. Every option has one way tried before any has a second.
fn first_moves(
    rng: &mut BotRng,
    catalogue: &wire::Catalogue,
    known: &SeatKnowledge,
    options: &[&wire::PlayOption],
) -> Vec<(usize, Move)> {
    if let Some(choice) = &known.options.choice {
        return some_answers(rng, choice).into_iter().map(Move::Answer).enumerate().collect();
    }
    let mut moves = Vec::new();
    for (group, option) in options.iter().enumerate().take(MAX_TRIED) {
        let most = if is_aimed(option) { AIMED_WAYS } else { LISTED_WAYS };
        let ways =
            some_ways(rng, catalogue, known, option, most.min(MAX_TRIED / options.len()).max(1));
        moves
            .extend(ways.into_iter().enumerate().map(|(nth, play)| (nth, group, Move::Play(play))));
    }
    rng.shuffle(&mut moves);
    moves.sort_by_key(|&(nth, ..)| nth);
    moves.into_iter().map(|(_, group, step)| (group, step)).collect()
}
