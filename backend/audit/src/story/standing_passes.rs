//! Standing passes. The passes that one makes have no entries, so the story has to work them out.

use carom_log::payload::{self, Cause};
use carom_protocol::{StandingPass, StandingPassKind, command_action::Kind};
use carom_rules::{Seat, SeatSet};

pub(super) fn describe_standing_pass(pass: StandingPass) -> &'static str {
    match StandingPassKind::try_from(pass.kind) {
        Ok(StandingPassKind::Unspecified) => "takes back its standing pass",
        Ok(StandingPassKind::WhenIdle) => {
            "leaves a standing pass for each window in which it has nothing to play"
        }
        Ok(StandingPassKind::AllResponses) => {
            "leaves a standing pass for all responses, and each window in which it has nothing to play"
        }
        Err(_) => "leaves a standing pass of an unknown kind",
    }
}

#[derive(Default)]
pub(super) struct StandingPasses {
    /// The seats that have one now.
    standing: SeatSet,
    /// The seats that have had one at some time in the open window.
    in_window: SeatSet,
}

impl StandingPasses {
    pub fn follow_command(&mut self, seat: Seat, command: &payload::Command) {
        match command.action.kind {
            _ if command.rejection != 0 => {}
            Some(Kind::StandingPass(pass)) if pass.kind() == StandingPassKind::Unspecified => {
                self.standing = self.standing.without(seat);
            }
            Some(Kind::StandingPass(_)) => {
                self.standing.insert(seat);
                self.in_window.insert(seat);
            }
            _ => {}
        }
    }

    /// Which of the seats that acted in a window had their part in it ended by a standing pass, if this
    /// step closes that window. Any other seat has a command in the step, or has timed out.
    pub fn passed_in(&self, acting: SeatSet, step: &payload::Step) -> Vec<u32> {
        if step.cause() != Cause::TurnEnd {
            return Vec::new();
        }
        let is_silent = |seat: &u32| {
            !step.at_fault.contains(seat) && step.commands.iter().all(|it| it.seat != *seat)
        };
        acting.intersection(self.in_window).iter().map(Seat::number).filter(is_silent).collect()
    }

    pub fn open_window(&mut self) {
        self.in_window = self.standing;
    }
}
