//! Resolves one touch: as a bounce, as a passage, or by waiting for the next tick.

use super::slopes::WallBounce;
use super::{PredictedTouch, Tick};
use crate::limits::{MAX_CONTACTS, MAX_QUIET_CONTACTS, MAX_QUIET_CONTACTS_OF_A_BODY};
use crate::{Contact, ContactKind, Fx, Vec2, work};

/// A closing speed too small to see: 0.01 unit a second.
const INVISIBLE_SPEED: Fx = Fx::per_second(10);

impl Tick<'_> {
    pub(super) fn resolve(&mut self, touch: &PredictedTouch) {
        self.meter.charge(work::TOUCH);
        if touch.time > self.now {
            self.now = touch.time;
            self.first_of_instant = self.contacts.len();
        }
        for index in touch.bodies() {
            self.catch_up(index);
        }
        let (a, b) = (&self.bodies[touch.a], touch.b.map(|b| &self.bodies[b]));
        let contact = Contact::new(a, b, touch.kind, touch.away, self.polygons, self.meter);
        match touch.b {
            Some(b) if touch.kind != ContactKind::Bounce => {
                self.pass(touch, (contact.a, self.bodies[b].id), contact);
            }
            _ => self.bounce(touch, contact),
        }
    }

    fn pass(&mut self, touch: &PredictedTouch, ids: (u32, u32), contact: Contact) {
        let Err(place) = self.passing.binary_search(&ids) else { return };
        if self.contacts.len() == MAX_CONTACTS {
            return self.wait(touch);
        }
        self.passing.insert(place, ids);
        self.report(touch, contact);
        self.change_course_of(touch, |tick, index| tick.bodies[index].is_spent());
    }

    fn bounce(&mut self, touch: &PredictedTouch, mut contact: Contact) {
        let leaning_speed = self.leaning_speed(touch);
        let leaning = contact.speed <= leaning_speed;
        let quiet = (leaning || self.is_repeat(&contact)) && !self.counts_hits(touch);
        let crowding = touch.bodies().map(|index| self.progress[index].quiet_contacts).max();
        let crowding = crowding.unwrap_or(0);
        let over_budget = if quiet {
            crowding == MAX_QUIET_CONTACTS_OF_A_BODY || self.quiet_contacts == MAX_QUIET_CONTACTS
        } else {
            self.contacts.len() == MAX_CONTACTS
        };
        // A heap in a funnel jams anew in every tick, so a blow that waited for it would never land.
        // Recorded matches, which have no polygons, depend on that wait.
        let waits_for_others = quiet || self.polygons.is_empty();
        if over_budget
            || (waits_for_others && touch.bodies().any(|index| self.progress[index].waiting))
        {
            if quiet {
                self.stop_jammed(touch);
            }
            return self.wait(touch);
        }

        let (a, b) = (&self.bodies[touch.a], touch.b.map(|b| &self.bodies[b]));
        let against_a_wall = a.mass.is_none() || b.is_none_or(|b| b.mass.is_none());
        let restitution = if quiet && contact.speed <= INVISIBLE_SPEED && !against_a_wall {
            // In a cluster, inelastic bounces would halve the closing speeds for ever. An elastic
            // one parts the bodies.
            Fx::ONE
        } else if quiet && (leaning || crowding >= MAX_QUIET_CONTACTS_OF_A_BODY / 2) {
            Fx::ZERO
        } else {
            a.restitution.min(b.map_or(self.arena.restitution, |b| b.restitution))
        };
        let (mover, normal) = match touch.b {
            Some(b) if a.mass.is_none() => (b, -contact.normal),
            _ => (touch.a, contact.normal),
        };
        for (index, velocity) in touch.bodies().zip(contact.rebound(a, b, restitution)) {
            self.bodies[index].velocity = velocity;
            self.progress[index].quiet_contacts +=
                u32::from(quiet && self.bodies[index].mass.is_some());
        }
        if against_a_wall && !self.polygons.is_empty() {
            self.settle_against_wall(&WallBounce {
                index: mover,
                normal,
                is_polygon: touch.bodies().any(|index| self.bodies[index].shape.is_polygon()),
                is_dead: restitution == Fx::ZERO,
                leaning_speed: (quiet && leaning).then_some(leaning_speed),
                climb_rate_before: contact.velocity.y,
            });
        }
        if quiet {
            self.quiet_contacts += 1;
        } else {
            contact.velocity = self.bodies[mover].velocity;
            self.report(touch, contact);
        }
        self.change_course_of(touch, |tick, index| {
            tick.bodies[index].mass.is_some() || tick.bodies[index].is_spent()
        });
    }

    /// The closing speed that a tick or two of forces can cause between bodies that already touch.
    /// Up to this speed one body is leaning on the other, and not hitting it.
    fn leaning_speed(&self, touch: &PredictedTouch) -> Fx {
        let gravity = self.arena.gravity.abs();
        let friction = |index: usize| self.bodies[index].friction;
        let mut speed = INVISIBLE_SPEED + touch.bodies().map(friction).max().unwrap_or_default();
        if touch.bodies().any(|index| self.arena.pulls(&self.bodies[index])) {
            speed += gravity + gravity;
        }
        speed
    }

    /// Whether the same touch has been reported at this instant, as when a body is wedged.
    fn is_repeat(&self, contact: &Contact) -> bool {
        self.contacts[self.first_of_instant..].iter().any(|earlier| {
            (earlier.a, earlier.b) == (contact.a, contact.b)
                && (contact.b.is_some() || earlier.normal == contact.normal)
        })
    }

    fn counts_hits(&self, touch: &PredictedTouch) -> bool {
        touch
            .bodies()
            .zip(self.opposite_layers(touch))
            .any(|(index, layers)| self.bodies[index].counts_hits_on(layers))
    }

    /// The layers of what each of the two touched.
    fn opposite_layers(&self, touch: &PredictedTouch) -> [u32; 2] {
        [touch.b.map_or(self.arena.layers, |b| self.bodies[b].layers), self.bodies[touch.a].layers]
    }

    fn report(&mut self, touch: &PredictedTouch, contact: Contact) {
        for (index, layers) in touch.bodies().zip(self.opposite_layers(touch)) {
            self.bodies[index].count_hit(contact.kind, layers);
        }
        self.contacts.push(contact);
    }

    /// Stops falling bodies that are jammed in a heap, which would otherwise jitter for ever.
    fn stop_jammed(&mut self, touch: &PredictedTouch) {
        for index in touch.bodies() {
            if self.arena.pulls(&self.bodies[index]) {
                self.bodies[index].velocity = Vec2::ZERO;
            }
        }
    }

    /// Holds both bodies where they are until the next tick.
    fn wait(&mut self, touch: &PredictedTouch) {
        for index in touch.bodies() {
            self.hold(index);
        }
        if self.contacts.len() == MAX_CONTACTS && !self.out_of_contacts {
            // Every body that has bounced stops at once, so that the next tick goes on exactly
            // where this one left off. Otherwise a heavy body would close in on a light one that
            // waits.
            self.out_of_contacts = true;
            for index in 0..self.bodies.len() {
                if self.progress[index].course > 0 {
                    self.hold(index);
                }
            }
        }
    }

    /// Makes a body wait for the next tick. That happens at most once to each, which is why a tick
    /// always ends.
    fn hold(&mut self, index: usize) {
        if self.bodies[index].can_move() && !self.progress[index].waiting {
            self.catch_up(index);
            self.progress[index].waiting = true;
            self.change_course([Some(index), None]);
        }
    }

    fn change_course_of(&mut self, touch: &PredictedTouch, changed: impl Fn(&Self, usize) -> bool) {
        let pair = [Some(touch.a), touch.b];
        self.change_course(pair.map(|index| index.filter(|&index| changed(self, index))));
    }
}
