//! How much a step may do: the effects of each turn action, and the work of the step and the match.
//!
//! Work is compared with its budget only where stopping leaves a sound state: before an effect, a
//! trigger, a tick or a play. An exhausted [`Meter`] is another matter, and stops a step anywhere.

#[cfg(test)]
mod tests;

use carom_protocol::{EventKind, LimitKind};

use super::{CommandFate, FullEvent, Resolver};
use crate::{
    Limit, LimitReached, Meter, Seat, State,
    limits::{
        MAX_EFFECTS, MAX_MATCH_WORK, MAX_PHASE_RESERVES, MAX_READS, MAX_STEP_EVENTS, MAX_STEP_WORK,
        TURN_RESERVE_EVENTS, TURN_RESERVE_WORK,
    },
    nodes::CardId,
    state::TurnAction,
    state::{EntityId, Zone},
    work,
};

/// The work that one step may do.
pub(super) struct StepBudget {
    /// What the meter read when the step began.
    began_at: u64,
    /// The step's work at which the running turn action is cut short.
    limit: u64,
    /// Likewise its number of events.
    event_limit: usize,
    /// Whether the step has passed a limit, and has said so.
    is_cut: bool,
    phase_reserves: u32,
}

impl StepBudget {
    pub fn new(state: &State, meter: &Meter) -> Self {
        let limit = if state.engine.has_work_budgets() {
            MAX_STEP_WORK.min(MAX_MATCH_WORK.saturating_sub(state.work))
        } else {
            u64::MAX
        };
        let event_limit =
            if state.engine.has_work_budgets() { MAX_STEP_EVENTS } else { usize::MAX };
        Self { began_at: meter.spent(), limit, event_limit, is_cut: false, phase_reserves: 0 }
    }
}

impl Resolver<'_> {
    /// Counts the work since the meter read `began_at` as part of this step.
    pub fn begun_at(mut self, began_at: u64) -> Self {
        self.budget.began_at = began_at;
        self
    }

    fn work_done(&self) -> u64 {
        self.meter.spent() - self.budget.began_at
    }

    /// Adds the step's work to the match's, and returns it. The match is also charged for the views
    /// that a replay makes after the step.
    pub(super) fn count_work(&mut self) -> u64 {
        let views = work::each(self.state.entities.len(), work::ENTITY_AFTER_STEP)
            + self.state.lasting_size() as u64;
        self.state.work = self.state.work.saturating_add(self.work_done()).saturating_add(views);
        self.work_done()
    }

    pub(super) fn is_match_out_of_work(&self) -> bool {
        self.state.engine.has_work_budgets()
            && self.state.work.saturating_add(self.work_done()) > MAX_MATCH_WORK
    }

    /// Whether the step has passed its budget. The first time that it has, the running turn action
    /// loses its remaining effects.
    #[inline]
    pub(super) fn is_out_of_work(&mut self) -> bool {
        let is_past =
            self.work_done() > self.budget.limit || self.recorder.count() > self.budget.event_limit;
        if is_past && !self.budget.is_cut {
            self.cut_short();
        }
        self.budget.is_cut || self.meter.is_exhausted()
    }

    #[cold]
    fn cut_short(&mut self) {
        self.budget.is_cut = true;
        self.state.pending.effects = MAX_EFFECTS + 1;
        // A match that has no work left says so when it ends, in this same step.
        if !self.is_match_out_of_work() {
            self.note_limit(Limit::StepWork);
            self.emit_limit(LimitKind::Step);
        }
    }

    /// Lets a turn's end or start run however much the plays before it have used. Otherwise a heavy
    /// play would cost the next seat its draw.
    pub(super) fn grant_reserve(&mut self) {
        let reserve = self.work_done().saturating_add(TURN_RESERVE_WORK);
        (self.budget.limit, self.budget.is_cut) = (self.budget.limit.max(reserve), false);
        self.budget.event_limit =
            self.budget.event_limit.max(self.recorder.count() + TURN_RESERVE_EVENTS);
    }

    /// As [`Self::grant_reserve`], but only so often, since one step may run through many phases. Says
    /// whether the step can go on. If it cannot, no window would ever open, so the match has ended.
    pub(super) fn grant_phase_reserve(&mut self) -> bool {
        let is_short = self.work_done().saturating_add(TURN_RESERVE_WORK) > self.budget.limit
            || self.recorder.count() + TURN_RESERVE_EVENTS > self.budget.event_limit;
        if is_short && self.budget.phase_reserves < MAX_PHASE_RESERVES {
            self.budget.phase_reserves += 1;
            self.grant_reserve();
        } else if self.is_out_of_work() {
            self.end_at_limit_of_phases(Limit::StepWork);
            return false;
        }
        true
    }

    /// Whether a play that has yet to be queued would only fizzle.
    pub(super) fn takes_no_more_plays(&self) -> bool {
        self.budget.is_cut
    }

    /// Fizzles the waiting plays all at once, with no look at the board between them.
    pub(super) fn fizzle_waiting_plays(&mut self) {
        self.state.pending.turn_actions.retain(|action| {
            let TurnAction::Play { seat, sequence_id, .. } = *action else { return true };
            self.fates.push(CommandFate { seat, sequence_id, fizzled: true });
            false
        });
    }

    pub(super) fn is_over_budget(&self) -> bool {
        self.state.pending.effects > MAX_EFFECTS || self.meter.is_exhausted()
    }

    /// Counts one effect against the budget, and says whether it may run.
    pub(super) fn spend_effect(&mut self) -> bool {
        if self.is_over_budget() || self.is_out_of_work() {
            return false;
        }
        self.meter.charge(work::EFFECT);
        let pending = &mut self.state.pending;
        pending.effects = if pending.reads > MAX_READS { MAX_EFFECTS } else { pending.effects } + 1;
        if self.is_over_budget() {
            self.note_dropped_effects();
            self.emit_limit(LimitKind::Unspecified);
        }
        !self.is_over_budget()
    }

    #[cold]
    fn note_dropped_effects(&mut self) {
        if self.state.pending.reads <= MAX_READS {
            self.note_limit(Limit::Effects);
        } else if !self.state.limits_reached.has(Limit::Reads) {
            // Otherwise the expression that used up the reads has been blamed already.
            self.note_limit(Limit::Reads);
        }
    }

    /// Notes, for a designer's tools, that the effect which ran last has reached a limit.
    pub(super) fn note_limit(&mut self, limit: Limit) {
        self.note_limit_of(limit, self.last_to_run);
    }

    #[cold]
    pub(super) fn note_limit_of(&mut self, limit: Limit, culprit: Option<EntityId>) {
        let card = culprit.and_then(|id| self.state[id].card).map(|card| card.0);
        self.state.limits_reached.note(LimitReached { limit, card });
    }

    /// Adds an entity, unless the match has as many as it may.
    pub(super) fn add_entity(
        &mut self,
        card: Option<CardId>,
        owner: impl Into<Option<Seat>>,
        zone: Zone,
    ) -> Option<EntityId> {
        let added = self.state.add(card, owner, zone);
        if added.is_none() {
            self.note_limit(Limit::Entities);
        }
        added
    }

    pub(super) fn emit_limit(&mut self, limit: LimitKind) {
        let full_event = FullEvent::new(EventKind::LimitReached, Seat::default());
        self.emit(0, FullEvent { name: limit as u32, ..full_event });
    }
}
