//! The bounds of the log writer.

/// A batch takes no further match once it has this many entries.
pub const MAX_BATCH_ENTRIES: usize = 4_096;
/// The wait before a request is sent again.
pub const RETRY_MS: i64 = 100;
