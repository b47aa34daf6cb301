//! What a list of matches shows of each one.

use crate::Summary;

/// A match's row, start entry and players' names: enough to describe it without reading its log.
#[derive(Clone, Debug)]
pub struct MatchListing {
    pub summary: Summary,
    /// The payload of the start entry; empty if that entry is missing.
    pub start: Vec<u8>,
    /// The name of each seat's player; empty for a bot, or for a player who was erased.
    pub names: Vec<String>,
    /// Present while a slow match goes on.
    pub wait: Option<SlowWait>,
}

/// Whose move it is in a slow match, and by when.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SlowWait {
    pub awaited: Vec<u32>,
    /// With every recorded outage given back. It is 0 if the match has no clock.
    pub deadline: i64,
}
