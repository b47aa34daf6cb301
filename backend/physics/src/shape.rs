//! The outlines that a body may have.

use crate::{Fx, Vec2};

/// A body's outline, about its centre. Nothing spins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A circle.
    Circle {
        /// Its radius.
        radius: Fx,
    },
    /// An axis-aligned box.
    Box {
        /// Half of its width and height.
        half: Vec2,
    },
}

impl Shape {
    /// Half of the width and height of the box around it.
    #[inline]
    pub(crate) fn extent(self) -> Vec2 {
        match self {
            Self::Circle { radius } => Vec2::new(radius, radius),
            Self::Box { half } => half,
        }
    }

    /// The shape as a box with rounded corners: the inner box's half sides, and the radius.
    #[inline]
    pub(crate) fn rounded(self) -> (Vec2, Fx) {
        match self {
            Self::Circle { radius } => (Vec2::ZERO, radius),
            Self::Box { half } => (half, Fx::ZERO),
        }
    }
}
