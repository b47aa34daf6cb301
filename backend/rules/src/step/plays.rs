//! Playing a card, and using an ability.

use carom_protocol::{self as wire, EventKind};

use super::{FullEvent, Resolver, events::EntitySnapshot, zones::Placement};
use crate::{
    Seat,
    compiled::{Destination, Event},
    nodes::NodeId,
    options::LegalPlay,
    state::{Aim, Entity, EventFacts, RunningEffect, Scope, Zone},
    trace::EffectOwner,
    viewer::Audience,
};

impl Resolver<'_> {
    /// Runs a play, and says whether it was legal. A play that fizzles costs nothing, and no other
    /// viewer learns of it.
    pub(super) fn play(&mut self, seat: Seat, play: &wire::Play) -> bool {
        let Ok(LegalPlay { playable, cost, scope }) =
            self.state.legal(self.rules, seat, &[], play, self.meter)
        else {
            return false;
        };
        let (ability, before_play) = (playable.ability, self.state[scope.this].clone());
        let is_imagined = self.state.phases.as_ref().is_some_and(|phases| phases.is_imagined);
        let waits = playable.action.stacks && !is_imagined;
        if let Some(index) = ability {
            self.state.count_ability_use(self.rules, scope.this, index, self.meter);
        }
        let begun = if waits {
            self.put_on_stack(ability, &scope).then_some(0)
        } else {
            self.begin_play(ability, &scope)
        };
        let Some(cause) = begun else { return false };
        self.state.seat_mut(seat).plays += 1;
        self.count_play(seat, playable.action.is_free);
        // An aura may read who has passed.
        self.auras_stale |= self.state.has_phases();
        for (pool, cost) in cost.into_iter().enumerate() {
            self.set_pool(seat, pool, self.state.seat(seat).pools[pool] - cost);
        }
        if !waits {
            self.finish_play(ability, Scope { cause, ..scope }, before_play);
        }
        true
    }

    /// Tells of a play, and returns the event's number. None if there is no room for its card.
    pub(super) fn begin_play(&mut self, ability: Option<u32>, scope: &Scope) -> Option<u32> {
        match ability {
            Some(_) => Some(self.emit(0, self.play_event(EventKind::Activated, ability, scope))),
            None => self.place_played_card(scope),
        }
    }

    /// Runs or queues the play's triggers and effects. `before_play` is its entity as it was before
    /// the play began.
    pub(super) fn finish_play(&mut self, ability: Option<u32>, scope: Scope, before_play: Entity) {
        match ability {
            Some(index) => self.use_ability(scope, index),
            None => self.run_play_triggers(scope, before_play),
        }
    }

    pub(super) fn play_event(
        &self,
        kind: EventKind,
        ability: Option<u32>,
        scope: &Scope,
    ) -> FullEvent {
        FullEvent {
            source: self.snapshot(scope.this),
            target: self.snapshot(scope.target),
            name: ability.map_or(0, |index| index + 1),
            mode: scope.mode.map_or(0, |index| index + 1),
            cell: scope.cell,
            ..FullEvent::new(kind, scope.seat)
        }
    }

    /// Starts the effect of the play's mode, ahead of whatever else the play does.
    fn start_mode(&mut self, scope: &Scope) {
        if let Some(mode) = scope.mode {
            let effect = self.rules.compiled.modes[mode as usize].effect;
            self.push_effect(scope, effect, EffectOwner::Mode(mode));
        }
    }

    fn push_effect(&mut self, scope: &Scope, effect: NodeId, owner: EffectOwner) {
        let running = RunningEffect::new(scope.clone(), effect);
        self.trace_pushed(&running, owner);
        self.state.pending.stack.push(running);
    }

    /// Moves a played card to its zone, and returns the event's number. None if there is no room.
    fn place_played_card(&mut self, scope: &Scope) -> Option<u32> {
        let (id, card) = (scope.this, self.rules.card(self.state[scope.this].card?));
        let placement = Placement {
            lane: (scope.lane != 0).then_some(scope.lane.into()),
            at: if let Aim::Point(place) = scope.aim { Some(place) } else { scope.place },
            cell: (scope.cell != 0).then_some(scope.cell),
            slot: scope.slot,
            face_down: card.face_down,
            ..Placement::new(scope.seat, card.destination())
        };
        let in_hand = EntitySnapshot::of(self.state, id);
        if !self.put(id, placement) {
            return None;
        }
        let source = Some(in_hand.merged_with_current(self.state, id));
        Some(self.emit(0, FullEvent { source, ..self.play_event(EventKind::Played, None, scope) }))
    }

    fn run_before_triggers_of_play(&mut self, event: Event, scope: &Scope) -> Option<EventFacts> {
        let facts =
            EventFacts { source: Some(scope.this), target: scope.target, ..EventFacts::default() };
        self.run_before_triggers(scope.cause, event, facts)
    }

    fn use_ability(&mut self, scope: Scope, index: u32) {
        let Some(facts) = self.run_before_triggers_of_play(Event::Ability, &scope) else { return };
        self.queue_triggers(scope.cause, Event::Ability, facts);
        let scope = Scope { target: facts.target, ..scope };
        let effect = self.rules.compiled.abilities[index as usize].effect;
        self.push_effect(&scope, effect, EffectOwner::Ability(index));
        self.start_mode(&scope);
    }

    fn run_play_triggers(&mut self, mut scope: Scope, in_hand: Entity) {
        let (id, event_number) = (scope.this, scope.cause);
        let from = in_hand.zone;
        if self.state.engine.holds_auras_until_play_stands() {
            self.contested_play = Some((id, in_hand));
        }
        let facts = self.run_before_triggers_of_play(Event::Play, &scope);
        self.auras_stale |= self.contested_play.take().is_some();
        let Some(facts) = facts else {
            if self.state[id].zone != Zone::Discard {
                self.put_and_emit(
                    event_number,
                    EventKind::Discarded,
                    id,
                    Placement::new(scope.seat, Destination::Discards),
                );
            }
            // The card was never in the zone that it was played to.
            self.zone_changes.retain(|change| change.entity != id);
            self.note_zone_change(id, from);
            return;
        };
        scope.target = facts.target;
        self.start_mode(&scope);
        self.queue_triggers_of_play(event_number, Event::Play, facts, Some(&scope));
        let entity = &self.state[id];
        let (zone, lane, position, cell) = (entity.zone, entity.lane, entity.position, entity.cell);
        if entity.face_visible_to() == Audience::Everyone {
            self.queue_triggers_of_play(
                event_number,
                Event::Reveal,
                EventFacts::about(id),
                Some(&scope),
            );
        }
        if zone == Zone::Board {
            let full_event = FullEvent {
                amount: lane.into(),
                position,
                cell,
                ..self.event_about(EventKind::Summoned, id)
            };
            let summoned = self.emit(event_number, full_event);
            self.queue_triggers(summoned, Event::Summon, EventFacts::about(id));
        }
    }
}
