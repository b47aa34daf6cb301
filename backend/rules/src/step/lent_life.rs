//! Lent life: what auras and passing modifiers add to an entity's life. When some of it ends, as
//! many wounds go with it, so that losing it neither kills nor heals.

use super::Resolver;
use crate::state::{Change, EntityId, bounded};

impl Resolver<'_> {
    /// Takes away wounds for the lent life that the entity has lost since its life was last noted.
    #[inline]
    pub(super) fn forgive_lost_life(&mut self, id: EntityId) {
        let (lent, full) = (self.state[id].temporary_life, self.state[id].full_life);
        self.note_life(id);
        if lent == self.state[id].temporary_life {
            return;
        }
        let measures = self.state.engine.measures_lent_life();
        let entity = &self.state[id];
        let mut lost = lent - entity.temporary_life;
        if measures {
            // Less may be lent though nothing was lost, as when a lasting change raises the life
            // that lies under an aura's `set`.
            lost = lost.min(full - entity.full_life);
        }
        let wounds = entity.wounds - lost.clamp(0, entity.wounds.max(0));
        self.state.entities.set_wounds(id, wounds);
    }

    /// Stores what the next loss of life will be measured from.
    #[inline(always)]
    pub(super) fn note_life(&mut self, id: EntityId) {
        let noted = if self.state.engine.measures_lent_life() {
            self.lent_and_full_life(id)
        } else {
            (self.life_added_for_a_time(id), 0)
        };
        self.state.entities.set_noted_life(id, noted);
    }

    /// How much of the entity's life is lent, and all of its life before wounds.
    #[inline(always)]
    fn lent_and_full_life(&self, id: EntityId) -> (i32, i32) {
        let (Some(slot), Some(card)) = (self.rules.life_stat(), self.state[id].card) else {
            return (0, 0);
        };
        let printed = self.rules.printed(card).stats[slot];
        let (modifiers, auras) = (self.state.modifiers.of(id), self.state.aura_modifiers.of(id));
        if modifiers.is_empty() && auras.is_empty() {
            return (0, printed);
        }
        let modifiers = modifiers.iter().map(|it| (it.change, it.last_turn != 0));
        let auras = auras.iter().map(|it| (it.change, true));

        // `own` is the life without the passing changes that raise it. Those that lower it stay in,
        // since they take life away for real.
        let mut full = i64::from(printed);
        let mut own = full;
        for (change, passes) in modifiers.chain(auras) {
            match change {
                Change::Add(at, more) if usize::from(at) == slot => {
                    full += i64::from(more);
                    own += i64::from(if passes { more.min(0) } else { more });
                }
                Change::Base(at, to) | Change::Set(at, to) if usize::from(at) == slot => {
                    full = to.into();
                    own = if passes { own.min(full) } else { full };
                }
                _ => {}
            }
        }
        (bounded(full - own), bounded(full))
    }

    /// The sum of what passing `change`s add to life, which is all that engine version 1 counts.
    fn life_added_for_a_time(&self, id: EntityId) -> i32 {
        let passing = self.state.modifiers.of(id).iter().filter(|held| held.last_turn != 0);
        let added = passing.chain(self.state.aura_modifiers.of(id)).map(|held| match held.change {
            Change::Add(slot, more) if Some(slot.into()) == self.rules.life_stat() => more.max(0),
            _ => 0,
        });
        bounded(added.map(i64::from).sum())
    }
}
