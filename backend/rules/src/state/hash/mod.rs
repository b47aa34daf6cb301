//! The state hash: a hand-written walk over tagged values.
//!
//! A value of 0 is left out, so a later field, under a new tag, changes no old hash. Tags are
//! never reused or renumbered.

mod phases;
#[cfg(test)]
mod tests;

use carom_protocol as wire;

use super::{
    Aim, Change, Choice, Continuation, Entity, EntityId, GrantId, Item, Modifier, Scope, State,
    TurnAction, Usable, Value,
};
use crate::viewer::{FirstIds, FurtherIds};

struct StateHasher(u64);

impl StateHasher {
    /// Two rounds of multiply and fold, so that every bit of the word reaches every bit of the hash.
    fn mix(&mut self, word: u64) {
        let folded = (self.0 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let folded = (folded ^ folded >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
        self.0 = folded ^ folded >> 32;
    }

    /// Marks the start of a struct, so that its fields are not taken for those of the one before.
    fn open(&mut self, tag: u8) {
        self.mix(u64::from(tag) << 56);
    }

    /// Mixes in a tagged value, unless it is 0. The value must fit in 56 bits.
    fn put(&mut self, tag: u8, value: impl Into<i64>) {
        let value = value.into();
        if value != 0 {
            self.mix(u64::from(tag) << 56 | value.cast_unsigned() & (u64::MAX >> 8));
        }
    }

    fn refer(&mut self, tag: u8, entity: Option<EntityId>) {
        self.put(tag, entity.map_or(0, |id| i64::from(id.0) + 1));
    }

    fn index(&mut self, tag: u8, index: Option<impl Into<i64>>) {
        self.put(tag, index.map_or(0, |index| index.into() + 1));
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
                Item::Cell(cell) => self.put(tag, 1 << 32 | i64::from(cell)),
                Item::Number(number) => self.put(tag, 2 << 32 | i64::from(number.cast_unsigned())),
                Item::Answer(answer) => self.put(tag, 3 << 32 | i64::from(answer)),
                Item::Nobody => self.put(tag, 4_i64 << 32),
            }
        }
    }

    #[inline(always)]
    fn ids(&mut self, tags: [u8; 3], first: FirstIds, further: Option<&FurtherIds>) {
        tags.into_iter().zip(first).for_each(|(tag, id)| self.put(tag, id));
        if let Some(further) = further {
            (230..).zip(further).for_each(|(tag, &id)| self.put(tag, id));
        }
    }

    fn entity(&mut self, entity: &Entity, further_ids: Option<&FurtherIds>) {
        self.open(30);
        self.put(31, entity.card.map_or(0, |card| i64::from(card.0) + 1));
        self.put(32, entity.owner.map_or(-1, |owner| i64::from(owner.number())));
        self.put(33, entity.zone.number());
        self.put(34, entity.lane);
        self.put(35, entity.face_down);
        self.put(36, entity.silenced);
        self.put(37, entity.doomed);
        self.put(38, entity.wounds);
        self.put(39, entity.temporary_life);
        self.put(40, entity.arrival);
        self.put(41, entity.arrival_turn);
        self.point(42, entity.position);
        self.ids([43, 44, 45], entity.ids, further_ids);
        self.put(46, entity.full_life);
        self.put(47, entity.cell);
        self.put(48, entity.closed);
        self.put(49, entity.row_key);
    }

    fn modifier(&mut self, tag: u8, modifier: &Modifier) {
        let (kind, name, value) = match modifier.change {
            Change::Base(stat, value) => (0, stat.into(), value),
            Change::Add(stat, value) => (1, stat.into(), value),
            Change::Set(stat, value) => (2, stat.into(), value),
            Change::Give(tag) => (3, tag.into(), 0),
            Change::Remove(tag) => (4, tag.into(), 0),
            Change::Grant(traits, _) => (5, traits, 0),
        };
        self.refer(tag, Some(modifier.entity));
        self.put(52, kind);
        self.put(53, name);
        self.put(54, value);
        self.put(55, modifier.last_turn);
        if let Change::Grant(_, grant) = modifier.change {
            self.grant(grant);
        }
    }

    fn grant(&mut self, grant: Option<GrantId>) {
        match grant {
            None => {}
            Some(GrantId::Effect(number)) => self.put(56, i64::from(number) + 1),
            Some(GrantId::Aura(holder)) => self.refer(57, Some(holder)),
        }
    }

    fn choice(&mut self, choice: &Choice) {
        self.open(70);
        self.put(71, choice.prompt);
        self.items(72, &choice.candidates);
        self.put(73, choice.min_picks);
        self.put(74, choice.max_picks);
        choice.default.iter().for_each(|&pick| self.put(75, pick + 1));
        self.put(76, choice.mulligan);
        self.put(77, choice.ordered);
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
        self.put(150, scope.event.about);
        self.point(151, scope.event.heading);
        for &target in &scope.further_targets {
            self.open(152);
            self.refer(153, target);
        }
        self.index(154, scope.mode);
        self.put(155, scope.paid);
        self.index(156, scope.slot);
        self.put(157, scope.cell);
        self.point(158, scope.place);
        for value in &scope.locals {
            self.open(159);
            match value {
                Value::Number(number) => self.put(160, *number),
                Value::Place(place) => self.point(161, Some(*place)),
                Value::Nothing | Value::Member(_) | Value::Set(_) => {
                    self.items(162, value.members())
                }
            }
        }
    }

