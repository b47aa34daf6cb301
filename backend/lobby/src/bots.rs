//! Which bots a match may have.

use carom_bots::Bot;
use carom_rules::Engine;

use crate::{engine_version, error::LobbyError, seating::SCRIPTED};

/// The bots that every engine version has.
const FIRST_BOTS: [&str; 3] = ["random", "lookahead", SCRIPTED];

pub(crate) fn check_name(name: &str, scenario: Option<&str>) -> Result<(), LobbyError> {
    Bot::named(name, 0, scenario).map(drop).ok_or_else(|| {
        LobbyError::BadField(format!(
            "There is no bot {name:?}; there are: {} and, in a scenario, {SCRIPTED}.",
            names()
        ))
    })
}

/// The bots that need no scenario, for a message.
pub(crate) fn names() -> String {
    Bot::NAMES.join(", ")
}

/// Whether the bot has to wait for `carom upgrade`.
pub(crate) fn is_later(name: &str) -> bool {
    !FIRST_BOTS.contains(&name)
}

/// Refuses a bot that a node of an older release could not play for.
pub(crate) fn check_version(name: &str, database: u32) -> Result<(), LobbyError> {
    if is_later(name) {
        engine_version::check_switch(
            database,
            Engine::has_search_bots,
            &format!("The bot {name:?}"),
        )?;
    }
    Ok(())
}
