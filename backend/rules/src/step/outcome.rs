//! The end of the match: who has won, and how each seat is placed.

use carom_protocol::{self as wire, EndReason, SeatResult};

use super::Resolver;
use crate::{
    Seat, SeatSet,
    evaluator::Evaluator,
    nodes::{ABSENT, NodeId},
    state::Scope,
};

/// How well a team, or a seat that left its team, has done. A greater one is better.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    /// The number of its last seat's elimination.
    Eliminated(u8),
    /// Its scores, each the sum or the best of its seats' own.
    Remaining(Vec<i64>),
    Won,
}

/// Why a match with seatings ends.
#[derive(Clone, Copy)]
pub(super) enum Ending {
    /// The teams of these seats have won.
    Won(SeatSet),
    /// The scores rank the teams that remain.
    Scored,
    Drawn,
}

impl Resolver<'_> {
    pub(super) fn end_by_score(&mut self) {
        if self.rules.has_seatings() {
            return self.end_with_placings(Ending::Scored, EndReason::Rules);
        }
        let scores = self.state.seats.map(|seat, _| self.scores(SeatSet::only(seat)));
        let best = scores.values().max();
        self.end(scores.seats_where(|score| Some(score) == best));
    }

    fn scores(&self, team: SeatSet) -> Vec<i64> {
        let game = self.rules.game();
        let of_team = |&score: &NodeId| {
            let each = team.iter().map(|seat| i64::from(self.evaluate_unbudgeted(seat, score)));
            if game.team_scores_best { each.max().unwrap_or(0) } else { each.sum() }
        };
        game.scores.iter().map(of_team).collect()
    }

    /// Evaluates a score or an end condition on a budget of its own, so that a play cannot put off
    /// a loss by using up its budget.
    fn evaluate_unbudgeted(&self, seat: Seat, number: NodeId) -> i32 {
        Evaluator::new(self.rules, self.state, &Scope::of_seat(seat), self.meter).number(number)
    }

    fn holds_for(&self, seat: Seat, condition: NodeId) -> bool {
        condition != ABSENT && self.evaluate_unbudgeted(seat, condition) != 0
    }

    /// Ends the match, or eliminates seats, if a condition says so. Says whether it did either.
    pub(super) fn check_end_conditions(&mut self) -> bool {
        if self.rules.has_seatings() {
            return self.check_conditions_of_teams();
        }
        let (game, seats) = (self.rules.game(), self.state.seats());
        let has_lost = |seat| self.state.is_eliminated(seat) || self.holds_for(seat, game.lose);
        let has_won = |&seat: &Seat| {
            self.state.seat(seat).won
                || self.holds_for(seat, game.win)
                || seats.without(seat).iter().all(has_lost)
        };
        let winners: SeatSet = seats.iter().filter(has_won).collect();
        let is_over =
            !winners.is_empty() || seats.iter().any(|seat| self.holds_for(seat, game.drawn));
        if is_over {
            self.end(winners);
        }
        is_over
    }

    fn check_conditions_of_teams(&mut self) -> bool {
        let (game, remaining) = (self.rules.game(), self.state.remaining_seats());
        let has_won = |&seat: &Seat| self.state.seat(seat).won || self.holds_for(seat, game.win);
        let winners: SeatSet = remaining.iter().filter(has_won).collect();
        let losers: SeatSet = remaining
            .minus(winners)
            .iter()
            .filter(|&seat| self.holds_for(seat, game.lose))
            .collect();
        if !winners.is_empty() {
            self.mark_eliminated(losers, EndReason::Rules);
            self.end_with_placings(Ending::Won(winners), EndReason::Rules);
        } else if !losers.is_empty() {
            self.eliminate(losers, EndReason::Rules);
        } else if remaining.iter().any(|seat| self.holds_for(seat, game.drawn)) {
            self.end_with_placings(Ending::Drawn, EndReason::Rules);
        } else {
            return false;
        }
        true
    }

    /// Ends a match of two opponents. It is a draw unless exactly one has won.
    fn end(&mut self, winners: SeatSet) {
        let winner = winners.single().map(Seat::number);
        self.state.outcome =
            Some(wire::Outcome { winner, reason: EndReason::Rules.into(), placings: None });
    }

    pub(super) fn end_with_placings(&mut self, ending: Ending, reason: EndReason) {
        let state = &*self.state;
        let teams: Vec<_> = state.teams().map(|team| (team, self.standing(team, ending))).collect();
        let best = teams.iter().map(|(_, standing)| standing).max();
        let at_the_top = teams.iter().filter(|(_, standing)| Some(standing) == best).count();
        let placing = |seat: Seat| {
            let held = state.seat(seat);
            let (own, others): (Vec<_>, Vec<_>) =
                teams.iter().partition(|(team, _)| team.contains(seat));
            let standing =
                if held.has_left { &Standing::Eliminated(held.eliminated) } else { &own[0].1 };
            let result = match standing {
                _ if held.has_left || Some(standing) != best => SeatResult::Lost,
                // A team that has no other to beat wins only by `win`.
                Standing::Eliminated(_) if others.is_empty() => SeatResult::Lost,
                Standing::Remaining(_) if others.is_empty() => SeatResult::Drew,
                _ if at_the_top > 1 => SeatResult::Drew,
                _ => SeatResult::Won,
            };
            let better = teams.iter().filter(|(_, other)| other > standing).count();
            wire::Placing { rank: 1 + better as u32, result: result.into() }
        };
        let placings = state.seats.map(|seat, _| placing(seat));
        let winner =
            placings.seats_where(|it| it.result() == SeatResult::Won).single().map(Seat::number);
        let placings = wire::Placings::new(placings.into_values()).ok();
        self.state.outcome = Some(wire::Outcome { winner, reason: reason.into(), placings });
    }

    fn standing(&self, team: SeatSet, ending: Ending) -> Standing {
        match ending {
            Ending::Won(winners) if !team.intersection(winners).is_empty() => Standing::Won,
            _ if !self.state.is_team_in(team) => Standing::Eliminated(
                team.iter().map(|seat| self.state.seat(seat).eliminated).max().unwrap_or(0),
            ),
            Ending::Drawn => Standing::Remaining(Vec::new()),
            Ending::Won(_) | Ending::Scored => Standing::Remaining(self.scores(team)),
        }
    }
}
