//! The job that each ended match leaves in `match_jobs`: first the match is settled (its ratings
//! are applied), and then its webhook is sent. `attempts` and `run_at` are those of the stage
//! that the job is at.

use std::time::Duration;

use sqlx::FromRow;
use uuid::Uuid;

use crate::{Store, StoreError, connect::timed, interval::interval, limits::MAX_COUNTED_JOBS};

/// An ended match from a queue, whose ratings have not been applied yet.
#[derive(Clone, Debug, PartialEq, Eq, FromRow)]
pub struct UnsettledMatch {
    pub match_id: Uuid,
    pub queue: String,
    /// How many tries have failed.
    pub attempts: i32,
}

/// The oldest matches that are due to be rated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DueRatings {
    pub jobs: Vec<UnsettledMatch>,
    /// Whether as many jobs were due as were looked at, those of unrated matches included.
    pub is_full: bool,
}

/// How many jobs have failed and wait for another try, at each stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRow)]
pub struct FailingJobs {
    pub ratings: i64,
    pub webhooks: i64,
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
    /// Looks at the oldest unsettled jobs that are due, and returns the matches that came from a
    /// queue, oldest first. The others have no ratings to change, so it marks them settled.
    pub async fn matches_to_settle(&self, limit: u32) -> Result<DueRatings, StoreError> {
        let query = sqlx::query_as(
            "WITH due AS (
                 SELECT match_id, attempts, run_at, (SELECT queue FROM matches WHERE id = match_id)
                 FROM match_jobs WHERE NOT settled AND (attempts = 0 OR run_at <= now())
                 ORDER BY run_at LIMIT $1 FOR UPDATE SKIP LOCKED
             ), unrated AS (
                 UPDATE match_jobs SET settled = true
                 WHERE match_id = ANY (ARRAY (SELECT match_id FROM due WHERE queue IS NULL))
             )
             SELECT match_id, queue, attempts FROM due ORDER BY run_at",
        );
        let due: Vec<(Uuid, Option<String>, i32)> =
            timed(query.bind(i64::from(limit)).fetch_all(&self.pool)).await?;
        let is_full = due.len() >= limit as usize;
        let rated = |(match_id, queue, attempts): (_, Option<String>, _)| {
            Some(UnsettledMatch { match_id, queue: queue?, attempts })
        };
        Ok(DueRatings { jobs: due.into_iter().filter_map(rated).collect(), is_full })
    }

    /// Notes that a match could not be rated. If two nodes fail the same try, it counts once.
    pub async fn postpone_rating(
        &self,
        job: &UnsettledMatch,
        wait: Duration,
    ) -> Result<(), StoreError> {
        let query = sqlx::query(
            "UPDATE match_jobs SET attempts = attempts + 1, run_at = now() + $3 WHERE match_id = (
                 SELECT match_id FROM match_jobs WHERE match_id = $1 AND NOT settled AND attempts = $2
                 FOR UPDATE SKIP LOCKED)",
        );
        let query = query.bind(job.match_id).bind(job.attempts).bind(interval(wait));
        timed(query.execute(&self.pool)).await.map(drop)
    }

    /// A webhook of any type counts from its second attempt, since its first may still be on its way.
    pub async fn failing_jobs(&self) -> Result<FailingJobs, StoreError> {
        let query = sqlx::query_as(
            "SELECT (SELECT count(*) FROM (
                        SELECT FROM match_jobs WHERE NOT settled AND attempts > 0 LIMIT $1) j) AS ratings,
                    (SELECT count(*) FROM (
                        SELECT FROM match_jobs WHERE settled AND attempts > 1
                        UNION ALL SELECT FROM notices WHERE attempts > 1 LIMIT $1) j) AS webhooks",
        );
        timed(query.bind(MAX_COUNTED_JOBS).fetch_one(&self.pool)).await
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
        timed(query.bind(limit as i64).bind(interval(hold)).fetch_all(&self.pool)).await
    }

    pub async fn postpone_webhook(&self, match_id: Uuid, wait: Duration) -> Result<(), StoreError> {
        let query = sqlx::query("UPDATE match_jobs SET run_at = now() + $2 WHERE match_id = $1");
        timed(query.bind(match_id).bind(interval(wait)).execute(&self.pool)).await.map(drop)
    }

    pub async fn finish_job(&self, match_id: Uuid) -> Result<(), StoreError> {
        let query = sqlx::query("DELETE FROM match_jobs WHERE match_id = $1");
        timed(query.bind(match_id).execute(&self.pool)).await.map(drop)
    }
}
