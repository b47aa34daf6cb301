//! A player's past in one queue, and how the end of a match changes it.

use crate::rating::{RankedSeat, Rating, rate};

const DAY_MS: i64 = 24 * 60 * 60 * 1_000;

/// A player's past in one queue.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Standing {
    /// As the last rated match left it. [`Self::rating_at`] gives today's.
    pub rating: Rating,
    /// When that match ended, in Unix milliseconds, if that is known.
    pub rated_at: Option<i64>,
    /// The matches that changed the rating.
    pub matches: i32,
    pub completed: i32,
    pub abandoned: i32,
    pub past_rtt_ms: Option<i32>,
}

impl Standing {
    /// The rating at the time `now`. Its deviation grows with each whole day away, up to a newcomer's.
    pub fn rating_at(&self, now: i64) -> Rating {
        let days = self.rated_at.map_or(0, |at| now.saturating_sub(at) / DAY_MS);
        self.rating.after_periods(days.clamp(0, u32::MAX.into()) as u32)
    }
}

/// The standing of the player in one seat of a match that has ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SeatStanding {
    pub seat: u32,
    /// The round trip that the queue measured before this match.
    pub rtt_ms: Option<i32>,
    pub standing: Standing,
}

/// How a match ended, as far as standings care.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchEnd {
    /// By the rules, a concession or a forfeit.
    Played,
    NoShow,
    /// Everyone who was still in went away. They share rank 1, and only the other seats are rated.
    Abandoned,
    Aborted,
}

/// How one seat finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finish {
    pub team: u32,
    /// A seat with a lower rank did better.
    pub rank: u32,
    /// The player conceded, forfeited or never came. They lose to a seat of equal rank that stayed,
    /// and their rating cannot rise.
    pub left: bool,
    /// The player forfeited, never came or abandoned the match, and so did not complete it.
    pub at_fault: bool,
}

