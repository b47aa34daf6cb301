//! The row that each ended match leaves: first it is settled, then its webhook is sent.

use std::time::Duration;

use uuid::Uuid;

use crate::{Store, StoreError, connect::timed};

impl Store {
    /// Settles the oldest jobs that have no standings to change, and gives the other ones'
    /// matches with their queues, oldest first.
    pub async fn unsettled_matches(&self, limit: u32) -> Result<Vec<(Uuid, String)>, StoreError> {
        let query = sqlx::query_as(
            "WITH due AS (
                 SELECT match_id, run_at, (SELECT queue FROM matches WHERE id = match_id)
                 FROM match_jobs WHERE NOT settled ORDER BY run_at LIMIT $1 FOR UPDATE SKIP LOCKED
             ), unrated AS (
                 UPDATE match_jobs SET settled = true
                 WHERE match_id = ANY (ARRAY (SELECT match_id FROM due WHERE queue IS NULL))
             )
             SELECT match_id, queue FROM due WHERE queue IS NOT NULL ORDER BY run_at",
        );
        timed(query.bind(i64::from(limit)).fetch_all(&self.pool)).await
    }

    /// Takes webhooks that are due, each with the number of this attempt. If the node says no
    /// more of one, it is due again after `hold`.
    pub async fn claim_webhooks(
        &self,
        limit: usize,
        hold: Duration,
    ) -> Result<Vec<(Uuid, i32)>, StoreError> {
        let query = sqlx::query_as(
            "UPDATE match_jobs SET attempts = attempts + 1, run_at = now() + $2
             WHERE match_id = ANY (ARRAY (
                 SELECT match_id FROM match_jobs WHERE settled AND run_at <= now()
                 ORDER BY run_at LIMIT $1 FOR UPDATE SKIP LOCKED))
             RETURNING match_id, attempts",
        );
        timed(query.bind(limit as i64).bind(hold).fetch_all(&self.pool)).await
    }

    pub async fn postpone_webhook(&self, match_id: Uuid, wait: Duration) -> Result<(), StoreError> {
        let query = sqlx::query("UPDATE match_jobs SET run_at = now() + $2 WHERE match_id = $1");
        timed(query.bind(match_id).bind(wait).execute(&self.pool)).await.map(drop)
    }

    pub async fn finish_job(&self, match_id: Uuid) -> Result<(), StoreError> {
        let query = sqlx::query("DELETE FROM match_jobs WHERE match_id = $1");
        timed(query.bind(match_id).execute(&self.pool)).await.map(drop)
    }
}
