//! What the append does besides, for a batch that has a slow match in it.

use carom_log::{Append, Entry, PARKED_OWNER};

use super::state_rows::{StateRow, bind_states, state_queries};
use crate::{
    notice_types::WantedNotices,
    rows::{IdQuery, column},
};

/// An append with no entries passes the fence again when it is repeated, so each of these changes
/// comes to the same when it is made twice. `noticed` reads the seats as they were before `seated`.
const WRITES: &str = "
    stood AS (
        UPDATE slow_matches w
        SET has_clock = n.has_clock, deadline = n.deadline, runs_out_at = n.runs_out_at,
            owed_from = n.owed_from, near_at = n.near_at, awaited = n.awaited::integer[],
            wake_at = n.wake_at, unserved_since = NULL
        FROM states n WHERE w.match_id = n.match_id AND NOT n.has_ended
    ), finished AS (
        DELETE FROM slow_matches WHERE match_id = ANY (ARRAY (SELECT match_id FROM states WHERE has_ended))
    ), seated AS (
        UPDATE slow_seats s
        SET is_open = s.is_open AND NOT n.leaves, seen = greatest(s.seen, n.seen), wait = n.wait,
            noticed_wait = CASE WHEN n.needs_notice THEN n.wait ELSE s.noticed_wait END,
            warn_at = CASE WHEN s.warn_at IS NOT NULL OR s.wait IS DISTINCT FROM n.wait THEN n.warn_at END
        FROM seat_states n WHERE s.match_id = n.match_id AND s.seat = n.seat
    ), noticed AS (
        INSERT INTO notices (subject_id, type, seat, wait)
        SELECT match_id, 'seat.awaited', seat, wait FROM seat_states n
        WHERE needs_notice AND wait IS DISTINCT FROM (
            SELECT noticed_wait FROM slow_seats s WHERE s.match_id = n.match_id AND s.seat = n.seat)
        ON CONFLICT DO NOTHING
    )";

/// The owner that a match `m` has after the append if it goes on, and the `WITH` queries that follow
/// the fence `moved`. Their parameters are numbered from `first`.
pub(crate) fn slow_clauses(first: usize) -> (String, String) {
    let parks = format!("(m.id IN (SELECT unnest(${first}::uuid[]))) IS TRUE");
    let next_owner = format!("CASE WHEN {parks} THEN '{PARKED_OWNER}' ELSE m.owner END");
    (next_owner, format!(", {}, {WRITES}", state_queries(first + 1, "moved")))
}

/// Binds the parameters of [`slow_clauses`].
pub(crate) fn bind_slow<'q>(
    query: IdQuery<'q>,
    batch: &[Append],
    wanted: WantedNotices,
) -> IdQuery<'q> {
    let rows: Vec<StateRow<'_>> = batch.iter().filter_map(state_row).collect();
    let parking: Vec<_> = rows.iter().filter(|row| row.parks).collect();
    bind_states(query.bind(column(&parking, |row| row.match_id)), &rows, wanted)
}

fn state_row(append: &Append) -> Option<StateRow<'_>> {
    Some(StateRow {
        match_id: append.match_id,
        state: append.slow.as_deref()?,
        parks: append.parks(),
        has_ended: append.entries.last().is_some_and(|last| last.end().is_some()),
        departed_seats: append.entries.iter().filter_map(Entry::departed_seat).collect(),
    })
}
