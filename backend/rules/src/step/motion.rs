//! Bodies in the arena. A world exists only while something moves; at rest, a body is a position.

use carom_physics::{Body, Contact, Shape, World};
use carom_protocol::{EventKind, Point};

use super::{Note, Run, story::Glimpse};
use crate::{
    Ruleset, Seat, State, arena,
    compiled::Event,
    nodes::{ABSENT, NodeId},
    state::{EntityId, Flight, Happening, Job, Scope, Zone},
};

impl State {
    fn body(&self, rules: &Ruleset, id: EntityId, place: Point) -> Option<Body> {
        let printed = rules.card(self[id].card?).body.as_ref()?;
        Some(arena::body(printed, self[id].arrival, place))
    }

    fn world_at_rest(&self, rules: &Ruleset) -> Option<World> {
        let mut world =
            arena::empty_world(rules.catalogue().arena.as_ref()?, &rules.compiled.physics).ok()?;
        for id in self.oldest_first(|entity| entity.zone == Zone::Board) {
            if let Some(body) = self[id].position.and_then(|place| self.body(rules, id, place)) {
                // Bodies were checked on loading, and the board holds fewer than a world does.
                world.add(body).ok()?;
            }
        }
        world.halt();
        Some(world)
    }

    /// Puts entities where their bodies have got to.
    fn follow(&mut self, world: &World) {
        for entity in
            self.entities.iter_mut().filter(|it| matches!(it.zone, Zone::Board | Zone::Air))
        {
            if let Some(body) = world.body(entity.arrival) {
                entity.position = Some(arena::point(body.position));
            }
        }
    }

    fn with_body(&self, body: u32) -> Option<EntityId> {
        let mut placed = self.all().filter(|(_, it)| matches!(it.zone, Zone::Board | Zone::Air));
        placed.find(|(_, entity)| entity.arrival == body).map(|(id, _)| id)
    }
}

