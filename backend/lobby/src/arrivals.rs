//! Noticing that a crowd is coming to this node's queues.
//!
//! A crowd holds frames up, in the node and in any proxy before it, so a round trip that is measured
//! in one may say little about the player's link.

use std::{collections::VecDeque, time::Instant};

use parking_lot::Mutex;

use crate::limits::{CROWD_ARRIVALS, CROWD_WITHIN};

#[derive(Default)]
pub(crate) struct Arrivals(Mutex<State>);

#[derive(Default)]
struct State {
    /// The last [`CROWD_ARRIVALS`] at most, oldest first.
    latest: VecDeque<Instant>,
    crowded_at: Option<Instant>,
}

impl Arrivals {
    pub fn note(&self, now: Instant) {
        let mut state = self.0.lock();
        state.latest.push_back(now);
        if state.latest.len() == CROWD_ARRIVALS
            && state.latest.pop_front().is_some_and(|first| now <= first + CROWD_WITHIN)
        {
            state.crowded_at = Some(now);
        }
    }

    /// Whether there has been a crowd since just before this time.
    pub fn was_crowded_since(&self, time: Instant) -> bool {
        self.0.lock().crowded_at.is_some_and(|at| time <= at + CROWD_WITHIN)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_steady_trickle_is_no_crowd_and_a_burst_is_one_for_a_moment() {
        let (arrivals, mut now) = (Arrivals::default(), Instant::now());
        let began = now;
        for _ in 0..3 * CROWD_ARRIVALS {
            now += CROWD_WITHIN * 2 / CROWD_ARRIVALS as u32;
            arrivals.note(now);
        }
        assert!(!arrivals.was_crowded_since(began));

        (0..CROWD_ARRIVALS).for_each(|_| arrivals.note(now));
        assert!(arrivals.was_crowded_since(began));
        assert!(arrivals.was_crowded_since(now + CROWD_WITHIN));
        assert!(!arrivals.was_crowded_since(now + 2 * CROWD_WITHIN));
    }
}
