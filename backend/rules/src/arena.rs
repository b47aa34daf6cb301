//! Converts between a ruleset's lengths, which are in thousandths, and the bodies of physics.

use carom_physics::{Arena, Body, Contact, Fx, Polygon, PolygonError, Vec2, World};
use carom_protocol::{self as wire, Point};

use crate::{Ruleset, Seat, compiled, limits::MAX_WALLS};

/// The bit of the first of [`compiled::LAYERS`]. The next two constants are bits of that list too.
pub const WALLS: u32 = 1;
pub const SHOTS: u32 = 1 << 1;
pub const SENSORS: u32 = 1 << 3;

/// How far a place may be from the centre on each axis, in thousandths.
const REACH: i32 = 1_000_000;
/// So far ahead, rounding to thousandths turns a heading by under a thousandth of a degree.
const HEADING_DISTANCE: Fx = Fx::from_int(100);
/// Up to this speed, a thousandth of a unit a second, rounding may decide a velocity's direction.
const STOPPED_SPEED: Fx = Fx::per_second(1);

#[derive(Debug, thiserror::Error)]
pub enum ArenaError {
    #[error(transparent)]
    Limit(#[from] carom_physics::LimitError),
    #[error(transparent)]
    Outline(#[from] PolygonError),
}

pub fn vector(point: Point) -> Vec2 {
    Vec2::from_milli(point.x, point.y)
}

pub fn point(vector: Vec2) -> Point {
    let (x, y) = vector.to_milli();
    Point { x, y }
}

/// The nearest point that physics can work with.
pub fn in_reach(x: i32, y: i32) -> Point {
    Point { x: x.clamp(-REACH, REACH), y: y.clamp(-REACH, REACH) }
}

/// The side of the arena at which a seat sits. The order is that of an area's copies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Side {
    #[default]
    Bottom = 0,
    Top = 1,
    Right = 2,
    Left = 3,
}

impl Side {
    pub fn of(layout: Option<&wire::Arena>, seat: Seat, seat_count: usize) -> Self {
        if seat_count == 4 && layout.is_some_and(|layout| layout.four_sides) {
            [Self::Bottom, Self::Right, Self::Top, Self::Left][seat.index()]
        } else {
            [Self::Bottom, Self::Top][seat.index() % 2]
        }
    }

    /// Rulesets write places as they are seen from the bottom. This gives the place that looks the
    /// same from this side.
    pub fn place(self, written: Point) -> Point {
        let Point { x, y } = in_reach(written.x, written.y);
        match self {
            Self::Bottom => Point { x, y },
            Self::Top => Point { x: -x, y: -y },
            Self::Right => Point { x: -y, y: x },
            Self::Left => Point { x: y, y: -x },
        }
    }

    /// How a place looks from this side.
    pub fn sees(self, place: Point) -> Point {
        match self {
            Self::Right => Self::Left.place(place),
            Self::Left => Self::Right.place(place),
            Self::Bottom | Self::Top => self.place(place),
        }
    }
}

/// How many copies of each area the arena has.
pub fn side_count(layout: &wire::Arena) -> u32 {
    if layout.four_sides { 4 } else { 2 }
}

pub fn length(vector: Point) -> i64 {
    let square = |side: i32| u64::from(side.unsigned_abs()).pow(2);
    (square(vector.x) + square(vector.y)).isqrt() as i64
}

/// The distance between two places, which must both be [`in_reach`].
pub fn distance(a: Point, b: Point) -> i32 {
    length(Point { x: a.x - b.x, y: a.y - b.y }) as i32
}

fn corners(area: &wire::Area) -> (Point, Point) {
    (area.min.unwrap_or_default(), area.max.unwrap_or_default())
}

pub fn is_box(area: &wire::Area) -> bool {
    let (min, max) = corners(area);
    min.x <= max.x && min.y <= max.y && [min, max].iter().all(|&at| at == in_reach(at.x, at.y))
}

pub fn middle(area: &wire::Area) -> Point {
    let (min, max) = corners(area);
    Point { x: min.x.midpoint(max.x), y: min.y.midpoint(max.y) }
}

/// The point of the area that is nearest to `place`.
pub fn clamp(area: &wire::Area, place: Point) -> Point {
    let (min, max) = corners(area);
    Point { x: place.x.clamp(min.x, max.x), y: place.y.clamp(min.y, max.y) }
}

/// A world with only the arena's walls. Their ids count down from `u32::MAX`, clear of entities'
/// ids.
pub fn empty_world(layout: &wire::Arena, physics: &compiled::Physics) -> Result<World, ArenaError> {
    let (min, max) = corners(&layout.bounds.unwrap_or_default());
    let restitution = Fx::from_milli(physics.bounce);
    let mut world = World::new(Arena {
        gravity: Fx::per_second_squared(physics.gravity),
        restitution,
        layers: WALLS,
        ..Arena::new(vector(min), vector(max))
    })?;
    for (index, wall) in layout.walls.iter().enumerate() {
        let (min, max) = corners(wall);
        let wall = Body::wall(u32::MAX - index as u32, vector(min), vector(max));
        world.add(Body { restitution, layers: WALLS, ..wall })?;
    }
    for (index, outline) in (layout.walls.len()..).zip(&layout.outlines) {
        let polygon = polygon(outline)?;
        let wall = Body::circle(u32::MAX - index as u32, Vec2::ZERO, Fx::ONE);
        world.add_polygon(&polygon, Body { restitution, layers: WALLS, ..wall })?;
    }
    Ok(world)
}

/// What [`empty_world`] is charged for checking outlines, which compares each side with every other.
pub fn outlines_work(layout: &wire::Arena) -> u64 {
    let sides = layout.outlines.iter().map(|outline| outline.points.len() as u64);
    sides.map(|sides| sides * (crate::work::OUTLINE_SIDE + sides)).sum()
}

fn polygon(outline: &wire::Outline) -> Result<Polygon, PolygonError> {
    Polygon::new(&outline.points.iter().copied().map(vector).collect::<Vec<_>>())
}

impl Ruleset {
    /// Checks that an outline is a segment or a convex shape, as a wall's must be.
    pub fn check_outline(outline: &wire::Outline) -> Result<(), PolygonError> {
        polygon(outline).map(drop)
    }
}

/// A place straight ahead of a projectile as it leaves a wall. If the wall stopped it dead, that is
/// straight out from the wall.
pub fn heading_after(bounce: &Contact) -> Point {
    let is_stopped = bounce.velocity.is_within(Vec2::ZERO, STOPPED_SPEED);
    // Walls have the highest ids, so the normal points towards the projectile.
    let direction = if is_stopped { bounce.normal } else { bounce.velocity };
    let ahead = point(bounce.centre + direction.with_length(HEADING_DISTANCE));
    in_reach(ahead.x, ahead.y)
}

pub fn is_wall(body: u32) -> bool {
    body > u32::MAX - MAX_WALLS as u32
}

pub fn body(printed: &compiled::Body, id: u32, place: Point) -> Body {
    Body {
        mass: (printed.mass != 0).then(|| Fx::from_milli(printed.mass)),
        restitution: Fx::from_milli(printed.bounce),
        friction: Fx::per_second_squared(printed.friction),
        sensor: printed.sensor,
        layers: printed.layer,
        mask: !printed.passes,
        ..Body::circle(id, vector(place), Fx::from_milli(printed.radius))
    }
}
