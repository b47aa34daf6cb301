//! A command's arrival: is it the next one, a repeat, early, or to be refused?

use carom_log::{
    CommandColumns, command_id,
    payload::{self, Cause, CommandRef},
};
use carom_protocol::{self as wire, RefusalCode, RejectionCode, command_action::Kind};
use carom_rules::{Seat, Viewer};
use prost::Message;

use super::{Incident, Referee, SocketId, frames::Refusal, release::News};
use crate::{
    limits::{
        MAX_COMMAND_BYTES, MAX_COMMANDS_PER_MATCH, MAX_COMMANDS_PER_TURN, MAX_EARLY, MAX_SKEW_MS,
        MAX_UNCOMMITTED_COMMANDS,
    },
    shown::Standing,
};

impl Referee {
    /// Whether the match waits for a bot in this seat, and all that the bot has sent is answered.
    pub fn awaits_bot(&self, seat: Seat) -> bool {
        self.chairs[seat.index()].is_bot
            && !(self.steps_put_off || self.closed)
            && self.shown.stored[seat.index()] == self.ledger.book(seat).count()
            && self.shown.revision == self.ledger.revision()
            && self.ledger.awaits(seat)
    }

    /// What a bot's seat knows, when the match waits for it.
    pub fn bot_prompt(&self, seat: Seat) -> Option<(&wire::View, wire::Options)> {
        self.awaits_bot(seat).then(|| {
            (self.shown.view(Viewer::Seat(seat)), self.shown.standings[seat.index()].options())
        })
    }

