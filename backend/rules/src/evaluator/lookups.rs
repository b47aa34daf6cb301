//! Looks up stats and tags. Those of an entity with many modifiers are worked out only once, so that
//! no read takes much longer than another.

use std::collections::BTreeMap;

use super::Evaluator;
use crate::{
    state::{EntityId, Item},
    work,
};

/// What has been worked out of entities with many modifiers: a stat by its slot, or else the tags.
/// It holds only while the state does not change.
#[derive(Default)]
pub(crate) struct Lookups(BTreeMap<(EntityId, Option<u8>), u64>);

impl Evaluator<'_> {
    /// `None` if the item is no entity, or its face is hidden from this evaluator.
    pub(super) fn stat_of_entity(&mut self, item: Item, slot: u8) -> Option<i32> {
        let (rules, state, id) = (self.rules, self.state, self.face_visible(item)?);
        let stat = || state.stat(rules, id, slot.into()).cast_unsigned().into();
        Some(self.look_up(id, Some(slot), stat) as i32)
    }

    pub(super) fn tags_of_entity(&mut self, item: Item) -> Option<u64> {
        let (rules, state, id) = (self.rules, self.state, self.face_visible(item)?);
        Some(self.look_up(id, None, || state.tags(rules, id)))
    }

    #[inline]
    fn look_up(&mut self, id: EntityId, slot: Option<u8>, work_out: impl FnOnce() -> u64) -> u64 {
        if !self.state.has_many_modifiers(id) {
            self.meter.charge(self.state.least_lookup_work());
            return work_out();
        }
        self.meter.charge(work::REPEATED_LOOKUP);
        *self.lookups.0.entry((id, slot)).or_insert_with(|| {
            self.meter.charge(self.state.lookup_work(id));
            work_out()
        })
    }
}
