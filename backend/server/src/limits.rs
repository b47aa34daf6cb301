//! Every bound that a node keeps. Those within one match are in `carom_referee::limits`.

use std::{num::NonZeroU32, time::Duration};

/// A client's frame. The largest is a Hello with a deck.
pub const MAX_FRAME_BYTES: usize = 32 * 1024;
pub const MAX_BODY_BYTES: usize = 64 * 1024;
/// The body that publishes a ruleset.
pub const MAX_RULESET_BODY_BYTES: usize = 8 * 1024 * 1024;
pub const MAX_NAME_CHARS: usize = 64;
/// Each of the two texts of a match's or a seat's metadata.
pub const MAX_METADATA_BYTES: usize = 1024;
pub const MAX_IDEMPOTENCY_KEY_BYTES: usize = 255;
pub const DEVICE_SECRET_CHARS: std::ops::RangeInclusive<usize> = 32..=256;
/// Any of a match's clocks.
pub const MAX_CLOCK_MS: u32 = 60 * 60 * 1_000;
/// The shortest turn, unless there is no clock at all.
pub const MIN_TURN_MS: u32 = 100;

/// An address may save up this many seconds' worth of its rates.
pub const RATE_BURST_SECONDS: NonZeroU32 = NonZeroU32::new(10).unwrap();
/// A node whose sockets take this share of its open files is full. The rest is for those who return.
pub const FULL_AT_FILES_PERCENT: u64 = 90;
/// For a request's body, plus a second for each [`SLOWEST_BODY_BYTES_PER_SECOND`] that it may have.
pub const BODY_TIMEOUT: Duration = Duration::from_secs(10);
pub const SLOWEST_BODY_BYTES_PER_SECOND: usize = 128 * 1024;

/// From a socket's opening to its Hello.
pub const HELLO_TIMEOUT: Duration = Duration::from_secs(5);
/// What a socket may send until then, the Hello included.
pub const MAX_BYTES_BEFORE_HELLO: u32 = 128 * 1024;
/// What may wait for one socket. A client that falls further behind is closed.
pub const SEND_QUEUE_BYTES: usize = 256 * 1024;
/// Frames that may go beyond that, so that a large one does not pass for a slow client.
pub const SEND_QUEUE_SPARE_FRAMES: u8 = 32;
/// How long a connection that we close waits for its peer to close too.
pub const LINGER: Duration = Duration::from_secs(1);
/// How long an idle HTTP connection is kept. Pools and balancers must let go first, or a request
/// could cross our close; most do after 60 s.
pub const HTTP_KEEP_ALIVE: Duration = Duration::from_secs(75);
/// With more HTTP connections than this, or than this share of its open files, a node closes each
/// after its answer.
pub const MAX_KEPT_CONNECTIONS: u64 = 8_192;
pub const KEPT_CONNECTIONS_FILES_PERCENT: u64 = 5;
/// How long a peer may take no data before its connection is dropped.
pub const SEND_TIMEOUT: Duration = Duration::from_secs(10);
/// For reaching a match's owner.
pub const RELAY_CONNECT_TIMEOUT: Duration = Duration::from_secs(1);
/// An owner pings every 3 s, so one that is silent for this long is frozen or gone.
pub const RELAY_SILENCE: Duration = Duration::from_secs(4);
/// For an owner's answer to a forwarded request.
pub const FORWARD_TIMEOUT: Duration = Duration::from_secs(5);

pub const RENEW_EVERY: Duration = Duration::from_secs(1);
/// With no renewal for this long, the database counts as away and matches pause.
pub const OUTAGE_AFTER: Duration = Duration::from_millis(2_500);
/// A node that lacks its database while another node has been ready this long is the one at fault.
pub const STRANDED_AFTER: Duration = Duration::from_secs(2);
/// For asking another node whether it is ready.
pub const PEER_PROBE_TIMEOUT: Duration = Duration::from_millis(500);
pub const SWEEP_EVERY: Duration = Duration::from_millis(500);
/// How often a node holds its matches against the `matches` table, when nothing gives it cause to.
pub const RECONCILE_EVERY: Duration = Duration::from_secs(30);
pub const ADOPTIONS_PER_SWEEP: u32 = 500;
/// Matches that a sweep loads at once, which leaves connections for players' requests.
pub const PARALLEL_ADOPTIONS: usize = 4;
/// A match that has broken this often on one node is aborted, in place of being loaded again.
pub const MAX_STRIKES: u32 = 3;
/// From its second strike on, a match is left alone for this long.
pub const STRIKE_REST: Duration = Duration::from_secs(5);
pub const MAX_STRUCK_MATCHES: usize = 10_000;
/// How long a stopping node waits for its last entries to be stored.
pub const FLUSH_TIMEOUT: Duration = Duration::from_secs(5);

/// Compiled rulesets kept in memory, besides those that live matches hold.
pub const CACHED_RULESETS: usize = 64;
/// A session that is not renewed for this long ends.
pub const SESSION_LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// Joins, drops, refusals and mismatches that may wait to be stored. Further ones are dropped.
pub const MAX_QUEUED_INCIDENTS: usize = 32_768;
pub const INCIDENTS_PER_INSERT: usize = 2_000;
pub const INCIDENTS_EVERY: Duration = Duration::from_millis(500);
/// How long a stopping node waits for its last incidents to be stored.
pub const INCIDENTS_FLUSH_TIMEOUT: Duration = Duration::from_secs(1);
/// Matches that a node replays at once for the audit routes, and how long another waits its turn.
pub const PARALLEL_AUDITS: usize = 2;
pub const AUDIT_PATIENCE: Duration = Duration::from_secs(10);

