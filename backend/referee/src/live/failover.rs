//! Sparing a player whom a failover of the database has **stranded**.
//!
//! A new timeline may lack results that were shown. A client of the first level then waits for ever
//! for a revision that the match no longer has, and a client that saw a lost end has left. Neither is
//! at fault, so the match is aborted, which is unrated and which every audit accepts.

use carom_protocol::{Bye, ByeReason, Level};
use carom_rules::{
    PerSeat, Seat, SeatSet,
    turn_flow::{StepCause, StepRequest},
};

use super::Referee;
use crate::{
    SocketId,
    backlog::Input,
    limits::{HELLO_BACKLOG_MS, STRANDED_HELLOS},
};

pub(super) struct Failover {
    /// When the database changed timeline, if it did during this match. Without this evidence,
    /// nothing that a client says excuses it.
    timeline_changed_at: Option<i64>,
    /// The level of the seat's last client on this node.
    levels: PerSeat<Option<Level>>,
    /// When the seat's socket joined.
    joined_at: PerSeat<i64>,
    /// How often the seat's socket has repeated a Hello that is ahead of the match.
    hellos_ahead: PerSeat<u8>,
}

impl Failover {
    pub fn new(seats: SeatSet) -> Self {
        Self {
            timeline_changed_at: None,
            levels: PerSeat::defaults(seats),
            joined_at: PerSeat::defaults(seats),
            hellos_ahead: PerSeat::defaults(seats),
        }
    }
}

impl Referee {
    /// The database changed timeline at this time, which is after the match began.
    pub fn note_timeline_change(&mut self, changed_at: i64) {
        self.failover.timeline_changed_at = Some(changed_at);
    }

    /// A client of this level is taking the seat.
    pub(super) fn note_level(&mut self, seat: Seat, level: Level) {
        self.failover.levels[seat] = Some(level);
        self.failover.hellos_ahead[seat] = 0;
        self.failover.joined_at[seat] = self.time.now();
    }

    /// The lowest level among the clients that last held the seats. A rematch must suit them all.
    pub fn lowest_seated_level(&self) -> Level {
        self.failover.levels.values().flatten().copied().min().unwrap_or(Level::FIRST)
    }

    /// Whether the seat's client goes back by itself.
    fn can_rewind(&self, seat: Seat) -> bool {
        self.failover.levels[seat].is_some_and(|level| level > Level::FIRST)
    }

    /// The step to run in place of one that would charge a seat that may be stranded.
    pub(super) fn excuse(&self, request: &StepRequest) -> Option<StepRequest> {
        let charged = match request.cause {
            StepCause::Abandon => self.ledger.players(),
            _ => request.at_fault,
        };
        charged
            .iter()
            .any(|seat| self.may_be_stranded(seat))
            .then(|| StepRequest::new(StepCause::Abort, SeatSet::EMPTY))
    }

    /// A client that keeps saying Hello from a later revision is ignoring its snapshots. Its match
    /// ends now, and not at a timeout, so that no other seat can win against a seat that cannot
    /// move. It would ignore the outcome too, so it is then sent away.
    pub(super) fn take_repeated_hello(&mut self, socket: SocketId, seat: Seat, since: Option<u32>) {
        if self.can_rewind(seat) || since <= Some(self.committed.revision) {
            return;
        }
        // Hellos pile up while a match is loaded. Those were sent before the client had a snapshot.
        if self.time.now() - self.failover.joined_at[seat] < HELLO_BACKLOG_MS {
            return;
        }
        let count = &mut self.failover.hellos_ahead[seat];
        *count = count.saturating_add(1);
        if *count < STRANDED_HELLOS {
            return;
        }
        if self.committed.outcome.is_some() {
            let message =
                "The match has ended, and never reached the revision that this client holds.";
            self.close_socket(socket, Bye::new(ByeReason::NotFound, message));
        } else if self.may_be_stranded(seat) {
            self.submit(Input::Abort { at: self.time.now() });
        }
    }

    /// A seat that has sent a command since the change has shown that it can play on.
    fn may_be_stranded(&self, seat: Seat) -> bool {
        let Some(changed_at) = self.failover.timeline_changed_at else { return false };
        let last_command = self.ledger.commands(seat).last();
        // Only a client that can go back is let into a slow match.
        !self.is_slow()
            && self.ledger.players().contains(seat)
            && !self.can_rewind(seat)
            && last_command.is_none_or(|command| command.arrival < changed_at)
    }
}
