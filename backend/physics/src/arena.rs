//! The box that holds every moving body.

use crate::limits::{self, LimitError, MAX_ACCELERATION, MAX_COORDINATE, MIN_SIZE};
use crate::{Body, Fx, Vec2};

/// Where a world's bodies may go. Its edges are walls to every moving body, whatever its mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arena {
    /// The bottom left corner.
    pub min: Vec2,
    /// The top right corner.
    pub max: Vec2,
    /// Speed gained towards -y in each tick.
    pub gravity: Fx,
    /// The restitution of the edges, from 0 to 1.
    pub restitution: Fx,
    /// The layers of the edges, for [`Body::stops_on`].
    pub layers: u32,
}

impl Arena {
    /// An arena with no gravity, whose edges are on layer 1 and take no speed from a bounce.
    pub const fn new(min: Vec2, max: Vec2) -> Self {
        Self { min, max, gravity: Fx::ZERO, restitution: Fx::ONE, layers: 1 }
    }

    /// Checks the arena against the [`limits`].
    pub fn check(&self) -> Result<(), LimitError> {
        limits::check_coordinate("the arena's left edge", self.min.x)?;
        limits::check_coordinate("the arena's bottom edge", self.min.y)?;
        let least = self.min + Vec2::new(MIN_SIZE, MIN_SIZE);
        limits::check("the arena's right edge", self.max.x, least.x, MAX_COORDINATE)?;
        limits::check("the arena's top edge", self.max.y, least.y, MAX_COORDINATE)?;
        limits::check("gravity", self.gravity, -MAX_ACCELERATION, MAX_ACCELERATION)?;
        limits::check("the arena's restitution", self.restitution, Fx::ZERO, Fx::ONE)
    }

    /// The corners of the box in which a body's centre may be.
    #[inline]
    pub(crate) fn room_for(&self, body: &Body) -> (Vec2, Vec2) {
        let extent = body.shape.extent();
        (self.min + extent, self.max - extent)
    }

    pub(crate) fn fits(&self, body: &Body) -> bool {
        let (min, max) = self.room_for(body);
        min.x <= max.x && min.y <= max.y
    }

    /// The nearest place to `position` at which all of a body is inside.
    #[inline]
    pub(crate) fn confine(&self, body: &Body, position: Vec2) -> Vec2 {
        let (min, max) = self.room_for(body);
        position.clamped(min, max)
    }

    #[inline]
    pub(crate) fn pulls(&self, body: &Body) -> bool {
        self.gravity != Fx::ZERO && body.falls && body.can_move()
    }
}
