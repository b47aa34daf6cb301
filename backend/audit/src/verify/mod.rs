//! Every check of a stored match. The referee's replay checks the chain, each command's ids and
//! whether it was rightly accepted or rejected, and each state hash. This module adds the times,
//! the signature and the match's rows.

mod forfeits;
mod rows;
mod slow_clock;
mod timed;
mod times;

use std::panic::{AssertUnwindSafe, catch_unwind};

use carom_log::{Keyring, MatchRecord};
use carom_referee::{Applied, Fault, Replay};
pub(crate) use rows::placings;
use serde::Serialize;
use times::Times;

use crate::{Failure, Flaw, Pinned, pinned::start_replay};

/// A record in which nothing was found wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Verified {
    pub entries: u32,
    pub commands: u32,
    pub steps: u32,
    /// False for an unfinished match. Until it is signed, whoever can write to the database could have
    /// written it.
    pub signed: bool,
}

/// Verifies a match, or names its first bad entry. No input makes it panic.
pub fn verify(record: &MatchRecord, ruleset: &Pinned, keys: &Keyring) -> Result<Verified, Failure> {
    let mut passed = Verified::default();
    // No log should make the rules panic. If one does, only that match fails, and the audit of the
    // others goes on.
    let checked = catch_unwind(AssertUnwindSafe(|| check(record, ruleset, keys, &mut passed)));
    checked.unwrap_or_else(|panic| {
        let said = panic.downcast_ref::<&str>().map(|text| text.to_string());
        let flaw =
            Flaw::Crashed(said.or_else(|| panic.downcast_ref().cloned()).unwrap_or_default());
        Err(Failure { match_id: record.summary.match_id, seq: i64::from(passed.entries) + 1, flaw })
    })?;
    Ok(passed)
}

fn check(
    record: &MatchRecord,
    ruleset: &Pinned,
    keys: &Keyring,
    passed: &mut Verified,
) -> Result<(), Failure> {
    let match_id = record.summary.match_id;
    let at = |seq: i64| move |flaw: Flaw| Failure { match_id, seq, flaw };

    let mut replay = start_replay(record, ruleset)?;
    rows::check_start(record, replay.start_entry()).map_err(at(1))?;
    passed.entries = 1;

    let mut times = Times::new(&replay, record.entries[0].server_timestamp);
    for entry in &record.entries[1..] {
        let previous = replay.head();
        // The times are checked before the entry is applied, since they depend on the match as it
        // stood. They are reported afterwards, since a broken chain is the more useful reason.
        let timely = times.judge(replay.ledger(), entry);
        let applied = replay.apply(entry).map_err(|bad| match (&bad.fault, &timely) {
            // Both refuse a bad extension, and the check of times says more of why.
            (Fault::Extension, Err(flaw)) => at(entry.seq)(flaw.clone()),
            _ => Failure::of(match_id, bad),
        })?;
        timely.map_err(at(entry.seq))?;
        times.follow(replay.ledger(), entry.server_timestamp, &applied);
        match applied {
            Applied::Command { .. } => passed.commands += 1,
            Applied::Step { .. } => passed.steps += 1,
            Applied::Arrival(_)
            | Applied::Departure { .. }
            | Applied::Extension(_)
            | Applied::Takeover(_) => {}
            Applied::End(_) => {
                keys.verify(entry, &previous.chain)
                    .map_err(Flaw::Signature)
                    .map_err(at(entry.seq))?;
                passed.signed = true;
            }
        }
        passed.entries += 1;
    }
    check_whole(record, &replay)
}

/// After the last entry: the log lacks nothing, and the match's row agrees with it.
pub(crate) fn check_whole(record: &MatchRecord, replay: &Replay) -> Result<(), Failure> {
    let (row, head) = (&record.summary, replay.head());
    let at = |seq: i64, flaw: Flaw| Failure { match_id: row.match_id, seq, flaw };
    let last = record.entries.last();
    let end = last.and_then(|entry| Some((entry.server_timestamp, entry.end()?.outcome)));
    if row.head.seq > head.seq && end.is_none() {
        return Err(at(head.seq + 1, Flaw::CutOff(row.head.seq)));
    }
    replay.finish().map_err(|bad| Failure::of(row.match_id, bad))?;
    rows::check_end(row, head, end).map_err(|flaw| at(head.seq, flaw))
}
