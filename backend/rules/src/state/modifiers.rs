//! What an entity is now: its card as printed, changed by modifiers and then by auras.

use either::Either;

use super::{EntityId, State, Zone, bounded};
use crate::{
    Ruleset,
    limits::MAX_MODIFIERS,
    tags::{Tag, Tags},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    /// A stat's value as a deck or a scenario set it. Silence does not take it away.
    Base(u8, i32),
    Add(u8, i32),
    Set(u8, i32),
    Give(Tag),
    Remove(Tag),
    /// A set of traits, and which grant of them this is. Engine version 1 gives a grant no id.
    Grant(u32, Option<GrantId>),
}

/// Tells two grants of the same traits apart, so that each counts its own uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum GrantId {
    /// The number of a grant that an effect made, as a count over the match.
    Effect(u32),
    /// The entity whose aura makes the grant.
    Aura(EntityId),
}

impl Change {
    pub fn is_base(self) -> bool {
        matches!(self, Self::Base(..))
    }

    /// The same change, under this id if it is a grant.
    pub fn granted_as(self, grant: Option<GrantId>) -> Self {
        match self {
            Self::Grant(traits, _) => Self::Grant(traits, grant),
            other => other,
        }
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
pub(crate) struct Modifiers {
    list: Vec<Modifier>,
    /// The [`bit_of`] each entity in the list. Most entities have no modifier, and this spares nearly
    /// all of those the search.
    entity_bits: u64,
}

#[inline]
fn bit_of(entity: EntityId) -> u64 {
    1 << (entity.0 % u64::BITS as u16)
}

/// The list must be in order.
impl From<Vec<Modifier>> for Modifiers {
    fn from(list: Vec<Modifier>) -> Self {
        let entity_bits = list.iter().fold(0, |bits, held| bits | bit_of(held.entity));
        Self { list, entity_bits }
    }
}

impl std::ops::Deref for Modifiers {
    type Target = [Modifier];

    #[inline]
    fn deref(&self) -> &[Modifier] {
        &self.list
    }
}

impl Modifiers {
    #[inline(always)]
    pub fn of(&self, entity: EntityId) -> &[Modifier] {
        if self.entity_bits & bit_of(entity) == 0 { &[] } else { self.search(entity) }
    }

    fn search(&self, entity: EntityId) -> &[Modifier] {
        let rest = &self.list[self.list.partition_point(|held| held.entity < entity)..];
        &rest[..rest.partition_point(|held| held.entity == entity)]
    }

    /// The caller must leave each modifier's entity as it is.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Modifier> {
        self.list.iter_mut()
    }

    pub fn retain(&mut self, is_kept: impl FnMut(&Modifier) -> bool) {
        let count = self.list.len();
        self.list.retain(is_kept);
        if self.list.len() < count {
            *self = std::mem::take(&mut self.list).into();
        }
    }

    pub fn add(&mut self, new: Modifier) {
        self.add_merging(new, |_, _| true);
    }

    /// As [`Self::add`], but two additions become one only if `may_merge` allows their amounts to.
    /// Says whether there was room.
    fn add_merging(&mut self, new: Modifier, may_merge: impl Fn(i32, i32) -> bool) -> bool {
        let at = self.list.partition_point(|held| held.entity <= new.entity);
        // Additions to the same stat are merged, so that raising it every turn does not fill the
        // list.
        if let Some(last) = self.list[..at].last_mut()
            && (last.entity, last.last_turn) == (new.entity, new.last_turn)
            && let (Change::Add(stat, sum), Change::Add(same, more)) = (last.change, new.change)
            && stat == same
            && may_merge(sum, more)
        {
            last.change = Change::Add(stat, bounded(i64::from(sum) + i64::from(more)));
        } else if self.list.len() < MAX_MODIFIERS {
            self.list.insert(at, new);
            self.entity_bits |= bit_of(new.entity);
        } else {
            return false;
        }
        true
    }

    /// Drops the entity's modifiers, except for its base values.
    pub fn strip(&mut self, entity: EntityId) {
        self.retain(|held| held.entity != entity || held.change.is_base());
    }
}

impl State {
    /// Adds a modifier that an effect makes, and says whether there was room. A grant gets an id
    /// that no other has had.
    pub(crate) fn add_modifier(&mut self, mut modifier: Modifier) -> bool {
        if matches!(modifier.change, Change::Grant(..)) && self.engine.tells_grants_apart() {
            self.grants = self.grants.wrapping_add(1);
            modifier.change = modifier.change.granted_as(Some(GrantId::Effect(self.grants)));
        }
        // A passing loss that was merged into a passing gain would look like lent life that ended.
        let keeps_signs = modifier.last_turn != 0 && self.engine.measures_lent_life();
        self.modifiers.add_merging(modifier, |sum, more| !keeps_signs || (sum < 0) == (more < 0))
    }

