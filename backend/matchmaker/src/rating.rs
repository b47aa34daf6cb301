//! Ratings: Glicko-2 for two seats and Weng-Lin for more, on one scale. Each match is a rating
//! period of its own, and so is each day away.

use std::{collections::BTreeMap, f64::consts::PI};

use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, glicko2_rating_period};

use crate::limits::{MAX_RATED_GAP, MAX_RATING, MAX_VOLATILITY};

/// The rating points in one unit of Glicko-2's own scale, in which volatility is given.
const GLICKO_UNIT: f64 = 173.7178;
/// All of a seat's results in one match come from one performance. Under logistic odds, knowing that
/// performance exactly tells as much as this many even games, so the match counts for no more.
const RESULTS_IN_A_PERFORMANCE: f64 = 4.0;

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

fn outcome(own_rank: usize, other_rank: usize) -> Outcomes {
    match own_rank.cmp(&other_rank) {
        std::cmp::Ordering::Less => Outcomes::WIN,
        std::cmp::Ordering::Equal => Outcomes::DRAW,
        std::cmp::Ordering::Greater => Outcomes::LOSS,
    }
}

fn by_glicko(own: RankedSeat, other: RankedSeat) -> Rating {
    // Glicko-2 divides by the chance of an upset, which a wide enough gap rounds to 0.
    let points = own.rating.rating;
    let rating = other.rating.rating.clamp(points - MAX_RATED_GAP, points + MAX_RATED_GAP);
    own.rating.after(&[(Rating { rating, ..other.rating }, outcome(own.rank, other.rank))])
}

/// The rating of the seat at `index`. Its team counts as having that seat's rank, and each other
/// team as having its best seat's. So a seat that left does not share in its team's win.
///
/// This is Weng and Lin's Bradley-Terry model, in which each two teams have a result. Their update,
/// which `skillratings` has, overshoots at a large table, so this one differs as Glicko does: variances
/// are put on the logistic scale, and a rating moves by its new variance and not its old one.
fn by_weng_lin(seats: &[RankedSeat], index: usize) -> Rating {
    let own = seats[index];
    // Without this drift a deviation would only ever fall, until the rating could not move.
    let variance_of = |seat: &RankedSeat| seat.rating.after_periods(1).deviation.powi(2);
    // A team's ratings are added up. Counted from the table's mean, they give a team no advantage
    // for being larger, which is for the game's rules to make up for.
    let mean = seats.iter().map(|seat| seat.rating.rating).sum::<f64>() / seats.len() as f64;
    let mut teams: BTreeMap<u32, Team> = BTreeMap::new();
    for seat in seats {
        let team = teams.entry(seat.team).or_insert(Team { rank: seat.rank, ..Team::default() });
        team.strength += seat.rating.rating - mean;
        team.variance += variance_of(seat);
        team.rank = team.rank.min(seat.rank);
    }
    let own_team = teams.remove(&own.team).expect("the seat is in its own team");

    let weight = (RESULTS_IN_A_PERFORMANCE / teams.len() as f64).min(1.0);
    let (mut precision, mut surprise) = (1.0 / variance_of(&own), 0.0);
    for other in teams.values() {
        let variance = (own_team.variance + other.variance) * 3.0 / (PI * PI);
        let scale = (GLICKO_UNIT * GLICKO_UNIT + variance).sqrt();
        let expected = 1.0 / (1.0 + ((other.strength - own_team.strength) / scale).exp());
        precision += weight * expected * (1.0 - expected) / (scale * scale);
        surprise += weight * (outcome(own.rank, other.rank).to_chess_points() - expected) / scale;
    }
    let rating = own.rating.rating + surprise / precision;
    Rating { rating, deviation: precision.sqrt().recip(), ..own.rating }
}

#[derive(Default)]
struct Team {
    strength: f64,
    variance: f64,
    rank: usize,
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
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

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

    #[test]
    fn a_table_is_rated_by_rank_and_a_team_together() {
        assert_eq!(newcomers(&[1, 2, 3, 4], &[2, 4, 1, 3]), [1601.0, 1198.0, 1802.0, 1399.0]);
        assert_eq!(newcomers(&[1, 2, 3], &[1, 1, 3]), [1619.0, 1619.0, 1261.0]);
        assert_eq!(newcomers(&[1, 2, 1, 2], &[2, 1, 2, 1]), [1376.0, 1624.0, 1376.0, 1624.0]);
    }

    #[test]
    fn a_newcomer_who_beats_seven_veterans_is_still_unsure() {
        let mut seats = vec![(Rating::default(), 1, 1)];
        seats.extend((2..=8).map(|team| (rated(1500.0, 60.0), team, team as usize)));
        let Rating { rating, deviation, .. } = after(&seats)[0];

        assert!((1800.0..1950.0).contains(&rating) && deviation > 150.0, "{rating} {deviation}");
    }

    /// 4,000 newcomers of known strength play at random tables of eight, with Glicko-2's odds between
    /// each two. Run it with `--nocapture` for the figures.
    #[test]
    fn ratings_from_tables_of_eight_follow_true_strengths() {
        let mut dice = ChaCha8Rng::seed_from_u64(1952);
        let mut uniform = || (f64::from(dice.next_u32()) + 0.5) / 2_f64.powi(32);
        let mut newcomer = || {
            let normal = (-2.0 * uniform().ln()).sqrt() * (std::f64::consts::TAU * uniform()).cos();
            (1500.0 + 350.0 * normal, Rating::default())
        };
        let mut players: Vec<(f64, Rating)> = (0..4_000).map(|_| newcomer()).collect();
        for played in 1..=10 {
            players.sort_by_cached_key(|_| uniform().to_bits());
            for table in players.chunks_mut(8) {
                // Two draws from a Gumbel distribution differ by a logistic one.
                table.sort_by_cached_key(|it| (GLICKO_UNIT * (-uniform().ln()).ln() - it.0) as i64);
                let seats: Vec<_> =
                    (1..).zip(&*table).map(|(n, it)| (it.1, n, n as usize)).collect();
                for (player, rating) in table.iter_mut().zip(after(&seats)) {
                    player.1 = rating;
                }
            }
            let mean =
                |of: fn(&(f64, Rating)) -> f64| players.iter().map(of).sum::<f64>() / 4_000.0;
            let error = mean(|it| (it.1.rating - it.0).powi(2)).sqrt();
            let deviation = mean(|it| it.1.deviation);
            // Of each point that a rating is from 1500, how much is true.
            let borne_out = mean(|it| (it.1.rating - 1500.0) * (it.0 - 1500.0))
                / mean(|it| (it.1.rating - 1500.0).powi(2));
            println!(
                "{played}: error {error:.0}, deviation {deviation:.0}, borne out {borne_out:.2}"
            );
            assert!((0.9..1.2).contains(&borne_out) && error < 1.2 * deviation);
        }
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
