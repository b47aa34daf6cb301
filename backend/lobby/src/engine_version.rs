//! Refusing what the database's engine version does not allow yet.
//!
//! Until `carom upgrade`, an older release must be able to take the database back, so nothing may
//! be stored that it would mishandle.

use carom_log::payload::Pace;
use carom_rules::Engine;
use carom_store::Store;

use crate::error::VersionError;

/// The first engine version that has slow matches.
const SLOW_PACE_SINCE: u32 = 2;

/// Fails unless the database is at engine version `needed` or later. `what` begins the error's
/// sentence, as in "A party".
///
/// The version is read each time, so an upgrade counts on every node at once, and so does a
/// failover to a replica that the upgrade had not reached.
pub(crate) async fn require(store: &Store, needed: u32, what: &str) -> Result<(), VersionError> {
    if needed <= 1 {
        return Ok(());
    }
    let database =
        store.engine_version().await.map_err(|error| VersionError::Database(error.to_string()))?;
    check(database, needed, what)
}

/// The same for a caller that has just read the version of the `database`.
pub(crate) fn check(database: u32, needed: u32, what: &str) -> Result<(), VersionError> {
    if database < needed {
        return Err(VersionError::UpgradeNeeded { what: what.to_owned(), needed, database });
    }
    Ok(())
}

pub(crate) fn check_pace(database: u32, pace: Pace) -> Result<(), VersionError> {
    match pace {
        Pace::Live => Ok(()),
        Pace::Slow => check(database, SLOW_PACE_SINCE, "A slow match"),
    }
}

/// An empty name asks for no format.
pub(crate) fn check_format(database: u32, name: &str) -> Result<(), VersionError> {
    if name.is_empty() { Ok(()) } else { check_switch(database, Engine::has_formats, "A format") }
}

/// Fails unless the `database` has reached the first version that has this switch.
pub(crate) fn check_switch(
    database: u32,
    switch: fn(Engine) -> bool,
    what: &str,
) -> Result<(), VersionError> {
    let first = Engine::all().find(|&engine| switch(engine)).unwrap_or(Engine::LATEST);
    check(database, first.version(), what)
}
