//! The bounds of the log writer.

/// No further match is added to a batch that has this many entries.
pub const MAX_BATCH_ENTRIES: usize = 4_096;
/// The wait before a request is sent again.
pub const RETRY_MS: i64 = 100;
