//! The load driver: random bots that play real matches through the Rust SDK, and say what they saw.

mod bot;
mod calls;
mod plan;
mod recorder;
mod report;
mod seating;
mod windows;

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicU32, Ordering::Relaxed},
};

use carom_protocol::Catalogue;
use carom_sdk::{Event, Scene};
use futures_util::future::join_all;
use tokio::{sync::Barrier, task::JoinSet};

use self::{bot::Bot, calls::Calls};
pub use self::{
    plan::{Forget, Plan, Queueing},
    recorder::{CommandRecord, SeatRecord},
    report::{Percentiles, PlayedMatch, Report, Summary},
};

/// Why bots could not go on making matches.
#[derive(Clone, Debug, thiserror::Error)]
pub enum BotsError {
    #[error("no server's address was given")]
    NoUrl,
    #[error("could not {doing}: {cause}")]
    Call { doing: &'static str, cause: carom_sdk::Error },
    #[error("the queue turned a bot away: {0}")]
    TurnedAway(String),
    #[error(
        "a bot waited in the queue and was never paired; the queue may need more seats than there are bots"
    )]
    NeverPaired,
    #[error("the queue has a seat count of {actual}, and not {planned}")]
    WrongSeats { planned: u32, actual: u32 },
    #[error("the queue's pace is {actual}, and not {planned}")]
    WrongPace { planned: &'static str, actual: String },
}

impl BotsError {
    /// Whether the server or the network is at fault, and not the plan.
    fn is_outage(&self) -> bool {
        match self {
            Self::Call { cause, .. } => cause.is_transient(),
            Self::NeverPaired => true,
            Self::NoUrl
            | Self::TurnedAway(_)
            | Self::WrongSeats { .. }
            | Self::WrongPace { .. } => false,
        }
    }
}

/// Something that happened in a run. The demo narrates these, and tests use them to time their
/// faults.
pub enum BotEvent<'a> {
    /// A bot took this event, which left this scene.
    Received { match_id: &'a str, catalogue: &'a Catalogue, scene: &'a Scene, event: &'a Event },
    /// A bot threw away everything but its token.
    Forgot { seat: u32 },
    /// A bot has reconnected, which took this many bytes of config and snapshot.
    Returned { scene: &'a Scene, bytes: usize },
    /// A match is over, or was given up on.
    MatchDone,
}

struct Run {
    plan: Plan,
    calls: Calls,
    watch: Box<dyn Fn(BotEvent<'_>) + Send + Sync>,
    /// Each worker waits here once, with its first bots connected.
    first_round: Barrier,
    claimed: AtomicU32,
    /// The first reason why a match could not be made. No more are tried after it.
    stopped: OnceLock<BotsError>,
}

/// Plays the plan's matches, calling `watch` with each [`BotEvent`]. An error means that the plan
/// or the address is wrong; matches that go wrong are in the report.
pub async fn run(
    plan: Plan,
    watch: impl Fn(BotEvent<'_>) + Send + Sync + 'static,
) -> Result<Report, BotsError> {
    let calls = Calls::reach(&plan).await?;
    if let Some(queueing) = &plan.queue {
        seating::check_queue(&plan, &calls, &queueing.name).await?;
    }
    // A queue decides who meets whom, so with a queue each bot is a job of its own.
    let jobs_per_match = if plan.queue.is_some() { plan.seats } else { 1 };
    let jobs = plan.matches.saturating_mul(jobs_per_match);
    let workers = plan.concurrent.max(1).saturating_mul(jobs_per_match).min(jobs);
    let run = Arc::new(Run {
        plan,
        calls,
        watch: Box::new(watch),
        first_round: Barrier::new(workers as usize),
        claimed: AtomicU32::new(workers),
        stopped: OnceLock::new(),
    });

    let tasks: JoinSet<_> = (0..workers).map(|first| work(run.clone(), first, jobs)).collect();
    let seats = tasks.join_all().await.into_iter().flatten();
    match run.stopped.get() {
        Some(error) if !error.is_outage() => Err(error.clone()),
        stopped => Ok(Report::gather(run.plan.matches, seats, stopped.map(BotsError::to_string))),
    }
}

async fn work(run: Arc<Run>, first_job: u32, jobs: u32) -> Vec<SeatRecord> {
    let (mut records, mut job) = (Vec::new(), first_job);
    loop {
        let mut bots = seating::seat(&run, job).await.unwrap_or_else(|error| {
            run.stopped.get_or_init(|| error);
            Vec::new()
        });
        join_all(bots.iter_mut().map(Bot::connect)).await;
        // A server of release 0.1.0 has not said how many seats its queue has.
        let planned = run.plan.seats;
        if let Some(actual) = bots.iter().filter_map(Bot::seat_count).find(|&it| it != planned) {
            run.stopped.get_or_init(|| BotsError::WrongSeats { planned, actual });
        }
        if job == first_job {
            run.first_round.wait().await;
        }
        for record in join_all(bots.into_iter().map(Bot::play)).await {
            if record.seat == 0 {
                (run.watch)(BotEvent::MatchDone);
            }
            records.push(record);
        }
        job = run.claimed.fetch_add(1, Relaxed);
        if job >= jobs || run.stopped.get().is_some() {
            return records;
        }
    }
}
