//! A player's past in one queue, and how the end of a match changes it.

use crate::rating::{Rating, Score, rate};

/// A player's past in one queue.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Standing {
    pub rating: Rating,
    /// The matches that changed the rating.
    pub matches: i32,
    pub completed: i32,
    pub abandoned: i32,
    pub past_rtt_ms: Option<i32>,
}

/// The standing of the player in one seat of a match that has ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SeatStanding {
    pub seat: u32,
    /// The round trip that the queue measured before this match.
    pub rtt_ms: Option<i32>,
    pub standing: Standing,
}

/// How a match ended, as far as standings care. A `winner` is a seat, and `None` is a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchEnd {
    /// By the rules, or by a concession.
    Played {
        winner: Option<u32>,
    },
    Forfeited {
        winner: Option<u32>,
    },
    NoShow,
    Abandoned,
    Aborted,
}

/// Changes the standings of a match's players. `seats` leaves out bots, and `at_fault` has the seats
/// that ran out of time or never came.
pub fn settle(end: MatchEnd, at_fault: &[u32], seats: &mut [SeatStanding]) {
    use MatchEnd::*;
    for SeatStanding { seat, rtt_ms, standing } in seats.iter_mut() {
        match (end, at_fault.contains(seat)) {
            (Abandoned, _) | (Forfeited { .. } | NoShow, true) => standing.abandoned += 1,
            (Played { .. } | Forfeited { .. }, _) => standing.completed += 1,
            (NoShow | Aborted, _) => {}
        }
        if let Some(rtt_ms) = *rtt_ms {
            // It moves a quarter of the way, so that one evening on a train does not define a player.
            standing.past_rtt_ms = Some((3 * standing.past_rtt_ms.unwrap_or(rtt_ms) + rtt_ms) / 4);
        }
    }
    // A match against a bot has one seat here, and is not rated.
    if let ([first, second], Played { winner } | Forfeited { winner }) = (seats, end) {
        let score = match winner {
            Some(winner) if winner == first.seat => Score::Win,
            Some(_) => Score::Loss,
            None => Score::Draw,
        };
        let (first, second) = (&mut first.standing, &mut second.standing);
        [first.rating, second.rating] = rate([first.rating, second.rating], score);
        first.matches += 1;
        second.matches += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::{MatchEnd::*, *};

    /// Each seat's rating, and its rated, completed and abandoned matches.
    fn after(players: u32, end: MatchEnd, at_fault: &[u32]) -> Vec<[i32; 4]> {
        let mut seats: Vec<SeatStanding> = (0..players)
            .map(|seat| SeatStanding { seat, rtt_ms: None, standing: Standing::default() })
            .collect();
        settle(end, at_fault, &mut seats);
        let figures = |SeatStanding { standing: own, .. }| {
            [own.rating.rating.round() as i32, own.matches, own.completed, own.abandoned]
        };
        seats.into_iter().map(figures).collect()
    }

    #[test]
    fn a_forfeit_is_a_rated_loss_and_a_mark_against_the_seat_at_fault() {
        assert_eq!(
            after(2, Forfeited { winner: Some(1) }, &[0]),
            [[1338, 1, 0, 1], [1662, 1, 1, 0]]
        );
    }

    #[test]
    fn a_timeout_in_the_last_turn_still_completes_the_match() {
        assert_eq!(after(2, Played { winner: Some(0) }, &[1]), [[1662, 1, 1, 0], [1338, 1, 1, 0]]);
    }

    #[test]
    fn void_matches_and_those_against_a_bot_are_unrated() {
        assert_eq!(after(2, NoShow, &[1]), [[1500, 0, 0, 0], [1500, 0, 0, 1]]);
        assert_eq!(after(2, Abandoned, &[]), [[1500, 0, 0, 1]; 2]);
        assert_eq!(after(2, Aborted, &[]), [[1500, 0, 0, 0]; 2]);
        assert_eq!(after(1, Played { winner: Some(0) }, &[]), [[1500, 0, 1, 0]]);
    }

    #[test]
    fn the_past_round_trip_follows_the_new_one_slowly() {
        let standing = Standing { past_rtt_ms: Some(40), ..Standing::default() };
        let mut seats = [SeatStanding { seat: 0, rtt_ms: Some(200), standing }];
        settle(Aborted, &[], &mut seats);
        assert_eq!(seats[0].standing.past_rtt_ms, Some(80));
    }
}
