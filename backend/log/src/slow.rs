//! What is stored beside a slow match's log, so that it can be listed and woken without being loaded.

use uuid::Uuid;

use crate::limits::{LONG_OUTAGE_MS, RECONNECT_MS};

/// What `matches.owner` holds while a match is parked. No node has this id. It is not null, so that the
/// search for matches that have lost their node reads none of the parked ones.
pub const PARKED_OWNER: Uuid = Uuid::nil();

/// A span in which the server could take no move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Outage {
    pub from: i64,
    pub until: i64,
}

/// When a slow match's clock runs out or, if it has none, when the match is abandoned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SlowDeadline {
    pub at: i64,
    /// When the last command that was sent in time, reserves included, must have arrived.
    pub runs_out_at: i64,
    /// No time before this is owed: the clock had not started, or that time has been given back.
    pub owed_from: i64,
}

impl SlowDeadline {
    /// The deadline once it has got back all of the outage that it ran through, if it ran through any. It
    /// leaves the player time to reconnect.
    pub fn extended_by(self, outage: Outage) -> Option<Self> {
        let lost_ms = outage.until.saturating_sub(outage.from.max(self.owed_from));
        if lost_ms <= 0 || outage.from >= self.runs_out_at {
            return None;
        }
        let reconnected_at = outage.until.saturating_add(RECONNECT_MS);
        let added_ms = lost_ms.max(reconnected_at.saturating_sub(self.runs_out_at));
        let [at, runs_out_at] = [self.at, self.runs_out_at].map(|it| it.saturating_add(added_ms));
        Some(Self { at, runs_out_at, owed_from: outage.until })
    }

    /// Whether the outage is to be given back. A short one is only where it could cost a seat its
    /// move or its reserve, so that a deploy changes no deadline.
    pub fn is_owed(self, outage: Outage) -> bool {
        outage.until - outage.from > LONG_OUTAGE_MS || outage.until + RECONNECT_MS > self.at
    }

    /// The deadline once it has been given what it is owed of these outages, which are in order of their start.
    pub fn after(self, outages: &[Outage]) -> Self {
        outages.iter().fold(self, |deadline, &outage| match deadline.extended_by(outage) {
            Some(extended) if deadline.is_owed(outage) => extended,
            _ => deadline,
        })
    }
}

/// How a slow match stands. It is stored by the statement that makes the match, and by each append.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SlowState {
    pub has_clock: bool,
    pub deadline: SlowDeadline,
    /// When the deadline counts as near. `None` with no clock.
    pub near_at: Option<i64>,
    /// When a node has to load the match, if it is parked.
    pub wake_at: i64,
    /// The seats that the match waits for, those of bots included. Empty once it has ended.
    pub awaited: Vec<u32>,
    /// The revision at which the match began to wait for them. Each wait has a later one.
    pub awaited_since: u32,
    /// One for each seat that began with a player.
    pub seats: Vec<SlowSeat>,
    /// The match leaves its node, and its owner becomes [`PARKED_OWNER`].
    pub parks: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SlowSeat {
    pub seat: u32,
    /// The last revision that the player has been shown; `None` if they have never looked.
    pub seen: Option<u32>,
    /// The player is awaited, is not connected, and has not seen that it is their move. The store makes
    /// one notice for each wait in which this holds.
    pub needs_notice: bool,
}

/// What a load of a slow match reads besides its log.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SlowRecord {
    /// Each seat whose player has looked, with its [`SlowSeat::seen`].
    pub seen: Vec<(u32, u32)>,
    /// The cluster's outages that ended after [`SlowDeadline::owed_from`], and the span since the last renewal
    /// of a node that died with the match. They may come in any order, and overlap.
    pub outages: Vec<Outage>,
}

#[cfg(test)]
mod tests {
    use super::*;

    const DEADLINE: SlowDeadline =
        SlowDeadline { at: 500_000, runs_out_at: 520_000, owed_from: 100_000 };

    fn moved_ms(spans: &[(i64, i64)]) -> i64 {
        let outages: Vec<_> = spans.iter().map(|&(from, until)| Outage { from, until }).collect();
        DEADLINE.after(&outages).at - DEADLINE.at
    }

    #[test]
    fn an_outage_of_over_a_minute_is_given_back_from_the_clocks_start() {
        assert_eq!(moved_ms(&[(200_000, 260_000)]), 0);
        assert_eq!(moved_ms(&[(200_000, 260_001)]), 60_001);
        assert_eq!(moved_ms(&[(10_000, 107_000)]), 7_000);
        assert_eq!(moved_ms(&[(10_000, 100_000)]), 0);
        assert_eq!(moved_ms(&[(490_000, 9_000_000)]), 8_510_000);
    }

    #[test]
    fn a_short_outage_is_given_back_only_if_it_could_cost_the_move() {
        assert_eq!(moved_ms(&[(490_000, 497_000)]), 0);
        assert_eq!(moved_ms(&[(490_000, 497_001)]), 7_001);
        assert_eq!(
            moved_ms(&[(510_000, 514_000)]),
            4_000,
            "and none of the reserve that was spent"
        );
        assert_eq!(moved_ms(&[(519_000, 523_000)]), 6_000, "time to reconnect");
        assert_eq!(moved_ms(&[(520_000, 900_000)]), 0);
    }

    #[test]
    fn outages_that_overlap_are_given_back_once() {
        assert_eq!(
            moved_ms(&[(200_000, 300_000), (200_000, 300_000), (210_000, 304_000)]),
            104_000
        );
        assert_eq!(moved_ms(&[(450_000, 600_000), (610_000, 700_000)]), 240_000);
    }
}
