//! A command's arrival: it is the seat's next one, a repeat, early, or refused. The next one is
//! stamped and acknowledged at once, whatever the ledger is busy with.

use carom_log::{CommandColumns, command_id, payload};
use carom_protocol::{self as wire, RefusalCode};
use carom_rules::Seat;

use super::Referee;
use crate::{
    Incident, SocketId,
    backlog::{Input, StampedCommand},
    ledger::{CommandDigest, LoggedCommand},
    limits::MAX_EARLY,
    refusal::Refusal,
    sequence::check_limits,
};

/// What a repeat of a command is held against, and answered with.
struct Earlier {
    digest: CommandDigest,
    arrival: i64,
    predicted: i64,
}

impl Referee {
    pub(super) fn take_command(
        &mut self,
        id: SocketId,
        seat: Seat,
        command: wire::Command,
    ) -> Result<(), Refusal> {
        let sequence_id = command.sequence_id;
        if let Some(earlier) = self.earlier_command(seat, sequence_id) {
            let action = command.action.unwrap_or_default();
            if earlier.digest != CommandDigest::new(command.turn, command.window, &action) {
                let message = format!("sequence_id {sequence_id} was used for another action.");
                return Err(Refusal::new(RefusalCode::SequenceConflict, 0, message));
            }
            self.acknowledge(seat, sequence_id, earlier.arrival, earlier.predicted);
            self.send_command_status(seat, sequence_id);
            self.report(seat, Incident::Repeated { sequence_id });
            return Ok(());
        }
        if self.committed.outcome.is_some() {
            return Err(Refusal::new(RefusalCode::MatchOver, 0, "The match has ended."));
        }
        if self.presence.is_watching(seat) {
            return Err(Refusal::unexpected("This seat is out of the match, and can only watch."));
        }
        if self.is_replaced(seat) {
            // The command is dropped with no refusal, which would reveal a departure that is not
            // stored. The socket is closed once it is.
            self.acknowledge(seat, sequence_id, self.time.now(), self.time.now());
            return Ok(());
        }

        let next_id = self.next_sequence_id(seat);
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

    fn earlier_command(&self, seat: Seat, sequence_id: u32) -> Option<Earlier> {
        if let Some(logged) = self.ledger.commands(seat).get(sequence_id) {
            let LoggedCommand { digest, arrival, predicted, .. } = *logged;
            return Some(Earlier { digest, arrival, predicted });
        }
        let mut waiting = self.backlog.commands_of(seat);
        waiting.find(|it| it.columns.sequence_id == sequence_id).map(|it| Earlier {
            digest: CommandDigest::of(&it.entry),
            arrival: it.arrival,
            predicted: it.columns.predicted_execution_time,
        })
    }

    /// Takes the seat's next command, and then each early one that follows it without a gap.
    fn take_in_sequence(&mut self, id: SocketId, seat: Seat, first: wire::Command) {
        let mut next = Some(first);
        while let Some(command) = next {
            // An early command must be judged in the state that the one before it leads to.
            if self.steps_deferred && self.backlog.is_clear() {
                self.run_due_step(self.time.now());
            }
            if self.is_replaced(seat) {
                return;
            }
            let sent = self.ledger.commands(seat).sent_this_window + self.unjudged(seat);
            let most = self.ledger.limits().max_commands_per_window;
            let verdict = check_limits(&command, sent, most, self.uncommitted_commands(seat));
            let Some(socket) = self.sockets.get_mut(id) else { return };
            if let Err(refusal) = verdict {
                socket.early.block();
                return self.refuse(id, command.sequence_id, refusal);
            }
            next = socket.early.take_after(command.sequence_id);
            self.accept_command(seat, command);
        }
    }

    /// Stamps and acknowledges the seat's next command, and passes it to the ledger.
    pub(super) fn accept_command(&mut self, seat: Seat, command: wire::Command) {
        let wire::Command { sequence_id, client_timestamp, turn, window, action } = command;
        let arrival = self.time.now();
        self.presence.mark_ready(seat);
        self.skew_checks[seat].forget_through(sequence_id);

        let waiting_ms = self.backlog.allowances_ms(self.ledger.flow().seats());
        let fixed_ms = waiting_ms.as_ref().or(self.ledger.allowances_ms());
        let allowances_ms = fixed_ms.unwrap_or(self.links.allowances_ms());
        let stamp = self.ledger.stamp(seat, client_timestamp, arrival, allowances_ms);
        let waiting = self.backlog.commands_of(seat).map(|it| it.columns.predicted_execution_time);
        let predicted = waiting.fold(stamp.predicted, i64::max);
        let allowances_ms = allowances_ms.values().copied().collect();
        self.acknowledge(seat, sequence_id, arrival, predicted);

        let entry = payload::Command {
            turn,
            window,
            action: action.unwrap_or_default(),
            sent: stamp.sent,
            allowances_ms,
            ..payload::Command::default()
        };
        let columns = CommandColumns {
            seat: seat.number(),
            sequence_id,
            client_timestamp,
            predicted_execution_time: predicted,
        };
        self.give_back_pause_so_far();
        self.submit(Input::Command(StampedCommand { seat, arrival, columns, entry }));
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

    pub(super) fn next_sequence_id(&self, seat: Seat) -> u32 {
        self.ledger.next_sequence_id(seat) + self.unjudged(seat)
    }

    pub(super) fn uncommitted_commands(&self, seat: Seat) -> u32 {
        self.next_sequence_id(seat) - 1 - self.committed.command_counts[seat]
    }

    fn unjudged(&self, seat: Seat) -> u32 {
        self.backlog.commands_of(seat).count() as u32
    }
}
