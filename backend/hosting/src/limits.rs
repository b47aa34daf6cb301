//! Every bound on how a node holds, finds and gives up its matches.

/// A node's matches can be adopted this long after its last renewal.
pub const LEASE_MS: i64 = 3_000;
pub const RENEW_EVERY_MS: i64 = 1_000;
/// With no renewal for this long, the database counts as away and matches pause.
pub const OUTAGE_AFTER_MS: i64 = 2_500;
/// A node without its database is the one at fault, once another node has been ready for this long.
pub const CUT_OFF_AFTER_MS: i64 = 2_000;
/// Another node is still asked whether it is ready for this long after its lease has expired. It may
/// come back, and the first node to renew after an outage finds every other lease expired. When
/// renewals name nobody, the last nodes that they named are asked for as long again.
pub const PEER_MEMORY_MS: i64 = 300_000;

/// A node whose sockets take this share of its open files is full. The rest is kept for players
/// who return to its matches.
pub const FULL_AT_FILES_PERCENT: u64 = 93;
/// Matches that a node looks up or loads at once. The others wait, in the order they were asked for.
pub const PARALLEL_SEARCHES: usize = 256;
/// Batches in which a claim may find its match's row locked, before it waits for that row by itself.
pub const BATCHED_CLAIM_TRIES: u32 = 3;
/// Logs that one statement reads, if none is larger than [`SMALL_LOG_BYTES`].
pub const LOGS_PER_BATCH: usize = 128;
pub const SMALL_LOG_BYTES: u32 = 128 * 1024;
/// Larger logs that one statement reads.
pub const LARGE_LOGS_PER_BATCH: usize = 8;

pub const SWEEP_EVERY_MS: i64 = 500;
/// How often a node with an unbroken lease compares its matches with the `matches` table.
pub const RECONCILE_EVERY_MS: i64 = 30_000;
pub const ADOPTIONS_PER_SWEEP: u32 = 500;
/// Matches that a sweep loads at once, which leaves as many searches for players.
pub const PARALLEL_ADOPTIONS: usize = 128;
/// How long the reply to a match's last commit is waited for, once the end is known to be on its way.
pub const END_COMMIT_WAIT_MS: i64 = 2_500;

/// A match that has broken this often on one node is aborted, in place of being played on.
pub const MAX_STRIKES: u32 = 3;
/// From its second strike on, a match is not loaded again for this long.
pub const STRIKE_REST_MS: i64 = 5_000;
/// Matches whose strikes are remembered. Past this number, all strikes are forgotten.
pub const MAX_STRUCK_MATCHES: usize = 10_000;

/// Matches that a node remembers to be too new for it. Past this number, all are forgotten.
pub const MAX_TOO_NEW_MATCHES: usize = 100_000;

/// A worker's matches whose steps wait for the next commit to begin. Further ones step at once.
pub const MAX_LISTED_MATCHES: usize = 32;
/// How long a stopping node waits for its last entries to be stored.
pub const FLUSH_TIMEOUT_MS: i64 = 5_000;

/// For opening a relay to a match's owner.
pub const RELAY_CONNECT_TIMEOUT_MS: i64 = 1_000;
/// An owner pings every 3 s, so one that is silent for this long is frozen or gone.
pub const RELAY_SILENCE_MS: i64 = 4_000;
