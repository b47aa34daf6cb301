//! Reading logs back.

use carom_log::{Entry, MatchRecord, SeatedPlayer};
use sqlx::{FromRow, PgExecutor, Row, postgres::PgRow};
use uuid::Uuid;

use crate::{
    Store, StoreError,
    connect::timed,
    placings::add_placings,
    rows::{MatchRow, read_entry, read_joined_entry},
};

/// What an entry's other columns are taken to add to its payload.
const ENTRY_BYTES: i64 = 128;

/// A row of `matches`, with two columns of its rows of `match_seats`.
#[derive(FromRow)]
struct MatchWithSeatsRow {
    #[sqlx(flatten)]
    summary: MatchRow,
    seats: Vec<i16>,
    players: Vec<Uuid>,
}

impl MatchWithSeatsRow {
    fn without_entries(self) -> MatchRecord {
        let seats = self.seats.into_iter().zip(self.players);
        let seats = seats.map(|(seat, player_id)| SeatedPlayer { seat, player_id }).collect();
        MatchRecord { summary: self.summary.into(), seats, entries: Vec::new() }
    }
}

impl Store {
    /// A match's entries in order; none if there is no such match.
    pub async fn entries(&self, match_id: Uuid) -> Result<Vec<Entry>, StoreError> {
        timed(entries(&self.confirmed, &[match_id])).await
    }

    /// What [`Self::entries`] gives for each of these matches, or `None` if its log is larger than
    /// `max_bytes`.
    pub async fn logs(
        &self,
        match_ids: &[Uuid],
        max_bytes: u32,
    ) -> Result<Vec<Option<Vec<Entry>>>, StoreError> {
        let query = sqlx::query(
            "WITH asked AS MATERIALIZED (
                 SELECT id, place, (
                     SELECT coalesce(sum(octet_length(payload) + $3), 0) <= $2
                     FROM (SELECT payload FROM match_log WHERE match_id = a.id LIMIT $2 / $3 + 1) l
                 ) AS fits
                 FROM unnest($1::uuid[]) WITH ORDINALITY AS a (id, place)
             )
             SELECT place, l.*
             FROM asked LEFT JOIN LATERAL (SELECT * FROM match_log WHERE match_id = asked.id OFFSET 0) l ON true
             WHERE fits",
        )
        .bind(match_ids)
        .bind(i64::from(max_bytes))
        .bind(ENTRY_BYTES)
        .try_map(|row: PgRow| {
            let place: i64 = row.try_get("place")?;
            Ok((place as usize - 1, read_joined_entry(&row)?))
        });
        let mut logs: Vec<Option<Vec<Entry>>> = vec![None; match_ids.len()];
        for (index, entry) in timed(query.fetch_all(&self.confirmed)).await? {
            logs[index].get_or_insert_default().extend(entry);
        }
        for log in logs.iter_mut().flatten() {
            log.sort_by_key(|entry| entry.seq);
        }
        Ok(logs)
    }

    pub async fn last_entry(&self, match_id: Uuid) -> Result<Option<Entry>, StoreError> {
        let query =
            sqlx::query("SELECT * FROM match_log WHERE match_id = $1 ORDER BY seq DESC LIMIT 1");
        timed(query.bind(match_id).try_map(read_entry).fetch_optional(&self.confirmed)).await
    }

    /// The ids that follow `after` in `matches`, in order, for walking the whole table.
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

    /// The rows and log of each of these matches that exists, in id order.
    pub async fn stored_matches(&self, match_ids: &[Uuid]) -> Result<Vec<MatchRecord>, StoreError> {
        timed(async {
            // Both reads share one snapshot; otherwise a live match's log could be ahead of its
            // row.
            let mut transaction =
                self.confirmed.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await?;
            let rows: Vec<MatchWithSeatsRow> = sqlx::query_as(
                "SELECT m.*,
                     ARRAY (SELECT seat FROM match_seats WHERE match_id = m.id ORDER BY seat) AS seats,
                     ARRAY (SELECT player_id FROM match_seats WHERE match_id = m.id ORDER BY seat) AS players
                 FROM matches m WHERE id = ANY ($1) ORDER BY id",
            )
            .bind(match_ids)
            .fetch_all(&mut *transaction)
            .await?;
            let mut matches: Vec<_> = rows.into_iter().map(MatchWithSeatsRow::without_entries).collect();
            for entry in entries(&mut *transaction, match_ids).await? {
                if let Ok(index) =
                    matches.binary_search_by_key(&entry.match_id, |stored| stored.summary.match_id)
                {
                    matches[index].entries.push(entry);
                }
            }
            let summaries = matches.iter_mut().map(|stored| &mut stored.summary).collect();
            add_placings(&mut *transaction, summaries).await?;
            transaction.commit().await?;
            Ok(matches)
        })
        .await
    }
}

async fn entries(executor: impl PgExecutor<'_>, match_ids: &[Uuid]) -> sqlx::Result<Vec<Entry>> {
    sqlx::query("SELECT * FROM match_log WHERE match_id = ANY ($1) ORDER BY match_id, seq")
        .bind(match_ids)
        .try_map(read_entry)
        .fetch_all(executor)
        .await
}
