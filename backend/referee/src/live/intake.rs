//! A command's arrival: it is the seat's next one, a repeat, early, or refused. The next one is
//! stamped, acknowledged, judged and written to the journal.

use carom_log::{CommandColumns, command_id, payload};
use carom_protocol::{self as wire, RefusalCode, RejectionCode};
use carom_rules::{
    Seat, SeatSet, Viewer,
    turn_flow::{StepCause, StepRequest},
};

use super::Referee;
use crate::{
    Incident, SocketId, committed::SeatSummary, limits::MAX_EARLY, refusal::Refusal,
    sequence::check_limits, uncommitted::Announcement,
};

impl Referee {
    /// Whether the match waits for a bot in this seat, and the bot's view is up to date: its commands
    /// and every step are committed.
    pub fn awaits_bot(&self, seat: Seat) -> bool {
        self.presence.is_bot(seat)
            && !(self.steps_deferred || self.closed)
            && self.uncommitted_commands(seat) == 0
            && !self.has_uncommitted_steps()
            && self.ledger.awaits(seat)
    }

    /// What a bot's seat knows, when the match waits for it.
    pub fn bot_prompt(&self, seat: Seat) -> Option<(&wire::View, wire::Options)> {
        self.awaits_bot(seat).then(|| {
            (self.committed.view(Viewer::Seat(seat)), self.committed.summaries[seat].options())
        })
    }

    /// A bot's answer to [`Self::bot_prompt`].
    pub fn handle_bot_action(&mut self, seat: Seat, action: wire::CommandAction, now: i64) {
        self.handle(now, |referee| {
            if referee.awaits_bot(seat) {
                let command = wire::Command {
                    sequence_id: referee.ledger.next_sequence_id(seat),
                    client_timestamp: referee.time.now(),
                    turn: referee.ledger.state().turn(),
                    action: Some(action),
                };
                referee.accept_command(seat, command);
            }
        });
    }

    pub(super) fn take_command(
        &mut self,
        id: SocketId,
        seat: Seat,
        command: wire::Command,
    ) -> Result<(), Refusal> {
        let sequence_id = command.sequence_id;
        if let Some(logged) = self.ledger.commands(seat).get(sequence_id) {
            if logged.turn != command.turn || logged.action != command.action.unwrap_or_default() {
                let message = format!("sequence_id {sequence_id} was used for another action.");
                return Err(Refusal::new(RefusalCode::SequenceConflict, 0, message));
            }
            self.acknowledge(seat, sequence_id, logged.arrival, logged.predicted);
            self.send_command_status(seat, sequence_id);
            self.report(seat, Incident::Repeated { sequence_id });
            return Ok(());
        }
        if self.committed.outcome.is_some() {
            return Err(Refusal::new(RefusalCode::MatchOver, 0, "The match has ended."));
        }

        let next_id = self.ledger.next_sequence_id(seat);
        let within_reach = (next_id..=next_id + MAX_EARLY).contains(&sequence_id);
        if within_reach {
            self.skew_checks[seat].check(&command, self.time.now())?;
        }
        if sequence_id == next_id {
            self.take_in_sequence(id, seat, command);
        } else {
            if within_reach && let Some(socket) = self.sockets.get_mut(id) {
                socket.early.hold(command);
            }
            // A command before this one is missing. `Awaited` asks the client to send it again.
            self.outbox.send(id, wire::Awaited { sequence_id: next_id });
        }
        Ok(())
    }

    /// Takes the seat's next command, and then each early one that follows it without a gap.
    fn take_in_sequence(&mut self, id: SocketId, seat: Seat, first: wire::Command) {
        let mut next = Some(first);
        while let Some(command) = next {
            // An early command must be judged in the state that the one before it leads to.
            if self.steps_deferred {
                self.run_due_step();
            }
            let sent_this_turn = self.ledger.commands(seat).sent_this_turn;
            let verdict = check_limits(&command, sent_this_turn, self.uncommitted_commands(seat));
            let Some(socket) = self.sockets.get_mut(id) else { return };
            if let Err(refusal) = verdict {
                socket.early.block();
                return self.refuse(id, command.sequence_id, refusal);
            }
            next = socket.early.take_after(command.sequence_id);
            self.accept_command(seat, command);
        }
    }

    /// Stamps and acknowledges the seat's next command, has the ledger judge it, and writes its entry.
    fn accept_command(&mut self, seat: Seat, command: wire::Command) {
        let wire::Command { sequence_id, client_timestamp, turn, action } = command;
        let now = self.time.now();
        self.presence.mark_ready(seat);
        self.skew_checks[seat].forget_through(sequence_id);

        let allowances_ms = self.ledger.allowances_ms().unwrap_or(self.links.allowances_ms());
        let stamp = self.ledger.stamp(seat, client_timestamp, now, allowances_ms);
        self.acknowledge(seat, sequence_id, now, stamp.predicted);
        if self.ledger.has_ended() {
            // The command is acknowledged and dropped. No entry may follow the end entry, and a refusal
            // would reveal an end that is not stored. The SDK fails the command when it sees the end.
            return;
        }

        let mut entry = payload::Command {
            turn,
            action: action.unwrap_or_default(),
            sent: stamp.sent,
            allowances_ms: allowances_ms.into_values().collect(),
            deadline: self.clock.logged_deadline(),
            rejection: 0,
        };
        let rejection = self.ledger.admit(seat, &entry, now, stamp.predicted);
        entry.rejection = rejection.into();
        let columns = CommandColumns {
            seat: seat.number(),
            sequence_id,
            client_timestamp,
            predicted_execution_time: stamp.predicted,
        };
        let head = self.journal.command(now, columns, &entry);

        let immediate_step = self.ledger.flow().immediate_step();
        let summary = (rejection == RejectionCode::Unspecified && immediate_step.is_none())
            .then(|| Box::new(SeatSummary::new(&self.ledger, seat)));
        self.uncommitted.push(head, Announcement::Command { seat, sequence_id, summary }, now);
        if let Some(request) = immediate_step {
            self.run_step(&request);
        } else if sequence_id >= self.ledger.limits().max_commands_per_match {
            self.run_step(&StepRequest::new(StepCause::Forfeit, SeatSet::only(seat)));
        }
        self.steps_deferred = true;
    }

    fn acknowledge(&mut self, seat: Seat, sequence_id: u32, arrival: i64, predicted: i64) {
        let ack = wire::Ack {
            sequence_id,
            command_id: command_id(self.match_id, seat.number(), sequence_id).to_string(),
            server_timestamp: arrival,
            predicted_execution_time: predicted,
        };
        self.send_to_seat(seat, ack);
    }

    fn uncommitted_commands(&self, seat: Seat) -> u32 {
        self.ledger.flow().command_counts()[seat] - self.committed.command_counts[seat]
    }
}
