//! The job that each ended match leaves in `match_jobs`: first the match is settled (its ratings
//! are applied), and then its webhook is sent.

use std::time::Duration;

use sqlx::FromRow;
use uuid::Uuid;

use crate::{Store, StoreError, connect::timed};

/// An ended match from a queue, whose ratings have not been applied yet.
#[derive(Clone, Debug, PartialEq, Eq, FromRow)]
pub struct UnsettledMatch {
    pub match_id: Uuid,
    pub queue: String,
}

/// A webhook that this node has claimed and is to send.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRow)]
pub struct DueWebhook {
    pub match_id: Uuid,
    /// The number of this attempt, from 1.
    #[sqlx(rename = "attempts")]
    pub attempt: i32,
}

impl Store {
    /// Looks at the oldest unsettled jobs, and returns the matches that came from a queue, oldest
    /// first. The others have no ratings to change, so it marks them settled.
    pub async fn matches_to_settle(&self, limit: u32) -> Result<Vec<UnsettledMatch>, StoreError> {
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

    /// Claims webhooks that are due. Each is due again after `hold`, unless the node finishes or
    /// postpones it first.
    pub async fn claim_due_webhooks(
        &self,
        limit: usize,
        hold: Duration,
    ) -> Result<Vec<DueWebhook>, StoreError> {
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
