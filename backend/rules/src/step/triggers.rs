//! Triggers. An event's `before` triggers run at once and may change it. Its `on` triggers are
//! queued, and run after the effect that caused it.

use carom_protocol::EventKind;

use super::{FullEvent, Resolver, events::EntitySnapshot, zones::Placement};
use crate::{
    Limit,
    compiled::{Destination, Event},
    limits::MAX_INTERRUPTS,
    nodes::Amendment,
    state::{
        EntityId, EventFacts, GrantId, QueuedTrigger, RunningEffect, Scope, Usable, UseKey, Zone,
        bounded,
    },
    trace::{Miss, Note},
    work,
};

/// A trigger, the entity that has it, and the grant that gave it, if one did.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Listener {
    holder: EntityId,
    index: u32,
    grant: Option<GrantId>,
}

/// An event that a `before` trigger is looking at.
pub(super) struct Proposal {
    listener: Listener,
    event: Event,
    facts: EventFacts,
    cancelled: bool,
}

fn subject(event: Event, facts: &EventFacts) -> Option<EntityId> {
    if event.is_of_source() { facts.source } else { facts.target }
}

impl Resolver<'_> {
    /// The triggers that listen for the event. Those of the entity that the event is about come
    /// first.
    fn listeners(&mut self, event: Event, before: bool, facts: &EventFacts) -> Vec<Listener> {
        self.refresh_auras();
        let (rules, state, subject) = (self.rules, &*self.state, subject(event, facts));
        let others = self.holders(event.bit(before)).into_iter().filter(|&id| Some(id) != subject);
        let mut listeners = Vec::new();
        let may_listen = |&id: &EntityId| self.may_hear_of_itself(id, event.bit(before));
        for holder in subject.filter(may_listen).into_iter().chain(others) {
            for (traits, grant) in state.traits_by_grant(rules, holder) {
                let triggers = &rules.traits(traits).triggers;
                if !self.meter.charge(work::LOOKUP + triggers.len() as u64 / 2) {
                    return Vec::new();
                }
                for &index in triggers {
                    let trigger = &rules.compiled.triggers[index as usize];
                    let concerned = (!trigger.own || Some(holder) == subject)
                        && trigger.about.is_none_or(|about| about == facts.about);
                    if concerned && trigger.event == event as i32 && trigger.before == before {
                        listeners.push(Listener { holder, index, grant });
                    }
                }
            }
        }
        let work = (self.state.entities.len() / 8 + listeners.len()) as u32;
        self.state.pending.reads = self.state.pending.reads.saturating_add(work);
        listeners
    }

    /// The trigger, ready to be queued, if it fires. For a played card's own triggers, `play`
    /// supplies the target and the aim.
    fn try_trigger(
        &mut self,
        cause: u32,
        Listener { holder, index, grant }: Listener,
        facts: EventFacts,
        play: Option<&Scope>,
    ) -> Option<QueuedTrigger> {
        let trigger = &self.rules.compiled.triggers[index as usize];
        let zone = self.state[holder].zone;
        let key = UseKey { entity: holder, usable: Usable::Trigger(index), grant };
        self.meter.charge(work::LOOKUP);
        let listening =
            !self.state[holder].face_down && (trigger.own || trigger.zones & zone.bit() != 0);
        if self.is_out_of_work()
            || !listening
            || self.state.uses_left(key, trigger.allowance, self.meter) == 0
        {
            if listening {
                let why = if self.is_over_budget() { Miss::Limit } else { Miss::UsedUp };
                self.trace_miss(holder, index, facts, why);
            }
            return None;
        }
        let play = if trigger.own { play } else { None };
        let scope = play.cloned().unwrap_or_else(|| Scope::of(self.state, holder));
        let scope = Scope { event: facts, cause, ..scope };
        let holds = self.read(&scope, |evaluator| evaluator.allows(trigger.condition));
        if !holds || !self.spend_effect() {
            let why = if holds { Miss::Limit } else { Miss::Condition };
            self.trace(&scope, || Note::Missed { trigger: index, why });
            return None;
        }
        self.trace(&scope, || Note::Fired { trigger: index });
        self.state.count_use(key, trigger.allowance);
        let announced = play.is_none() && zone != Zone::Seat;
        Some(QueuedTrigger {
            scope,
            effect: trigger.effect,
            announced,
            secret: zone == Zone::Secret && !trigger.own,
        })
    }

    /// Queues the triggers of an event that has happened.
    pub(super) fn queue_triggers(&mut self, cause: u32, event: Event, facts: EventFacts) {
        self.queue_triggers_of_play(cause, event, facts, None);
    }

    pub(super) fn queue_triggers_of_play(
        &mut self,
        cause: u32,
        event: Event,
        facts: EventFacts,
        play: Option<&Scope>,
    ) {
        self.trace_heard(cause, event, false, facts);
        if self.rules.has_trigger_for(event, false) && !self.is_over_budget() {
            for listener in self.listeners(event, false, &facts) {
                let queued = self.try_trigger(cause, listener, facts, play);
                self.state.pending.triggers.extend(queued);
            }
            self.run_delayed_at(cause, event, facts);
        }
    }

    /// Runs the `before` triggers of an event. Returns its facts as they left them, or None if one
    /// cancelled it.
    pub(super) fn run_before_triggers(
        &mut self,
        cause: u32,
        event: Event,
        mut facts: EventFacts,
    ) -> Option<EventFacts> {
        self.trace_heard(cause, event, true, facts);
        if !self.rules.has_trigger_for(event, true) || self.is_over_budget() {
            return Some(facts);
        }
        if self.proposals.len() >= MAX_INTERRUPTS {
            self.note_limit(Limit::Interrupts);
            return Some(facts);
        }
        // While a play is contested, looking for its triggers would read every aura once more.
        if event == Event::Play
            && self.state.engine.rereads_auras_only_after_changes()
            && self.is_surely_unheard(event.bit(true), facts.source)
        {
            return Some(facts);
        }
        // A trigger never interrupts its own effects, and runs at most once for each event.
        let mut has_run: Vec<_> = self.proposals.iter().map(|open| open.listener).collect();
        let mut waiting = self.listeners(event, true, &facts).into_iter();
        while let Some(listener) = waiting.next() {
            if has_run.contains(&listener) {
                self.trace_miss(listener.holder, listener.index, facts, Miss::HasRun);
                continue;
            }
            let Some(queued) = self.try_trigger(cause, listener, facts, None) else { continue };
            has_run.push(listener);
            let target = facts.target;
            facts =
                self.interrupt(queued, Proposal { listener, event, facts, cancelled: false })?;
            if facts.target != target {
                waiting = self.listeners(event, true, &facts).into_iter();
            }
        }
        Some(facts)
    }

    fn interrupt(&mut self, queued: QueuedTrigger, proposal: Proposal) -> Option<EventFacts> {
        let (outer_cue, facts) = (self.recorder.cue.take(), proposal.facts);
        let mut stack: Vec<_> = self.start_trigger(queued).into_iter().collect();
        let cause = stack.first().map_or(0, |running| running.scope.cause);
        self.proposals.push(proposal);
        self.run_effects(&mut stack);
        let Some(proposal) = self.proposals.pop() else { return Some(facts) };
        if proposal.cancelled {
            let holder = proposal.listener.holder;
            let full_event = FullEvent::new(EventKind::Cancelled, self.state.seat_of(holder));
            let (source, target) = (self.snapshot(holder), self.snapshot(proposal.facts.target));
            self.emit(cause, FullEvent { source, target, ..full_event });
        }
        self.recorder.cue = outer_cue;
        (!proposal.cancelled).then_some(proposal.facts)
    }

    /// Carries out `cancel`, `adjust` or `redirect`.
    pub(super) fn amend(&mut self, scope: &mut Scope, amendment: Amendment) {
        let (number, target) = self.read(scope, |evaluator| match amendment {
            Amendment::Cancel { condition } => (evaluator.number(condition), None),
            Amendment::Adjust { amount } => (evaluator.number(amount), None),
            Amendment::Redirect { target } => (0, evaluator.entity(target)),
        });
        let Some(open) = self.proposals.last_mut() else { return };
        match amendment {
            Amendment::Cancel { .. } => open.cancelled |= number != 0,
            Amendment::Adjust { .. } if open.event.can_be_adjusted() => {
                open.facts.amount = bounded(number.into())
            }
            Amendment::Redirect { .. } if open.event.can_be_redirected() => {
                open.facts.target = target.or(open.facts.target);
            }
            _ => {}
        }
        scope.event = open.facts;
    }

    /// Starts a queued trigger. If its holder is a secret, that is revealed and discarded first.
    pub(super) fn start_trigger(
        &mut self,
        QueuedTrigger { mut scope, effect, announced, secret }: QueuedTrigger,
    ) -> Option<RunningEffect> {
        let holder = scope.this;
        if self.is_over_budget() || (secret && self.state[holder].zone != Zone::Secret) {
            let why = if self.is_over_budget() { Miss::Limit } else { Miss::WrongZone };
            self.trace(&scope, || Note::Dropped { effect, why });
            return None;
        }
        self.trace(&scope, || Note::Started { effect });
        if secret {
            let hidden = EntitySnapshot::of(self.state, holder);
            self.put(holder, Placement::new(scope.seat, Destination::Discards));
            let target = Some(hidden.merged_with_current(self.state, holder));
            self.emit(
                scope.cause,
                FullEvent { target, ..FullEvent::new(EventKind::Revealed, scope.seat) },
            );
        }
        if announced {
            scope.cause = self.announce(scope.cause, holder);
        }
        Some(RunningEffect::new(scope, effect))
    }

    pub(super) fn announce(&mut self, cause: u32, holder: EntityId) -> u32 {
        let (entity, source) = (&self.state[holder], self.snapshot(holder));
        let full_event = FullEvent::new(EventKind::Triggered, self.state.seat_of(holder));
        self.emit(cause, FullEvent { source, audience: entity.face_visible_to(), ..full_event })
    }
}
