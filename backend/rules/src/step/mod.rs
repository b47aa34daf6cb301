//! The step, which is the only way in which a state changes. [`Resolver::resolve`] fixes the order
//! in which things happen.

mod auras;
mod budget;
mod choices;
mod clearing;
mod control;
mod decks;
mod delays;
mod elimination;
mod events;
mod holders;
mod lent_life;
mod life;
mod memories;
mod modify;
mod motion;
mod operations;
mod outcome;
mod path_cut;
mod phases;
mod places;
mod placing;
mod plays;
mod projectiles;
#[cfg(test)]
mod short_cut_tests;
mod stack;
mod tracing;
mod triggers;
mod turns;
mod windows;
mod zones;

use budget::StepBudget;
use carom_protocol::{self as wire, LimitKind};
use events::{EventRecorder, FullEvent, StepEvents};
use triggers::Proposal;
use zones::ZoneChange;

use crate::{
    Limit, Meter, Ruleset, Seat, SeatSet, State, Viewer,
    evaluator::Evaluator,
    limits::{MAX_READS, MAX_WAITING_INPUTS},
    state::{Entity, EntityId, Scope, TurnAction},
    trace::Tracer,
    viewer::Observer,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// A play, which fizzles if it is not legal when its turn to run comes. The rules ignore
    /// `play.end_turn`: the caller sends [`Input::EndTurn`].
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
    /// Every acting seat has ended the turn or, in a game with phases, passed in the window.
    EndTurn,
    /// In a game with seatings: these seats concede, forfeit or never came, even with a choice open.
    Leave {
        seats: SeatSet,
        reason: wire::EndReason,
    },
    /// Ends the match at once, even with a choice open.
    Finish(wire::Outcome),
}

/// What became of a play or an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CommandFate {
    pub seat: Seat,
    pub sequence_id: u32,
    pub fizzled: bool,
}

/// What happened in one step.
#[derive(Clone, Debug)]
pub struct Step {
    /// The plays and answers that ran or fizzled in this step. Each is listed by exactly one step.
    pub commands: Vec<CommandFate>,
    events: StepEvents,
    playback_ms: u32,
    work: u64,
}

impl Step {
    /// The events and paths that the viewer may know of, under its own ids. If they are more than a
    /// result may hold, they stop early, and the last event says so.
    pub fn events_for(&self, viewer: Viewer) -> (Vec<wire::GameEvent>, Vec<wire::BodyPath>) {
        self.events.for_result(viewer.into())
    }

    /// As [`Self::events_for`], with nothing hidden, under the ids of [`State::view_all`].
    pub fn events_for_audit(&self) -> (Vec<wire::GameEvent>, Vec<wire::BodyPath>) {
        self.events.for_result(Observer::Audit)
    }

    /// As [`Self::events_for_audit`], but the paths are whole, however large.
    pub fn all_events(&self) -> (Vec<wire::GameEvent>, Vec<wire::BodyPath>) {
        self.events.for_observer(Observer::Audit, None)
    }

    /// How many ticks of physics the step took.
    pub fn ticks(&self) -> u32 {
        self.events.ticks
    }

    /// How long a client takes to show the ticks and the public cues that its result tells.
    pub fn playback_ms(&self) -> u32 {
        self.playback_ms
    }

    /// The work that was counted towards the step's budget.
    pub fn work(&self) -> u64 {
        self.work
    }
}

/// Runs the inputs in order. While a choice is open, plays and the turn's end wait in the state,
/// and the step that answers it goes on with them.
pub fn step(rules: &Ruleset, state: &mut State, inputs: &[Input]) -> Step {
    step_metered(rules, state, inputs, &Meter::unlimited())
}

/// As [`step`], and charges its work to `meter`.
pub fn step_metered(rules: &Ruleset, state: &mut State, inputs: &[Input], meter: &Meter) -> Step {
    run_inputs(Resolver::new(rules, state, meter), inputs)
}

/// As [`step_metered`], and tells the tracer why each thing happens.
pub(crate) fn step_traced(
    rules: &Ruleset,
    state: &mut State,
    inputs: &[Input],
    meter: &Meter,
    tracer: Option<Tracer>,
) -> Step {
    run_inputs(Resolver::new(rules, state, meter).traced(tracer), inputs)
}

/// As [`step`], but also calls `watch` with the state at each tick except the last. For audit only.
pub fn step_watched(
    rules: &Ruleset,
    state: &mut State,
    inputs: &[Input],
    watch: &mut dyn FnMut(u32, &State),
) -> Step {
    let meter = Meter::unlimited();
    run_inputs(Resolver { watch: Some(watch), ..Resolver::new(rules, state, &meter) }, inputs)
}

