//! The bounds of the log writer, and of what a slow match is given back.

/// No further match is added to a batch that has this many entries.
pub const MAX_BATCH_ENTRIES: usize = 4_096;
/// The wait before a request is sent again.
pub const RETRY_MS: i64 = 100;

/// An outage that is longer than this is always given back to a slow match's clock.
pub const LONG_OUTAGE_MS: i64 = 60_000;
/// A shorter one is given back if the clock would run out in it, or within this long after it. A clock that
/// is given anything back has at least this much left, with its reserves. Replays depend on it.
pub const RECONNECT_MS: i64 = 3_000;
