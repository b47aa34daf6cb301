//! Tells a [`Tracer`](crate::trace::Tracer) what the step does. With no tracer, each call from the
//! rest of the step is one untaken branch.

use super::Resolver;
use crate::{
    Meter,
    compiled::Event,
    limits::MAX_INTERRUPTS,
    nodes::ABSENT,
    ruleset::AURA,
    state::{Change, Continuation, EntityId, EventFacts, RunningEffect, Scope, State, Zone},
    trace::{EffectOwner, Miss, Note, Sight, Tracer},
};

impl<'a> Resolver<'a> {
    pub fn traced(self, tracer: Option<Tracer<'a>>) -> Self {
        Self { tracer, ..self }
    }

    #[inline]
    pub(super) fn trace(&self, scope: &Scope, note: impl FnOnce() -> Note) {
        if self.tracer.is_some() {
            self.tell(self.state, scope, note());
        }
    }

    #[inline]
    pub(super) fn trace_alone(&self, note: impl FnOnce() -> Note) {
        if self.tracer.is_some() {
            self.tell(self.state, &Scope::default(), note());
        }
    }

    #[inline]
    pub(super) fn trace_running(&self, scope: &Scope, node: u32) {
        if self.tracer.is_some() {
            self.with_fresh_auras(|state| self.tell(state, scope, Note::Running { node }));
        }
    }

    #[inline]
    pub(super) fn trace_pushed(&self, running: &RunningEffect, owner: EffectOwner) {
        self.trace(&running.scope, || match running.continuations[..] {
            [Continuation::Start(effect)] => Note::Pushed { effect, owner },
            _ => Note::Pushed { effect: ABSENT, owner },
        });
    }

    #[inline]
    pub(super) fn trace_miss(&self, holder: EntityId, trigger: u32, facts: EventFacts, why: Miss) {
        if self.tracer.is_some() {
            self.tell_miss(self.state, holder, trigger, facts, why);
        }
    }

    #[inline]
    pub(super) fn trace_heard(&self, cause: u32, event: Event, before: bool, facts: EventFacts) {
        if self.tracer.is_some() {
            self.with_fresh_auras(|state| {
                let scope = Scope { event: facts, cause, ..Scope::default() };
                self.tell(state, &scope, Note::Heard { event, before });
                self.tell_deaf_triggers(state, event, before, facts);
            });
        }
    }

    /// The aura at this position of the traits made the `changes` after the `earlier` ones.
    #[inline]
    pub(super) fn trace_aura(
        &self,
        scope: &Scope,
        (traits, position): (u32, usize),
        changes: &[(EntityId, Change)],
        earlier: usize,
    ) {
        self.trace(scope, || {
            let sight = Sight::new(self.rules, self.state, scope);
            let changes = changes[earlier..].iter().map(|&(id, change)| sight.describe(id, change));
            Note::Aura { traits, position, changes: changes.collect() }
        });
    }

    /// Tells of what ends with this turn.
    #[inline]
    pub(super) fn trace_expiry(&self) {
        if self.tracer.is_none() {
            return;
        }
        let (state, scope) = (&*self.state, Scope::default());
        let ends = |last_turn: u32| (1..=state.turn).contains(&last_turn);
        for held in state.modifiers.iter().filter(|held| ends(held.last_turn.into())) {
            let change = Sight::new(self.rules, state, &scope).describe(held.entity, held.change);
            self.tell(state, &scope, Note::Expired { change });
        }
        for delayed in state.delayed.iter().filter(|it| it.event.is_some() && ends(it.last_turn)) {
            self.tell(state, &delayed.scope, Note::Lapsed { effect: delayed.effect });
        }
    }

    #[cold]
    fn tell(&self, state: &State, scope: &Scope, note: Note) {
        if let Some(tracer) = self.tracer {
            tracer(note, &Sight::new(self.rules, state, scope));
        }
    }

    #[cold]
    fn tell_miss(
        &self,
        state: &State,
        holder: EntityId,
        trigger: u32,
        facts: EventFacts,
        why: Miss,
    ) {
        let scope = Scope { event: facts, ..Scope::of(state, holder) };
        self.tell(state, &scope, Note::Missed { trigger, why });
    }

    /// Calls `look` with the state that the step's next read will see. Auras that are out of date
    /// are worked out on a copy, since doing so is work that a match counts.
    #[cold]
    fn with_fresh_auras(&self, look: impl FnOnce(&State)) {
        if !self.auras_stale || self.is_over_budget() || self.rules.listen_mask & AURA == 0 {
            return look(self.state);
        }
        let (mut state, meter) = (self.state.clone(), Meter::unlimited());
        let mut copy = Resolver::new(self.rules, &mut state, &meter);
        copy.contested_play.clone_from(&self.contested_play);
        copy.recompute_auras();
        look(&state);
    }

    /// Tells of each trigger for the event that the step will not try, with the reason.
    fn tell_deaf_triggers(&self, state: &State, event: Event, before: bool, facts: EventFacts) {
        let rules = self.rules;
        let subject = if event.is_of_source() { facts.source } else { facts.target };
        for holder in state.oldest_first(|it| it.zone.holds_cards() || it.zone == Zone::Seat) {
            let (entity, is_subject) = (&state[holder], Some(holder) == subject);
            let present: Vec<_> = state.traits(rules, holder).collect();
            let printed = entity.card.map_or(&[][..], |card| &rules.printed(card).traits);
            let silenced = printed.iter().filter(|it| entity.silenced && !present.contains(it));
            for &traits in present.iter().chain(silenced) {
                for &index in &rules.traits(traits).triggers {
                    let trigger = &rules.compiled.triggers[index as usize];
                    let is_narrowed = trigger.about.is_some_and(|about| about != facts.about);
                    let is_for_event = trigger.event() == event && trigger.before == before;
                    if !is_for_event || (is_narrowed && event == Event::Own) {
                        continue;
                    }
                    let why = if trigger.own && !is_subject {
                        Miss::AboutAnother
                    } else if !trigger.own && trigger.zones & entity.zone.bit() == 0 {
                        Miss::WrongZone
                    } else if is_narrowed {
                        Miss::Narrowed
                    } else if !present.contains(&traits) {
                        Miss::Silenced
                    } else if entity.face_down {
                        Miss::FaceDown
                    } else if !is_subject && self.has_stopped_with_its_seat(holder) {
                        Miss::SeatIsOut
                    } else if self.is_over_budget() {
                        Miss::Limit
                    } else if before && self.proposals.len() >= MAX_INTERRUPTS {
                        Miss::TooDeep
                    } else {
                        continue;
                    };
                    self.tell_miss(state, holder, index, facts, why);
                }
            }
        }
    }
}
