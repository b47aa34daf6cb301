//! Runs the effects that contain others, such as sequences and loops. They run from an explicit
//! stack and not by recursion, so that they can stop at a choice and go on in a later step.

use carom_protocol::EventKind;

use super::{
    Resolver,
    events::{Cue, FullEvent},
};
use crate::{
    compiled::{Event, EventName},
    nodes::{ABSENT, EffectNode, Node, NodeId},
    state::{Continuation, EntityId, RunningEffect, Scope},
    trace::{EffectOwner, Note},
    work,
};

impl Resolver<'_> {
    /// Runs the stack until it is empty or a choice opens.
    pub(super) fn run_effects(&mut self, stack: &mut Vec<RunningEffect>) {
        while let Some(running) = stack.last_mut() {
            self.last_to_run = Some(running.scope.this);
            self.first_to_run.get_or_insert(running.scope.this);
            match running.continuations.pop() {
                None => {
                    stack.pop();
                    self.trace_alone(|| Note::Ended);
                }
                Some(Continuation::Start(_)) if !self.spend_effect() => {
                    self.trace_alone(|| Note::Abandoned { count: stack.len() });
                    stack.clear();
                    self.recorder.cue = None;
                }
                Some(Continuation::Start(node)) => {
                    let fired = self.start_node(running, node);
                    self.queue_zone_triggers();
                    for running in fired.into_iter().rev() {
                        self.trace_pushed(&running, EffectOwner::Fired);
                        stack.push(running);
                    }
                    let stops = self.state.is_choosing() || self.state.outcome.is_some();
                    if self.proposals.is_empty() && stops {
                        return;
                    }
                }
                Some(continuation) => self.resume(running, continuation),
            }
        }
    }

    /// Starts a node. Returns the effects that it fired, which must run before the next node does.
    fn start_node(&mut self, running: &mut RunningEffect, node: NodeId) -> Vec<RunningEffect> {
        let Node::Effect(effect) = self.rules.node(node) else { return Vec::new() };
        let RunningEffect { scope, continuations } = running;
        self.trace_running(scope, node);
        match *effect {
            EffectNode::Sequence { .. } => {
                continuations.push(Continuation::Sequence { node, next: 0 })
            }
            EffectNode::If { condition, then, otherwise } => {
                let holds = self.read(scope, |evaluator| evaluator.holds(condition));
                if !holds {
                    self.trace(scope, || Note::Unmet { node });
                }
                continuations.push(Continuation::Start(if holds { then } else { otherwise }));
            }
            EffectNode::Repeat { times, body } => {
                let times = self.read(scope, |evaluator| evaluator.number(times));
                continuations.push(Continuation::Repeat { body, left: times.max(0) as u32 });
            }
            EffectNode::ForEach { set, body } => {
                let mut left = self.read(scope, |evaluator| evaluator.set(set));
                left.reverse();
                continuations.push(Continuation::ForEach { body, left, outer: scope.each });
            }
            EffectNode::Cue { cue, body } => {
                self.cue(scope, cue, body == ABSENT);
                continuations.extend([Continuation::EndCue, Continuation::Start(body)]);
            }
            EffectNode::Let { local, value, body } => {
                let value = self.read(scope, |evaluator| evaluator.value(value));
                scope.set_local(local, value);
                continuations.push(Continuation::Start(body));
            }
            EffectNode::Fire { event, holders } => return self.fire(scope, event, holders),
            EffectNode::Operation(ref operation) => {
                self.apply(scope, operation);
                self.trace(scope, || Note::Applied);
            }
        }
        Vec::new()
    }

    fn resume(&mut self, running: &mut RunningEffect, continuation: Continuation) {
        match continuation {
            Continuation::Sequence { node, next } => {
                if let Node::Effect(EffectNode::Sequence { effects }) = self.rules.node(node)
                    && let Some(&effect) = effects.get(next as usize)
                {
                    running.continuations.extend([
                        Continuation::Sequence { node, next: next + 1 },
                        Continuation::Start(effect),
                    ]);
                }
            }
            Continuation::Repeat { body, left: left @ 1.. } => {
                running.continuations.extend([
                    Continuation::Repeat { body, left: left - 1 },
                    Continuation::Start(body),
                ]);
            }
            Continuation::ForEach { body, mut left, outer } => {
                let next = left.pop();
                running.scope.each = next.or(outer);
                if next.is_some() {
                    running.continuations.extend([
                        Continuation::ForEach { body, left, outer },
                        Continuation::Start(body),
                    ]);
                }
            }
            Continuation::EndCue => self.recorder.cue = None,
            Continuation::Repeat { .. } | Continuation::Start(_) => {}
        }
    }

    fn cue(&mut self, scope: &Scope, cue: u32, alone: bool) {
        let audience = self.state[scope.this].face_visible_to();
        self.recorder.cue = Some(Cue { number: cue + 1, audience });
        if alone {
            let source = self.snapshot(scope.this);
            self.emit(
                scope.cause,
                FullEvent { source, audience, ..FullEvent::new(EventKind::Cue, scope.seat) },
            );
        }
    }

    fn fire(&mut self, scope: &Scope, name: EventName, holders: NodeId) -> Vec<RunningEffect> {
        let event = name.event();
        let mut fired_effects = Vec::new();
        for holder in self.read(scope, |evaluator| evaluator.entities(holders)) {
            for (condition, effect) in self.own_effects(holder, name) {
                if !self.spend_effect() {
                    return Vec::new();
                }
                let mut fired = Scope {
                    target: scope.target,
                    lane: scope.lane,
                    aim: scope.aim,
                    further_targets: scope.further_targets.clone(),
                    cell: scope.cell,
                    place: scope.place,
                    ..Scope::of(self.state, holder)
                };
                let subject = if event.is_of_seat() { fired.seat.into() } else { holder };
                if event.is_of_source() {
                    fired.event.source = Some(subject);
                } else {
                    fired.event.target = Some(subject);
                }
                if self.read(&fired, |evaluator| evaluator.allows(condition)) {
                    fired.cause = self.announce(scope.cause, holder);
                    fired_effects.push(RunningEffect::new(fired, effect));
                }
            }
        }
        fired_effects
    }

    /// The condition and the effect of everything that the holder would do on an event about
    /// itself.
    fn own_effects(&self, holder: EntityId, name: EventName) -> Vec<(NodeId, NodeId)> {
        let event = name.event();
        if self.state[holder].face_down || !self.meter.charge(2 * self.state.lookup_work(holder)) {
            return Vec::new();
        }
        let (rules, mut effects) = (self.rules, Vec::new());
        for traits in self.state.traits(rules, holder) {
            let traits = rules.traits(traits);
            self.meter.charge(work::pass(4 * (traits.triggers.len() + traits.abilities.len())));
            let triggers = traits.triggers.iter().map(|&at| &rules.compiled.triggers[at as usize]);
            effects.extend(
                triggers
                    .filter(|it| {
                        it.event_name() == name && !it.before && (it.own || event.is_of_seat())
                    })
                    .map(|trigger| (trigger.condition, trigger.effect)),
            );
            if event == Event::Ability {
                let abilities =
                    traits.abilities.iter().map(|&at| &rules.compiled.abilities[at as usize]);
                effects.extend(abilities.map(|ability| (ABSENT, ability.effect)));
            }
        }
        effects
    }
}
