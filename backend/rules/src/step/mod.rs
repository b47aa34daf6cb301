//! The step: the only way in which a state changes. [`Run::settle`] fixes the order of resolution.

mod auras;
mod choices;
mod effects;
mod life;
mod modify;
mod motion;
mod plays;
mod projectiles;
mod story;
mod tasks;
mod triggers;
mod turns;
mod zones;

use carom_protocol::{self as wire, EventKind};
use story::{Note, Story, Tale};
use triggers::Proposal;

use crate::{
    Ruleset, Seat, State, Viewer,
    evaluator::Reader,
    limits::{MAX_EFFECTS, MAX_READS, MAX_WAITING_INPUTS},
    state::{Chore, EntityId, Scope, Zone},
    viewer::Observer,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// It fizzles if it is not legal when its time comes. `play.end_turn` is the referee's to read.
    Play {
        seat: Seat,
        sequence_id: u32,
        play: wire::Play,
    },
    Answer {
        seat: Seat,
        sequence_id: u32,
        answer: wire::Answer,
    },
    /// The seat's clock ran out while its choice was open.
    DefaultAnswer {
        seat: Seat,
    },
    /// Every acting seat has ended the turn.
    EndTurn,
    /// Ends the match at once, even with a choice open.
    Finish(wire::Outcome),
}

/// What became of a play or an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fate {
    pub seat: Seat,
    pub sequence_id: u32,
    pub fizzled: bool,
}

/// What happened in one step.
#[derive(Clone, Debug)]
pub struct Step {
    /// Each play and answer is named once, by the step in which it ran or fizzled.
    pub commands: Vec<Fate>,
    tale: Tale,
    playback_ms: u32,
}

impl Step {
    /// The events and paths that the viewer may know of, under its own ids.
    pub fn told(&self, viewer: Viewer) -> (Vec<wire::GameEvent>, Vec<wire::BodyPath>) {
        self.tale.told(viewer.into())
    }

    /// Every event and path, under the ids of [`State::view_all`]. For audit only.
    pub fn told_all(&self) -> (Vec<wire::GameEvent>, Vec<wire::BodyPath>) {
        self.tale.told(Observer::Audit)
    }

    /// How many ticks of physics it took.
    pub fn ticks(&self) -> u32 {
        self.tale.ticks
    }

    /// The time that its ticks and its public cues take to show.
    pub fn playback_ms(&self) -> u32 {
        self.playback_ms
    }
}

/// Runs the inputs in order. While a choice is open, plays and the turn's end wait in the state,
/// and the step that answers it goes on with them.
pub fn step(rules: &Ruleset, state: &mut State, inputs: &[Input]) -> Step {
    run_inputs(Run::new(rules, state), inputs)
}

/// As [`step`], and shows `watch` the state at each tick but the last. For audit only.
pub fn step_watched(
    rules: &Ruleset,
    state: &mut State,
    inputs: &[Input],
    watch: &mut dyn FnMut(u32, &State),
) -> Step {
    run_inputs(Run { watch: Some(watch), ..Run::new(rules, state) }, inputs)
}

fn run_inputs(mut run: Run, inputs: &[Input]) -> Step {
    run.forget_causes();
    for input in inputs {
        run.accept(input);
        run.settle();
    }
    let tale = run.story.finish();
    Step { commands: run.fates, playback_ms: tale.playback_ms(run.rules), tale }
}

/// A step in progress. What must outlast a choice lies in the state, and not here.
pub(crate) struct Run<'a> {
    rules: &'a Ruleset,
    state: &'a mut State,
    story: Story,
    fates: Vec<Fate>,
    /// The events that `before` triggers are looking at, innermost last.
    proposals: Vec<Proposal>,
    /// Something has changed since auras were worked out.
    stale: bool,
    watch: Option<Watch<'a>>,
}

type Watch<'a> = &'a mut dyn FnMut(u32, &State);

impl<'a> Run<'a> {
    pub fn new(rules: &'a Ruleset, state: &'a mut State) -> Self {
        let story = Story::default();
        Self {
            rules,
            state,
            story,
            fates: Vec::new(),
            proposals: Vec::new(),
            stale: false,
            watch: None,
        }
    }

    /// An event's parent is always in the same step.
    fn forget_causes(&mut self) {
        let agenda = &mut self.state.agenda;
        let riders = self.state.flight.iter_mut().flat_map(|flight| &mut flight.riders);
        (agenda.stack.iter_mut().map(|task| &mut task.scope))
            .chain(agenda.jobs.iter_mut().map(|job| &mut job.scope))
            .chain(riders.map(|rider| &mut rider.scope))
            .for_each(|scope| scope.cause = 0);
    }

