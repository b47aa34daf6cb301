//! The task that **settles** each match of a queue: it changes the players' standings, once.

use std::{panic::AssertUnwindSafe, sync::Arc};

use carom_log::payload::{Departure, End, Start};
use carom_matchmaker::{Finish, MatchEnd, SeatStanding, settle};
use carom_protocol::EndReason;
use carom_store::{DueRatings, LogEnds, StoreError, UnsettledMatch};
use futures_util::FutureExt;
use prost::Message;
use uuid::Uuid;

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
    let decode = |log: &LogEnds| {
        Some((Start::decode(&log.start[..]).ok()?, log.last.end()?, log.last.server_timestamp))
    };
    let Some((start, end, ended_at)) = log.and_then(decode) else {
        return tracing::error!(%match_id, "the match's log has no end, so it is not rated");
    };
    let how = match end.outcome.reason() {
        EndReason::Rules | EndReason::Conceded | EndReason::Forfeited => {
            // Release 0.1.0 rates a match without noting when, so until the upgrade no time is kept.
            MatchEnd::Played { at: (start.engine_version >= 2).then_some(ended_at) }
        }
        EndReason::NoShow => MatchEnd::NoShow,
        EndReason::Abandoned => MatchEnd::Abandoned,
        EndReason::Aborted | EndReason::Unspecified => MatchEnd::Aborted,
    };
    let finishes: Vec<_> =
        (0..start.seats.len() as u32).map(|seat| finish(&start, &end, seat)).collect();
    settle(how, &finishes, players);
}

fn finish(start: &Start, end: &End, seat: u32) -> Finish {
    let is_fault = |reason| matches!(reason, EndReason::Forfeited | EndReason::NoShow);
    // A player who was out before the end is judged by how they went, and not by what came after.
    let departed = end.departures.iter().find(|it| it.seat == seat).map(Departure::reason);
    let at_fault = match (departed, end.outcome.reason()) {
        (Some(reason), _) => is_fault(reason),
        (None, EndReason::Abandoned) => true,
        (None, reason) => is_fault(reason) && end.at_fault.contains(&seat),
    };
    Finish {
        team: start.teams.get(seat as usize).copied().unwrap_or(seat + 1),
        rank: end.outcome.placing(seat).map_or(1, |placing| placing.rank),
        left: departed.is_some_and(|reason| reason != EndReason::Rules),
        at_fault,
    }
}

#[test]
fn a_player_is_at_fault_for_how_they_went_and_not_for_a_last_timeout_or_what_came_after() {
    use EndReason::*;
    let at_fault = |reason: EndReason| {
        let mut end = End { at_fault: vec![0, 1, 2], ..End::default() };
        end.outcome.reason = reason.into();
        for (seat, reason) in [(0, Conceded), (1, NoShow)] {
            end.departures.push(Departure { seat, reason: reason.into(), ..Departure::default() });
        }
        [0, 1, 2, 3].map(|seat| finish(&Start::default(), &end, seat).at_fault)
    };
    assert_eq!(at_fault(Rules), [false, true, false, false]);
    assert_eq!(at_fault(Forfeited), [false, true, true, false]);
    assert_eq!(at_fault(Abandoned), [false, true, true, true]);
}
