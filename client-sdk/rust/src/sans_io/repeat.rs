//! When to send again a frame that has had no answer.

use crate::limits::{REPEAT_MAX_MS, REPEAT_MIN_MS};

/// The timer for repeating one frame. A new one is due at once. There is no last try: only an
/// answer ends the repeats.
#[derive(Clone, Copy, Default)]
pub(super) struct Repeat {
    due_ms: u64,
    sends: u32,
}

impl Repeat {
    pub(super) fn due_ms(&self) -> u64 {
        self.due_ms
    }

    /// Whether to send now. If so, it counts the send.
    pub(super) fn fire(&mut self, now_ms: u64, rtt_ms: u32) -> bool {
        let due = now_ms >= self.due_ms;
        if due {
            self.sends = self.sends.saturating_add(1);
            self.postpone(now_ms, rtt_ms);
        }
        due
    }

    /// As [`Self::fire`] while the frame is `needed`; otherwise it starts afresh.
    pub(super) fn fire_if(&mut self, needed: bool, now_ms: u64, rtt_ms: u32) -> bool {
        if !needed {
            *self = Self::default();
        }
        needed && self.fire(now_ms, rtt_ms)
    }

    /// Starts the present wait again.
    pub(super) fn postpone(&mut self, now_ms: u64, rtt_ms: u32) {
        let first_ms = REPEAT_MIN_MS.max(3 * u64::from(rtt_ms));
        let doubled_ms = first_ms << self.sends.saturating_sub(1).min(8);
        self.due_ms = now_ms + doubled_ms.min(REPEAT_MAX_MS).max(first_ms);
    }

    pub(super) fn hurry(&mut self) {
        self.due_ms = 0;
    }
}
