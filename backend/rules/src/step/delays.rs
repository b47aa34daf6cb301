//! Effects that wait: `after`, for the end of a turn, and `at_next`, for an event.

use super::Resolver;
use crate::{
    Limit,
    compiled::Event,
    limits::{MAX_DELAYED, MAX_DELAYED_MEMBERS, MAX_TURNS},
    nodes::{ABSENT, AtNext, NodeId},
    state::{Delayed, EventFacts, NextUp, PhaseList, Scope, TurnAction},
    trace::Note,
    work,
};

impl Resolver<'_> {
    pub(super) fn delay_by_turns(&mut self, scope: &Scope, turns: NodeId, effect: NodeId) {
        let turns = self.read(scope, |evaluator| evaluator.number(turns));
        let (scope, last_turn) =
            (scope.clone(), self.last_of(turns) + u32::from(self.has_turn_ended()));
        self.delay(Delayed {
            scope,
            effect,
            event: None,
            about: None,
            condition: ABSENT,
            last_turn,
        });
    }

    pub(super) fn delay_until_event(&mut self, scope: &Scope, wait: &AtNext) {
        let (about, within) = self
            .read(scope, |it| (it.optional_number(wait.about), it.optional_number(wait.within)));
        if within.is_some_and(|turns| turns <= 0) {
            return;
        }
        self.delay(Delayed {
            scope: scope.clone(),
            effect: wait.body,
            event: Some(wait.event.event()),
            about: wait.event.own().or(about.map(i32::cast_unsigned)),
            condition: wait.condition,
            last_turn: within.map_or(0, |turns| self.last_of(turns)),
        });
    }

    /// Whether the turn's end has come, and what runs now follows from it.
    fn has_turn_ended(&self) -> bool {
        match &self.state.phases {
            Some(phases) => {
                phases.next_up == NextUp::AfterTurn || phases.list == PhaseList::AfterRound
            }
            None => matches!(self.state.pending.turn_actions.front(), Some(TurnAction::NextTurn)),
        }
    }

    /// The last of so many turns, of which this is the first.
    fn last_of(&self, turns: i32) -> u32 {
        self.state.turn + turns.clamp(1, MAX_TURNS as i32) as u32 - 1
    }

    fn delay(&mut self, mut delayed: Delayed) {
        self.meter.charge(work::EFFECT + work::pass(delayed.scope.size()));
        delayed.scope.cause = 0;
        let held = self.state.delayed.iter().chain([&delayed]).map(|it| it.scope.size());
        let held: usize = held.sum();
        self.meter.charge(self.state.delayed.len() as u64);
        if self.state.delayed.len() < MAX_DELAYED && held <= MAX_DELAYED_MEMBERS {
            self.state.delayed.push(delayed);
        } else {
            self.note_limit(Limit::Delayed);
        }
    }

    pub(super) fn run_delayed_at_turn_end(&mut self, cause: u32) {
        let turn = self.state.turn;
        let is_due = |delayed: &mut Delayed| delayed.event.is_none() && delayed.last_turn <= turn;
        for due in self.state.delayed.extract_if(.., is_due).collect::<Vec<_>>() {
            self.queue_effect(Scope { cause, ..due.scope }, due.effect);
        }
    }

    /// Queues the effects that were waiting for this event, oldest first.
    pub(super) fn run_delayed_at(&mut self, cause: u32, event: Event, facts: EventFacts) {
        let mut at = 0;
        while let Some(delayed) = self.state.delayed.get(at) {
            self.meter.charge(1);
            if delayed.event == Some(event)
                && delayed.about.is_none_or(|about| about == facts.about)
            {
                self.meter.charge(work::EFFECT + work::pass(delayed.scope.size()));
                let (condition, effect) = (delayed.condition, delayed.effect);
                let scope = Scope { event: facts, cause, ..delayed.scope.clone() };
                if self.read(&scope, |evaluator| evaluator.allows(condition)) && self.spend_effect()
                {
                    self.state.delayed.remove(at);
                    self.queue_effect(scope, effect);
                    continue;
                }
                self.trace(&scope, || Note::StillWaits { effect, condition });
            }
            at += 1;
        }
    }
}
