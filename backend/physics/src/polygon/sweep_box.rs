//! A box against a polygon.
//!
//! The box touches when its centre enters their Minkowski sum, which is bounded by one line for
//! each side of the polygon and one for each side of the box.

use super::{Polygon, going_deeper, unscaled};
use crate::sweep::{self, SKIN, Touch};
use crate::{Fx, Meter, Vec2, work};

/// How a box lies relative to a polygon. Normals point towards the box.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BoxGap<'a> {
    pub polygon: &'a Polygon,
    /// The box's centre, from the polygon's.
    pub offset: Vec2,
    pub half: Vec2,
    pub meter: &'a Meter,
}

/// One line of the Minkowski sum. Distances are multiplied by the normal's length.
struct Bound {
    normal: Vec2,
    normal_length: Fx,
    /// How far the box's centre is outside the polygon, along the normal.
    height: i128,
    /// How far the whole box is outside.
    clearance: i128,
}

impl BoxGap<'_> {
    pub(crate) fn is_within(&self, margin: Fx) -> bool {
        let outside = self.offset.abs() - self.polygon.half - self.half;
        outside.x.max(outside.y) <= margin
            && self.bounds().all(|bound| bound.clearance <= margin.wide_mul(bound.normal_length))
    }

    pub(crate) fn away(&self) -> Vec2 {
        self.nearest().normal
    }

    /// Where the box touches along `normal`, from its centre.
    pub(crate) fn point(&self, normal: Vec2) -> Vec2 {
        if normal.x != Fx::ZERO && normal.y != Fx::ZERO {
            let back = |part: Fx, half: Fx| if part < Fx::ZERO { half } else { -half };
            return Vec2::new(back(normal.x, self.half.x), back(normal.y, self.half.y));
        }
        // A side of the box has met the polygon's foremost corner, or the side between two such.
        let corners = self.polygon.corners();
        let first = corners.clone().min_by_key(|corner| -corner.wide_dot(normal));
        let last = corners.max_by_key(|corner| corner.wide_dot(normal));
        let [first, last] = [first, last].map(|corner| {
            (corner.expect("a polygon has corners") - self.offset).clamped(-self.half, self.half)
        });
        (first + last).halved()
    }

    pub(crate) fn sweep(&self, velocity: Vec2, time: Fx) -> Option<Touch> {
        if self.is_within(-SKIN) {
            let Bound { normal, normal_length, height, .. } = self.nearest();
            return going_deeper(normal, unscaled(height, normal_length), velocity);
        }
        self.meter.charge(self.polygon.sides.len() as u64 * work::SIDE_SWEPT);
        // A slightly smaller sum decides whether the shapes meet, and on which line, so that a box
        // slides over the seam between two flush walls. Times may be too long for an `Fx`.
        let (mut enter, mut leave, mut after, mut away) = (-1, i128::MAX, 0, None);
        for Bound { normal, normal_length, clearance, .. } in self.bounds() {
            let (approach, inner) =
                (-normal.wide_dot(velocity), clearance + SKIN.wide_mul(normal_length));
            if approach <= 0 && inner > 0 {
                return None;
            } else if approach < 0 {
                leave = leave.min((inner << 32) / approach);
            } else if approach > 0 && inner > 0 {
                after = after.max((clearance << 32) / approach);
                let crossing = (inner << 32) / approach;
                if crossing > enter {
                    (enter, away) = (crossing, Some(normal));
                }
            }
        }
        if enter > leave || after > i128::from(time.to_bits()) {
            return None;
        }
        sweep::closing(Fx::from_wide_bits(after), away?, velocity)
    }

    /// The line across which the box would leave soonest.
    fn nearest(&self) -> Bound {
        let clearance = |bound: &Bound| unscaled(bound.clearance, bound.normal_length);
        self.bounds().max_by_key(clearance).expect("a polygon has sides")
    }

    fn bounds(&self) -> impl Iterator<Item = Bound> {
        let Self { polygon, offset, half, meter } = *self;
        meter.charge((polygon.sides.len() as u64 + 4) * work::SIDE_MEASURED);
        let bound = move |normal: Vec2, normal_length: Fx, height: i128| Bound {
            normal,
            normal_length,
            height,
            clearance: height - normal.abs().wide_dot(half),
        };
        let of_box = [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|(x, y)| {
            let normal = Vec2::from_int(x, y);
            bound(normal, Fx::ONE, normal.wide_dot(offset) - normal.abs().wide_dot(polygon.half))
        });
        let sides = polygon.sides.iter();
        sides.map(move |it| bound(it.normal, it.normal_length, it.height(offset))).chain(of_box)
    }
}
