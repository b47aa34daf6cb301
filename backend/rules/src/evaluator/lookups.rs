//! Looks up stats and tags. Those of an entity with many modifiers are worked out only once, so that
//! no read takes much longer than another.

use std::collections::BTreeMap;

use super::Evaluator;
use crate::{
    grid::CellSet,
    state::{EntityId, Item, Zone},
    tags::{Tag, Tags},
    work,
};

/// What has been worked out. It holds only while the state does not change. Most evaluations keep
/// nothing, and then have nothing to make or drop.
#[derive(Default)]
pub(crate) struct Lookups(Option<Box<Found>>);

impl Lookups {
    fn found(&mut self) -> &mut Found {
        self.0.get_or_insert_default()
    }
}

#[derive(Default)]
struct Found {
    /// The stats of entities with many modifiers, by slot.
    stats: BTreeMap<(EntityId, u8), i32>,
    /// The tags of those entities.
    tags: BTreeMap<EntityId, Tags>,
    occupied: Option<CellSet>,
}

impl Evaluator<'_> {
    /// `None` if the item is no entity, or its face is hidden from this evaluator.
    pub(super) fn stat_of_entity(&mut self, item: Item, slot: u8) -> Option<i32> {
        let (rules, state, id) = (self.rules, self.state, self.face_visible(item)?);
        if !self.charge_lookup(id) {
            return Some(state.stat_with(rules, id, slot.into(), self.with_auras));
        }
        Some(self.kept_stat(id, slot))
    }

    #[cold]
    fn kept_stat(&mut self, id: EntityId, slot: u8) -> i32 {
        let (rules, state) = (self.rules, self.state);
        *self.lookups.found().stats.entry((id, slot)).or_insert_with(|| {
            self.meter.charge(state.lookup_work(id));
            state.stat(rules, id, slot.into())
        })
    }

    pub(super) fn entity_has_tag(&mut self, item: Item, tag: Tag) -> Option<bool> {
        let (rules, state, id) = (self.rules, self.state, self.face_visible(item)?);
        if !self.charge_lookup(id) {
            return Some(state.has_tag(rules, id, tag, self.with_auras));
        }
        Some(self.kept_tags(id).contains(tag))
    }

    #[cold]
    fn kept_tags(&mut self, id: EntityId) -> &Tags {
        let (rules, state) = (self.rules, self.state);
        self.lookups.found().tags.entry(id).or_insert_with(|| {
            self.meter.charge(state.lookup_work(id) + rules.many_tags as u64);
            state.tags(rules, id)
        })
    }

    /// The cells on which something stands.
    pub(super) fn occupied(&mut self) -> CellSet {
        *self.lookups.found().occupied.get_or_insert_with(|| {
            self.meter.charge(self.state.entities_work());
            let on_board = self.state.entities.iter().filter(|entity| entity.zone == Zone::Board);
            on_board.map(|entity| entity.cell).collect()
        })
    }

    /// Charges for a look at the entity, and says whether what is found is worth keeping.
    #[inline]
    fn charge_lookup(&self, id: EntityId) -> bool {
        let is_kept = self.with_auras && self.state.has_many_modifiers(id);
        self.meter.charge(if is_kept { work::REPEATED_LOOKUP } else { self.state.lookup_work(id) });
        is_kept
    }
}
