//! What an entity is now: its card as printed, changed by modifiers and then by auras.

use super::{EntityId, State, Zone, bounded};
use crate::{Ruleset, compiled::Allowance, limits::MAX_MODIFIERS};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    /// A stat's value as a deck or a scenario set it. Silence does not take it away.
    Base(u8, i32),
    Add(u8, i32),
    Set(u8, i32),
    Give(u8),
    Remove(u8),
    Grant(u32),
}

impl Change {
    pub fn is_base(self) -> bool {
        matches!(self, Self::Base(..))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Modifier {
    pub entity: EntityId,
    pub change: Change,
    /// The turn at whose end the modifier expires, or 0 if it never does.
    pub last_turn: u16,
}

/// A list of modifiers, in order of entity, and for each entity oldest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Modifiers(pub Vec<Modifier>);

impl Modifiers {
    pub fn of(&self, entity: EntityId) -> &[Modifier] {
        let rest = &self.0[self.0.partition_point(|held| held.entity < entity)..];
        &rest[..rest.partition_point(|held| held.entity == entity)]
    }

    pub fn add(&mut self, new: Modifier) {
        let at = self.0.partition_point(|held| held.entity <= new.entity);
        // Additions to the same stat are merged, so that raising it every turn does not fill the
        // list.
        if let Some(last) = self.0[..at].last_mut()
            && (last.entity, last.last_turn) == (new.entity, new.last_turn)
            && let (Change::Add(stat, sum), Change::Add(same, more)) = (last.change, new.change)
            && stat == same
        {
            last.change = Change::Add(stat, bounded(i64::from(sum) + i64::from(more)));
        } else if self.0.len() < MAX_MODIFIERS {
            self.0.insert(at, new);
        }
    }

    /// Drops the entity's modifiers, except for its base values.
    pub fn strip(&mut self, entity: EntityId) {
        self.0.retain(|held| held.entity != entity || held.change.is_base());
    }
}

/// A trigger or an ability, whose uses may be limited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Usable {
    Trigger(u32),
    Ability(u32),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct UseCount {
    pub entity: EntityId,
    pub usable: Usable,
    pub this_turn: u32,
    pub in_all: u32,
}

impl State {
    fn changes(&self, id: EntityId) -> impl Iterator<Item = Change> {
        self.modifiers.of(id).iter().chain(self.aura_modifiers.of(id)).map(|held| held.change)
    }

    /// The entity's present value of a stat. The slots after the stats are its costs.
    pub(crate) fn stat(&self, rules: &Ruleset, id: EntityId, slot: usize) -> i32 {
        let printed = self[id].card.map_or(0, |card| rules.printed(card).stats[slot]);
        let value = self.changes(id).fold(i64::from(printed), |value, change| match change {
            Change::Base(at, to) | Change::Set(at, to) if usize::from(at) == slot => to.into(),
            Change::Add(at, more) if usize::from(at) == slot => value + i64::from(more),
            _ => value,
        });
        if Some(slot) == rules.life_stat() {
            bounded(value - i64::from(self[id].wounds))
        } else if slot >= rules.catalogue().stats.len() {
            bounded(value.max(0))
        } else {
            bounded(value)
        }
    }

    /// The life that the entity has left, if it is on the board and has any printed life.
    pub(crate) fn life(&self, rules: &Ruleset, id: EntityId) -> Option<i32> {
        let (slot, card) = (rules.life_stat()?, self[id].card?);
        let mortal = self[id].zone == Zone::Board && rules.printed(card).stats[slot] > 0;
        mortal.then(|| self.stat(rules, id, slot))
    }

    /// A bit for each tag that the entity has now.
    pub(crate) fn tags(&self, rules: &Ruleset, id: EntityId) -> u64 {
        let printed = self[id].card.map_or(0, |card| rules.printed(card).tags);
        let kept = if self[id].silenced { printed & !rules.keywords } else { printed };
        self.changes(id).fold(kept, |tags, change| match change {
            Change::Give(tag) => tags | 1 << tag,
            Change::Remove(tag) => tags & !(1 << tag),
            _ => tags,
        })
    }

    /// The entity's traits: its kind's, its card's, its keywords' and those that it was granted.
    pub(crate) fn traits(&self, rules: &Ruleset, id: EntityId) -> impl Iterator<Item = u32> {
        let entity = &self[id];
        let innate = match entity.card.map(|card| rules.card(card)) {
            Some(card) if entity.silenced => [rules.compiled.kinds[card.kind as usize], 0],
            Some(card) => [rules.compiled.kinds[card.kind as usize], card.traits],
            None if entity.zone == Zone::Seat => [rules.game().rules, 0],
            None => [0, 0],
        };
        let mut tags = self.tags(rules, id) & rules.active_tags;
        let of_tags = std::iter::from_fn(move || {
            let tag = rules.compiled.tags.get(tags.trailing_zeros() as usize)?;
            tags &= tags - 1;
            Some(tag.traits)
        });
        let granted = self.changes(id).filter_map(|change| match change {
            Change::Grant(traits) => Some(traits),
            _ => None,
        });
        innate.into_iter().chain(of_tags).chain(granted).filter(|&traits| traits != 0)
    }

    /// Whether the allowance has room for one more use, after `planned` others.
    pub(crate) fn may_use(
        &self,
        id: EntityId,
        usable: Usable,
        most: Allowance,
        planned: u32,
    ) -> bool {
        let used = self.uses.iter().find(|used| (used.entity, used.usable) == (id, usable));
        let (this_turn, in_all) = used.map_or((0, 0), |used| (used.this_turn, used.in_all));
        let fits = |used: u32, most: u32| most == 0 || used.saturating_add(planned) < most;
        fits(this_turn, most.per_turn) && fits(in_all, most.per_match)
    }

    pub(crate) fn count_use(&mut self, entity: EntityId, usable: Usable, most: Allowance) {
        let in_all = u32::from(most.per_match != 0);
        match self.uses.iter_mut().find(|used| (used.entity, used.usable) == (entity, usable)) {
            Some(used) => {
                used.this_turn += 1;
                used.in_all += in_all;
            }
            None if most == Allowance::default() => {}
            None => self.uses.push(UseCount { entity, usable, this_turn: 1, in_all }),
        }
    }

    /// Resets the entity to its card as printed. Its base values stay.
    pub(crate) fn restore(&mut self, id: EntityId) {
        self.modifiers.strip(id);
        self.uses.retain(|used| used.entity != id);
        let entity = &mut self[id];
        (entity.silenced, entity.doomed, entity.wounds, entity.temporary_life) =
            (false, false, 0, 0);
    }
}
