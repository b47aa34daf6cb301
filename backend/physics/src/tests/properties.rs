//! What must hold in any world.

use proptest::prelude::*;

use super::scenes::*;
use super::*;
use crate::limits::*;

/// Rounding may leave bodies this far inside each other: a two-hundredth of the thinnest one.
pub(super) const GRAZE: Fx = Fx::from_bits(Fx::ONE.to_bits() / 10_000);

fn thinnest_wall() -> Body {
    Body::wall(0, Vec2::from_milli(-10, -9_000), Vec2::from_milli(10, 9_000))
}

fn bits(world: &World) -> Vec<i64> {
    let mut bits = Vec::new();
    world.walk(|word| bits.push(word));
    bits
}

/// Any body at all, with its numbers mostly at the limits.
pub(super) fn extreme_body() -> impl Strategy<Value = Body> {
    let motion = (
        shape(prop_oneof![extreme(MIN_SIZE, MAX_SIZE), extreme(MIN_SIZE, Fx::from_int(100))]),
        vector(extreme(-MAX_COORDINATE, MAX_COORDINATE)),
        vector(prop_oneof![extreme(-MAX_SPEED, MAX_SPEED), (-2..3_i64).prop_map(Fx::from_bits)]),
        proptest::option::weighted(0.8, extreme(MIN_MASS, MAX_MASS)),
    );
    let loss = || prop_oneof![Just(Fx::ZERO), extreme(Fx::ZERO, Fx::ONE)];
    let traits = (loss(), loss(), loss(), 0..16_u32, proptest::option::weighted(0.1, 0..4_u32));
    (motion, traits).prop_map(|(motion, (lost, friction, drag, kind, hits_left))| Body {
        shape: motion.0,
        position: motion.1,
        velocity: motion.2,
        mass: motion.3,
        restitution: Fx::ONE - lost,
        friction,
        drag,
        sensor: kind == 0,
        pierces: u32::from(kind == 1),
        stops_on: u32::from(kind == 2),
        ignores: (kind == 3).then_some(0),
        falls: kind != 4,
        hits_left,
        ..ball(0, 0, 0)
    })
}

#[test]
fn the_fastest_body_bounces_off_the_thinnest_wall() {
    let start = Vec2::from_int(-1, 0);
    let tiny = Vec2::new(MIN_SIZE, MIN_SIZE);
    for bullet in [Body::circle(1, start, MIN_SIZE), Body::block(1, start, tiny)] {
        let bullet = Body { velocity: Vec2::new(MAX_SPEED, Fx::ZERO), ..bullet };
        let mut world = world_of(square(1_000), [thinnest_wall(), bullet]);

        assert_eq!(world.tick()[0].point.to_milli(), (-10, 0));
        assert_eq!(velocity(&world, 1), -bullet.velocity);
        assert_eq!(position(&world, 1), (-49_040, 0));
    }
}

#[test]
fn lengths_at_the_limits_are_squared_without_overflow() {
    let corner = Vec2::new(MAX_COORDINATE, MAX_COORDINATE);
    assert_eq!((corner + corner).length().to_milli(), 2_828_427);

    let planet = Body { mass: None, ..Body::circle(1, corner, MAX_SIZE) };
    let speck = Body { mass: Some(MAX_MASS), ..Body::circle(2, -corner, MIN_SIZE) };
    let mut world = world_of(Arena::new(-corner, corner), [planet, speck]);
    world.push(2, Vec2::from_int(i32::MAX, i32::MAX));

    let hit = play(&mut world, 37)[0];
    assert_eq!(hit.speed.to_milli(), MAX_SPEED.to_milli());
    assert_eq!(hit.point.to_milli(), (292_893, 292_893));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn nothing_crosses_a_wall_or_sinks_into_another_body(
        bodies in prop_oneof![
            solids(MAX_SPEED, extreme(Fx::ZERO, Fx::ONE)),
            solids(Fx::ONE, extreme(Fx::ZERO, Fx::ONE)),
        ],
        gravity in prop_oneof![Just(Fx::ZERO), between(Fx::ZERO, milli(100))],
    ) {
        let mut world = table(world_of(Arena { gravity, ..square(6) }, [thinnest_wall()]), bodies);
        let sides = |world: &World| -> Vec<bool> {
            world.bodies().iter().map(|body| body.position.x > Fx::ZERO).collect()
        };
        let first_sides = sides(&world);
        for _ in 0..25 {
            prop_assert!(world.tick().len() <= MAX_CONTACTS);
            prop_assert_eq!(&sides(&world), &first_sides);
            prop_assert!(deepest_overlap(&world) < GRAZE, "{}", deepest_overlap(&world));
        }
    }

    #[test]
    fn bodies_in_a_pipe_never_pass_each_other(bodies in solids(MAX_SPEED, extreme(Fx::ZERO, Fx::ONE))) {
        let pipe = Arena::new(Vec2::from_int(-40, -2), Vec2::from_int(40, 2));
        let mut world = world_of(pipe, (0..).zip(bodies).map(|(id, body)| Body {
            id,
            position: Vec2::from_int(id as i32 * 4 - 30, 0),
            velocity: Vec2::new(body.velocity.x, Fx::ZERO),
            ..body
        }));
        for _ in 0..25 {
            world.tick();
            prop_assert!(world.bodies().is_sorted_by_key(|body| body.position.x));
        }
    }

    #[test]
    fn energy_grows_by_less_than_one_part_in_a_million(
        bodies in prop_oneof![
            solids(Fx::from_int(5), Just(Fx::ONE)),
            solids(milli(300), Just(Fx::ONE)),
            solids(Fx::ONE, extreme(Fx::ZERO, Fx::ONE)),
        ],
    ) {
        let mut world = table(world_of(square(6), []), bodies);
        let first = energy(&world);
        for _ in 0..60 {
            world.tick();
            prop_assert!(energy(&world) - first <= first / 1_000_000);
        }
    }

    #[test]
    fn nothing_overflows_at_the_limits(
        bodies in proptest::collection::vec(extreme_body(), 1..12),
        gravity in prop_oneof![Just(Fx::ZERO), extreme(-MAX_ACCELERATION, MAX_ACCELERATION)],
        shove in vector(extreme(Fx::from_bits(i64::MIN), Fx::from_bits(i64::MAX))),
    ) {
        let bodies = (0..).zip(bodies).map(|(id, body)| Body { id, ..body });
        let mut world = world_of(Arena { gravity, ..square(1_000) }, bodies);
        world.nearest_free(&Body { id: 99, position: shove, ..world.bodies()[0] });
        world.push(0, shove);
        world.set_velocity(1, shove);
        world.place(2, shove);
        for _ in 0..50 {
            world.tick();
            for body in world.bodies() {
                prop_assert_eq!(body.check(), Ok(()));
            }
        }
    }

    #[test]
    fn a_restored_world_steps_to_the_same_bits(
        bodies in solids(Fx::ONE, extreme(Fx::ZERO, Fx::ONE)),
        saved_at in 0..20_u32,
    ) {
        let zone = Body { sensor: true, mass: None, ..Body::circle(1, Vec2::ZERO, milli(3_000)) };
        let mut world = table(world_of(square(6), [zone]), bodies);
        play(&mut world, saved_at);
        let mut restored = world.clone();

        prop_assert_eq!(play(&mut world, 20), play(&mut restored, 20));
        prop_assert_eq!(bits(&world), bits(&restored));
        restored.remove(1);
        prop_assert_ne!(bits(&world), bits(&restored));
    }
}
