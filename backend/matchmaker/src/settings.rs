//! What an operator writes for a queue's pairing, and the [`Policy`] that it gives at each pace.

use serde::Deserialize;

use crate::Policy;
use crate::limits::{MAX_LATENCY_MS, MAX_SLOW_WAIT_MS, MAX_WAIT_MS, MAX_WEIGHT, MIN_PARTY_WAIT_MS};

/// The keys of [`Policy`]. One that is left out takes the default of the queue's pace.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PolicySettings {
    latency_ms: Option<u32>,
    latency_ceiling_ms: Option<u32>,
    latency_widens_over_ms: Option<u32>,
    strict: Option<bool>,
    place_widens_every_ms: Option<u32>,
    gap: Option<f64>,
    gap_per_second: Option<f64>,
    rating_weight: Option<f64>,
    completion_weight: Option<f64>,
    latency_weight: Option<f64>,
    patience_ms: Option<u32>,
    bot_after_ms: Option<u32>,
    party_wait_ms: Option<u32>,
}

/// A setting that cannot be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PolicyError {
    /// A figure is too low or too high.
    #[error("`{key}` is {value}, but must be from {min} to {max}")]
    #[allow(missing_docs, reason = "the message says what each field is")]
    OutOfRange { key: &'static str, value: f64, min: f64, max: f64 },
    /// A slow queue has a key that needs a socket.
    #[error("`{0}` is only for a live queue, whose players wait on a socket")]
    LiveOnly(&'static str),
}

impl PolicySettings {
    /// The policy of a live queue.
    pub fn live(&self) -> Policy {
        self.over(Policy::default())
    }

    /// The policy of a slow queue, whose tickets all have a round trip of 0.
    pub fn slow(&self) -> Policy {
        self.over(Policy {
            latency_weight: 0.0,
            place_widens_every_ms: 60_000,
            gap_per_second: 0.2,
            patience_ms: 3_600_000,
            ..Policy::default()
        })
    }

    /// Names the first setting that a live queue cannot have.
    pub fn check_live(&self) -> Result<(), PolicyError> {
        check_ranges(&self.live(), MAX_WAIT_MS)
    }

    /// Names the first setting that a slow queue cannot have.
    pub fn check_slow(&self) -> Result<(), PolicyError> {
        let live_only = [
            ("latency_ms", self.latency_ms.is_some()),
            ("latency_ceiling_ms", self.latency_ceiling_ms.is_some()),
            ("latency_widens_over_ms", self.latency_widens_over_ms.is_some()),
            ("strict", self.strict.is_some()),
            ("latency_weight", self.latency_weight.is_some()),
            ("party_wait_ms", self.party_wait_ms.is_some()),
        ];
        match live_only.into_iter().find(|&(_, is_set)| is_set) {
            Some((key, _)) => Err(PolicyError::LiveOnly(key)),
            None => check_ranges(&self.slow(), MAX_SLOW_WAIT_MS),
        }
    }

    fn over(&self, base: Policy) -> Policy {
        Policy {
            latency_ms: self.latency_ms.unwrap_or(base.latency_ms),
            latency_ceiling_ms: self.latency_ceiling_ms.unwrap_or(base.latency_ceiling_ms),
            latency_widens_over_ms: self
                .latency_widens_over_ms
                .unwrap_or(base.latency_widens_over_ms),
            strict: self.strict.unwrap_or(base.strict),
            place_widens_every_ms: self.place_widens_every_ms.unwrap_or(base.place_widens_every_ms),
            gap: self.gap.unwrap_or(base.gap),
            gap_per_second: self.gap_per_second.unwrap_or(base.gap_per_second),
            rating_weight: self.rating_weight.unwrap_or(base.rating_weight),
            completion_weight: self.completion_weight.unwrap_or(base.completion_weight),
            latency_weight: self.latency_weight.unwrap_or(base.latency_weight),
            patience_ms: self.patience_ms.unwrap_or(base.patience_ms),
            bot_after_ms: self.bot_after_ms.or(base.bot_after_ms),
            party_wait_ms: self.party_wait_ms.unwrap_or(base.party_wait_ms),
        }
    }
}

fn check_ranges(policy: &Policy, longest_wait_ms: u32) -> Result<(), PolicyError> {
    let whole = |key, value: u32, min: u32, max: u32| (key, value.into(), min.into(), max.into());
    let wait = |key, value| whole(key, value, 0, longest_wait_ms);
    let weight = |key, value| (key, value, 0.0, MAX_WEIGHT);
    let ranges: [(&'static str, f64, f64, f64); _] = [
        whole("latency_ms", policy.latency_ms, 1, MAX_LATENCY_MS),
        whole("latency_ceiling_ms", policy.ceiling_ms(), policy.latency_ms, MAX_LATENCY_MS),
        wait("latency_widens_over_ms", policy.latency_widens_over_ms),
        wait("place_widens_every_ms", policy.place_widens_every_ms),
        wait("patience_ms", policy.patience_ms),
        wait("bot_after_ms", policy.bot_after_ms.unwrap_or(0)),
        whole("party_wait_ms", policy.party_wait_ms, MIN_PARTY_WAIT_MS, longest_wait_ms),
        weight("gap", policy.gap),
        weight("gap_per_second", policy.gap_per_second),
        weight("rating_weight", policy.rating_weight),
        weight("completion_weight", policy.completion_weight),
        weight("latency_weight", policy.latency_weight),
    ];
    match ranges.into_iter().find(|&(_, value, min, max)| !(min..=max).contains(&value)) {
        Some((key, value, min, max)) => Err(PolicyError::OutOfRange { key, value, min, max }),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Ticket, pair, tests::rated};

    fn read(settings: &str) -> PolicySettings {
        toml::from_str(settings).unwrap()
    }

    fn complaint(settings: &str) -> String {
        match toml::from_str::<PolicySettings>(settings) {
            Ok(settings) => settings.check_live().unwrap_err().to_string(),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn settings_name_only_what_differs_from_the_defaults() {
        let settings = read("strict = true\nlatency_ms = 300\ngap = 50");

        assert_eq!(
            settings.live(),
            Policy { strict: true, latency_ms: 300, gap: 50.0, ..Policy::default() }
        );
        assert_eq!(settings.check_live(), Ok(()));
        assert_eq!((read("").check_live(), read("").check_slow()), (Ok(()), Ok(())));
    }

    #[test]
    fn a_bad_setting_is_named() {
        assert_eq!(
            complaint("latency_ms = 300"),
            "`latency_ceiling_ms` is 240, but must be from 300 to 10000"
        );
        assert!(complaint("rating_weight = nan").starts_with("`rating_weight` is NaN"));
        assert!(complaint("gap = -1").starts_with("`gap` is -1"));
        assert!(complaint("bot_after_ms = 4000000").starts_with("`bot_after_ms`"));
        assert!(complaint("party_wait_ms = 0").starts_with("`party_wait_ms` is 0"));
        assert!(complaint("stritc = true").contains("unknown field `stritc`"));
    }

    #[test]
    fn a_slow_queue_takes_waits_of_days_and_no_key_about_latency() {
        assert_eq!(read("bot_after_ms = 604800000").check_slow(), Ok(()));
        let complaint = |settings| read(settings).check_slow().unwrap_err().to_string();
        assert!(complaint("patience_ms = 604800001").ends_with("from 0 to 604800000"));
        assert!(complaint("strict = false").starts_with("`strict` is only for a live queue"));
    }

    #[test]
    fn a_slow_queue_widens_over_minutes_and_takes_anyone_after_an_hour() {
        let minutes_until_paired = |rating| {
            let tickets = [rated(1, 1500.0), rated(2, rating)].map(|it| Ticket { rtt_ms: 0, ..it });
            (0..100)
                .find(|minute| !pair(&read("").slow(), &tickets, minute * 60_000).pairs.is_empty())
        };
        assert_eq!([1600.0, 1795.0, 3000.0].map(minutes_until_paired), [0, 17, 60].map(Some));
    }
}
