//! What a game's stats, tags and cards are worth, as far as its rules tell.
//!
//! The unit is one point of a stat. No stat is taken to be good. One counts for its card if the ruleset
//! charges more for cards that have more of it, and against its card if raising it in an imagined match
//! does its owner harm.

use carom_protocol as wire;
use carom_rules::{
    Meter, Ruleset, Seat,
    imagine::{Goal, ImaginedMatch, Place, Yield},
    limits::MAX_STATS,
};

/// For how many rounds a stat's harm is expected to go on.
const ROUNDS_OF_HARM: f64 = 2.0;
/// The worth of a card in hand, as a share of that of a card on the board.
const IN_HAND: f64 = 0.2;

pub(super) struct Weights {
    /// Each goal, with the furthest that a seat is from it now or was at the start.
    pub goals: Vec<(Goal, f64)>,
    /// For each stat, the worth of a point on a card other than a hero.
    pub stats: [f64; MAX_STATS],
    /// The same on a hero, where only harm counts: the goals and scores say what else matters there.
    pub hero_stats: [f64; MAX_STATS],
    /// For each tag, whether a collectible card is printed with it.
    pub printed_tags: Vec<bool>,
    /// The mean worth of a card that has stats.
    pub card: f64,
    /// The worth that such a card has for each point of its cost. It is 0 in a game without costs.
    pub cost: f64,
    /// The worth of a card in hand, besides its cost.
    pub in_hand: f64,
    /// The turn after which cards are of no more use.
    pub last_turn: u32,
    /// For each card, what it brings in. Empty unless decks are reshuffled.
    pub yields: Vec<Yield>,
}

pub(super) fn cost_of(card: &wire::CardInfo) -> f64 {
    card.cost.iter().map(|&cost| f64::from(cost)).sum()
}

fn stat_of(card: &wire::CardInfo, stat: usize) -> f64 {
    card.stats.get(stat).copied().unwrap_or(0).into()
}

/// The turn in which the match ends if every seat only passes. That matters, and is worked out, only
/// where seats build up their decks for later turns.
pub(super) fn last_turn(game: &ImaginedMatch, seat: Seat, work: u64, meter: &Meter) -> u32 {
    let limit = game.rules().turn_limit();
    if !game.rules().reshuffles() {
        return limit;
    }
    let idle = |meter: &Meter| {
        let mut game = game.unopposed(seat, meter);
        for turn in game.state().turn()..=limit {
            game.idle_until(turn + 1, meter);
        }
        game.state().turn()
    };
    meter.within(work, idle).unwrap_or(limit)
}

/// For each stat, whether more of it does a seat's cards harm.
pub(crate) fn harmful_stats(game: &ImaginedMatch, seat: Seat, meter: &Meter) -> [bool; MAX_STATS] {
    Weights::probe(game, seat, game.rules().turn_limit(), meter).stats.map(|weight| weight < 0.0)
}

impl Weights {
    pub fn probe(game: &ImaginedMatch, seat: Seat, last_turn: u32, meter: &Meter) -> Self {
        let rules = game.rules();
        let mut weights = Self { last_turn, ..Self::printed(rules, meter) };
        if rules.reshuffles() {
            let cards = 0..rules.catalogue().cards.len();
            weights.yields = cards.map(|card| rules.yield_of(card, meter)).collect();
        }
        let mut at_start = game.copy(meter);
        at_start.undo_changes();
        for goal in game.rules().goals() {
            let seats = game.state().seats().iter();
            let distances =
                seats.flat_map(|seat| [game, &at_start].map(|it| it.distance(seat, goal, meter)));
            weights.goals.push((goal, distances.max().unwrap_or(0).max(1) as f64));
        }
        weights.find_harmful_stats(game, seat, meter);
        weights
    }

    fn printed(rules: &Ruleset, meter: &Meter) -> Self {
        let catalogue = rules.catalogue();
        let collectible = || catalogue.cards.iter().filter(|card| card.collectible);
        let mut printed_tags = vec![false; catalogue.tags.len()];
        collectible()
            .flat_map(|card| &card.tags)
            .for_each(|&tag| printed_tags[tag as usize] = true);

        let cards: Vec<_> = collectible().filter(|it| it.stats.iter().any(|&it| it != 0)).collect();
        meter.charge((collectible().count() + cards.len() * catalogue.stats.len()) as u64);
        let mean = |of: &dyn Fn(&wire::CardInfo) -> f64| {
            cards.iter().map(|card| of(card)).sum::<f64>() / cards.len().max(1) as f64
        };
        let mean_cost = mean(&cost_of);
        let has_costs = mean(&|card| f64::from(cost_of(card) > 0.0)) > 0.5;
        let costs_vary = has_costs && cards.iter().any(|card| cost_of(card) != mean_cost);
        let (mut stats, mut card) = ([0.0; MAX_STATS], 0.0);
        for (stat, weight) in stats.iter_mut().enumerate().take(catalogue.stats.len()) {
            let printed = mean(&|card| stat_of(card, stat));
            let with_cost = mean(&|card| stat_of(card, stat) * (cost_of(card) - mean_cost));
            let is_paid_for = if costs_vary { with_cost > 0.0 } else { printed > 0.0 };
            if is_paid_for || rules.life_stat() == Some(stat) {
                *weight = 1.0;
                card += printed;
            }
        }
        let card = f64::max(card, 1.0);
        // With no card to measure by, one in hand must not outweigh even the weakest play.
        let in_hand = if cards.is_empty() { IN_HAND / 20.0 } else { IN_HAND * card };
        let cost = if has_costs { card / mean_cost } else { 0.0 };
        Self {
            goals: Vec::new(),
            stats,
            hero_stats: [0.0; MAX_STATS],
            printed_tags,
            card,
            cost,
            in_hand,
            last_turn: rules.turn_limit(),
            yields: Vec::new(),
        }
    }

    /// Raises each stat of the seat's cards by one, lets a round go by with no plays, and compares.
    fn find_harmful_stats(&mut self, game: &ImaginedMatch, seat: Seat, meter: &Meter) {
        let (rules, state) = (game.rules(), game.state());
        let in_a_round = if rules.catalogue().alternate_turns { state.seats().len() } else { 1 };
        let alone = game.unopposed(seat, meter);
        let after_a_round = |weights: &Self, mut game: ImaginedMatch| {
            game.idle_until(state.turn() + in_a_round as u32, meter);
            let own = game
                .holdings(meter)
                .filter(|it| it.owner == Some(seat) && it.place == Place::Board);
            let life: f64 =
                own.filter_map(|it| Some(f64::from(it.stats[rules.life_stat()?]))).sum();
            weights.standing(&game, state.team_of(seat), meter) + life
        };
        let mut untouched = None;
        for stat in (0..rules.catalogue().stats.len()).filter(|&it| rules.life_stat() != Some(it)) {
            let mut raised = alone.copy(meter);
            let cards = raised.raise_stat(seat, stat, 1);
            if cards == 0 {
                return;
            }
            let untouched =
                *untouched.get_or_insert_with(|| after_a_round(self, alone.copy(meter)));
            let change = (after_a_round(self, raised) - untouched) / cards as f64;
            if change < 0.0 {
                self.stats[stat] = change * ROUNDS_OF_HARM;
                self.hero_stats[stat] = self.stats[stat];
            }
        }
    }
}
