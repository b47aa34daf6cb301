//! What looks on while a case runs: its trace, and its checks of events.

use std::cell::RefCell;

use carom_rules::trace::{Note, Sight, Tracer};

use super::{
    Failures, Game,
    events::EventWatch,
    trace::{Recorder, TraceLine},
};
use crate::compiled_case::{Case, EventCheck};

/// The rules call a tracer through a shared reference, so the parts that change are in cells.
pub(super) struct Observer<'a> {
    game: &'a Game,
    recorder: Option<RefCell<Recorder<'a>>>,
    events: RefCell<EventWatch<'a>>,
}

impl<'a> Observer<'a> {
    pub fn new(game: &'a Game, case: &'a Case, is_traced: bool) -> Self {
        let tested = game.card_of_case(&case.name).map(|card| card as u32);
        let recorder = is_traced.then(|| RefCell::new(Recorder::new(game, tested)));
        Self { game, recorder, events: RefCell::new(EventWatch::of(case)) }
    }

    /// Calls `run` with a tracer, unless nothing would use what the rules tell it.
    pub fn watch<T>(&self, run: impl FnOnce(Option<Tracer>) -> T) -> T {
        let is_recording = self.recorder.as_ref().is_some_and(|it| !it.borrow().is_full());
        if !is_recording && !self.events.borrow().is_watching() {
            return run(None);
        }
        run(Some(&|note: Note, sight: &Sight| {
            if let Note::Heard { event, before: false } = note {
                self.events.borrow_mut().hear(self.game.rules.catalogue(), event, sight);
            }
            self.record(|recorder| recorder.note(note, sight));
        }))
    }

    /// Calls `add` if the case is traced.
    pub fn record(&self, add: impl FnOnce(&mut Recorder<'a>)) {
        if let Some(recorder) = &self.recorder {
            add(&mut recorder.borrow_mut());
        }
    }

    pub fn event_failures(&self, check: &EventCheck) -> Failures {
        self.events.borrow_mut().failures(check)
    }

    /// `why_idle` is the reason for which a trigger that is still queued has not run.
    pub fn into_trace(self, why_idle: &str) -> Vec<TraceLine> {
        self.recorder.map(|recorder| recorder.into_inner().finish(why_idle)).unwrap_or_default()
    }
}
