//! The side table of joins, drops, refusals and mismatches.

use carom_log::IncidentRow;
use sqlx::FromRow;
use uuid::Uuid;

use crate::{Store, StoreError, connect::timed, limits::MAX_INCIDENTS_OF_A_KIND, rows::column};

/// The limit applies to each seat and kind separately, so that a flood of one kind cannot crowd out
/// the others.
const INSERT: &str = "
    INSERT INTO match_incidents (match_id, seat, kind, at, number, reason)
    SELECT match_id, seat, kind, at, number, reason
    FROM (
        SELECT *, row_number() OVER (PARTITION BY match_id, seat, kind ORDER BY at, number) AS place
        FROM unnest($1::uuid[], $2::smallint[], $3::text[], $4::bigint[], $5::bigint[], $6::text[])
            AS n (match_id, seat, kind, at, number, reason)
    ) n
    WHERE EXISTS (SELECT FROM matches WHERE id = n.match_id OFFSET 0) AND place + (
        SELECT count(*) FROM match_incidents i WHERE (i.match_id, i.seat, i.kind) = (n.match_id, n.seat, n.kind)
    ) <= $7
    ON CONFLICT DO NOTHING";

#[derive(FromRow)]
struct StoredIncident {
    seat: i16,
    kind: String,
    at: i64,
    number: i64,
    reason: String,
}

impl Store {
    /// Stores the incidents that fit under the limit. Sending the same rows twice is harmless.
    pub async fn add_incidents(&self, rows: &[IncidentRow]) -> Result<(), StoreError> {
        // The statement is planned at each call, since a plan made while the tables were empty
        // would scan them for ever.
        let query = sqlx::query(INSERT)
            .persistent(false)
            .bind(column(rows, |row| row.match_id))
            .bind(column(rows, |row| row.seat))
            .bind(column(rows, |row| row.kind.as_str()))
            .bind(column(rows, |row| row.at))
            .bind(column(rows, |row| row.number))
            .bind(column(rows, |row| row.reason.as_str()))
            .bind(i64::from(MAX_INCIDENTS_OF_A_KIND));
        timed(query.execute(&self.pool)).await.map(drop)
    }

    /// A match's incidents, oldest first.
    pub async fn incidents(&self, match_id: Uuid) -> Result<Vec<IncidentRow>, StoreError> {
        let query = sqlx::query_as(
            "SELECT * FROM match_incidents WHERE match_id = $1 ORDER BY at, seat, kind, number",
        );
        let rows = timed(query.bind(match_id).fetch_all(&self.pool)).await?;
        let incident = |StoredIncident { seat, kind, at, number, reason }| IncidentRow {
            match_id,
            seat,
            kind,
            at,
            number,
            reason,
        };
        Ok(rows.into_iter().map(incident).collect())
    }
}