fn run_inputs(mut resolver: Resolver, inputs: &[Input]) -> Step {
    resolver.forget_causes();
    // A play may close its window, and the inputs behind it must not land in the next.
    let window = resolver.state.has_phases().then(|| resolver.state.window());
    let mut is_at_rest = std::mem::take(&mut resolver.state.is_at_rest);
    for input in inputs {
        match *input {
            Input::Play { seat, sequence_id, .. } if resolver.takes_no_more_plays() => {
                resolver.fates.push(CommandFate { seat, sequence_id, fizzled: true });
            }
            _ => {
                resolver.accept(input, window.unwrap_or(resolver.state.turn));
                if is_at_rest && matches!(input, Input::Play { .. } | Input::EndTurn) {
                    resolver.run_first_turn_action();
                }
                resolver.resolve();
                is_at_rest = false;
            }
        }
    }
    let events = std::mem::take(&mut resolver.recorder).finish(resolver.meter);
    let work = resolver.count_work();
    Step { commands: resolver.fates, playback_ms: events.playback_ms(resolver.rules), events, work }
}

/// Runs one step. It is dropped when the step ends, so whatever must outlast a choice is kept in
/// the state.
pub(crate) struct Resolver<'a> {
    rules: &'a Ruleset,
    state: &'a mut State,
    meter: &'a Meter,
    budget: StepBudget,
    recorder: EventRecorder,
    fates: Vec<CommandFate>,
    /// The events that `before` triggers are looking at, innermost last.
    proposals: Vec<Proposal>,
    /// Whether the state has changed since the auras were last worked out.
    auras_stale: bool,
    /// A played card as it was in hand, while `before` triggers may still cancel its play.
    contested_play: Option<(EntityId, Entity)>,
    /// The moves whose `leave` and `enter` triggers have yet to be queued.
    zone_changes: Vec<ZoneChange>,
    /// Whose effects ran first and last in the running turn action. A limit is blamed on one of them.
    first_to_run: Option<EntityId>,
    last_to_run: Option<EntityId>,
    watch: Option<Watch<'a>>,
    tracer: Option<Tracer<'a>>,
}

type Watch<'a> = &'a mut dyn FnMut(u32, &State);

impl<'a> Resolver<'a> {
    pub fn new(rules: &'a Ruleset, state: &'a mut State, meter: &'a Meter) -> Self {
        let recorder = EventRecorder::default();
        Self {
            budget: StepBudget::new(state, meter),
            rules,
            state,
            meter,
            recorder,
            fates: Vec::new(),
            proposals: Vec::new(),
            auras_stale: false,
            contested_play: None,
            zone_changes: Vec::new(),
            first_to_run: None,
            last_to_run: None,
            watch: None,
            tracer: None,
        }
    }

    /// Clears the causes that an earlier step left, since an event's parent must be in the same
    /// step.
    fn forget_causes(&mut self) {
        let pending = &mut self.state.pending;
        let hit_handlers = self.state.motion.iter_mut().flat_map(|motion| &mut motion.hit_handlers);
        (pending.stack.iter_mut().map(|running| &mut running.scope))
            .chain(pending.triggers.iter_mut().map(|queued| &mut queued.scope))
            .chain(hit_handlers.map(|handler| &mut handler.scope))
            .for_each(|scope| scope.cause = 0);
    }

    fn accept(&mut self, input: &Input, window: u32) {
        let in_a_turn = self.state.seats().len() * self.rules.max_plays() as usize;
        let most_waiting = MAX_WAITING_INPUTS.max(in_a_turn + 2);
        let turn_actions = &mut self.state.pending.turn_actions;
        match *input {
            Input::Play { seat, sequence_id, .. } if turn_actions.len() >= most_waiting => {
                self.fates.push(CommandFate { seat, sequence_id, fizzled: true });
            }
            Input::Play { seat, sequence_id, play } => {
                turn_actions.push_back(TurnAction::Play { window, seat, sequence_id, play });
            }
            Input::EndTurn
                if turn_actions.iter().any(|it| matches!(it, TurnAction::EndTurn { .. })) => {}
            Input::EndTurn => turn_actions.push_back(TurnAction::EndTurn { window }),
            Input::Answer { seat, sequence_id, ref answer } => {
                let fizzled = self.state.check_answer(self.rules, seat, answer).is_err();
                self.fates.push(CommandFate { seat, sequence_id, fizzled });
                if !fizzled {
                    self.answer(seat, Some(&answer.picks));
                }
            }
            Input::DefaultAnswer { seat } => self.answer(seat, None),
            Input::Leave { seats, reason } if self.rules.has_seatings() => {
                self.eliminate(seats, reason)
            }
            Input::Leave { .. } => {}
            Input::Finish(outcome) => _ = self.state.outcome.get_or_insert(outcome),
        }
    }

