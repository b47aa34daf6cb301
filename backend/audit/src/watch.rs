//! A match's results for an all-seeing viewer, with every hand and secret shown.

use carom_log::MatchRecord;
use carom_protocol as wire;
use carom_referee::{Applied, config_of, extended_hash};

use crate::{Failure, Pinned, pinned::start_replay};

/// Replays a match for the all-seeing viewer, whose entity ids are the same as a dump's.
pub fn replay_all_seeing(
    record: &MatchRecord,
    ruleset: &Pinned,
) -> Result<wire::MatchReplay, Failure> {
    let mut replay = start_replay(record, ruleset)?;
    let first = replay.ledger().state().live_view_all(replay.ledger().ruleset());
    let mut last = first.clone();
    let mut results = Vec::new();
    for entry in &record.entries[1..] {
        let applied =
            replay.apply(entry).map_err(|bad| Failure::of(record.summary.match_id, bad))?;
        let Applied::Step { output, .. } = applied else { continue };
        let ledger = replay.ledger();
        let view = ledger.state().live_view_all(ledger.ruleset());
        let (events, paths) = output.step.events_for_audit();
        results.push(wire::StepResult {
            revision: ledger.revision(),
            commands: Vec::new(),
            events,
            paths,
            delta: Some(last.delta_to(&view)),
            view_hash: view.view_hash(),
            extended_hash: extended_hash(ledger.ruleset(), &view),
            playback_ms: output.step.playback_ms(),
            outcome: ledger.outcome(),
        });
        last = view;
    }
    Ok(wire::MatchReplay {
        config: Some(config_of(replay.start_entry())),
        seat: None,
        view: Some(first),
        results,
    })
}
