//! Bounds on a queue's settings and on the work in a pass.

/// The tickets above and below its own rating that a ticket considers, in each of its places.
pub const NEIGHBOURS: usize = 8;
/// The same for a table of more than two, among the parties of each size.
pub const TABLE_NEIGHBOURS: usize = 16;
/// The highest latency setting.
pub const MAX_LATENCY_MS: u32 = 10_000;
/// The longest wait that a live queue's settings may name: an hour.
pub const MAX_WAIT_MS: u32 = 3_600_000;
/// The same for a slow queue: the life of a ticket.
pub const MAX_SLOW_WAIT_MS: u32 = 7 * 24 * 3_600_000;
/// The highest weight or gap that a setting may name.
pub const MAX_WEIGHT: f64 = 1_000_000.0;
/// The shortest time that a setting may give a party to gather in.
pub const MIN_PARTY_WAIT_MS: u32 = 1_000;
/// How far a rating may be from 0. Beyond it, the odds between two players would overflow.
pub const MAX_RATING: f64 = 10_000.0;
/// The widest gap between two ratings that Glicko-2 is given: odds of 10,000 to 1.
pub const MAX_RATED_GAP: f64 = 1_600.0;
/// The highest volatility, in rating points. A run of upsets would otherwise raise it without end.
pub const MAX_VOLATILITY: f64 = 20.0;
