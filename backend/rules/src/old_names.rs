//! Former names of public items, for callers that have yet to change. Each is an OLD NAME.

use carom_protocol as wire;

use crate::{CommandFate, Ruleset, Seat, State, Step, Viewer};

pub type Fate = CommandFate;

impl Step {
    pub fn told(&self, viewer: Viewer) -> (Vec<wire::GameEvent>, Vec<wire::BodyPath>) {
        self.events_for(viewer)
    }

    pub fn told_all(&self) -> (Vec<wire::GameEvent>, Vec<wire::BodyPath>) {
        self.all_events()
    }
}

impl State {
    pub fn imagine(rules: &Ruleset, seat: Seat, view: &wire::View, seed: [u8; 32]) -> Self {
        Self::from_view(rules, seat, view, seed)
    }

    pub fn imagine_costs(&mut self, rules: &Ruleset, seat: Seat, options: &wire::Options) {
        self.set_costs_from_options(rules, seat, options);
    }

    pub fn options_at_rest(
        &self,
        rules: &Ruleset,
        seat: Seat,
        plan: &[wire::Play],
    ) -> wire::Options {
        self.options_after_turn_end(rules, seat, plan)
    }
}
