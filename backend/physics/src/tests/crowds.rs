//! Heaps, wedges and more contacts than a tick may report.

use super::scenes::{deepest_overlap, energy};
use super::*;
use crate::limits::{MAX_BODIES, MAX_CONTACTS};

fn under_gravity(arena: Arena) -> Arena {
    Arena { gravity: Fx::per_second_squared(10_000), ..arena }
}

/// Plays until the world is at rest, and gives the contacts.
fn run_until_rest(world: &mut World, most_ticks: u32) -> Vec<Contact> {
    let contacts = play(world, most_ticks);
    assert!(world.is_at_rest(), "still moving after {most_ticks} ticks");
    contacts
}

#[test]
fn a_tick_reports_256_contacts_and_the_rest_wait_for_the_next() {
    let row = (0..300).map(|id| moving(ball(id, id as i32 * 2 - 300, 399), 0, 1_000));
    let mut world = world_of(square(400), row);

    assert_eq!(world.tick().len(), MAX_CONTACTS);
    assert!(world.bodies().iter().all(|body| body.position.y <= milli(399_500)));
    assert_eq!(world.tick().len(), 300 - MAX_CONTACTS);
    assert!(world.bodies().iter().all(|body| body.velocity == Vec2::from_int(0, -1)));
}

#[test]
fn a_sensor_over_a_full_world_reports_everyone_before_it_rests() {
    let zone = Body { sensor: true, mass: None, ..Body::circle(0, Vec2::ZERO, Fx::from_int(99)) };
    let crowd = (1..MAX_BODIES as i32).map(|n| ball(n as u32, n % 23 * 2, n / 23 * 2));
    let mut world = world_of(square(100), crowd.chain([zone]));

    assert_eq!(run_until_rest(&mut world, 2).len(), MAX_BODIES - 1);
}

#[test]
fn a_ball_that_rattles_without_end_does_not_hold_up_the_rest() {
    let slot = Body::wall(1, Vec2::from_milli(-100_000, -100_000), Vec2::from_milli(98_999, 0));
    let rattler = moving(ball(2, 100, -50), 1_000, 0);
    let mut world = world_of(square(100), [slot, rattler, moving(ball(3, 0, 50), 1_000, 0)]);

    assert_eq!(play(&mut world, 10).len(), 10 * MAX_CONTACTS);
    assert_eq!(position(&world, 3), (10_000, 50_000));
}

#[test]
fn a_ball_wedged_in_a_corridor_hits_each_side_once_and_slides_on() {
    let corridor = Arena::new(Vec2::from_milli(-50_000, -500), Vec2::from_milli(50_000, 500));
    let mut world = world_of(corridor, [moving(ball(1, 0, 0), 500, 500)]);

    assert_eq!(play(&mut world, 10).len(), 2);
    assert_eq!(position(&world, 1), (5_000, 0));
}

#[test]
fn a_dead_blow_carries_a_row_along_and_keeps_its_momentum() {
    let clay = |body: Body| Body { restitution: Fx::ZERO, ..body };
    let row = (2..=5).map(|id| clay(ball(id, id as i32, 0)));
    let mut world = world_of(square(100), row.chain([clay(moving(ball(1, 0, 0), 500, 0))]));

    play(&mut world, 30);
    for body in world.bodies() {
        assert_eq!(body.velocity.to_milli(), (100, 0));
    }
}

#[test]
fn an_elastic_break_keeps_its_energy() {
    let rack = (0..5).flat_map(|row| (0..=row).map(move |place| (row, place)));
    let rack = (1..).zip(rack).map(|(id, (row, place))| {
        Body::circle(id, Vec2::from_milli(row * 867, place * 1_000 - row * 500), milli(500))
    });
    let mut world = world_of(square(8), rack.chain([moving(ball(0, -6, 0), 900, 7)]));
    let first = energy(&world);

    assert!(play(&mut world, 2_000).len() > 1_000);
    assert!((energy(&world) - first).abs() < first / 1_000_000);
}

#[test]
fn an_elastic_ball_never_rises_above_where_it_was_dropped() {
    for height in (1_000..9_000).step_by(371) {
        let dropped = Body::circle(1, Vec2::from_milli(0, height), milli(500));
        let mut world = world_of(under_gravity(square(10)), [dropped]);
        for _ in 0..2_000 {
            world.tick();
            assert!(position(&world, 1).1 <= height + 1, "dropped from {height}");
        }
    }
}

#[test]
fn a_ball_bounces_lower_and_lower_then_sleeps_until_its_shelf_goes() {
    let shelf = Body::wall(1, Vec2::from_int(-1, -1), Vec2::from_int(1, 0));
    let rubber = Body { restitution: milli(500), ..ball(2, 0, 5) };
    let mut world = world_of(under_gravity(square(10)), [shelf, rubber]);

    let bounces = run_until_rest(&mut world, 200);
    assert!(bounces.len() > 2 && bounces.is_sorted_by(|a, b| a.speed > b.speed));
    assert_eq!(position(&world, 2), (0, 500));

    world.remove(1);
    run_until_rest(&mut world, 300);
    assert_eq!(position(&world, 2), (0, -9_500));
}

#[test]
fn a_tower_of_blocks_stands_quietly() {
    let block =
        |id: u32| Body::block(id, Vec2::from_int(0, id as i32 * 2 - 9), Vec2::from_int(1, 1));
    let mut world = world_of(under_gravity(square(10)), (0..8).map(block));

    assert_eq!(run_until_rest(&mut world, 50), []);
    assert_eq!(position(&world, 7), (0, 5_000));
}

#[test]
fn a_heap_of_balls_comes_to_rest() {
    let pebble = |n: i32| Body {
        restitution: milli(400),
        friction: Fx::per_second_squared(2_000),
        ..Body::circle(
            n as u32,
            Vec2::from_milli(n % 5 * 1_100 - 2_400 + n * 7, n / 5 * 1_200),
            milli(500),
        )
    };
    let bin = Arena::new(Vec2::from_int(-3, -3), Vec2::from_int(3, 20));
    let mut world = world_of(under_gravity(bin), (0..30).map(pebble));

    run_until_rest(&mut world, 750);
    assert_eq!(deepest_overlap(&world).to_milli(), 0);
    assert!(world.bodies().iter().all(|body| body.position.y < Fx::from_int(4)));
}

#[test]
fn bodies_slide_over_the_seams_of_a_tiled_floor() {
    let tiles = (0..20).map(|n| {
        Body::wall(n as u32, Vec2::from_milli(n * 700, -900), Vec2::from_milli(n * 700 + 700, 100))
    });
    let start = Vec2::from_milli(1_000, 600);
    for slider in
        [Body::block(99, start, Vec2::from_milli(500, 500)), Body::circle(99, start, milli(500))]
    {
        let bodies = tiles.clone().chain([moving(slider, 100, 0)]);
        let mut world = world_of(under_gravity(square(20)), bodies);

        assert_eq!(play(&mut world, 100), []);
        assert_eq!(position(&world, 99), (11_000, 600));
    }
}

#[test]
fn drag_alone_brings_a_body_to_rest() {
    let mut world =
        world_of(square(99), [Body { drag: milli(100), ..moving(ball(1, 0, 0), -1_000, 0) }]);

    run_until_rest(&mut world, 100);
    assert!((-9_000..-8_995).contains(&position(&world, 1).0));
}
