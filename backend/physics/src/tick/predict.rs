//! Predicts the touches in the rest of the tick.

use std::cmp::Reverse;
use std::mem;

use super::{PredictedTouch, Tick};
use crate::broad::SweptBox;
use crate::sweep::{self, Touch};
use crate::{ContactKind, Fx, Vec2, work};

impl Tick<'_> {
    pub(super) fn predict_all(&mut self) {
        let near_edge = (0..self.bodies.len()).filter(|&index| self.broad.is_near_edge(index));
        let mut touches = Vec::with_capacity(self.bodies.len() / 4);
        touches.extend(near_edge.filter_map(|index| self.touch_with_edge(index)).map(Reverse));
        self.broad.visit_pairs(|a, b| touches.extend(self.touch_between(a, b).map(Reverse)));
        self.predicted = touches.into();
    }

    /// Invalidates the predictions for bodies that have just changed course, and makes new ones.
    pub(super) fn change_course(&mut self, changed: [Option<usize>; 2]) {
        for index in changed.into_iter().flatten() {
            if !self.meter.charge(work::NEW_COURSE) {
                return;
            }
            self.stop_ignoring_if_apart(index);
            let (body, travel) =
                (&self.bodies[index], self.velocity(index).part(Fx::ONE - self.now));
            self.broad.update(index, SweptBox::of(body.position, travel, body.shape.extent()));
            self.progress[index].course += 1;
        }
        let mut predicted = mem::take(&mut self.predicted);
        for index in changed.into_iter().flatten() {
            if self.broad.is_near_edge(index) {
                predicted.extend(self.touch_with_edge(index).map(Reverse));
            }
            self.broad.visit_near(index, |other| {
                if Some(other) != changed[0]
                    && let Some(touch) = self.touch_between(index.min(other), index.max(other))
                {
                    predicted.push(Reverse(touch));
                }
            });
        }
        self.predicted = predicted;
    }

    fn touch_with_edge(&self, index: usize) -> Option<PredictedTouch> {
        let (body, velocity) = (&self.bodies[index], self.velocity(index));
        let room = self.arena.room_for(body);
        let touch = sweep::leave_box(room, body.position, velocity, Fx::ONE - self.now)?;
        Some(self.predicted(index, None, ContactKind::Bounce, touch))
    }

    fn touch_between(&self, a: usize, b: usize) -> Option<PredictedTouch> {
        if !self.meter.charge(work::NEAR_PAIR) {
            return None;
        }
        let (first, second) = (&self.bodies[a], &self.bodies[b]);
        let kind = first.meeting(second)?;
        let velocity = self.velocity(a) - self.velocity(b);
        let needless = match kind {
            ContactKind::Bounce => velocity == Vec2::ZERO,
            _ if first.mass.is_none() && second.mass.is_none() => true,
            _ => self.passing.binary_search(&(first.id, second.id)).is_ok(),
        };
        if needless {
            return None;
        }
        let gap = self.gap(a, b);
        let touch = if kind != ContactKind::Bounce && gap.is_within(Fx::ZERO) {
            Touch { after: Fx::ZERO, away: gap.away() }
        } else {
            gap.sweep(velocity, Fx::ONE - self.now)?
        };
        Some(self.predicted(a, Some(b), kind, touch))
    }

    fn predicted(
        &self,
        a: usize,
        b: Option<usize>,
        kind: ContactKind,
        touch: Touch,
    ) -> PredictedTouch {
        let (time, courses) = (self.now + touch.after, self.courses(a, b));
        PredictedTouch { time, a, b, courses, kind, away: touch.away }
    }
}
