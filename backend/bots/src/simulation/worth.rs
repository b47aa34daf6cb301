//! Counts twins, in order, into each card's worth: how much more often a seat wins with one copy of
//! the card in its deck than with a blank in that copy's place.
//!
//! Which copies are blanks is random, so results that are weighted by the odds of each side give that
//! difference without bias (the Horvitz-Thompson estimator). Two things narrow it. A copy that was not
//! drawn made no difference, and adds no noise. And each result is taken less the one that was to be
//! expected from the original match.

use std::collections::BTreeMap;

use carom_rules::{Seat, SeatSet};
use serde::Serialize;

use super::estimate::{Z, rounded};
use crate::SelfPlayError;

/// A card that was drawn in fewer trials than this is given no worth.
const FEWEST_DRAWS: u64 = 20;

/// What came of one twin.
pub struct Twin {
    /// False if no changed card was drawn, so that the twin is known to go as the original did.
    pub(super) is_played: bool,
    pub(super) winners: SeatSet,
    pub(super) original_winners: SeatSet,
    pub(super) trials: Vec<Trial>,
}

/// One copy of a card in one twin.
#[derive(Clone, Copy)]
pub(super) struct Trial {
    pub seat: Seat,
    pub card: usize,
    pub blank_one_in: u8,
    pub is_blank: bool,
    /// Whether the copy, or its blank, could make a difference. In most games that means it was drawn.
    pub counts: bool,
}

impl Trial {
    fn weight(self) -> f64 {
        let one_in = f64::from(self.blank_one_in);
        if self.is_blank { -one_in } else { one_in / (one_in - 1.0) }
    }

