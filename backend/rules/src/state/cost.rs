//! The work of reading a state, at the prices in [`crate::work`]. What a step is charged here is frozen too.

use super::{EntityId, Scope, State};
use crate::{
    Ruleset,
    work::{LOOKUP, MANY_MODIFIERS, VIEWED_ENTITY, each, pass},
};

impl State {
    /// An estimate, in a [`Meter`](crate::Meter)'s units, of the work of making one viewer's view
    /// with its delta and its hash. The state's own hash, or a clone, takes no more than that.
    pub fn view_work(&self, rules: &Ruleset) -> u64 {
        let listed = self.entities.iter().filter(|entity| entity.is_listed()).count();
        let stats = rules.catalogue().stats.len() as u64;
        let waiting = self.pending.triggers.len() + self.pending.stack.len();
        let bodies = self.motion.as_ref().map_or(0, |motion| motion.world.bodies().len());
        each(listed + waiting + bodies, VIEWED_ENTITY + stats * LOOKUP)
            + pass(listed * listed)
            + each(listed * rules.many_tags + self.lasting_size(), 1)
            + each(self.entities.len() + self.uses.len(), 3)
            + each(self.modifier_count(), 2 + stats / 4)
    }

    /// How much is remembered, delayed, stacked, or named by an effect that waits. Most games have none
    /// of these.
    pub(crate) fn lasting_size(&self) -> usize {
        let delayed = self.delayed.iter().map(|delayed| 10 + delayed.scope.size());
        let handlers = self.motion.iter().flat_map(|motion| &motion.hit_handlers);
        let waiting = (self.pending.stack.iter().map(|running| &running.scope))
            .chain(self.pending.triggers.iter().map(|queued| &queued.scope))
            .chain(handlers.map(|handler| &handler.scope));
        delayed.chain(waiting.map(Scope::named_size)).sum::<usize>()
            + self.remembered_count()
            + 10 * self.stacked_plays().len()
    }

    /// One pass over every entity.
    pub(crate) fn entities_work(&self) -> u64 {
        pass(self.entities.len())
    }

    /// One pass over every modifier and every count of uses.
    pub(crate) fn modifiers_work(&self) -> u64 {
        pass(self.modifier_count() + self.uses.len())
    }

    /// Working out one stat of the entity, or its tags or its traits.
    #[inline]
    pub(crate) fn lookup_work(&self, id: EntityId) -> u64 {
        let own = if self.has_many_modifiers(id) { pass(self.modifier_count_of(id)) } else { 0 };
        self.least_lookup_work() + own
    }

    /// As [`Self::lookup_work`], for an entity with few modifiers. They have to be found among all.
    #[inline]
    pub(crate) fn least_lookup_work(&self) -> u64 {
        if self.modifier_count() < MANY_MODIFIERS { LOOKUP } else { 3 * LOOKUP }
    }

    #[inline]
    pub(crate) fn has_many_modifiers(&self, id: EntityId) -> bool {
        self.modifier_count() >= MANY_MODIFIERS && self.modifier_count_of(id) >= MANY_MODIFIERS
    }

    fn modifier_count_of(&self, id: EntityId) -> usize {
        self.modifiers.of(id).len() + self.aura_modifiers.of(id).len()
    }

    fn modifier_count(&self) -> usize {
        self.modifiers.len() + self.aura_modifiers.len()
    }
}
