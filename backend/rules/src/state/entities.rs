//! A match's entities, with a roster of the few that most searches are for.

use std::{
    ops::{Deref, DerefMut},
    sync::OnceLock,
};

use smallvec::SmallVec;

use super::{Entity, EntityId, Zone};
use crate::{Ruleset, ruleset::AURA};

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
}

impl Entities {
    #[inline]
    pub fn roster(&self, rules: &Ruleset) -> &Roster {
        self.roster.get_or_init(|| self.find_roster(rules))
    }

    fn find_roster(&self, rules: &Ruleset) -> Roster {
        let mut roster = Roster::default();
        let has_far_auras = rules.off_board_listen_mask & AURA != 0;
        for (id, entity) in (0..).map(EntityId).zip(&self.list) {
            if entity.zone == Zone::Board {
                roster.board.push(id);
            }
            let has_aura_here = |card| {
                let zones = rules.printed(card).aura_zones;
                zones != 0 && zones & entity.zone.bit() != 0
            };
            let works = entity.zone.is_in_play()
                || (has_far_auras && entity.card.is_some_and(has_aura_here));
            if works && !entity.face_down {
                roster.working.push(id);
                roster.listen_mask |= entity.printed_listen_mask(rules);
            }
        }
        roster.board.sort_unstable_by_key(|id| self.list[id.index()].arrival);
        roster.working.sort_unstable_by_key(|id| self.list[id.index()].arrival);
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