/// Changes the standings of the players of a match that ended `at` this time, in Unix milliseconds.
/// `finishes` has every seat, and `players` those that players hold, both in the order of the seats.
/// Ratings change only if players hold them all, in two teams or more.
pub fn settle(end: MatchEnd, at: i64, finishes: &[Finish], players: &mut [SeatStanding]) {
    use MatchEnd::*;
    for SeatStanding { seat, rtt_ms, standing } in players.iter_mut() {
        match (end, finishes.get(*seat as usize).is_some_and(|finish| finish.at_fault)) {
            (Played | NoShow | Abandoned, true) => standing.abandoned += 1,
            (Played | Abandoned, false) => standing.completed += 1,
            (NoShow | Aborted, _) => {}
        }
        if let Some(rtt_ms) = *rtt_ms {
            // It moves a quarter of the way, so that one evening on a train does not define a player.
            standing.past_rtt_ms = Some((3 * standing.past_rtt_ms.unwrap_or(rtt_ms) + rtt_ms) / 4);
        }
    }
    let has_opponents = finishes.iter().any(|finish| finish.team != finishes[0].team);
    if matches!(end, NoShow | Aborted) || !has_opponents || players.len() != finishes.len() {
        return;
    }
    let ranked = |(SeatStanding { standing, .. }, finish): (&SeatStanding, &Finish)| RankedSeat {
        rating: standing.rating_at(at),
        team: finish.team,
        rank: 2 * finish.rank as usize + usize::from(finish.left),
    };
    let ratings = rate(&players.iter().zip(finishes).map(ranked).collect::<Vec<_>>());
    for ((player, finish), mut rating) in players.iter_mut().zip(finishes).zip(ratings) {
        let standing = &mut player.standing;
        if end == Abandoned && finish.rank == 1 {
            continue;
        }
        if finish.left {
            rating.rating = rating.rating.min(standing.rating_at(at).rating);
        }
        standing.rating = rating;
        // A match whose rating was put off may be settled after a later one.
        standing.rated_at = standing.rated_at.max(Some(at));
        standing.matches += 1;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::{MatchEnd::*, *};

    fn stayed(team: u32, rank: u32) -> Finish {
        Finish { team, rank, left: false, at_fault: false }
    }

    fn conceded(team: u32, rank: u32) -> Finish {
        Finish { left: true, ..stayed(team, rank) }
    }

    fn forfeited(team: u32, rank: u32) -> Finish {
        Finish { at_fault: true, ..conceded(team, rank) }
    }

    fn seated(standings: impl IntoIterator<Item = Standing>) -> Vec<SeatStanding> {
        let seat = |(seat, standing)| SeatStanding { seat, rtt_ms: None, standing };
        (0..).zip(standings).map(seat).collect()
    }

    /// Each newcomer's rating, and their rated, completed and abandoned matches.
    fn after(players: usize, end: MatchEnd, finishes: &[Finish]) -> Vec<[i32; 4]> {
        let mut seats = seated(vec![Standing::default(); players]);
        settle(end, 0, finishes, &mut seats);
        let figures = |SeatStanding { standing: own, .. }| {
            [own.rating.rating.round() as i32, own.matches, own.completed, own.abandoned]
        };
        seats.into_iter().map(figures).collect()
    }

    #[test]
    fn a_forfeit_is_a_rated_loss_and_a_mark_against_the_seat_at_fault() {
        assert_eq!(
            after(2, Played, &[forfeited(1, 2), stayed(2, 1)]),
            [[1338, 1, 0, 1], [1662, 1, 1, 0]]
        );
    }

    #[test]
    fn a_seat_that_left_loses_though_its_team_wins() {
        for rank in [2, 3] {
            let finishes = [conceded(1, rank), stayed(2, 2), stayed(1, 1), stayed(2, 2)];
            let points: Vec<_> = after(4, Played, &finishes).iter().map(|seat| seat[0]).collect();
            assert_eq!(points, [1376, 1376, 1624, 1376]);
        }
    }

    #[test]
    fn a_player_who_leaves_gains_nothing_over_those_who_were_out_before() {
        let points = |second: Finish| {
            let finishes = [stayed(1, 1), second, stayed(3, 3), stayed(4, 4)];
            after(4, Played, &finishes).iter().map(|seat| seat[0]).collect::<Vec<_>>()
        };
        assert_eq!(points(stayed(2, 2)), [1802, 1601, 1399, 1198]);
        assert_eq!(points(conceded(2, 2)), [1802, 1500, 1399, 1198]);
    }

    #[test]
    fn an_abandoned_match_is_rated_for_those_who_were_out_and_for_nobody_else() {
        let away = |team| Finish { at_fault: true, ..stayed(team, 1) };
        assert_eq!(
            after(4, Abandoned, &[away(1), stayed(2, 2), away(3), conceded(4, 3)]),
            [[1500, 0, 0, 1], [1399, 1, 1, 0], [1500, 0, 0, 1], [1198, 1, 1, 0]]
        );
    }

    #[test]
    fn void_matches_and_those_with_a_bot_or_no_opponent_are_unrated() {
        let two = [stayed(1, 1), forfeited(2, 2)];
        assert_eq!(after(2, NoShow, &two), [[1500, 0, 0, 0], [1500, 0, 0, 1]]);
        let both_away = [1, 2].map(|team| Finish { at_fault: true, ..stayed(team, 1) });
        assert_eq!(after(2, Abandoned, &both_away), [[1500, 0, 0, 1]; 2]);
        assert_eq!(after(2, Aborted, &two), [[1500, 0, 0, 0]; 2]);
        assert_eq!(after(1, Played, &two), [[1500, 0, 1, 0]]);
        let three = [stayed(1, 1), stayed(2, 2), stayed(3, 3)];
        assert_eq!(after(2, Played, &three), [[1500, 0, 1, 0]; 2]);
        assert_eq!(after(2, Played, &[stayed(1, 1), conceded(1, 2)]), [[1500, 0, 1, 0]; 2]);
    }

    #[test]
    fn the_past_round_trip_follows_the_new_one_slowly() {
        let standing = Standing { past_rtt_ms: Some(40), ..Standing::default() };
        let mut seats = [SeatStanding { seat: 0, rtt_ms: Some(200), standing }];
        settle(Aborted, 0, &[], &mut seats);
        assert_eq!(seats[0].standing.past_rtt_ms, Some(80));
    }

    #[test]
    fn a_deviation_grows_while_the_player_is_away_so_that_their_next_match_counts_for_more() {
        let rating = Rating { deviation: 60.0, ..Rating::default() };
        let veteran = Standing { rating, rated_at: Some(0), ..Standing::default() };
        let deviation = |days: i64| veteran.rating_at(days * DAY_MS).deviation.round();
        assert_eq!([-5, 0, 1, 30, 365, 5_000].map(deviation), [60., 60., 61., 83., 208., 350.]);

        let winner = |days: i64| {
            let mut seats = seated([veteran; 2]);
            settle(Played, days * DAY_MS, &[stayed(1, 1), stayed(2, 2)], &mut seats);
            seats[0].standing
        };
        assert!(winner(365).rating.rating > winner(0).rating.rating + 50.0);
        assert_eq!(winner(365).rated_at, Some(365 * DAY_MS));
    }

    fn is_sound(Rating { rating, deviation, volatility }: Rating) -> bool {
        let newcomers = Rating::default().deviation;
        rating.is_finite() && volatility.is_finite() && deviation > 0.0 && deviation <= newcomers
    }

    /// Without limits, volatility creeps up here until the deviation runs away, at about match 209,000.
    #[test]
    fn two_players_who_take_turns_to_win_keep_sound_ratings() {
        let mut seats = seated([Standing::default(); 2]);
        for played in 0..250_000 {
            let rank = played % 2;
            settle(Played, 0, &[stayed(1, rank), stayed(2, 1 - rank)], &mut seats);
            let rating = seats[0].standing.rating;
            assert!(is_sound(rating) && (rating.rating - 1500.0).abs() < 1000.0, "{rating:?}");
        }
    }

    /// A newcomer's, a likely one, or anything that a database could hold.
    fn any_rating() -> impl Strategy<Value = Rating> {
        let rating = |(rating, deviation, volatility)| Rating { rating, deviation, volatility };
        let anything = proptest::num::f64::ANY;
        prop_oneof![
            Just(Rating::default()),
            (-3_000.0..6_000.0, 20.0..350.0, 0.03..0.2).prop_map(rating),
            (anything, anything, anything).prop_map(rating),
        ]
    }

    /// The days since the last match, how often this one is repeated, and who finishes how.
    fn any_match() -> impl Strategy<Value = (i64, u32, Vec<(usize, Finish)>)> {
        let finish = (0..8_u32, 1..9_u32, any::<bool>())
            .prop_map(|(team, rank, left)| Finish { left, ..stayed(team, rank) });
        let players = Just((0..8).collect::<Vec<usize>>()).prop_shuffle();
        let finishes = prop_oneof![Just(2), 3..9_usize]
            .prop_flat_map(move |seats| proptest::collection::vec(finish.clone(), seats));
        let seats = (players, finishes).prop_map(|(who, how)| who.into_iter().zip(how).collect());
        (prop_oneof![5 => Just(0), 1 => 0..2_000_i64], 1..20_u32, seats)
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 100,
            rng_seed: RngSeed::Fixed(2011),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn after_any_history_a_deviation_is_within_a_newcomers_and_grows_with_time_away(
            ratings in proptest::array::uniform8(any_rating()),
            history in proptest::collection::vec(any_match(), 1..40),
        ) {
            let mut standings = ratings.map(|rating| Standing { rating, ..Standing::default() });
            let mut now = 0;
            for (days, repeats, seats) in history {
                now += days * DAY_MS;
                let (players, finishes): (Vec<usize>, Vec<Finish>) = seats.into_iter().unzip();
                let mut seats = seated(players.iter().map(|&player| standings[player]));
                for _ in 0..repeats {
                    settle(Played, now, &finishes, &mut seats);
                }
                for (player, SeatStanding { standing, .. }) in players.into_iter().zip(seats) {
                    standings[player] = standing;
                    if standing.matches > 0 {
                        let [today, later] = [now, now + DAY_MS].map(|at| standing.rating_at(at));
                        prop_assert!(is_sound(standing.rating) && is_sound(later), "{standing:?}");
                        prop_assert!(later.deviation > today.deviation || today.deviation == 350.0);
                    }
                }
            }
        }
    }
}
