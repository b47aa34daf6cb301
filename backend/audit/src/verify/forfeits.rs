//! Whether a forfeit is earned, counted from the entries and apart from the referee's own count.

use carom_log::payload::{self, Cause, Limits};
use carom_protocol::command_action::Kind;
use carom_rules::{PerSeat, Seat, SeatSet};

use super::timed::{Timed, WHOLE_CLOCK};

pub(super) struct Forfeits {
    limits: Limits,
    has_phases: bool,
    /// Each seat's commands that count towards the limit for a match.
    commands: PerSeat<u32>,
    /// Each seat's timeouts since it was last seen to play, as their turns and their clocks' shares.
    timeouts: PerSeat<Vec<(u32, u32)>>,
}

impl Forfeits {
    pub fn new(seats: SeatSet, limits: Limits, has_phases: bool) -> Self {
        Self {
            limits,
            has_phases,
            commands: PerSeat::defaults(seats),
            timeouts: PerSeat::defaults(seats),
        }
    }

    /// A bot that takes a seat answers for nothing that the player did.
    pub fn start_again(&mut self, seat: Seat) {
        self.commands[seat] = 0;
        self.timeouts[seat].clear();
    }

    pub fn follow_command(&mut self, seat: Seat, command: &payload::Command) {
        let acts_in_window = self.has_phases && command.rejection == 0;
        if acts_in_window {
            self.timeouts[seat].clear();
        }
        if !(acts_in_window && matches!(command.action.kind, Some(Kind::EndTurn(_)))) {
            self.commands[seat] += 1;
        }
    }

    /// `timed` is what the clock was timing before the step.
    pub fn follow_step(&mut self, timed: &Timed, step: &payload::Step) {
        let ends_turn = step.cause() == Cause::TurnEnd;
        let counts = ends_turn || (self.has_phases && step.cause() == Cause::ChoiceTimeout);
        for (seat, timeouts) in self.timeouts.iter_mut() {
            if counts && step.at_fault.contains(&seat.number()) {
                timeouts.push((timed.turn, timed.clock_share()));
            } else if ends_turn && !self.has_phases && timed.acting.contains(seat) {
                timeouts.clear();
            }
        }
    }

    pub fn has_sent_too_many(&self, seat: Seat) -> bool {
        self.commands[seat] >= self.limits.max_commands_per_match
    }

    /// Whether the seat has timed out often enough, if it does so again in `timed`.
    pub fn has_timed_out_too_often(&self, seat: Seat, timed: &Timed) -> bool {
        let mut timeouts = self.timeouts[seat].clone();
        timeouts.push((timed.turn, timed.clock_share()));
        let turns = timeouts.chunk_by(|a, b| a.0 == b.0).count();
        let shares: u64 = timeouts.iter().map(|&(_, it)| u64::from(it.min(WHOLE_CLOCK))).sum();
        let windows = shares / u64::from(WHOLE_CLOCK);
        turns >= self.limits.timeouts_to_forfeit as usize
            || (self.has_phases && windows >= u64::from(self.limits.window_timeouts_to_forfeit))
    }
}
