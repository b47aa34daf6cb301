//! Bodies in the arena. A world exists only while something moves; at rest, a body is a position.

use carom_physics::{Body, Contact, Shape, World};
use carom_protocol::{EventKind, Point};

use super::{FullEvent, Resolver, events::EntitySnapshot};
use crate::{
    Limit, Meter, Ruleset, Seat, State, arena,
    compiled::Event,
    nodes::{ABSENT, NodeId},
    state::{EntityId, EventFacts, Motion, Scope, Zone},
    work,
};

impl State {
    fn body(&self, rules: &Ruleset, id: EntityId, place: Point) -> Option<Body> {
        let printed = rules.card(self[id].card?).body.as_ref()?;
        Some(arena::body(printed, self[id].arrival, place))
    }

    /// The walls and the board's bodies, where they stand.
    fn build_world(&self, rules: &Ruleset, meter: &Meter) -> Option<World> {
        let layout = rules.catalogue().arena.as_ref()?;
        let mut world = arena::empty_world(layout, &rules.compiled.physics).ok()?;
        meter.charge(arena::outlines_work(layout));
        for id in self.oldest_first(|entity| entity.zone == Zone::Board) {
            if let Some(body) = self[id].position.and_then(|place| self.body(rules, id, place)) {
                // Bodies were checked on loading, and the board holds fewer than a world does.
                world.add(body).ok()?;
            }
        }
        meter.charge(self.entities_work() + work::each(world.bodies().len(), work::BUILT_BODY));
        Some(world)
    }

    /// Moves each entity to where its body is in the world.
    fn copy_positions(&mut self, world: &World) {
        let (bodies, mut next) = (world.bodies(), 0);
        for entity in
            self.entities.iter_mut().filter(|it| matches!(it.zone, Zone::Board | Zone::Air))
        {
            // Entities that were made one after another have their bodies side by side.
            let found = match bodies.get(next) {
                Some(body) if body.id == entity.arrival => Ok(next),
                _ => bodies.binary_search_by_key(&entity.arrival, |body| body.id),
            };
            if let Ok(at) = found {
                entity.position = Some(arena::point(bodies[at].position));
                next = at + 1;
            }
        }
    }

    fn entity_of_body(&self, body: u32) -> Option<EntityId> {
        let mut placed = self.all().filter(|(_, it)| matches!(it.zone, Zone::Board | Zone::Air));
        placed.find(|(_, entity)| entity.arrival == body).map(|(id, _)| id)
    }
}

