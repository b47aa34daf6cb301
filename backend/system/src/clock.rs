//! The node's two times.
//!
//! The **shared time** is Postgres's, as near as this process can tell. It is for all that another
//! node will judge: a token's expiry, a match's start, the order of ids. It jumps when it is
//! corrected. A [`Clock`] never jumps, and is for measuring how long something takes.
//!
//! The machine's own clock is read once, as a first guess, so setting it later moves neither.

use std::{
    sync::{
        LazyLock,
        atomic::{AtomicI64, Ordering::Relaxed},
    },
    time::{Duration, SystemTime},
};

use tokio::time::Instant;

use crate::limits::CLOCK_TOLERANCE_MS;

static UNCORRECTED: LazyLock<Clock> = LazyLock::new(|| Clock::starting_at(machine_ms()));
/// The sum of all corrections to the shared time.
static CORRECTION_MS: AtomicI64 = AtomicI64::new(0);

/// Unix milliseconds that never jump: the shared time at the clock's start, plus the time since.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    started: Instant,
    started_ms: i64,
}

impl Clock {
    pub fn start() -> Self {
        Self { started_ms: UNCORRECTED.started_ms + CORRECTION_MS.load(Relaxed), ..*UNCORRECTED }
    }

    fn starting_at(started_ms: i64) -> Self {
        Self { started: Instant::now(), started_ms }
    }

    pub fn now(self) -> i64 {
        self.started_ms + self.started.elapsed().as_millis() as i64
    }

    /// The moment at which [`Self::now`] reaches `at`.
    pub fn instant(self, at: i64) -> Instant {
        self.started
            + Duration::from_millis(at.saturating_sub(self.started_ms).max(0).unsigned_abs())
    }

    /// How far corrections have taken the shared time ahead of this clock since it started.
    pub fn lag_ms(self) -> i64 {
        Self::start().started_ms - self.started_ms
    }
}

/// The shared time, in Unix milliseconds.
pub fn shared_ms() -> i64 {
    Clock::start().now()
}

/// How far the machine's own clock is ahead of the shared time.
pub fn machine_lead_ms() -> i64 {
    machine_ms() - shared_ms()
}

/// Corrects the shared time by one reading of Postgres's clock, and gives the milliseconds by which
/// it moved. `read` must not ask Postgres until it is awaited.
pub async fn correct_shared_time<E>(read: impl Future<Output = Result<i64, E>>) -> Result<i64, E> {
    let before_ms = CORRECTION_MS.load(Relaxed);
    let asked_at = UNCORRECTED.now() + before_ms;
    let reading = read.await?;
    let by_ms = correction(asked_at, reading, UNCORRECTED.now() + before_ms);
    if by_ms != 0 {
        CORRECTION_MS.store(before_ms + by_ms, Relaxed);
    }
    Ok(by_ms)
}

/// Postgres read its clock at some moment between the question and the answer. The correction is
/// the least that makes this true, so a slow answer can never make a right clock wrong.
fn correction(asked_at: i64, reading: i64, answered_at: i64) -> i64 {
    let error_ms = reading - reading.clamp(asked_at, answered_at);
    if error_ms.abs() > CLOCK_TOLERANCE_MS { error_ms } else { 0 }
}

fn machine_ms() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as i64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reading_that_could_be_true_corrects_nothing_however_slow_it_was() {
        for reading in [999, 1_000, 1_010, 5_990, 6_001] {
            assert_eq!(correction(1_000, reading, 6_000), 0, "{reading}");
        }
    }

    #[test]
    fn a_correction_is_the_least_that_the_reading_proves() {
        assert_eq!(correction(1_000, 9_000, 1_040), 7_960);
        assert_eq!(correction(1_000, 300, 1_040), -700);
    }
}
