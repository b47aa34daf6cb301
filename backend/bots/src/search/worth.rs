//! How well each seat stands in an imagined match.

use carom_protocol::SeatResult;
use carom_rules::{
    Meter, Seat, SeatSet, State,
    imagine::{Holding, ImaginedMatch, Place},
    limits::MAX_SEATS,
};

use super::weights::{Weights, cost_of};

/// For each seat, from -1 for a sure loss to 1 for a sure win.
pub(super) type Prospects = [f64; MAX_SEATS];

/// How many of the ruleset's scores are read.
const MAX_SCORES: usize = 2;

// These are in cards, each of which is worth `Weights::card`.
/// The lead that gives half the prospects of the greatest.
const CLEAR_LEAD: f64 = 4.0;
/// The whole distance to a `win`, and to a `lose`.
const WAY_TO_A_WIN: f64 = 6.0;
const WAY_TO_A_LOSS: f64 = 4.0;
/// A card on the board besides its stats, and each of its printed tags.
const ON_BOARD: f64 = 0.15;
const TAG: f64 = 0.12;

// These are shares of what a card's cost usually buys.
const SECRET: f64 = 0.9;
const COST_IN_HAND: f64 = 0.05;

// These are in points of a stat.
/// A point of the first score, in a game that only scores decide.
const SOLE_SCORE: f64 = 3.0;
/// A round of drawing cards that bring in one resource each.
const INCOME: f64 = 10.0;

/// What a score counts for, as a share of the one before it.
const TIE_BREAK: f64 = 0.2;
/// In how many of a match's last turns cards lose their worth.
const FADING_TURNS: f64 = 3.0;
/// How many rounds go by before a card that joins a deck is drawn.
const ROUNDS_TO_COME_ROUND: f64 = 2.0;

impl Weights {
    pub fn prospects(&self, game: &ImaginedMatch, meter: &Meter) -> Prospects {
        let state = game.state();
        let (held, neutral) = self.material(game, meter);
        let mut worths = [None; MAX_SEATS];
        for seat in state.seats() {
            let team = state.team_of(seat);
            let remaining = team.intersection(state.remaining_seats());
            if team.iter().next() == Some(seat) {
                let material: f64 = remaining.iter().map(|seat| held[seat.index()]).sum();
                let worth = self.standing(game, team, meter) + material;
                team.iter().for_each(|seat| worths[seat.index()] = Some(worth));
            }
        }
        let mut prospects = [0.0; MAX_SEATS];
        for seat in state.seats() {
            let team = state.team_of(seat);
            let mut rivals = state.remaining_seats().minus(team);
            if rivals.is_empty() {
                rivals = state.seats().minus(team);
            }
            let best_rival = rivals.iter().filter_map(|it| worths[it.index()]).reduce(f64::max);
            // With no other team, a seat plays against the game, whose pieces are neutral.
            let lead = worths[seat.index()].unwrap_or(0.0) - best_rival.unwrap_or(neutral);
            let chances = lead / (lead.abs() + CLEAR_LEAD * self.card);
            // A sure result leaves a little room for the lead, so that a won match is not thrown away
            // on a wrong guess, nor a lost one given up.
            let is_out = team.intersection(state.remaining_seats()).is_empty();
            prospects[seat.index()] = match result(state, seat) {
                Some(result) => 0.9 * result + 0.1 * chances,
                None if is_out => -1.0,
                None => 0.8 * chances,
            };
        }
        prospects
    }

