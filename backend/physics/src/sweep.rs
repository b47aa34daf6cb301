//! The narrow phase: when two shapes moving in straight lines first touch.
//!
//! Any two circles or boxes touch when the offset between their centres enters one box with rounded
//! corners, their Minkowski sum. So every test here is of one point against one such box.

use crate::{Fx, Shape, Vec2};

/// How far two shapes may overlap by rounding and still count as only touching.
pub(crate) const SKIN: Fx = Fx::from_bits(1 << 16);
/// After a curved contact, rounding may leave a closing speed of up to 2⁻²². So slow an approach is
/// not another contact.
const ROUNDING_SPEED: Fx = Fx::from_bits(1 << 10);

/// A first touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Touch {
    /// The time until the touch, in ticks.
    pub after: Fx,
    /// The normal, pointing towards the first body. It may have any length.
    pub away: Vec2,
}

/// How one circle or box lies relative to another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RoundedGap {
    offset: Vec2,
    half: Vec2,
    radius: Fx,
}

impl RoundedGap {
    #[inline]
    pub(crate) fn new(a: Shape, a_at: Vec2, b: Shape, b_at: Vec2) -> Self {
        let ((half_a, radius_a), (half_b, radius_b)) = (a.rounded(), b.rounded());
        Self { offset: a_at - b_at, half: half_a + half_b, radius: radius_a + radius_b }
    }

    /// Whether the shapes are at most `margin` apart.
    #[inline]
    pub(crate) fn is_within(&self, margin: Fx) -> bool {
        !self.outside().is_longer_than(self.radius + margin)
    }

    /// Whether the shapes overlap by more than rounding explains.
    pub(crate) fn is_overlap(&self) -> bool {
        if self.radius > Fx::ZERO {
            return self.is_within(-SKIN);
        }
        let depth = self.half - self.offset.abs();
        depth.x.min(depth.y) > SKIN
    }

    /// The direction in which the first shape would leave the second soonest.
    pub(crate) fn away(&self) -> Vec2 {
        let outside = self.outside();
        if outside != Vec2::ZERO || self.half == Vec2::ZERO {
            return outside;
        }
        let depth = self.half - self.offset.abs();
        face(depth.x <= depth.y, self.offset)
    }

    /// The first touch within `time` at which the shapes are closing, given the first one's
    /// velocity relative to the second. Shapes that overlap touch at once if they would go deeper.
    #[inline]
    pub(crate) fn sweep(&self, velocity: Vec2, time: Fx) -> Option<Touch> {
        if self.half == Vec2::ZERO {
            sweep_circle(self.offset, self.radius, velocity, time)
        } else if self.radius == Fx::ZERO {
            self.sweep_box(velocity, time)
        } else {
            self.sweep_rounded_box(velocity, time)
        }
    }

    /// The offset from the nearest point of the inner box.
    #[inline]
    fn outside(&self) -> Vec2 {
        self.offset - self.offset.clamped(-self.half, self.half)
    }

    fn sweep_box(&self, velocity: Vec2, time: Fx) -> Option<Touch> {
        if self.is_overlap() {
            return closing(Fx::ZERO, self.away(), velocity);
        }
        // A slightly smaller box decides whether the shapes meet, and on which face, so that a
        // block slides over the seam between two flush walls.
        let (_, on_x) = enter_box(self.offset, self.half - Vec2::new(SKIN, SKIN), velocity)?;
        let (after, _) = enter_box(self.offset, self.half, velocity)?;
        if after > time { None } else { closing(after, face(on_x, self.offset), velocity) }
    }

    fn sweep_rounded_box(&self, velocity: Vec2, time: Fx) -> Option<Touch> {
        if self.is_within(Fx::ZERO) {
            return closing(Fx::ZERO, self.away(), velocity);
        }
        let outer = self.half + Vec2::new(self.radius, self.radius);
        let (after, on_x) = enter_box(self.offset, outer, velocity)?;
        if after > time {
            return None;
        }
        let entry = self.offset + velocity * after;
        if entry.x.abs() > self.half.x && entry.y.abs() > self.half.y {
            let corner = entry.clamped(-self.half, self.half);
            sweep_circle(self.offset - corner, self.radius, velocity, time)
        } else {
            closing(after, face(on_x, entry), velocity)
        }
    }
}

