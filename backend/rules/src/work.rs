//! What each part of the rules is charged to a [`Meter`](crate::Meter). A read costs 1.
//!
//! From engine version 2 this count decides where a step is cut short and when a match ends. So what
//! a step or an admission is charged, here and at each call of `charge`, is frozen with that version,
//! and the golden matches pin it. It follows from the ruleset, the state and the inputs alone. A
//! faster way to the same result must charge the same, and another price needs a switch.

use crate::{Ruleset, State, state::EntityId};

/// Starting to evaluate an expression.
pub const EVALUATION: u64 = 3;
/// Working out an entity's stat, tags or traits.
pub const LOOKUP: u64 = 2;
/// Reading a stat or the tags of an entity with many modifiers. Those modifiers are charged only at
/// the first such read of an evaluation.
pub const REPEATED_LOOKUP: u64 = 8;
/// Each member of a list that is sorted, or whose distance is measured.
pub const SORTED: u64 = 2;
pub const EFFECT: u64 = 5;
/// Recording an event, and telling it to each viewer.
pub const EVENT: u64 = 15;
/// Each change that an aura makes, every time that auras are worked out.
pub const AURA_CHANGE: u64 = 3;
/// Each card of a deck that is put in a new order.
pub const REORDERED_CARD: u64 = 4;
/// Checking one line of a deck list, and making its cards.
pub const DECK_LINE: u64 = 50;
/// Checking one option, besides its expressions.
pub const OPTION: u64 = 25;
/// Each body of a world that is built.
pub const BUILT_BODY: u64 = 8;
/// Noting where one body is, for its entity or for its path.
pub const NOTED_BODY: u64 = 2;
/// Each keyframe of a path.
pub const KEYFRAME: u64 = 3;
/// Each entity after each step, towards the match's total only.
pub const ENTITY_AFTER_STEP: u64 = 10;
/// Each entity of a view, with its delta and its hash.
const VIEWED_ENTITY: u64 = 25;

/// How many entries of a list can be looked through for one unit.
const ENTRIES_PER_UNIT: usize = 8;
/// With fewer modifiers than this, looking through them costs next to nothing.
const MANY_MODIFIERS: usize = 32;

/// One pass over a list of this length.
pub fn pass(entries: usize) -> u64 {
    (1 + entries / ENTRIES_PER_UNIT) as u64
}

/// `count` things at a price each.
pub fn each(count: usize, price: u64) -> u64 {
    count as u64 * price
}

impl State {
    /// An estimate, in a [`Meter`](crate::Meter)'s units, of the work of making one viewer's view
    /// with its delta and its hash. The state's own hash, or a clone, takes no more than that.
    pub fn view_work(&self, rules: &Ruleset) -> u64 {
        let listed = self.entities.iter().filter(|entity| entity.zone.is_listed()).count();
        let stats = rules.catalogue().stats.len() as u64;
        let waiting = self.pending.triggers.len() + self.pending.stack.len();
        let bodies = self.motion.as_ref().map_or(0, |motion| motion.world.bodies().len());
        each(listed + waiting + bodies, VIEWED_ENTITY + stats * LOOKUP)
            + pass(listed * listed)
            + each(self.entities.len() + self.uses.len(), 3)
            + each(self.modifier_count(), 2 + stats / 4)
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
        self.modifiers.0.len() + self.aura_modifiers.0.len()
    }
}
