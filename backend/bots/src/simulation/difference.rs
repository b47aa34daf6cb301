//! The difference between two rates or means that come from matches on the same seeds.

use serde::Serialize;

use super::estimate::rounded;

/// What one match adds to a row: a sum, such as of wins, and how many seats or teams it is over.
#[derive(Clone, Copy, Default)]
pub(super) struct Share {
    pub sum: u32,
    pub count: u32,
}

/// The new value less the old, with its interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Difference {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Difference {
    /// Whether chance does not explain it.
    pub fn is_found(self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }
}

/// Running sums over pairs of matches. Each pair gives four numbers: the old sum and count, and the new.
#[derive(Default)]
pub(super) struct PairedSums {
    totals: [u64; 4],
    products: [[u64; 4]; 4],
}

impl PairedSums {
    pub fn add(&mut self, [old, new]: [Share; 2]) {
        let numbers = [old.sum, old.count, new.sum, new.count].map(u64::from);
        for (at, number) in numbers.into_iter().enumerate() {
            self.totals[at] += number;
            for (product, other) in self.products[at].iter_mut().zip(numbers) {
                *product += number * other;
            }
        }
    }

    pub fn counts(&self) -> [u64; 2] {
        [self.totals[1], self.totals[3]]
    }

    /// The old and the new mean.
    pub fn means(&self) -> [Option<f64>; 2] {
        let mean = |sum: u64, count: u64| (count > 0).then(|| sum as f64 / count as f64);
        [mean(self.totals[0], self.totals[1]), mean(self.totals[2], self.totals[3])]
    }

    /// The interval reaches `z` standard errors to each side. `None` unless both sides have a mean.
    pub fn difference(&self, z: f64) -> Option<Difference> {
        let [Some(old), Some(new)] = self.means() else { return None };
        let [old_count, new_count] = self.counts().map(|count| count as f64);
        // How far each of a pair's four numbers moves the difference (the delta method).
        let slopes = [-1.0 / old_count, old / old_count, 1.0 / new_count, -new / new_count];
        let mut variance = 0.0;
        for (products, slope) in self.products.iter().zip(slopes) {
            for (&product, other) in products.iter().zip(slopes) {
                variance += slope * other * product as f64;
            }
        }
        // As in Wilson's interval, this term keeps a few matches that all went one way from being proof.
        let few = z * z / 4.0 * (old_count.powi(-2) + new_count.powi(-2));
        let (value, margin) = (new - old, z * (variance.max(0.0) + few).sqrt());
        let [value, low, high] = [value, value - margin, value + margin].map(rounded);
        Some(Difference { value, low, high })
    }
}

/// A number of standard deviations that a normal value exceeds, to either side, with at most this chance.
/// It solves Mills' bound for the tail, and is under 2% too large for chances below 0.01.
pub(super) fn deviations_for(chance: f64) -> f64 {
    let tail = chance / 2.0 * std::f64::consts::TAU.sqrt();
    (0..20).fold(3.0, |z: f64, _| (-2.0 * (tail * z).ln()).sqrt())
}

#[cfg(test)]
mod tests {
    use super::{super::estimate::Z, *};
    use crate::rng::BotRng;

    #[test]
    fn deviations_are_just_over_those_of_the_normal_table() {
        for (chance, exact) in [(0.01, 2.5758), (0.001, 3.2905), (0.000_001, 4.8916)] {
            let z = deviations_for(chance);
            assert!((exact..exact * 1.02).contains(&z), "{z} for {chance}");
        }
    }

    #[test]
    fn nineteen_intervals_in_twenty_hold_the_true_difference_and_pairing_narrows_them() {
        let run = |seed, alike| {
            let (mut rng, mut sums) = (BotRng::new(seed), PairedSums::default());
            for _ in 0..120 {
                let mut luck = || (rng.between(0, 2) as u32, rng.between(1, 100));
                let (old, own) = (luck(), luck());
                let new = if rng.between(1, 100) <= alike { old } else { own };
                let share =
                    |(count, luck), chance| Share { sum: count * u32::from(luck <= chance), count };
                sums.add([share(old, 40), share(new, 47)]);
            }
            sums.difference(Z).unwrap()
        };
        let widths = [0, 90].map(|alike| {
            let runs: Vec<_> = (0..400).map(|seed| run(seed, alike)).collect();
            let covered = runs.iter().filter(|it| (it.low..=it.high).contains(&0.07)).count();
            assert!((372..=396).contains(&covered), "{covered} of 400");
            runs.iter().map(|it| it.high - it.low).sum::<f64>()
        });
        assert!(widths[1] < widths[0] * 0.6, "{widths:?}");
    }

    #[test]
    fn a_few_matches_that_all_turned_prove_nothing() {
        let turned = |matches| {
            let mut sums = PairedSums::default();
            (0..matches).for_each(|_| sums.add([0, 1].map(|sum| Share { sum, count: 1 })));
            sums.difference(deviations_for(0.001)).unwrap().is_found()
        };
        assert_eq!([turned(5), turned(12)], [false, true]);
    }
}
