//! Passing [`SlowState`]s to a statement, for the one that makes matches and for the append.

use carom_log::SlowState;
use uuid::Uuid;

use crate::{
    NoticeType,
    notice_types::WantedNotices,
    rows::{IdQuery, column},
};

const STATE_COLUMNS: [(&str, &str); 9] = [
    ("match_id", "uuid"),
    ("has_ended", "boolean"),
    ("has_clock", "boolean"),
    ("deadline", "bigint"),
    ("runs_out_at", "bigint"),
    ("owed_from", "bigint"),
    ("near_at", "bigint"),
    // An array of arrays would have to be rectangular, so each is passed as its text.
    ("awaited", "text"),
    ("wake_at", "bigint"),
];
const SEAT_COLUMNS: [(&str, &str); 7] = [
    ("match_id", "uuid"),
    ("seat", "smallint"),
    ("leaves", "boolean"),
    ("seen", "bigint"),
    ("wait", "bigint"),
    ("needs_notice", "boolean"),
    ("warn_at", "bigint"),
];

/// The `WITH` queries `states` and `seat_states`, which hold what [`bind_states`] binds from the
/// parameter `first` on. They keep only the matches whose `id` is in the query `written`.
pub(super) fn state_queries(first: usize, written: &str) -> String {
    let query = |name: &str, columns: &[(&str, &str)], first: usize| {
        let unnested = columns.iter().zip(first..).map(|((column, sql_type), parameter)| {
            format!("unnest(${parameter}::{sql_type}[]) AS {column}")
        });
        let unnested = unnested.collect::<Vec<_>>().join(", ");
        // `IS TRUE` makes it a hashed lookup, and not a join.
        format!(
            "{name} AS (SELECT * FROM (SELECT {unnested}) given WHERE (match_id IN (SELECT id FROM {written})) IS TRUE)"
        )
    };
    let seat_states = query("seat_states", &SEAT_COLUMNS, first + STATE_COLUMNS.len());
    format!("{}, {seat_states}", query("states", &STATE_COLUMNS, first))
}

/// One match's state, and what its new entries do to its seats.
pub(super) struct StateRow<'a> {
    pub match_id: Uuid,
    pub state: &'a SlowState,
    pub parks: bool,
    pub has_ended: bool,
    pub departed_seats: Vec<i16>,
}

struct SeatRow {
    match_id: Uuid,
    seat: i16,
    leaves: bool,
    seen: Option<i64>,
    wait: Option<i64>,
    needs_notice: bool,
    warn_at: Option<i64>,
}

impl StateRow<'_> {
    fn seats(&self, wanted: WantedNotices) -> impl Iterator<Item = SeatRow> {
        self.state.seats.iter().map(move |seat| {
            let leaves = self.has_ended || self.departed_seats.contains(&(seat.seat as i16));
            let is_awaited = !leaves && self.state.awaited.contains(&seat.seat);
            let warns = is_awaited && wanted.has(NoticeType::DeadlineNear);
            SeatRow {
                match_id: self.match_id,
                seat: seat.seat as i16,
                leaves,
                seen: seat.seen.map(i64::from),
                wait: is_awaited.then_some(self.state.awaited_since.into()),
                needs_notice: is_awaited
                    && seat.needs_notice
                    && wanted.has(NoticeType::SeatAwaited),
                warn_at: if warns { self.state.near_at } else { None },
            }
        })
    }

    fn awaited_as_text(&self) -> String {
        format!("{{{}}}", column(&self.state.awaited, u32::to_string).join(","))
    }
}

/// Binds the columns of [`state_queries`], in their order.
pub(super) fn bind_states<'q>(
    query: IdQuery<'q>,
    rows: &[StateRow<'_>],
    wanted: WantedNotices,
) -> IdQuery<'q> {
    let seats: Vec<SeatRow> = rows.iter().flat_map(|row| row.seats(wanted)).collect();
    query
        .bind(column(rows, |row| row.match_id))
        .bind(column(rows, |row| row.has_ended))
        .bind(column(rows, |row| row.state.has_clock))
        .bind(column(rows, |row| row.state.deadline.at))
        .bind(column(rows, |row| row.state.deadline.runs_out_at))
        .bind(column(rows, |row| row.state.deadline.owed_from))
        .bind(column(rows, |row| row.state.near_at))
        .bind(column(rows, StateRow::awaited_as_text))
        .bind(column(rows, |row| row.parks.then_some(row.state.wake_at)))
        .bind(column(&seats, |seat| seat.match_id))
        .bind(column(&seats, |seat| seat.seat))
        .bind(column(&seats, |seat| seat.leaves))
        .bind(column(&seats, |seat| seat.seen))
        .bind(column(&seats, |seat| seat.wait))
        .bind(column(&seats, |seat| seat.needs_notice))
        .bind(column(&seats, |seat| seat.warn_at))
}
