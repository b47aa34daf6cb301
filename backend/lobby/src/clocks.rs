//! The clocks that a match may have.

use carom_log::payload::Clocks;
use carom_protocol as wire;

use crate::{
    error::LobbyError,
    limits::{MAX_CLOCK_MS, MIN_TURN_MS},
};

/// Checks the clocks that were asked for, and fills in the others.
pub(crate) fn check_clocks(asked: wire::Clocks) -> Result<Clocks, LobbyError> {
    let pick = |name: &str, asked: Option<u32>, standard: u32, least: u32| match asked
        .unwrap_or(standard)
    {
        ms if (least..=MAX_CLOCK_MS).contains(&ms) => Ok(ms),
        ms => Err(LobbyError::BadField(format!(
            "{name} is {ms}, and must be from {least} to {MAX_CLOCK_MS}."
        ))),
    };
    let standard = Clocks::STANDARD;
    let least_turn_ms = if asked.turn_ms == Some(0) { 0 } else { MIN_TURN_MS };
    Ok(Clocks {
        turn_ms: pick("turn_ms", asked.turn_ms, standard.turn_ms, least_turn_ms)?,
        reserve_ms: pick("reserve_ms", asked.reserve_ms, standard.reserve_ms, 0)?,
        ready_ms: pick("ready_ms", asked.ready_ms, standard.ready_ms, MIN_TURN_MS)?,
        grace_ms: pick("grace_ms", asked.grace_ms, standard.grace_ms, MIN_TURN_MS)?,
        ..standard
    })
}
