//! One tick: every contact is predicted, and they are resolved in time order.
//!
//! Between contacts, bodies move in straight lines, so there are no substeps. A body's position is
//! brought up to date only when it touches something, and then only its own touches are predicted
//! again. A body that has run out of contacts waits where it is, so it can never pass through
//! another.

mod predict;
mod resolve;
mod slopes;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use self::slopes::WallProgress;
use crate::broad::{BroadPhase, SweptBox};
use crate::gap::{Gap, Polygons};
use crate::sweep::SKIN;
use crate::{Arena, Body, Contact, ContactKind, Fx, Meter, Vec2, forces, work};

/// What is known of a body only during the tick.
#[derive(Clone, Copy, Default)]
struct BodyProgress {
    /// The time at which the body was at its `position`.
    since: Fx,
    /// The body's height and its rate of climb as the tick began.
    first_climb: (Fx, Fx),
    /// How often the body has changed course. A prediction from before the last change is stale.
    course: u32,
    quiet_contacts: u32,
    /// Whether the body moves no further in this tick. It keeps its velocity.
    waiting: bool,
}

/// A touch that will happen unless either body changes course first. The earliest sorts first,
/// and then the one with the lowest ids.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PredictedTouch {
    time: Fx,
    a: usize,
    /// The other body, or `None` for the edge.
    b: Option<usize>,
    courses: (u32, u32),
    kind: ContactKind,
    away: Vec2,
}

impl PredictedTouch {
    fn bodies(&self) -> impl Iterator<Item = usize> + use<> {
        [Some(self.a), self.b].into_iter().flatten()
    }
}

/// What a tick leaves behind.
pub(crate) struct TickResult {
    pub contacts: Vec<Contact>,
    /// Whether nothing is moving or waiting, apart from falling bodies that have barely stirred.
    pub calm: bool,
    /// Whether a body is sliding freely on a slope, where it may yet gather speed.
    pub sliding: bool,
}

struct Tick<'a> {
    arena: &'a Arena,
    meter: &'a Meter,
    bodies: &'a mut [Body],
    polygons: &'a Polygons,
    passing: &'a mut Vec<(u32, u32)>,
    progress: Vec<BodyProgress>,
    /// One for each body, or none at all in a world with no polygons.
    walls: Vec<WallProgress>,
    broad: BroadPhase,
    predicted: BinaryHeap<Reverse<PredictedTouch>>,
    now: Fx,
    contacts: Vec<Contact>,
    /// The index in `contacts` of the first contact at the present instant.
    first_of_instant: usize,
    out_of_contacts: bool,
    quiet_contacts: u32,
}

/// Advances `bodies`, which are in id order, by a tick. `passing` holds, in order, the pairs of
/// ids that are inside each other and have been reported.
pub(crate) fn run(
    arena: &Arena,
    bodies: &mut [Body],
    polygons: &Polygons,
    passing: &mut Vec<(u32, u32)>,
    meter: &Meter,
) -> TickResult {
    meter.charge(work::TICK + bodies.len() as u64 * work::BODY_IN_TICK);
    for body in bodies.iter_mut() {
        forces::accelerate(body, arena);
    }
    let start_of_tick = |body: &Body| BodyProgress {
        first_climb: (body.position.y, body.velocity.y),
        ..BodyProgress::default()
    };
    let swept = |body: &Body| SweptBox::of(body.position, body.velocity, body.shape.extent());
    let (progress, swept_boxes) =
        (bodies.iter().map(start_of_tick).collect(), bodies.iter().map(swept).collect());
    let walls =
        if polygons.is_empty() { Vec::new() } else { vec![WallProgress::default(); bodies.len()] };
    let mut tick = Tick {
        arena,
        meter,
        bodies,
        polygons,
        passing,
        progress,
        walls,
        broad: BroadPhase::new(arena, swept_boxes),
        predicted: BinaryHeap::new(),
        now: Fx::ZERO,
        contacts: Vec::new(),
        first_of_instant: 0,
        out_of_contacts: false,
        quiet_contacts: 0,
    };
    tick.predict_all();
    while let Some(Reverse(next)) = tick.predicted.pop()
        && !meter.is_exhausted()
    {
        if next.courses == tick.courses(next.a, next.b) {
            tick.resolve(&next);
        }
    }
    if !meter.charge(tick.passing.len() as u64 * work::NEAR_PAIR) {
        return TickResult { contacts: Vec::new(), calm: false, sliding: false };
    }
    tick.finish()
}

