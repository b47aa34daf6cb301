//! The bot that searches: information-set Monte Carlo tree search, on matches imagined from its view.
//!
//! One command takes these steps. [`weights`] works out from the rules what cards and stats are worth.
//! [`screening`] tries each move with no reply, and keeps the most promising. [`race`] plays those out
//! in the same imagined matches, through a [`tree`] and then by a quick [`policy`], and halves them until
//! one is left. If nothing is hidden and the end is near, [`solver`] checks that move exactly.
//!
//! Floats are only added, subtracted, multiplied, divided and given square roots. IEEE 754 fixes each
//! of those, so a seed gives the same moves on any CPU.

mod moves;
mod policy;
mod race;
mod screening;
mod solver;
mod tree;
mod weights;
mod worth;

use carom_protocol as wire;
use carom_rules::{
    Engine, Meter, Ruleset, Seat,
    imagine::{Imagination, ImaginedMatch},
};

pub(crate) use self::weights::harmful_stats;
use self::{moves::Move, policy::Policy, weights::Weights};
use crate::{
    RandomBot, SeatKnowledge,
    rng::{BotRng, expand_seed},
};

/// The work that one command takes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    /// What a command takes if its best move is not clear sooner.
    pub usual: u64,
    /// What no command exceeds, however heavy the game.
    pub most: u64,
}

impl Effort {
    pub const EASY: Self = Self { usual: 10_000, most: 1_000_000 };
    pub const NORMAL: Self = Self { usual: 500_000, most: 12_000_000 };
    pub const HARD: Self = Self { usual: 8_000_000, most: 48_000_000 };

    /// A short match has few commands, and each decides more, so each gets up to four times the work.
    fn for_a_match_of(self, turns: u32) -> Self {
        const USUAL_TURNS: u32 = 24;
        let times = (USUAL_TURNS / turns.max(1)).clamp(1, 4);
        Self { usual: self.usual * u64::from(times), ..self }
    }
}

#[derive(Clone, Debug)]
pub struct SearchBot {
    /// Makes the move if there is only one, or if not even one could be tried.
    random: RandomBot,
    effort: Effort,
    /// The turn in which the match is expected to end. It is kept only because it is slow to work out.
    last_turn: u32,
    pub(crate) engine: Engine,
}

/// What the steps of one command share.
struct Search<'a> {
    seat: Seat,
    effort: Effort,
    meter: &'a Meter,
    imagination: Imagination<'a>,
    /// The first imagined match, in which moves are screened.
    sample: ImaginedMatch<'a>,
    weights: Weights,
}

impl SearchBot {
    pub(crate) fn new(seed: u64, effort: Effort) -> Self {
        Self { random: RandomBot::new(seed), effort, last_turn: 0, engine: Engine::LATEST }
    }

    /// The most work that [`Self::act`] takes for this command.
    pub(crate) fn most_work(&self, known: &SeatKnowledge) -> u64 {
        if moves::has_a_choice_of_moves(known) { self.effort.most } else { 0 }
    }

    /// The seat's next command, or `None` while it has nothing to do.
    pub(crate) fn act(
        &mut self,
        rules: &Ruleset,
        known: &SeatKnowledge,
    ) -> Option<wire::CommandAction> {
        let has_a_choice = moves::has_a_choice_of_moves(known);
        match if has_a_choice { self.best_move(rules, known) } else { None } {
            Some(Move::Play(play)) => self.random.budget.play_or_end(known, Some(play)),
            Some(Move::Pass) => self.random.budget.play_or_end(known, None),
            Some(Move::Answer(picks)) => {
                Some(wire::Answer { choice: known.options.choice.as_ref()?.id, picks }.into())
            }
            Some(Move::DefaultAnswer) | None => self.random.act(rules.catalogue(), known),
        }
    }

    fn best_move(&mut self, rules: &Ruleset, known: &SeatKnowledge) -> Option<Move> {
        let (seat, effort) = (Seat::new(known.seat)?, self.effort);
        let meter = &Meter::new(effort.most);
        // One word a command, so that a longer search of this command does not change the next.
        let rng = &mut BotRng::new(self.random.rng.next_u64());
        let imagination =
            Imagination::new(self.engine, rules, seat, known.view, known.options, meter);
        let sample = imagination.imagine(expand_seed(rng.next_u64(), 1), meter);
        if self.last_turn < known.view.turn {
            self.last_turn = weights::last_turn(&sample, seat, effort.most / 4, meter);
        }
        let weights = Weights::probe(&sample, seat, self.last_turn, meter);
        let effort = effort.for_a_match_of(self.last_turn);
        let search = Search { seat, effort, meter, imagination, sample, weights };

        let mut policy = Policy::default();
        let screened = search.screen(known, &mut policy, rng);
        let winner = search.race(&screened, &mut policy, rng)?;
        let others = screened.all.iter().map(|it| &it.step).filter(|&step| step != winner);
        Some(search.solve(winner, others).clone())
    }
}

impl Search<'_> {
    /// Whether this much work has been spent, or all that there is.
    fn has_spent(&self, work: u64) -> bool {
        self.meter.spent() >= work || self.meter.is_exhausted()
    }
}
