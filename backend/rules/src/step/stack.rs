//! The stack, on which a play waits while seats may respond.

use carom_protocol::{EventKind, Policy};

use super::{FullEvent, Resolver, events::EntitySnapshot, zones::Placement};
use crate::{
    SeatSet,
    compiled::{Action, Destination, SeenBy},
    evaluator::Evaluator,
    nodes::ABSENT,
    state::{EntityId, Scope, StackedPlay, Window, Zone},
    work,
};

impl Resolver<'_> {
    /// Puts a play on the stack, and says whether there was room.
    pub(super) fn put_on_stack(&mut self, ability: Option<u32>, scope: &Scope) -> bool {
        let (seat, card) = (scope.seat, self.state[scope.this].card);
        let entity = if ability.is_some() {
            self.add_entity(None, seat, Zone::Nowhere)
        } else {
            Some(scope.this)
        };
        let Some(entity) = entity else { return false };
        // A card stays hidden on the stack if it is bound for hiding.
        let face_down =
            self.state[entity].card.map(|card| self.rules.card(card)).is_some_and(|card| {
                card.face_down
                    || self.rules.zone_rules(card.destination()).seen_by() < SeenBy::AllOnArrival
            });
        let before = EntitySnapshot::of(self.state, entity);
        if !self.put(entity, Placement { face_down, ..Placement::new(seat, Destination::Stack) }) {
            return false;
        }
        let source = Some(before.merged_with_current(self.state, entity).showing(card));
        self.emit(0, FullEvent { source, ..self.play_event(EventKind::Stacked, ability, scope) });

        let had_targets = scope.target.is_some();
        let holds_priority = self.holds_priority();
        let phases = self.phases();
        phases.stack.plays.push(StackedPlay {
            entity,
            ability,
            card,
            scope: scope.clone(),
            had_targets,
        });
        phases.stack.passed = if holds_priority { SeatSet::EMPTY } else { SeatSet::only(seat) };
        phases.stack.go = seat;
        if let Some(window) = &mut phases.window {
            window.has_stacked = true;
        }
        true
    }

    fn holds_priority(&self) -> bool {
        self.schedule().stack.as_ref().is_some_and(|stack| stack.hold_priority)
    }

    /// Lets the next seat respond or, once all have passed, resolves the top play.
    pub(super) fn advance_stack(&mut self) {
        let remaining = self.state.remaining_seats();
        let stack = &self.phases().stack;
        if let Some(seat) = remaining.minus(stack.passed).round_from(stack.go).next() {
            let seats = SeatSet::only(seat);
            return self.open_window(Window { seats, is_response: true, ..Window::default() });
        }
        let Some(play) = self.phases().stack.plays.last().cloned() else { return };
        self.resolve_stacked(play);
    }

    /// Says who may act now that the top play has left the stack.
    pub(super) fn offer_new_top(&mut self) {
        let resolves_whole =
            self.schedule().stack.as_ref().is_some_and(|stack| stack.resolves_whole);
        let (holds_priority, all) = (self.holds_priority(), self.state.remaining_seats());
        let has_priority = self.state.running_phase(self.rules).is_some_and(|phase| {
            holds_priority && phase.policy() == Policy::Rotation && !phase.passes_last
        });
        let phases = self.phases();
        match phases.stack.plays.last().map(|top| top.scope.seat) {
            None if has_priority => phases.go = phases.active,
            None => {}
            Some(_) if resolves_whole && all.is_subset(phases.stack.passed) => {}
            Some(_) if holds_priority => {
                (phases.stack.passed, phases.stack.go) = (SeatSet::EMPTY, phases.active)
            }
            Some(seat) => (phases.stack.passed, phases.stack.go) = (SeatSet::only(seat), seat),
        }
    }

    fn resolve_stacked(
        &mut self,
        StackedPlay { entity, ability, card, mut scope, had_targets }: StackedPlay,
    ) {
        let compiled = &self.rules.compiled;
        let own = match ability {
            Some(index) => Some(&compiled.abilities[index as usize]),
            None => card.map(|card| &self.rules.card(card).play),
        };
        if let Some(action) = scope.mode.map(|mode| &compiled.modes[mode as usize]).or(own) {
            // The targets were picked from a stack that did not have this play yet.
            let top = self.phases().stack.plays.pop();
            self.drop_illegal_targets(action, &mut scope);
            self.phases().stack.plays.extend(top);
        }
        let has_its_targets = !had_targets || scope.targets().any(|target| target.is_some());
        let before = self.state[scope.this].clone();
        match if has_its_targets { self.begin_play(ability, &scope) } else { None } {
            Some(cause) => {
                if ability.is_some() {
                    self.drop_stand_in(entity);
                }
                self.finish_play(ability, Scope { cause, ..scope }, before);
            }
            None => self.take_off_stack(0, EventKind::Fizzled, None, entity, Destination::Discards),
        }
    }

    fn drop_illegal_targets(&mut self, action: &Action, scope: &mut Scope) {
        self.refresh_auras();
        let blank = Scope { this: scope.this, ..Scope::of_seat(scope.seat) };
        let mut evaluator = Evaluator::restricted(self.rules, self.state, &blank, self.meter);
        let sets =
            [action.targets].into_iter().chain(action.further_targets.iter().map(|it| it.targets));
        for (target, set) in scope.targets_mut().zip(sets).filter(|(_, set)| *set != ABSENT) {
            target.take_if(|target| !evaluator.entities(set).contains(target));
        }
    }

    /// Carries out `counter` for one play.
    pub(super) fn counter(&mut self, scope: &Scope, id: EntityId, into: Destination) -> bool {
        let is_stacked = self.state.stacked_play(id).is_some();
        if is_stacked {
            self.take_off_stack(scope.cause, EventKind::Countered, Some(scope.this), id, into);
        }
        is_stacked
    }

    /// Ends a play with no effect. Its card goes to the discards if `into` has no room.
    pub(super) fn take_off_stack(
        &mut self,
        cause: u32,
        kind: EventKind,
        by: Option<EntityId>,
        id: EntityId,
        into: Destination,
    ) {
        let Some(&StackedPlay { ability, card, .. }) = self.state.stacked_play(id) else { return };
        let (seat, before) = (self.state.seat_of(id), EntitySnapshot::of(self.state, id));
        if ability.is_some() {
            self.drop_stand_in(id);
        } else if !self.put(id, Placement::new(seat, into)) {
            self.put(id, Placement::new(seat, Destination::Discards));
        }
        let target = Some(before.merged_with_current(self.state, id).showing(card));
        self.emit(
            cause,
            FullEvent { source: self.snapshot(by), target, ..FullEvent::new(kind, seat) },
        );
    }

    fn drop_stand_in(&mut self, id: EntityId) {
        self.leave_zone(id);
        self.meter.charge(work::EFFECT + self.state.modifiers_work());
        self.state.restore(id);
        self.state[id].zone = Zone::Air;
        self.state.update_ids(self.rules, id);
    }

    /// Takes an entity that is about to change its zone off the stack, and out of the targets there.
    pub(super) fn leave_zone(&mut self, id: EntityId) {
        let Some(top) = self.state.stacked_plays().last().map(|top| top.entity) else { return };
        self.meter.charge(self.state.stacked_plays().len() as u64);
        self.state.drop_from_stack(id);
        if top == id {
            self.offer_new_top();
        }
    }
}