impl Tick<'_> {
    fn finish(mut self) -> TickResult {
        self.now = Fx::ONE;
        let (mut calm, mut ignoring) = (true, false);
        for index in 0..self.bodies.len() {
            if self.progress[index].since == Fx::ZERO && self.progress[index].course == 0 {
                let body = &mut self.bodies[index];
                body.position += body.velocity;
                self.progress[index].since = Fx::ONE;
            } else {
                self.catch_up(index);
            }
            ignoring |= self.bodies[index].ignores.is_some();
            calm &= self.finish_body(index);
        }
        if ignoring {
            for index in 0..self.bodies.len() {
                self.stop_ignoring_if_apart(index);
            }
        }
        let (bodies, polygons, meter) = (&*self.bodies, self.polygons, self.meter);
        self.passing.retain(|&(a, b)| match (index_of(bodies, a), index_of(bodies, b)) {
            (Some(a), Some(b)) => {
                Gap::between(&bodies[a], &bodies[b], polygons, meter).is_within(SKIN)
            }
            _ => false,
        });
        calm &= self.arena.gravity == Fx::ZERO || self.contacts.is_empty();
        let sliding = (0..self.walls.len()).any(|index| self.slides_freely(index));
        TickResult { contacts: self.contacts, calm, sliding }
    }

    /// Ends a body's tick, and says whether it is calm.
    #[inline]
    fn finish_body(&mut self, index: usize) -> bool {
        let (body, flight) = (&mut self.bodies[index], &self.progress[index]);
        if !self.arena.pulls(body) {
            return body.velocity == Vec2::ZERO && !flight.waiting;
        }
        let (height, climb_rate) = flight.first_climb;
        let climbed = body.position.y - height;
        if flight.course > 0 {
            forces::refund_gravity(body, self.arena.gravity, climb_rate, climbed);
            if !self.walls.get(index).is_some_and(|walls| walls.slid) {
                forces::rub(body);
            }
        }
        climbed.abs().max(body.velocity.x.abs()) <= self.arena.gravity.abs().halved()
    }

    #[inline]
    fn courses(&self, a: usize, b: Option<usize>) -> (u32, u32) {
        (self.progress[a].course, b.map_or(0, |b| self.progress[b].course))
    }

    #[inline]
    fn velocity(&self, index: usize) -> Vec2 {
        if self.progress[index].waiting { Vec2::ZERO } else { self.bodies[index].velocity }
    }

    #[inline]
    fn position(&self, index: usize) -> Vec2 {
        self.bodies[index].position
            + self.velocity(index).part(self.now - self.progress[index].since)
    }

    #[inline]
    fn gap(&self, a: usize, b: usize) -> Gap<'_> {
        let (a, b) = ((&self.bodies[a], self.position(a)), (&self.bodies[b], self.position(b)));
        Gap::new(a, b, self.polygons, self.meter)
    }

    /// Moves a body to where it is now.
    #[inline]
    fn catch_up(&mut self, index: usize) {
        if self.velocity(index) != Vec2::ZERO {
            let position = self.position(index);
            self.bodies[index].position = self.arena.confine(&self.bodies[index], position);
        }
        self.progress[index].since = self.now;
    }

    #[inline]
    fn stop_ignoring_if_apart(&mut self, index: usize) {
        if let Some(id) = self.bodies[index].ignores
            && index_of(self.bodies, id).is_none_or(|other| !self.gap(index, other).is_within(SKIN))
        {
            self.bodies[index].ignores = None;
        }
    }
}

pub(crate) fn index_of(bodies: &[Body], id: u32) -> Option<usize> {
    bodies.binary_search_by_key(&id, |body| body.id).ok()
}
