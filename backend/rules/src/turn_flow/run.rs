//! Running one step: from queued commands to the rules' inputs, and what became of each command.

use std::sync::Arc;

use carom_protocol::{self as wire, EndReason, command_action::Kind};

use super::{Awaiting, CommandKey, Queued, TurnFlow};
use crate::{
    Input, Meter, PerSeat, Ruleset, Seat, SeatSet, Step, step::step_traced, trace::Tracer,
};

/// Why a step runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepCause {
    /// Plays run, and the turn goes on.
    Due,
    /// Each acting seat has ended its turn, passed in its window or timed out.
    TurnEnd,
    Answer,
    ChoiceTimeout,
    Concede,
    Forfeit,
    Abandon,
    NoShow,
    Abort,
}

/// A step that is to run. With the state before it, this decides all that the step does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StepRequest {
    pub cause: StepCause,
    /// Queued commands, in the order in which they run.
    pub commands: Vec<CommandKey>,
    /// The seats that timed out, forfeit or never came.
    pub at_fault: SeatSet,
}

impl StepRequest {
    /// A step that runs no commands.
    pub fn new(cause: StepCause, at_fault: SeatSet) -> Self {
        Self { cause, commands: Vec::new(), at_fault }
    }
}

/// Why a requested step cannot run. A request that the flow itself has just made always can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StepError {
    #[error("the step's cause does not fit its commands, its seats or the state")]
    WrongCause,
    #[error("command {} of seat {} is not queued", .0.sequence_id, .0.seat.number())]
    NotQueued(CommandKey),
}

/// What one step did.
#[derive(Clone, Debug)]
pub struct StepOutput {
    /// What the rules were given.
    pub inputs: Vec<Input>,
    pub step: Step,
    /// The commands that have now run or fizzled. A play that waits behind a choice is named by the
    /// later step that reaches it.
    pub resolved: PerSeat<Vec<wire::Resolved>>,
}

impl TurnFlow {
    /// Runs a step. After an error, the flow is of no further use.
    pub fn run(&mut self, rules: &Ruleset, request: &StepRequest) -> Result<StepOutput, StepError> {
        self.run_metered(rules, request, &Meter::unlimited())
    }

    /// As [`Self::run`], and charges its work to `meter`.
    pub fn run_metered(
        &mut self,
        rules: &Ruleset,
        request: &StepRequest,
        meter: &Meter,
    ) -> Result<StepOutput, StepError> {
        self.run_traced(rules, request, meter, None)
    }

    /// As [`Self::run_metered`], and tells the tracer why each thing happens.
    pub fn run_traced(
        &mut self,
        rules: &Ruleset,
        request: &StepRequest,
        meter: &Meter,
        tracer: Option<Tracer>,
    ) -> Result<StepOutput, StepError> {
        if !self.cause_fits(request) {
            return Err(StepError::WrongCause);
        }
        let mut resolved = PerSeat::<Vec<wire::Resolved>>::defaults(self.seats());
        let mut resolve = |CommandKey { seat, sequence_id }, fizzled| {
            resolved[seat].push(wire::Resolved { sequence_id, fizzled, revision: 0 });
        };

        let mut inputs = Vec::with_capacity(request.commands.len() + 1);
        for &key in &request.commands {
            match self.take_input(request.cause, key)? {
                Some(input) => inputs.push(input),
                None => resolve(key, false),
            }
        }
        self.add_inputs_of_cause(rules, request, &mut inputs);
        self.turn_is_closing |= request.cause == StepCause::TurnEnd;

        let before = (self.state.turn(), self.state.window());
        let step = step_traced(rules, Arc::make_mut(&mut self.state), &inputs, meter, tracer);
        self.revision += 1;
        for ran in &step.commands {
            resolve(CommandKey { seat: ran.seat, sequence_id: ran.sequence_id }, ran.fizzled);
        }
        if self.state.outcome().is_some() || (self.state.turn(), self.state.window()) != before {
            // Nothing may run in a later turn or window than the one that it was meant for.
            for left in std::mem::take(&mut self.queue) {
                resolve(left.key, true);
            }
            (self.ended, self.turn_is_closing) = (SeatSet::EMPTY, false);
        }
        let is_out = |queued: &mut Queued| self.state.is_eliminated(queued.key.seat);
        self.queue.extract_if(.., is_out).for_each(|left| resolve(left.key, true));
        if !meter.is_exhausted() {
            self.make_standing_passes(rules, meter);
        }
        Ok(StepOutput { inputs, step, resolved })
    }

