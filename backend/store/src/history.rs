//! Reading logs back.

use carom_log::{Entry, MatchRecord, SeatedPlayer};
use sqlx::{FromRow, PgExecutor};
use uuid::Uuid;

use crate::{
    Store, StoreError,
    connect::timed,
    rows::{MatchRow, read_entry},
};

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
