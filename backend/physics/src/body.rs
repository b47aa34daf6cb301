//! A body, and which others it meets.

use crate::limits::{
    self, LimitError, MAX_ACCELERATION, MAX_MASS, MAX_SIZE, MAX_SPEED, MIN_MASS, MIN_SIZE,
};
use crate::{Fx, Shape, Vec2};

/// What happens when two bodies touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ContactKind {
    /// The two pushed each other.
    Bounce,
    /// One began to pass through the other.
    Pierce,
    /// One of them is a sensor, and they began to overlap.
    Sensor,
}

/// Something in the arena. Start from a constructor: `Body { mass, ..Body::circle(..) }`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Body {
    /// The caller's id for the body. Contacts at the same instant are resolved in id order.
    pub id: u32,
    /// The body's outline.
    pub shape: Shape,
    /// The body's centre.
    pub position: Vec2,
    /// The velocity, in units a tick.
    pub velocity: Vec2,
    /// The mass. A body with none is fixed in place.
    pub mass: Option<Fx>,
    /// The share of closing speed that a bounce gives back. A pair uses the lower of its two.
    pub restitution: Fx,
    /// Speed lost in each tick. A falling body loses it only while it touches something.
    pub friction: Fx,
    /// The share of the body's speed that is lost in each tick.
    pub drag: Fx,
    /// Whether gravity pulls the body.
    pub falls: bool,
    /// The layers that the body is on, with a bit for each.
    pub layers: u32,
    /// Two bodies meet if each one's mask has a layer of the other.
    pub mask: u32,
    /// A sensor reports what enters it, and neither pushes nor is pushed.
    pub sensor: bool,
    /// The layers that the body passes through. Each entry into one is reported once.
    pub pierces: u32,
    /// The layers that stop the body: its first touch of one makes it [spent](Self::is_spent).
    pub stops_on: u32,
    /// How many more contacts make the body spent. Entering another body's sensor is not counted.
    pub hits_left: Option<u32>,
    /// Another body, such as this one's shooter, that it does not meet until the two have come
    /// apart.
    pub ignores: Option<u32>,
}

impl Body {
    /// A still circle of mass 1 on layer 1, which meets everything and never loses speed.
    pub const fn circle(id: u32, position: Vec2, radius: Fx) -> Self {
        Self {
            id,
            shape: Shape::Circle { radius },
            position,
            velocity: Vec2::ZERO,
            mass: Some(Fx::ONE),
            restitution: Fx::ONE,
            friction: Fx::ZERO,
            drag: Fx::ZERO,
            falls: true,
            layers: 1,
            mask: !0,
            sensor: false,
            pierces: 0,
            stops_on: 0,
            hits_left: None,
            ignores: None,
        }
    }

    /// A box that is otherwise like [`Self::circle`].
    pub const fn block(id: u32, position: Vec2, half: Vec2) -> Self {
        Self { shape: Shape::Box { half }, ..Self::circle(id, position, Fx::ZERO) }
    }

    /// A fixed box between two corners.
    pub fn wall(id: u32, min: Vec2, max: Vec2) -> Self {
        // A wall of exactly the least thickness must not fall under the limit by rounding.
        let half = |min: Fx, max: Fx| match max.halved() - min.halved() {
            half if half == MIN_SIZE - Fx::from_bits(1) => MIN_SIZE,
            half => half,
        };
        let half = Vec2::new(half(min.x, max.x), half(min.y, max.y));
        Self { mass: None, ..Self::block(id, min.halved() + max.halved(), half) }
    }

    /// Whether the body has made its last hit. A spent body stays where that hit was, and meets
    /// nothing.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.hits_left == Some(0)
    }

    /// Checks the body against the [`limits`].
    pub fn check(&self) -> Result<(), LimitError> {
        match self.shape {
            Shape::Circle { radius } => limits::check("the radius", radius, MIN_SIZE, MAX_SIZE)?,
            Shape::Box { half } => {
                limits::check("half of the width", half.x, MIN_SIZE, MAX_SIZE)?;
                limits::check("half of the height", half.y, MIN_SIZE, MAX_SIZE)?;
            }
            // Its points were checked by `Polygon::new`.
            Shape::Polygon { .. } => {}
        }
        limits::check_coordinate("x", self.position.x)?;
        limits::check_coordinate("y", self.position.y)?;
        limits::check("the speed along x, a tick,", self.velocity.x, -MAX_SPEED, MAX_SPEED)?;
        limits::check("the speed along y, a tick,", self.velocity.y, -MAX_SPEED, MAX_SPEED)?;
        if let Some(mass) = self.mass {
            limits::check("the mass", mass, MIN_MASS, MAX_MASS)?;
        }
        limits::check("restitution", self.restitution, Fx::ZERO, Fx::ONE)?;
        limits::check("friction, a tick,", self.friction, Fx::ZERO, MAX_ACCELERATION)?;
        limits::check("drag, a tick,", self.drag, Fx::ZERO, Fx::ONE)
    }

    #[inline]
    pub(crate) fn can_move(&self) -> bool {
        self.mass.is_some() && !self.is_spent()
    }

    /// What happens when the two touch, if anything does.
    #[inline]
    pub(crate) fn meeting(&self, other: &Self) -> Option<ContactKind> {
        if self.mask & other.layers == 0
            || other.mask & self.layers == 0
            || self.is_spent()
            || other.is_spent()
            || self.ignores == Some(other.id)
            || other.ignores == Some(self.id)
        {
            None
        } else if self.sensor || other.sensor {
            Some(ContactKind::Sensor)
        } else if self.pierces & other.layers != 0 || other.pierces & self.layers != 0 {
            Some(ContactKind::Pierce)
        } else {
            Some(ContactKind::Bounce)
        }
    }

    /// Whether a touch of something on these layers counts towards making the body spent.
    pub(crate) fn counts_hits_on(&self, layers: u32) -> bool {
        self.hits_left.is_some() || self.stops_on & layers != 0
    }

    /// Counts a contact with something on these layers.
    pub(crate) fn count_hit(&mut self, kind: ContactKind, layers: u32) {
        if self.stops_on & layers != 0 {
            self.hits_left = Some(0);
        } else if kind != ContactKind::Sensor || self.sensor {
            self.hits_left = self.hits_left.map(|left| left.saturating_sub(1));
        }
        if self.is_spent() {
            self.velocity = Vec2::ZERO;
        }
    }

    /// Visits every field. The pattern is exhaustive, so that a new field cannot be forgotten.
    pub(crate) fn walk(&self, visit: &mut impl FnMut(i64)) {
        let Self {
            id,
            shape,
            position: at,
            velocity,
            mass,
            restitution,
            friction,
            drag,
            falls,
            layers,
            mask,
            sensor,
            pierces,
            stops_on,
            hits_left,
            ignores,
        } = *self;
        let ((half, radius), mass) = (shape.rounded(), mass.unwrap_or_default());
        let optional = |value: Option<u32>| value.map_or(-1, i64::from);
        visit(id.into());
        for number in [half.x, half.y, radius, at.x, at.y, velocity.x, velocity.y, mass] {
            visit(number.to_bits());
        }
        for number in [restitution, friction, drag] {
            visit(number.to_bits());
        }
        for bits in [layers, mask, pierces, stops_on] {
            visit(bits.into());
        }
        visit(i64::from(falls) | i64::from(sensor) << 1);
        visit(optional(hits_left));
        visit(optional(ignores));
    }
}