    fn accept(&mut self, input: &Input) {
        let turn = self.state.turn;
        let chores = &mut self.state.agenda.chores;
        match *input {
            Input::Play { seat, sequence_id, .. } if chores.len() >= MAX_WAITING_INPUTS => {
                self.fates.push(Fate { seat, sequence_id, fizzled: true });
            }
            Input::Play { seat, sequence_id, play } => {
                chores.push_back(Chore::Play { turn, seat, sequence_id, play });
            }
            Input::EndTurn if chores.iter().any(|it| matches!(it, Chore::EndTurn { .. })) => {}
            Input::EndTurn => chores.push_back(Chore::EndTurn { turn }),
            Input::Answer { seat, sequence_id, ref answer } => {
                let fizzled = self.state.check_answer(self.rules, seat, answer).is_err();
                self.fates.push(Fate { seat, sequence_id, fizzled });
                if !fizzled {
                    self.answer(seat, Some(&answer.picks));
                }
            }
            Input::DefaultAnswer { seat } => self.answer(seat, None),
            Input::Finish(outcome) => _ = self.state.outcome.get_or_insert(outcome),
        }
    }

    /// Works until the match ends, a choice opens, or nothing is left to do.
    fn settle(&mut self) {
        while self.state.outcome.is_none() && !self.state.is_choosing() {
            if !self.state.agenda.stack.is_empty() {
                let mut stack = std::mem::take(&mut self.state.agenda.stack);
                self.work(&mut stack);
                self.state.agenda.stack = stack;
            } else if let Some(job) = self.state.agenda.jobs.pop_front() {
                let task = self.begin(job);
                self.state.agenda.stack.extend(task);
            } else if self.bury_the_dead() || self.judge() {
                continue;
            } else if self.state.flight.is_some() {
                self.fly();
            } else {
                self.tidy();
                let Some(chore) = self.state.agenda.chores.pop_front() else { break };
                self.do_chore(chore);
            }
        }
        if self.state.outcome.is_some() {
            self.wind_up();
        }
        self.freshen();
    }

    fn do_chore(&mut self, chore: Chore) {
        match chore {
            Chore::StartMatch => self.start_match(),
            Chore::StartTurn => self.start_turn(),
            Chore::Play { turn, seat, sequence_id, play } => {
                let fizzled = turn != self.state.turn || !self.play(seat, &play);
                self.fates.push(Fate { seat, sequence_id, fizzled });
            }
            Chore::EndTurn { turn } if turn == self.state.turn => self.end_turn(),
            Chore::EndTurn { .. } => {}
            Chore::NextTurn => self.next_turn(),
        }
    }

    /// Between chores: renews the limits, and drops what only running effects could refer to.
    fn tidy(&mut self) {
        let State { agenda, entities, modifiers, uses, .. } = &mut *self.state;
        (agenda.effects, agenda.reads, agenda.ticks) = (0, 0, 0);
        for projectile in entities.iter_mut().filter(|entity| entity.zone == Zone::Air) {
            projectile.zone = Zone::Vacant;
        }
        let is_gone = |id: EntityId| entities[id.index()].zone == Zone::Discard;
        modifiers.0.retain(|held| !is_gone(held.entity) || held.change.is_base());
        uses.retain(|used| !is_gone(used.entity));
        self.freshen();
        self.state.agenda.reads = 0;
    }

    /// At the match's end, whatever still waits comes to nothing.
    fn wind_up(&mut self) {
        for chore in std::mem::take(&mut self.state.agenda).chores {
            if let Chore::Play { seat, sequence_id, .. } = chore {
                self.fates.push(Fate { seat, sequence_id, fizzled: true });
            }
        }
        self.state.flight = None;
        for seat in self.state.seats.values_mut() {
            (seat.choice, seat.acts) = (None, false);
        }
    }

    fn is_spent(&self) -> bool {
        self.state.agenda.effects > MAX_EFFECTS
    }

    /// Counts one effect, and says whether it may run.
    fn spend(&mut self) -> bool {
        if self.is_spent() {
            return false;
        }
        let agenda = &mut self.state.agenda;
        agenda.effects = if agenda.reads > MAX_READS { MAX_EFFECTS } else { agenda.effects } + 1;
        if self.is_spent() {
            self.tell(0, Note::new(EventKind::LimitReached, Seat::default()));
        }
        !self.is_spent()
    }

    /// Reads expressions with the match's dice, against auras that are up to date.
    fn read<T>(&mut self, scope: &Scope, read: impl FnOnce(&mut Reader) -> T) -> T {
        self.freshen();
        let mut reader = Reader::new(self.rules, self.state, scope);
        (reader.dice, reader.reads) = (Some(self.state.dice), self.state.agenda.reads);
        let value = read(&mut reader);
        let (dice, reads) = (reader.dice, reader.reads);
        self.state.dice = dice.unwrap_or(self.state.dice);
        self.state.agenda.reads = reads;
        value
    }
}
