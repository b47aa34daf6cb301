//! Clearing away what a turn action, or the whole match, has left behind.

use super::{CommandFate, Resolver};
use crate::{
    State,
    compiled::SeenBy,
    state::{EntityId, TurnAction, Zone},
};

impl Resolver<'_> {
    /// Runs between turn actions. It resets the budget, and drops the projectiles and the discarded
    /// cards' modifiers, which only running effects could refer to. Says whether it may have
    /// changed anything that an expression can read.
    pub(super) fn finish_turn_action(&mut self) -> bool {
        self.meter.charge(self.state.entities_work() + 2 * self.state.modifiers_work());
        let pending = &mut self.state.pending;
        (pending.effects, pending.reads, pending.ticks) = (0, 0, 0);
        (self.first_to_run, self.last_to_run) = (None, None);
        let has_changed = self.vacate_the_air() | self.reset_discards() | self.auras_stale;
        self.state.forget_ended_grants();
        self.refresh_auras();
        self.state.pending.reads = 0;
        has_changed
    }

    /// Says whether anything was there.
    fn vacate_the_air(&mut self) -> bool {
        if !self.state.entities.roster(self.rules).has_any_in_the_air {
            return false;
        }
        let in_the_air = self.state.all().filter(|(_, entity)| entity.zone == Zone::Air);
        let gone: Vec<_> = in_the_air.map(|(id, _)| id).collect();
        for &id in &gone {
            self.state[id].vacate();
        }
        let lasting = self.state.lasting_size();
        if lasting > 0 {
            self.meter.charge(lasting as u64);
            self.state.forget_entities(|id| gone.binary_search(&id).is_ok());
        }
        true
    }

    /// Says whether a card there may have changed.
    fn reset_discards(&mut self) -> bool {
        let discards = Zone::Discard.rules(self.rules);
        if !discards.restores {
            return false;
        }
        let modifier_count = self.state.modifiers.len();
        let State { entities, modifiers, uses, .. } = &mut *self.state;
        let is_gone = |id: EntityId| entities[id.index()].zone == Zone::Discard;
        modifiers.retain(|held| !is_gone(held.entity) || held.change.is_base());
        // Cards that a view lists there are shown unhurt, and go on counting the uses of their abilities.
        if discards.seen_by().max(discards.top_seen_by()) == SeenBy::All {
            entities.iter_mut().filter(|it| it.zone == Zone::Discard).for_each(|it| it.wounds = 0);
            return true;
        }
        uses.retain(|used| !is_gone(used.key.entity));
        modifiers.len() < modifier_count
    }

    /// Drops all pending work when the match has ended. Plays that were waiting fizzle.
    pub(super) fn drop_pending_work(&mut self) {
        for action in std::mem::take(&mut self.state.pending).turn_actions {
            if let TurnAction::Play { seat, sequence_id, .. } = action {
                self.fates.push(CommandFate { seat, sequence_id, fizzled: true });
            }
        }
        self.state.motion = None;
        if let Some(phases) = &mut self.state.phases {
            phases.window = None;
        }
        for seat in self.state.seats.values_mut() {
            (seat.choice, seat.acts) = (None, false);
        }
    }
}
