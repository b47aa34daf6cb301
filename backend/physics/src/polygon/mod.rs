//! Fixed walls at any angle: convex polygons, and segments as polygons of two points.

mod check;
mod sweep_box;
mod sweep_circle;

use std::sync::Arc;

pub use check::PolygonError;
pub(crate) use sweep_box::BoxGap;
pub(crate) use sweep_circle::CircleGap;

use crate::sweep::{self, SKIN, Touch};
use crate::{Fx, Vec2};

/// The outline of a wall at any angle, for [`World::add_polygon`](crate::World::add_polygon).
/// Clones share their points.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Polygon {
    /// The centre of the bounding box, as the points were given.
    centre: Vec2,
    /// Half of the bounding box's width and height.
    half: Vec2,
    /// The sides, anticlockwise. A segment has two, back to back.
    sides: Arc<[Side]>,
}

impl Polygon {
    /// A segment between two points, or a convex polygon of 3 to 16 points in either winding.
    pub fn new(points: &[Vec2]) -> Result<Self, PolygonError> {
        let mut points = check::anticlockwise(points)?;
        let (mut min, mut max) = (points[0], points[0]);
        for point in &points {
            min = Vec2::new(min.x.min(point.x), min.y.min(point.y));
            max = Vec2::new(max.x.max(point.x), max.y.max(point.y));
        }
        let centre = (min + max).halved();
        let (below, above) = (centre - min, max - centre);
        let half = Vec2::new(below.x.max(above.x), below.y.max(above.y));
        for point in &mut points {
            *point -= centre;
        }
        let side = |at: usize| Side::between(points[at], points[(at + 1) % points.len()]);
        Ok(Self { centre, half, sides: (0..points.len()).map(side).collect() })
    }

    pub(crate) fn centre(&self) -> Vec2 {
        self.centre
    }

    pub(crate) fn half(&self) -> Vec2 {
        self.half
    }

    /// The corners, anticlockwise, as offsets from the centre.
    pub(crate) fn corners(&self) -> impl ExactSizeIterator<Item = Vec2> + Clone {
        self.sides.iter().map(|side| side.start)
    }
}

/// One side of a polygon. Its products are exact, and have 64 fractional bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Side {
    /// The side's first corner, as an offset from the polygon's centre.
    start: Vec2,
    /// The outward normal. It is the side turned and doubled to between 2¹⁰ and 2¹² units long, so
    /// its direction is exact and its length is good to 42 bits.
    normal: Vec2,
    normal_length: Fx,
    /// What [`Self::along`] gives for the whole side.
    span: i128,
}

impl Side {
    fn between(start: Vec2, end: Vec2) -> Self {
        let run = end - start;
        let longest = run.x.abs().max(run.y.abs()).to_bits();
        let doubled = |part: Fx| Fx::from_bits(part.to_bits() << (42 - longest.ilog2()));
        let normal = Vec2::new(doubled(run.y), doubled(-run.x));
        Self { start, normal, normal_length: normal.length(), span: normal.wide_cross(run) }
    }

    /// The part of a vector that runs along the side, times the normal's length.
    fn along(&self, vector: Vec2) -> i128 {
        self.normal.wide_cross(vector)
    }

    /// How far a point is outside the side's line, times the normal's length.
    fn height(&self, point: Vec2) -> i128 {
        self.normal.wide_dot(point - self.start)
    }
}

/// A product of some length with `normal_length`, as that length.
fn unscaled(product: i128, normal_length: Fx) -> Fx {
    Fx::from_wide_bits(product / i128::from(normal_length.to_bits()))
}

/// The touch of a body that overlaps a wall and would go deeper. Its centre is `height` outside.
///
/// An approach that rounding explains is no touch, until the centre is about to cross the outline.
/// Otherwise a body could creep through a segment in some tens of thousands of ticks.
fn going_deeper(away: Vec2, height: Fx, velocity: Vec2) -> Option<Touch> {
    if height.abs() < SKIN {
        (away.wide_dot(velocity) < 0).then_some(Touch { after: Fx::ZERO, away })
    } else {
        sweep::closing(Fx::ZERO, away, velocity)
    }
}