    fn cause_fits(&self, StepRequest { cause, commands, at_fault }: &StepRequest) -> bool {
        let awaiting = self.awaiting();
        let turn_is_open = matches!(awaiting, Awaiting::Plays(_)) && !self.turn_is_closing;
        match cause {
            StepCause::Due => turn_is_open && !commands.is_empty() && at_fault.is_empty(),
            StepCause::TurnEnd => turn_is_open && awaiting.seats() == *at_fault,
            StepCause::Answer | StepCause::Concede => commands.len() == 1 && at_fault.is_empty(),
            StepCause::ChoiceTimeout => {
                matches!(awaiting, Awaiting::Answers(choosing) if at_fault.is_subset(choosing))
                    && !at_fault.is_empty()
            }
            StepCause::Forfeit | StepCause::NoShow => {
                !at_fault.is_empty() && at_fault.is_subset(self.state.remaining_seats())
            }
            StepCause::Abandon | StepCause::Abort => at_fault.is_empty(),
        }
    }

    /// Takes a command off the queue. A turn's end and a concession have no input of their own, since
    /// the step's cause stands for them.
    fn take_input(
        &mut self,
        cause: StepCause,
        key: CommandKey,
    ) -> Result<Option<Input>, StepError> {
        let index = self.queue.iter().position(|queued| queued.key == key);
        let queued = self.queue.remove(index.ok_or(StepError::NotQueued(key))?);
        let CommandKey { seat, sequence_id } = key;
        match (cause, queued.action) {
            (StepCause::Due | StepCause::TurnEnd, Kind::Play(play)) => {
                Ok(Some(Input::Play { seat, sequence_id, play }))
            }
            (StepCause::Answer, Kind::Answer(answer)) => {
                Ok(Some(Input::Answer { seat, sequence_id, answer }))
            }
            (StepCause::TurnEnd, Kind::EndTurn(_)) | (StepCause::Concede, Kind::Concede(_)) => {
                Ok(None)
            }
            _ => Err(StepError::WrongCause),
        }
    }

    fn add_inputs_of_cause(&self, rules: &Ruleset, request: &StepRequest, inputs: &mut Vec<Input>) {
        let leave = |seats, reason| match reason {
            _ if rules.has_seatings() => Input::Leave { seats, reason },
            EndReason::NoShow => finish(None, reason),
            _ => finish(self.seats().minus(seats).single(), reason),
        };
        match request.cause {
            StepCause::Due | StepCause::Answer => {}
            StepCause::TurnEnd => inputs.push(Input::EndTurn),
            StepCause::ChoiceTimeout => {
                inputs.extend(request.at_fault.iter().map(|seat| Input::DefaultAnswer { seat }));
            }
            StepCause::Concede => {
                let conceding = request.commands.iter().map(|command| command.seat).collect();
                inputs.push(leave(conceding, EndReason::Conceded));
            }
            StepCause::Forfeit => {
                inputs.push(leave(request.at_fault, EndReason::Forfeited));
            }
            StepCause::Abandon => inputs.push(finish(None, EndReason::Abandoned)),
            StepCause::NoShow => inputs.push(leave(request.at_fault, EndReason::NoShow)),
            StepCause::Abort => inputs.push(finish(None, EndReason::Aborted)),
        }
    }
}

fn finish(winner: Option<Seat>, reason: EndReason) -> Input {
    Input::Finish(wire::Outcome {
        winner: winner.map(Seat::number),
        reason: reason.into(),
        placings: None,
    })
}
