//! Every bound on a node's port, sockets and threads. The crates that it drives have their own.

use std::{num::NonZeroU32, time::Duration};

/// A client's frame. The largest is a Hello with a deck.
pub const MAX_FRAME_BYTES: usize = 32 * 1024;
pub const MAX_BODY_BYTES: usize = 64 * 1024;
/// The body that publishes a ruleset. It holds the largest one even as base64, which JSON needs.
pub const MAX_RULESET_BODY_BYTES: usize = 44 * 1024 * 1024;
pub const MAX_IDEMPOTENCY_KEY_BYTES: usize = 255;
/// Rows in one page of a list.
pub const MAX_PAGE_ROWS: u32 = 100;
pub const DEFAULT_PAGE_ROWS: u32 = 20;
/// How long a browser may remember that it is allowed to call a route.
pub const PREFLIGHT_KEPT_S: usize = 2 * 60 * 60;

/// An address may save up this many seconds' worth of its rates.
pub const RATE_BURST_SECONDS: NonZeroU32 = NonZeroU32::new(10).unwrap();
/// For a request's body, plus a second for each [`SLOWEST_BODY_BYTES_PER_SECOND`] that it may have.
pub const BODY_TIMEOUT: Duration = Duration::from_secs(10);
pub const SLOWEST_BODY_BYTES_PER_SECOND: usize = 128 * 1024;

/// A request is refused at once while a call of its class would wait this long for a connection.
pub const SHED_AT_WAIT: Duration = Duration::from_millis(300);
/// From this wait on, only one sign-in in so many is let in.
pub const SHED_SIGN_INS_AT_WAIT: Duration = Duration::from_millis(150);
/// From this wait on, an address is refused while it holds most of a line that another has asked for a
/// place in within [`CONTESTED_FOR`].
pub const SHED_CROWDING_AT_WAIT: Duration = Duration::from_millis(50);
pub const CONTESTED_FOR: Duration = Duration::from_secs(5);
/// A queue's socket that is refused first waits this long to learn whether its player has a match.
pub const REFUSED_QUEUE_WAIT: Duration = Duration::from_millis(500);
pub const SIGN_INS_PER_ADMITTED: u32 = 4;
/// How long the answer to a refused request waits for its body.
pub const REFUSED_BODY_WAIT: Duration = Duration::from_millis(100);
/// Requests that failed for lack of the database and are logged, each second.
pub const DATABASE_WARNINGS_PER_SECOND: NonZeroU32 = NonZeroU32::new(20).unwrap();

/// From this share of `max_matches` on, an address is held to its share of unattended matches.
pub const NEARLY_FULL_PERCENT: usize = 80;
/// How long a match that was made here counts though it is not in memory. A sweep loads it sooner.
pub const UNLOADED_MATCH_COUNTED: Duration = Duration::from_secs(15);
/// How often those counts are held against the matches in memory.
pub const RECOUNT_MATCHES_EVERY: Duration = Duration::from_millis(500);

/// From a socket's opening to its Hello.
pub const HELLO_TIMEOUT: Duration = Duration::from_secs(5);
/// What a socket may send up to the end of its Hello.
pub const MAX_BYTES_BEFORE_HELLO: u32 = 128 * 1024;
/// What may wait to be sent to one socket. A client that falls further behind is closed.
pub const SEND_QUEUE_BYTES: usize = 256 * 1024;
/// Frames that a full send queue still takes, so that one large frame does not pass for a slow client.
pub const SEND_QUEUE_SPARE_FRAMES: u8 = 32;
/// How long a connection that we close waits for its peer to close too.
pub const LINGER: Duration = Duration::from_secs(1);
/// How long a node keeps an idle connection to another. It is below the least `http_keep_alive_s`, or
/// a request could cross the other node's close.
pub const PEER_IDLE_TIMEOUT: Duration = Duration::from_secs(4);
/// A node accepts no more HTTP connections than this, or than this share of its open files.
pub const MAX_CONNECTIONS: u64 = 32_768;
pub const CONNECTIONS_FILES_PERCENT: u64 = 10;
/// The open files that a node keeps for itself, besides those of its pool, and for each worker.
pub const OWN_FILES: u64 = 48;
pub const FILES_PER_WORKER: u64 = 8;
/// Past this share of the files that are left for sockets, a node takes only those of its own matches.
pub const VISITORS_FILES_PERCENT: u64 = 95;
/// With more HTTP connections than this, or than this share of its open files, a node closes each
/// after its answer.
pub const MAX_KEPT_CONNECTIONS: u64 = 8_192;
pub const KEPT_CONNECTIONS_FILES_PERCENT: u64 = 5;
/// How long a peer may take no data before its connection is dropped.
pub const SEND_TIMEOUT: Duration = Duration::from_secs(10);

