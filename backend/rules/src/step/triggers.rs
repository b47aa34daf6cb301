//! Who hears of an event. `on` triggers queue up behind it, and `before` triggers run at once.

use carom_protocol::EventKind;

use super::{Note, Run, story::Glimpse, zones::Spot};
use crate::{
    compiled::{Destination, Event},
    limits::MAX_INTERRUPTS,
    nodes::Amendment,
    state::{EntityId, Happening, Job, Power, Scope, Task, Zone, bounded},
};

/// A trigger, and the entity that has it.
type Listener = (EntityId, u32);

/// An event that a `before` trigger is looking at.
pub(super) struct Proposal {
    listener: Listener,
    event: Event,
    facts: Happening,
    cancelled: bool,
}

fn subject(event: Event, facts: &Happening) -> Option<EntityId> {
    if event.is_of_source() { facts.source } else { facts.target }
}

impl Run<'_> {
    /// Face-up entities with traits that have this bit, seats first and then oldest first.
    pub(super) fn holders(&self, bit: u64) -> Vec<EntityId> {
        let (rules, state) = (self.rules, &*self.state);
        let off_board = rules.heard_off_board & bit != 0;
        let mut holders = state.oldest_first(|entity| {
            let in_play = matches!(entity.zone, Zone::Seat | Zone::Board | Zone::Secret);
            !entity.face_down && (in_play || (off_board && entity.zone.holds_cards()))
        });
        holders
            .retain(|&id| state.traits(rules, id).any(|at| rules.listens[at as usize] & bit != 0));
        holders
    }

    /// The subject's triggers come first.
    fn listeners(&mut self, event: Event, before: bool, facts: &Happening) -> Vec<Listener> {
        self.freshen();
        let (rules, state, subject) = (self.rules, &*self.state, subject(event, facts));
        let others = self.holders(event.bit(before)).into_iter().filter(|&id| Some(id) != subject);
        let mut listeners = Vec::new();
        for holder in subject.into_iter().chain(others) {
            for &index in state.traits(rules, holder).flat_map(|at| &rules.traits(at).triggers) {
                let trigger = &rules.compiled.triggers[index as usize];
                let concerned = !trigger.own || Some(holder) == subject;
                if concerned && trigger.event == event as i32 && trigger.before == before {
                    listeners.push((holder, index));
                }
            }
        }
        let work = (self.state.entities.len() / 8 + listeners.len()) as u32;
        self.state.agenda.reads = self.state.agenda.reads.saturating_add(work);
        listeners
    }

    /// The trigger's job, if it fires. `play` lends its target and aim to the played card's own.
    fn consider(
        &mut self,
        cause: u32,
        (holder, index): Listener,
        facts: Happening,
        play: Option<&Scope>,
    ) -> Option<Job> {
        let trigger = &self.rules.compiled.triggers[index as usize];
        let (zone, power) = (self.state[holder].zone, Power::Trigger(index));
        let listening =
            !self.state[holder].face_down && (trigger.own || trigger.zones & zone.bit() != 0);
        if !listening || !self.state.may_use(holder, power, trigger.allowance, 0) {
            return None;
        }
        let play = if trigger.own { play } else { None };
        let scope = play.cloned().unwrap_or_else(|| Scope::of(self.state, holder));
        let scope = Scope { event: facts, cause, ..scope };
        if !self.read(&scope, |reader| reader.allows(trigger.condition)) || !self.spend() {
            return None;
        }
        self.state.count_use(holder, power, trigger.allowance);
        let announced = play.is_none() && zone != Zone::Seat;
        Some(Job {
            scope,
            effect: trigger.effect,
            announced,
            secret: zone == Zone::Secret && !trigger.own,
        })
    }

    /// Queues the triggers of an event that has happened.
    pub(super) fn raise(&mut self, cause: u32, event: Event, facts: Happening) {
        self.raise_with(cause, event, facts, None);
    }

    pub(super) fn raise_with(
        &mut self,
        cause: u32,
        event: Event,
        facts: Happening,
        play: Option<&Scope>,
    ) {
        if self.rules.hears(event, false) && !self.is_spent() {
            for listener in self.listeners(event, false, &facts) {
                let job = self.consider(cause, listener, facts, play);
                self.state.agenda.jobs.extend(job);
            }
        }
    }

    /// Runs the `before` triggers of an event, and returns it as they left it, unless cancelled.
    pub(super) fn propose(
        &mut self,
        cause: u32,
        event: Event,
        mut facts: Happening,
    ) -> Option<Happening> {
        if !self.rules.hears(event, true)
            || self.is_spent()
            || self.proposals.len() >= MAX_INTERRUPTS
        {
            return Some(facts);
        }
        // A trigger does not interrupt its own effects, and hears of each event once.
        let mut heard: Vec<_> = self.proposals.iter().map(|open| open.listener).collect();
        let mut waiting = self.listeners(event, true, &facts).into_iter();
        while let Some(listener) = waiting.next() {
            if heard.contains(&listener) {
                continue;
            }
            let Some(job) = self.consider(cause, listener, facts, None) else { continue };
            heard.push(listener);
            let target = facts.target;
            facts = self.interrupt(job, Proposal { listener, event, facts, cancelled: false })?;
            if facts.target != target {
                waiting = self.listeners(event, true, &facts).into_iter();
            }
        }
        Some(facts)
    }

    fn interrupt(&mut self, job: Job, proposal: Proposal) -> Option<Happening> {
        let (outer_cue, facts) = (self.story.cue.take(), proposal.facts);
        let mut stack: Vec<_> = self.begin(job).into_iter().collect();
        let cause = stack.first().map_or(0, |task| task.scope.cause);
        self.proposals.push(proposal);
        self.work(&mut stack);
        let Some(proposal) = self.proposals.pop() else { return Some(facts) };
        if proposal.cancelled {
            let (holder, _) = proposal.listener;
            let note = Note::new(EventKind::Cancelled, self.state[holder].owner);
            let (source, target) = (self.glimpse(holder), self.glimpse(proposal.facts.target));
            self.tell(cause, Note { source, target, ..note });
        }
        self.story.cue = outer_cue;
        (!proposal.cancelled).then_some(proposal.facts)
    }

    /// Carries out `cancel`, `adjust` or `redirect`.
    pub(super) fn amend(&mut self, scope: &mut Scope, amendment: Amendment) {
        let (number, target) = self.read(scope, |reader| match amendment {
            Amendment::Cancel { condition } => (reader.number(condition), None),
            Amendment::Adjust { amount } => (reader.number(amount), None),
            Amendment::Redirect { target } => (0, reader.entity(target)),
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

    /// Turns a job into a task, springing the secret if it is one.
    pub(super) fn begin(
        &mut self,
        Job { mut scope, effect, announced, secret }: Job,
    ) -> Option<Task> {
        let holder = scope.this;
        if self.is_spent() || (secret && self.state[holder].zone != Zone::Secret) {
            return None;
        }
        if secret {
            let hidden = Glimpse::of(self.state, holder);
            self.put(holder, Spot::new(scope.seat, Destination::Discards));
            let target = Some(hidden.and_now(self.state, holder));
            self.tell(scope.cause, Note { target, ..Note::new(EventKind::Revealed, scope.seat) });
        }
        if announced {
            scope.cause = self.announce(scope.cause, holder);
        }
        Some(Task::new(scope, effect))
    }

    pub(super) fn announce(&mut self, cause: u32, holder: EntityId) -> u32 {
        let (entity, source) = (&self.state[holder], self.glimpse(holder));
        let note = Note::new(EventKind::Triggered, entity.owner);
        self.tell(cause, Note { source, audience: entity.known_to(), ..note })
    }
}
