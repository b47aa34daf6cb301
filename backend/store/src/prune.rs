//! Deleting old matches. This is the only statement that removes entries from a log.

use sqlx::{AssertSqlSafe, FromRow};

use crate::{
    Store, StoreError,
    connect::{timed, within},
    limits::{COUNT_TIMEOUT, PRUNE_BATCH},
};

/// How much a prune would delete: the matches that ended before some time, and their entries.
#[derive(Clone, Copy, Debug, FromRow)]
pub struct Prunable {
    #[sqlx(try_from = "i64")]
    pub matches: u64,
    #[sqlx(try_from = "i64")]
    pub entries: u64,
    /// Further matches that are old enough, but stay because their ratings or webhook are still to
    /// run.
    #[sqlx(try_from = "i64")]
    pub with_jobs: u64,
}

/// How much one batch of a prune deleted.
#[derive(Clone, Copy, Debug, FromRow)]
pub struct Pruned {
    #[sqlx(try_from = "i64")]
    pub matches: u64,
    #[sqlx(try_from = "i64")]
    pub entries: u64,
    /// When the last of them started, which is where the next batch begins.
    pub reached: i64,
}

impl Store {
    pub async fn prunable(&self, ended_before: i64) -> Result<Prunable, StoreError> {
        let count = async {
            let ms = COUNT_TIMEOUT.as_millis();
            let begin = format!("BEGIN READ ONLY; SET LOCAL statement_timeout = {ms}");
            let mut transaction = self.pool.begin_with(AssertSqlSafe(begin)).await?;
            let query = sqlx::query_as(
                "SELECT count(*) FILTER (WHERE j.match_id IS NULL) AS matches,
                        coalesce(sum(m.head) FILTER (WHERE j.match_id IS NULL), 0)::bigint AS entries,
                        count(j.match_id) AS with_jobs
                 FROM matches m LEFT JOIN match_jobs j ON j.match_id = m.id
                 WHERE m.started_at < $1 AND m.ended_at < $1",
            );
            let counts = query.bind(ended_before).fetch_one(&mut *transaction).await?;
            transaction.commit().await.map(|()| counts)
        };
        within(COUNT_TIMEOUT, count).await
    }

    /// Deletes the oldest few of the matches that [`Self::prunable`] counts, each with its whole
    /// log. It looks only at those that started at `from` or later, so that a prune passes over each parked match once.
    pub async fn prune_batch(&self, ended_before: i64, from: i64) -> Result<Pruned, StoreError> {
        let query = sqlx::query_as(
            "WITH gone AS (
                 DELETE FROM matches WHERE id = ANY (ARRAY (
                     SELECT id FROM matches m
                     WHERE started_at >= $3 AND started_at < $1 AND ended_at < $1
                         AND NOT EXISTS (SELECT FROM match_jobs WHERE match_id = m.id)
                     ORDER BY started_at LIMIT $2 FOR UPDATE SKIP LOCKED))
                 RETURNING id, started_at
             ), entries AS (
                 DELETE FROM match_log WHERE match_id = ANY (ARRAY (SELECT id FROM gone)) RETURNING 1
             ), incidents AS (
                 DELETE FROM match_incidents WHERE match_id = ANY (ARRAY (SELECT id FROM gone))
             )
             SELECT (SELECT count(*) FROM gone) AS matches, (SELECT count(*) FROM entries) AS entries,
                    (SELECT coalesce(max(started_at), $3) FROM gone) AS reached",
        );
        let query =
            query.persistent(false).bind(ended_before).bind(i64::from(PRUNE_BATCH)).bind(from);
        timed(query.fetch_one(&self.pool)).await
    }
}