/// For an owner's answer to a forwarded request.
pub const FORWARD_TIMEOUT: Duration = Duration::from_secs(5);
/// For asking another node whether it is ready.
pub const PEER_PROBE_TIMEOUT: Duration = Duration::from_millis(500);

/// Between a node's checks of its secret, the nodes' addresses and the failing jobs. It is longer than
/// a lease, so that a node which has died cannot fail two checks.
pub const CHECK_EVERY: Duration = Duration::from_secs(5);
/// The nodes that one check asks, newest first, and the wait for each.
pub const MAX_CHECKED_NODES: u32 = 32;
pub const CHECK_TIMEOUT: Duration = Duration::from_secs(2);
/// How often a node opens a connection only to see where the database's host name leads.
pub const LOOK_UP_PRIMARY_EVERY: Duration = Duration::from_secs(60);
/// Rulesets that the metrics name. Any further ones are counted together.
pub const MAX_RULESET_LABELS: usize = 64;
/// How long a node with a new secret waits for the old nodes' leases to expire.
pub const ROTATION_PATIENCE: Duration = Duration::from_secs(5);
pub const CLOCK_READINGS_AT_START: u32 = 3;
pub const READ_CLOCK_EVERY: Duration = Duration::from_secs(1);
/// A difference from Postgres's clock that is worth a line in the log.
pub const CLOCK_WARNING_MS: i64 = 1_000;

/// How long a queue's socket may take to answer enough pings for its link to be measured.
pub const MEASURE_TIMEOUT_MS: i64 = 10_000;
/// How often a queue's socket is told how long it has waited.
pub const WAITING_EVERY_MS: i64 = 1_000;
pub const MAX_PENDING_REMATCHES: usize = 1_024;

/// Joins, drops, refusals and mismatches that may wait to be stored. Further ones are dropped.
pub const MAX_QUEUED_INCIDENTS: usize = 32_768;
pub const INCIDENTS_PER_INSERT: usize = 2_000;
pub const INCIDENTS_EVERY: Duration = Duration::from_millis(500);
/// How long a stopping node waits for its last incidents to be stored.
pub const INCIDENTS_FLUSH_TIMEOUT: Duration = Duration::from_secs(1);
/// Matches that a node replays at once for the audit routes, and how long another waits its turn.
pub const PARALLEL_AUDITS: usize = 2;
pub const AUDIT_PATIENCE: Duration = Duration::from_secs(10);

/// A match is woken up to this late, so that many share one wake-up.
pub const ALARM_GRID_MS: i64 = 10;
/// How long a worker runs steps or sends results before it looks for commands again.
pub const WORK_SLICE: Duration = Duration::from_millis(1);
/// How long a commit waits for a worker's entries.
pub const FETCH_PATIENCE: Duration = Duration::from_millis(5);

/// A socket that sends more WebSocket frames than this within a second is closed.
pub const FLOOD_FRAMES_PER_SECOND: u32 = 1_000;
/// A frame counts as one more towards that for each this many bytes.
pub const FLOOD_BYTES_COUNTED: usize = 1024;
/// A frame or an answer of this size is turned into JSON on the compute pool.
pub const LARGE_FRAME_BYTES: usize = 32 * 1024;
/// What may wait for one socket behind a large frame. A client that asks for more is closed.
pub const MAX_UNWRITTEN_BYTES: usize = 8 * 1024 * 1024;
/// Players' replays and other large answers that a node works on or keeps waiting.
pub const MAX_LONG_REQUESTS: usize = 64;
/// One player's share of those. They run one at a time.
pub const MAX_LONG_REQUESTS_PER_PLAYER: u32 = 16;
/// The results in a player's replay, as protobuf.
pub const MAX_REPLAY_BYTES: usize = 32 * 1024 * 1024;
/// Catalogues that a node keeps encoded.
pub const CACHED_CATALOGUE_BYTES: u64 = 64 * 1024 * 1024;
/// How long a stopping node waits for its matches' jobs. Commands behind a longer one are sent again.
pub const JOBS_FLUSH_TIMEOUT: Duration = Duration::from_millis(100);
