//! The task that **settles** each match of a queue: it changes the players' standings, once.

mod finishes;

use std::{panic::AssertUnwindSafe, sync::Arc};

use carom_log::payload::Start;
use carom_matchmaker::{MatchEnd, SeatStanding, settle};
use carom_protocol::EndReason;
use carom_store::{DueRatings, LogEnds, StoreError, UnsettledMatch};
use futures_util::FutureExt;
use prost::Message;
use uuid::Uuid;

use self::finishes::finishes;
use super::retry::backoff;
use crate::{
    limits::{JOBS_EVERY, SETTLED_PER_ROUND},
    lobby::{JobOutcome, Lobby},
};

impl Lobby {
    /// It never ends.
    pub async fn settle_ended_matches(self: Arc<Self>) {
        let mut was_failing = false;
        loop {
            tokio::time::sleep(JOBS_EVERY).await;
            let mut round = self.settle_round().await;
            while let Ok(Backlog::Remains) = round {
                round = self.settle_round().await;
            }
            match &round {
                // Ratings give way to players, and nothing is lost by it.
                Ok(_) | Err(StoreError::PoolBusy) => was_failing = false,
                Err(error) => {
                    self.node.report_job(JobOutcome::RatingFailed);
                    if !std::mem::replace(&mut was_failing, true) {
                        tracing::warn!(%error, "cannot settle the matches that have ended");
                    }
                }
            }
        }
    }

    /// Settles the oldest matches together. A batch that fails is halved until the match at fault is
    /// alone, and that one is put off. The round ends early only if the pool is busy or if that cannot
    /// be stored either, as when the database is away.
    async fn settle_round(&self) -> Result<Backlog, StoreError> {
        let DueRatings { jobs, is_full } = self.store.matches_to_settle(SETTLED_PER_ROUND).await?;
        // A match that has failed before goes alone.
        let mut batches: Vec<_> =
            jobs.chunk_by(|a, b| a.attempts == 0 && b.attempts == 0).rev().collect();
        while let Some(batch) = batches.pop() {
            // A panic would otherwise stop every node in turn, as each took up the same job.
            let settling = AssertUnwindSafe(self.store.settle_matches(batch, change_standings));
            let cause = match settling.catch_unwind().await {
                Ok(Ok(())) => continue,
                Ok(Err(busy @ StoreError::PoolBusy)) => return Err(busy),
                Ok(Err(error)) => error.to_string(),
                Err(_) => "it panicked".into(),
            };
            if let [job] = batch {
                self.postpone(job, &cause).await?;
            } else {
                let (older, newer) = batch.split_at(batch.len() / 2);
                batches.extend([newer, older]);
            }
        }
        Ok(if is_full { Backlog::Remains } else { Backlog::Cleared })
    }

    async fn postpone(&self, job: &UnsettledMatch, cause: &str) -> Result<(), StoreError> {
        let attempt = job.attempts.saturating_add(1);
        let wait = backoff(attempt);
        tracing::error!(
            match_id = %job.match_id,
            attempt,
            cause,
            retry_in_s = wait.as_secs_f32().round(),
            "the match cannot be rated; it and its webhook wait, and other matches go on"
        );
        self.store.postpone_rating(job, wait).await?;
        self.node.report_job(JobOutcome::RatingFailed);
        Ok(())
    }
}

/// Whether a round has left matches that are due.
enum Backlog {
    Cleared,
    Remains,
}

fn change_standings(match_id: Uuid, log: Option<&LogEnds>, players: &mut [SeatStanding]) {
    let decode = |log: &LogEnds| Some((Start::decode(&log.start[..]).ok()?, log.last.end()?));
    let (Some(log), Some((start, end))) = (log, log.and_then(decode)) else {
        return tracing::error!(%match_id, "the match's log has no end, so it is not rated");
    };
    let how = match end.outcome.reason() {
        EndReason::Rules | EndReason::Conceded | EndReason::Forfeited => MatchEnd::Played,
        EndReason::NoShow => MatchEnd::NoShow,
        EndReason::Abandoned => MatchEnd::Abandoned,
        EndReason::Aborted | EndReason::Unspecified => MatchEnd::Aborted,
    };
    let finishes = finishes(&start, &end, &log.departure_seqs);
    settle(how, log.last.server_timestamp, &finishes, players);
}
