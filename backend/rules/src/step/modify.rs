//! Effects that change what an entity is.

use carom_protocol::EventKind;

use super::{Note, Run, effects::Done};
use crate::{
    evaluator::Reader,
    limits::MAX_TURNS,
    nodes::{CardId, Modification, Modify},
    state::{Change, EntityId, Item, Modifier, Scope, Zone, bounded},
};

/// The changes that a modifying effect makes to each of its targets. Auras are read by it too.
pub(super) fn changes(reader: &mut Reader, modify: &Modify) -> Vec<(EntityId, Change)> {
    let mut changes = Vec::new();
    for id in reader.entities(modify.targets) {
        let mut change_stats = |stats, change: fn(u8, i32) -> Change| {
            let amounts = reader.with(Item::Entity(id), |reader| reader.amounts(stats));
            changes
                .extend(amounts.into_iter().map(|(slot, value)| (id, change(slot as u8, value))));
        };
        match modify.modification {
            Modification::Change { stats } => change_stats(stats, Change::Add),
            Modification::Set { stats } => change_stats(stats, Change::Set),
            Modification::Give { tag } => changes.push((id, Change::Give(tag))),
            Modification::Remove { tag } => changes.push((id, Change::Remove(tag))),
            Modification::Grant { traits } => changes.push((id, Change::Grant(traits))),
        }
    }
    changes
}

impl Run<'_> {
    pub(super) fn modify(&mut self, scope: &Scope, modify: &Modify) -> Done {
        let (changes, turns) =
            self.read(scope, |it| (changes(it, modify), it.optional_number(modify.turns)));
        let last_turn = match turns {
            None => 0,
            Some(..=0) => return Done::default(),
            Some(turns) => (self.state.turn + (turns as u32).min(MAX_TURNS) - 1) as u16,
        };
        let mut targets = Vec::new();
        for (entity, change) in changes {
            let zone = self.state[entity].zone;
            if (zone.holds_cards() || zone == Zone::Seat) && self.spend() {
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
            Change::Add(slot, _) | Change::Set(slot, _) => (EventKind::StatChanged, slot),
            Change::Give(tag) | Change::Remove(tag) => (EventKind::TagChanged, tag),
            Change::Base(..) | Change::Grant(_) => (EventKind::Unspecified, 0),
        };
        let value = |run: &Self| match kind {
            EventKind::StatChanged => run.state.stat(rules, id, name.into()),
            EventKind::TagChanged => (run.state.tags(rules, id) >> name & 1) as i32,
            _ => 0,
        };
        let before = value(self);
        self.state.modifiers.add(modifier);
        if matches!(modifier.change, Change::Set(slot, _) if Some(slot.into()) == rules.life_stat())
        {
            self.state[id].wounds = 0;
        }
        self.stale = true;

        let after = value(self);
        let is_stat = kind == EventKind::StatChanged;
        // A cost has no index among the catalogue's stats; the options show it.
        let is_cost = is_stat && usize::from(name) >= rules.catalogue().stats.len();
        if after != before && !is_cost {
            let amount =
                if is_stat { bounded(i64::from(after) - i64::from(before)) } else { after };
            let source = self.glimpse(scope.this);
            let note = Note { source, name: name.into(), amount, ..self.note(kind, id) };
            self.tell(scope.cause, note.discreet());
        }
    }

    pub(super) fn silence(&mut self, cause: u32, id: EntityId) -> bool {
        if !self.state[id].zone.holds_cards() {
            return false;
        }
        let life_before = self.state.life(self.rules, id);
        self.state.modifiers.strip(id);
        self.state[id].silenced = true;
        // Losing a bonus to life lowers what is left only as far as the new maximum.
        if let Some((before, after)) = life_before.zip(self.state.life(self.rules, id)) {
            let lost = bounded(i64::from(before) - i64::from(after)).max(0);
            self.state[id].wounds = self.state[id].wounds.saturating_sub(lost).max(0);
            self.state[id].borrowed_life = self.borrowed_life(id);
        }
        self.tell(cause, self.note(EventKind::Silenced, id).discreet());
        true
    }

    pub(super) fn transform(&mut self, cause: u32, id: EntityId, card: CardId) -> bool {
        if !self.state[id].zone.holds_cards() {
            return false;
        }
        self.lift_body(id);
        self.state.restore(id);
        self.state.modifiers.0.retain(|held| held.entity != id);
        (self.state[id].card, self.state[id].metadata) = (Some(card), None);
        if self.state[id].zone == Zone::Board {
            let old = self.state[id].position;
            let place = self.free_place(id, self.state[id].owner, old).unwrap_or(old);
            self.state[id].position = place;
            self.drop_body(id);
        }
        self.tell(cause, self.note(EventKind::Transformed, id).discreet());
        true
    }
}
