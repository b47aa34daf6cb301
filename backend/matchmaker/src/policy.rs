//! How a queue pairs, and how wide each filter is after a wait.

use crate::Place;

/// How a queue pairs. The default is a live queue's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Policy {
    /// The slowest round trip that is paired at once.
    pub latency_ms: u32,
    /// The slowest round trip that is ever paired.
    pub latency_ceiling_ms: u32,
    /// The wait over which the one widens to the other.
    pub latency_widens_over_ms: u32,
    /// Makes `latency_ms` the ceiling.
    pub strict: bool,
    /// The wait for each step from network to country to continent to the world.
    pub place_widens_every_ms: u32,
    /// The largest history gap that is paired at once, in rating points.
    pub gap: f64,
    /// How much that grows in each second of waiting.
    pub gap_per_second: f64,
    /// What a point of rating between two players adds to their gap.
    pub rating_weight: f64,
    /// What a percentage point between their shares of completed matches adds.
    pub completion_weight: f64,
    /// What a millisecond between their usual round trips adds.
    pub latency_weight: f64,
    /// After this wait a player takes anyone under the ceiling.
    pub patience_ms: u32,
    /// After this wait a player who finds nobody gets a bot. By default, never.
    pub bot_after_ms: Option<u32>,
    /// A member whose party is not whole after this wait is told so, and leaves the queue.
    pub party_wait_ms: u32,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            latency_ms: 80,
            // Up to here, the order of commands does not depend on who has the faster link.
            latency_ceiling_ms: 240,
            latency_widens_over_ms: 16_000,
            strict: false,
            place_widens_every_ms: 2_000,
            gap: 100.0,
            gap_per_second: 25.0,
            rating_weight: 1.0,
            completion_weight: 2.0,
            latency_weight: 4.0,
            patience_ms: 30_000,
            bot_after_ms: None,
            party_wait_ms: 120_000,
        }
    }
}

/// Why a player cannot wait in a queue, in words for that player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("your round trip is {rtt_ms} ms, and this queue allows at most {ceiling_ms} ms")]
pub struct TooSlow {
    /// What the server measured.
    pub rtt_ms: u32,
    /// The most that the queue ever allows.
    pub ceiling_ms: u32,
}

impl Policy {
    /// Whether a player with this round trip could ever be paired.
    pub fn admit(&self, rtt_ms: u32) -> Result<(), TooSlow> {
        let ceiling_ms = self.ceiling_ms();
        if rtt_ms <= ceiling_ms { Ok(()) } else { Err(TooSlow { rtt_ms, ceiling_ms }) }
    }

    /// The slowest round trip, their own or an opponent's, that a player accepts after a wait.
    pub fn latency_limit_ms(&self, waited_ms: u32) -> u32 {
        if waited_ms >= self.latency_widens_over_ms.min(self.patience_ms) {
            return self.ceiling_ms();
        }
        let room = u64::from(self.ceiling_ms().saturating_sub(self.latency_ms));
        let widened = room * u64::from(waited_ms) / u64::from(self.latency_widens_over_ms);
        self.latency_ms + widened as u32
    }

    /// How many times a player's place has widened after a wait.
    pub(crate) fn place_steps(&self, waited_ms: u32) -> usize {
        waited_ms.checked_div(self.place_widens_every_ms).map_or(Place::SCOPES, |n| n as usize)
    }

    /// The largest history gap that a player accepts after a wait.
    pub(crate) fn gap_limit(&self, waited_ms: u32) -> f64 {
        self.gap + self.gap_per_second * f64::from(waited_ms) / 1_000.0
    }

    pub(crate) fn ceiling_ms(&self) -> u32 {
        if self.strict { self.latency_ms } else { self.latency_ceiling_ms }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_latency_limit_widens_evenly_to_the_ceiling_unless_strict() {
        let limits =
            |policy: Policy| [0, 8_000, 16_000, u32::MAX].map(|ms| policy.latency_limit_ms(ms));

        assert_eq!(limits(Policy::default()), [80, 160, 240, 240]);
        assert_eq!(limits(Policy { strict: true, ..Policy::default() }), [80; 4]);
        assert_eq!(limits(Policy { latency_widens_over_ms: 0, ..Policy::default() }), [240; 4]);
    }
}
