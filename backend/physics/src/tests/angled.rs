//! Segments and polygons, in scenes whose outcome is known.

use super::scenes::energy;
use super::*;
use crate::ContactKind::{Bounce, Pierce, Sensor};
use crate::limits::{MAX_SPEED, MIN_SIZE};
use crate::{LimitError, Meter, PolygonError, Shape};

const DIAGONAL: [(i32, i32); 2] = [(-5_000, -5_000), (5_000, 5_000)];
const DIAMOND: [(i32, i32); 4] = [(2_000, 0), (0, 2_000), (-2_000, 0), (0, -2_000)];

/// A wide arena with one body, and one wall with the id 9.
fn with_wall(wall: &[(i32, i32)], body: Body) -> World {
    let mut world = world_of(square(1_000), [body]);
    add_wall(&mut world, 9, &points(wall));
    world
}

#[test]
fn a_mirror_at_45_degrees_turns_a_ball_by_a_right_angle_from_either_side() {
    for side in [1, -1] {
        // The ids put the ball first in the contact, and then second.
        for (id, order) in [(1, 1), (20, -1)] {
            let mut world = with_wall(&DIAGONAL, moving(ball(id, -3 * side, 0), 4_000 * side, 0));

            let [hit] = world.tick()[..] else { panic!("one contact") };
            assert_eq!(hit.point.to_milli(), (-354 * side, -354 * side));
            assert_eq!(hit.normal.to_milli(), (-707 * side * order, 707 * side * order));
            assert_eq!(hit.speed.to_milli(), 2_828);
            assert_eq!(hit.centre.to_milli(), (-707 * side, 0));
            assert_eq!(hit.velocity.to_milli(), (0, 4_000 * side));
            assert_eq!(position(&world, id), (-707 * side, 1_707 * side));
        }
    }
}

#[test]
fn a_wall_gives_back_its_share_of_the_closing_speed() {
    let mut world = world_of(square(50), [moving(ball(1, -3, 0), 4_000, 0)]);
    let soft = Body { restitution: milli(500), ..ball(9, 0, 0) };
    world.add_polygon(&Polygon::new(&points(&DIAGONAL)).unwrap(), soft).unwrap();

    assert_eq!(world.tick()[0].velocity.to_milli(), (1_000, 3_000));
}

#[test]
fn a_ball_bounces_off_a_corner_as_off_a_point() {
    let mut clockwise = DIAMOND;
    clockwise.reverse();
    for wall in [&DIAMOND[..], &clockwise, &[(-2_000, 0), (3_000, 0)]] {
        let start = Body { position: Vec2::from_milli(-4_000, 300), ..ball(1, 0, 0) };
        let mut world = with_wall(wall, moving(start, 2_500, 0));

        let [hit] = world.tick()[..] else { panic!("one contact") };
        assert_eq!((hit.point.to_milli(), hit.normal.to_milli()), ((-2_000, 0), (-800, 600)));
        assert_eq!(hit.velocity.to_milli(), (-700, 2_400));
    }
}

#[test]
fn a_ball_that_clears_a_corner_by_a_thousandth_flies_on() {
    for (height, contacts) in [(2_501, 0), (2_499, 1)] {
        let start = Body { position: Vec2::from_milli(-4_000, height), ..ball(1, 0, 0) };
        assert_eq!(with_wall(&DIAMOND, moving(start, 9_000, 0)).tick().len(), contacts);
    }
}

#[test]
fn a_box_bounces_with_its_corner_off_a_side_and_with_its_side_off_a_corner() {
    let block = |y| Body::block(1, Vec2::from_milli(-4_000, y), Vec2::from_milli(500, 250));

    let hit = with_wall(&DIAMOND, moving(block(1_000), 4_000, 0)).tick()[0];
    assert_eq!((hit.point.to_milli(), hit.velocity.to_milli()), ((-1_250, 750), (0, 4_000)));
    let hit = with_wall(&DIAMOND, moving(block(100), 4_000, 0)).tick()[0];
    assert_eq!((hit.point.to_milli(), hit.velocity.to_milli()), ((-2_000, 0), (-4_000, 0)));
}

#[test]
fn a_shared_corner_is_hit_once_and_lets_nothing_through() {
    for rise in [-3_000, 0] {
        let speck = Body::circle(1, Vec2::from_int(0, 7), MIN_SIZE);
        let mut world = world_of(square(99), [moving(speck, 0, -50_000)]);
        add_chain(&mut world, &points(&[(-4_000, rise), (0, 0), (4_000, rise)]));

        assert_eq!(world.tick().len(), 1);
        assert_eq!(velocity(&world, 1), Vec2::new(Fx::ZERO, MAX_SPEED));
    }
}

#[test]
fn a_body_slides_over_the_seams_of_a_straight_chain() {
    let chain: Vec<_> = (-20..20).map(|step| (step * 1_200, step * 900)).collect();
    let circle = Body::circle(1, Vec2::from_milli(-300, 400), milli(500));
    let block = Body::block(1, Vec2::from_milli(-300, 400), Vec2::from_milli(300, 400));
    for body in [circle, block] {
        let mut world =
            world_of(square(99), [Body { hits_left: Some(1), ..moving(body, 1_600, 1_200) }]);
        add_chain(&mut world, &points(&chain));

        assert_eq!(play(&mut world, 10), []);
        assert_eq!(position(&world, 1), (15_700, 12_400));
    }
}

