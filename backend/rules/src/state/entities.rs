//! A match's entities, with a roster of the few that most searches are for.

use std::{
    ops::{Deref, DerefMut},
    sync::OnceLock,
};

use smallvec::SmallVec;

use super::{Entity, EntityId, Zone};
use crate::Ruleset;

pub(crate) type EntityIds = SmallVec<[EntityId; 16]>;

/// The list of entities. Borrowing it to change it drops the roster, which is therefore never stale.
#[derive(Clone, Debug, Default)]
pub(crate) struct Entities {
    list: Vec<Entity>,
    roster: OnceLock<Roster>,
}

/// What the rules look for after every event. Each list is oldest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Roster {
    pub board: EntityIds,
    /// The face-up entities that are in play, or whose printed auras work where they are.
    pub working: EntityIds,
    /// All that the printed text of those listens for.
    pub listen_mask: u64,
    /// How many entities there are. Vacant slots are left out, since a hidden card's effect may have
    /// left one.
    pub count: usize,
    pub has_any_in_the_air: bool,
}

impl Entities {
    #[inline]
    pub fn roster(&self, rules: &Ruleset) -> &Roster {
        self.roster.get_or_init(|| self.find_roster(rules))
    }

    fn find_roster(&self, rules: &Ruleset) -> Roster {
        let mut roster = Roster { count: self.list.len(), ..Roster::default() };
        // Each entity's arrival, above its index. Plain numbers sort fastest.
        let mut found = SmallVec::<[u64; 32]>::new();
        let wanted_zones = Zone::IN_PLAY | rules.aura_zones;
        for (index, entity) in self.list.iter().enumerate() {
            let zone = entity.zone.bit();
            if zone & wanted_zones == 0 {
                if zone == 0 {
                    roster.count -= usize::from(entity.zone == Zone::Vacant);
                    roster.has_any_in_the_air |= entity.zone == Zone::Air;
                }
                continue;
            }
            let aura_zones = entity.card.map_or(0, |card| rules.printed(card).aura_zones);
            if zone & (Zone::IN_PLAY | aura_zones) != 0 {
                found.push(u64::from(entity.arrival) << u16::BITS | index as u64);
            }
        }
        found.sort_unstable();
        for id in found.iter().map(|&key| EntityId(key as u16)) {
            let entity = &self.list[id.index()];
            if entity.zone == Zone::Board {
                roster.board.push(id);
            }
            if !entity.face_down {
                roster.working.push(id);
                roster.listen_mask |= entity.printed_listen_mask(rules);
            }
        }
        roster
    }

    /// Keeps the roster, in which life plays no part.
    pub fn set_wounds(&mut self, id: EntityId, wounds: i32) {
        self.list[id.index()].wounds = wounds;
    }

    /// Sets [`Entity::temporary_life`] and [`Entity::full_life`], and likewise keeps the roster.
    pub fn set_noted_life(&mut self, id: EntityId, (lent, full): (i32, i32)) {
        let entity = &mut self.list[id.index()];
        (entity.temporary_life, entity.full_life) = (lent, full);
    }
}

impl From<Vec<Entity>> for Entities {
    fn from(list: Vec<Entity>) -> Self {
        Self { list, roster: OnceLock::new() }
    }
}

impl<'a> IntoIterator for &'a Entities {
    type Item = &'a Entity;
    type IntoIter = std::slice::Iter<'a, Entity>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.iter()
    }
}

impl Deref for Entities {
    type Target = Vec<Entity>;

    #[inline]
    fn deref(&self) -> &Vec<Entity> {
        &self.list
    }
}

impl DerefMut for Entities {
    #[inline]
    fn deref_mut(&mut self) -> &mut Vec<Entity> {
        self.roster.take();
        &mut self.list
    }
}
