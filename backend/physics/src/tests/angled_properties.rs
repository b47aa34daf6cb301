//! What must hold among any segments and polygons.

use proptest::prelude::*;

use super::properties::{GRAZE, extreme_body};
use super::scenes::*;
use super::*;
use crate::Shape;
use crate::limits::*;

fn regular(sides: i32, radius: Fx, turn: i32) -> Vec<Vec2> {
    (0..sides).map(|at| Vec2::new(radius, Fx::ZERO).rotated(turn + at * 360_000 / sides)).collect()
}

/// A segment or a convex polygon, perhaps a sliver, in either winding.
fn outline(reach: i32) -> impl Strategy<Value = Vec<Vec2>> {
    let reach = Fx::from_int(reach);
    let sides = prop_oneof![Just(2), 3..=16];
    let form = (sides, between(milli(500), reach), extreme(milli(70), Fx::ONE), any::<bool>());
    let turn = || prop_oneof![1 => Just(0), 3 => 0..360_000];
    (form, turn(), turn(), vector(between(-reach, reach))).prop_map(|(form, phase, turn, at)| {
        let (sides, radius, squash, mirrored) = form;
        let squash = if mirrored { -squash } else { squash };
        let place = |point: Vec2| at + Vec2::new(point.x, point.y * squash).rotated(turn);
        regular(sides, radius, phase).into_iter().map(place).collect()
    })
}

fn sides(outline: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    (0..outline.len()).map(|at| (outline[at], outline[(at + 1) % outline.len()]))
}

fn is_inside(point: Vec2, outline: &[Vec2]) -> bool {
    let left =
        sides(outline).filter(|&(from, to)| (to - from).wide_cross(point - from) > 0).count();
    let right =
        sides(outline).filter(|&(from, to)| (to - from).wide_cross(point - from) < 0).count();
    left.max(right) == outline.len()
}

/// The distance to an outline, by projecting on to each side.
fn distance(point: Vec2, outline: &[Vec2]) -> Fx {
    let to_side = |(from, to): (Vec2, Vec2)| {
        let direction = (to - from).with_length(Fx::ONE);
        let along = (point - from).dot(direction).clamp(Fx::ZERO, (to - from).length());
        (point - from - direction * along).length()
    };
    sides(outline).map(to_side).min().unwrap()
}

/// How far a body is inside a wall. For a box, that is the least overlap along any normal.
fn depth(body: &Body, outline: &[Vec2]) -> Fx {
    if let Shape::Circle { radius } = body.shape {
        let distance = distance(body.position, outline);
        return if is_inside(body.position, outline) {
            radius + distance
        } else {
            radius - distance
        };
    }
    let normals = sides(outline).map(|(from, to)| (to - from).rotated(90_000).with_length(Fx::ONE));
    let axes = normals.chain([Vec2::from_int(1, 0), Vec2::from_int(0, 1)]);
    let overlap = |axis: Vec2| {
        let foremost = outline.iter().map(|&point| (point - body.position).dot(axis)).max();
        foremost.unwrap() + axis.abs().dot(body.shape.extent())
    };
    axes.flat_map(|axis| [axis, -axis]).map(overlap).min().unwrap()
}

fn walled(arena: Arena, outlines: &[Vec<Vec2>]) -> World {
    let mut world = world_of(arena, []);
    // Some ids are below those of `table`'s bodies, and some above.
    for (id, outline) in [0, 500, 1, 501, 2, 502].into_iter().zip(outlines) {
        add_wall(&mut world, id, outline);
    }
    world
}

fn movers(world: &World) -> impl Iterator<Item = &Body> {
    world.bodies().iter().filter(|body| body.mass.is_some())
}

fn fast_or_slow_solids() -> impl Strategy<Value = Vec<Body>> {
    let restitution = || extreme(Fx::ZERO, Fx::ONE);
    prop_oneof![solids(MAX_SPEED, restitution()), solids(milli(500), restitution())]
}

fn gravity() -> impl Strategy<Value = Fx> {
    prop_oneof![Just(Fx::ZERO), between(-milli(100), milli(100))]
}

