//! The clock of a slow match. It follows from the log alone, so every node that loads the match finds
//! the same deadline.

use carom_log::{
    Outage, SlowDeadline,
    payload::{Extension, Limits, Start},
};
use carom_rules::{Ruleset, State};

use super::Ledger;
use crate::{Fault, clock::TurnClock};

pub(crate) struct SlowClock {
    pub turn: TurnClock,
    /// The revision at which the present window or choice opened.
    pub awaited_since: u32,
    max_command_delay_ms: u32,
    max_idle_ms: i64,
    /// When a match with no clock is abandoned.
    abandon_at: i64,
    /// No time before this is owed: it has been given back, or the match was not yet idle.
    counted_until: i64,
}

impl SlowClock {
    pub(super) fn new(
        start: &Start,
        limits: &Limits,
        rules: &Ruleset,
        state: &State,
        at: i64,
    ) -> Self {
        let mut turn = TurnClock::new(start.clocks.turn_ms, limits, rules, state);
        turn.start(at);
        Self {
            turn,
            awaited_since: 0,
            max_command_delay_ms: start.clocks.max_command_delay_ms,
            max_idle_ms: limits.max_match_ms,
            abandon_at: at.saturating_add(limits.max_match_ms),
            counted_until: at,
        }
    }

    /// A command or a step has an entry with this time.
    pub(super) fn note_activity(&mut self, at: i64) {
        if self.turn.span().is_none() {
            (self.abandon_at, self.counted_until) = (at.saturating_add(self.max_idle_ms), at);
        }
    }
}

impl Ledger {
    pub(crate) fn slow_clock(&self) -> Option<&SlowClock> {
        self.slow_clock.as_deref()
    }

    /// `None` in a live match.
    pub fn slow_deadline(&self) -> Option<SlowDeadline> {
        let slow = self.slow_clock()?;
        let Some(span) = slow.turn.span() else {
            let at = slow.abandon_at;
            return Some(SlowDeadline { at, runs_out_at: at, owed_from: slow.counted_until });
        };
        let runs_out_at = self.timeout_at(span.deadline, slow.max_command_delay_ms);
        Some(SlowDeadline {
            at: span.deadline,
            runs_out_at: runs_out_at.unwrap_or(span.deadline),
            owed_from: slow.counted_until.max(span.starts),
        })
    }

    /// The step that has just run has an entry with the time `at`.
    pub(super) fn move_slow_clock(&mut self, at: i64, playback_ms: u32) {
        let Some(slow) = &mut self.slow_clock else { return };
        if slow.turn.handle_step(&self.ruleset, self.flow.state(), at) {
            slow.awaited_since = self.flow.revision();
        }
        slow.turn.handle_result_sent(playback_ms, at);
        slow.turn.start(at);
        slow.note_activity(at);
    }

    /// The entry that gives the clock what it has lost in an outage, if it has lost any.
    pub(crate) fn extension_for(&self, outage: Outage) -> Option<Extension> {
        let extended = self.slow_deadline()?.extended_by(outage)?;
        Some(Extension { from: outage.from, until: outage.until, deadline: extended.at })
    }

    pub(crate) fn follow_extension(&mut self, entry: &Extension, at: i64) -> Result<(), Fault> {
        let fits = entry.until <= at
            && self.extension_for(Outage { from: entry.from, until: entry.until }) == Some(*entry);
        let (true, Some(slow)) = (fits, &mut self.slow_clock) else { return Err(Fault::Extension) };
        match slow.turn.span() {
            Some(span) => slow.turn.extend(entry.deadline.saturating_sub(span.deadline)),
            None => slow.abandon_at = entry.deadline,
        }
        slow.counted_until = entry.until;
        Ok(())
    }
}
