//! A circle against a polygon.
//!
//! The circle touches when its centre enters the strip of one radius outside a side, or the disc of
//! one radius round a corner. Strips and discs overlap, so rounding leaves no crack between them.

use super::{Polygon, Side, going_deeper, unscaled};
use crate::sweep::{self, SKIN, Touch};
use crate::{Fx, Meter, Vec2, work};

/// How a circle lies relative to a polygon. Normals point towards the circle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CircleGap<'a> {
    pub polygon: &'a Polygon,
    /// The circle's centre, from the polygon's.
    pub offset: Vec2,
    pub radius: Fx,
    pub meter: &'a Meter,
}

/// The part of a polygon's outline that is nearest to the circle's centre.
struct Nearest {
    away: Vec2,
    /// The distance to the centre, which is negative inside the polygon.
    height: Fx,
    is_corner: bool,
}

impl CircleGap<'_> {
    pub(crate) fn is_within(&self, margin: Fx) -> bool {
        let (reach, outside) = (self.radius + margin, self.offset.abs() - self.polygon.half);
        outside.x.max(outside.y) <= reach && self.nearest().height <= reach
    }

    pub(crate) fn away(&self) -> Vec2 {
        self.nearest().away
    }

    /// The polygon's nearest point, or the circle's centre if that is inside, from that centre.
    pub(crate) fn point(&self) -> Vec2 {
        let nearest = self.nearest();
        -nearest.away.with_length(nearest.height.max(Fx::ZERO))
    }

    pub(crate) fn sweep(&self, velocity: Vec2, time: Fx) -> Option<Touch> {
        let nearest = self.nearest();
        if nearest.height <= self.radius {
            // A straight path that is not closing on a convex shape now never will be.
            let touch = going_deeper(nearest.away, nearest.height, velocity)?;
            if !(nearest.is_corner && self.only_grazes(nearest.away, velocity)) {
                return Some(touch);
            }
        }
        let sides = &self.polygon.sides;
        self.meter.charge(sides.len() as u64 * work::SIDE_SWEPT);
        let on_sides = sides.iter().filter_map(|side| self.sweep_side(side, velocity));
        let on_corners = self.polygon.corners().filter_map(|corner| {
            let touch = sweep::sweep_circle(self.offset - corner, self.radius, velocity, time)?;
            (!self.only_grazes(self.offset - corner, velocity)).then_some(touch)
        });
        let first = on_sides.chain(on_corners).min_by_key(|touch| touch.after)?;
        (first.after <= time).then_some(first)
    }

    fn nearest(&self) -> Nearest {
        let sides = &self.polygon.sides;
        self.meter.charge(sides.len() as u64 * work::SIDE_MEASURED);
        let of_side = |side: &Side| {
            let height = unscaled(side.height(self.offset), side.normal_length);
            Nearest { away: side.normal, height, is_corner: false }
        };
        let mut is_inside = true;
        for side in sides.iter().filter(|side| side.height(self.offset) >= 0) {
            if (0..=side.span).contains(&side.along(self.offset - side.start)) {
                return of_side(side);
            }
            is_inside = false;
        }
        let nearest = if is_inside {
            sides.iter().map(of_side).max_by_key(|nearest| nearest.height)
        } else {
            let from_corners = self.polygon.corners().map(|corner| self.offset - corner);
            let away = from_corners.min_by_key(|away| away.wide_dot(*away));
            away.map(|away| Nearest { away, height: away.length(), is_corner: true })
        };
        nearest.expect("a polygon has sides")
    }

    /// When, within a tick, the centre is first in the strip outside a side and closing on it.
    fn sweep_side(&self, side: &Side, velocity: Vec2) -> Option<Touch> {
        let (height, approach) = (side.height(self.offset), -side.normal.wide_dot(velocity));
        let clearance = (height - self.radius.wide_mul(side.normal_length)).max(0);
        if approach <= 0 || height < 0 || clearance > approach {
            return None;
        }
        let mut after = (clearance << 32) / approach;
        let (along, rate) = (side.along(self.offset - side.start), side.along(velocity));
        let reached = along + ((rate * after) >> 32);
        if !(0..=side.span).contains(&reached) {
            // The centre may yet come in through an end of the strip, having grazed the corner.
            let (ahead, rate) =
                if reached < 0 { (-along, rate) } else { (along - side.span, -rate) };
            if rate <= 0 || ahead > rate {
                return None;
            }
            after = (ahead << 32) / rate;
            if (approach * after) >> 32 > height {
                return None;
            }
        }
        sweep::closing(Fx::from_wide_bits(after), side.normal, velocity)
    }

    /// Whether the path cuts a corner by no more than rounding explains. That is no touch, so that
    /// a circle slides over the seam between two flush walls.
    fn only_grazes(&self, from_corner: Vec2, velocity: Vec2) -> bool {
        let speed_rounded_up = velocity.length() + Fx::from_bits(1);
        from_corner.wide_cross(velocity).abs()
            >= (self.radius - SKIN.halved()).wide_mul(speed_rounded_up)
    }
}