#[test]
fn the_depth_of_a_planted_overlap_is_seen() {
    let diamond = regular(4, Fx::from_int(2), 0);
    assert_eq!(depth(&ball(1, 1, 1), &diamond).to_milli(), 500);
    assert_eq!(depth(&ball(1, 0, 0), &diamond).to_milli(), 1_914);
    let block = Body::block(1, Vec2::from_int(2, 2), Vec2::from_milli(1_500, 1_500));
    assert_eq!(depth(&block, &diamond).to_milli(), 707);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn nothing_ever_leaves_a_closed_ring_of_segments(
        (sides, turn) in (3..40, 0..360_000),
        bodies in fast_or_slow_solids(),
        gravity in gravity(),
    ) {
        let ring = regular(sides, Fx::from_int(7), turn);
        let mut world = world_of(Arena { gravity, ..square(60) }, []);
        add_chain(&mut world, &[&ring[..], &ring[..1]].concat());
        let mut world = table(world, bodies);
        let inside = |world: &World| -> Vec<bool> {
            movers(world).map(|body| is_inside(body.position, &ring)).collect()
        };
        let first = inside(&world);
        for _ in 0..30 {
            world.tick();
            prop_assert_eq!(&inside(&world), &first);
        }
    }

    #[test]
    fn nothing_is_placed_in_a_wall_or_sinks_into_one(
        outlines in proptest::collection::vec(outline(4), 1..6),
        bodies in fast_or_slow_solids(),
        gravity in gravity(),
    ) {
        let mut world = table(walled(Arena { gravity, ..square(6) }, &outlines), bodies);
        for _ in 0..25 {
            for (body, outline) in movers(&world).flat_map(|it| outlines.iter().map(move |o| (it, o))) {
                prop_assert!(depth(body, outline) < GRAZE, "{}", depth(body, outline));
            }
            world.tick();
        }
    }

    /// Walking along the path in small steps is a second way to find the first touch.
    #[test]
    fn the_first_contact_is_where_the_path_first_meets_the_wall(
        outline in outline(3),
        shape in shape(extreme(MIN_SIZE, Fx::ONE)),
        (turn, aim) in (0..360_000, vector(between(milli(-2_000), milli(2_000)))),
    ) {
        let position = outline[0] + Vec2::from_int(12, 0).rotated(turn);
        let velocity = (outline[0] + aim - position).with_length(Fx::from_int(24));
        let shot = Body { shape, position, velocity, hits_left: Some(1), ..ball(100, 0, 0) };
        let mut world = walled(square(99), std::slice::from_ref(&outline));
        world.add(shot).unwrap();

        let hit = world.tick().pop();
        let end = *world.body(100).unwrap();
        for step in 0..=1_000 {
            let position = position + (end.position - position) * milli(step);
            let depth = depth(&Body { position, ..shot }, &outline);
            prop_assert!(depth < GRAZE, "{depth} deep at step {step}");
        }
        if let Some(hit) = hit {
            prop_assert!(depth(&end, &outline).abs() < GRAZE);
            prop_assert!(distance(hit.point, &outline) < GRAZE);
            prop_assert_eq!(hit.centre, end.position);
            let mirrored = velocity - hit.normal * (hit.speed + hit.speed);
            prop_assert!(hit.velocity.is_within(mirrored, GRAZE));
            if let Shape::Circle { radius } = shape {
                prop_assert!(hit.point.is_within(hit.centre + hit.normal * radius, GRAZE));
            }
        }
    }

    #[test]
    fn walls_add_no_energy(
        outlines in proptest::collection::vec(outline(4), 1..6),
        bodies in solids(Fx::from_int(3), prop_oneof![Just(Fx::ONE), extreme(Fx::ZERO, Fx::ONE)]),
    ) {
        let mut world = table(walled(square(6), &outlines), bodies);
        let first = energy(&world);
        for _ in 0..40 {
            world.tick();
            prop_assert!(energy(&world) - first <= first / 1_000_000);
        }
    }

    #[test]
    fn an_elastic_ball_keeps_its_energy_in_a_ring(
        (sides, turn, heading) in (3..40, 0..360_000, 0..360_000),
        radius in extreme(MIN_SIZE, Fx::ONE),
    ) {
        let ring = regular(sides, Fx::from_int(20), turn);
        let velocity = Vec2::new(MAX_SPEED, Fx::ZERO).rotated(heading);
        let puck = Body { velocity, ..Body::circle(1, Vec2::from_int(3, 1), radius) };
        let mut world = world_of(square(60), [puck]);
        add_chain(&mut world, &[&ring[..], &ring[..1]].concat());
        let first = energy(&world);

        prop_assert!(play(&mut world, 100).len() > 100);
        prop_assert!((energy(&world) - first).abs() < first / 1_000_000);
        prop_assert!(is_inside(world.bodies()[0].position, &ring));
    }

    #[test]
    fn nothing_overflows_among_walls_at_the_limits(
        lists in proptest::collection::vec(
            proptest::collection::vec(vector(extreme(-MAX_COORDINATE, MAX_COORDINATE)), 2..5),
            1..6,
        ),
        bodies in proptest::collection::vec(extreme_body(), 1..8),
        gravity in prop_oneof![Just(Fx::ZERO), extreme(-MAX_ACCELERATION, MAX_ACCELERATION)],
        place in vector(extreme(-MAX_COORDINATE, MAX_COORDINATE)),
    ) {
        let mut outlines = vec![points(&[(0, 0), (6, 8)])];
        outlines.extend(lists.into_iter().filter(|list| Polygon::new(list).is_ok()));
        let mut world = walled(Arena { gravity, ..square(1_000) }, &outlines);
        world.place(500, place);
        for (id, body) in (100..).zip(bodies) {
            world.nearest_free(&body);
            world.add(Body { id, ..body }).unwrap();
        }
        for _ in 0..40 {
            world.tick();
            for body in world.bodies() {
                prop_assert_eq!(body.check(), Ok(()));
            }
        }
        world.halt();
    }
}