    fn memories_and_delays(&mut self, state: &State) {
        for memory in &state.memories {
            self.refer(170, Some(memory.entity));
            self.put(171, memory.name);
            self.put(172, memory.number);
            self.items(173, &memory.members);
            self.ids([167, 168, 169], memory.last_ids.first, Some(&memory.last_ids.further));
        }
        for delayed in &state.delayed {
            self.scope(174, &delayed.scope);
            self.put(175, delayed.effect);
            self.index(176, delayed.event.map(|event| event as u32));
            self.index(177, delayed.about);
            self.put(178, delayed.condition);
            self.put(179, delayed.last_turn);
        }
    }

    fn continuation(&mut self, continuation: &Continuation) {
        let (tag, node, count) = match *continuation {
            Continuation::Start(node) => (100, node, 0),
            Continuation::Sequence { node, next } => (101, node, next),
            Continuation::Repeat { body, left } => (102, body, left),
            Continuation::ForEach { body, .. } => (103, body, 0),
            Continuation::EndCue => (104, 0, 0),
        };
        self.open(tag);
        self.put(105, node);
        self.put(106, count);
        if let Continuation::ForEach { left, outer, .. } = continuation {
            self.items(107, left);
            self.items(108, outer);
        }
    }

    fn action(&mut self, action: &TurnAction) {
        match *action {
            TurnAction::StartMatch => self.open(110),
            TurnAction::StartTurn => self.open(111),
            TurnAction::EndTurn { window } => self.put(112, window),
            TurnAction::NextTurn => self.open(113),
            TurnAction::ClearSeats => self.open(129),
            TurnAction::ReviewWindow => self.open(122),
            TurnAction::Play { window, seat, sequence_id, play } => {
                self.put(114, window);
                let fields = [seat.number(), sequence_id, play.entity, play.ability, play.target];
                (115..).zip(fields).for_each(|(tag, value)| self.put(tag, value));
                self.put(120, play.lane);
                self.point(121, play.aim);
                let fields = [play.mode, play.paid, play.slot, play.cell];
                (123..).zip(fields).for_each(|(tag, value)| self.put(tag, value));
                self.point(127, play.place);
                let further = play.further_targets.unwrap_or_default();
                further.ids().iter().for_each(|&id| self.index(128, Some(id)));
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
            self.put(28, seat.team);
            self.put(29, seat.eliminated);
            self.put(240, seat.has_left);
            if let Some(choice) = &seat.choice {
                self.choice(choice);
            }
        }
    }

    fn pending(&mut self, state: &State) {
        let pending = &state.pending;
        for running in &pending.stack {
            self.scope(130, &running.scope);
            running.continuations.iter().for_each(|continuation| self.continuation(continuation));
        }
        for queued in &pending.triggers {
            self.scope(131, &queued.scope);
            self.put(132, queued.effect);
            self.put(133, queued.announced);
            self.put(134, queued.secret);
        }
        pending.turn_actions.iter().for_each(|action| self.action(action));
        self.put(135, pending.effects);
        self.put(136, pending.ticks);
        self.put(138, pending.ends_match);
        if state.engine.hashes_reads() {
            self.put(137, pending.reads);
        }
        if let Some(motion) = &state.motion {
            self.open(140);
            motion.world.walk(|word| self.mix(word.cast_unsigned()));
            for handler in &motion.hit_handlers {
                self.scope(141, &handler.scope);
                self.refer(142, Some(handler.body));
                self.put(143, handler.hit);
                self.put(144, handler.bounces.map_or(0, |left| i64::from(left) + 1));
                self.put(145, handler.on_wall);
            }
        }
    }
}

impl State {
    /// A hash of the state, which is the same on every CPU and in every later release. The few
    /// fields that it leaves out are listed, with the reasons, in this module's tests.
    pub fn hash(&self) -> u64 {
        let mut hasher = StateHasher(0xcbf2_9ce4_8422_2325);
        for word in self.dice.seed.as_chunks().0 {
            hasher.mix(u64::from_le_bytes(*word));
        }
        hasher.put(10, self.engine.version());
        hasher.put(11, self.dice.rolls.cast_signed());
        hasher.put(12, self.turn);
        hasher.put(13, self.arrivals);
        hasher.ids([14, 15, 16], self.last_ids.first, Some(&self.last_ids.further));
        hasher.put(17, self.scenario.map_or(0, |index| index as i64 + 1));
        hasher.put(243, self.format.number());
        if let Some(outcome) = self.outcome {
            hasher.put(18, outcome.winner.map_or(-1, |seat| i64::from(seat) + 1));
            hasher.put(19, outcome.reason);
            for placing in outcome.placings.unwrap_or_default().seats() {
                hasher.put(241, placing.rank);
                hasher.put(242, placing.result);
            }
        }
        hasher.seats(self);
        self.all().for_each(|(id, entity)| hasher.entity(entity, self.further_ids.get(id.index())));
        self.modifiers.iter().for_each(|modifier| hasher.modifier(50, modifier));
        self.aura_modifiers.iter().for_each(|modifier| hasher.modifier(51, modifier));
        for used in &self.uses {
            hasher.refer(60, Some(used.key.entity));
            match used.key.usable {
                Usable::Trigger(index) => hasher.put(61, i64::from(index) + 1),
                Usable::Ability(index) => hasher.put(62, i64::from(index) + 1),
            }
            hasher.put(63, used.this_turn);
            hasher.put(64, used.in_all);
            hasher.grant(used.key.grant);
        }
        hasher.put(65, self.grants);
        hasher.pending(self);
        hasher.memories_and_delays(self);
        if let Some(phases) = &self.phases {
            hasher.phases(phases, self.seats.seat_count());
        }
        hasher.0
    }
}
