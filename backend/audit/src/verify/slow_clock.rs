//! The clock of a slow match, worked out from the entries and apart from the referee's own.
//!
//! Such a clock never stands for a player's sake, so every deadline has exactly one right value.

use carom_log::{
    limits::RECONNECT_MS,
    payload::{Clocks, Extension, Limits},
};

use super::timed::Timed;
use crate::Flaw;

pub(super) struct SlowClock {
    turn_ms: u32,
    limits: Limits,
    /// When the clock runs out or, if there is none, when the match may be abandoned.
    ends_at: i64,
    /// The time before this has been given back already, or the clock had not started.
    counted_until: i64,
    /// What the window will have left once its choices are answered.
    window_left_ms: i64,
}

impl SlowClock {
    pub fn new(clocks: Clocks, limits: Limits, timed: &Timed, started_at: i64) -> Self {
        let window_left_ms = timed.window_ms(clocks.turn_ms).into();
        let mut clock = Self {
            turn_ms: clocks.turn_ms,
            limits,
            ends_at: started_at,
            counted_until: started_at,
            window_left_ms,
        };
        clock.start(timed, started_at);
        clock
    }

    /// The deadline as an entry has to give it, which is 0 with no clock.
    fn deadline(&self) -> i64 {
        if self.turn_ms == 0 { 0 } else { self.ends_at }
    }

    /// `None` with a clock, whose timeouts end a match that nobody plays.
    pub fn abandon_at(&self) -> Option<i64> {
        (self.turn_ms == 0).then_some(self.ends_at)
    }

    pub fn judge_deadline(&self, logged: i64) -> Result<(), Flaw> {
        exactly(logged, self.deadline())
    }

    /// `spare_ms` is how long after the deadline a command could still have come in time.
    pub fn judge_extension(&self, at: i64, entry: &Extension, spare_ms: i64) -> Result<(), Flaw> {
        let runs_out_at = self.ends_at.saturating_add(if self.turn_ms == 0 { 0 } else { spare_ms });
        let lost_ms = entry.until.saturating_sub(entry.from.max(self.counted_until));
        if entry.until > at {
            Err(Flaw::Unfounded("an extension is for a span that had not passed"))
        } else if lost_ms <= 0 || entry.from >= runs_out_at {
            Err(Flaw::Unfounded(
                "an extension is for a span that the clock did not run through, or was given back before",
            ))
        } else {
            let to_reconnect_ms =
                entry.until.saturating_add(RECONNECT_MS).saturating_sub(runs_out_at);
            exactly(entry.deadline, self.ends_at.saturating_add(lost_ms.max(to_reconnect_ms)))
        }
    }

    pub fn follow_extension(&mut self, entry: &Extension) {
        (self.ends_at, self.counted_until) = (entry.deadline, entry.until);
    }

    pub fn follow_command(&mut self, timed: &Timed, at: i64) {
        if self.turn_ms == 0 {
            self.start(timed, at);
        }
    }

    /// `last` and `next` are what the clock timed before the step and after it. Clients can have shown
    /// the step by `shown_at`.
    pub fn follow_step(&mut self, last: &Timed, next: &Timed, at: i64, shown_at: i64) {
        if self.turn_ms == 0 {
            return self.start(next, at);
        }
        let whole_ms = next.window_ms(self.turn_ms);
        if !next.is_in_window_of(last) {
            self.window_left_ms = whole_ms.into();
        } else if next.is_choice() && !last.is_choice() {
            let least_ms = whole_ms.min(self.limits.min_resumed_turn_ms);
            let left_ms = self.ends_at.saturating_sub(at);
            self.window_left_ms = left_ms.clamp(least_ms.into(), whole_ms.into());
        }
        if next.is_new_after(last) || last.is_choice() != next.is_choice() {
            self.start(next, shown_at);
        }
    }

    fn start(&mut self, timed: &Timed, at: i64) {
        let length_ms = match self.turn_ms {
            0 => self.limits.max_match_ms,
            turn_ms if timed.is_choice() => turn_ms.into(),
            _ => self.window_left_ms,
        };
        self.ends_at = at.saturating_add(length_ms);
        self.counted_until = self.counted_until.max(at);
    }
}

fn exactly(logged: i64, follows: i64) -> Result<(), Flaw> {
    if logged == follows { Ok(()) } else { Err(Flaw::SlowDeadline { logged, follows }) }
}
