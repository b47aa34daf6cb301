//! Every bound on making matches, on queues, and on the jobs that follow a match.

use std::{ops::RangeInclusive, time::Duration};

/// Each of the two texts of a match's or a seat's metadata.
pub const MAX_METADATA_BYTES: usize = 1024;
/// Any of a live match's clocks.
pub const MAX_CLOCK_MS: u32 = 60 * 60 * 1_000;
/// Either of a slow match's clocks.
pub const MAX_SLOW_CLOCK_MS: u32 = 30 * 24 * 60 * 60 * 1_000;
/// The shortest turn, unless there is no clock at all.
pub const MIN_TURN_MS: u32 = 100;
/// Compiled rulesets kept in memory, besides those that live matches hold.
pub const CACHED_RULESETS: u64 = 64;
/// How often old tickets, invitations, challenges, lobbies, revocations and jobs are removed.
pub const EXPIRE_EVERY: Duration = Duration::from_secs(10);

pub const CODE_CHARS: usize = 6;
pub const CODE_LIFETIME_MS: i64 = 10 * 60 * 1_000;
/// A code for a slow match or lobby is longer, since a stranger has days in which to guess it.
pub const SLOW_CODE_CHARS: usize = 8;
/// Of a friend code or a lobby for a slow match.
pub const SLOW_CODE_LIFETIME_MS: i64 = 7 * 24 * 60 * 60 * 1_000;
/// Tries at a friend code that nobody else holds.
pub const CODE_DRAWS: u32 = 3;

/// From when a lobby for a live match is opened.
pub const LOBBY_LIFETIME_MS: i64 = 30 * 60 * 1_000;
/// How long a lobby goes on naming its match.
pub const STARTED_LOBBY_KEPT_MS: i64 = 2 * 60 * 1_000;
/// Tries at storing a change to a lobby, when others' changes come first.
pub const LOBBY_SAVE_TRIES: u32 = 24;
/// The longest that a request is held for a lobby to change.
pub const LOBBY_HOLD: Duration = Duration::from_secs(20);
/// How often a node with held requests looks for changes to their lobbies.
pub const LOBBY_TICK: Duration = Duration::from_millis(100);
/// Held requests on one node.
pub const MAX_HOLDS: usize = 10_000;
pub const MAX_HOLDS_PER_PLAYER: usize = 4;

pub const MAX_QUEUE_NAME_BYTES: usize = 64;
/// A shorter code would be too easy for a stranger to guess.
pub const PARTY_CODE_CHARS: RangeInclusive<usize> = 6..=64;
/// Players who wait on one node, in all queues.
pub const MAX_WAITERS: usize = 20_000;
/// Round trips that are measured before a ticket is stored.
pub const MIN_RTT_SAMPLES: usize = 3;
/// This many sockets that come to a node's queues within this time are a crowd.
pub const CROWD_ARRIVALS: usize = 50;
pub const CROWD_WITHIN: Duration = Duration::from_secs(1);
/// Round trips that are measured after the first burst, before a player who came in a crowd is turned
/// away for a slow link.
pub const CROWD_RTT_SAMPLES: usize = 3;
/// A ticket's round trip is rewritten when it has changed by this much.
pub const RTT_STEP_MS: u32 = 5;
/// A player whose opponent never came goes to the front if they queue again within this time.
pub const RETURN_WITHIN_MS: i64 = 2 * 60 * 1_000;
/// How often a node with waiting players tries to pair them, and looks for their matches.
pub const QUEUE_TICK: Duration = Duration::from_millis(200);
/// How often a node with no waiting players looks for tickets that have lost their sockets.
pub const IDLE_WATCH_EVERY: Duration = Duration::from_secs(5);
/// The longest that a node which freezes in mid-pass keeps others from pairing the queue.
pub const PASS_HOLD_MS: i64 = 2_000;
/// A pass starts no match after this long; the next one takes up the players who are left.
pub const PASS_BUDGET: Duration = Duration::from_millis(1_500);
/// Between two passes over a queue, whichever nodes run them.
pub const PASS_REST_MS: i64 = 150;
/// Tickets that one pass reads, from the front of the queue.
pub const MAX_TICKETS_PER_PASS: u32 = 20_000;
/// Matches that one pass may make.
pub const MAX_GROUPS_PER_PASS: usize = 1_000;
/// Matches that one statement stores.
pub const MATCHES_PER_INSERT: usize = 250;
/// Rematches that are stored at once, which leaves connections for players' requests.
pub const PARALLEL_REMATCHES: usize = 4;
/// Sockets whose tickets one statement reads or writes.
pub const TICKETS_PER_BATCH: usize = 500;
/// How often a socket asks again, a [`QUEUE_TICK`] apart, when the pool is too busy for its batch.
pub const BUSY_RETRIES: u32 = 5;
pub const SLOW_TICKET_LIFETIME_MS: i64 = 7 * 24 * 60 * 60 * 1_000;
/// How often a node asks whether a slow queue is due for a pass.
pub const SLOW_QUEUE_TICK: Duration = Duration::from_secs(1);
/// After a pass over a slow queue that has made no match, whichever node ran it.
pub const SLOW_PASS_REST_MS: i64 = 3_000;
/// Tickets that one pass over a slow queue reads, from the front.
pub const MAX_SLOW_TICKETS_PER_PASS: u32 = 5_000;
/// Slow matches that one transaction stores. It holds a lock for each of their players.
pub const SLOW_MATCHES_PER_COMMIT: usize = 50;

/// How often a node looks for matches that have ended.
pub const JOBS_EVERY: Duration = Duration::from_millis(250);
/// Matches that one transaction rates. After a full round, the next begins at once.
pub const SETTLED_PER_ROUND: u32 = 500;
/// Reports of ended matches that one node has in flight, and likewise notices.
pub const PARALLEL_WEBHOOKS: usize = 16;
/// Near deadlines that one statement makes notices of. After a full round, the next begins at once.
pub const WARNINGS_PER_ROUND: usize = 500;
/// In base64, so 24 bytes.
pub const MIN_WEBHOOK_SECRET_CHARS: usize = 32;
/// A webhook whose node dies while sending it is sent again after this long.
pub const WEBHOOK_HOLD: Duration = Duration::from_secs(15);
/// The waits after a rating or a webhook has failed.
pub const JOB_FIRST_RETRY: Duration = Duration::from_secs(1);
pub const JOB_LONGEST_RETRY: Duration = Duration::from_secs(60 * 60);
/// The longest wait that a receiver can ask for with `Retry-After`.
pub const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(24 * 60 * 60);
/// The work that checking decks may take on the caller's thread, before it goes to the compute pool.
pub const DIRECT_DECK_WORK: u64 = 20_000;
