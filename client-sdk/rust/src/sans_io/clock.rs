//! An estimate of the server's clock, from the timestamps in its frames.

use std::collections::VecDeque;

use crate::limits::CLOCK_SAMPLES;

#[derive(Default)]
pub(super) struct Clock {
    /// Each sample is the server's time minus the local time at receipt. Network delay can only
    /// lower a sample, so the highest is the most accurate.
    offsets_ms: VecDeque<i64>,
    stale: bool,
    pub(super) rtt_ms: u32,
}

impl Clock {
    pub(super) fn observe(&mut self, now_ms: u64, server_timestamp: i64) {
        if std::mem::take(&mut self.stale) {
            self.offsets_ms.clear();
        } else if self.offsets_ms.len() == CLOCK_SAMPLES {
            self.offsets_ms.pop_front();
        }
        self.offsets_ms.push_back(server_timestamp.saturating_sub_unsigned(now_ms));
    }

    /// Makes the next sample replace all earlier ones, since it may come from another node, or the
    /// device may have slept.
    pub(super) fn mark_stale(&mut self) {
        self.stale = true;
    }

    pub(super) fn server_time(&self, now_ms: u64) -> Option<i64> {
        let offset_ms = self.offsets_ms.iter().max()?;
        Some(offset_ms.saturating_add_unsigned(now_ms + u64::from(self.rtt_ms / 2)))
    }
}