    /// The variance of [`Self::weight`] before the roll. Its mean is 0.
    fn weight_variance(self) -> f64 {
        let one_in = f64::from(self.blank_one_in);
        one_in * one_in / (one_in - 1.0)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Worth {
    pub name: String,
    /// How many copies were tried, drawn or not.
    pub trials: u64,
    /// A difference of win rates, from -1 to 1.
    pub worth: f64,
    pub low: f64,
    pub high: f64,
    /// Whether none of the decks holds the card, so that it was put into those that may.
    pub guest: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct TwinCounts {
    pub matches: u64,
    /// Those in which a changed card was drawn. The others needed no playing.
    pub played: u64,
    /// Those that did not reach an end. They count towards no worth.
    pub failed: u64,
}

#[derive(Debug, Default, PartialEq, Serialize)]
pub struct WorthReport {
    pub twins: TwinCounts,
    /// The best card is first.
    pub worth: Vec<Worth>,
    /// Cards that were drawn too seldom to be weighed.
    pub seldom_drawn: Vec<String>,
    /// Collectible cards that none of the decks may hold.
    pub fits_no_deck: Vec<String>,
    #[serde(skip)]
    pub first_failure: Option<String>,
}

#[derive(Default)]
struct CardSums {
    name: String,
    is_guest: bool,
    draws: u64,
    /// Sums over the matches. The trials of a match and of all its twins hang together, so they are
    /// added up first: to a number of trials, and a score.
    trials: f64,
    score: f64,
    trials_squared: f64,
    score_squared: f64,
    trials_by_score: f64,
    /// The variance that the score would have if the card made no difference.
    idle_variance: f64,
    heaviest_weight: f64,
}

impl CardSums {
    fn worth(&self) -> Worth {
        let worth = self.score / self.trials;
        let observed = self.score_squared - 2.0 * worth * self.trials_by_score
            + worth * worth * self.trials_squared;
        // Blanks are few and weigh much, so a run that met too few of them would show too little spread.
        // The idle variance does not depend on how many were met. One more blank that turned a match
        // stands in for effects that are too rare to have been seen.
        let variance = observed.max(self.idle_variance) + self.heaviest_weight.powi(2);
        let margin = Z * variance.sqrt() / self.trials;
        let [worth, low, high] =
            [worth, worth - margin, worth + margin].map(|it| rounded(it.clamp(-1.0, 1.0)));
        let (name, trials) = (self.name.clone(), self.trials as u64);
        Worth { name, trials, worth, low, high, guest: self.is_guest }
    }
}

/// How often a seat has won a twin so far, by whether it won the original.
struct Expectation([(f64, f64); 2]);

impl Expectation {
    fn new() -> Self {
        Self([(1.0, 4.0), (3.0, 4.0)])
    }

    fn of(&self, won_original: bool) -> f64 {
        let (wins, all) = self.0[usize::from(won_original)];
        wins / all
    }

    fn learn(&mut self, won_original: bool, won: bool) {
        let (wins, all) = &mut self.0[usize::from(won_original)];
        *wins += f64::from(won);
        *all += 1.0;
    }
}

pub struct WorthTally {
    cards: BTreeMap<usize, CardSums>,
    expectation: Expectation,
    report: WorthReport,
}

impl WorthTally {
    /// Takes each card's index and name, and whether it is a guest.
    pub(super) fn new(
        cards: impl Iterator<Item = (usize, String, bool)>,
        fits_no_deck: Vec<String>,
    ) -> Self {
        let sums =
            |(card, name, is_guest)| (card, CardSums { name, is_guest, ..Default::default() });
        Self {
            cards: cards.map(sums).collect(),
            expectation: Expectation::new(),
            report: WorthReport { fits_no_deck, ..WorthReport::default() },
        }
    }

    /// Counts all the twins of one match.
    pub fn count(&mut self, index: u32, twins: Vec<Result<Twin, SelfPlayError>>) {
        let mut of_match = BTreeMap::<usize, (f64, f64)>::new();
        let mut results = Vec::new();
        for twin in twins {
            self.report.twins.matches += 1;
            self.report.twins.played += u64::from(twin.as_ref().map_or(true, |it| it.is_played));
            let twin = match twin {
                Ok(twin) => twin,
                Err(cause) => {
                    self.report.twins.failed += 1;
                    let failure = || format!("A twin of match {} failed: {cause}", index + 1);
                    self.report.first_failure.get_or_insert_with(failure);
                    continue;
                }
            };
            for trial in twin.trials {
                let (trials, score) = of_match.entry(trial.card).or_default();
                *trials += 1.0;
                if trial.counts {
                    let won_original = twin.original_winners.contains(trial.seat);
                    let won = twin.winners.contains(trial.seat);
                    let surprise = f64::from(won) - self.expectation.of(won_original);
                    *score += trial.weight() * surprise;
                    let sums = self.cards.entry(trial.card).or_default();
                    sums.draws += 1;
                    sums.idle_variance += trial.weight_variance() * surprise * surprise;
                    sums.heaviest_weight = sums.heaviest_weight.max(trial.blank_one_in.into());
                    results.push((won_original, won));
                }
            }
        }
        for (card, (trials, score)) in of_match {
            let sums = self.cards.entry(card).or_default();
            sums.trials += trials;
            sums.score += score;
            sums.trials_squared += trials * trials;
            sums.score_squared += score * score;
            sums.trials_by_score += trials * score;
        }
        // Only now, since an expectation that knew of this match's blanks would bias its scores.
        for (won_original, won) in results {
            self.expectation.learn(won_original, won);
        }
    }

    pub fn report(self) -> WorthReport {
        let (weighed, seldom): (Vec<_>, Vec<_>) =
            self.cards.into_values().partition(|sums| sums.draws >= FEWEST_DRAWS);
        let mut worth: Vec<_> = weighed.iter().map(CardSums::worth).collect();
        worth.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        let seldom_drawn = seldom.into_iter().map(|sums| sums.name).collect();
        WorthReport { worth, seldom_drawn, ..self.report }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::BotRng;

    /// What a drawn copy of each card adds to a seat's chance, in hundredths. Half of all copies are drawn.
    const EFFECTS: [i32; 4] = [30, 4, 0, -10];

    /// A made-up game with two copies of each card. A twin has its original's luck in `alike` of 100 cases.
    fn weigh(seed: u64, matches: u32, per_match: u32, one_in: u8, alike: i32) -> Vec<Worth> {
        let (mut rng, seat) = (BotRng::new(seed), Seat::default());
        let cards = (0..EFFECTS.len()).map(|card| (card, card.to_string(), false));
        let mut tally = WorthTally::new(cards, Vec::new());
        let winners = |trials: &[Trial], luck: i32| {
            let working = trials.iter().filter(|it| it.counts && !it.is_blank);
            let chance = 25 + working.map(|it| EFFECTS[it.card]).sum::<i32>();
            if luck <= chance { SeatSet::only(seat) } else { SeatSet::default() }
        };
        for index in 0..matches {
            let copy = |at: usize| Trial {
                seat,
                card: at / 2,
                blank_one_in: one_in,
                is_blank: false,
                counts: rng.between(0, 1) == 1,
            };
            let original: Vec<_> = (0..2 * EFFECTS.len()).map(copy).collect();
            let luck = rng.between(1, 100);
            let twin = |_| {
                let roll =
                    |&it: &Trial| Trial { is_blank: rng.between(1, one_in.into()) == 1, ..it };
                let trials: Vec<_> = original.iter().map(roll).collect();
                let own_luck =
                    if rng.between(1, 100) <= alike { luck } else { rng.between(1, 100) };
                let (winners, original_winners) =
                    (winners(&trials, own_luck), winners(&original, luck));
                Ok(Twin { is_played: true, winners, original_winners, trials })
            };
            tally.count(index, (0..per_match).map(twin).collect());
        }
        tally.report().worth
    }

    #[test]
    fn nineteen_intervals_in_twenty_hold_the_true_worth_and_are_not_needlessly_wide() {
        for (matches, per_match, one_in, alike) in
            [(40, 1, 6, 50), (40, 4, 6, 100), (100, 1, 2, 90)]
        {
            let runs = (0..150).flat_map(|seed| weigh(seed, matches, per_match, one_in, alike));
            let (mut all, mut covered, mut covered_by_half) = (0, 0, 0);
            for it in runs {
                let truth = f64::from(EFFECTS[it.name.parse::<usize>().unwrap()]) / 200.0;
                all += 1;
                covered += u32::from((it.low..=it.high).contains(&truth));
                covered_by_half += u32::from((it.worth - truth).abs() <= (it.high - it.low) / 4.0);
            }
            println!("{matches} by {per_match}: {covered} of {all}, and {covered_by_half} by half");
            assert!(all == 600 && covered >= 564, "{covered} of {all}");
            assert!(covered_by_half < 510, "{covered_by_half} of {all}");
        }
    }

    #[test]
    fn a_card_that_is_seldom_drawn_gets_no_worth() {
        assert_eq!(weigh(3, 8, 1, 6, 50), []);
    }
}
