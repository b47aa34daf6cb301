//! The flow of turns, without times: whom a match awaits, which commands it admits, and which step
//! runs next.
//!
//! The referee, self-play and a designer's cases all drive a match through [`TurnFlow`], in the same
//! three calls: [`TurnFlow::admit`] a command, ask for the [`TurnFlow::due_step`], and
//! [`TurnFlow::run`] it. A replay runs the steps that its log names, in place of asking.
//!
//! In a game with phases, each window is to this flow what a turn is in a game without: it has its acting
//! seats, `EndTurn` is a seat's pass, and [`StepCause::TurnEnd`] closes it.
//!
//! Each call that can be long has a twin that charges a [`Meter`]. A caller that must not be held up
//! tries the twin on a clone, which is cheap, and throws that clone away if the meter is exhausted.

mod admit;
mod due;
mod run;
mod standing_pass;

use std::sync::Arc;

pub use admit::{Admission, Submission};
use carom_protocol::{self as wire, command_action::Kind};
pub use run::{StepCause, StepError, StepOutput, StepRequest};

use crate::{
    Meter, PerSeat, Ruleset, Seat, SeatSet, Setup, SetupError, State, Usage, limits::MAX_READS,
    trace::Tracer,
};

/// Names one command of a match. Each seat numbers its commands from 1, rejected ones included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CommandKey {
    pub seat: Seat,
    pub sequence_id: u32,
}

/// A command that was admitted and has not run.
#[derive(Clone, Debug)]
struct Queued {
    key: CommandKey,
    order_key: i64,
    action: Kind,
}

/// What the match waits for, and from whom. Admission, options, due steps and timeouts all follow
/// from this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Awaiting {
    /// The match has ended.
    Nothing,
    /// These seats have a choice to answer, and nobody may play until they have.
    Answers(SeatSet),
    /// These seats may play, and have yet to end the turn. With none left, the turn's end is due.
    Plays(SeatSet),
}

impl Awaiting {
    pub fn seats(self) -> SeatSet {
        match self {
            Self::Nothing => SeatSet::EMPTY,
            Self::Answers(seats) | Self::Plays(seats) => seats,
        }
    }
}

/// A match's state, with the commands that wait to change it. Each method that takes a ruleset must
/// be given the one that the match started with.
#[derive(Clone, Debug)]
pub struct TurnFlow {
    /// Shared with clones until a step changes it.
    state: Arc<State>,
    revision: u32,
    command_counts: PerSeat<u32>,
    /// In order of admission.
    queue: Vec<Queued>,
    /// The seats that have ended this turn.
    ended: SeatSet,
    /// The step that ends this turn has run, and has stopped at a choice.
    turn_is_closing: bool,
    /// The work of checking each seat's commands, which a replay repeats.
    admission_work: PerSeat<u64>,
    standing_passes: PerSeat<wire::StandingPassKind>,
    /// The last window for which the standing passes were made.
    window_looked_at: u32,
}

impl TurnFlow {
    pub fn start(rules: &Ruleset, setup: &Setup) -> Result<Self, SetupError> {
        Self::start_metered(rules, setup, &Meter::unlimited())
    }

    /// As [`Self::start`], and charges its work to `meter`.
    pub fn start_metered(
        rules: &Ruleset,
        setup: &Setup,
        meter: &Meter,
    ) -> Result<Self, SetupError> {
        Self::start_traced(rules, setup, meter, None)
    }

    /// As [`Self::start_metered`], and tells the tracer why each thing happens.
    pub fn start_traced(
        rules: &Ruleset,
        setup: &Setup,
        meter: &Meter,
        tracer: Option<Tracer>,
    ) -> Result<Self, SetupError> {
        let state = State::start_traced(rules, setup, meter, tracer)?;
        let seats = state.seats();
        Ok(Self {
            standing_passes: PerSeat::defaults(seats),
            window_looked_at: 0,
            state: Arc::new(state),
            revision: 0,
            command_counts: PerSeat::defaults(seats),
            queue: Vec::new(),
            ended: SeatSet::EMPTY,
            turn_is_closing: false,
            admission_work: PerSeat::defaults(seats),
        })
    }

