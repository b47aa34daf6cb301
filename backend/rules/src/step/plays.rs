//! Playing a card from hand, and using an ability.

use carom_protocol::{self as wire, EventKind};

use super::{Note, Run, story::Glimpse, zones::Spot};
use crate::{
    Seat,
    compiled::{Destination, Event},
    nodes::NodeId,
    options::Legal,
    state::{Aim, Happening, Power, Scope, Task, Zone},
};

impl Run<'_> {
    /// Says whether the play ran. One that fizzles costs nothing, and no one else learns of it.
    pub(super) fn play(&mut self, seat: Seat, play: &wire::Play) -> bool {
        let Ok(Legal { playable, cost, scope }) = self.state.legal(self.rules, seat, &[], play)
        else {
            return false;
        };
        let told = match playable.ability {
            Some(index) => {
                self.state.count_use(scope.this, Power::Ability(index), playable.action.allowance);
                let (source, target) = (self.glimpse(scope.this), self.glimpse(scope.target));
                let note = Note {
                    source,
                    target,
                    name: index + 1,
                    ..Note::new(EventKind::Activated, seat)
                };
                self.tell(0, note)
            }
            None => {
                let Some(told) = self.lay_down(&scope) else { return false };
                told
            }
        };
        self.state.seat_mut(seat).plays += 1;
        for (pool, cost) in cost.into_iter().enumerate() {
            self.set_pool(seat, pool, self.state.seat(seat).pools[pool] - cost);
        }
        let scope = Scope { cause: told, ..scope };
        match playable.ability {
            Some(_) => self.use_ability(scope, playable.action.effect),
            None => self.follow_play(scope),
        }
        true
    }

    /// Puts a played card where it goes, unless the arena has no room for its body.
    fn lay_down(&mut self, scope: &Scope) -> Option<u32> {
        let (id, card) = (scope.this, self.rules.card(self.state[scope.this].card?));
        let spot = Spot {
            lane: (scope.lane != 0).then_some(scope.lane.into()),
            at: if let Aim::Point(place) = scope.aim { Some(place) } else { None },
            face_down: card.face_down,
            ..Spot::new(scope.seat, card.zone())
        };
        let in_hand = Glimpse::of(self.state, id);
        if !self.put(id, spot) {
            return None;
        }
        let (source, target) = (Some(in_hand.and_now(self.state, id)), self.glimpse(scope.target));
        Some(self.tell(0, Note { source, target, ..Note::new(EventKind::Played, scope.seat) }))
    }

    fn proposed(&mut self, event: Event, scope: &Scope) -> Option<Happening> {
        let facts =
            Happening { source: Some(scope.this), target: scope.target, ..Happening::default() };
        self.propose(scope.cause, event, facts)
    }

    fn use_ability(&mut self, scope: Scope, effect: NodeId) {
        let Some(facts) = self.proposed(Event::Ability, &scope) else { return };
        self.raise(scope.cause, Event::Ability, facts);
        self.state.agenda.stack.push(Task::new(Scope { target: facts.target, ..scope }, effect));
    }

    fn follow_play(&mut self, mut scope: Scope) {
        let (id, told) = (scope.this, scope.cause);
        let Some(facts) = self.proposed(Event::Play, &scope) else {
            if self.state[id].zone != Zone::Discard {
                self.put_and_tell(
                    told,
                    EventKind::Discarded,
                    id,
                    Spot::new(scope.seat, Destination::Discards),
                );
            }
            return;
        };
        scope.target = facts.target;
        self.raise_with(told, Event::Play, facts, Some(&scope));
        let entity = &self.state[id];
        let (zone, lane, position) = (entity.zone, entity.lane, entity.position);
        if matches!(zone, Zone::Board | Zone::Discard) && !entity.face_down {
            self.raise_with(told, Event::Reveal, Happening::about(id), Some(&scope));
        }
        if zone == Zone::Board {
            let note = Note { amount: lane.into(), position, ..self.note(EventKind::Summoned, id) };
            let summoned = self.tell(told, note);
            self.raise(summoned, Event::Summon, Happening::about(id));
        }
    }
}
