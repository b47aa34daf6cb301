//! The store's timeouts, and its bounds on connections and rows.

use std::time::Duration;

/// Connections for requests, unless a setting says otherwise. The log writer and the lease have one
/// more each. Five such nodes fit in Postgres's default `max_connections`.
pub const POOL_CONNECTIONS: u32 = 16;
/// The share of the pool, rounded up, that is kept for each class of work.
pub const RESERVED_POOL_PERCENT: u32 = 10;
/// The most of the pool that work which can wait may hold. Its calls are the slowest.
pub const OTHER_POOL_PERCENT: u32 = 50;
/// Calls of one class that may wait for a connection.
pub const MAX_LINE_CALLS: usize = 4_096;
/// Postgres gives up on a statement after this long.
pub const STATEMENT_TIMEOUT: Duration = Duration::from_secs(4);
/// We give up on Postgres after this long, connecting and waiting for the pool included.
pub const CALL_TIMEOUT: Duration = Duration::from_secs(5);
/// A call waits this long for a pooled connection. It is well under [`CALL_TIMEOUT`], so that
/// in a long line calls do not all start just before their end, and each cost a connection.
pub const POOL_WAIT: Duration = Duration::from_secs(3);
/// A request's call waits only this long, unless it is for play.
pub const REQUEST_POOL_WAIT: Duration = Duration::from_millis(650);
/// A pooled connection that has been idle for this long is pinged before it is used.
pub const PING_AFTER_IDLE: Duration = Duration::from_secs(2);
/// A pooled connection that does not answer a ping within this time is closed.
pub const PING_TIMEOUT: Duration = Duration::from_secs(1);
/// A pooled connection that has been idle for this long is closed.
pub const POOLED_CONNECTION_IDLE: Duration = Duration::from_secs(60);
/// A pooled connection is replaced at this age, which frees what its session has cached.
pub const POOLED_CONNECTION_AGE: Duration = Duration::from_secs(30 * 60);
/// A pool whose calls have had no answer for this long is stalled, and its node is not ready.
pub const POOL_STALL: Duration = Duration::from_millis(2_500);
/// An append that took this long is confirmed by a second commit. When somebody cancels its wait for
/// a synchronous replica, Postgres reports success all the same.
pub const CONFIRM_APPEND_AFTER: Duration = Duration::from_millis(500);
/// How long appends share a plan.
pub const REPLAN_EVERY: Duration = Duration::from_secs(2);
/// A renewal that takes longer is given up, so that the next can start on a fresh connection.
pub const RENEWAL_TIMEOUT: Duration = Duration::from_secs(2);
/// How many other nodes' URLs a renewal returns.
pub const KNOWN_PEERS: i64 = 8;
/// How long a new match is not counted as vacant, so that the node that a player reaches first can
/// claim it.
pub const NEW_MATCH_GRACE: Duration = Duration::from_secs(10);

/// Unfinished slow matches that one player may be in.
pub const MAX_OPEN_SLOW_MATCHES: usize = 100;
/// How many of the latest outages of over a minute are kept. As many shorter ones are kept too.
pub const KEPT_OUTAGES: usize = 256;

/// A migration or an upgrade waits this long for a table's lock, and writes wait behind it.
pub const TABLE_LOCK_TIMEOUT: Duration = Duration::from_millis(200);
/// The rest before it asks for that lock again.
pub const TABLE_LOCK_REST: Duration = Duration::from_millis(500);
/// It gives up after this long.
pub const TABLE_LOCK_PATIENCE: Duration = Duration::from_secs(60);
/// An upgrade waits this long for an autovacuum to give way. No write waits behind it.
pub const VACUUM_LOCK_TIMEOUT: Duration = Duration::from_secs(3);

/// Incidents of one kind that are kept for one seat of a match. Later ones are dropped.
pub const MAX_INCIDENTS_OF_A_KIND: u32 = 50;
/// The most players of one name that a search by that name covers.
pub const MAX_NAMESAKES: usize = 100;
/// Matches that one statement of a prune deletes.
pub const PRUNE_BATCH: u32 = 100;
/// The time allowed for counting all that a prune would delete.
pub const COUNT_TIMEOUT: Duration = Duration::from_secs(120);

/// Friend codes for slow matches that one host has at once.
pub const MAX_SLOW_CODES_PER_PLAYER: i64 = 10;
pub const CHALLENGE_LIFETIME_MS: i64 = 7 * 24 * 60 * 60 * 1_000;
/// Open challenges that a player has sent, and has got.
pub const MAX_SENT_CHALLENGES: i64 = 20;
pub const MAX_RECEIVED_CHALLENGES: i64 = 50;
/// For this long, a decline bars the challenger from that player, and the next two limits count a challenge.
pub const CHALLENGE_MEMORY_MS: i64 = 24 * 60 * 60 * 1_000;
/// Challenges that a player has lately sent, whatever has become of them.
pub const MAX_RECENT_CHALLENGES: i64 = 100;
/// Challenges to one player that another has lately withdrawn. Each may have cost a push notice.
pub const MAX_RECENT_WITHDRAWALS: i64 = 3;
/// Challenges in a player's list. There is room for all that can be open.
pub const MAX_LISTED_CHALLENGES: i64 = 200;

/// A revocation outlasts its tokens by this much, since their sockets may be open still.
pub const REVOCATION_MARGIN_MS: i64 = 10 * 60 * 1_000;
/// A ticket whose socket or node has gone keeps its place for at least this long.
pub const PLACE_KEPT_MS: i64 = 30_000;
/// A webhook that is due waits this long for a node that has a URL.
pub const UNSENT_JOB_KEPT: Duration = Duration::from_secs(10 * 60);
/// A notice that has not been delivered this long after its cause is given up.
pub const NOTICE_KEPT_MS: i64 = 24 * 60 * 60 * 1_000;
/// How long a match's rating waits for a row that is locked, while later ratings wait behind it.
pub const RATING_LOCK_TIMEOUT_MS: i64 = 500;
/// Ratings that one statement of an upgrade dates.
pub const RATINGS_DATED_PER_BATCH: i64 = 200;
/// How many of a player's latest matches an upgrade looks through for their last rated one.
pub const MATCHES_SEARCHED_FOR_A_RATING: i64 = 1_000;
/// The count of the jobs that keep failing stops here.
pub const MAX_COUNTED_JOBS: i64 = 10_000;
/// Expired rows that one call removes from each table.
pub const EXPIRED_ROWS_PER_CALL: i64 = 20_000;
/// A change of timeline is dated at most this long after the old timeline's last commit, which allows
/// for a node's clock being ahead of Postgres's.
pub const TIMELINE_MARGIN: Duration = Duration::from_secs(5);
