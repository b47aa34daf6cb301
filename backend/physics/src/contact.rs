//! What a tick reports, and how two touching bodies trade speed.

use crate::gap::{Gap, Polygons};
use crate::limits::MAX_SPEED;
use crate::{Body, ContactKind, Fx, Meter, Shape, Vec2};

/// A touch between two bodies, or between a body and the arena's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contact {
    /// The body with the lower id.
    pub a: u32,
    /// The other body, or `None` for the edge.
    pub b: Option<u32>,
    /// What the touch did.
    pub kind: ContactKind,
    /// Where they touched.
    pub point: Vec2,
    /// The direction from `b` towards `a`, of length 1.
    pub normal: Vec2,
    /// How fast they were closing along the normal, in units a tick.
    pub speed: Fx,
    /// The centre, as they touched, of `a`, or of `b` if `a` is fixed.
    pub centre: Vec2,
    /// That body's velocity just after the touch. If the touch made it spent, this is the velocity
    /// with which it would have gone on.
    pub velocity: Vec2,
}

impl Contact {
    /// The contact of `a` with `b`, or with the edge. `away` is the normal, of any length, towards
    /// `a`. The velocity is still the one from before the touch.
    pub(crate) fn new(
        a: &Body,
        b: Option<&Body>,
        kind: ContactKind,
        away: Vec2,
        polygons: &Polygons,
        meter: &Meter,
    ) -> Self {
        let normal = away.normalized().unwrap_or(Vec2::from_int(1, 0));
        let relative = b.map_or(Vec2::ZERO, |b| b.velocity) - a.velocity;
        let point = match (a.shape, b) {
            (Shape::Circle { radius }, None) => a.position - normal * radius,
            (Shape::Box { half } | Shape::Polygon { half }, None) => {
                a.position - Vec2::new(normal.x * half.x, normal.y * half.y)
            }
            (_, Some(b)) => match Gap::between(a, b, polygons, meter) {
                Gap::Rounded(_) => point_between(a, b.shape, b.position, normal),
                Gap::Polygon(gap) => gap.point(normal),
            },
        };
        let speed = relative.dot(normal).max(Fx::ZERO);
        let &Body { position: centre, velocity, .. } =
            if a.mass.is_some() { a } else { b.unwrap_or(a) };
        Self { a: a.id, b: b.map(|b| b.id), kind, point, normal, speed, centre, velocity }
    }

    /// The velocities of `a` and `b` after they bounce. The edge, like a wall, has no mass.
    pub(crate) fn rebound(&self, a: &Body, b: Option<&Body>, restitution: Fx) -> [Vec2; 2] {
        let change = self.speed + self.speed * restitution;
        let change_of_a = match (a.mass, b.and_then(|b| b.mass)) {
            (None, _) => Fx::ZERO,
            (_, None) => change,
            (Some(own), Some(other)) if own == other => change.halved(),
            (Some(own), Some(other)) => change.scaled(other, own + other),
        };
        let velocity_of_b = b.map_or(Vec2::ZERO, |b| b.velocity);
        [
            (a.velocity + self.normal * change_of_a).at_most(MAX_SPEED),
            (velocity_of_b - self.normal * (change - change_of_a)).at_most(MAX_SPEED),
        ]
    }
}

/// A point in both of two circles or boxes, even when one began deep inside the other.
fn point_between(a: &Body, shape: Shape, position: Vec2, normal: Vec2) -> Vec2 {
    let (extent_of_a, extent) = (a.shape.extent(), shape.extent());
    let within_a = |point: Vec2| point.clamped(a.position - extent_of_a, a.position + extent_of_a);
    match (a.shape, shape) {
        (Shape::Circle { radius: own }, Shape::Circle { radius }) if own <= radius => {
            a.position - normal * own
        }
        (Shape::Circle { .. }, Shape::Circle { radius }) => position + normal * radius,
        (Shape::Circle { .. }, _) => a.position.clamped(position - extent, position + extent),
        (_, Shape::Circle { .. }) => within_a(position),
        _ => (within_a(position - extent) + within_a(position + extent)).halved(),
    }
}
