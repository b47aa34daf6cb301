//! What the referee and the lobby need to know of a scenario.

use carom_protocol as wire;

use crate::{
    Ruleset, Seat, SeatingError,
    compiled::{Scenario, Side},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScenarioInfo {
    pub has_clock: bool,
    /// The seat that follows the scenario's script.
    pub bot_seat: Option<Seat>,
}

impl Scenario {
    /// The seat's side, if that has a deck in place of the one that the seat brings.
    pub(crate) fn side_with_own_deck(&self, seat: Seat) -> Option<&Side> {
        self.sides.get(seat.index()).filter(|side| side.has_own_deck)
    }
}

impl Ruleset {
    pub fn scenario(&self, name: &str) -> Option<ScenarioInfo> {
        let scenario = &self.compiled.scenarios[self.scenario_index(name)?];
        Some(ScenarioInfo {
            has_clock: scenario.has_clock,
            bot_seat: scenario.bot_seat.and_then(Seat::new),
        })
    }

    /// What the catalogue says of the scenario besides its name, if it says anything.
    pub fn scenario_listing(&self, name: &str) -> Option<&wire::ScenarioInfo> {
        self.catalogue().scenario_infos.iter().find(|listed| listed.name == name)
    }

    /// Whether the seat plays the scenario with the deck that it brings.
    pub fn scenario_takes_deck(&self, name: &str, seat: Seat) -> bool {
        let own = |index: usize| self.compiled.scenarios[index].side_with_own_deck(seat);
        self.scenario_deals(name) && self.scenario_index(name).and_then(own).is_none()
    }

    pub(crate) fn scenario_deals(&self, name: &str) -> bool {
        self.scenario_listing(name).is_some_and(|listed| listed.deals)
    }

    /// As [`Self::teams_for`], for a match of this scenario.
    pub fn teams_for_scenario(
        &self,
        name: &str,
        seats: usize,
        teams: &[u32],
    ) -> Result<Vec<u32>, SeatingError> {
        match self.scenario_listing(name).map(|listed| &listed.teams[..]) {
            None | Some([]) => self.teams_for(seats, teams),
            Some(fixed) if fixed.len() == seats && (teams.is_empty() || teams == fixed) => {
                Ok(fixed.to_vec())
            }
            Some(fixed) => Err(SeatingError::of_scenario(seats, teams, fixed)),
        }
    }

    pub(crate) fn scenario_index(&self, name: &str) -> Option<usize> {
        self.catalogue().scenarios.iter().position(|scenario| scenario == name)
    }
}
