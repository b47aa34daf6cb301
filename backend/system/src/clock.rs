//! The node's time.

use std::time::{Duration, SystemTime};

use tokio::time::Instant;

/// Unix milliseconds that never jump: the wall clock at start, plus the time since.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    started: Instant,
    started_ms: i64,
}

impl Clock {
    pub fn start() -> Self {
        Self { started: Instant::now(), started_ms: wall_ms() }
    }

    pub fn now(self) -> i64 {
        self.started_ms + self.started.elapsed().as_millis() as i64
    }

    /// The moment at which [`Self::now`] reaches `at`.
    pub fn instant(self, at: i64) -> Instant {
        self.started
            + Duration::from_millis(at.saturating_sub(self.started_ms).max(0).unsigned_abs())
    }
}

/// The machine's own clock, for times that other machines judge too, such as a token's expiry.
pub fn wall_ms() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as i64)
}
