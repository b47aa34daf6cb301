//! Storing how a slow match stands, and giving the match up once nobody is looking at it.
//!
//! That state goes with every append. One with no entries is made only while nothing else waits for the
//! database, so a commit of the unchanged head can be no other append's.

use carom_log::{Append, SlowSeat};
use carom_protocol::{Bye, ByeReason};
use carom_rules::{Seat, SeatSet};

use super::Referee;
use crate::{
    limits::PARK_AFTER_MS,
    slow_state::{slow_state, waits_for_players_alone},
    uncommitted::Announcement,
};

pub(super) struct Parking {
    /// When a socket last left, the state was last read, or else the match had its first input.
    looked_at: i64,
    /// When it had that input. Its load may have taken long, and a socket may be waiting to join.
    running_since: Option<i64>,
    /// The revision at which the match was loaded.
    loaded_revision: u32,
    /// The wait and the seats that needed a notice, in the last append. `None` before the first.
    stored_notices: Option<(u32, SeatSet)>,
    /// An append is to be taken even with no entries.
    pub is_state_due: bool,
    /// That append parks the match, so nothing may follow it.
    has_begun: bool,
}

impl Parking {
    pub fn new(loaded_revision: u32, now: i64) -> Self {
        Self {
            looked_at: now,
            running_since: None,
            loaded_revision,
            stored_notices: None,
            is_state_due: false,
            has_begun: false,
        }
    }

    pub fn note_input(&mut self, now: i64) {
        if self.running_since.is_none() {
            (self.running_since, self.looked_at) = (Some(now), now);
        }
    }

    /// From when a player who was waiting for the load has had time to join.
    fn settled_at(&self) -> Option<i64> {
        Some(self.running_since? + PARK_AFTER_MS)
    }
}

pub(super) fn gone_from_node() -> Bye {
    Bye::new(ByeReason::Reconnect, "The match has just left this node.")
}

impl Referee {
    /// Whether the match is on its way off this node. It then takes no input but its last commit.
    pub fn is_parking(&self) -> bool {
        self.parking.as_ref().is_some_and(|parking| parking.has_begun)
    }

    pub(super) fn put_off_parking(&mut self) {
        if let Some(parking) = &mut self.parking {
            parking.looked_at = self.time.now();
        }
    }

    /// When [`Self::store_state_or_park`] may next have something to do, other than after an input.
    pub(super) fn parking_times(&self) -> [Option<i64>; 2] {
        let Some(parking) = &self.parking else { return [None; 2] };
        [Some(parking.looked_at + PARK_AFTER_MS), parking.settled_at()]
    }

    /// The first append tells the store that the match is served again, and shows that this node still owns it.
    pub(super) fn store_state_or_park(&mut self) {
        let Some(parking) = &self.parking else { return };
        let is_busy = self.uncommitted.oldest_at().is_some() || !self.backlog.is_clear();
        if is_busy || self.is_paused() || self.ledger.has_ended() {
            return;
        }
        let parks = self.sockets.is_empty()
            && self.has_passed(Some(parking.looked_at + PARK_AFTER_MS))
            && waits_for_players_alone(&self.ledger);
        let (wait, seats) = self.notices();
        let is_stored = parking.stored_notices.is_some_and(|(stored_wait, stored_seats)| {
            stored_wait == wait && seats.is_subset(stored_seats)
        });
        if (parks || !is_stored)
            && let Some(parking) = &mut self.parking
        {
            (parking.is_state_due, parking.has_begun) = (true, parks);
            let announcement = if parks { Announcement::Parked } else { Announcement::Nothing };
            self.uncommitted.push(self.journal.head(), announcement, self.time.now());
        }
    }

    pub(super) fn take_slow_append(&mut self) -> Option<Append> {
        if self.journal.is_empty() && !self.parking.as_ref()?.is_state_due {
            return None;
        }
        let notices = self.notices();
        let seat_state = |seat: Seat| {
            let seen = self.committed.missed(seat)?.seen();
            Some(SlowSeat { seat: seat.number(), seen, needs_notice: notices.1.contains(seat) })
        };
        let seats = self.seats().iter().filter_map(seat_state).collect();
        let mut state = slow_state(&self.ledger, seats, self.time.now())?;
        let parking = self.parking.as_mut()?;
        (parking.is_state_due, parking.stored_notices) = (false, Some(notices));
        state.parks = parking.has_begun;
        Some(self.journal.take_with(state))
    }

    /// The present wait, and the players who are awaited, are not connected, and have not seen that.
    fn notices(&self) -> (u32, SeatSet) {
        let wait = self.ledger.slow_clock().map_or(0, |clock| clock.awaited_since);
        // The player for whom the match was loaded has yet to join it.
        if let Some(parking) = &self.parking
            && wait <= parking.loaded_revision
            && !self.has_passed(parking.settled_at())
        {
            return (wait, SeatSet::EMPTY);
        }
        let needs_notice = |&seat: &Seat| {
            let has_seen = self.committed.missed(seat).is_some_and(|it| it.seen() >= Some(wait));
            !self.presence.is_present(seat) && !has_seen
        };
        let awaited = self.ledger.flow().awaiting().seats().intersection(self.ledger.players());
        (wait, awaited.iter().filter(needs_notice).collect())
    }
}
