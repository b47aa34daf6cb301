//! The ways in which a record can fail an audit.

use carom_log::SignatureError;
use carom_referee::{BadEntry, Fault};
use serde::{Serialize, Serializer};
use uuid::Uuid;

/// The first bad entry of a match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("match {match_id}, entry {seq}: {flaw}")]
pub struct Failure {
    pub match_id: Uuid,
    pub seq: i64,
    #[serde(rename = "reason", serialize_with = "as_sentence")]
    pub flaw: Flaw,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error(transparent)]
    Replay(#[from] Fault),
    #[error("{0}")]
    Signature(SignatureError),
    #[error("the ruleset {0} that the match pins is not stored")]
    RulesetMissing(String),
    #[error("the stored bytes of the ruleset {0} have changed: they no longer have that hash")]
    RulesetChanged(String),
    #[error("the ruleset cannot be loaded: {0}")]
    RulesetUnusable(String),
    #[error("the command's allowances are {0}")]
    Allowances(&'static str),
    #[error("{what} is {logged}, but the command's times and allowances give {follows}")]
    Stamp { what: &'static str, logged: i64, follows: i64 },
    #[error("the step runs {logged}, but the logged times give {follows}")]
    Order { logged: String, follows: String },
    #[error("the deadline is {0} ms earlier than the match's clocks allow")]
    ShortClock(i64),
    #[error("the deadline is {logged}, but the entries before it give {follows}")]
    SlowDeadline { logged: i64, follows: i64 },
    #[error("{what} came {early_ms} ms before the logged times allow it")]
    TooEarly { what: &'static str, early_ms: i64 },
    #[error("{0}")]
    Unfounded(&'static str),
    #[error(
        "the log is cut off: it stops before this entry, but `matches` has its head at entry {0}"
    )]
    CutOff(i64),
    #[error("{column} is {stored}, but the log gives {follows}")]
    Row { column: &'static str, stored: String, follows: String },
    #[error("the replay crashed: {0}")]
    Crashed(String),
}

impl Failure {
    pub fn of(match_id: Uuid, bad: BadEntry) -> Self {
        Self { match_id, seq: bad.seq, flaw: bad.fault.into() }
    }
}

fn as_sentence<S: Serializer>(flaw: &Flaw, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(flaw)
}
