//! Runs the structure of effects, one frame at a time, so that it can stop at a choice.

use carom_protocol::EventKind;

use super::{
    Run,
    story::{Cue, Note},
};
use crate::{
    compiled::Event,
    nodes::{ABSENT, EffectNode, Node, NodeId},
    state::{EntityId, Frame, Scope, Task},
};

impl Run<'_> {
    /// Runs the stack until it is empty or a choice opens.
    pub(super) fn work(&mut self, stack: &mut Vec<Task>) {
        while let Some(task) = stack.last_mut() {
            match task.frames.pop() {
                None => _ = stack.pop(),
                Some(Frame::Run(_)) if !self.spend() => {
                    stack.clear();
                    self.story.cue = None;
                }
                Some(Frame::Run(node)) => {
                    let fired = self.enter(task, node);
                    stack.extend(fired.into_iter().rev());
                    if self.proposals.is_empty() && self.state.is_choosing() {
                        return;
                    }
                }
                Some(frame) => self.resume(task, frame),
            }
        }
    }

    /// Starts a node, and returns the tasks that must run before the next one.
    fn enter(&mut self, task: &mut Task, node: NodeId) -> Vec<Task> {
        let Node::Effect(effect) = self.rules.node(node) else { return Vec::new() };
        let Task { scope, frames } = task;
        match *effect {
            EffectNode::Sequence { .. } => frames.push(Frame::Sequence { node, next: 0 }),
            EffectNode::If { condition, then, otherwise } => {
                let holds = self.read(scope, |reader| reader.holds(condition));
                frames.push(Frame::Run(if holds { then } else { otherwise }));
            }
            EffectNode::Repeat { times, body } => {
                let times = self.read(scope, |reader| reader.number(times));
                frames.push(Frame::Repeat { body, left: times.max(0) as u32 });
            }
            EffectNode::ForEach { set, body } => {
                let mut left = self.read(scope, |reader| reader.set(set));
                left.reverse();
                frames.push(Frame::ForEach { body, left, outer: scope.each });
            }
            EffectNode::Cue { cue, body } => {
                self.cue(scope, cue, body == ABSENT);
                frames.extend([Frame::EndCue, Frame::Run(body)]);
            }
            EffectNode::Fire { event, holders } => return self.fire(scope, event, holders),
            EffectNode::Operation(ref operation) => self.apply(scope, operation),
        }
        Vec::new()
    }

    fn resume(&mut self, task: &mut Task, frame: Frame) {
        match frame {
            Frame::Sequence { node, next } => {
                if let Node::Effect(EffectNode::Sequence { effects }) = self.rules.node(node)
                    && let Some(&effect) = effects.get(next as usize)
                {
                    task.frames
                        .extend([Frame::Sequence { node, next: next + 1 }, Frame::Run(effect)]);
                }
            }
            Frame::Repeat { body, left: left @ 1.. } => {
                task.frames.extend([Frame::Repeat { body, left: left - 1 }, Frame::Run(body)]);
            }
            Frame::ForEach { body, mut left, outer } => {
                let next = left.pop();
                task.scope.each = next.or(outer);
                if next.is_some() {
                    task.frames.extend([Frame::ForEach { body, left, outer }, Frame::Run(body)]);
                }
            }
            Frame::EndCue => self.story.cue = None,
            Frame::Repeat { .. } | Frame::Run(_) => {}
        }
    }

    fn cue(&mut self, scope: &Scope, cue: u32, alone: bool) {
        let audience = self.state[scope.this].known_to();
        self.story.cue = Some(Cue { number: cue + 1, audience });
        if alone {
            let source = self.glimpse(scope.this);
            self.tell(
                scope.cause,
                Note { source, audience, ..Note::new(EventKind::Cue, scope.seat) },
            );
        }
    }

    fn fire(&mut self, scope: &Scope, event: Event, holders: NodeId) -> Vec<Task> {
        let mut tasks = Vec::new();
        for holder in self.read(scope, |reader| reader.entities(holders)) {
            for (condition, effect) in self.own_effects(holder, event) {
                if !self.spend() {
                    return Vec::new();
                }
                let mut fired = Scope {
                    target: scope.target,
                    lane: scope.lane,
                    aim: scope.aim,
                    ..Scope::of(self.state, holder)
                };
                let subject = if event.is_of_seat() { fired.seat.into() } else { holder };
                if event.is_of_source() {
                    fired.event.source = Some(subject);
                } else {
                    fired.event.target = Some(subject);
                }
                if self.read(&fired, |reader| reader.allows(condition)) {
                    fired.cause = self.announce(scope.cause, holder);
                    tasks.push(Task::new(fired, effect));
                }
            }
        }
        tasks
    }

    /// The conditions and effects that an event of its own would set off in an entity.
    fn own_effects(&self, holder: EntityId, event: Event) -> Vec<(NodeId, NodeId)> {
        if self.state[holder].face_down {
            return Vec::new();
        }
        let (rules, mut effects) = (self.rules, Vec::new());
        for traits in self.state.traits(rules, holder) {
            let traits = rules.traits(traits);
            let triggers = traits.triggers.iter().map(|&at| &rules.compiled.triggers[at as usize]);
            effects.extend(
                triggers
                    .filter(|it| {
                        it.event() == event && !it.before && (it.own || event.is_of_seat())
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