    /// Runs pending work until the match ends, a choice opens, or nothing is left to do.
    fn resolve(&mut self) {
        self.state.is_at_rest = false;
        while self.state.outcome.is_none() && !self.state.is_choosing() && self.meter.charge(1) {
            self.queue_zone_triggers();
            if !self.state.pending.stack.is_empty() {
                let mut stack = std::mem::take(&mut self.state.pending.stack);
                self.run_effects(&mut stack);
                self.state.pending.stack = stack;
            } else if let Some(queued) = self.state.pending.triggers.pop_front() {
                let running = self.start_trigger(queued);
                self.state.pending.stack.extend(running);
            } else if self.resolve_deaths() || self.check_end_conditions() {
                continue;
            } else if self.state.motion.is_some() {
                self.advance_motion();
            } else if self.state.pending.ends_match {
                self.end_by_score();
            } else if self.is_match_out_of_work() {
                self.finish_turn_action();
                self.note_limit(Limit::MatchWork);
                self.emit_limit(LimitKind::Match);
                self.end_by_score();
            } else {
                let actions = &self.state.pending.turn_actions;
                if matches!(actions.front(), Some(TurnAction::Play { .. })) && self.is_out_of_work()
                {
                    self.fizzle_waiting_plays();
                }
                let has_changed = self.finish_turn_action();
                match self.state.pending.turn_actions.pop_front() {
                    Some(action) => self.run_turn_action(action),
                    None if self.is_between_windows() => self.advance(),
                    None => {
                        self.state.is_at_rest = !has_changed;
                        break;
                    }
                }
            }
        }
        if self.state.outcome.is_some() {
            self.drop_pending_work();
        }
        self.refresh_auras();
    }

    /// Starts a step from a state that is at rest, where [`Self::resolve`] would first look in vain for
    /// anything else to do.
    fn run_first_turn_action(&mut self) {
        if !self.is_match_out_of_work()
            && !self.is_out_of_work()
            && let Some(action) = self.state.pending.turn_actions.pop_front()
        {
            self.run_turn_action(action);
        }
    }

    fn run_turn_action(&mut self, action: TurnAction) {
        match action {
            TurnAction::Play { .. } | TurnAction::ReviewWindow => {}
            _ if self.state.has_phases() => {
                if !self.grant_phase_reserve() {
                    return;
                }
            }
            _ => self.grant_reserve(),
        }
        match action {
            TurnAction::StartMatch => self.start_match(),
            TurnAction::StartTurn => self.start_turn(),
            TurnAction::Play { window, seat, sequence_id, play } => {
                let fizzled = !self.state.is_open(window) || !self.play(seat, &play);
                self.fates.push(CommandFate { seat, sequence_id, fizzled });
                if !fizzled {
                    self.review_window_later();
                } else if self.state.is_open(window)
                    && self.state.owes_play_after(self.rules, seat, 0)
                {
                    // The seat was in time, so it must not get the default of one that is late.
                    self.count_play(seat, false);
                }
            }
            TurnAction::EndTurn { window } if !self.state.is_open(window) => {}
            TurnAction::EndTurn { .. } if self.state.has_phases() => self.pass(),
            TurnAction::EndTurn { .. } => {
                self.end_turn();
                self.state.pending.turn_actions.push_front(TurnAction::NextTurn);
            }
            TurnAction::NextTurn => {
                if self.next_turn() {
                    self.state.pending.turn_actions.push_front(TurnAction::StartTurn);
                }
            }
            TurnAction::ReviewWindow => self.review_window(),
            TurnAction::ClearSeats => self.clear_seats(),
        }
    }

    /// Evaluates expressions with the match's dice and budget, after bringing the auras up to date.
    fn read<T>(&mut self, scope: &Scope, read: impl FnOnce(&mut Evaluator) -> T) -> T {
        self.refresh_auras();
        let mut evaluator = Evaluator::new(self.rules, self.state, scope, self.meter);
        (evaluator.dice, evaluator.reads) = (Some(self.state.dice), self.state.pending.reads);
        let value = read(&mut evaluator);
        let (dice, reads) = (evaluator.dice, evaluator.reads);
        self.state.dice = dice.unwrap_or(self.state.dice);
        if reads > MAX_READS && self.state.pending.reads <= MAX_READS {
            self.note_limit_of(Limit::Reads, Some(scope.this));
        }
        self.state.pending.reads = reads;
        value
    }
}
