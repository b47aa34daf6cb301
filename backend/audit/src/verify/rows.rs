//! Checking a match's rows in `matches` and `match_seats` against the log from which they follow.

use std::fmt::Display;

use carom_log::{
    Head, MatchRecord, SeatedPlayer, Summary,
    payload::{Occupant, Start, reason_name},
};
use carom_protocol as wire;

use crate::Flaw;

pub(super) fn check_start(record: &MatchRecord, start: &Start) -> Result<(), Flaw> {
    let (row, first) = (&record.summary, &record.entries[0]);
    same("matches.id", Some(row.match_id), Some(first.match_id))?;
    same("matches.ruleset", Some(&row.ruleset), Some(&start.ruleset))?;
    let hashes = [&row.ruleset_hash, &start.ruleset_hash].map(hex::encode);
    same("matches.ruleset_hash", Some(&hashes[0]), Some(&hashes[1]))?;
    same("matches.engine_version", Some(row.engine_version), Some(start.engine_version))?;
    same("matches.queue", row.queue.as_ref(), Some(&start.queue).filter(|name| !name.is_empty()))?;
    same("matches.started_at", Some(row.started_at), Some(first.server_timestamp))?;
    // A seat may have no row, since erasing a player deletes theirs.
    for &SeatedPlayer { seat, player_id: player } in &record.seats {
        let occupant = usize::try_from(seat).ok().and_then(|seat| start.seats.get(seat));
        same("match_seats.player_id", Some(player), occupant.and_then(Occupant::player))?;
    }
    Ok(())
}

/// `end` is the time and the outcome of the end entry, if there is one.
pub(super) fn check_end(
    row: &Summary,
    head: Head,
    end: Option<(i64, wire::Outcome)>,
) -> Result<(), Flaw> {
    let (ended_at, outcome) = end.unzip();
    let winner = |outcome: Option<wire::Outcome>| outcome.and_then(|outcome| outcome.winner);
    let reason =
        |outcome: Option<wire::Outcome>| outcome.map(|outcome| reason_name(outcome.reason()));
    same("matches.head", Some(row.head.seq), Some(head.seq))?;
    same("matches.chain", Some(hex::encode(row.head.chain)), Some(hex::encode(head.chain)))?;
    same("matches.winner", winner(row.outcome), winner(outcome))?;
    same("matches.end_reason", reason(row.outcome), reason(outcome))?;
    same("matches.placings", placings(row.outcome), placings(outcome))?;
    same("matches.ended_at", row.ended_at, ended_at)
}

/// Each seat's rank and result, such as `2 lost, 1 won`.
pub(crate) fn placings(outcome: Option<wire::Outcome>) -> Option<String> {
    let words = |placing: &wire::Placing| {
        let result = placing.result().as_str_name().trim_start_matches("SEAT_RESULT_");
        format!("{} {}", placing.rank, result.to_ascii_lowercase())
    };
    Some(outcome?.placings?.seats().iter().map(words).collect::<Vec<_>>().join(", "))
}

fn same<T: PartialEq + Display>(
    column: &'static str,
    stored: Option<T>,
    follows: Option<T>,
) -> Result<(), Flaw> {
    let text = |value: Option<T>| value.map_or("NULL".into(), |value| value.to_string());
    if stored == follows {
        return Ok(());
    }
    Err(Flaw::Row { column, stored: text(stored), follows: text(follows) })
}
