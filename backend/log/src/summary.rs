//! A match's row in the `matches` table, which an audit checks against the match's log.

use carom_protocol as wire;
use uuid::Uuid;

use crate::Head;

#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    pub match_id: Uuid,
    pub head: Head,
    pub ruleset: String,
    pub ruleset_hash: Vec<u8>,
    pub engine_version: u32,
    pub queue: Option<String>,
    pub started_at: i64,
    pub ended_at: Option<i64>,
    /// Present if the row has a winner or a reason.
    pub outcome: Option<wire::Outcome>,
}
