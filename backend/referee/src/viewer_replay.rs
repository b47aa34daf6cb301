//! A whole match as one viewer was sent it.

use std::sync::Arc;

use carom_log::Entry;
use carom_protocol as wire;
use carom_rules::{Meter, Ruleset, Seat, Viewer};
use prost::Message;

use crate::{Applied, BadEntry, Fault, Replay, config_of, results::result_for, viewers::seat_of};

/// Every result in a log, just as this viewer was sent it.
pub fn replay_for(
    ruleset: Arc<Ruleset>,
    entries: &[Entry],
    viewer: Viewer,
) -> Result<wire::MatchReplay, BadEntry> {
    replay_within(ruleset, entries, viewer, usize::MAX, &Meter::unlimited())
}

/// As [`replay_for`]. It fails with [`Fault::TooLarge`] once the results are over `most_bytes`, and
/// with [`Fault::OutOfWork`] once the meter has run out.
pub fn replay_within(
    ruleset: Arc<Ruleset>,
    entries: &[Entry],
    viewer: Viewer,
    most_bytes: usize,
    meter: &Meter,
) -> Result<wire::MatchReplay, BadEntry> {
    let mut replay = Replay::start_metered(Arc::clone(&ruleset), entries, meter)?;
    let first = replay.ledger.state().live_view(&ruleset, viewer, &Meter::unlimited());
    let (mut view, mut results, mut bytes) = (first.clone(), Vec::new(), 0);
    for entry in &entries[1..] {
        if let Applied::Step { output, .. } = replay.apply_metered(entry, meter)? {
            let (flow, outcome) = (replay.ledger.flow(), replay.ledger.outcome());
            let result;
            (result, view) = result_for(&ruleset, flow, &output, viewer, &view, outcome, meter);
            if !meter.charge(replay.ledger.state().view_work(&ruleset)) {
                return Err(BadEntry { seq: entry.seq, fault: Fault::OutOfWork });
            }
            bytes += result.encoded_len();
            if bytes > most_bytes {
                return Err(BadEntry { seq: entry.seq, fault: Fault::TooLarge(most_bytes) });
            }
            results.push(result);
        }
    }
    replay.finish()?;
    let (config, seat) = (Some(config_of(&replay.start)), seat_of(viewer).map(Seat::number));
    Ok(wire::MatchReplay { config, seat, view: Some(first), results })
}
