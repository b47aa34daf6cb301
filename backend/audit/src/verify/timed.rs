//! What a match's clock is timing between two steps.

use carom_referee::Ledger;
use carom_rules::{PerSeat, SeatSet};

/// A clock's share of `turn_ms` is in thousandths.
pub(super) const WHOLE_CLOCK: u32 = 1_000;

/// A window or a plain turn, and the choices that are open in it.
pub(super) struct Timed {
    pub turn: u32,
    pub acting: SeatSet,
    window: u32,
    window_share: u32,
    choices: PerSeat<Option<u32>>,
}

impl Timed {
    pub fn of(ledger: &Ledger) -> Self {
        let state = ledger.state();
        Self {
            turn: state.turn(),
            acting: state.seats().iter().filter(|&seat| state.acts(seat)).collect(),
            window: state.window(),
            window_share: state.clock_share(ledger.ruleset()),
            choices: PerSeat::from_fn(state.seats(), |seat| state.choice(seat)),
        }
    }

    pub fn is_choice(&self) -> bool {
        self.choices.values().any(Option::is_some)
    }

    pub fn clock_share(&self) -> u32 {
        if self.is_choice() { WHOLE_CLOCK } else { self.window_share }
    }

    /// The length of a whole clock for this.
    pub fn clock_ms(&self, turn_ms: u32) -> u32 {
        if self.is_choice() { turn_ms } else { self.window_ms(turn_ms) }
    }

    /// The length of a whole clock for the window itself.
    pub fn window_ms(&self, turn_ms: u32) -> u32 {
        let ms = (u64::from(turn_ms) * u64::from(self.window_share)).div_ceil(WHOLE_CLOCK.into());
        ms.try_into().unwrap_or(u32::MAX)
    }

    pub fn is_in_window_of(&self, other: &Self) -> bool {
        (self.turn, self.window) == (other.turn, other.window)
    }

    /// Whether this has a window or a choice that `last` did not have, and so gets a whole clock.
    pub fn is_new_after(&self, last: &Self) -> bool {
        let mut choices = self.choices.values().zip(last.choices.values());
        !self.is_in_window_of(last) || choices.any(|(now, last)| now.is_some() && now != last)
    }
}
