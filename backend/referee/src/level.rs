//! Turning away a client that knows too little of the protocol for a game.

use carom_protocol::Level;
use carom_rules::Ruleset;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "The game {game:?} needs a client of protocol level {needed}, and this one has level {level}. Update its SDK."
)]
pub struct LevelTooLow {
    game: String,
    needed: Level,
    level: Level,
}

/// Whether a client of this level can show the game and make its plays.
pub fn check_level(ruleset: &Ruleset, level: Level) -> Result<(), LevelTooLow> {
    let needed = Level::needed_for(ruleset.catalogue());
    if level < needed {
        return Err(LevelTooLow { game: ruleset.name().to_owned(), needed, level });
    }
    Ok(())
}
