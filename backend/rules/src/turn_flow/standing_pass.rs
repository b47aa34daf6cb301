//! Passing for a seat that has asked for it. Such a pass is no command: a replay makes it again.

use carom_protocol::{RejectionCode, StandingPassKind};

use super::{Awaiting, TurnFlow};
use crate::{Meter, Ruleset, Seat};

impl TurnFlow {
    /// A bot has taken the seat, and decides for itself.
    pub fn clear_standing_pass(&mut self, seat: Seat) {
        self.standing_passes[seat] = StandingPassKind::Unspecified;
    }

    /// Passes for each seat whose standing pass covers the window, if that has just opened for plays.
    /// Each window is looked at once, so a seat that has used up its plays still ends it by hand.
    pub(super) fn make_standing_passes(&mut self, rules: &Ruleset, meter: &Meter) {
        if !self.state.has_phases() || self.window_looked_at == self.state.window() {
            return;
        }
        if let Awaiting::Plays(awaited) = self.awaiting() {
            self.window_looked_at = self.state.window();
            for seat in awaited {
                self.make_standing_pass(rules, seat, meter);
            }
        }
    }

    /// Passes for the seat if its standing pass covers the open window, and says whether it did.
    pub(super) fn make_standing_pass(
        &mut self,
        rules: &Ruleset,
        seat: Seat,
        meter: &Meter,
    ) -> bool {
        let kind = self.standing_passes[seat];
        if kind == StandingPassKind::Unspecified || self.check_may_play(seat).is_err() {
            return false;
        }
        let options = self.options_metered(rules, seat, meter);
        let is_idle = options.plays.iter().all(|play| play.why_not() != RejectionCode::Unspecified);
        let window = self.state.phases.as_ref().and_then(|phases| phases.window);
        let is_response = window.is_some_and(|window| window.is_response);
        let is_covered = is_idle || (kind == StandingPassKind::AllResponses && is_response);
        let passes = is_covered && options.plan.is_empty() && !options.must_play;
        if passes {
            self.ended.insert(seat);
        }
        passes
    }
}