    /// The whole state, hidden cards included.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// The state as it is now, for a holder that outlives this borrow. No later step changes it.
    pub fn shared_state(&self) -> Arc<State> {
        Arc::clone(&self.state)
    }

    /// How many steps have run.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// How many commands each seat has sent, which is also the sequence id of its latest.
    pub fn command_counts(&self) -> &PerSeat<u32> {
        &self.command_counts
    }

    pub fn seats(&self) -> SeatSet {
        self.command_counts.seats()
    }

    /// The seats whose turn it is, including those that have ended it.
    pub fn acting_seats(&self) -> SeatSet {
        self.state.acting()
    }

    pub fn has_ended_turn(&self, seat: Seat) -> bool {
        self.ended.contains(seat)
    }

    pub fn awaiting(&self) -> Awaiting {
        if self.state.outcome().is_some() {
            return Awaiting::Nothing;
        }
        let choosing = self.state.choosing_seats();
        if !choosing.is_empty() {
            return Awaiting::Answers(choosing);
        }
        Awaiting::Plays(self.acting_seats().minus(self.ended))
    }

    pub fn awaits(&self, seat: Seat) -> bool {
        self.awaiting().seats().contains(seat)
    }

    pub fn is_choice_open(&self) -> bool {
        matches!(self.awaiting(), Awaiting::Answers(_))
    }

    /// What the seat may do next, once its plan is paid for.
    pub fn options(&self, rules: &Ruleset, seat: Seat) -> wire::Options {
        self.options_metered(rules, seat, &Meter::unlimited())
    }

    /// As [`Self::options`], and charges its work to `meter`.
    pub fn options_metered(&self, rules: &Ruleset, seat: Seat, meter: &Meter) -> wire::Options {
        self.measured_options(rules, seat, meter).0
    }

    /// As [`Self::options_metered`], with the reads of the heaviest option against its share.
    pub fn measured_options(
        &self,
        rules: &Ruleset,
        seat: Seat,
        meter: &Meter,
    ) -> (wire::Options, Usage) {
        let plays = self.planned_plays(seat);
        let (mut options, heaviest) = if self.awaits(seat) {
            self.state.measured_options(rules, seat, &plays, meter)
        } else {
            let unused = Usage { used: 0, budget: MAX_READS.into() };
            (self.state.options_after_turn_end(rules, seat, &plays, meter), unused)
        };
        if self.is_out_of_admissions(seat) {
            for option in &mut options.plays {
                let wire::PlayOption { entity, ability, mode, .. } = *option;
                let why_not = wire::RejectionCode::OverBudget.into();
                *option = wire::PlayOption { entity, ability, mode, why_not, ..Default::default() };
            }
            options.must_play = false;
        }
        options.set_standing_pass(self.standing_passes[seat]);
        options.revision = self.revision;
        options.sequence_id = self.command_counts[seat];
        options.plan = self
            .plan(seat)
            .map(|(sequence_id, play)| wire::PlannedPlay { sequence_id, play: Some(play) })
            .collect();
        (options, heaviest)
    }

    /// Enough of an awaited seat's options to make a random play: some closed ones, and then an open one
    /// if there is any. Each open option is as likely as another to be that one. `below(n)` gives a
    /// random number under `n`.
    pub fn sampled_options(
        &self,
        rules: &Ruleset,
        seat: Seat,
        below: &mut dyn FnMut(usize) -> usize,
    ) -> (wire::Options, Usage) {
        match self.state.sampled_options(rules, seat, &self.planned_plays(seat), below) {
            Some((options, heaviest)) if !self.is_out_of_admissions(seat) => {
                (wire::Options { sequence_id: self.command_counts[seat], ..options }, heaviest)
            }
            _ => self.measured_options(rules, seat, &Meter::unlimited()),
        }
    }

    /// The seat's plays that were admitted and have not run, each with its sequence id.
    fn plan(&self, seat: Seat) -> impl Iterator<Item = (u32, wire::Play)> {
        self.queue.iter().filter_map(move |queued| match queued.action {
            Kind::Play(play) if queued.key.seat == seat => Some((queued.key.sequence_id, play)),
            _ => None,
        })
    }

    fn planned_plays(&self, seat: Seat) -> Vec<wire::Play> {
        self.plan(seat).map(|(_, play)| play).collect()
    }
}
