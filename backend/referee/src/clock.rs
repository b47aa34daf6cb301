//! The clock of a turn, a window or a choice.

use carom_log::payload::Limits;
use carom_rules::{PerSeat, Ruleset, State};

use crate::window::{WindowKey, window_ms};

/// The times of a running clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ClockSpan {
    pub starts: i64,
    pub deadline: i64,
}

/// What a clock is timing: a window, or the choices that are open in it.
#[derive(Debug)]
struct ClockSubject {
    window: WindowKey,
    choices: PerSeat<Option<u32>>,
}

impl ClockSubject {
    fn of(state: &State) -> Self {
        Self {
            window: WindowKey::of(state),
            choices: PerSeat::from_fn(state.seats(), |seat| state.choice(seat)),
        }
    }

    fn is_choice(&self) -> bool {
        self.choices.values().any(Option::is_some)
    }
}

#[derive(Debug)]
pub(crate) struct TurnClock {
    turn_ms: u32,
    min_resumed_turn_ms: u32,
    adds_up_playback: bool,
    subject: ClockSubject,
    /// The whole time of the open window.
    window_ms: u32,
    /// The time that the window itself has left. A choice within it gets `turn_ms` of its own.
    window_left_ms: u32,
    /// When clients will have finished showing the results that they were sent.
    playback_until: i64,
    span: Option<ClockSpan>,
}

impl TurnClock {
    /// A stopped clock. With a `turn_ms` of 0 it never starts.
    pub fn new(turn_ms: u32, limits: &Limits, rules: &Ruleset, state: &State) -> Self {
        let window_ms = window_ms(rules, state, turn_ms);
        Self {
            turn_ms,
            min_resumed_turn_ms: limits.min_resumed_turn_ms,
            adds_up_playback: state.engine().adds_up_playback(),
            subject: ClockSubject::of(state),
            window_ms,
            window_left_ms: window_ms,
            playback_until: i64::MIN,
            span: None,
        }
    }

    /// `None` while the clock is stopped.
    pub fn span(&self) -> Option<ClockSpan> {
        self.span
    }

    /// The deadline as the log stores it, which is 0 while the clock is stopped.
    pub fn logged_deadline(&self) -> i64 {
        self.span.map_or(0, |span| span.deadline)
    }

    /// The whole time of the open choice, or else of the open window.
    pub fn full_ms(&self) -> u32 {
        if self.subject.is_choice() { self.turn_ms } else { self.window_ms }
    }

    /// The ledger has taken a step. The clock stops if there is now something else to time, and says so.
    pub fn handle_step(&mut self, rules: &Ruleset, state: &State, now: i64) -> bool {
        let last = std::mem::replace(&mut self.subject, ClockSubject::of(state));
        let next = &self.subject;
        let new_choice =
            next.choices.iter().any(|(seat, id)| id.is_some() && *id != last.choices[seat]);
        if next.window != last.window {
            self.window_ms = window_ms(rules, state, self.turn_ms);
            self.window_left_ms = self.window_ms;
        } else if new_choice
            && !last.is_choice()
            && let Some(span) = self.span
        {
            let least = self.min_resumed_turn_ms.min(self.window_ms);
            self.window_left_ms =
                span.deadline.saturating_sub(now).clamp(least.into(), self.window_ms.into()) as u32;
        }
        let is_new =
            next.window != last.window || new_choice || next.is_choice() != last.is_choice();
        if is_new {
            self.span = None;
        }
        is_new
    }

    /// A result has been sent, which clients need `playback_ms` to show.
    pub fn handle_result_sent(&mut self, playback_ms: u32, now: i64) {
        let begins = if self.adds_up_playback { self.playback_until.max(now) } else { now };
        self.playback_until = self.playback_until.max(begins.saturating_add(playback_ms.into()));
    }

    /// Stops the clock through no fault of a player, who gets the full time when it starts again.
    pub fn reset(&mut self) {
        (self.span, self.window_left_ms) = (None, self.window_ms);
    }

    /// Gives back time that the node has taken, if the clock is running.
    pub fn extend(&mut self, ms: i64) {
        if let Some(span) = &mut self.span {
            span.deadline = span.deadline.saturating_add(ms);
        }
    }

    /// Starts the clock, unless it is running already.
    pub fn start(&mut self, now: i64) {
        if self.span.is_none() && self.turn_ms > 0 {
            let starts = now.max(self.playback_until);
            let length_ms =
                if self.subject.is_choice() { self.turn_ms } else { self.window_left_ms };
            self.span =
                Some(ClockSpan { starts, deadline: starts.saturating_add(length_ms.into()) });
        }
    }
}
