//! Checks the seats and teams that a ruleset allows, and those of its scenarios.

use carom_protocol as wire;

use super::validate::{Checked, ensure};
use crate::{
    compiled::{Compiled, Names, Scenario},
    limits::{MAX_COUNTERS, MAX_RESOURCES, MAX_SEATINGS, MAX_SEATS},
    seating::team_sizes,
};

impl Compiled {
    pub(super) fn check_seatings(&self) -> Checked {
        let seatings = &self.catalogue.seatings;
        let is_sound = |seating: &wire::Seating| {
            let sizes = &seating.team_sizes;
            let seats: u64 = sizes.iter().copied().map(u64::from).sum();
            (1..=MAX_SEATS as u64).contains(&seats)
                && sizes.is_sorted_by(|a, b| a >= b)
                && !sizes.contains(&0)
        };
        ensure(
            seatings.len() <= MAX_SEATINGS && seatings.iter().all(is_sound),
            "a seating is not valid",
        )?;
        ensure(
            seatings.is_empty() || self.schedule.is_some(),
            "a game with seatings has no phases",
        )?;
        ensure(self.game.team_pools.is_sorted_by(|a, b| a < b), "teams' pools are not in order")?;
        self.all_exist(Names::Pool, self.game.team_pools.iter().copied())?;

        // The listings come in the order of their scenarios.
        let mut listings = self.catalogue.scenario_infos.iter().peekable();
        for (name, scenario) in self.catalogue.scenarios.iter().zip(&self.scenarios) {
            let listed = listings.next_if(|listed| listed.name == *name);
            self.check_scenario_seats(scenario, listed.unwrap_or(&wire::ScenarioInfo::default()))?;
        }
        ensure(listings.next().is_none(), "a scenario's listing has no scenario")
    }

    fn check_scenario_seats(&self, scenario: &Scenario, listed: &wire::ScenarioInfo) -> Checked {
        let seatings = &self.catalogue.seatings;
        let is_allowed = |sizes: Vec<u32>| !seatings.is_empty() || sizes == [1, 1];
        ensure(
            listed.teams.is_empty() || team_sizes(&listed.teams).is_some_and(is_allowed),
            "a scenario's teams are not valid",
        )?;

        let fewest = seatings.iter().map(|it| it.team_sizes.iter().sum::<u32>() as usize).min();
        let seats = if listed.teams.is_empty() { fewest.unwrap_or(2) } else { listed.teams.len() };
        let has_its_sides = listed.deals
            || (scenario.sides.len() == seats && (seatings.is_empty() || !listed.teams.is_empty()));
        let mut bots = listed.bots.iter().map(|bot| bot.seat).chain(scenario.bot_seat);
        let are_seated = listed.bots.len() <= seats && bots.all(|seat| (seat as usize) < seats);
        ensure(has_its_sides && are_seated, "a scenario's sides or bots do not fit its seats")?;
        ensure(!listed.deals || scenario.first_turn == 1, "a scenario deals after turn 1")?;

        let is_pool =
            |name| self.catalogue.resources.contains(name) || self.counters.contains(name);
        let are_few = listed.takes.len() <= MAX_RESOURCES + MAX_COUNTERS;
        ensure(
            are_few && listed.takes.iter().all(|it| is_pool(&it.name)),
            "a scenario takes an unknown number",
        )
    }
}
