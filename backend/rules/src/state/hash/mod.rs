//! The state hash: a hand-written walk over tagged values.
//!
//! A value of 0 is left out, so a later field, under a new tag, changes no old hash. Tags are
//! never reused or renumbered.

#[cfg(test)]
mod tests;

use carom_protocol as wire;

use super::{
    Aim, Change, Choice, Chore, Entity, EntityId, Frame, Item, Modifier, Power, Scope, State,
};
use crate::{Seat, viewer::ViewerIds};

struct Walk(u64);

impl Walk {
    /// Two rounds of multiply and fold, so that every bit of the word reaches every bit of the hash.
    fn mix(&mut self, word: u64) {
        let folded = (self.0 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let folded = (folded ^ folded >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
        self.0 = folded ^ folded >> 32;
    }

    /// Opens a record, so that the fields of one are not taken for the next one's.
    fn open(&mut self, tag: u8) {
        self.mix(u64::from(tag) << 56);
    }

    /// `value` fits in 56 bits.
    fn put(&mut self, tag: u8, value: impl Into<i64>) {
        let value = value.into();
        if value != 0 {
            self.mix(u64::from(tag) << 56 | value.cast_unsigned() & (u64::MAX >> 8));
        }
    }

    fn refer(&mut self, tag: u8, entity: Option<EntityId>) {
        self.put(tag, entity.map_or(0, |id| i64::from(id.0) + 1));
    }

    fn point(&mut self, tag: u8, point: Option<wire::Point>) {
        if let Some(point) = point {
            self.open(tag);
            self.put(1, point.x);
            self.put(2, point.y);
        }
    }

    fn items<'a>(&mut self, tag: u8, items: impl IntoIterator<Item = &'a Item>) {
        for item in items {
            match *item {
                Item::Entity(id) => self.refer(tag, Some(id)),
                Item::Card(card) => self.put(tag, -1 - i64::from(card.0)),
            }
        }
    }

    /// Each seat has a tag of its own, so a further seat does not compile until it is given one.
    fn ids(&mut self, seat_tags: [u8; Seat::ALL.len()], spectator_tag: u8, ids: &ViewerIds) {
        for (tag, &id) in seat_tags.into_iter().zip(ids.seats.values()) {
            self.put(tag, id);
        }
        self.put(spectator_tag, ids.spectator);
    }

    fn entity(&mut self, entity: &Entity) {
        self.open(30);
        self.put(31, entity.card.map_or(0, |card| i64::from(card.0) + 1));
        self.put(32, entity.owner.number());
        self.put(33, entity.zone as u8);
        self.put(34, entity.lane);
        self.put(35, entity.face_down);
        self.put(36, entity.silenced);
        self.put(37, entity.doomed);
        self.put(38, entity.wounds);
        self.put(39, entity.borrowed_life);
        self.put(40, entity.arrival);
        self.put(41, entity.arrival_turn);
        self.point(42, entity.position);
        self.ids([43, 44], 45, &entity.ids);
    }

    fn modifier(&mut self, tag: u8, modifier: &Modifier) {
        let (kind, name, value) = match modifier.change {
            Change::Base(stat, value) => (0, stat.into(), value),
            Change::Add(stat, value) => (1, stat.into(), value),
            Change::Set(stat, value) => (2, stat.into(), value),
            Change::Give(tag) => (3, tag.into(), 0),
            Change::Remove(tag) => (4, tag.into(), 0),
            Change::Grant(traits) => (5, traits, 0),
        };
        self.refer(tag, Some(modifier.entity));
        self.put(52, kind);
        self.put(53, name);
        self.put(54, value);
        self.put(55, modifier.last_turn);
    }

    fn choice(&mut self, choice: &Choice) {
        self.open(70);
        self.put(71, choice.prompt);
        self.items(72, &choice.candidates);
        self.put(73, choice.min_picks);
        self.put(74, choice.max_picks);
        choice.default.iter().for_each(|&pick| self.put(75, pick + 1));
        self.put(76, choice.mulligan);
    }

    fn scope(&mut self, tag: u8, scope: &Scope) {
        self.refer(tag, Some(scope.this));
        self.put(81, scope.seat.number());
        self.refer(82, scope.target);
        self.put(83, scope.lane);
        match scope.aim {
            Aim::None => {}
            Aim::Direction(vector) => self.point(84, Some(vector)),
            Aim::Point(place) => self.point(85, Some(place)),
        }
        self.refer(86, scope.origin);
        self.refer(87, scope.event.source);
        self.refer(88, scope.event.target);
        self.put(89, scope.event.amount);
        self.point(90, scope.event.position);
        self.items(91, &scope.each);
        self.items(92, &scope.chosen);
        self.items(93, &scope.last);
        self.put(94, scope.last_amount);
    }

    fn frame(&mut self, frame: &Frame) {
        let (tag, node, count) = match *frame {
            Frame::Run(node) => (100, node, 0),
            Frame::Sequence { node, next } => (101, node, next),
            Frame::Repeat { body, left } => (102, body, left),
            Frame::ForEach { body, .. } => (103, body, 0),
            Frame::EndCue => (104, 0, 0),
        };
        self.open(tag);
        self.put(105, node);
        self.put(106, count);
        if let Frame::ForEach { left, outer, .. } = frame {
            self.items(107, left);
            self.items(108, outer);
        }
    }

    fn chore(&mut self, chore: &Chore) {
        match *chore {
            Chore::StartMatch => self.open(110),
            Chore::StartTurn => self.open(111),
            Chore::EndTurn { turn } => self.put(112, turn),
            Chore::NextTurn => self.open(113),
            Chore::Play { turn, seat, sequence_id, play } => {
                self.put(114, turn);
                let fields = [seat.number(), sequence_id, play.entity, play.ability, play.target];
                (115..).zip(fields).for_each(|(tag, value)| self.put(tag, value));
                self.put(120, play.lane);
                self.point(121, play.aim);
            }
        }
    }

    fn seats(&mut self, state: &State) {
        for seat in state.seats.values() {
            self.open(20);
            for (index, &value) in (0..).zip(&seat.pools).filter(|(_, value)| **value != 0) {
                self.put(21, index);
                self.put(22, value);
            }
            self.refer(23, seat.hero);
            self.put(24, seat.acts);
            self.put(25, seat.plays);
            self.put(26, seat.choices_asked);
            self.put(27, seat.won);
            if let Some(choice) = &seat.choice {
                self.choice(choice);
            }
        }
    }

    fn pending(&mut self, state: &State) {
        let agenda = &state.agenda;
        for task in &agenda.stack {
            self.scope(130, &task.scope);
            task.frames.iter().for_each(|frame| self.frame(frame));
        }
        for job in &agenda.jobs {
            self.scope(131, &job.scope);
            self.put(132, job.effect);
            self.put(133, job.announced);
            self.put(134, job.secret);
        }
        agenda.chores.iter().for_each(|chore| self.chore(chore));
        self.put(135, agenda.effects);
        self.put(136, agenda.ticks);
        if let Some(flight) = &state.flight {
            self.open(140);
            flight.world.walk(|word| self.mix(word.cast_unsigned()));
            for rider in &flight.riders {
                self.scope(141, &rider.scope);
                self.refer(142, Some(rider.body));
                self.put(143, rider.hit);
                self.put(144, rider.bounces.map_or(0, |left| i64::from(left) + 1));
            }
        }
    }
}

impl State {
    /// Covers all that bears on play. It is the same on every CPU and in every later release.
    pub fn hash(&self) -> u64 {
        let mut walk = Walk(0xcbf2_9ce4_8422_2325);
        for word in self.dice.seed.as_chunks().0 {
            walk.mix(u64::from_le_bytes(*word));
        }
        walk.put(10, self.engine.version());
        walk.put(11, self.dice.rolls.cast_signed());
        walk.put(12, self.turn);
        walk.put(13, self.arrivals);
        walk.ids([14, 15], 16, &self.last_ids);
        walk.put(17, self.scenario.map_or(0, |index| index as i64 + 1));
        if let Some(outcome) = self.outcome {
            walk.put(18, outcome.winner.map_or(-1, |seat| i64::from(seat) + 1));
            walk.put(19, outcome.reason);
        }
        walk.seats(self);
        self.entities.iter().for_each(|entity| walk.entity(entity));
        self.modifiers.0.iter().for_each(|modifier| walk.modifier(50, modifier));
        self.lent.0.iter().for_each(|modifier| walk.modifier(51, modifier));
        for used in &self.uses {
            walk.refer(60, Some(used.entity));
            match used.power {
                Power::Trigger(index) => walk.put(61, i64::from(index) + 1),
                Power::Ability(index) => walk.put(62, i64::from(index) + 1),
            }
            walk.put(63, used.this_turn);
            walk.put(64, used.in_all);
        }
        walk.pending(self);
        walk.0
    }
}
