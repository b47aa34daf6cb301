//! What a node knows of its own lease, from how its renewals have gone.

use crate::{
    limits::{LEASE_MS, OUTAGE_AFTER_MS},
    request::PrimaryId,
};

/// Names a **streak**: a run of renewals on one primary, with no failure and no lapse. Within one
/// streak no other node can have taken this node's matches. Between two streaks any of them may have
/// been taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Streak(u32);

pub(crate) struct Lease {
    streak: Streak,
    streak_began_at: i64,
    primary: PrimaryId,
    /// When the last successful renewal was sent. Postgres dated the lease no earlier than this.
    renewed_at: i64,
    has_failed_since: bool,
}

impl Lease {
    /// A lease whose first renewal was sent at `sent_at`, and has just succeeded.
    pub fn new(primary: PrimaryId, sent_at: i64, now: i64) -> Self {
        Self {
            streak: Streak(0),
            streak_began_at: now,
            primary,
            renewed_at: sent_at,
            has_failed_since: false,
        }
    }

    pub fn handle_renewed(&mut self, primary: PrimaryId, sent_at: i64, now: i64) {
        if self.streak(now).is_some() && primary == self.primary {
            self.renewed_at = sent_at;
        } else {
            *self = Self {
                streak: Streak(self.streak.0.wrapping_add(1)),
                ..Self::new(primary, sent_at, now)
            };
        }
    }

    pub fn handle_failure(&mut self) {
        self.has_failed_since = true;
    }

    /// The current streak, or `None` if the last one is broken and the next has not begun.
    pub fn streak(&self, now: i64) -> Option<Streak> {
        let holds = !self.has_failed_since && now - self.renewed_at < LEASE_MS;
        holds.then_some(self.streak)
    }

    /// Where the node may take matches from an expired lease. After an outage or a failover every
    /// lease can look expired, so the other nodes first get a whole lease's time to renew theirs.
    pub fn may_claim_expired_on(&self, now: i64) -> Option<PrimaryId> {
        let has_waited = self.streak(now).is_some() && now - self.streak_began_at >= LEASE_MS;
        has_waited.then_some(self.primary)
    }

    pub fn database_is_away(&self, now: i64) -> bool {
        now - self.renewed_at >= OUTAGE_AFTER_MS
    }
}
