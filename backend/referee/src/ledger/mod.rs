//! Everything about a match that follows from its log: the turn flow, and the times that the log
//! adds to it. A replay runs the flow in place, and a live match runs a copy of it, which may be on
//! another thread. Both note the outcome by the same code, so they cannot disagree.

mod commands;
mod step_entry;

use std::sync::Arc;

use carom_log::payload::{self, CommandRef, Limits};
use carom_protocol::{RejectionCode, Resolved};
use carom_rules::{
    Meter, PerSeat, Rejection, Ruleset, Seat, SeatSet, Setup, State,
    turn_flow::{Admission, StepCause, StepError, StepOutput, StepRequest, Submission, TurnFlow},
};
pub(crate) use commands::{CommandStatus, LoggedCommand, SeatCommands};
pub(crate) use step_entry::{step_entry, step_request};

use crate::{Fault, Stamp, match_limits::limits_of};

pub struct Ledger {
    ruleset: Arc<Ruleset>,
    limits: Limits,
    flow: TurnFlow,
    commands: PerSeat<SeatCommands>,
    reserves_ms: PerSeat<u32>,
    timeouts_in_a_row: PerSeat<u32>,
    /// Fixed for each turn by its first command.
    allowances_ms: Option<PerSeat<u32>>,
    /// The latest predicted time of a command that has run.
    executed_until: i64,
    /// The seats at fault in the last step.
    at_fault: SeatSet,
}

impl Ledger {
    pub(crate) fn open(
        ruleset: Arc<Ruleset>,
        start: &payload::Start,
        meter: &Meter,
    ) -> Result<Self, Fault> {
        if start.ruleset_hash != ruleset.hash() {
            return Err(Fault::OtherRuleset);
        }
        let setup = Setup {
            engine_version: start.engine_version,
            seed: start.seed[..]
                .try_into()
                .map_err(|_| Fault::Setup("the seed is not 32 bytes".into()))?,
            decks: start.seats.iter().map(|seat| seat.deck.clone().unwrap_or_default()).collect(),
            scenario: Some(start.scenario.clone()).filter(|name| !name.is_empty()),
        };
        let flow = TurnFlow::start_metered(&ruleset, &setup, meter)
            .map_err(|error| Fault::Setup(error.to_string()))?;
        if meter.is_exhausted() {
            return Err(Fault::OutOfWork);
        }
        Ok(Self {
            ruleset,
            limits: limits_of(start, flow.state().engine())?,
            flow,
            commands: PerSeat::default(),
            reserves_ms: PerSeat::from_fn(|_| start.clocks.reserve_ms),
            timeouts_in_a_row: PerSeat::default(),
            allowances_ms: None,
            executed_until: i64::MIN,
            at_fault: SeatSet::EMPTY,
        })
    }

    pub fn ruleset(&self) -> &Arc<Ruleset> {
        &self.ruleset
    }

    /// The limits that this match has pinned.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// The whole state, hidden cards included.
    pub fn state(&self) -> &State {
        self.flow.state()
    }

    pub fn revision(&self) -> u32 {
        self.flow.revision()
    }

    /// Whether the match waits for this seat to answer a choice or, with none open, to end its turn.
    pub fn awaits(&self, seat: Seat) -> bool {
        self.flow.awaits(seat)
    }

    /// The commands that wait for a step, in the order in which they are to run.
    pub fn queue(&self) -> Vec<CommandRef> {
        self.flow.ordered_queue(&self.ruleset).into_iter().map(step_entry::command_ref).collect()
    }

    pub fn reserve_ms(&self, seat: Seat) -> u32 {
        self.reserves_ms[seat]
    }

    /// The allowances of this turn, once a command has fixed them.
    pub fn allowances_ms(&self) -> Option<PerSeat<u32>> {
        self.allowances_ms
    }

    /// The times that the seat's next command gets.
    pub fn stamp(
        &self,
        seat: Seat,
        client_timestamp: i64,
        arrival: i64,
        allowances_ms: PerSeat<u32>,
    ) -> Stamp {
        let not_before = self.commands[seat].last_predicted().max(self.executed_until);
        Stamp::new(seat, client_timestamp, arrival, allowances_ms, not_before)
    }

    pub(crate) fn flow(&self) -> &TurnFlow {
        &self.flow
    }

    pub(crate) fn commands(&self, seat: Seat) -> &SeatCommands {
        &self.commands[seat]
    }

    pub(crate) fn next_sequence_id(&self, seat: Seat) -> u32 {
        self.flow.command_counts()[seat] + 1
    }

    pub(crate) fn timeouts_in_a_row(&self, seat: Seat) -> u32 {
        self.timeouts_in_a_row[seat]
    }

    /// Whether the log may have an arrival entry next. After the first step nobody can be a no-show.
    pub(crate) fn takes_arrivals(&self) -> bool {
        self.state().engine().logs_arrivals() && self.revision() == 0 && !self.has_ended()
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.state().outcome().is_some()
    }

    /// Why a command is too late, if it is.
    pub(crate) fn lateness(&self, seat: Seat, command: &payload::Command) -> Option<Rejection> {
        let late_ms = overdue_ms(command).saturating_sub(self.reserves_ms[seat]);
        (late_ms > 0).then(|| Rejection {
            code: RejectionCode::WrongTurn,
            message: format!("The command was sent {late_ms} ms after time ran out."),
        })
    }

