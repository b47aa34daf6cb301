//! A match's own time, and its next alarm.

use crate::limits::{PING_EVERY_MS, STALL_MS};

/// Match time never runs backwards. If an earlier owner's clock was ahead of this node's, match
/// time stays ahead of the node's clock by the same amount.
#[derive(Debug)]
pub(crate) struct MatchTime {
    now: i64,
    lead_ms: i64,
    wake_at: i64,
}

impl MatchTime {
    pub fn new(node_now: i64, last_entry_at: i64) -> Self {
        let now = node_now.max(last_entry_at);
        Self { now, lead_ms: now - node_now, wake_at: now }
    }

    /// Later readings come from a clock that is this far behind the one that was read so far.
    pub fn switch_clock(&mut self, behind_ms: i64) {
        self.lead_ms += behind_ms;
    }

    /// The time of the latest input.
    pub fn now(&self) -> i64 {
        self.now
    }

    /// The match time for a reading of the node's clock.
    pub fn at(&self, node_now: i64) -> i64 {
        self.now.max(node_now + self.lead_ms)
    }

    pub fn advance(&mut self, node_now: i64) {
        self.now = self.at(node_now);
    }

    /// Whether the alarm is so far overdue that the node itself must have stood still.
    pub fn has_stalled(&self) -> bool {
        self.overdue_ms() >= STALL_MS
    }

    pub fn overdue_ms(&self) -> i64 {
        self.now - self.wake_at
    }

    /// Sets the alarm for the earliest of these match times that is still to come. One that is past
    /// and still undone waits for a commit or for the database, so no alarm would help it.
    pub fn set_alarm(&mut self, deadlines: impl Iterator<Item = i64>) {
        // Only a late alarm reveals a stall, so a match has one even with nothing to wait for.
        let latest = self.now + PING_EVERY_MS;
        self.wake_at = deadlines.filter(|&at| at > self.now).fold(latest, i64::min);
    }

    /// When the alarm is due, by the node's clock.
    pub fn node_wake_at(&self) -> i64 {
        self.wake_at - self.lead_ms
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_whose_clock_is_behind_the_log_keeps_the_difference() {
        let mut time = MatchTime::new(1_000, 1_700);
        time.advance(1_100);
        time.advance(900);
        time.set_alarm([1_750, 1_800, 2_500, 2_000].into_iter());

        assert_eq!((time.now(), time.node_wake_at()), (1_800, 1_300));
    }

    #[test]
    fn a_switch_to_a_clock_that_is_behind_moves_neither_the_time_nor_the_alarm() {
        let mut time = MatchTime::new(9_000, 9_100);
        time.set_alarm([9_600].into_iter());
        time.switch_clock(8_000);
        time.advance(1_050);

        assert_eq!((time.now(), time.node_wake_at()), (9_150, 1_500));
    }

    #[test]
    fn a_stall_is_noticed_with_nothing_to_wait_for() {
        let mut time = MatchTime::new(0, 0);
        time.set_alarm(std::iter::empty());
        time.advance(PING_EVERY_MS + STALL_MS - 1);
        assert!(!time.has_stalled());
        time.advance(PING_EVERY_MS + STALL_MS);
        assert!(time.has_stalled());
    }
}
