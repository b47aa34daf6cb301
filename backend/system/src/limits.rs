//! The bounds on a node's calls to the outside, and on its time.

use std::time::Duration;

/// For fetching a key set, and for a webhook's answer.
pub const OUTBOUND_TIMEOUT: Duration = Duration::from_secs(10);
/// A difference from Postgres's clock that is left alone, since both round to a millisecond.
pub const CLOCK_TOLERANCE_MS: i64 = 2;