/// Rows in one page of a list.
pub const MAX_PAGE_ROWS: u32 = 100;
pub const DEFAULT_PAGE_ROWS: u32 = 20;
/// How long a browser may remember that it is allowed to call a route.
pub const PREFLIGHT_KEPT_S: usize = 2 * 60 * 60;

/// The `sub` of the studio's JWT.
pub const MAX_ACCOUNT_BYTES: usize = 255;
pub const MAX_BAN_REASON_CHARS: usize = 500;
pub const MIN_JWT_SECRET_BYTES: usize = 32;
/// How far the clock of whoever signs a JWT or a loadout may be from ours.
pub const JWT_LEEWAY_S: u64 = 5;
/// For fetching a key set, and for a webhook's answer.
pub const OUTBOUND_TIMEOUT: Duration = Duration::from_secs(10);
pub const MAX_KEY_SET_BYTES: usize = 256 * 1024;
/// A key set is fetched again after this long, which is when a withdrawn key stops working.
pub const KEY_SET_FRESH: Duration = Duration::from_secs(10 * 60);
/// The least time between two fetches.
pub const KEY_SET_RETRY: Duration = Duration::from_secs(5);
/// How long the last keys serve while the provider is away.
pub const KEY_SET_USABLE: Duration = Duration::from_secs(24 * 60 * 60);

/// How often a node reads which sessions were revoked.
pub const REVOCATIONS_EVERY: Duration = Duration::from_secs(1);
/// Longer than any statement or transaction may take to commit.
pub const REVOCATION_OVERLAP_MS: i64 = 15_000;
pub const REVOCATIONS_PRUNED_MS: i64 = 60_000;
/// Revoked sessions whose tokens have yet to expire.
pub const MAX_REVOCATIONS: usize = 1_000_000;
pub const EXPIRE_EVERY: Duration = Duration::from_secs(10);

pub const CODE_CHARS: usize = 6;
pub const CODE_LIFETIME_MS: i64 = 10 * 60 * 1_000;
/// Tries at a friend code that nobody else holds.
pub const CODE_DRAWS: u32 = 3;
pub const MAX_PENDING_REMATCHES: usize = 1_024;

pub const MAX_QUEUE_NAME_BYTES: usize = 64;
/// Players who wait on one node, in all queues.
pub const MAX_WAITERS: usize = 20_000;
/// Round trips that are measured before a ticket is stored.
pub const MIN_RTT_SAMPLES: usize = 3;
pub const MEASURE_TIMEOUT_MS: i64 = 10_000;
/// A ticket's round trip is rewritten when it has changed by this much.
pub const RTT_STEP_MS: u32 = 5;
pub const WAITING_EVERY_MS: i64 = 1_000;
/// A player who was stood up goes to the front if they queue again within this time.
pub const RETURN_WITHIN_MS: i64 = 2 * 60 * 1_000;
/// How often a node with waiting players tries to pair them, and looks for their matches.
pub const QUEUE_TICK: Duration = Duration::from_millis(200);
/// How often a node with none looks for stray tickets.
pub const IDLE_WATCH_EVERY: Duration = Duration::from_secs(5);
/// The longest that a node which freezes in mid-pass keeps others from pairing the queue.
pub const PASS_HOLD_MS: i64 = 2_000;
/// A pass starts no match after this long; the next one takes up those who are left.
pub const PASS_BUDGET: Duration = Duration::from_millis(1_500);
/// Between two passes over a queue, whichever nodes run them.
pub const PASS_REST_MS: i64 = 150;
/// From the front of the queue.
pub const MAX_TICKETS_PER_PASS: u32 = 20_000;
/// Matches that one pass may make.
pub const MAX_GROUPS_PER_PASS: usize = 1_000;
/// Matches that are stored at once, which leaves connections for players' requests.
pub const PARALLEL_PAIRINGS: usize = 4;

/// How often a node looks for matches that have ended.
pub const JOBS_EVERY: Duration = Duration::from_millis(250);
pub const SETTLED_PER_ROUND: u32 = 500;
pub const PARALLEL_WEBHOOKS: usize = 16;
/// In base64, so 24 bytes.
pub const MIN_WEBHOOK_SECRET_CHARS: usize = 32;
/// A webhook whose node dies while sending it is sent again after this long.
pub const WEBHOOK_HOLD: Duration = Duration::from_secs(15);
pub const WEBHOOK_FIRST_RETRY: Duration = Duration::from_secs(1);
pub const WEBHOOK_LONGEST_RETRY: Duration = Duration::from_secs(60 * 60);

/// A match is woken up to this late, so that many share one wake-up.
pub const ALARM_GRID_MS: i64 = 10;
/// How long a worker runs steps or sends results before it looks for commands again.
pub const WORK_SLICE: Duration = Duration::from_millis(1);
/// A worker's matches whose steps wait for the next commit to begin. Further ones step at once.
pub const MAX_LISTED_MATCHES: usize = 32;
/// How long a commit waits for a worker's entries.
pub const FETCH_PATIENCE: Duration = Duration::from_millis(5);
