//! Every bound that a match keeps. Those that an audit checks apply to new matches only: each match
//! keeps the values that its start entry pins.

/// A tick of physics.
pub const TICK_MS: u32 = 20;
/// How many missed results a snapshot can carry.
pub const KEPT_RESULTS: u32 = 3;

/// A command this far ahead of its sequence is held; one further ahead is not.
pub const MAX_EARLY: u32 = 8;
/// A stamp further than this from server time is refused once.
pub const MAX_SKEW_MS: u32 = 500;
pub const MAX_COMMAND_BYTES: u32 = 512;
/// After this many commands in a window or a plain turn, a seat can only pass, answer or concede.
pub const MAX_COMMANDS_PER_WINDOW: u32 = 128;
/// That limit rises to this many commands for each play that the ruleset allows in a turn.
pub const COMMANDS_PER_PLAY: u32 = 4;
/// A seat that sends this many commands forfeits. Accepted passes in windows do not count.
pub const MAX_COMMANDS_PER_MATCH: u32 = 8_192;
/// The same, in a game that allows more than the usual plays in a turn.
pub const MAX_COMMANDS_PER_LONG_MATCH: u32 = 16_384;
/// How many of a seat's commands may wait for the database.
pub const MAX_UNCOMMITTED_COMMANDS: u32 = 256;

/// A socket's frames of any kind. Each of these rates allows a burst of two seconds' worth.
pub const FRAMES_PER_SECOND: u32 = 100;
pub const SNAPSHOTS_PER_SECOND: u32 = 10;
pub const PREVIEWS_PER_SECOND: u32 = 20;
pub const SIGNALS_PER_SECOND: u32 = 2;
pub const MAX_SIGNAL_BYTES: u32 = 64;
/// A snapshot counts as one more against its rate for each this many bytes.
pub const SNAPSHOT_BYTES_COUNTED: usize = 16 * 1024;
/// A seat's previews that wait behind one that is being worked out. Past this, the oldest is dropped.
pub const MAX_WAITING_PREVIEWS: usize = 3;
pub const MAX_SPECTATORS: usize = 100;
/// One player's spectating sockets in a match. A further one replaces the oldest.
pub const MAX_SPECTATORS_PER_PLAYER: usize = 4;

/// The most work that a match may have saved up to do on its sockets' thread: about 1.5 ms.
pub const DIRECT_WORK: u32 = 150_000;
/// The work that it earns for that in each millisecond: about 1% of the thread.
pub const DIRECT_WORK_PER_MS: u32 = 1_000;

pub const PING_BURST: u32 = 5;
pub const PING_BURST_GAP_MS: i64 = 50;
pub const PING_EVERY_MS: i64 = 3_000;
/// Pings after the first burst fall on multiples of this, so that a node wakes once for those of many sockets.
pub const PING_GRID_MS: i64 = 100;
pub const RTT_SAMPLES: usize = 16;
pub const MAX_JITTER_MS: u32 = 30;
/// A socket that is silent for this long is dead. The time allows for two lost pings.
pub const SILENCE_MS: i64 = 9_500;

/// Turns in a row in which a seat times out, at which it forfeits.
pub const TIMEOUTS_TO_FORFEIT: u32 = 3;
/// The same for windows and choices, since one turn can have very many. A window with a short clock
/// counts as that share of one.
pub const WINDOW_TIMEOUTS_TO_FORFEIT: u32 = 10;
/// How long bots may play on once a match's last player is out. Then they all forfeit.
pub const BOTS_ALONE_MS: u32 = 30_000;
/// A socket that repeats its Hello this often from a revision that the match lacks is stuck there.
pub const STRANDED_HELLOS: u8 = 3;
/// Repeats that come this soon after the socket has joined are not counted.
pub const HELLO_BACKLOG_MS: i64 = 1_000;
/// The least that is left of a turn or a window when it resumes after a choice.
pub const MIN_RESUMED_TURN_MS: u32 = 3_000;
/// A commit that takes this long pauses the match.
pub const SLOW_COMMIT_MS: i64 = 1_000;
/// Waking this late means that the node itself stood still. A step that other matches keep
/// waiting this long gets that time back on its clock.
pub const STALL_MS: i64 = 250;
/// A match that is still live after this long is abandoned.
pub const MAX_MATCH_MS: i64 = 24 * 60 * 60 * 1_000;
/// How long sockets stay open after the end, for emotes and a rematch.
pub const LINGER_MS: i64 = 30_000;
/// How long an ended match with no sockets stays in memory.
pub const EMPTY_LINGER_MS: i64 = 1_000;
/// How long the steps that a command makes due may wait for the node to fetch its entry.
pub const MAX_STEP_DEFERRAL_MS: i64 = 100;

/// A slow match is parked this long after its last socket or read.
pub const PARK_AFTER_MS: i64 = 2_000;
/// A slow match with no clock is abandoned this long after its last command or step.
pub const MAX_IDLE_MS: i64 = 30 * 24 * 60 * 60 * 1_000;
/// A slow turn that resumes after a choice has at least `turn_ms` divided by this.
pub const SLOW_RESUMED_SHARE: u32 = 4;
/// A slow match's deadline is near once the clock's length divided by this is left.
pub const NEAR_DEADLINE_SHARE: i64 = 4;
/// A bot in a slow match is moved for this long after the last step, however long the clock is.
pub const SLOW_BOT_MS: i64 = 15_000;
/// A snapshot takes no further missed result once it has this many bytes of them.
pub const MISSED_PAGE_BYTES: usize = 128 * 1024;
/// The missed results that are kept for one seat. A player who has missed more gets the present view.
pub const MAX_MISSED_BYTES: usize = 16 * 1024 * 1024;
