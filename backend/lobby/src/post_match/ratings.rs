//! The task that **settles** each match of a queue: it changes the players' standings, once.

use std::{panic::AssertUnwindSafe, sync::Arc};

use carom_log::payload::End;
use carom_matchmaker::{MatchEnd, SeatStanding, settle};
use carom_protocol::EndReason;
use carom_store::{StoreError, UnsettledMatch};
use futures_util::FutureExt;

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
            let round = self.settle_round().await;
            if let Err(error) = &round {
                self.node.report_job(JobOutcome::RatingFailed);
                if !was_failing {
                    tracing::warn!(%error, "cannot settle the matches that have ended");
                }
            }
            was_failing = round.is_err();
        }
    }

    /// A match that cannot be rated is put off, and the round goes on. The round ends early only if
    /// that cannot be stored either, as when the database is away.
    async fn settle_round(&self) -> Result<(), StoreError> {
        for job in self.store.matches_to_settle(SETTLED_PER_ROUND).await? {
            // A panic would otherwise stop every node in turn, as each took up the same job.
            let cause = match AssertUnwindSafe(self.settle(&job)).catch_unwind().await {
                Ok(Ok(())) => continue,
                Ok(Err(error)) => error.to_string(),
                Err(_) => "it panicked".into(),
            };
            let attempt = job.attempts.saturating_add(1);
            let wait = backoff(attempt);
            tracing::error!(
                match_id = %job.match_id,
                attempt,
                cause,
                retry_in_s = wait.as_secs_f32().round(),
                "the match cannot be rated; it and its webhook wait, and other matches go on"
            );
            self.store.postpone_rating(&job, wait).await?;
            self.node.report_job(JobOutcome::RatingFailed);
        }
        Ok(())
    }

    async fn settle(&self, job: &UnsettledMatch) -> Result<(), StoreError> {
        let match_id = job.match_id;
        let end = self.store.last_entry(match_id).await?.and_then(|entry| entry.end());
        let change = |seats: &mut [SeatStanding]| match &end {
            Some(end) => settle(match_end(end), &end.at_fault, seats),
            None => tracing::error!(%match_id, "the match's log has no end, so it is not rated"),
        };
        self.store.settle_match(match_id, &job.queue, change).await
    }
}

fn match_end(end: &End) -> MatchEnd {
    let winner = end.outcome.winner;
    match end.outcome.reason() {
        EndReason::Rules | EndReason::Conceded => MatchEnd::Played { winner },
        EndReason::Forfeited => MatchEnd::Forfeited { winner },
        EndReason::NoShow => MatchEnd::NoShow,
        EndReason::Abandoned => MatchEnd::Abandoned,
        EndReason::Aborted | EndReason::Unspecified => MatchEnd::Aborted,
    }
}