/// When a centre at `position` first meets the sides of the box from `min` to `max`, from inside.
#[inline]
pub(crate) fn leave_box(
    (min, max): (Vec2, Vec2),
    position: Vec2,
    velocity: Vec2,
    time: Fx,
) -> Option<Touch> {
    let axis = |on_x: bool, min: Fx, max: Fx, from: Fx, speed: Fx| {
        let room = if speed > Fx::ZERO { max - from } else { from - min }.max(Fx::ZERO);
        (room < speed.abs() * time)
            .then(|| Touch { after: room / speed.abs(), away: face(on_x, -velocity) })
    };
    let side = axis(true, min.x, max.x, position.x, velocity.x);
    match (side, axis(false, min.y, max.y, position.y, velocity.y)) {
        (Some(side), Some(end)) if end.after < side.after => Some(end),
        (side, end) => side.or(end),
    }
}

/// The outward normal of the face, across x or y, on the side that `towards` points to.
fn face(on_x: bool, towards: Vec2) -> Vec2 {
    let sign = |part: Fx| if part < Fx::ZERO { -1 } else { 1 };
    if on_x { Vec2::from_int(sign(towards.x), 0) } else { Vec2::from_int(0, sign(towards.y)) }
}

/// A touch, if the velocity closes along `away` by more than rounding explains.
pub(crate) fn closing(after: Fx, away: Vec2, velocity: Vec2) -> Option<Touch> {
    let exact = away.x == Fx::ZERO || away.y == Fx::ZERO;
    let rounding = if exact { 0 } else { ROUNDING_SPEED.wide_mul(away.x.abs().max(away.y.abs())) };
    (-away.wide_dot(velocity) > rounding).then_some(Touch { after, away })
}

/// The earlier root of `|offset + velocity·t|² = radius²`.
#[inline]
pub(crate) fn sweep_circle(offset: Vec2, radius: Fx, velocity: Vec2, time: Fx) -> Option<Touch> {
    let approach = -offset.wide_dot(velocity);
    if approach <= 0 {
        return None;
    }
    let clearance = offset.wide_dot(offset) - radius.wide_mul(radius);
    if clearance <= 0 {
        return closing(Fx::ZERO, offset, velocity);
    }
    // The root is at least clearance / (2·approach), and no sweep is longer than a tick.
    if clearance > 2 * approach {
        return None;
    }
    // These are squares already, so all three drop the same low bits before being multiplied.
    let speed = velocity.wide_dot(velocity);
    let excess = 66_u32.saturating_sub((speed | approach | clearance).leading_zeros());
    let [speed, approach, clearance] =
        [speed, approach, clearance].map(|term| u128::from((term >> excess) as u64));
    let root = (approach * approach).checked_sub(speed * clearance)?.isqrt();
    let after = Fx::from_wide_bits((clearance << 32).checked_div(approach + root)? as i128);
    if after > time {
        return None;
    }
    closing(after, offset + velocity * after, velocity)
}

/// When, from now on, a point is first in the box of ±`half`, and whether it came across x.
fn enter_box(offset: Vec2, half: Vec2, velocity: Vec2) -> Option<(Fx, bool)> {
    // A slow point may take too many ticks for an `Fx`, so times are `i128` until they are known to
    // be short.
    let span = |from: Fx, half: Fx, speed: Fx| {
        if speed == Fx::ZERO {
            return (from.abs() <= half).then_some((i128::MIN, i128::MAX));
        }
        let ahead = if speed > Fx::ZERO { -from } else { from };
        let time_to = |distance: Fx| distance.wide_mul(Fx::ONE) / i128::from(speed.abs().to_bits());
        (ahead + half > Fx::ZERO).then(|| (time_to(ahead - half), time_to(ahead + half)))
    };
    let (enter_x, leave_x) = span(offset.x, half.x, velocity.x)?;
    let (enter_y, leave_y) = span(offset.y, half.y, velocity.y)?;
    let enter = enter_x.max(enter_y);
    (enter <= leave_x.min(leave_y))
        .then(|| (Fx::from_wide_bits(enter.clamp(0, i64::MAX.into())), enter_x >= enter_y))
}