impl Run<'_> {
    /// The moving world, which is built if all was at rest.
    pub(super) fn flight(&mut self) -> Option<&mut Flight> {
        if self.state.flight.is_none() {
            let world = self.state.world_at_rest(self.rules)?;
            self.state.flight = Some(Box::new(Flight { world, riders: Vec::new() }));
        }
        self.state.flight.as_deref_mut()
    }

    /// Where the entity would stand, as near to `wanted` (or else to the seat's hero) as it can.
    /// The outer None is an arena with no room, and the inner an entity with no body.
    pub(super) fn free_place(
        &self,
        id: EntityId,
        seat: Seat,
        wanted: Option<Point>,
    ) -> Option<Option<Point>> {
        let bounds = self.rules.catalogue().arena.as_ref().and_then(|layout| layout.bounds);
        let wanted = wanted.unwrap_or(arena::facing(seat, self.rules.compiled.physics.hero));
        let body = bounds
            .and_then(|bounds| self.state.body(self.rules, id, arena::clamp(&bounds, wanted)));
        let Some(body) = body else { return Some(None) };
        let place = match &self.state.flight {
            Some(flight) => flight.world.nearest_free(&body),
            None => self.state.world_at_rest(self.rules)?.nearest_free(&body),
        };
        place.map(|place| Some(arena::point(place)))
    }

    pub(super) fn lift_body(&mut self, id: EntityId) {
        let body = self.state[id].arrival;
        if let Some(flight) = &mut self.state.flight {
            flight.world.remove(body);
            flight.riders.retain(|rider| rider.body != id);
        }
    }

    pub(super) fn drop_body(&mut self, id: EntityId) {
        if self.state[id].zone != Zone::Board {
            return;
        }
        let place = self.state[id].position;
        let Some(body) = place.and_then(|place| self.state.body(self.rules, id, place)) else {
            return;
        };
        let falls = self.rules.compiled.physics.gravity != 0;
        if (falls || self.state.flight.is_some())
            && let Some(Flight { world, .. }) = self.flight()
        {
            world.remove(body.id);
            // In a world that is full of projectiles, the body stands aside until they are gone.
            world.add(body).ok();
        }
    }

    /// Lets bodies move until some meet, all are at rest, or the play's ticks are used up.
    pub(super) fn fly(&mut self) {
        let Some(mut flight) = self.state.flight.take() else { return };
        self.introduce_bodies(&flight.world);
        self.story.film(&flight.world);
        let mut contacts = Vec::new();
        let max_ticks = self.rules.compiled.physics.max_ticks;
        while contacts.is_empty()
            && !flight.world.is_at_rest()
            && self.state.agenda.ticks < max_ticks
        {
            self.show_tick(&flight);
            contacts = flight.world.tick();
            self.state.agenda.ticks += 1;
            self.story.tick += 1;
            self.story.film(&flight.world);
        }
        self.state.follow(&flight.world);
        self.stale = true;
        if contacts.is_empty() {
            return self.story.end_paths();
        }
        for contact in &contacts {
            self.collide(&mut flight, contact);
        }
        let spent = flight.world.bodies().iter().filter(|body| body.is_spent());
        for body in spent.map(|body| body.id).collect::<Vec<_>>() {
            flight.world.remove(body);
        }
        self.state.flight = Some(flight);
    }

    /// The watcher gets a copy, so that watching cannot change the step.
    fn show_tick(&mut self, flight: &Flight) {
        let Some(watch) = &mut self.watch else { return };
        let mut state = State { flight: Some(Box::new(flight.clone())), ..self.state.clone() };
        state.follow(&flight.world);
        watch(self.story.tick, &state);
    }

    fn introduce_bodies(&mut self, world: &World) {
        for (id, entity) in
            self.state.all().filter(|(_, it)| matches!(it.zone, Zone::Board | Zone::Air))
        {
            let Some(body) = world.body(entity.arrival) else { continue };
            let radius = match (entity.zone, body.shape) {
                (Zone::Air, Shape::Circle { radius }) => radius.to_milli().cast_unsigned(),
                _ => 0,
            };
            self.story.introduce(body.id, Glimpse::of(self.state, id), radius);
        }
    }

    fn collide(&mut self, flight: &mut Flight, contact: &Contact) {
        let is_gone = [Some(contact.a), contact.b]
            .into_iter()
            .flatten()
            .any(|id| flight.world.body(id).is_none());
        if is_gone {
            return;
        }
        let Some(a) = self.state.with_body(contact.a) else { return };
        let b = contact.b.and_then(|body| self.state.with_body(body));
        if b.is_none() {
            self.count_bounce(flight, a);
        }
        if !self.spend() {
            return;
        }
        // The one that was shot or pushed last is the one that met the other.
        let launched = |id| flight.riders.iter().rposition(|rider| rider.body == id);
        let (mover, met) = match b {
            Some(b) if launched(b) > launched(a) => (b, Some(a)),
            _ => (a, b),
        };
        let position = Some(arena::point(contact.point));
        let note = Note::new(EventKind::Collided, self.state[mover].owner);
        let note =
            Note { source: self.glimpse(mover), target: self.glimpse(met), position, ..note };
        let cause = launched(mover).map_or(0, |at| flight.riders[at].scope.cause);
        let told = self.tell(cause, note);

        let amount = contact.speed.to_milli_per_second() / 1_000;
        for (one, other) in [(Some(mover), met), (met, Some(mover))] {
            let Some(one) = one else { continue };
            let is_solid = |id: EntityId| {
                flight.world.body(self.state[id].arrival).is_some_and(|it| !it.sensor)
            };
            let victim = other.filter(|&id| self.state[id].zone == Zone::Board && is_solid(id));
            let rider = flight.riders.iter().find(|rider| rider.body == one && rider.hit != ABSENT);
            if let Some(rider) = rider
                && victim.is_some()
            {
                let event = Happening { source: Some(one), target: victim, amount, position };
                self.queue_hit(told, &rider.scope, rider.hit, event);
            }
            if self.state[one].zone == Zone::Board {
                self.raise(
                    told,
                    Event::Collision,
                    Happening { source: other, target: Some(one), amount, position },
                );
            }
        }
    }

    /// Physics ends a plain projectile by itself, but would count a piercing as a bounce.
    fn count_bounce(&self, flight: &mut Flight, id: EntityId) {
        let rider = flight.riders.iter_mut().find(|rider| rider.body == id);
        match rider.and_then(|rider| rider.bounces.as_mut()) {
            Some(0) => _ = flight.world.remove(self.state[id].arrival),
            Some(left) => *left -= 1,
            None => {}
        }
    }

    pub(super) fn queue_hit(
        &mut self,
        cause: u32,
        scope: &Scope,
        effect: NodeId,
        event: Happening,
    ) {
        let scope = Scope { target: event.target, event, cause, ..scope.clone() };
        self.state.agenda.jobs.push_back(Job { scope, effect, announced: false, secret: false });
    }
}
