//! Falling bodies on walls at an angle.

use super::*;

const GRAVITY: Fx = Fx::per_second_squared(10_000);

fn hillside(chain: &[Vec2], bodies: impl IntoIterator<Item = Body>) -> World {
    let mut world = world_of(Arena { gravity: GRAVITY, ..square(200) }, bodies);
    add_chain(&mut world, chain);
    world
}

/// Lets a ball go on a chain of segments that falls to the right, and gives how far it has slid
/// after 100 ticks, in thousandths.
fn slide(degrees: i32, friction: Fx) -> (i32, World) {
    let turned = |x, y| Vec2::from_milli(x, y).rotated(-degrees * 1_000);
    let chain: Vec<_> = (-1..40).map(|step| turned(step * 700, 0)).collect();
    let start = turned(0, 500);
    let mut world = hillside(&chain, [Body { friction, position: start, ..ball(1, 0, 0) }]);
    assert_eq!(play(&mut world, 100), [], "leaning is not reported");
    ((world.body(1).unwrap().position - start).length().to_milli(), world)
}

fn pull_along(degrees: i32) -> Fx {
    Vec2::new(GRAVITY, Fx::ZERO).rotated(degrees * 1_000).y
}

#[test]
fn a_ball_slides_down_a_slope_at_g_sin_theta_less_its_friction() {
    for degrees in [1, 5, 30, 45, 80] {
        for friction in [Fx::ZERO, pull_along(degrees) * milli(750)] {
            // Semi-implicit Euler covers 1 + 2 + … + 100 times the acceleration.
            let expected = ((pull_along(degrees) - friction) * Fx::from_int(5_050)).to_milli();
            let (slid, _) = slide(degrees, friction);
            assert!((slid - expected).abs() <= 2, "{degrees}°: {slid} and not {expected}");
        }
    }
}

#[test]
fn enough_friction_holds_a_ball_still_on_any_slope() {
    for degrees in [1, 30, 60, 85] {
        let (slid, world) = slide(degrees, pull_along(degrees) * milli(1_010));
        assert_eq!((slid, world.is_at_rest()), (0, true), "{degrees}°");
    }
}

#[test]
fn a_dropped_ball_comes_to_rest_at_the_bottom_of_a_valley() {
    for degrees in [10, 20, 30, 45, 60, 85] {
        for restitution in [0, 600].map(milli) {
            let side = Vec2::from_int(90, 0).rotated(degrees * 1_000);
            let dropped =
                Body { restitution, position: Vec2::from_milli(200, 9_000), ..ball(1, 0, 0) };
            let mut world = hillside(&[Vec2::new(-side.x, side.y), Vec2::ZERO, side], [dropped]);

            play(&mut world, 8_000);
            assert!(world.is_at_rest(), "{degrees}°, {restitution}");
            let (x, y) = position(&world, 1);
            let bottom = (Fx::from_int(45) / side.x).to_milli();
            assert!(x.abs() <= 5 && (y - bottom).abs() <= 5, "{degrees}°: ({x}, {y})");
        }
    }
}

#[test]
fn a_ball_comes_to_rest_between_a_slope_and_the_edge() {
    let dropped = Body { restitution: milli(400), ..ball(1, 195, 6) };
    let mut world = hillside(&points(&[(192_000, 6_000), (200_000, 0)]), [dropped]);

    play(&mut world, 2_000);
    assert!(world.is_at_rest());
    assert_eq!(position(&world, 1), (199_500, 1_000));
}

#[test]
fn an_elastic_ball_in_a_valley_never_rises_above_where_it_was_dropped() {
    for x in (-4_000..4_000).step_by(730) {
        let dropped = Body::circle(1, Vec2::from_milli(x, 6_000), milli(500));
        let mut world =
            hillside(&points(&[(-30_000, 17_000), (0, 0), (20_000, 23_000)]), [dropped]);
        for _ in 0..3_000 {
            world.tick();
            assert!(position(&world, 1).1 <= 6_005, "dropped at {x}: {:?}", position(&world, 1));
        }
    }
}

#[test]
fn a_heap_in_a_funnel_falls_asleep() {
    for (rise, friction) in [(9_000, 0), (20_000, 0), (9_000, 2_000), (40_000, 2_000)] {
        let heap = (0..12).map(|id| Body {
            restitution: milli(300),
            friction: Fx::per_second_squared(friction),
            position: Vec2::from_milli(id % 4 * 1_130 - 1_800, 7_000 + id * 400),
            ..ball(id as u32, 0, 0)
        });
        let mut world = hillside(&points(&[(-20_000, rise), (0, 0), (20_000, rise)]), heap);

        play(&mut world, 3_000);
        assert!(world.is_at_rest(), "rise {rise}, friction {friction}");
        assert!((0..12).all(|id| (500..7_000).contains(&position(&world, id).1)));
    }
}
