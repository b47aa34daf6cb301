//! Finding room for a body near where it is wanted.

use crate::gap::{Gap, Polygons};
use crate::limits::MIN_SIZE;
use crate::{Arena, Body, ContactKind, Fx, Meter, Vec2, work};

const DIRECTIONS: i32 = 32;
/// How many times the search halves the distance between a free ring and the one inside it.
const REFINEMENTS: u32 = 24;

/// Searches widening rings, so a nook that is narrower than their spacing may be missed. Each ring
/// is at least an eighth wider than the last, so the largest arena takes about a hundred.
pub(crate) fn nearest_free(
    arena: &Arena,
    bodies: &[Body],
    polygons: &Polygons,
    body: &Body,
    meter: &Meter,
) -> Option<Vec2> {
    let still = Body { position: Vec2::ZERO, velocity: Vec2::ZERO, ..*body };
    if still.check().is_err() || body.shape.is_polygon() || !arena.fits(body) {
        return None;
    }
    let obstacles: Vec<&Body> = bodies
        .iter()
        .filter(|other| other.id != body.id && body.meeting(other) == Some(ContactKind::Bounce))
        .collect();
    let is_free = |at: Vec2| {
        let gap = |other: &Body| Gap::new((body, at), (other, other.position), polygons, meter);
        if meter.is_exhausted() {
            return false;
        }
        let blocker = obstacles.iter().position(|other| gap(other).is_overlap());
        meter.charge(
            work::PLACE_TRIED + blocker.unwrap_or(obstacles.len()) as u64 / work::GAPS_PER_UNIT,
        );
        blocker.is_none()
    };
    let wanted = arena.confine(body, body.position);
    if is_free(wanted) {
        return Some(wanted);
    }

    let along = |direction: Vec2, distance: Fx| arena.confine(body, wanted + direction * distance);
    let directions: Vec<Vec2> =
        (0..DIRECTIONS).map(|turn| Vec2::from_angle(turn * 360_000 / DIRECTIONS)).collect();
    let extent = body.shape.extent();
    let least_step = extent.x.min(extent.y).halved().max(MIN_SIZE);
    let diagonal = (arena.max - arena.min).length();
    let mut inner = Fx::ZERO;
    while inner < diagonal && !meter.is_exhausted() {
        let outer = inner + least_step.max(inner / Fx::from_int(8));
        let free = directions.iter().filter(|&&direction| is_free(along(direction, outer)));
        let drawn_in = free.map(|&direction| {
            let (mut blocked, mut free) = (inner, outer);
            for _ in 0..REFINEMENTS {
                let middle = (blocked + free).halved();
                *if is_free(along(direction, middle)) { &mut free } else { &mut blocked } = middle;
            }
            along(direction, free)
        });
        // Distances are compared in thousandths, so that equally good places tie and the first
        // direction wins.
        if let Some(nearest) = drawn_in.min_by_key(|&at| (at - wanted).length().to_milli()) {
            return Some(nearest);
        }
        inner = outer;
    }
    None
}
