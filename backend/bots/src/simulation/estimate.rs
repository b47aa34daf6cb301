//! Rates and means, each with the range in which the true value lies with 95% confidence.

use serde::Serialize;

/// The normal distribution's 97.5th percentile.
pub(super) const Z: f64 = 1.959_964;

/// A win rate with Wilson's interval, which stays sound for few matches and for rates near 0 or 1.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Rate {
    pub name: String,
    pub matches: u64,
    pub wins: u64,
    pub win_rate: f64,
    pub low: f64,
    pub high: f64,
}

impl Rate {
    pub fn new(name: impl Into<String>, wins: u64, matches: u64) -> Self {
        let (won, all) = (wins as f64, matches as f64);
        let win_rate = won / all.max(1.0);
        let variance = won * (1.0 - win_rate);
        let centre = (won + Z * Z / 2.0) / (all + Z * Z);
        let margin = Z * (variance + Z * Z / 4.0).sqrt() / (all + Z * Z);
        let (low, high) = (rounded((centre - margin).max(0.0)), rounded(centre + margin));
        Self { name: name.into(), matches, wins, win_rate: rounded(win_rate), low, high }
    }
}

/// Running sums for a mean. They are whole numbers, so the order of adding cannot change them.
#[derive(Default)]
pub struct Samples {
    count: u64,
    sum: u128,
    squares: u128,
    range: Option<(u32, u32)>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Mean {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
    pub min: u32,
    pub max: u32,
}

impl Samples {
    pub fn add(&mut self, sample: u32) {
        self.count += 1;
        self.sum += u128::from(sample);
        self.squares += u128::from(sample).pow(2);
        let (min, max) = self.range.unwrap_or((sample, sample));
        self.range = Some((min.min(sample), max.max(sample)));
    }

    pub fn mean(&self) -> Option<Mean> {
        let ((min, max), count) = (self.range?, self.count as f64);
        let mean = self.sum as f64 / count;
        let spread = (u128::from(self.count) * self.squares - self.sum.pow(2)) as f64;
        let margin = Z * (spread / (count - 1.0).max(1.0)).sqrt() / count;
        let [mean, low, high] = [mean, (mean - margin).max(0.0), mean + margin].map(rounded);
        Some(Mean { mean, low, high, min, max })
    }
}

pub(super) fn rounded(number: f64) -> f64 {
    // Adding 0 turns -0 into 0.
    (number * 10_000.0).round() / 10_000.0 + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_agree_with_values_worked_out_elsewhere() {
        let interval = |wins, matches| {
            let rate = Rate::new("", wins, matches);
            (rate.low, rate.high)
        };
        assert_eq!(interval(81, 263), (0.2553, 0.3662));
        assert_eq!(interval(0, 20), (0.0, 0.1611));
        assert_eq!(interval(1, 29), (0.0061, 0.1718));
        assert_eq!(interval(0, 0), (0.0, 1.0));

        let mut samples = Samples::default();
        assert_eq!(samples.mean(), None);
        [2, 4, 4, 4, 5, 5, 7, 9].into_iter().for_each(|sample| samples.add(sample));
        assert_eq!(
            samples.mean(),
            Some(Mean { mean: 5.0, low: 3.5184, high: 6.4816, min: 2, max: 9 })
        );
    }
}
