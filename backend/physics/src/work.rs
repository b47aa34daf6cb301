//! What each part of physics is charged to a [`Meter`](crate::Meter).

/// A tick, whatever is in the world.
pub const TICK: u64 = 30;
/// Each body in a tick.
pub const BODY_IN_TICK: u64 = 4;
/// Each time that two bodies' swept boxes overlap: as a tick begins, or after one changes course.
pub const NEAR_PAIR: u64 = 5;
/// A touch that happens, reported or not.
pub const TOUCH: u64 = 25;
/// A body's change of course.
pub const NEW_COURSE: u64 = 15;
/// Measuring the gap between two bodies.
pub const GAP: u64 = 1;
/// Each place that a search for room tries, besides its gaps.
pub const PLACE_TRIED: u64 = 3;
