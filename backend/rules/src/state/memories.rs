//! What entities and seats remember.

use super::{EntityId, Item, State, Zone};
use crate::{
    Viewer,
    limits::{MAX_LISTED, MAX_REMEMBERED},
    viewer::{Observer, ViewerIds},
};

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
    /// The last id that each viewer had been given when this was stored.
    pub last_ids: ViewerIds,
}

impl State {
    pub(crate) fn memories_of(&self, id: EntityId) -> &[Remembered] {
        let rest = &self.memories[self.memories.partition_point(|held| held.entity < id)..];
        &rest[..rest.partition_point(|held| held.entity == id)]
    }

    pub(crate) fn memory(&self, id: EntityId, name: u8) -> Option<&Remembered> {
        self.memory_index(id, name).ok().map(|at| &self.memories[at])
    }

    /// The members that the observer may know a memory to hold. Another's card that has been hidden from
    /// it since is left out, or the memory would tell which card it has become. A card that has left
    /// the match with its seat is left out for every observer.
    pub(crate) fn known_members(
        &self,
        observer: Observer,
        memory: &Remembered,
    ) -> impl Iterator<Item = Item> {
        let is_known = move |member: &Item| {
            let Some(id) = member.entity() else { return true };
            let (entity, known_as) = (&self[id], self.id_for(observer, id));
            if entity.zone == Zone::Nowhere {
                return false;
            }
            let Observer::Viewer(viewer) = observer else { return true };
            let is_own = entity.owner.map(Viewer::Seat) == Some(viewer);
            entity.zone == Zone::Seat
                || (known_as != 0 && (is_own || known_as <= memory.last_ids[viewer]))
        };
        memory.members.iter().copied().filter(is_known)
    }

    /// Replaces a memory. If the match has no room for the new one, the old one is forgotten all the same.
    /// Says whether all of the new one was kept.
    pub(crate) fn remember(&mut self, mut memory: Remembered) -> bool {
        let at = match self.memory_index(memory.entity, memory.name) {
            Ok(at) => {
                self.memories.remove(at);
                at
            }
            Err(at) => at,
        };
        let is_whole = memory.members.len() <= MAX_LISTED;
        memory.members.truncate(MAX_LISTED);
        let is_blank = memory.number == 0 && memory.members.is_empty();
        if !is_blank && self.remembered_count() + memory.members.len().max(1) <= MAX_REMEMBERED {
            self.memories.insert(at, memory);
            return is_whole;
        }
        is_blank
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
