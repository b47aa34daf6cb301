//! The bodies in an arena, as one plain value.

use crate::gap::Gap;
use crate::limits::{LimitError, MAX_BODIES, MAX_COORDINATE, MAX_SPEED};
use crate::tick::{self, index_of};
use crate::{Arena, Body, Contact, ContactKind, Fx, Meter, Polygon, Shape, Vec2, placement, work};

/// After this many calm ticks in a row, falling bodies are at rest. A thrown body is calm for at
/// most two, at the top of its arc.
const CALM_TICKS_TO_SLEEP: u8 = 4;

/// An arena and its bodies. To save it, clone it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct World {
    arena: Arena,
    /// The bodies, in id order.
    bodies: Vec<Body>,
    /// The outlines of the bodies that are polygons, in id order.
    polygons: Vec<(u32, Polygon)>,
    /// The pairs of ids, in order, that are passing through each other and have been reported.
    passing: Vec<(u32, u32)>,
    calm_ticks: u8,
}

impl World {
    /// An empty world, if the arena is within the limits.
    pub fn new(arena: Arena) -> Result<Self, LimitError> {
        arena.check()?;
        Ok(Self {
            arena,
            bodies: Vec::new(),
            polygons: Vec::new(),
            passing: Vec::new(),
            calm_ticks: CALM_TICKS_TO_SLEEP,
        })
    }

    /// The world's arena.
    pub fn arena(&self) -> &Arena {
        &self.arena
    }

    /// The world's bodies, in id order.
    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    /// The body with this id.
    pub fn body(&self, id: u32) -> Option<&Body> {
        index_of(&self.bodies, id).map(|index| &self.bodies[index])
    }

    /// Adds a body, if it is within the limits. A body that can move is shifted to be inside the
    /// arena.
    ///
    /// Solids that overlap may part, but never go deeper, and nothing forces them apart. To avoid
    /// an overlap, ask [`Self::nearest_free`] first.
    pub fn add(&mut self, body: Body) -> Result<(), LimitError> {
        if body.shape.is_polygon() {
            return Err(LimitError::PolygonWithoutPoints(body.id));
        }
        self.insert(body)
    }

    /// Adds a fixed wall with this outline. `traits` gives its id, restitution, layers and the
    /// rest, apart from its shape, position and mass. Its position is the centre of the outline's
    /// bounding box.
    pub fn add_polygon(&mut self, polygon: &Polygon, traits: Body) -> Result<(), LimitError> {
        let shape = Shape::Polygon { half: polygon.half() };
        self.insert(Body { shape, position: polygon.centre(), mass: None, ..traits })?;
        let place = self.polygons.partition_point(|&(id, _)| id < traits.id);
        self.polygons.insert(place, (traits.id, polygon.clone()));
        Ok(())
    }

    fn insert(&mut self, mut body: Body) -> Result<(), LimitError> {
        body.check()?;
        let Err(place) = self.bodies.binary_search_by_key(&body.id, |body| body.id) else {
            return Err(LimitError::DuplicateId(body.id));
        };
        if self.bodies.len() == MAX_BODIES {
            return Err(LimitError::TooManyBodies);
        }
        if body.mass.is_some() {
            if !self.arena.fits(&body) {
                return Err(LimitError::DoesNotFit(body.id));
            }
            body.position = self.arena.confine(&body, body.position);
        }
        body.velocity = if body.can_move() { body.velocity.at_most(MAX_SPEED) } else { Vec2::ZERO };
        self.bodies.insert(place, body);
        self.calm_ticks = 0;
        Ok(())
    }

    /// Takes a body out.
    pub fn remove(&mut self, id: u32) -> Option<Body> {
        let body = self.bodies.remove(index_of(&self.bodies, id)?);
        self.polygons.retain(|&(wall, _)| wall != id);
        self.passing.retain(|&(a, b)| a != id && b != id);
        if self.has_falling_bodies() {
            self.calm_ticks = 0;
        }
        Some(body)
    }