    /// Judges the seat's next command, and follows it.
    pub(crate) fn admit(
        &mut self,
        seat: Seat,
        command: &payload::Command,
        arrival: i64,
        predicted: i64,
        meter: &Meter,
    ) -> RejectionCode {
        let (turn, action, too_late) =
            (command.turn, &command.action, self.lateness(seat, command));
        let submission = Submission { seat, turn, action, order_key: predicted, too_late };
        let verdict = self.flow.admit_metered(&self.ruleset, submission, meter);
        self.note_command(seat, command, arrival, predicted, verdict)
    }

    /// Takes over a copy of the flow that has judged the seat's next command.
    pub(crate) fn follow_command(
        &mut self,
        flow: TurnFlow,
        seat: Seat,
        command: &payload::Command,
        arrival: i64,
        predicted: i64,
        verdict: Result<Admission, Rejection>,
    ) -> RejectionCode {
        self.flow = flow;
        self.note_command(seat, command, arrival, predicted, verdict)
    }

    /// Returns why the command was rejected, or `Unspecified` if it was admitted.
    fn note_command(
        &mut self,
        seat: Seat,
        command: &payload::Command,
        arrival: i64,
        predicted: i64,
        verdict: Result<Admission, Rejection>,
    ) -> RejectionCode {
        if self.allowances_ms.is_none() {
            self.allowances_ms = PerSeat::from_values(command.allowances_ms.iter().copied());
        }
        let code = verdict.as_ref().err().map_or(RejectionCode::Unspecified, |it| it.code);
        let status = match verdict {
            Err(rejection) => CommandStatus::Rejected(Box::new(rejection)),
            Ok(Admission::Cancel(sequence_id)) => {
                self.commands[seat].get_mut(sequence_id).status = CommandStatus::Withdrawn;
                CommandStatus::Withdrawn
            }
            // The reserve is charged once for each clock, by the command that stops it.
            Ok(Admission::EndTurn | Admission::Answer) => {
                self.reserves_ms[seat] = self.reserves_ms[seat].saturating_sub(overdue_ms(command));
                CommandStatus::Pending
            }
            Ok(Admission::Play | Admission::Concede) => CommandStatus::Pending,
        };
        let (turn, action) = (command.turn, command.action.clone());
        self.commands[seat].push(LoggedCommand { turn, action, arrival, predicted, status });
        code
    }

    /// Runs a step. After an error, or if the meter runs out, the ledger is of no further use.
    pub(crate) fn run(
        &mut self,
        request: &StepRequest,
        meter: &Meter,
    ) -> Result<StepOutput, StepError> {
        let (turn, acting) = (self.state().turn(), self.flow.acting_seats());
        let output = self.flow.run_metered(&self.ruleset, request, meter)?;
        if !meter.is_exhausted() {
            self.note_step(request, &output.resolved, turn, acting);
        }
        Ok(output)
    }

    /// Takes over a copy of the flow that has run a step.
    pub(crate) fn follow_step(
        &mut self,
        flow: TurnFlow,
        request: &StepRequest,
        resolved: &PerSeat<Vec<Resolved>>,
    ) {
        let before = std::mem::replace(&mut self.flow, flow);
        self.note_step(request, resolved, before.state().turn(), before.acting_seats());
    }

    /// `turn` and `acting` are as they were before the step.
    fn note_step(
        &mut self,
        request: &StepRequest,
        resolved: &PerSeat<Vec<Resolved>>,
        turn: u32,
        acting: SeatSet,
    ) {
        for key in &request.commands {
            let predicted = self.commands[key.seat].get_mut(key.sequence_id).predicted;
            self.executed_until = self.executed_until.max(predicted);
        }
        self.charge_timeouts(request, acting);
        self.at_fault = request.at_fault;

        let revision = self.revision();
        let turn_is_over = self.has_ended() || self.state().turn() != turn;
        for (seat, commands) in self.commands.iter_mut() {
            for resolved in &resolved[seat] {
                commands.get_mut(resolved.sequence_id).status =
                    CommandStatus::Resolved { revision, fizzled: resolved.fizzled };
            }
            if turn_is_over {
                commands.sent_this_turn = 0;
            }
        }
        if turn_is_over {
            self.allowances_ms = None;
        }
    }

    /// A seat that times out has used up its reserve. Only whole turns count towards a forfeit.
    fn charge_timeouts(&mut self, request: &StepRequest, acting: SeatSet) {
        if matches!(request.cause, StepCause::TurnEnd | StepCause::ChoiceTimeout) {
            for seat in request.at_fault {
                self.reserves_ms[seat] = 0;
            }
        }
        if request.cause == StepCause::TurnEnd {
            for seat in acting {
                let count = &mut self.timeouts_in_a_row[seat];
                *count = if request.at_fault.contains(seat) { *count + 1 } else { 0 };
            }
        }
    }

    /// What the end entry says, once there is an outcome.
    pub(crate) fn end_entry(&self) -> Option<payload::End> {
        let outcome = self.state().outcome()?;
        let counters = self.flow.seats().iter().flat_map(|seat| {
            let counters = self.state().counters(&self.ruleset, seat).into_iter();
            counters.map(move |(name, value)| payload::Counter { seat: seat.number(), name, value })
        });
        Some(payload::End {
            outcome,
            turns: self.state().turn(),
            at_fault: self.at_fault.iter().map(Seat::number).collect(),
            counters: counters.collect(),
        })
    }
}

/// How long after the clock's deadline the command was sent.
fn overdue_ms(command: &payload::Command) -> u32 {
    if command.deadline == 0 {
        return 0;
    }
    command.sent.saturating_sub(command.deadline).clamp(0, u32::MAX.into()) as u32
}
