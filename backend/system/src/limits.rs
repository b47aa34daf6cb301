//! The bounds on a node's calls to the outside, on its time, and on its compute pool.

use std::time::Duration;

/// For fetching a key set, and for a webhook's answer.
pub const OUTBOUND_TIMEOUT: Duration = Duration::from_secs(10);
/// A difference from Postgres's clock that is left alone, since both round to a millisecond.
pub const CLOCK_TOLERANCE_MS: i64 = 2;

/// The work that a job may do in the compute pool's first lane, which takes about 20 ms.
pub const SHORT_JOB_WORK: u64 = 2_000_000;
/// The same for the second lane: about half a second.
pub const MEDIUM_JOB_WORK: u64 = 50_000_000;
