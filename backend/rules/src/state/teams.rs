//! Teams, and the seats that are still in the match.

use super::State;
use crate::{Ruleset, Seat, SeatSet};

impl State {
    /// The seat and its teammates, eliminated ones included.
    pub fn team_of(&self, seat: Seat) -> SeatSet {
        match self.seat(seat).team {
            0 => SeatSet::only(seat),
            team => self.seats.seats_where(|other| other.team == team),
        }
    }

    pub fn is_eliminated(&self, seat: Seat) -> bool {
        self.seat(seat).eliminated != 0
    }

    /// The seats that have not been eliminated.
    pub fn remaining_seats(&self) -> SeatSet {
        self.seats.seats_where(|seat| seat.eliminated == 0)
    }

    pub(crate) fn eliminated_seats(&self) -> SeatSet {
        self.seats.seats_where(|seat| seat.eliminated != 0)
    }

    /// Each team's seats, in the order of their first.
    pub(crate) fn teams(&self) -> impl Iterator<Item = SeatSet> {
        let teams = self.seats().iter().map(|seat| (seat, self.team_of(seat)));
        teams.filter(|(seat, team)| team.iter().next() == Some(*seat)).map(|(_, team)| team)
    }

    /// Whether a seat of the team is still in the match.
    pub(crate) fn is_team_in(&self, team: SeatSet) -> bool {
        team.iter().any(|seat| !self.is_eliminated(seat))
    }

    /// The seats that share this resource or counter with the seat, itself included.
    pub(crate) fn pool_holders(&self, rules: &Ruleset, seat: Seat, pool: usize) -> SeatSet {
        if rules.is_shared_pool(pool) {
            self.seats()
        } else if rules.is_team_pool(pool) {
            self.team_of(seat)
        } else {
            SeatSet::only(seat)
        }
    }

    /// Each seat that shares a resource or a counter holds the same number for it.
    pub(crate) fn store_pool(&mut self, rules: &Ruleset, seat: Seat, pool: usize, value: i32) {
        for holder in self.pool_holders(rules, seat, pool) {
            self.seat_mut(holder).pools[pool] = value;
        }
    }
}