    #[inline(always)]
    fn changes(&self, id: EntityId, with_auras: bool) -> impl Iterator<Item = Change> + Clone {
        let auras = if with_auras { self.aura_modifiers.of(id) } else { &[] };
        self.modifiers.of(id).iter().chain(auras).map(|held| held.change)
    }

    /// The entity's present value of a stat. The slots after the stats are its costs.
    #[inline]
    pub(crate) fn stat(&self, rules: &Ruleset, id: EntityId, slot: usize) -> i32 {
        self.stat_with(rules, id, slot, true)
    }

    #[inline]
    pub(crate) fn stat_with(
        &self,
        rules: &Ruleset,
        id: EntityId,
        slot: usize,
        with_auras: bool,
    ) -> i32 {
        self.stat_after(rules, id, slot, self.changes(id, with_auras))
    }

    /// The entity's present value of every stat, without its costs.
    pub(crate) fn stats(&self, rules: &Ruleset, id: EntityId) -> impl Iterator<Item = i32> {
        let (slots, changes) = (0..rules.catalogue().stats.len(), self.changes(id, true));
        slots.map(move |slot| self.stat_after(rules, id, slot, changes.clone()))
    }

    #[inline(always)]
    fn stat_after(
        &self,
        rules: &Ruleset,
        id: EntityId,
        slot: usize,
        changes: impl Iterator<Item = Change>,
    ) -> i32 {
        let printed = self[id].card.map_or(0, |card| rules.printed(card).stats[slot]);
        let value = changes.fold(i64::from(printed), |value, change| match change {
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
    #[inline]
    pub(crate) fn life(&self, rules: &Ruleset, id: EntityId) -> Option<i32> {
        let (slot, card) = (rules.life_stat()?, self[id].card?);
        let mortal = self[id].zone == Zone::Board && rules.printed(card).stats[slot] > 0;
        mortal.then(|| self.stat(rules, id, slot))
    }

    /// The tags that the entity has now.
    #[inline]
    pub(crate) fn tags(&self, rules: &Ruleset, id: EntityId) -> Tags {
        self.tags_after(rules, id, self.changes(id, true))
    }

    #[inline]
    fn tags_after(
        &self,
        rules: &Ruleset,
        id: EntityId,
        changes: impl Iterator<Item = Change>,
    ) -> Tags {
        let mut tags =
            self[id].card.map(|card| rules.printed(card).tags.clone()).unwrap_or_default();
        if self[id].silenced {
            tags.keep(&rules.labels);
        }
        for change in changes {
            match change {
                Change::Give(tag) => tags.set(tag, true),
                Change::Remove(tag) => tags.set(tag, false),
                _ => {}
            }
        }
        tags
    }

    #[inline]
    pub(crate) fn has_tag(
        &self,
        rules: &Ruleset,
        id: EntityId,
        tag: Tag,
        with_auras: bool,
    ) -> bool {
        let is_printed = self[id].card.is_some_and(|card| rules.printed(card).tags.contains(tag));
        let is_kept = is_printed && (!self[id].silenced || rules.labels.contains(tag));
        self.changes(id, with_auras).fold(is_kept, |has, change| match change {
            Change::Give(given) if given == tag => true,
            Change::Remove(taken) if taken == tag => false,
            _ => has,
        })
    }

    /// The entity's traits: its kind's, its card's, its keywords' and those that it was granted.
    pub(crate) fn traits(&self, rules: &Ruleset, id: EntityId) -> impl Iterator<Item = u32> {
        self.traits_by_grant(rules, id).map(|(traits, _)| traits)
    }

    /// Whether the entity has neither modifiers nor been silenced.
    #[inline]
    pub(crate) fn is_as_printed(&self, id: EntityId) -> bool {
        !self[id].silenced
            && self.modifiers.of(id).is_empty()
            && self.aura_modifiers.of(id).is_empty()
    }

    /// The entity's traits as printed, if nothing but its stats has been changed.
    #[inline]
    fn unchanged_traits<'r>(&self, rules: &'r Ruleset, id: EntityId) -> Option<&'r [u32]> {
        let is_of_a_stat =
            |change| matches!(change, Change::Base(..) | Change::Add(..) | Change::Set(..));
        if self[id].silenced || !self.changes(id, true).all(is_of_a_stat) {
            return None;
        }
        let of_seats = &rules.game().rules;
        Some(match self[id].card {
            Some(card) => &rules.printed(card).traits,
            None if self[id].zone == Zone::Seat && *of_seats != 0 => std::slice::from_ref(of_seats),
            None => &[],
        })
    }

    /// As [`Self::traits`], each with the id of the grant that gave it.
    #[inline]
    pub(crate) fn traits_by_grant(
        &self,
        rules: &Ruleset,
        id: EntityId,
    ) -> impl Iterator<Item = (u32, Option<GrantId>)> {
        if let Some(unchanged) = self.unchanged_traits(rules, id) {
            return Either::Left(unchanged.iter().map(|&traits| (traits, None)));
        }
        let entity = &self[id];
        let innate = match entity.card.map(|card| rules.card(card)) {
            Some(card) if entity.silenced => [rules.compiled.kind_traits(card), 0],
            Some(card) => [rules.compiled.kind_traits(card), card.traits],
            None if entity.zone == Zone::Seat => [rules.game().rules, 0],
            None => [0, 0],
        };
        let changes = self.changes(id, true);
        let mut tags = self.tags_after(rules, id, changes.clone());
        tags.keep(&rules.active_tags);
        let of_tags = tags.ascending().map(|tag| rules.compiled.tags[usize::from(tag)].traits);
        let granted = changes.filter_map(|change| match change {
            Change::Grant(traits, grant) => Some((traits, grant)),
            _ => None,
        });
        let own = innate.into_iter().chain(of_tags).map(|traits| (traits, None));
        Either::Right(own.chain(granted).filter(|&(traits, _)| traits != 0))
    }

    /// As [`Self::traits`], without those of its kind.
    pub(crate) fn own_traits(&self, rules: &Ruleset, id: EntityId) -> impl Iterator<Item = u32> {
        let of_kind = self[id].card.map(|card| rules.compiled.kind_traits(rules.card(card)));
        self.traits(rules, id).filter(move |&traits| Some(traits) != of_kind)
    }

    /// Resets the entity to its card as printed. Its base values and its kept memories stay, and
    /// what its auras grant counts its uses afresh.
    pub(crate) fn restore(&mut self, id: EntityId) {
        self.modifiers.strip(id);
        self.memories.retain(|held| held.entity != id || held.kept);
        self.uses.retain(|used| used.key.entity != id && used.key.grant != Some(GrantId::Aura(id)));
        let entity = &mut self[id];
        (entity.silenced, entity.doomed) = (false, false);
        (entity.wounds, entity.temporary_life, entity.full_life) = (0, 0, 0);
    }
}
