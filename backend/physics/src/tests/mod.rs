//! Whole worlds, played out.

mod angled;
mod angled_properties;
mod crowds;
mod editing;
mod known_results;
mod paths;
mod projectiles;
mod properties;
pub(crate) mod scenes;
mod slopes;

use crate::{Arena, Body, Contact, Fx, Polygon, Vec2, World};

fn milli(thousandths: i32) -> Fx {
    Fx::from_milli(thousandths)
}

/// An arena that reaches `half` units from the origin each way.
fn square(half: i32) -> Arena {
    Arena::new(Vec2::from_int(-half, -half), Vec2::from_int(half, half))
}

/// A circle of radius 0.5.
fn ball(id: u32, x: i32, y: i32) -> Body {
    Body::circle(id, Vec2::from_int(x, y), milli(500))
}

/// The body with a velocity in thousandths of a unit a tick.
fn moving(body: Body, x: i32, y: i32) -> Body {
    Body { velocity: Vec2::from_milli(x, y), ..body }
}

fn world_of(arena: Arena, bodies: impl IntoIterator<Item = Body>) -> World {
    let mut world = World::new(arena).unwrap();
    for body in bodies {
        world.add(body).unwrap();
    }
    world
}

/// Points in thousandths of a unit.
fn points(list: &[(i32, i32)]) -> Vec<Vec2> {
    list.iter().map(|&(x, y)| Vec2::from_milli(x, y)).collect()
}

/// Adds an elastic segment or polygon.
fn add_wall(world: &mut World, id: u32, points: &[Vec2]) {
    world.add_polygon(&Polygon::new(points).unwrap(), ball(id, 0, 0)).unwrap();
}

/// Adds a segment from each point to the next, with ids from 1,000.
fn add_chain(world: &mut World, points: &[Vec2]) {
    for (id, ends) in (1_000..).zip(points.windows(2)) {
        add_wall(world, id, ends);
    }
}

fn play(world: &mut World, ticks: u32) -> Vec<Contact> {
    (0..ticks).flat_map(|_| world.tick()).collect()
}

fn position(world: &World, id: u32) -> (i32, i32) {
    world.body(id).unwrap().position.to_milli()
}

fn velocity(world: &World, id: u32) -> Vec2 {
    world.body(id).unwrap().velocity
}
