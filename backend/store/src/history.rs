//! Reading logs back.

use carom_log::{Chain, Entry, Head, Kind, Record, Summary, payload::reason_from_name};
use carom_protocol as wire;
use sqlx::{PgExecutor, Row, postgres::PgRow};
use uuid::Uuid;

use crate::{Store, StoreError, connect::timed};

impl Store {
    /// A match's entries in order; none if there is no such match.
    pub async fn entries(&self, match_id: Uuid) -> Result<Vec<Entry>, StoreError> {
        timed(entries(&self.pool, &[match_id])).await
    }

    pub async fn last_entry(&self, match_id: Uuid) -> Result<Option<Entry>, StoreError> {
        let query =
            sqlx::query("SELECT * FROM match_log WHERE match_id = $1 ORDER BY seq DESC LIMIT 1");
        timed(query.bind(match_id).try_map(|row: PgRow| entry(&row)).fetch_optional(&self.pool))
            .await
    }

    /// The next ids of `matches` in order, for walking all of it.
    pub async fn match_ids_after(
        &self,
        after: Option<Uuid>,
        limit: u32,
    ) -> Result<Vec<Uuid>, StoreError> {
        let query = match after {
            Some(after) => {
                sqlx::query_scalar("SELECT id FROM matches WHERE id > $1 ORDER BY id LIMIT $2")
                    .bind(after)
            }
            None => sqlx::query_scalar("SELECT id FROM matches ORDER BY id LIMIT $1"),
        };
        timed(query.bind(i64::from(limit)).fetch_all(&self.pool)).await
    }

    pub async fn count_matches(&self) -> Result<u64, StoreError> {
        let count = timed(sqlx::query_scalar("SELECT count(*) FROM matches").fetch_one(&self.pool));
        count.await.map(i64::unsigned_abs)
    }

    /// Those of these matches that exist, in id order.
    pub async fn stored_matches(&self, match_ids: &[Uuid]) -> Result<Vec<Record>, StoreError> {
        timed(async {
            // One snapshot, or a live match's log could be ahead of its row.
            let mut transaction =
                self.pool.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await?;
            let mut matches = sqlx::query(
                "SELECT m.*,
                     ARRAY (SELECT seat FROM match_seats WHERE match_id = m.id ORDER BY seat) AS seats,
                     ARRAY (SELECT player_id FROM match_seats WHERE match_id = m.id ORDER BY seat) AS players
                 FROM matches m WHERE id = ANY ($1) ORDER BY id",
            )
            .bind(match_ids)
            .try_map(|row: PgRow| {
                let seats: Vec<i16> = row.try_get("seats")?;
                let seats = seats.into_iter().zip(row.try_get::<Vec<Uuid>, _>("players")?).collect();
                Ok(Record { summary: summary(&row)?, seats, entries: Vec::new() })
            })
            .fetch_all(&mut *transaction)
            .await?;
            for entry in entries(&mut *transaction, match_ids).await? {
                if let Ok(index) =
                    matches.binary_search_by_key(&entry.match_id, |stored| stored.summary.match_id)
                {
                    matches[index].entries.push(entry);
                }
            }
            transaction.commit().await?;
            Ok(matches)
        })
        .await
    }
}

async fn entries(executor: impl PgExecutor<'_>, match_ids: &[Uuid]) -> sqlx::Result<Vec<Entry>> {
    sqlx::query("SELECT * FROM match_log WHERE match_id = ANY ($1) ORDER BY match_id, seq")
        .bind(match_ids)
        .try_map(|row: PgRow| entry(&row))
        .fetch_all(executor)
        .await
}

/// From a row of `match_log`.
pub(crate) fn entry(row: &PgRow) -> sqlx::Result<Entry> {
    Ok(Entry {
        match_id: row.try_get("match_id")?,
        seq: row.try_get("seq")?,
        kind: Kind::from_name(row.try_get("kind")?),
        seat: row.try_get("seat")?,
        command_id: row.try_get("command_id")?,
        sequence_id: row.try_get("sequence_id")?,
        client_timestamp: row.try_get("client_timestamp")?,
        server_timestamp: row.try_get("server_timestamp")?,
        predicted_execution_time: row.try_get("predicted_execution_time")?,
        payload: row.try_get("payload")?,
        chain: chain(row)?,
    })
}

/// From a row of `matches`.
pub(crate) fn summary(row: &PgRow) -> sqlx::Result<Summary> {
    let winner: Option<i16> = row.try_get("winner")?;
    let reason: Option<&str> = row.try_get("end_reason")?;
    Ok(Summary {
        match_id: row.try_get("id")?,
        head: head(row)?,
        ruleset: row.try_get("ruleset")?,
        ruleset_hash: row.try_get("ruleset_hash")?,
        engine_version: row.try_get::<i32, _>("engine_version")?.cast_unsigned(),
        queue: row.try_get("queue")?,
        started_at: row.try_get("started_at")?,
        ended_at: row.try_get("ended_at")?,
        outcome: (winner.is_some() || reason.is_some()).then(|| wire::Outcome {
            winner: winner.map(|seat| seat as u32),
            reason: reason_from_name(reason.unwrap_or_default()).into(),
        }),
    })
}

pub(crate) fn head(row: &PgRow) -> sqlx::Result<Head> {
    Ok(Head { seq: row.try_get("head")?, chain: chain(row)? })
}

/// One of the wrong length reads as zeros, so that an audit names its entry in place of failing.
fn chain(row: &PgRow) -> sqlx::Result<Chain> {
    Ok(row.try_get::<&[u8], _>("chain")?.try_into().unwrap_or_default())
}
