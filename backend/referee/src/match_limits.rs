//! The limits that a match pins when it is made, because its audit depends on them. A later release
//! may change those of new matches, and old logs still verify.

use carom_log::payload::{Clocks, Limits, Pace, Start};
use carom_protocol::{CommandAction, command_action::Kind};
use carom_rules::{Engine, Ruleset, State, limits::USUAL_MAX_PLAYS};

use crate::{
    Fault,
    limits::{
        BOTS_ALONE_MS, COMMANDS_PER_PLAY, MAX_COMMANDS_PER_LONG_MATCH, MAX_COMMANDS_PER_MATCH,
        MAX_COMMANDS_PER_WINDOW, MAX_IDLE_MS, MAX_MATCH_MS, MIN_RESUMED_TURN_MS,
        SLOW_RESUMED_SHARE, TIMEOUTS_TO_FORFEIT, WINDOW_TIMEOUTS_TO_FORFEIT,
    },
};

/// The limits of a match whose start entry holds none. They never change.
const UNLOGGED: Limits = Limits {
    timeouts_to_forfeit: 3,
    min_resumed_turn_ms: 3_000,
    max_commands_per_match: 8_192,
    max_match_ms: 86_400_000,
    max_commands_per_window: 128,
    // Such a match has no phases.
    window_timeouts_to_forfeit: 0,
    bots_alone_ms: 0,
};

/// The `limits` of a new start entry that pins these.
pub fn start_limits(
    engine_version: u32,
    ruleset: &Ruleset,
    pace: Pace,
    clocks: &Clocks,
) -> Option<Limits> {
    let (min_resumed_turn_ms, max_match_ms) = match pace {
        Pace::Live => (MIN_RESUMED_TURN_MS, MAX_MATCH_MS),
        Pace::Slow => (MIN_RESUMED_TURN_MS.max(clocks.turn_ms / SLOW_RESUMED_SHARE), MAX_IDLE_MS),
    };
    let plays = ruleset.max_plays();
    Engine::new(engine_version).is_some_and(Engine::logs_limits).then_some(Limits {
        timeouts_to_forfeit: TIMEOUTS_TO_FORFEIT,
        min_resumed_turn_ms,
        max_commands_per_match: if plays > USUAL_MAX_PLAYS {
            MAX_COMMANDS_PER_LONG_MATCH
        } else {
            MAX_COMMANDS_PER_MATCH
        },
        max_match_ms,
        max_commands_per_window: MAX_COMMANDS_PER_WINDOW.max(plays * COMMANDS_PER_PLAY),
        window_timeouts_to_forfeit: WINDOW_TIMEOUTS_TO_FORFEIT,
        bots_alone_ms: if ruleset.has_seatings() { BOTS_ALONE_MS } else { 0 },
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
            && limits.max_commands_per_window > 0
            && limits.window_timeouts_to_forfeit > 0
    };
    let missing = || Fault::Setup("its start entry lacks the limits that its version needs".into());
    start.limits.filter(are_set).ok_or_else(missing)
}

/// Whether a command counts towards its seat's limit for the match. The ruleset, and not the seat,
/// decides how many windows there are to pass in.
pub(crate) fn counts_towards_limit(state: &State, action: &CommandAction, accepted: bool) -> bool {
    !(state.has_phases() && accepted && matches!(action.kind, Some(Kind::EndTurn(_))))
}
