//! Which lists of points make a wall.

use std::cmp::Ordering;

use crate::limits::{MAX_COORDINATE, MAX_POLYGON_POINTS, MIN_SIZE};
use crate::{Fx, Vec2};

/// How far rounding thousandths to fixed point can move one point relative to others.
const ROUNDING: Fx = Fx::from_bits(4);

/// Why a list of points is neither a segment nor a convex polygon. Points count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PolygonError {
    /// There are too few points, or too many.
    #[error("a wall has from 2 to {MAX_POLYGON_POINTS} points, but this one has {0}")]
    PointCount(usize),
    /// A point is outside the limits.
    #[error("point {0} is more than {MAX_COORDINATE} from the centre along x or y")]
    TooFar(usize),
    /// A side is too short, as when the first point is repeated at the end.
    #[error("points {0} and {1} are less than 0.01 apart: leave one of them out")]
    TooClose(usize, usize),
    /// The outline does not turn at a point, or turns straight back.
    #[error("point {0} is in line with the points before and after it, so it makes no corner")]
    InLine(usize),
    /// Two sides cross.
    #[error("the outline crosses itself: list the points in order round the wall")]
    CrossesItself,
    /// The outline has a dent.
    #[error("the outline is concave at point {0}: build it from several convex walls")]
    Concave(usize),
}

/// The points in anticlockwise order, if they make a wall.
pub(super) fn anticlockwise(points: &[Vec2]) -> Result<Vec<Vec2>, PolygonError> {
    let count = points.len();
    if !(2..=MAX_POLYGON_POINTS).contains(&count) {
        return Err(PolygonError::PointCount(count));
    }
    let far = Vec2::new(MAX_COORDINATE, MAX_COORDINATE);
    if let Some(at) = points.iter().position(|&point| point.clamped(-far, far) != point) {
        return Err(PolygonError::TooFar(at + 1));
    }
    let point = |at: usize| points[at % count];
    let is_short = |&at: &usize| point(at).is_within(point(at + 1), MIN_SIZE - ROUNDING);
    if let Some(at) = (0..count).find(is_short) {
        return Err(PolygonError::TooClose(at + 1, (at + 1) % count + 1));
    }
    if count == 2 {
        return Ok(points.to_vec());
    }

    let turn_at = |at: usize| turn(point(at + count - 1), point(at), point(at + 1));
    if let Some(at) = (0..count).find(|&at| turn_at(at).is_eq()) {
        return Err(PolygonError::InLine(at + 1));
    }
    let side = |at: usize| (point(at), point(at + 1));
    let meets_a_later_side =
        |at: usize| (at + 2..count.min(at + count - 1)).any(|later| meet(side(at), side(later)));
    if (0..count).any(meets_a_later_side) {
        return Err(PolygonError::CrossesItself);
    }
    let winding = (0..count).map(|at| point(at).wide_cross(point(at + 1))).sum::<i128>().cmp(&0);
    if let Some(at) = (0..count).find(|&at| turn_at(at) != winding) {
        return Err(PolygonError::Concave(at + 1));
    }
    let mut points = points.to_vec();
    if winding.is_lt() {
        points.reverse();
    }
    Ok(points)
}

/// `Greater` if the way through three points turns left, and `Equal` if only rounding turns it.
fn turn(from: Vec2, through: Vec2, to: Vec2) -> Ordering {
    let (first, second) = (through - from, to - through);
    let (cross, size) = (first.wide_cross(second), first.abs() + second.abs());
    if cross.abs() <= ROUNDING.wide_mul(size.x + size.y) { Ordering::Equal } else { cross.cmp(&0) }
}

/// Whether two sides cross or touch. Two that are in line do not count: if they overlap, then a
/// neighbour of one touches the other.
fn meet(first: (Vec2, Vec2), second: (Vec2, Vec2)) -> bool {
    let parts = |(start, end), (one, other)| turn(start, end, one) != turn(start, end, other);
    parts(first, second) && parts(second, first)
}
