//! Effects that change what an entity is.

use carom_protocol::EventKind;

use super::{FullEvent, Resolver, operations::EffectResult};
use crate::{
    Limit,
    compiled::Event,
    evaluator::Evaluator,
    limits::{MAX_EFFECTS, MAX_TURNS},
    nodes::{CardId, CopyTriggers, Modification, Modify},
    state::{Change, EntityId, EventFacts, Item, Modifier, Scope, Zone, bounded},
    work,
};

/// Adds the changes that a modifying effect would make to each of its targets. Auras use this too.
pub(super) fn add_changes(
    evaluator: &mut Evaluator,
    modify: &Modify,
    changes: &mut Vec<(EntityId, Change)>,
) {
    for id in evaluator.set(modify.targets).into_iter().filter_map(Item::entity) {
        let mut change_stats = |stats, change: fn(u8, i32) -> Change| {
            let amounts = evaluator.with(Item::Entity(id), |evaluator| evaluator.amounts(stats));
            changes.extend(amounts.iter().map(|&(slot, value)| (id, change(slot as u8, value))));
        };
        match modify.modification {
            Modification::Change { stats } => change_stats(stats, Change::Add),
            Modification::Set { stats } => change_stats(stats, Change::Set),
            Modification::Give { tag } => changes.push((id, Change::Give(tag))),
            Modification::Remove { tag } => changes.push((id, Change::Remove(tag))),
            Modification::Grant { traits } => changes.push((id, Change::Grant(traits, None))),
        }
    }
}

