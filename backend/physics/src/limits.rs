//! The limits that keep every sum and product in this crate from overflowing, and that bound the
//! work of a tick.
//!
//! Two bodies are under 2¹² units apart on an axis and close at under 2⁷ units a tick, so with 32
//! fractional bits a dot product needs at most 90 bits of an `i128`. The largest [`Fx`] that arises
//! is the impulse that reverses the heaviest body at full speed, 10⁸. A polygon's normals are under
//! 2¹² units long, and a time to reach one is such a dot product shifted by 32 bits: 122 in all.

use crate::Fx;
pub use crate::fx::TICKS_PER_SECOND;

/// Bodies in a world, walls and sensors included.
pub const MAX_BODIES: usize = 512;
/// Contacts that one tick reports. A body that would make another waits for the next tick.
pub const MAX_CONTACTS: usize = 256;
/// The points of one polygon.
pub const MAX_POLYGON_POINTS: usize = 16;
/// How far from the origin anything's centre, or an arena's edge, may be on each axis.
pub const MAX_COORDINATE: Fx = Fx::from_int(1_000);
/// The smallest radius, or half of a side.
pub const MIN_SIZE: Fx = Fx::from_milli(10);
/// The largest radius, or half of a side.
pub const MAX_SIZE: Fx = Fx::from_int(1_000);
/// In units a tick. Whatever would go faster is slowed to this.
pub const MAX_SPEED: Fx = Fx::from_int(50);
/// The lightest body.
pub const MIN_MASS: Fx = Fx::from_milli(1);
/// The heaviest body that moves.
pub const MAX_MASS: Fx = Fx::from_int(1_000_000);
/// The strongest gravity or friction, in units a tick squared.
pub const MAX_ACCELERATION: Fx = Fx::ONE;

/// Unreported contacts, from leaning or being wedged, that one body may have in a tick. After that
/// the body waits for the next tick.
pub(crate) const MAX_QUIET_CONTACTS_OF_A_BODY: u32 = 32;
/// Unreported contacts in a tick, over all bodies.
pub(crate) const MAX_QUIET_CONTACTS: u32 = 2_048;

/// Why an arena or a body was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LimitError {
    /// A number is outside its limits.
    #[error("{what} is {value}, but must be from {min} to {max}")]
    OutOfRange {
        /// The number's name.
        what: &'static str,
        /// The number's value.
        value: Fx,
        /// The lowest value that is allowed.
        min: Fx,
        /// The highest value that is allowed.
        max: Fx,
    },
    /// A moving body is wider or taller than the arena.
    #[error("body {0} is too large to fit in the arena")]
    DoesNotFit(u32),
    /// The id is in use.
    #[error("there is already a body with the id {0}")]
    DuplicateId(u32),
    /// A body was copied from a polygon, and so comes without its points.
    #[error("body {0} is a polygon: add it with `add_polygon`")]
    PolygonWithoutPoints(u32),
    /// The world is full.
    #[error("an arena holds at most {MAX_BODIES} bodies")]
    TooManyBodies,
}

pub(crate) fn check(what: &'static str, value: Fx, min: Fx, max: Fx) -> Result<(), LimitError> {
    if (min..=max).contains(&value) {
        Ok(())
    } else {
        Err(LimitError::OutOfRange { what, value, min, max })
    }
}

pub(crate) fn check_coordinate(what: &'static str, value: Fx) -> Result<(), LimitError> {
    check(what, value, -MAX_COORDINATE, MAX_COORDINATE)
}
