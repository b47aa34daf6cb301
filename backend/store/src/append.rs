//! The fenced append: one autocommit statement for all of a node's matches.

use std::{sync::LazyLock, time::Instant};

use carom_log::{Append, Entry, Head, payload::reason_name};
use uuid::Uuid;

use crate::{
    Store, StoreError,
    connect::timed,
    limits::{CONFIRM_APPEND_AFTER, REPLAN_EVERY},
    notice_types::WantedNotices,
    placings::PlacingRow,
    pool::Pool,
    rows::{HeadRow, column},
    slow::append::{bind_slow, slow_clauses},
};

/// For a batch of live matches alone.
static APPEND: LazyLock<String> = LazyLock::new(|| append_sql("m.owner", ""));
static APPEND_WITH_SLOW: LazyLock<String> = LazyLock::new(|| {
    let (next_owner, more_queries) = slow_clauses(APPEND_PARAMETERS + 1);
    append_sql(&next_owner, &more_queries)
});
/// How many parameters [`append_sql`] has of its own.
const APPEND_PARAMETERS: usize = 25;

/// The append, with the owner that a match has afterwards if it goes on, and further `WITH` queries.
///
/// The `UPDATE` is the fence: it locks each row and then checks the latest version of it, which a
/// plain read would not. No other statement waits while it holds two of these rows, so an append
/// cannot deadlock. `unnest` is in a select list because there it yields one row at a time; in
/// `FROM` it would copy each array first.
fn append_sql(next_owner: &str, more_queries: &str) -> String {
    format!("
    WITH moved AS (
        UPDATE matches m
        SET head = a.head, chain = a.chain, ended_at = a.ended_at, winner = a.winner,
            end_reason = a.end_reason, owner = CASE WHEN a.ended_at IS NULL THEN {next_owner} END
        FROM (
            SELECT unnest($2::uuid[]), unnest($3::bytea[]), unnest($4::bigint[]), unnest($5::bytea[]),
                   unnest($6::bigint[]), unnest($7::smallint[]), unnest($8::text[])
        ) AS a (id, expected_chain, head, chain, ended_at, winner, end_reason)
        WHERE m.id = a.id AND m.owner = $1 AND m.chain = a.expected_chain
        RETURNING m.id, m.ended_at
    ), logged AS (
        INSERT INTO match_log (match_id, seq, kind, seat, command_id, sequence_id, client_timestamp,
                               server_timestamp, predicted_execution_time, payload, chain)
        SELECT *
        FROM (
            SELECT unnest($9::uuid[]), unnest($10::bigint[]), unnest($11::text[]), unnest($12::smallint[]),
                   unnest($13::uuid[]), unnest($14::bigint[]), unnest($15::bigint[]), unnest($16::bigint[]),
                   unnest($17::bigint[]), unnest($18::bytea[]), unnest($19::bytea[])
        ) AS e (match_id)
        WHERE (e.match_id IN (SELECT id FROM moved)) IS TRUE -- so that it is a hashed lookup, not a join
    ), freed AS (
        UPDATE match_seats SET live = false
        WHERE match_id = ANY (ARRAY (SELECT id FROM moved WHERE ended_at IS NOT NULL))
    ), departed AS (
        UPDATE match_seats s SET live = false
        FROM (SELECT unnest($20::uuid[]), unnest($21::smallint[])) AS d (match_id, seat)
        WHERE s.match_id = d.match_id AND s.seat = d.seat AND (d.match_id IN (SELECT id FROM moved)) IS TRUE
    ), placed AS (
        INSERT INTO match_placings (match_id, seat, rank, result)
        SELECT *
        FROM (
            SELECT unnest($22::uuid[]), unnest($23::smallint[]), unnest($24::smallint[]), unnest($25::text[])
        ) AS p (match_id)
        WHERE (p.match_id IN (SELECT id FROM moved)) IS TRUE
    ), jobs AS (
        INSERT INTO match_jobs (match_id) SELECT id FROM moved WHERE ended_at IS NOT NULL
    ){more_queries}
    SELECT id FROM moved")
}

/// Planner settings for the log's connection. Many appends share one plan, and these make that plan
/// look each match up by its id.
const SETTINGS: &str = "
    SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET enable_hashjoin = off;
    SET enable_mergejoin = off; SET jit = off";

/// The log writer's own connection, so that a commit never waits for the pool.
pub struct LogConnection {
    dedicated: Pool,
    node_id: Uuid,
    wanted_notices: WantedNotices,
    planned_at: Instant,
}

impl Store {
    pub fn log_connection(&self, node_id: Uuid) -> LogConnection {
        LogConnection {
            dedicated: self.dedicated_connection(SETTINGS).confirming_after(CONFIRM_APPEND_AFTER),
            node_id,
            wanted_notices: self.wanted_notices,
            planned_at: Instant::now(),
        }
    }
}

impl LogConnection {
    /// Stores the entries and any slow state of each match that this node owns and whose head is the
    /// expected one, and returns those matches' ids.
    pub async fn append(&mut self, batch: &[Append]) -> Result<Vec<Uuid>, StoreError> {
        let entries: Vec<&Entry> = batch.iter().flat_map(|append| &append.entries).collect();
        let ends = column(batch, |append| {
            let last = append.entries.last()?;
            Some((last.server_timestamp, last.end()?.outcome))
        });
        let departures: Vec<(Uuid, i16)> =
            entries.iter().filter_map(|it| Some((it.match_id, it.departed_seat()?))).collect();
        let placings: Vec<PlacingRow> = (batch.iter().zip(&ends))
            .filter_map(|(append, end)| Some(PlacingRow::all_of(append.match_id, end.as_ref()?.1)))
            .flatten()
            .collect();
        let has_slow = batch.iter().any(|append| append.slow.is_some());
        let sql = if has_slow { APPEND_WITH_SLOW.as_str() } else { APPEND.as_str() };
        let query = sqlx::query_scalar(sql)
            .bind(self.node_id)
            .bind(column(batch, |append| append.match_id))
            .bind(column(batch, |append| append.after.chain))
            .bind(column(batch, |append| append.head().seq))
            .bind(column(batch, |append| append.head().chain))
            .bind(column(&ends, |end| end.map(|(at, _)| at)))
            .bind(column(&ends, |end| {
                end.and_then(|(_, outcome)| outcome.winner).map(|seat| seat as i16)
            }))
            .bind(column(&ends, |end| end.map(|(_, outcome)| reason_name(outcome.reason()))))
            .bind(column(&entries, |entry| entry.match_id))
            .bind(column(&entries, |entry| entry.seq))
            .bind(column(&entries, |entry| entry.kind.name()))
            .bind(column(&entries, |entry| entry.seat))
            .bind(column(&entries, |entry| entry.command_id))
            .bind(column(&entries, |entry| entry.sequence_id))
            .bind(column(&entries, |entry| entry.client_timestamp))
            .bind(column(&entries, |entry| entry.server_timestamp))
            .bind(column(&entries, |entry| entry.predicted_execution_time))
            .bind(column(&entries, |entry| &entry.payload[..]))
            .bind(column(&entries, |entry| entry.chain))
            .bind(column(&departures, |(match_id, _)| *match_id))
            .bind(column(&departures, |(_, seat)| *seat))
            .bind(column(&placings, |row| row.match_id))
            .bind(column(&placings, |row| row.seat))
            .bind(column(&placings, |row| row.rank))
            .bind(column(&placings, |row| row.result.as_str()));
        let query = if has_slow { bind_slow(query, batch, self.wanted_notices) } else { query };
        timed(async {
            // A plan that was made for a table of one page reads the whole table. Postgres would keep
            // it until its next analysis, however fast the table grew.
            if self.planned_at.elapsed() >= REPLAN_EVERY {
                sqlx::raw_sql("DISCARD PLANS").execute(&self.dedicated).await?;
                self.planned_at = Instant::now();
            }
            query.fetch_all(&self.dedicated).await
        })
        .await
    }

    /// Where each of these matches' logs ends. A match that does not exist is left out.
    /// Each head is confirmed, so it is as good as the reply to the append that stored it.
    pub async fn heads(&mut self, match_ids: &[Uuid]) -> Result<Vec<(Uuid, Head)>, StoreError> {
        let query =
            sqlx::query_as::<_, HeadRow>("SELECT id, head, chain FROM matches WHERE id = ANY ($1)")
                .bind(match_ids);
        let rows = timed(query.fetch_all(&self.dedicated.confirming())).await?;
        Ok(rows.iter().map(|row| (row.id, row.head())).collect())
    }
}