/// Unfolding the wedge shows that a ray meets its sides once for each of its angles in 180°.
#[test]
fn a_ball_comes_back_out_of_a_wedge_after_as_many_bounces_as_its_angle_goes_into_180() {
    for angle in [50_000, 17_000, 7_000, 1_100] {
        let start = Vec2::from_milli(300_000, 900);
        let mut world =
            world_of(square(999), [moving(Body::circle(1, start, milli(50)), -9_000, 0)]);
        let side = Vec2::from_int(900, 0);
        add_chain(&mut world, &[side, Vec2::ZERO, side.rotated(angle)]);
        let first = energy(&world);

        assert_eq!(play(&mut world, 70).len() as i32, 180_000 / angle);
        assert!(velocity(&world, 1).x > Fx::ZERO);
        assert!((energy(&world) - first).abs() < first / 1_000_000);
    }
}

#[test]
fn a_dead_ball_stops_where_it_fills_an_acute_wedge() {
    let clay = Body { restitution: Fx::ZERO, ..moving(ball(1, 90, 0), -50_000, 100) };
    let mut world = world_of(square(200), [clay]);
    add_chain(&mut world, &points(&[(100_000, 1_000), (0, 0), (100_000, -1_000)]));

    assert_eq!(play(&mut world, 2).len(), 3);
    assert!(world.is_at_rest());
    assert_eq!(position(&world, 1), (50_002, 0));
}

#[test]
fn a_ball_wedged_in_a_slanting_corridor_slides_on() {
    let mut world = world_of(square(99), [moving(ball(1, 0, 0), 1_000, 0)]);
    add_wall(&mut world, 8, &points(&[(-4_300, -2_600), (39_700, 30_400)]));
    add_wall(&mut world, 9, &points(&[(-3_700, -3_400), (40_300, 29_600)]));

    play(&mut world, 10);
    assert_eq!(velocity(&world, 1).to_milli(), (640, 480));
    assert!(position(&world, 1).0 >= 5_760);
}

#[test]
fn the_slowest_ball_never_creeps_through_a_segment() {
    let speck = Body::circle(1, Vec2::from_milli(-15, 0), MIN_SIZE);
    let velocity = Vec2::new(Fx::from_bits(1_000), Fx::ZERO);
    let mut world = with_wall(&DIAGONAL, Body { velocity, ..speck });

    play(&mut world, 80_000);
    let end = world.body(1).unwrap().position;
    assert!(end.x < end.y, "{end:?}");
}

#[test]
fn a_spent_shot_stays_at_the_wall_and_reports_where_it_would_have_gone() {
    let shot = moving(ball(1, -3, 0), 4_000, 0);
    for shot in [Body { hits_left: Some(1), ..shot }, Body { stops_on: 1, ..shot }] {
        let mut world = with_wall(&DIAGONAL, shot);

        assert_eq!(world.tick()[0].velocity.to_milli(), (0, 4_000));
        assert!(world.body(1).unwrap().is_spent());
        assert_eq!(position(&world, 1), (-707, 0));
    }
}

#[test]
fn a_bounce_off_the_edge_or_a_box_gives_the_centre_and_the_new_velocity_too() {
    let wall = Body::wall(0, Vec2::from_int(-3, -9), Vec2::from_int(-2, 9));
    let mut world = world_of(square(5), [wall, moving(ball(1, 0, 0), 12_000, 1_200)]);

    let hits = world.tick();
    let seen: Vec<_> =
        hits.iter().map(|it| (it.centre.to_milli(), it.velocity.to_milli())).collect();
    assert_eq!(seen, [((4_500, 450), (-12_000, 1_200)), ((-1_500, 1_050), (12_000, 1_200))]);
}

#[test]
fn passing_through_a_polygon_is_reported_once_at_any_speed() {
    let (shot, wall) = (ball(1, -5, 0), ball(9, 0, 0));
    for (shot, wall, kind) in [
        (Body { pierces: 1, ..shot }, wall, Pierce),
        (Body { sensor: true, ..shot }, wall, Sensor),
        (shot, Body { sensor: true, ..wall }, Sensor),
    ] {
        for (speed, ticks) in [(100, 100), (10_000, 1)] {
            let mut world = world_of(square(50), [moving(shot, speed, 0)]);
            world.add_polygon(&Polygon::new(&points(&DIAMOND)).unwrap(), wall).unwrap();

            let [hit] = play(&mut world, ticks)[..] else { panic!("one contact") };
            assert_eq!((hit.kind, hit.point.to_milli()), (kind, (-2_000, 0)));
            assert_eq!(position(&world, 1), (5_000, 0));
        }
    }
}

