//! Every bound on what the client waits for and holds.

/// A frame is repeated after three round trips of silence, but never sooner than this.
pub const REPEAT_MIN_MS: u64 = 200;
/// The wait between repeats doubles up to this, unless three round trips are longer.
pub const REPEAT_MAX_MS: u64 = 2_000;
/// A socket that has received nothing for this long has missed three pings, and is dead.
pub const SILENCE_MS: u64 = 9_000;
/// For this long after a link is lost, the client is eager to reconnect.
pub const EAGER_FOR_MS: u64 = 10_000;
/// From the start of one attempt to connect to the start of the next, while eager.
pub const EAGER_GAP_MS: u64 = 250;
/// The time between attempts to connect once the client is no longer eager. Each instance adds a
/// fixed amount that is less than this, so that many clients do not all try at once.
pub const PATIENT_GAP_MS: u64 = 1_000;
/// How long a socket may take to open while eager. Afterwards it is [`SILENCE_MS`].
pub const EAGER_OPEN_MS: u64 = 3_000;
/// Readings of the server's clock that are kept.
pub const CLOCK_SAMPLES: usize = 16;
/// Commands that are sent and not yet stored. The server holds no more than this many that arrive
/// out of order.
pub const COMMANDS_IN_FLIGHT: usize = 8;
/// Commands whose fate is still open. One more fails at once.
pub const OPEN_COMMANDS: usize = 256;
/// Events that the game has not taken. At this many the socket is closed until it has taken half.
pub const UNREAD_EVENTS: usize = 1_024;
/// The largest frame or HTTP body that is read.
pub const MESSAGE_BYTES: usize = 16 << 20;
/// A socket's read buffer, which grows only for a larger frame.
pub const READ_BUFFER_BYTES: usize = 4 << 10;
/// The rows that are asked for in each page of a player's open matches.
pub const PAGE_ROWS: u32 = 100;
/// How many of those pages are read. Two hold all that a server lets a player have open.
pub const OPEN_MATCH_PAGES: u32 = 16;
/// How long an HTTP call may take.
pub const HTTP_MS: u64 = 15_000;
/// How long a call may take that the server holds for up to 20 s: that, and [`HTTP_MS`].
pub const HELD_HTTP_MS: u64 = 35_000;
/// How long an idle HTTP connection is kept. Some balancers close it after 5 s, and a call that
/// crossed that close would fail.
pub const HTTP_IDLE_MS: u64 = 4_000;
