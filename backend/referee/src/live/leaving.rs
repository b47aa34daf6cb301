//! A player's leaving a match that goes on: their seat is eliminated, or a bot takes it.

use carom_log::payload::Departure;
use carom_protocol::{Bye, ByeReason, EndReason};
use carom_rules::{
    Seat, SeatSet,
    turn_flow::{StepCause, StepRequest},
};

use super::Referee;
use crate::{ledger::to_bot, uncommitted::Announcement};

pub(super) fn taken_by_bot() -> Bye {
    Bye::new(ByeReason::Forbidden, "This player has left the match, and a bot has taken the seat.")
}

impl Referee {
    /// Puts out seats that forfeit by timeouts or never came. Says whether bots have taken them, in
    /// which case no step has run.
    pub(super) fn put_out(&mut self, cause: StepCause, seats: SeatSet, at: i64) -> bool {
        let request = StepRequest::new(cause, seats);
        let for_bots = self.ledger.seats_for_bots(seats);
        if for_bots.is_empty() || self.excuse(&request).is_some() {
            self.run_step(request, at);
            return false;
        }
        let (reason, deadline) = match cause {
            StepCause::NoShow => (EndReason::NoShow, 0),
            _ => (EndReason::Forfeited, self.clock().logged_deadline()),
        };
        for seat in for_bots {
            self.record_departure(to_bot(seat, reason, deadline), at);
        }
        true
    }

    /// Writes the departures that follow from the step or the command that was just recorded.
    pub(super) fn record_owed_departures(&mut self, at: i64) {
        while let Some(departure) = self.ledger.owed_departure().cloned() {
            self.record_departure(departure, at);
        }
    }

    pub(super) fn record_departure(&mut self, departure: Departure, at: i64) {
        let seat = self.ledger.follow_departure(&departure).expect("the departure fits");
        let head = self.journal.departure(at, &departure);
        if !departure.bot.is_empty() {
            // What the player sent after leaving must not pass for the bot's.
            self.backlog.drop_commands_of(seat);
        }
        self.presence.note_departure_at(self.time.now());
        let announcement = Announcement::Departure { seat, entry: Box::new(departure) };
        self.uncommitted.push(head, announcement, self.time.now());
    }

    /// The departure is stored. A replaced player's socket is closed before any later result is sent.
    pub(super) fn apply_departure(&mut self, seat: Seat, departure: &Departure) {
        self.links.drop_allowance(seat);
        if departure.bot.is_empty() {
            return self.presence.eliminate(seat);
        }
        if departure.reason() == EndReason::Conceded {
            self.send_command_status(seat, self.committed.command_counts[seat]);
        }
        if let Some(socket) = self.presence.socket(seat) {
            self.close_socket(socket, taken_by_bot());
        }
        self.presence.give_to_bot(seat);
        self.bots_asked_at = self.time.now();
        let occupant = &mut self.start.seats[seat.index()];
        self.replaced_players.extend(occupant.player());
        (occupant.player_id, occupant.bot) = (Vec::new(), departure.bot.clone());
    }

    /// Whether the ledger has given the seat to a bot, which viewers may not know yet.
    pub(super) fn is_replaced(&self, seat: Seat) -> bool {
        self.ledger.replaced_seats().contains(seat)
    }

    /// When the bots forfeit, in a match that its last player has left.
    pub(super) fn bots_forfeit_at(&self) -> Option<i64> {
        let alone_ms = self.ledger.limits().bots_alone_ms;
        self.ledger
            .has_only_bots_left()
            .then(|| self.presence.last_departure_at() + i64::from(alone_ms))
    }
}
