//! The limits that a match pins when it is made, because its audit depends on them. A later release
//! may change those of new matches, and old logs still verify.

use carom_log::payload::{Limits, Start};
use carom_rules::Engine;

use crate::{
    Fault,
    limits::{MAX_COMMANDS_PER_MATCH, MAX_MATCH_MS, MIN_RESUMED_TURN_MS, TIMEOUTS_TO_FORFEIT},
};

/// The limits of a match whose start entry holds none. They never change.
const UNLOGGED: Limits = Limits {
    timeouts_to_forfeit: 3,
    min_resumed_turn_ms: 3_000,
    max_commands_per_match: 8_192,
    max_match_ms: 86_400_000,
};

/// The `limits` of a new start entry that pins `engine_version`.
pub fn start_limits(engine_version: u32) -> Option<Limits> {
    Engine::new(engine_version).is_some_and(Engine::logs_limits).then_some(Limits {
        timeouts_to_forfeit: TIMEOUTS_TO_FORFEIT,
        min_resumed_turn_ms: MIN_RESUMED_TURN_MS,
        max_commands_per_match: MAX_COMMANDS_PER_MATCH,
        max_match_ms: MAX_MATCH_MS,
    })
}

/// The limits that hold in the match that began with `start`.
pub(crate) fn limits_of(start: &Start, engine: Engine) -> Result<Limits, Fault> {
    if !engine.logs_limits() {
        return Ok(UNLOGGED);
    }
    let are_set = |limits: &Limits| {
        limits.timeouts_to_forfeit > 0
            && limits.max_commands_per_match > 0
            && limits.max_match_ms > 0
    };
    let missing = || Fault::Setup("its start entry lacks the limits that its version needs".into());
    start.limits.filter(are_set).ok_or_else(missing)
}
