//! The seats that bots have taken from their players, and what that does to the outcome.
//!
//! The rules do not know who plays a seat, so they place a bot's seat by how the bot did.

use carom_protocol::{Outcome, Placing, Placings, SeatResult};
use carom_rules::{Seat, SeatSet, State, limits::MAX_SEATS};

/// For each seat, 0 if no bot has taken it, and otherwise its place in the order of taking, from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Replaced([u8; MAX_SEATS]);

impl Replaced {
    pub fn push(&mut self, seat: Seat) {
        self.0[seat.index()] = self.seats().len() as u8 + 1;
    }

    pub fn seats(self) -> SeatSet {
        (0..)
            .zip(self.0)
            .filter(|&(_, order)| order > 0)
            .filter_map(|(n, _)| Seat::new(n))
            .collect()
    }

    /// The state's outcome, in which each replaced player has lost, behind every team that has a seat
    /// which was not taken. Of two who were replaced, the later one has done better.
    pub fn outcome_of(self, state: &State) -> Option<Outcome> {
        let outcome = state.outcome()?;
        let replaced = self.seats();
        let Some(by_rules) = outcome.placings.filter(|_| !replaced.is_empty()) else {
            return Some(outcome);
        };
        let by_rules = by_rules.seats();
        let mut teams: Vec<SeatSet> = Vec::new();
        for team in state.seats().iter().map(|seat| state.team_of(seat)) {
            if !teams.contains(&team) {
                teams.push(team);
            }
        }
        let (gone, stayed): (Vec<SeatSet>, Vec<SeatSet>) =
            teams.iter().partition(|team| team.is_subset(replaced));
        let gone_teams_with = |test: &dyn Fn(Seat) -> bool| {
            gone.iter().filter(|team| team.iter().any(test)).count() as u32
        };
        let placing = |seat: Seat| {
            let own = by_rules[seat.index()];
            if replaced.contains(seat) {
                let later = gone_teams_with(&|other| self.0[other.index()] > self.0[seat.index()]);
                Placing { rank: 1 + stayed.len() as u32 + later, result: SeatResult::Lost.into() }
            } else {
                let passed = gone_teams_with(&|other| by_rules[other.index()].rank < own.rank);
                Placing { rank: own.rank.saturating_sub(passed).max(1), ..own }
            }
        };
        let has_won = |&seat: &Seat| placing(seat).result() == SeatResult::Won;
        let winners: SeatSet = state.seats().iter().filter(has_won).collect();
        Some(Outcome {
            winner: winners.single().map(Seat::number),
            placings: Placings::new(state.seats().iter().map(placing)).ok(),
            ..outcome
        })
    }
}
