//! Turning a match's stored log into a referee.

use std::sync::Arc;

use carom_log::{Entry, SlowRecord};
use carom_referee::{Host, Referee, read_start};
use carom_rules::{Meter, Ruleset};
use uuid::Uuid;

/// The driver reads the match's entries, finds the ruleset that [`Self::ruleset_hash`] names, and
/// gives both to [`Self::open`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Load {
    pub match_id: Uuid,
    pub purpose: LoadPurpose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoadPurpose {
    /// This node owns the match, and will play it on.
    Play,
    /// This node owns the match, which has used up its strikes.
    Abort,
    /// The match has ended. It needs no owner, since nothing more is written to it.
    ShowEnded,
}

/// What the driver reads for a load besides the log.
#[derive(Clone, Debug, Default)]
pub struct LoadFacts {
    /// When the database last failed over, if it ever has.
    pub timeline_changed_at: Option<i64>,
    /// The default, for a live match.
    pub slow: SlowRecord,
}

pub struct LoadedMatch {
    pub(crate) referee: Box<Referee>,
    pub(crate) entry_count: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LoadError {
    /// The database did not answer, for this reason. Trying again may help.
    Database(String),
    /// Why the log does not replay on this node. Trying again here would not help.
    DoesNotReplay(String),
    /// Why only a later release can run the match. That is nobody's fault.
    TooNew(String),
    /// The match has ended, and its log has no end entry.
    ForceAborted,
}

impl LoadedMatch {
    /// See [`Referee::switch_clock`].
    pub fn switch_clock(&mut self, behind_ms: i64) {
        self.referee.switch_clock(behind_ms);
    }
}

impl Load {
    pub fn ruleset_hash(self, entries: &[Entry]) -> Result<Vec<u8>, LoadError> {
        if self.purpose == LoadPurpose::ShowEnded && entries.last().and_then(Entry::end).is_none() {
            return Err(LoadError::ForceAborted);
        }
        let start = read_start(entries).map_err(|bad| LoadError::DoesNotReplay(bad.to_string()))?;
        Ok(start.ruleset_hash)
    }

    /// Replays the whole log, which can take long. If this panics, the log does not replay. If the
    /// meter runs out, the answer means nothing.
    pub fn open(
        self,
        ruleset: Arc<Ruleset>,
        entries: &[Entry],
        facts: &LoadFacts,
        host: Host,
        now: i64,
        meter: &Meter,
    ) -> Result<LoadedMatch, LoadError> {
        let mut referee = Referee::open_metered(ruleset, entries, &facts.slow, host, now, meter)
            .map_err(|bad| LoadError::DoesNotReplay(bad.to_string()))?;
        if let Some(changed_at) = facts.timeline_changed_at
            && entries[0].server_timestamp < changed_at
        {
            referee.note_timeline_change(changed_at);
        }
        if self.purpose == LoadPurpose::Abort {
            referee.handle_abort(now);
            // A step that is due may be what breaks the match. Here, its panic fails the load.
            while let Some(computed) = referee.poll_job().and_then(|job| job.run(meter)) {
                referee.handle_computed(computed, 0, now);
            }
        }
        Ok(LoadedMatch { referee: Box::new(referee), entry_count: entries.len() })
    }
}