    /// Adds `impulse / mass` to a body's velocity. False if there is no such body that can move.
    pub fn push(&mut self, id: u32, impulse: Vec2) -> bool {
        let Some(&Body { mass: Some(mass), velocity, .. }) = self.body(id) else { return false };
        // Twice the top speed reverses any body, and more could overflow the division.
        let change = impulse.at_most((MAX_SPEED + MAX_SPEED) * mass) / mass;
        self.set_velocity(id, velocity + change)
    }

    /// Sets a body's velocity, up to the top speed. False if there is no such body that can move.
    pub fn set_velocity(&mut self, id: u32, velocity: Vec2) -> bool {
        let Some(index) = index_of(&self.bodies, id).filter(|&at| self.bodies[at].can_move())
        else {
            return false;
        };
        self.bodies[index].velocity = velocity.at_most(MAX_SPEED);
        self.calm_ticks = 0;
        true
    }

    /// Puts a body, fixed or not, as near to `position` as it may be, touching nothing on the way.
    /// False if there is no such body.
    pub fn place(&mut self, id: u32, position: Vec2) -> bool {
        let Some(index) = index_of(&self.bodies, id) else { return false };
        let (body, far) = (&mut self.bodies[index], Vec2::new(MAX_COORDINATE, MAX_COORDINATE));
        body.position = match body.mass {
            Some(_) => self.arena.confine(body, position),
            None => position.clamped(-far, far),
        };
        self.calm_ticks = 0;
        true
    }

    /// A place close to `body.position` where it would be inside the arena and overlap nothing
    /// that it bounces off, or `None` if none is found or the body is a polygon or beyond the
    /// limits. A body in the world with the same id is no obstacle.
    pub fn nearest_free(&self, body: &Body) -> Option<Vec2> {
        self.nearest_free_metered(body, &Meter::unlimited())
    }

    /// As [`Self::nearest_free`], and charges its work to `meter`.
    pub fn nearest_free_metered(&self, body: &Body, meter: &Meter) -> Option<Vec2> {
        placement::nearest_free(&self.arena, &self.bodies, &self.polygons, body, meter)
    }

    /// Advances by one tick, and gives its contacts in time order, with ties in id order.
    pub fn tick(&mut self) -> Vec<Contact> {
        self.tick_metered(&Meter::unlimited())
    }

    /// As [`Self::tick`], and charges its work to `meter`.
    pub fn tick_metered(&mut self, meter: &Meter) -> Vec<Contact> {
        if self.is_at_rest() {
            return Vec::new();
        }
        let result =
            tick::run(&self.arena, &mut self.bodies, &self.polygons, &mut self.passing, meter);
        self.calm_ticks = if result.calm { self.calm_ticks + u8::from(!result.sliding) } else { 0 };
        if result.calm && (self.is_at_rest() || !self.has_falling_bodies()) {
            self.sleep();
        }
        result.contacts
    }

    /// Whether ticks would change and report nothing. After a body is added, placed or pushed, it
    /// takes a tick to find that out.
    pub fn is_at_rest(&self) -> bool {
        self.calm_ticks == CALM_TICKS_TO_SLEEP
    }

    /// Stops every body where it is. A body that is inside a sensor then counts as already
    /// reported.
    pub fn halt(&mut self) {
        self.halt_metered(&Meter::unlimited());
    }

    /// As [`Self::halt`], and charges its work to `meter`.
    pub fn halt_metered(&mut self, meter: &Meter) {
        self.sleep();
        self.passing.clear();
        let can_be_inside = self.bodies.iter().any(|body| body.sensor || body.pierces != 0);
        let pairs = self.bodies.len().pow(2) as u64 / 2;
        if !can_be_inside || !meter.charge(pairs / work::GAPS_PER_UNIT) {
            return;
        }
        for (index, a) in self.bodies.iter().enumerate() {
            let inside = self.bodies[index + 1..].iter().filter(|b| {
                a.meeting(b).is_some_and(|kind| kind != ContactKind::Bounce)
                    && Gap::between(a, b, &self.polygons, meter).is_within(Fx::ZERO)
            });
            self.passing.extend(inside.map(|b| (a.id, b.id)));
            if meter.is_exhausted() {
                return;
            }
        }
    }

