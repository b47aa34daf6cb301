//! Sliding down, resting on and jamming between walls at an angle.
//!
//! These rules apply only to a body that has touched a polygon in this tick. Recorded matches
//! depend on how bodies lean on the other shapes.

use super::Tick;
use crate::sweep::{self, SKIN};
use crate::{Fx, Vec2, forces};

/// What a moving body has had to do with fixed ones in this tick.
#[derive(Clone, Copy, Default)]
pub(super) struct WallProgress {
    /// The last touch: its normal towards the body, and where the body was.
    last: Option<(Vec2, Vec2)>,
    touched_polygon: bool,
    /// Whether the body has slid under gravity, and has paid this tick's friction for that.
    pub slid: bool,
}

/// A bounce off a fixed body or the edge, which has just changed a body's velocity.
pub(super) struct WallBounce {
    pub index: usize,
    /// The normal, towards the body.
    pub normal: Vec2,
    pub is_polygon: bool,
    /// Whether the bounce gave back none of the closing speed.
    pub is_dead: bool,
    /// The tick's leaning speed for this touch, if the body was only leaning.
    pub leaning_speed: Option<Fx>,
    pub climb_rate_before: Fx,
}

impl Tick<'_> {
    pub(super) fn settle_against_wall(&mut self, bounce: &WallBounce) {
        let (body, walls) = (&mut self.bodies[bounce.index], &mut self.walls[bounce.index]);
        let earlier = walls.last.replace((bounce.normal, body.position));
        walls.touched_polygon |= bounce.is_polygon;
        if !walls.touched_polygon || !bounce.is_dead {
            return;
        }
        // In an acute wedge, sliding along each wall in turn would only tend to a stop.
        if let Some((normal, place)) = earlier
            && place.is_within(body.position, SKIN)
            && sweep::closing(Fx::ZERO, normal, body.velocity).is_some()
        {
            body.velocity = Vec2::ZERO;
        }
        let Some(leaning_speed) = bounce.leaning_speed else { return };
        if !self.arena.pulls(body) {
            return;
        }
        // At the bottom of a valley, each tick's gravity would rock a slow body for ever.
        if let Some((normal, _)) = earlier
            && !body.velocity.is_longer_than(leaning_speed)
            && is_valley(normal, bounce.normal, self.arena.gravity)
        {
            body.velocity = Vec2::ZERO;
        }
        // Friction acts before the body moves, so that enough of it holds the body still.
        if !walls.slid {
            walls.slid = true;
            forces::rub(body);
        }
        // Being held up by a slope is no fall cut short, so `refund_gravity` must not see it.
        self.progress[bounce.index].first_climb.1 += body.velocity.y - bounce.climb_rate_before;
    }

    /// Whether a body is sliding on a slope with nothing in its way, however slowly.
    pub(super) fn slides_freely(&self, index: usize) -> bool {
        let walls = &self.walls[index];
        walls.slid
            && walls.last.is_some_and(|(normal, _)| normal.x != Fx::ZERO)
            && self.progress[index].course == 1
            && self.bodies[index].velocity != Vec2::ZERO
    }
}

/// Whether walls with these normals hold a body up between them.
fn is_valley(one: Vec2, other: Vec2, gravity: Fx) -> bool {
    let (left_wall, right_wall) = if one.x > other.x { (one, other) } else { (other, one) };
    left_wall.x > Fx::ZERO
        && right_wall.x < Fx::ZERO
        && left_wall.wide_cross(right_wall).signum() == i128::from(gravity.to_bits().signum())
}
