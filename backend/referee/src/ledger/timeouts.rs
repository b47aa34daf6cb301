//! Counting a seat's timeouts towards a forfeit.

use carom_log::payload::Limits;

use crate::window::WHOLE_CLOCK;

/// One clock that has run out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Timeout {
    pub turn: u32,
    /// The clock's share of `turn_ms`, in thousandths. It is 0 in a game with no phases, which
    /// counts only turns.
    pub share: u32,
}

/// The timeouts of a seat since it last showed that it is there.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TimeoutStreak {
    /// The turns that had any.
    turns: u32,
    last_turn: Option<u32>,
    /// The sum of their shares, none of which counts for more than a whole clock.
    shares: u64,
}

impl TimeoutStreak {
    pub fn with(self, timeout: Timeout) -> Self {
        Self {
            turns: self.turns + u32::from(self.last_turn != Some(timeout.turn)),
            last_turn: Some(timeout.turn),
            shares: self.shares + u64::from(timeout.share.min(WHOLE_CLOCK)),
        }
    }

    pub fn forfeits(self, limits: &Limits) -> bool {
        let most_shares = u64::from(limits.window_timeouts_to_forfeit) * u64::from(WHOLE_CLOCK);
        self.turns >= limits.timeouts_to_forfeit || (self.shares > 0 && self.shares >= most_shares)
    }
}
