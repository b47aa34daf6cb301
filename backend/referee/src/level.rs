//! Turning away a client that knows too little of the protocol for a match.

use carom_log::payload::Pace;
use carom_protocol::Level;
use carom_rules::Ruleset;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{what} needs a client of protocol level {needed}, and this one has level {level}. Update its SDK."
)]
pub struct LevelTooLow {
    what: String,
    needed: Level,
    level: Level,
}

/// Whether a client of this level can show the game and make its plays, at this pace.
pub fn check_level(ruleset: &Ruleset, pace: Pace, level: Level) -> Result<(), LevelTooLow> {
    let needed = Level::needed_for(ruleset.catalogue());
    if level < needed {
        return Err(LevelTooLow { what: format!("The game {:?}", ruleset.name()), needed, level });
    }
    if pace == Pace::Slow && level < Level::FOR_SLOW_PACE {
        let what = "A slow match".into();
        return Err(LevelTooLow { what, needed: Level::FOR_SLOW_PACE, level });
    }
    Ok(())
}
