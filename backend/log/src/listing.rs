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
}
