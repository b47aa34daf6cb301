//! The task that **settles** each match of a queue: it changes the players' standings, once.

use std::sync::Arc;

use carom_log::payload::End;
use carom_matchmaker::{MatchEnd, SeatStanding, settle};
use carom_protocol::EndReason;
use carom_store::StoreError;

use crate::{
    limits::{JOBS_EVERY, SETTLED_PER_ROUND},
    lobby::Lobby,
};

impl Lobby {
    /// It never ends.
    pub async fn settle_ended_matches(self: Arc<Self>) {
        loop {
            tokio::time::sleep(JOBS_EVERY).await;
            if let Err(error) = self.settle_round().await {
                tracing::debug!(%error, "cannot settle the matches that have ended");
            }
        }
    }

    async fn settle_round(&self) -> Result<(), StoreError> {
        for job in self.store.matches_to_settle(SETTLED_PER_ROUND).await? {
            let match_id = job.match_id;
            let end = self.store.last_entry(match_id).await?.and_then(|entry| entry.end());
            let change = |seats: &mut [SeatStanding]| match &end {
                Some(end) => settle(match_end(end), &end.at_fault, seats),
                None => {
                    tracing::error!(%match_id, "the match's log has no end, so it is not rated")
                }
            };
            self.store.settle_match(match_id, &job.queue, change).await?;
        }
        Ok(())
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
