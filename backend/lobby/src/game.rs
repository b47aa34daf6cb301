//! A game as one match plays it: a version of its ruleset, and one of that version's formats.

use std::sync::Arc;

use carom_rules::{Format, Ruleset};

use crate::{engine_version, error::LobbyError};

#[derive(Clone)]
pub(crate) struct Game {
    pub ruleset: Arc<Ruleset>,
    pub format: Format,
}

impl Game {
    /// An empty `format` means the ruleset's default. `database` is the database's engine version.
    pub fn new(ruleset: Arc<Ruleset>, format: &str, database: u32) -> Result<Self, LobbyError> {
        engine_version::check_format(database, format)?;
        let format = ruleset.format(format).map_err(LobbyError::NoSuchFormat)?;
        Ok(Self { ruleset, format })
    }

    /// What a waiting match keeps, so that a new default format cannot change it.
    pub fn format_name(&self) -> String {
        self.ruleset.format_name(self.format).to_owned()
    }
}
