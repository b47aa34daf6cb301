//! What each part of physics is charged to a [`Meter`](crate::Meter).
//!
//! The rules cut a step short by this count, so a replay depends on it. It counts what happens in the
//! world, and a faster way to work out the same world must charge the same.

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
/// How many gaps between two bodies can be measured for one unit.
pub const GAPS_PER_UNIT: u64 = 2;
/// Each side of a polygon, when a body within its bounding box is measured against it.
pub const SIDE_MEASURED: u64 = 1;
/// Each side of a polygon, with its corner, when a body's path is tested against it.
pub const SIDE_SWEPT: u64 = 2;
/// Each place that a search for room tries, besides its gaps.
pub const PLACE_TRIED: u64 = 3;
