//! The whole state at one revision, or at one tick on the way to it.

use std::{fmt, str::FromStr};

use carom_log::{Kind, MatchRecord};
use carom_referee::Applied;
use carom_rules::{Input, Ruleset, State, step_watched};
use serde::{Deserialize, Serialize};

use crate::{Failure, Pinned, pinned::start_replay};

/// A dump of the whole state at one moment. Its text has a line for each field, and parses back to
/// the same value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moment {
    pub revision: u32,
    /// The tick within the step that leads to the revision; `None` for the state after that step.
    pub tick: Option<u32>,
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    pub entity: String,
    pub field: String,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MomentError {
    #[error("there is no revision {asked}: the match has revisions 0 to {last}")]
    NoSuchRevision { asked: u32, last: u32 },
    #[error("there is no tick {asked}: revision {revision} has ticks 0 to {last}")]
    NoSuchTick { asked: u32, revision: u32, last: u32 },
    #[error("the log is damaged before that moment: {0}")]
    Damaged(#[from] Failure),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DumpError {
    #[error(
        "it is neither a replay file nor a dump, which starts with a line such as `revision 3`"
    )]
    Foreign,
    #[error("line {0} of the dump is not of the form `entity field = value`")]
    Line(usize),
    #[error("the dump's JSON cannot be read: {0}")]
    Json(String),
}

/// The state after `revision` steps, by default all of them. With a `tick`, it is the state within
/// the last of those steps, once all that happens at that tick has happened.
pub fn state_at(
    record: &MatchRecord,
    ruleset: &Pinned,
    revision: Option<u32>,
    tick: Option<u32>,
) -> Result<Moment, MomentError> {
    let mut replay = start_replay(record, ruleset)?;
    let last = record.entries.iter().filter(|entry| entry.kind == Kind::Step).count() as u32;
    let revision = revision.unwrap_or(last);
    let mut last_step = (replay.ledger().state().clone(), Vec::new());
    let mut entries = record.entries[1..].iter();
    while replay.ledger().revision() < revision {
        let entry = entries.next().ok_or(MomentError::NoSuchRevision { asked: revision, last })?;
        let before = replay.ledger().state().clone();
        let applied =
            replay.apply(entry).map_err(|bad| Failure::of(record.summary.match_id, bad))?;
        if let Applied::Step { output, .. } = applied {
            last_step = (before, output.inputs);
        }
    }

    let rules = replay.ledger().ruleset();
    let lines = match tick {
        None => lines_of(rules, replay.ledger().state()),
        Some(asked) => lines_at_tick(rules, &last_step.0, &last_step.1, asked)
            .map_err(|last| MomentError::NoSuchTick { asked, revision, last })?,
    };
    Ok(Moment { revision, tick, lines })
}

pub(crate) fn lines_of(rules: &Ruleset, state: &State) -> Vec<Line> {
    let lines = state.dump(rules).lines.into_iter();
    lines.map(|line| Line { entity: line.entity, field: line.field, value: line.value }).collect()
}

/// Runs a step again and shows the state at each of its ticks, from 0; the last is its result.
pub(crate) fn each_tick(
    rules: &Ruleset,
    before: &State,
    inputs: &[Input],
    mut show: impl FnMut(u32, &State),
) {
    let mut state = before.clone();
    let step = step_watched(rules, &mut state, inputs, &mut show);
    show(step.ticks(), &state);
}

/// The state at one tick of a step. If the step has no such tick, the error is the step's last
/// tick.
pub(crate) fn lines_at_tick(
    rules: &Ruleset,
    before: &State,
    inputs: &[Input],
    wanted: u32,
) -> Result<Vec<Line>, u32> {
    let mut found = Err(0);
    each_tick(rules, before, inputs, |tick, state| {
        if tick <= wanted {
            found = if tick == wanted { Ok(lines_of(rules, state)) } else { Err(tick) };
        }
    });
    found
}

impl fmt::Display for Moment {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "revision {}", self.revision)?;
        if let Some(tick) = self.tick {
            write!(out, " tick {tick}")?;
        }
        self.lines
            .iter()
            .try_for_each(|line| write!(out, "\n{} {} = {}", line.entity, line.field, line.value))
    }
}

/// Reads the text or the JSON of a dump.
impl FromStr for Moment {
    type Err = DumpError;

    fn from_str(text: &str) -> Result<Self, DumpError> {
        if text.trim_start().starts_with('{') {
            return serde_json::from_str(text).map_err(|error| DumpError::Json(error.to_string()));
        }
        let mut lines = text.lines();
        let number = |word: &str| word.parse().map_err(|_| DumpError::Foreign);
        let heading: Vec<&str> = lines.next().unwrap_or_default().splitn(5, ' ').collect();
        let (revision, tick) = match heading[..] {
            ["revision", revision] => (number(revision)?, None),
            ["revision", revision, "tick", tick] => (number(revision)?, Some(number(tick)?)),
            _ => return Err(DumpError::Foreign),
        };
        let read = |line: &str| {
            let (name, value) = line.split_once(" = ")?;
            let (entity, field) = name.rsplit_once(' ')?;
            Some(Line { entity: entity.into(), field: field.into(), value: value.into() })
        };
        let lines = lines.zip(2..).filter(|(line, _)| !line.is_empty());
        let lines = lines.map(|(line, number)| read(line).ok_or(DumpError::Line(number)));
        Ok(Self { revision, tick, lines: lines.collect::<Result<_, _>>()? })
    }
}
