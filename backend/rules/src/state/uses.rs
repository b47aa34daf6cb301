//! How often each trigger and ability has been used, for those with a `per_turn` or a `per_match`.

use std::collections::BTreeSet;

use smallvec::{SmallVec, smallvec};

use super::{Change, EntityId, GrantId, State};
use crate::{Meter, Ruleset, compiled::Allowance, work};

/// A trigger or an ability, whose uses may be limited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Usable {
    Trigger(u32),
    Ability(u32),
}

/// One entity's own instance of a trigger or an ability, which has one count of uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct UseKey {
    pub entity: EntityId,
    pub usable: Usable,
    /// The grant that gave it to the entity, if one did.
    pub grant: Option<GrantId>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct UseCount {
    pub key: UseKey,
    pub this_turn: u32,
    pub in_all: u32,
}

fn left_of(most: Allowance, used: Option<&UseCount>) -> u32 {
    let (this_turn, in_all) = used.map_or((0, 0), |used| (used.this_turn, used.in_all));
    let left = |used, most: u32| if most == 0 { u32::MAX } else { most.saturating_sub(used) };
    left(this_turn, most.per_turn).min(left(in_all, most.per_match))
}

impl State {
    /// How many more uses the allowance has room for in this turn. With no limit it is `u32::MAX`.
    pub(crate) fn uses_left(&self, key: UseKey, most: Allowance, meter: &Meter) -> u32 {
        if most == Allowance::default() || meter.is_exhausted() {
            return u32::MAX;
        }
        let found = self.uses.iter().position(|used| used.key == key);
        meter.charge(work::pass(found.unwrap_or(self.uses.len())));
        left_of(most, found.map(|at| &self.uses[at]))
    }

    pub(crate) fn count_use(&mut self, key: UseKey, most: Allowance) {
        let in_all = u32::from(most.per_match != 0);
        match self.uses.iter_mut().find(|used| used.key == key) {
            Some(used) => {
                used.this_turn += 1;
                used.in_all += in_all;
            }
            None if most == Allowance::default() => {}
            None => self.uses.push(UseCount { key, this_turn: 1, in_all }),
        }
    }

    /// The entity's abilities in order of index, each with the uses that it has left in this turn. A
    /// client sees one ability however often it was granted, so the uses of its grants are added up.
    pub(crate) fn abilities(
        &self,
        rules: &Ruleset,
        entity: EntityId,
        meter: &Meter,
    ) -> SmallVec<[(u32, u32); 4]> {
        if let Some(card) = self[entity].card.filter(|_| self.is_as_printed(entity))
            && let [only] = rules.printed(card).abilities[..]
        {
            // The usual case, such as a unit that can only attack.
            meter.charge(2 * work::LOOKUP);
            let key = UseKey { entity, usable: Usable::Ability(only), grant: None };
            let most = rules.compiled.abilities[only as usize].allowance;
            return smallvec![(only, self.uses_left(key, most, meter))];
        }
        let mut instances = SmallVec::<[_; 4]>::new();
        meter.charge(2 * self.lookup_work(entity) + rules.many_tags as u64);
        for (traits, grant) in self.traits_by_grant(rules, entity) {
            let abilities = &rules.traits(traits).abilities;
            if !meter.charge(1 + work::each(abilities.len(), 2 * work::SORTED)) {
                return SmallVec::new();
            }
            abilities.iter().for_each(|&index| instances.push((index, grant)));
        }
        if instances.is_empty() {
            return SmallVec::new();
        }
        instances.sort_unstable();
        instances.dedup();

        let mut counts = SmallVec::<[_; 4]>::new();
        for used in self.uses.iter().filter(|used| used.key.entity == entity) {
            counts.push(used);
        }
        counts.sort_unstable_by_key(|used| (used.key.usable, used.key.grant));
        meter.charge(work::pass(self.uses.len()) + work::each(counts.len(), 2 * work::SORTED));
        let uses_left = |&(index, grant): &(u32, Option<GrantId>)| {
            let key = (Usable::Ability(index), grant);
            let found = counts.binary_search_by_key(&key, |used| (used.key.usable, used.key.grant));
            left_of(
                rules.compiled.abilities[index as usize].allowance,
                found.ok().map(|at| counts[at]),
            )
        };
        let mut abilities = SmallVec::new();
        for all in instances.chunk_by(|a, b| a.0 == b.0) {
            abilities.push((all[0].0, all.iter().map(uses_left).fold(0, u32::saturating_add)));
        }
        abilities
    }

    /// Counts a use of an ability against the oldest of its grants that has one left.
    pub(crate) fn count_ability_use(
        &mut self,
        rules: &Ruleset,
        entity: EntityId,
        index: u32,
        meter: &Meter,
    ) {
        let most = rules.compiled.abilities[index as usize].allowance;
        let key = self
            .ability_keys(rules, entity, index, meter)
            .find(|&key| self.uses_left(key, most, meter) > 0);
        if let Some(key) = key {
            self.count_use(key, most);
        }
    }

    /// The entity's instances of an ability, each once.
    fn ability_keys(
        &self,
        rules: &Ruleset,
        entity: EntityId,
        index: u32,
        meter: &Meter,
    ) -> impl Iterator<Item = UseKey> {
        meter.charge(2 * self.lookup_work(entity));
        // Most abilities are not granted, and a flag spares those an allocation.
        let (mut has_own, mut seen) = (false, BTreeSet::new());
        self.traits_by_grant(rules, entity)
            .filter(move |&(traits, _)| {
                let abilities = &rules.traits(traits).abilities;
                meter.charge(work::pass(abilities.len()));
                abilities.contains(&index)
            })
            .filter(move |&(_, grant)| match grant {
                None => !std::mem::replace(&mut has_own, true),
                Some(grant) => seen.insert(grant),
            })
            .map(move |(_, grant)| UseKey { entity, usable: Usable::Ability(index), grant })
    }

    /// Drops the counts of the grants that effects made and that have since ended. No later grant
    /// has their id, so nothing could read them again.
    pub(crate) fn forget_ended_grants(&mut self) {
        let by_effect =
            |used: &UseCount| used.key.grant.filter(|it| matches!(it, GrantId::Effect(_)));
        if self.uses.iter().all(|used| by_effect(used).is_none()) {
            return;
        }
        let grants = self.modifiers.iter().filter_map(|held| match held.change {
            Change::Grant(_, grant) => grant,
            _ => None,
        });
        let live: BTreeSet<_> = grants.collect();
        self.uses.retain(|used| by_effect(used).is_none_or(|grant| live.contains(&grant)));
    }
}
