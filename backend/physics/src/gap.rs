//! How any two bodies lie relative to each other, whatever their shapes.

use crate::polygon::{BoxGap, CircleGap};
use crate::sweep::{RoundedGap, SKIN, Touch};
use crate::{Body, Fx, Meter, Polygon, Shape, Vec2};

/// The outlines of a world's [`Shape::Polygon`] bodies, in id order. They are kept apart so that a
/// [`Body`] stays small.
pub(crate) type Polygons = [(u32, Polygon)];

/// How a first body lies relative to a second. Normals point towards the first.
pub(crate) enum Gap<'a> {
    Rounded(RoundedGap),
    Polygon(PolygonGap<'a>),
}

/// A gap between a polygon and another body.
pub(crate) struct PolygonGap<'a> {
    other: OtherShape<'a>,
    other_at: Vec2,
    polygon_is_first: bool,
}

enum OtherShape<'a> {
    Circle(CircleGap<'a>),
    Box(BoxGap<'a>),
}

impl<'a> Gap<'a> {
    /// The gap between two bodies at these places. Work on a polygon is charged to `meter`.
    #[inline]
    pub(crate) fn new(
        (a, a_at): (&Body, Vec2),
        (b, b_at): (&Body, Vec2),
        polygons: &'a Polygons,
        meter: &'a Meter,
    ) -> Self {
        if b.shape.is_polygon() {
            Self::Polygon(PolygonGap::new((a, a_at), (b, b_at), false, polygons, meter))
        } else if a.shape.is_polygon() {
            Self::Polygon(PolygonGap::new((b, b_at), (a, a_at), true, polygons, meter))
        } else {
            Self::Rounded(RoundedGap::new(a.shape, a_at, b.shape, b_at))
        }
    }

    /// The gap between two bodies where they stand.
    #[inline]
    pub(crate) fn between(a: &Body, b: &Body, polygons: &'a Polygons, meter: &'a Meter) -> Self {
        Self::new((a, a.position), (b, b.position), polygons, meter)
    }

    /// Whether the bodies are at most `margin` apart.
    #[inline]
    pub(crate) fn is_within(&self, margin: Fx) -> bool {
        match self {
            Self::Rounded(gap) => gap.is_within(margin),
            Self::Polygon(gap) => gap.is_within(margin),
        }
    }

    /// Whether the bodies overlap by more than rounding explains.
    #[inline]
    pub(crate) fn is_overlap(&self) -> bool {
        match self {
            Self::Rounded(gap) => gap.is_overlap(),
            Self::Polygon(gap) => gap.is_within(-SKIN),
        }
    }

    /// The direction in which the first body would leave the second soonest.
    pub(crate) fn away(&self) -> Vec2 {
        match self {
            Self::Rounded(gap) => gap.away(),
            Self::Polygon(gap) => gap.away(),
        }
    }

    /// The first touch within `time` at which the bodies are closing, given the first one's
    /// velocity relative to the second. Bodies that overlap touch at once if they would go deeper.
    #[inline]
    pub(crate) fn sweep(&self, velocity: Vec2, time: Fx) -> Option<Touch> {
        match self {
            Self::Rounded(gap) => gap.sweep(velocity, time),
            Self::Polygon(gap) => gap.sweep(velocity, time),
        }
    }
}

impl<'a> PolygonGap<'a> {
    // Kept out of line, like `sweep`, so that the path of two circles stays short.
    #[cold]
    fn new(
        (other, other_at): (&Body, Vec2),
        (wall, wall_at): (&Body, Vec2),
        polygon_is_first: bool,
        polygons: &'a Polygons,
        meter: &'a Meter,
    ) -> Self {
        let found = polygons.binary_search_by_key(&wall.id, |&(id, _)| id);
        let polygon = &polygons[found.expect("a world has the outline of each polygon")].1;
        let offset = other_at - wall_at;
        let other = match other.shape {
            Shape::Circle { radius } => {
                OtherShape::Circle(CircleGap { polygon, offset, radius, meter })
            }
            // Two polygons are both fixed and never touch, so a bounding box will do for one.
            Shape::Box { half } | Shape::Polygon { half } => {
                OtherShape::Box(BoxGap { polygon, offset, half, meter })
            }
        };
        Self { other, other_at, polygon_is_first }
    }

    /// Where the bodies touch, given the normal there.
    pub(crate) fn point(&self, normal: Vec2) -> Vec2 {
        match &self.other {
            OtherShape::Circle(gap) => self.other_at + gap.point(),
            OtherShape::Box(gap) => self.other_at + gap.point(self.oriented(normal)),
        }
    }

    fn is_within(&self, margin: Fx) -> bool {
        match &self.other {
            OtherShape::Circle(gap) => gap.is_within(margin),
            OtherShape::Box(gap) => gap.is_within(margin),
        }
    }

    fn away(&self) -> Vec2 {
        self.oriented(match &self.other {
            OtherShape::Circle(gap) => gap.away(),
            OtherShape::Box(gap) => gap.away(),
        })
    }

    #[cold]
    fn sweep(&self, velocity: Vec2, time: Fx) -> Option<Touch> {
        let touch = match &self.other {
            OtherShape::Circle(gap) => gap.sweep(self.oriented(velocity), time),
            OtherShape::Box(gap) => gap.sweep(self.oriented(velocity), time),
        }?;
        Some(Touch { away: self.oriented(touch.away), ..touch })
    }

    /// Converts, either way, between a vector of the first body and one of the other shape.
    fn oriented(&self, vector: Vec2) -> Vec2 {
        if self.polygon_is_first { -vector } else { vector }
    }
}
