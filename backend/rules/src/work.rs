//! What each part of the rules is charged to a [`Meter`](crate::Meter). A read costs 1.

use crate::{Ruleset, State, state::EntityId};

/// Starting to evaluate an expression.
pub const EVALUATION: u64 = 3;
/// Working out an entity's stat, tags or traits.
pub const LOOKUP: u64 = 2;
/// Each member of a list that is sorted, or whose distance is measured.
pub const SORTED: u64 = 2;
pub const EFFECT: u64 = 5;
/// Recording an event, and telling it to each viewer.
pub const EVENT: u64 = 15;
/// Each change that an aura makes, every time that auras are worked out.
pub const AURA_CHANGE: u64 = 3;
/// Each card of a deck that is put in a new order.
pub const REORDERED_CARD: u64 = 4;
/// Checking one option, besides its expressions.
pub const OPTION: u64 = 25;
/// Each body of a world that is built.
pub const BUILT_BODY: u64 = 8;
/// Noting where one body is, for its entity or for its path.
pub const NOTED_BODY: u64 = 2;
/// Each keyframe of a path.
pub const KEYFRAME: u64 = 3;
/// Each entity of a view, with its delta and its hash.
const VIEWED_ENTITY: u64 = 25;

/// How many entries of a list can be looked through for one unit.
const ENTRIES_PER_UNIT: usize = 8;
/// An entity with fewer modifiers than this costs no more to look up than one with none.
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
        if self.modifier_count() < MANY_MODIFIERS {
            return LOOKUP;
        }
        let held = self.modifiers.of(id).len() + self.aura_modifiers.of(id).len();
        LOOKUP + if held < MANY_MODIFIERS { 0 } else { pass(held) }
    }

    fn modifier_count(&self) -> usize {
        self.modifiers.0.len() + self.aura_modifiers.0.len()
    }
}