#[test]
fn halting_counts_only_bodies_inside_the_outline_as_reported() {
    let sensor = |id, x, y| Body { sensor: true, ..ball(id, x, y) };
    let mut world = with_wall(&DIAMOND, sensor(1, 0, 0));
    world.add(sensor(2, 2, 2)).unwrap();
    world.halt();
    world.set_velocity(2, Vec2::from_milli(-700, -700));

    assert_eq!(world.tick().iter().map(|hit| (hit.a, hit.b)).collect::<Vec<_>>(), [(2, Some(9))]);
}

#[test]
fn a_ball_that_starts_inside_a_polygon_may_leave_but_goes_no_deeper() {
    let start = Body { position: Vec2::from_milli(800, 600), ..ball(1, 0, 0) };
    assert_eq!(with_wall(&DIAMOND, moving(start, 1_000, 0)).tick(), []);

    let hit = with_wall(&DIAMOND, moving(start, -1_000, 0)).tick()[0];
    assert_eq!(
        (hit.kind, hit.point, hit.velocity.to_milli()),
        (Bounce, start.position, (0, 1_000))
    );
}

#[test]
fn room_is_found_beside_the_outline_and_not_its_bounding_box() {
    let world = with_wall(&DIAMOND, ball(1, 50, 50));
    let free = |x, y| {
        let wanted = Body { position: Vec2::from_milli(x, y), ..ball(2, 0, 0) };
        world.nearest_free(&wanted).unwrap().to_milli()
    };
    assert_eq!(free(1_500, 1_500), (1_500, 1_500));
    assert_eq!(free(500, 500), (1_354, 1_354));
}

#[test]
fn a_polygon_can_be_placed_and_removed_but_not_copied() {
    let mut world = with_wall(&DIAGONAL, moving(ball(1, -3, 0), 9_000, 0));
    world.place(9, Vec2::from_int(2, 0));
    assert_eq!(world.clone().tick()[0].centre.to_milli(), (1_293, 0));
    assert!(!world.push(9, Vec2::from_int(1, 0)));

    let twin = world.add_polygon(&Polygon::new(&points(&DIAMOND)).unwrap(), ball(9, 0, 0));
    assert_eq!(twin, Err(LimitError::DuplicateId(9)));
    let wall = world.remove(9).unwrap();
    assert_eq!(world.add(wall), Err(LimitError::PolygonWithoutPoints(9)));
    assert_eq!(world.nearest_free(&wall), None);
    assert_eq!(world, world_of(square(1_000), [moving(ball(1, -3, 0), 9_000, 0)]));
}

#[test]
fn each_side_of_a_near_polygon_is_charged() {
    let work = |sides: i32| {
        let corner = |at| Vec2::from_int(5, 0).rotated(at * 360_000 / sides);
        let mut world = world_of(square(50), [moving(ball(1, 5, 5), 10, 0)]);
        add_wall(&mut world, 9, &(0..sides).map(corner).collect::<Vec<_>>());
        let (tick, search) = (Meter::unlimited(), Meter::unlimited());
        world.nearest_free_metered(&ball(2, -5, -5), &search);
        world.tick_metered(&tick);
        (tick.spent(), search.spent())
    };
    assert_eq!((work(16).0 - work(4).0, work(16).1 - work(4).1), (36, 12));
}

#[test]
fn a_polygon_makes_no_body_larger() {
    assert_eq!(size_of::<Shape>(), size_of::<(u64, Vec2)>());
}

#[test]
fn bad_outlines_are_refused_with_the_cause() {
    use PolygonError::*;
    let refusal = |list: &[(i32, i32)]| Polygon::new(&points(list)).err();
    let (a, b, c, d) = ((0, 0), (4_000, 0), (4_000, 4_000), (0, 4_000));

    assert_eq!(refusal(&[a]), Some(PointCount(1)));
    assert_eq!(refusal(&[a; 17]), Some(PointCount(17)));
    assert_eq!(refusal(&[a, (0, -1_000_001)]), Some(TooFar(2)));
    assert_eq!(refusal(&[a, (9, 0)]), Some(TooClose(1, 2)));
    assert_eq!(refusal(&[a, b, c, a]), Some(TooClose(4, 1)));
    assert_eq!(refusal(&[a, (100, 300), (700, 2_100), b]), Some(InLine(2)));
    assert_eq!(refusal(&[a, (1_000, 1_000), c]), Some(InLine(1)));
    assert_eq!(refusal(&[a, c, b, d]), Some(CrossesItself));
    assert_eq!(refusal(&[a, b, c, a, b, c]), Some(CrossesItself));
    assert_eq!(
        refusal(&[a, (2_000, 6_000), b, (-1_000, 4_000), (5_000, 4_000)]),
        Some(CrossesItself)
    );
    assert_eq!(refusal(&[a, b, c, (2_000, 3_999), d]), Some(Concave(4)));
    assert_eq!(refusal(&[d, (2_000, 3_999), c, b, a]), Some(Concave(2)));
    assert_eq!(refusal(&[a, b, c, (2_000, 4_001), d]), None);
    for x in 0..100 {
        assert_eq!(refusal(&[(x, 0), (x + 6, 8)]), None, "the shortest side, from {x}");
    }
    assert!(Concave(4).to_string().contains("concave at point 4"));
}
