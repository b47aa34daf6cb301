//! Whom a slow match waited for and until when, and the time that it was given back.

use carom_log::{Entry, payload};
use carom_referee::Ledger;
use carom_rules::Seat;

/// What a slow match waits for after one of its entries.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wait {
    pub seq: i64,
    pub at: i64,
    pub seats: Vec<u32>,
    /// In a match with no clock, when it is abandoned.
    pub deadline: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extension {
    pub seq: i64,
    pub at: i64,
    /// The server could take no move from this time until the next.
    pub from: i64,
    pub until: i64,
    /// How far the deadline moved. It is less than the whole span if the clock started within that.
    pub gained_ms: i64,
    pub deadline: i64,
}

impl Wait {
    /// `None` in a live match, and while no seat is awaited. The ledger has just taken `entry`.
    pub(super) fn after(ledger: &Ledger, entry: &Entry) -> Option<Self> {
        let deadline = ledger.slow_deadline()?.at;
        let awaited = ledger.state().seats().iter().filter(|&seat| ledger.awaits(seat));
        let seats: Vec<u32> = awaited.map(Seat::number).collect();
        let (seq, at) = (entry.seq, entry.server_timestamp);
        (!seats.is_empty()).then_some(Self { seq, at, seats, deadline })
    }
}

impl Extension {
    pub(super) fn describe(entry: &Entry, logged: payload::Extension, old_deadline: i64) -> Self {
        let payload::Extension { from, until, deadline } = logged;
        let gained_ms = deadline.saturating_sub(old_deadline);
        Self { seq: entry.seq, at: entry.server_timestamp, from, until, gained_ms, deadline }
    }
}