impl Resolver<'_> {
    /// The bodies in motion. If all were at rest, the world is built first.
    pub(super) fn motion(&mut self) -> Option<&mut Motion> {
        if self.state.motion.is_none() {
            let mut world = self.state.build_world(self.rules, self.meter)?;
            world.halt_metered(self.meter);
            self.state.motion = Some(Box::new(Motion { world, hit_handlers: Vec::new() }));
        }
        self.state.motion.as_deref_mut()
    }

    /// The free place for the entity that is nearest to `wanted`, or else to where the seat's hero
    /// starts. `None` means that the arena has no room, and `Some(None)` that the entity has no
    /// body.
    pub(super) fn free_place(
        &self,
        id: EntityId,
        seat: Seat,
        wanted: Option<Point>,
    ) -> Option<Option<Point>> {
        let bounds = self.rules.catalogue().arena.as_ref().and_then(|layout| layout.bounds);
        let wanted = wanted
            .unwrap_or(self.state.side(self.rules, seat).place(self.rules.compiled.physics.hero));
        let body = bounds
            .and_then(|bounds| self.state.body(self.rules, id, arena::clamp(&bounds, wanted)));
        let Some(body) = body else { return Some(None) };
        let place = match &self.state.motion {
            Some(motion) => motion.world.nearest_free_metered(&body, self.meter),
            None => self
                .state
                .build_world(self.rules, self.meter)?
                .nearest_free_metered(&body, self.meter),
        };
        place.map(|place| Some(arena::point(place)))
    }

    pub(super) fn remove_body(&mut self, id: EntityId) {
        let body = self.state[id].arrival;
        if let Some(motion) = &mut self.state.motion {
            motion.world.remove(body);
            motion.hit_handlers.retain(|handler| handler.body != id);
        }
    }

    pub(super) fn add_body(&mut self, id: EntityId) {
        if self.state[id].zone != Zone::Board {
            return;
        }
        let place = self.state[id].position;
        let Some(body) = place.and_then(|place| self.state.body(self.rules, id, place)) else {
            return;
        };
        let falls = self.rules.compiled.physics.gravity != 0;
        if (falls || self.state.motion.is_some())
            && let Some(Motion { world, .. }) = self.motion()
        {
            world.remove(body.id);
            // If projectiles have filled the world, the body is left out of it until the motion
            // ends.
            world.add(body).ok();
        }
    }

    /// Runs ticks until some bodies meet, all are at rest, or the ticks or the work are used up.
    pub(super) fn advance_motion(&mut self) {
        let Some(mut motion) = self.state.motion.take() else { return };
        self.track_bodies(&motion.world);
        self.recorder.record_positions(&motion.world, self.meter);
        let mut contacts = Vec::new();
        let max_ticks = self.rules.compiled.physics.max_ticks;
        while contacts.is_empty()
            && !motion.world.is_at_rest()
            && self.state.pending.ticks < max_ticks
            && !self.is_out_of_work()
        {
            self.call_watcher(&motion);
            contacts = motion.world.tick_metered(self.meter);
            self.state.pending.ticks += 1;
            self.recorder.tick += 1;
            self.recorder.record_positions(&motion.world, self.meter);
        }
        let noting = work::each(motion.world.bodies().len(), work::NOTED_BODY);
        self.meter.charge(self.state.entities_work() + noting);
        self.state.copy_positions(&motion.world);
        self.auras_stale = true;
        if contacts.is_empty() {
            if self.state.pending.ticks >= max_ticks && !motion.world.is_at_rest() {
                self.note_limit_of(Limit::Ticks, self.first_to_run);
            }
            return self.recorder.end_paths(self.meter);
        }
        for contact in &contacts {
            self.collide(&mut motion, contact);
        }
        let spent_bodies = motion.world.bodies().iter().filter(|body| body.is_spent());
        for body in spent_bodies.map(|body| body.id).collect::<Vec<_>>() {
            motion.world.remove(body);
        }
        self.state.motion = Some(motion);
    }

    /// The watcher gets a copy, so that watching cannot change the step.
    fn call_watcher(&mut self, motion: &Motion) {
        let Some(watch) = &mut self.watch else { return };
        let mut state = State { motion: Some(Box::new(motion.clone())), ..self.state.clone() };
        state.copy_positions(&motion.world);
        watch(self.recorder.tick, &state);
    }

    fn track_bodies(&mut self, world: &World) {
        let ids = world.bodies().iter().map(|body| body.id);
        if self.recorder.tracks_all(ids.filter(|&id| !arena::is_wall(id))) {
            return;
        }
        for (id, entity) in
            self.state.all().filter(|(_, it)| matches!(it.zone, Zone::Board | Zone::Air))
        {
            let Some(body) = world.body(entity.arrival) else { continue };
            let radius = match (entity.zone, body.shape) {
                (Zone::Air, Shape::Circle { radius }) => radius.to_milli().cast_unsigned(),
                _ => 0,
            };
            self.recorder.track_body(body.id, EntitySnapshot::of(self.state, id), radius);
        }
    }

    fn collide(&mut self, motion: &mut Motion, contact: &Contact) {
        let is_gone = [Some(contact.a), contact.b]
            .into_iter()
            .flatten()
            .any(|id| motion.world.body(id).is_none());
        let search = self.state.entities_work() + work::pass(4 * motion.hit_handlers.len());
        if is_gone || !self.meter.charge(search) {
            return;
        }
        let Some(a) = self.state.entity_of_body(contact.a) else { return };
        let b = contact.b.and_then(|body| self.state.entity_of_body(body));
        if b.is_none() {
            self.count_bounce(motion, a);
        }
        if !self.spend_effect() {
            return;
        }
        // Of the two bodies, the one that was shot or pushed more recently is the collision's
        // source.
        let launched = |id| motion.hit_handlers.iter().rposition(|handler| handler.body == id);
        let (mover, met) = match b {
            Some(b) if launched(b) > launched(a) => (b, Some(a)),
            _ => (a, b),
        };
        let position = Some(arena::point(contact.point));
        let full_event = FullEvent::new(EventKind::Collided, self.state.seat_of(mover));
        let full_event = FullEvent {
            source: self.snapshot(mover),
            target: self.snapshot(met),
            position,
            ..full_event
        };
        let cause = launched(mover).map_or(0, |at| motion.hit_handlers[at].scope.cause);
        let event_number = self.emit(cause, full_event);

        let amount = contact.speed.to_milli_per_second() / 1_000;
        if contact.b.is_none_or(arena::is_wall) {
            self.queue_on_wall(motion, event_number, a, contact, amount);
        }
        for (one, other) in [(Some(mover), met), (met, Some(mover))] {
            let Some(one) = one else { continue };
            let is_solid = |id: EntityId| {
                motion.world.body(self.state[id].arrival).is_some_and(|it| !it.sensor)
            };
            let victim = other.filter(|&id| self.state[id].zone == Zone::Board && is_solid(id));
            let handler = motion
                .hit_handlers
                .iter()
                .find(|handler| handler.body == one && handler.hit != ABSENT);
            if let Some(handler) = handler
                && victim.is_some()
            {
                let event = EventFacts {
                    source: Some(one),
                    target: victim,
                    amount,
                    position,
                    ..EventFacts::default()
                };
                self.queue_hit(event_number, &handler.scope, handler.hit, event);
            }
            if self.state[one].zone == Zone::Board {
                self.queue_triggers(
                    event_number,
                    Event::Collision,
                    EventFacts { source: other, amount, position, ..EventFacts::about(one) },
                );
            }
        }
    }

    /// Queues the `on_wall` of a projectile that has met a wall or an edge, if it has one.
    fn queue_on_wall(
        &mut self,
        motion: &Motion,
        cause: u32,
        id: EntityId,
        bounce: &Contact,
        amount: i32,
    ) {
        let mut handlers = motion.hit_handlers.iter();
        let Some(handler) = handlers.find(|it| it.body == id && it.on_wall != ABSENT) else {
            return;
        };
        let event = EventFacts {
            source: Some(id),
            amount,
            position: Some(arena::point(bounce.centre)),
            heading: Some(arena::heading_after(bounce)),
            ..EventFacts::default()
        };
        self.queue_effect(Scope { event, cause, ..handler.scope.clone() }, handler.on_wall);
    }

    /// Counts a piercing projectile's bounce off a wall. Physics counts for other projectiles, but
    /// would take each piercing for a bounce.
    fn count_bounce(&self, motion: &mut Motion, id: EntityId) {
        let handler = motion.hit_handlers.iter_mut().find(|handler| handler.body == id);
        match handler.and_then(|handler| handler.bounces.as_mut()) {
            Some(0) => _ = motion.world.remove(self.state[id].arrival),
            Some(left) => *left -= 1,
            None => {}
        }
    }

    pub(super) fn queue_hit(
        &mut self,
        cause: u32,
        scope: &Scope,
        effect: NodeId,
        event: EventFacts,
    ) {
        self.queue_effect(Scope { target: event.target, event, cause, ..scope.clone() }, effect);
    }
}
