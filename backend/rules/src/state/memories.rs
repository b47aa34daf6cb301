//! What entities and seats remember.

use super::{EntityId, Item, State};
use crate::limits::{MAX_LISTED, MAX_REMEMBERED};

/// One memory of one entity. A memory that holds 0 or an empty set is not stored.
#[derive(Clone, Debug)]
pub(crate) struct Remembered {
    pub entity: EntityId,
    /// An index into the catalogue's memories.
    pub name: u8,
    pub number: i32,
    pub members: Vec<Item>,
    /// Whether it outlasts its entity's being restored.
    pub kept: bool,
}

impl State {
    pub(crate) fn memories_of(&self, id: EntityId) -> &[Remembered] {
        let rest = &self.memories[self.memories.partition_point(|held| held.entity < id)..];
        &rest[..rest.partition_point(|held| held.entity == id)]
    }

    pub(crate) fn memory(&self, id: EntityId, name: u8) -> Option<&Remembered> {
        self.memory_index(id, name).ok().map(|at| &self.memories[at])
    }

    /// Replaces a memory. If the match has no room for the new one, the old one is forgotten all the same.
    pub(crate) fn remember(&mut self, mut memory: Remembered) {
        let at = match self.memory_index(memory.entity, memory.name) {
            Ok(at) => {
                self.memories.remove(at);
                at
            }
            Err(at) => at,
        };
        memory.members.truncate(MAX_LISTED);
        let is_blank = memory.number == 0 && memory.members.is_empty();
        if !is_blank && self.remembered_count() + memory.members.len().max(1) <= MAX_REMEMBERED {
            self.memories.insert(at, memory);
        }
    }

    pub(crate) fn remembered_count(&self) -> usize {
        self.memories.iter().map(|held| held.members.len().max(1)).sum()
    }

    /// Takes entities whose indexes are about to be used again out of all that outlasts a turn action.
    pub(crate) fn forget_entities(&mut self, is_gone: impl Fn(EntityId) -> bool) {
        self.memories.retain_mut(|held| {
            held.members.retain(|member| !member.entity().is_some_and(&is_gone));
            !is_gone(held.entity) && (held.number != 0 || !held.members.is_empty())
        });
        let stacked = self.phases.iter_mut().flat_map(|phases| &mut phases.stack.plays);
        let delayed = self.delayed.iter_mut().map(|delayed| &mut delayed.scope);
        for scope in stacked.map(|play| &mut play.scope).chain(delayed) {
            scope.forget(&is_gone);
        }
    }

    fn memory_index(&self, id: EntityId, name: u8) -> Result<usize, usize> {
        self.memories.binary_search_by_key(&(id, name), |held| (held.entity, held.name))
    }
}
