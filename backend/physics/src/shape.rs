//! The outlines that a body may have.

use crate::{Fx, Vec2};

/// A body's outline, about its centre. Nothing spins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A circle.
    Circle {
        /// The circle's radius.
        radius: Fx,
    },
    /// An axis-aligned box.
    Box {
        /// Half of the box's width and height.
        half: Vec2,
    },
    /// A fixed segment or convex polygon, which only
    /// [`World::add_polygon`](crate::World::add_polygon) makes. The world keeps its points.
    #[non_exhaustive]
    Polygon {
        /// Half of the width and height of its bounding box.
        half: Vec2,
    },
}

impl Shape {
    #[inline]
    pub(crate) fn is_polygon(self) -> bool {
        matches!(self, Self::Polygon { .. })
    }

    /// Half of the width and height of the shape's bounding box.
    #[inline]
    pub(crate) fn extent(self) -> Vec2 {
        match self {
            Self::Circle { radius } => Vec2::new(radius, radius),
            Self::Box { half } | Self::Polygon { half } => half,
        }
    }

    /// The shape as a box with rounded corners: the inner box's half sides, and the radius. A
    /// polygon gives its bounding box.
    #[inline]
    pub(crate) fn rounded(self) -> (Vec2, Fx) {
        match self {
            Self::Circle { radius } => (Vec2::ZERO, radius),
            Self::Box { half } | Self::Polygon { half } => (half, Fx::ZERO),
        }
    }
}
