//! The ruleset that a match pins.

use std::sync::Arc;

use carom_log::{MatchRecord, ReplayFile};
use carom_referee::{Replay, read_start};
use carom_rules::Ruleset;

use crate::{Failure, Flaw};

/// A match's loaded ruleset, or why it cannot be loaded. It can be reused for other matches with
/// the same hash.
pub type Pinned = Result<Arc<Ruleset>, Flaw>;

/// A match, with whatever is stored as its ruleset.
pub struct Stored {
    pub record: MatchRecord,
    pub ruleset: Option<Vec<u8>>,
}

impl Stored {
    pub fn pinned(&self) -> Pinned {
        load_ruleset(&pinned_hash(&self.record), self.ruleset.clone())
    }
}

impl From<ReplayFile> for Stored {
    fn from(file: ReplayFile) -> Self {
        Self { record: file.record, ruleset: Some(file.ruleset) }
    }
}

/// The hash to look the ruleset up by: the one in the start entry, or the one in the match's row if
/// the log has no readable start entry.
pub fn pinned_hash(record: &MatchRecord) -> Vec<u8> {
    read_start(&record.entries)
        .map_or_else(|_| record.summary.ruleset_hash.clone(), |start| start.ruleset_hash)
}

/// Checks and loads the bytes, if any, that are stored under `hash`.
pub fn load_ruleset(hash: &[u8], stored: Option<Vec<u8>>) -> Pinned {
    let bytes = stored.ok_or_else(|| Flaw::RulesetMissing(hex::encode(hash)))?;
    if blake3::hash(&bytes) != *hash {
        return Err(Flaw::RulesetChanged(hex::encode(hash)));
    }
    Ruleset::load(bytes).map(Arc::new).map_err(|error| Flaw::RulesetUnusable(error.to_string()))
}

/// A replay that has applied only the match's first entry.
pub(crate) fn start_replay(record: &MatchRecord, ruleset: &Pinned) -> Result<Replay, Failure> {
    let match_id = record.summary.match_id;
    // The start entry is checked before the ruleset, because a damaged start entry also makes the
    // ruleset look missing, and the report should name the cause.
    read_start(&record.entries).map_err(|bad| Failure::of(match_id, bad))?;
    let ruleset = ruleset.clone().map_err(|flaw| Failure { match_id, seq: 1, flaw })?;
    Replay::start(ruleset, &record.entries).map_err(|bad| Failure::of(match_id, bad))
}
