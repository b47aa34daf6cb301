//! Gravity, friction and drag: what changes a velocity between contacts.

use crate::limits::MAX_SPEED;
use crate::{Arena, Body, Fx, Vec2};

/// Drag alone would never bring a body to rest, so it stops one that is this slow: 0.01 unit a
/// second.
const DRAG_STOP_SPEED: Fx = Fx::per_second(10);

/// The first half of semi-implicit Euler: the velocity at which a body will cross this tick.
#[inline]
pub(crate) fn accelerate(body: &mut Body, arena: &Arena) {
    let falling = arena.pulls(body);
    if !falling && body.velocity == Vec2::ZERO {
        return;
    }
    if body.drag != Fx::ZERO {
        body.velocity -= body.velocity.part(body.drag);
        if !falling && !body.velocity.is_longer_than(DRAG_STOP_SPEED) {
            body.velocity = Vec2::ZERO;
        }
    }
    if falling {
        body.velocity.y -= arena.gravity;
        body.velocity = body.velocity.at_most(MAX_SPEED);
    } else {
        rub(body);
    }
}

/// Takes a tick's friction from a body's speed.
#[inline]
pub(crate) fn rub(body: &mut Body) {
    if body.friction == Fx::ZERO {
        return;
    }
    // Every sliding body comes here in every tick, so the root and the division are kept to 64
    // bits. The speed is still good to nine digits.
    let (x, y) =
        (body.velocity.x.to_bits().unsigned_abs(), body.velocity.y.to_bits().unsigned_abs());
    let excess = 33_u32.saturating_sub((x | y).leading_zeros());
    let speed = ((x >> excess).pow(2) + (y >> excess).pow(2)).isqrt() << excess;
    let friction = body.friction.to_bits().unsigned_abs();
    if speed <= friction {
        body.velocity = Vec2::ZERO;
    } else {
        let share = Fx::from_bits(((friction << 31) / speed * 2) as i64);
        body.velocity -= body.velocity.part(share);
    }
}

/// Takes back the energy that gravity gave a body for a fall which a contact then cut short.
///
/// In free flight semi-implicit Euler conserves `(vy - g/2)²/2 + gy` exactly. A bounce early in a
/// tick adds to that, and an elastic ball would climb higher than it was dropped from.
pub(crate) fn refund_gravity(body: &mut Body, gravity: Fx, first_climb_rate: Fx, climbed: Fx) {
    let gained = gravity.wide_mul(climbed + climbed - first_climb_rate - body.velocity.y);
    if gained > 0 {
        let rate = body.velocity.y - gravity.halved();
        let slower = Fx::root_of(rate.wide_mul(rate) - gained);
        if slower > gravity.abs().halved() {
            body.velocity.y = gravity.halved() + if rate < Fx::ZERO { -slower } else { slower };
        } else {
            body.velocity.y = Fx::ZERO;
        }
    }
}
