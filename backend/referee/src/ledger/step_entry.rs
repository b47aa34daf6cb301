//! Converts between the turn flow's request for a step and the entry that the log stores for it.

use carom_log::payload::{self, Cause, CommandRef};
use carom_rules::{
    Seat,
    turn_flow::{CommandKey, StepCause, StepError, StepRequest},
};

use crate::Fault;

pub(crate) fn step_entry(request: &StepRequest, deadline: i64, state_hash: u64) -> payload::Step {
    let cause = match request.cause {
        StepCause::Due => Cause::Due,
        StepCause::TurnEnd => Cause::TurnEnd,
        StepCause::Answer => Cause::Answer,
        StepCause::ChoiceTimeout => Cause::ChoiceTimeout,
        StepCause::Concede => Cause::Concede,
        StepCause::Forfeit => Cause::Forfeit,
        StepCause::Abandon => Cause::Abandon,
        StepCause::NoShow => Cause::NoShow,
        StepCause::Abort => Cause::Abort,
    };
    payload::Step {
        cause: cause.into(),
        commands: request.commands.iter().copied().map(command_ref).collect(),
        at_fault: request.at_fault.iter().map(Seat::number).collect(),
        deadline,
        state_hash,
    }
}

/// The step that an entry describes. A forged entry can hold any numbers.
pub(crate) fn step_request(entry: &payload::Step) -> Result<StepRequest, Fault> {
    let cause = match entry.cause() {
        Cause::Unknown => return Err(Fault::Cause),
        Cause::Due => StepCause::Due,
        Cause::TurnEnd => StepCause::TurnEnd,
        Cause::Answer => StepCause::Answer,
        Cause::ChoiceTimeout => StepCause::ChoiceTimeout,
        Cause::Concede => StepCause::Concede,
        Cause::Forfeit => StepCause::Forfeit,
        Cause::Abandon => StepCause::Abandon,
        Cause::NoShow => StepCause::NoShow,
        Cause::Abort => StepCause::Abort,
    };
    if !entry.at_fault.is_sorted_by(|a, b| a < b) {
        return Err(Fault::Cause);
    }
    let at_fault = entry.at_fault.iter().map(|&seat| Seat::new(seat).ok_or(Fault::Cause));
    let commands = entry.commands.iter().map(|&CommandRef { seat, sequence_id }| {
        let seat = Seat::new(seat).ok_or(Fault::NotWaiting { seat, sequence_id })?;
        Ok(CommandKey { seat, sequence_id })
    });
    Ok(StepRequest {
        cause,
        at_fault: at_fault.collect::<Result<_, _>>()?,
        commands: commands.collect::<Result<_, Fault>>()?,
    })
}

pub(super) fn command_ref(CommandKey { seat, sequence_id }: CommandKey) -> CommandRef {
    CommandRef { seat: seat.number(), sequence_id }
}

impl From<StepError> for Fault {
    fn from(error: StepError) -> Self {
        match error {
            StepError::WrongCause => Self::Cause,
            StepError::NotQueued(CommandKey { seat, sequence_id }) => {
                Self::NotWaiting { seat: seat.number(), sequence_id }
            }
        }
    }
}
