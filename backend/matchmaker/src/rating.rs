//! Ratings: Glicko-2 for two seats and Weng-Lin for more, on one scale. Each match is a rating
//! period of its own, and so is each day away.

use std::f64::consts::SQRT_2;

use skillratings::glicko2::{Glicko2Config, Glicko2Rating, glicko2_rating_period};
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team};
use skillratings::{MultiTeamOutcome, Outcomes};

use crate::limits::{MAX_RATED_GAP, MAX_RATING, MAX_VOLATILITY};

/// The rating points in one unit of Glicko-2's own scale, in which volatility is given.
const GLICKO_UNIT: f64 = 173.7178;

/// A player's strength in one queue. The default is a newcomer's: 1500, 350 and 0.06.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    /// The estimate.
    pub rating: f64,
    /// Its standard deviation.
    pub deviation: f64,
    /// How erratic the player's results are.
    pub volatility: f64,
}

/// One seat of a match that is to be rated.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RankedSeat {
    pub rating: Rating,
    pub team: u32,
    /// A seat with a lower rank did better.
    pub rank: usize,
}

/// Each seat's rating after a match of two teams or more.
pub(crate) fn rate(seats: &[RankedSeat]) -> Vec<Rating> {
    let seats: Vec<_> =
        seats.iter().map(|&seat| RankedSeat { rating: seat.rating.bounded(), ..seat }).collect();
    let after = |index: usize| match seats[..] {
        [_, _] => by_glicko(seats[index], seats[1 - index]),
        _ => by_weng_lin(&seats, index),
    };
    (0..seats.len()).map(|index| after(index).bounded()).collect()
}

fn by_glicko(own: RankedSeat, other: RankedSeat) -> Rating {
    let outcome = match own.rank.cmp(&other.rank) {
        std::cmp::Ordering::Less => Outcomes::WIN,
        std::cmp::Ordering::Equal => Outcomes::DRAW,
        std::cmp::Ordering::Greater => Outcomes::LOSS,
    };
    // Glicko-2 divides by the chance of an upset, which a wide enough gap rounds to 0.
    let points = own.rating.rating;
    let rating = other.rating.rating.clamp(points - MAX_RATED_GAP, points + MAX_RATED_GAP);
    own.rating.after(&[(Rating { rating, ..other.rating }, outcome)])
}

/// The rating of the seat at `index`. Its team counts as having that seat's rank, and each other
/// team as having its best seat's. So a seat that left does not share in its team's win.
fn by_weng_lin(seats: &[RankedSeat], index: usize) -> Rating {
    let own = seats[index];
    // Weng-Lin adds up a team's ratings. Counted from the table's mean, they give a team no
    // advantage for being larger, which is for the game's rules to make up for.
    let mean = seats.iter().map(|seat| seat.rating.rating).sum::<f64>() / seats.len() as f64;
    let for_library = |seat: &RankedSeat| WengLinRating {
        rating: seat.rating.rating - mean,
        // Weng-Lin alone only ever lowers a deviation, until the rating cannot move.
        uncertainty: seat.rating.after_periods(1).deviation,
    };
    let mut teams = vec![(own.team, vec![for_library(&own)], own.rank)];
    for seat in seats[..index].iter().chain(&seats[index + 1..]) {
        match teams.iter_mut().find(|(team, ..)| *team == seat.team) {
            Some((team, members, rank)) => {
                members.push(for_library(seat));
                if *team != own.team {
                    *rank = seat.rank.min(*rank);
                }
            }
            None => teams.push((seat.team, vec![for_library(seat)], seat.rank)),
        }
    }
    let ranked: Vec<_> = teams
        .iter()
        .map(|(_, members, rank)| (&members[..], MultiTeamOutcome::new(*rank)))
        .collect();
    // With this beta, a gap between two sure ratings means the same odds as in Glicko-2.
    let config = WengLinConfig { beta: GLICKO_UNIT / SQRT_2, ..WengLinConfig::new() };
    let after = weng_lin_multi_team(&ranked, &config)[0][0];
    Rating { rating: after.rating + mean, deviation: after.uncertainty, ..own.rating }
}

impl Default for Rating {
    fn default() -> Self {
        Self::from_library(Glicko2Rating::new())
    }
}

impl Rating {
    /// The rating after this many periods with no result: the same, but less sure.
    pub(crate) fn after_periods(self, periods: u32) -> Self {
        let before = self.bounded();
        let drift = before.volatility * GLICKO_UNIT * f64::from(periods).sqrt();
        Self { deviation: before.deviation.hypot(drift), ..before }.bounded()
    }

