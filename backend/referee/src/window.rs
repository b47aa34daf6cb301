//! What a match times and orders as one: a window or, in a game with no phases, a whole turn.

use carom_rules::{Ruleset, State};

/// The share of a clock that lasts all of `turn_ms`.
pub(crate) const WHOLE_CLOCK: u32 = 1_000;

/// A change of this starts a new clock, new allowances and a new count of commands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WindowKey {
    turn: u32,
    /// 0 in a game with no phases.
    window: u32,
}

impl WindowKey {
    pub fn of(state: &State) -> Self {
        Self { turn: state.turn(), window: state.window() }
    }
}

/// The length of the open window's clock, in a match whose clock is `turn_ms`.
pub(crate) fn window_ms(rules: &Ruleset, state: &State, turn_ms: u32) -> u32 {
    let scaled = u64::from(turn_ms) * u64::from(state.clock_share(rules));
    scaled.div_ceil(WHOLE_CLOCK.into()).try_into().unwrap_or(u32::MAX)
}
