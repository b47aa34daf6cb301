//! Replaying a log to see the states that it leads to, even where its chain, its hashes or its
//! pinned ruleset would fail an audit.

use std::slice;

use carom_log::{Entry, Head, Kind, payload};
use carom_referee::{Applied, BadEntry, Fault, Replay};
use carom_rules::{State, turn_flow::StepOutput};
use prost::Message;

use super::Side;

pub(super) struct Rerun<'a> {
    replay: Replay,
    rest: slice::Iter<'a, Entry>,
}

/// One step, with what it takes to run it again.
pub(super) struct Revision {
    pub seq: i64,
    /// The commands that were waiting, in the order that their times and the ruleset give.
    pub queue: Vec<payload::CommandRef>,
    pub before: State,
    pub output: StepOutput,
    pub after: State,
}

impl<'a> Rerun<'a> {
    pub fn start(side: Side<'a>) -> Result<Self, BadEntry> {
        let bad = |fault| BadEntry { seq: 1, fault };
        let (first, rest) = side.record.entries.split_first().ok_or(bad(Fault::Missing))?;
        let start = payload::Start::decode(&first.payload[..]);
        let start = start.map_err(|error| bad(Fault::Payload(error.to_string())))?;
        let payload =
            payload::Start { ruleset_hash: side.ruleset.hash().to_vec(), ..start }.encode_to_vec();
        let first = relinked(Entry { payload, ..first.clone() }, Head::default());
        let mut replay = Replay::start(side.ruleset.clone(), &[first])?;
        replay.ignore_state_hashes();
        Ok(Self { replay, rest: rest.iter() })
    }

    pub fn state(&self) -> &State {
        self.replay.ledger().state()
    }

    /// `None` once the log has no more steps.
    pub fn next_revision(&mut self) -> Result<Option<Revision>, BadEntry> {
        while let Some(entry) = self.rest.next().filter(|entry| entry.kind != Kind::End) {
            // An extension changes no state, and would not fit a clock that other rules have moved.
            if entry.kind == Kind::Extension {
                continue;
            }
            let (queue, before) = (self.replay.ledger().queue(), self.state().clone());
            let entry = relinked(entry.clone(), self.replay.head());
            if let Applied::Step { output, .. } = self.replay.apply(&entry)? {
                return Ok(Some(Revision {
                    seq: entry.seq,
                    queue,
                    before,
                    output,
                    after: self.state().clone(),
                }));
            }
        }
        Ok(None)
    }
}

fn relinked(mut entry: Entry, previous: Head) -> Entry {
    entry.seq = previous.seq + 1;
    entry.chain = entry.chain_after(&previous.chain);
    entry
}