    /// A bot's answer to [`Self::bot_prompt`].
    pub fn handle_bot_action(&mut self, seat: Seat, action: wire::CommandAction, now: i64) {
        self.handle(now, |referee| {
            if referee.awaits_bot(seat) {
                let command = wire::Command {
                    sequence_id: referee.ledger.book(seat).count() + 1,
                    client_timestamp: referee.now,
                    turn: referee.ledger.state().turn(),
                    action: Some(action),
                };
                referee.accept(seat, command);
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
        if let Some(booked) = self.ledger.book(seat).command(sequence_id) {
            if booked.turn != command.turn || booked.action != command.action.unwrap_or_default() {
                let message = format!("sequence_id {sequence_id} was used for another action.");
                return Err(Refusal::new(RefusalCode::SequenceConflict, 0, message));
            }
            self.acknowledge(seat, sequence_id, booked.arrival, booked.predicted);
            self.answer(seat, sequence_id);
            self.note(seat, Incident::Repeated { sequence_id });
            return Ok(());
        }
        if self.shown.outcome.is_some() {
            return Err(Refusal::new(RefusalCode::MatchOver, 0, "The match has ended."));
        }

        let awaited = self.ledger.book(seat).count() + 1;
        let within_reach = (awaited..=awaited + MAX_EARLY).contains(&sequence_id);
        if within_reach {
            self.check_stamp(seat, &command)?;
        }
        if sequence_id != awaited {
            let fits = within_reach && command.encoded_len() <= MAX_COMMAND_BYTES as usize;
            if let Some(socket) =
                self.sockets.get_mut(&id).filter(|socket| fits && socket.holds_early)
            {
                socket.early.insert(sequence_id, command);
            }
            self.send(id, wire::Awaited { sequence_id: awaited });
            return Ok(());
        }

        let mut next = Some(command);
        while let Some(command) = next {
            // A held command must meet the state that the one before it leads to.
            if self.steps_put_off {
                self.run_due_steps();
            }
            let sequence_id = command.sequence_id;
            let verdict = self.check_limits(seat, &command);
            let Some(socket) = self.sockets.get_mut(&id) else { break };
            socket.holds_early = verdict.is_ok();
            if let Err(refusal) = verdict {
                socket.early.clear();
                self.refuse(id, sequence_id, refusal);
                break;
            }
            next = socket.early.remove(&(sequence_id + 1));
            self.accept(seat, command);
        }
        Ok(())
    }

    fn check_stamp(&mut self, seat: Seat, command: &wire::Command) -> Result<(), Refusal> {
        let skew_ms = command.client_timestamp.abs_diff(self.now);
        let forgiven = &mut self.chairs[seat.index()].forgiven;
        // A second refusal could lock out a client whose link alone is slower than the limit.
        if skew_ms <= u64::from(MAX_SKEW_MS) || forgiven.contains(&command.sequence_id) {
            return Ok(());
        }
        forgiven.push(command.sequence_id);
        let message =
            format!("client_timestamp is {skew_ms} ms from server time; set the clock and resend.");
        Err(Refusal::new(RefusalCode::ClockSkew, MAX_SKEW_MS, message))
    }

    fn check_limits(&self, seat: Seat, command: &wire::Command) -> Result<(), Refusal> {
        let book = self.ledger.book(seat);
        let kind = command.action.as_ref().and_then(|action| action.kind.as_ref());
        let always_passes =
            matches!(kind, Some(Kind::EndTurn(_) | Kind::Answer(_) | Kind::Concede(_)));
        let (code, limit, what) = if command.encoded_len() > MAX_COMMAND_BYTES as usize {
            (RefusalCode::TooLarge, MAX_COMMAND_BYTES, "bytes in a command")
        } else if book.commands_this_turn >= MAX_COMMANDS_PER_TURN && !always_passes {
            (RefusalCode::TooManyCommands, MAX_COMMANDS_PER_TURN, "commands in a turn")
        } else if book.count() - self.shown.stored[seat.index()] >= MAX_UNCOMMITTED_COMMANDS {
            (RefusalCode::RateLimited, MAX_UNCOMMITTED_COMMANDS, "commands waiting to be stored")
        } else {
            return Ok(());
        };
        Err(Refusal::new(code, limit, format!("The limit is {limit} {what}.")))
    }

    /// Orders, acknowledges and logs the seat's next command.
    fn accept(&mut self, seat: Seat, command: wire::Command) {
        let wire::Command { sequence_id, client_timestamp, turn, action } = command;
        let chair = &mut self.chairs[seat.index()];
        chair.ready = true;
        chair.forgiven.retain(|&id| id > sequence_id);

        // A link that is not measured yet gets the benefit of the doubt.
        let most = self.terms.clocks.max_command_delay_ms;
        let measured = self.chairs.each_ref().map(|chair| chair.allowance_ms.unwrap_or(most));
        let allowances_ms = self.ledger.allowances_ms().unwrap_or(measured);
        let stamp = self.ledger.stamp(seat, client_timestamp, self.now, allowances_ms);
        self.acknowledge(seat, sequence_id, self.now, stamp.predicted);
        if self.ledger.state().outcome().is_some() {
            // Nothing may follow the end entry, and a refusal would tell of an end that is not stored.
            return;
        }

        let mut entry = payload::Command {
            turn,
            action: action.unwrap_or_default(),
            sent: stamp.sent,
            allowances_ms: allowances_ms.to_vec(),
            deadline: self.clock.span().map_or(0, |span| span.deadline),
            rejection: 0,
        };
        let rejection = self.ledger.admit(seat, &entry, self.now, stamp.predicted);
        entry.rejection = rejection.into();
        let columns = CommandColumns {
            seat: seat.number(),
            sequence_id,
            client_timestamp,
            predicted_execution_time: stamp.predicted,
        };
        let head = self.journal.command(self.now, columns, &entry);

        let accepted = rejection == RejectionCode::Unspecified;
        let runs_at_once = match entry.action.kind {
            Some(Kind::Answer(_)) if accepted => Some(Cause::Answer),
            Some(Kind::Concede(_)) if accepted => Some(Cause::Concede),
            _ => None,
        };
        let standing = (accepted && runs_at_once.is_none())
            .then(|| Box::new(Standing::new(&self.ledger, seat)));
        self.hold(head, News::Command { seat, sequence_id, standing });
        if let Some(cause) = runs_at_once {
            self.step(cause, vec![CommandRef { seat: seat.number(), sequence_id }], &[]);
        } else if sequence_id >= MAX_COMMANDS_PER_MATCH {
            self.step(Cause::Forfeit, Vec::new(), &[seat]);
        }
        self.steps_put_off = true;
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
}
