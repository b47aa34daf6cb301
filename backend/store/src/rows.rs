//! Rows of `match_log` and `matches`, which several queries read, and the log's types that they
//! become.

use carom_log::{Chain, Entry, Head, Kind, Summary, payload::reason_from_name};
use carom_protocol as wire;
use sqlx::{
    FromRow, Postgres, Row,
    postgres::{PgArguments, PgRow},
    query::QueryScalar,
};
use uuid::Uuid;

/// A row of `match_log`. It borrows what an [`Entry`] does not keep, since a log has many rows.
#[derive(FromRow)]
pub(crate) struct EntryRow<'r> {
    match_id: Uuid,
    seq: i64,
    kind: &'r str,
    seat: Option<i16>,
    command_id: Option<Uuid>,
    sequence_id: Option<i64>,
    client_timestamp: Option<i64>,
    server_timestamp: i64,
    predicted_execution_time: Option<i64>,
    payload: Vec<u8>,
    chain: &'r [u8],
}

impl From<EntryRow<'_>> for Entry {
    fn from(row: EntryRow<'_>) -> Self {
        Self {
            match_id: row.match_id,
            seq: row.seq,
            kind: Kind::from_name(row.kind),
            seat: row.seat,
            command_id: row.command_id,
            sequence_id: row.sequence_id,
            client_timestamp: row.client_timestamp,
            server_timestamp: row.server_timestamp,
            predicted_execution_time: row.predicted_execution_time,
            payload: row.payload,
            chain: chain_or_zeros(row.chain),
        }
    }
}

pub(crate) fn read_entry(row: PgRow) -> sqlx::Result<Entry> {
    EntryRow::from_row(&row).map(Entry::from)
}

/// Reads the columns that an outer join with `match_log` gave.
pub(crate) fn read_joined_entry(row: &PgRow) -> sqlx::Result<Option<Entry>> {
    let seq: Option<i64> = row.try_get("seq")?;
    seq.map(|_| EntryRow::from_row(row).map(Entry::from)).transpose()
}

/// The columns of `matches` that say where a match's log ends.
#[derive(FromRow)]
pub(crate) struct HeadRow {
    pub id: Uuid,
    head: i64,
    chain: Vec<u8>,
}

impl HeadRow {
    pub fn head(&self) -> Head {
        Head { seq: self.head, chain: chain_or_zeros(&self.chain) }
    }
}

/// A row of `matches`. Its outcome's placings are in another table.
#[derive(FromRow)]
pub(crate) struct MatchRow {
    #[sqlx(flatten)]
    log_end: HeadRow,
    ruleset: String,
    ruleset_hash: Vec<u8>,
    engine_version: i32,
    queue: Option<String>,
    started_at: i64,
    ended_at: Option<i64>,
    winner: Option<i16>,
    end_reason: Option<String>,
}

impl From<MatchRow> for Summary {
    fn from(row: MatchRow) -> Self {
        Self {
            match_id: row.log_end.id,
            head: row.log_end.head(),
            ruleset: row.ruleset,
            ruleset_hash: row.ruleset_hash,
            engine_version: row.engine_version.cast_unsigned(),
            queue: row.queue,
            started_at: row.started_at,
            ended_at: row.ended_at,
            outcome: (row.winner.is_some() || row.end_reason.is_some()).then(|| wire::Outcome {
                winner: row.winner.map(|seat| seat as u32),
                reason: reason_from_name(&row.end_reason.unwrap_or_default()).into(),
                placings: None,
            }),
        }
    }
}

/// A statement that returns the ids of the matches that it has written.
pub(crate) type IdQuery<'q> = QueryScalar<'q, Postgres, Uuid, PgArguments>;

/// One value of each row, to bind as an array.
pub(crate) fn column<'a, R, T>(rows: &'a [R], value: impl Fn(&'a R) -> T) -> Vec<T> {
    rows.iter().map(value).collect()
}

/// A chain of the wrong length reads as zeros, so that an audit can name the damaged entry and the
/// query does not fail.
fn chain_or_zeros(column: &[u8]) -> Chain {
    column.try_into().unwrap_or_default()
}