    /// What the ruleset's goals and scores say of a team.
    pub fn standing(&self, game: &ImaginedMatch, team: SeatSet, meter: &Meter) -> f64 {
        let (rules, state) = (game.rules(), game.state());
        let mut standing = 0.0;
        for &(goal, furthest) in &self.goals {
            let remaining = team.intersection(state.remaining_seats()).iter();
            // The last points before a goal count for more than the first.
            let shares =
                remaining.map(|seat| (game.distance(seat, goal, meter) as f64 / furthest).sqrt());
            standing += self.card
                * if goal.wins {
                    WAY_TO_A_WIN * (1.0 - shares.reduce(f64::min).unwrap_or(1.0))
                } else {
                    WAY_TO_A_LOSS * shares.sum::<f64>()
                };
        }
        // Where a goal can end the match, the scores count for more as the turn limit comes nearer.
        let elapsed = f64::from(state.turn()) / f64::from(self.last_turn.max(state.turn()));
        let mut weight = if self.goals.is_empty() { SOLE_SCORE } else { elapsed * elapsed };
        for index in 0..rules.score_count().min(MAX_SCORES) {
            let scores = team.iter().map(|seat| game.score(seat, index, meter) as f64);
            let score = if rules.team_scores_best() {
                scores.reduce(f64::max).unwrap_or(0.0)
            } else {
                scores.sum()
            };
            standing += weight * score;
            weight *= TIE_BREAK;
        }
        standing
    }

    /// The present turn counts as left.
    fn turns_left(&self, game: &ImaginedMatch) -> u32 {
        let state = game.state();
        if state.outcome().is_some() {
            0
        } else {
            (self.last_turn + 1).saturating_sub(state.turn())
        }
    }

    /// The worth of each seat's cards, and of the neutral ones. It fades in the match's last turns.
    fn material(&self, game: &ImaginedMatch, meter: &Meter) -> ([f64; MAX_SEATS], f64) {
        let turns_left = self.turns_left(game);
        let share = f64::min(f64::from(turns_left) / FADING_TURNS, 1.0);
        let (mut held, mut neutral) = ([0.0; MAX_SEATS], 0.0);
        for holding in game.holdings(meter) {
            let worth = share * self.worth_of(game, &holding);
            match holding.owner {
                Some(owner) => held[owner.index()] += worth,
                // Otherwise a bot would spare a room's last monster, so as not to meet the next room's.
                None if holding.is_new => {}
                None => neutral += worth,
            }
        }
        if !self.yields.is_empty() {
            let seats = game.state().remaining_seats();
            let in_a_round = if game.rules().catalogue().alternate_turns { seats.len() } else { 1 };
            let rounds = f64::from(turns_left) / in_a_round.max(1) as f64 - ROUNDS_TO_COME_ROUND;
            for seat in seats {
                held[seat.index()] += INCOME * rounds.max(0.0) * self.income(game, seat, meter);
            }
        }
        (held, neutral)
    }

    /// The resources that one card from the seat's deck brings in, with the cards that it draws.
    fn income(&self, game: &ImaginedMatch, seat: Seat, meter: &Meter) -> f64 {
        let (mut cards, mut resources, mut draws) = (0.0, 0.0, 0.0);
        for card in game.deck_cards(seat, meter) {
            cards += 100.0;
            resources += self.yields[card].resources as f64;
            draws += self.yields[card].draws as f64;
        }
        resources / f64::max(cards - draws, cards / 3.0).max(1.0)
    }

    fn worth_of(&self, game: &ImaginedMatch, holding: &Holding) -> f64 {
        let by_cost = || self.cost * cost_of(&game.rules().catalogue().cards[holding.card]);
        let by_stats = |weights: &[f64]| -> f64 {
            let stats = holding.stats.iter().take(game.rules().catalogue().stats.len());
            stats.zip(weights).map(|(&stat, weight)| f64::from(stat) * weight).sum()
        };
        match holding.place {
            Place::Hero => by_stats(&self.hero_stats),
            Place::Board => {
                let tags = holding.tags().filter(|&tag| self.printed_tags[tag]).count();
                by_stats(&self.stats) + self.card * (ON_BOARD + TAG * tags as f64)
            }
            Place::Secret => SECRET * f64::max(by_cost(), self.card / 2.0),
            Place::Hand => self.in_hand + COST_IN_HAND * by_cost(),
        }
    }
}

/// 1 if the seat has won, -1 if it has lost and 0 for a draw, once the match has ended.
pub(super) fn result(state: &State, seat: Seat) -> Option<f64> {
    Some(match state.outcome()?.placing(seat.number()).map(|placing| placing.result()) {
        Some(SeatResult::Won) => 1.0,
        Some(SeatResult::Lost) => -1.0,
        _ => 0.0,
    })
}