    /// Brings each figure within its limits. One that is not a number becomes a newcomer's.
    /// Stored ratings need this too, since release 0.1.0 had no limits.
    fn bounded(self) -> Self {
        let new = Self::default();
        let within = |value: f64, min: f64, max: f64, otherwise: f64| {
            if value.is_nan() { otherwise } else { value.clamp(min, max) }
        };
        Self {
            rating: within(self.rating, -MAX_RATING, MAX_RATING, new.rating),
            deviation: within(self.deviation, 1.0, new.deviation, new.deviation),
            volatility: within(self.volatility, 0.01, MAX_VOLATILITY / GLICKO_UNIT, new.volatility),
        }
    }

    /// The Glicko-2 rating after a period with these opponents and results.
    fn after(self, period: &[(Self, Outcomes)]) -> Self {
        let results: Vec<_> =
            period.iter().map(|&(opponent, outcome)| (opponent.for_library(), outcome)).collect();
        Self::from_library(glicko2_rating_period(
            &self.for_library(),
            &results,
            &Glicko2Config::new(),
        ))
    }

    fn from_library(Glicko2Rating { rating, deviation, volatility }: Glicko2Rating) -> Self {
        Self { rating, deviation, volatility }
    }

    fn for_library(self) -> Glicko2Rating {
        Glicko2Rating {
            rating: self.rating,
            deviation: self.deviation,
            volatility: self.volatility,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rated(rating: f64, deviation: f64) -> Rating {
        Rating { rating, deviation, ..Rating::default() }
    }

    /// M. Glickman, "Example of the Glicko-2 system".
    #[test]
    fn glickmans_worked_example_comes_out() {
        let after = rated(1500.0, 200.0).after(&[
            (rated(1400.0, 30.0), Outcomes::WIN),
            (rated(1550.0, 100.0), Outcomes::LOSS),
            (rated(1700.0, 300.0), Outcomes::LOSS),
        ]);

        assert!((after.rating - 1464.06).abs() < 0.02, "{after:?}");
        assert!((after.deviation - 151.52).abs() < 0.02, "{after:?}");
        assert!((after.volatility - 0.05999).abs() < 0.00001, "{after:?}");
    }

    /// The ratings after a match, from each seat's rating, team and rank.
    fn after(seats: &[(Rating, u32, usize)]) -> Vec<Rating> {
        let seat = |&(rating, team, rank)| RankedSeat { rating, team, rank };
        rate(&seats.iter().map(seat).collect::<Vec<_>>())
    }

    /// The points that newcomers in these teams have after coming in with these ranks.
    fn newcomers(teams: &[u32], ranks: &[usize]) -> Vec<f64> {
        let seat = |(&team, &rank)| (Rating::default(), team, rank);
        let seats: Vec<_> = teams.iter().zip(ranks).map(seat).collect();
        after(&seats).iter().map(|seat| seat.rating.round()).collect()
    }

    #[test]
    fn two_newcomers_move_apart_by_the_same_amount() {
        assert_eq!(newcomers(&[1, 2], &[1, 2]), [1662.0, 1338.0]);
        assert_eq!(newcomers(&[1, 2], &[2, 1]), [1338.0, 1662.0]);
        assert_eq!(newcomers(&[1, 2], &[1, 1]), [1500.0, 1500.0]);
    }

    #[test]
    fn a_draw_lifts_the_weaker_player_and_makes_both_ratings_surer() {
        let drawn = after(&[(rated(1200.0, 200.0), 1, 1), (rated(1800.0, 200.0), 2, 1)]);

        assert!(drawn[0].rating > 1200.0 && drawn[1].rating < 1800.0);
        assert!(drawn.iter().all(|seat| seat.deviation < 200.0));
    }

    /// Each team beaten is worth σ² / 2c, where c² is 2β² and both teams' variances: 116.8 for
    /// newcomers alone, and 84.9 in teams of two.
    #[test]
    fn a_table_is_rated_by_rank_and_a_team_together() {
        assert_eq!(newcomers(&[1, 2, 3, 4], &[2, 4, 1, 3]), [1617.0, 1150.0, 1850.0, 1383.0]);
        assert_eq!(newcomers(&[1, 2, 3], &[1, 1, 3]), [1617.0, 1617.0, 1266.0]);
        assert_eq!(newcomers(&[1, 2, 1, 2], &[2, 1, 2, 1]), [1415.0, 1585.0, 1415.0, 1585.0]);
    }

    #[test]
    fn the_larger_team_is_not_taken_for_the_stronger() {
        assert_eq!(newcomers(&[1, 1, 1, 2], &[1, 1, 1, 1]), [1500.0; 4]);
    }

    #[test]
    fn a_gap_means_the_same_odds_at_a_table_as_between_two() {
        let (weak, strong) = (rated(1500.0, 20.0), rated(1700.0, 20.0));
        let pair = after(&[(weak, 1, 1), (strong, 2, 2)])[0].rating - 1500.0;
        let table = after(&[(weak, 1, 1), (strong, 2, 2), (strong, 3, 2)])[0].rating - 1500.0;

        assert!((table / pair - 2.0).abs() < 0.05, "{pair} against one, {table} against two");
    }
}