    /// Visits all of the world's state in a fixed order, for hashing.
    pub fn walk(&self, mut visit: impl FnMut(i64)) {
        // The patterns are exhaustive, so that a new field cannot be forgotten.
        let Self { arena, bodies, polygons, passing, calm_ticks } = self;
        let Arena { min, max, gravity, restitution, layers } = *arena;
        for number in [min.x, min.y, max.x, max.y, gravity, restitution] {
            visit(number.to_bits());
        }
        visit(layers.into());
        visit((*calm_ticks).into());
        visit(bodies.len() as i64);
        for body in bodies {
            body.walk(&mut visit);
        }
        visit(passing.len() as i64);
        for &(a, b) in passing {
            visit(a.into());
            visit(b.into());
        }
        // A world with no polygons adds nothing here, not even a count: stored hashes rely on it.
        for (id, polygon) in polygons {
            visit((*id).into());
            visit(polygon.corners().len() as i64);
            for corner in polygon.corners() {
                visit(corner.x.to_bits());
                visit(corner.y.to_bits());
            }
        }
    }

    fn has_falling_bodies(&self) -> bool {
        self.bodies.iter().any(|body| self.arena.pulls(body))
    }

    fn sleep(&mut self) {
        self.calm_ticks = CALM_TICKS_TO_SLEEP;
        for body in &mut self.bodies {
            body.velocity = Vec2::ZERO;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    /// The rules hash a world by its walk, so a field that the walk missed could drift unnoticed.
    #[test]
    fn each_field_changes_the_walk() {
        const OTHER: Fx = Fx::from_milli(123);
        let segment = |x, y| Polygon::new(&[Vec2::ZERO, Vec2::from_int(x, y)]).unwrap();
        macro_rules! changes {
            ($world:ident: $($change:expr;)+) => {
                [$((stringify!($change), {
                    let mut $world = World::new(Arena::new(Vec2::ZERO, Vec2::from_int(9, 9))).unwrap();
                    $world.add(Body::circle(1, Vec2::from_int(4, 4), Fx::ONE)).unwrap();
                    $world.passing.push((1, 2));
                    $change;
                    $world
                })),+]
            };
        }
        let worlds = changes! { world:
            world.calm_ticks = 0;
            world.calm_ticks = 1;
            world.passing[0].0 = 0;
            world.passing[0].1 = 3;
            world.arena.min.x = OTHER;
            world.arena.min.y = OTHER;
            world.arena.max.x = OTHER;
            world.arena.max.y = OTHER;
            world.arena.gravity = OTHER;
            world.arena.restitution = OTHER;
            world.arena.layers = 2;
            world.bodies[0].id = 2;
            world.bodies[0].shape = Shape::Circle { radius: OTHER };
            world.bodies[0].shape = Shape::Box { half: Vec2::new(Fx::ONE, Fx::ONE) };
            world.bodies[0].shape = Shape::Box { half: Vec2::new(OTHER, Fx::ONE) };
            world.bodies[0].shape = Shape::Box { half: Vec2::new(Fx::ONE, OTHER) };
            world.bodies[0].position.x = OTHER;
            world.bodies[0].position.y = OTHER;
            world.bodies[0].velocity.x = OTHER;
            world.bodies[0].velocity.y = OTHER;
            world.bodies[0].mass = None;
            world.bodies[0].restitution = OTHER;
            world.bodies[0].friction = OTHER;
            world.bodies[0].drag = OTHER;
            world.bodies[0].falls = false;
            world.bodies[0].layers = 2;
            world.bodies[0].mask = 2;
            world.bodies[0].sensor = true;
            world.bodies[0].pierces = 2;
            world.bodies[0].stops_on = 2;
            world.bodies[0].hits_left = Some(0);
            world.bodies[0].ignores = Some(0);
            world.polygons.push((1, segment(1, 1)));
            world.polygons.push((2, segment(1, 1)));
            world.polygons.push((1, segment(-1, 1)));
            world.polygons.push((1, segment(1, -1)));
        };
        // The first change leaves the world as it was, so every other must differ from that too.
        let mut seen = BTreeMap::new();
        for (change, world) in worlds {
            let mut words = Vec::new();
            world.walk(|word| words.push(word));
            assert_eq!(seen.insert(words, change), None, "`{change}` is not told apart");
        }
    }
}
