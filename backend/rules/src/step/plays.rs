//! Playing a card from hand, and using an ability.

use carom_protocol::{self as wire, EventKind};

use super::{FullEvent, Resolver, events::EntitySnapshot, zones::Placement};
use crate::{
    Seat,
    compiled::{Destination, Event},
    nodes::NodeId,
    options::LegalPlay,
    state::{Aim, Entity, EventFacts, RunningEffect, Scope, Zone},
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
        let before_play = self.state[scope.this].clone();
        let event_number = match playable.ability {
            Some(index) => {
                self.state.count_ability_use(self.rules, scope.this, index, self.meter);
                let (source, target) = (self.snapshot(scope.this), self.snapshot(scope.target));
                let full_event = FullEvent {
                    source,
                    target,
                    name: index + 1,
                    ..FullEvent::new(EventKind::Activated, seat)
                };
                self.emit(0, full_event)
            }
            None => {
                let Some(event_number) = self.place_played_card(&scope) else { return false };
                event_number
            }
        };
        self.state.seat_mut(seat).plays += 1;
        for (pool, cost) in cost.into_iter().enumerate() {
            self.set_pool(seat, pool, self.state.seat(seat).pools[pool] - cost);
        }
        let scope = Scope { cause: event_number, ..scope };
        match playable.ability {
            Some(_) => self.use_ability(scope, playable.action.effect),
            None => self.run_play_triggers(scope, before_play),
        }
        true
    }

    /// Moves a played card to its zone, and returns the event's number. None if the arena has no
    /// room for its body.
    fn place_played_card(&mut self, scope: &Scope) -> Option<u32> {
        let (id, card) = (scope.this, self.rules.card(self.state[scope.this].card?));
        let placement = Placement {
            lane: (scope.lane != 0).then_some(scope.lane.into()),
            at: if let Aim::Point(place) = scope.aim { Some(place) } else { None },
            face_down: card.face_down,
            ..Placement::new(scope.seat, card.zone())
        };
        let in_hand = EntitySnapshot::of(self.state, id);
        if !self.put(id, placement) {
            return None;
        }
        let (source, target) =
            (Some(in_hand.merged_with_current(self.state, id)), self.snapshot(scope.target));
        Some(
            self.emit(
                0,
                FullEvent { source, target, ..FullEvent::new(EventKind::Played, scope.seat) },
            ),
        )
    }

    fn run_before_triggers_of_play(&mut self, event: Event, scope: &Scope) -> Option<EventFacts> {
        let facts =
            EventFacts { source: Some(scope.this), target: scope.target, ..EventFacts::default() };
        self.run_before_triggers(scope.cause, event, facts)
    }

    fn use_ability(&mut self, scope: Scope, effect: NodeId) {
        let Some(facts) = self.run_before_triggers_of_play(Event::Ability, &scope) else { return };
        self.queue_triggers(scope.cause, Event::Ability, facts);
        self.state
            .pending
            .stack
            .push(RunningEffect::new(Scope { target: facts.target, ..scope }, effect));
    }

    fn run_play_triggers(&mut self, mut scope: Scope, in_hand: Entity) {
        let (id, event_number) = (scope.this, scope.cause);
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
            return;
        };
        scope.target = facts.target;
        self.queue_triggers_of_play(event_number, Event::Play, facts, Some(&scope));
        let entity = &self.state[id];
        let (zone, lane, position) = (entity.zone, entity.lane, entity.position);
        if matches!(zone, Zone::Board | Zone::Discard) && !entity.face_down {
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
                ..self.event_about(EventKind::Summoned, id)
            };
            let summoned = self.emit(event_number, full_event);
            self.queue_triggers(summoned, Event::Summon, EventFacts::about(id));
        }
    }
}