impl Resolver<'_> {
    pub(super) fn modify(&mut self, scope: &Scope, modify: &Modify) -> EffectResult {
        let mut changes = Vec::new();
        let turns = self.read(scope, |it| {
            add_changes(it, modify, &mut changes);
            it.optional_number(modify.turns)
        });
        self.add_modifiers(scope, changes, turns)
    }

    pub(super) fn copy_triggers(&mut self, scope: &Scope, copy: &CopyTriggers) -> EffectResult {
        let (models, targets, turns) = self.read(scope, |it| {
            (it.set(copy.models), it.entities(copy.targets), it.optional_number(copy.turns))
        });
        let (rules, mut traits) = (self.rules, Vec::new());
        for model in models {
            match model {
                Item::Entity(id) if !self.state[id].face_down => {
                    self.meter.charge(2 * self.state.lookup_work(id) + rules.many_tags as u64);
                    traits.extend(self.state.own_traits(rules, id));
                }
                Item::Card(card) => traits.push(rules.card(card).traits),
                _ => {}
            }
        }
        self.meter.charge(work::each(traits.len(), work::LOOKUP));
        let copies: Vec<_> =
            traits.into_iter().filter_map(|it| rules.trigger_copy(it, copy.event)).collect();
        let grants = targets
            .into_iter()
            .flat_map(|id| copies.iter().map(move |&it| (id, Change::Grant(it, None))));
        self.add_modifiers(scope, grants.take(MAX_EFFECTS as usize + 1).collect(), turns)
    }

    fn add_modifiers(
        &mut self,
        scope: &Scope,
        changes: Vec<(EntityId, Change)>,
        turns: Option<i32>,
    ) -> EffectResult {
        let last_turn = match turns {
            None => 0,
            Some(..=0) => return EffectResult::default(),
            Some(turns) => (self.state.turn + (turns as u32).min(MAX_TURNS) - 1) as u16,
        };
        let mut targets = Vec::new();
        for (entity, change) in changes {
            let zone = self.state[entity].zone;
            if (zone.holds_cards() || zone == Zone::Seat) && self.spend_effect() {
                self.add_modifier(scope, Modifier { entity, change, last_turn });
                targets.push(entity);
            }
        }
        targets.dedup();
        targets.into()
    }

    fn add_modifier(&mut self, scope: &Scope, modifier: Modifier) {
        let (rules, id) = (self.rules, modifier.entity);
        let (kind, name) = match modifier.change {
            Change::Add(slot, _) | Change::Set(slot, _) => (EventKind::StatChanged, slot.into()),
            Change::Give(tag) | Change::Remove(tag) => (EventKind::TagChanged, tag),
            Change::Base(..) | Change::Grant(..) => (EventKind::Unspecified, 0),
        };
        let value = |resolver: &Self| match kind {
            EventKind::StatChanged => resolver.state.stat(rules, id, name.into()),
            EventKind::TagChanged => resolver.state.has_tag(rules, id, name, true).into(),
            _ => 0,
        };
        self.meter.charge(2 * self.state.lookup_work(id) + self.state.modifiers_work() / 4);
        let before = value(self);
        if !self.state.add_modifier(modifier) {
            self.note_limit(Limit::Modifiers);
        }
        if matches!(modifier.change, Change::Set(slot, _) if Some(slot.into()) == rules.life_stat())
        {
            self.state[id].wounds = 0;
        }
        self.auras_stale = true;

        let after = value(self);
        let is_stat = kind == EventKind::StatChanged;
        // A change of cost makes no event, since a cost has no index among the catalogue's stats.
        // The options show it.
        let is_cost = is_stat && usize::from(name) >= rules.catalogue().stats.len();
        if after != before && !is_cost {
            let amount =
                if is_stat { bounded(i64::from(after) - i64::from(before)) } else { after };
            let source = self.snapshot(scope.this);
            let full_event =
                FullEvent { source, name: name.into(), amount, ..self.event_about(kind, id) };
            let cause = self.emit(scope.cause, full_event.private_to_target());
            if is_stat {
                let (source, about) = (Some(scope.this), name.into());
                self.queue_triggers(
                    cause,
                    Event::StatChange,
                    EventFacts { source, amount, about, ..EventFacts::about(id) },
                );
            }
        }
    }

    pub(super) fn silence(&mut self, cause: u32, id: EntityId) -> bool {
        if !self.state[id].zone.holds_cards() {
            return false;
        }
        self.meter.charge(2 * self.state.modifiers_work());
        let life_before = self.state.life(self.rules, id);
        self.state.modifiers.strip(id);
        self.state[id].silenced = true;
        // Losing a bonus to life lowers what is left only as far as the new maximum.
        if let Some((before, after)) = life_before.zip(self.state.life(self.rules, id)) {
            let lost = bounded(i64::from(before) - i64::from(after)).max(0);
            self.state[id].wounds = self.state[id].wounds.saturating_sub(lost).max(0);
            self.note_life(id);
        }
        self.emit(cause, self.event_about(EventKind::Silenced, id).private_to_target());
        true
    }

    /// Turns an entity into a card. A `hidden` card must not be shown, so an entity on the board turns
    /// face down, and one that cannot hide it stays as it is.
    pub(super) fn transform(
        &mut self,
        cause: u32,
        id: EntityId,
        card: CardId,
        hidden: bool,
    ) -> bool {
        let zone = self.state[id].zone;
        let is_always_public = self.state.is_hero(id) || zone == Zone::Discard;
        if !zone.holds_cards() || zone == Zone::Stack || (hidden && is_always_public) {
            return false;
        }
        self.state[id].face_down |=
            hidden && matches!(zone, Zone::Board | Zone::Lane | Zone::Declared(_));
        self.meter.charge(2 * self.state.modifiers_work());
        self.remove_body(id);
        self.state.restore(id);
        self.state.modifiers.retain(|held| held.entity != id);
        (self.state[id].card, self.state[id].metadata) = (Some(card), None);
        if self.state[id].zone == Zone::Board {
            let old = self.state[id].position;
            let place = self.free_place(id, self.state.seat_of(id), old).unwrap_or(old);
            self.state[id].position = place;
            self.add_body(id);
        }
        self.emit(cause, self.event_about(EventKind::Transformed, id).private_to_target());
        true
    }
}
