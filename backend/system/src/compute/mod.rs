//! The **compute pool**: threads of low priority, for work that would hold up a thread that serves sockets.
//!
//! Nobody knows how long a job is until it has run. So a job starts in the lane for short ones, with
//! a small allowance of work, and starts again in the next lane if that runs out. A job therefore
//! waits only behind others of its own size, and one that is not short only behind its own kind.
//! Live matches have lanes of their own, so no request for a replay gets in their way.
//!
//! A lane is first come, first served. Its callers bound it, and since none of them has more than a
//! few jobs out, that takes them in turn.

use std::{
    num::NonZeroUsize,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::{
    runtime::{Builder, Runtime},
    sync::oneshot,
};

use crate::limits::{MEDIUM_JOB_WORK, SHORT_JOB_WORK};

/// How much lower than the node's other threads a lane's are, on Linux's scale of 0 to 19.
const LIVE_NICENESS: i32 = 5;
const REQUEST_NICENESS: i32 = 10;
const LONG_NICENESS: i32 = 19;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ComputeKind {
    Step,
    Preview,
    Bot,
    /// Loading a ruleset, or a match from its log.
    Load,
    /// Checking the decks for a new match.
    Deck,
    Replay,
    Audit,
    /// Turning a match's large frame into JSON.
    Encode,
    /// Making a large answer to a request.
    Answer,
}

impl ComputeKind {
    const ALL: [Self; 9] = [
        Self::Step,
        Self::Preview,
        Self::Bot,
        Self::Load,
        Self::Deck,
        Self::Replay,
        Self::Audit,
        Self::Encode,
        Self::Answer,
    ];

    fn is_for_live_match(self) -> bool {
        matches!(self, Self::Step | Self::Preview | Self::Bot | Self::Load | Self::Encode)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Step => "step",
            Self::Preview => "preview",
            Self::Bot => "bot",
            Self::Load => "load",
            Self::Deck => "deck",
            Self::Replay => "replay",
            Self::Audit => "audit",
            Self::Encode => "encode",
            Self::Answer => "answer",
        }
    }
}

/// Is told of each job's way through a lane, for metrics.
pub trait ComputeObserver: Send + Sync {
    fn joined_line(&self);
    fn left_line(&self, waited: Duration);
    fn started(&self);
    fn finished(&self, kind: ComputeKind, ruleset: &str, took: Duration);
}

/// The job panicked, or the node is stopping.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JobFailed;

pub struct Finished<T> {
    pub value: T,
    /// How long the job stood in lines.
    pub delayed: Duration,
}

pub struct ComputePool {
    short_live: Lane,
    short_requests: Lane,
    /// A medium lane and a long one for each [`ComputeKind`].
    by_kind: [[Lane; 2]; ComputeKind::ALL.len()],
    observer: Arc<dyn ComputeObserver>,
}

impl ComputePool {
    /// Each lane has up to `threads`, which are started as they are needed.
    pub fn new(threads: NonZeroUsize, observer: Arc<dyn ComputeObserver>) -> Self {
        let lane = |kind: ComputeKind| Lane::new(kind.name(), threads, LONG_NICENESS);
        Self {
            short_live: Lane::new("live", threads, LIVE_NICENESS),
            short_requests: Lane::new("request", threads, REQUEST_NICENESS),
            by_kind: ComputeKind::ALL.map(|kind| [lane(kind), lane(kind)]),
            observer,
        }
    }

    /// Calls `work` with ever larger allowances, until it gives a value. Dropping the future drops
    /// the job, unless it is running.
    pub async fn run<T: Send + 'static>(
        &self,
        kind: ComputeKind,
        ruleset: &str,
        mut work: impl FnMut(u64) -> Option<T> + Send + 'static,
    ) -> Result<Finished<T>, JobFailed> {
        let mut delayed = Duration::ZERO;
        for (lane, allowance) in self.lanes(kind) {
            let attempt = self.run_in(lane, kind, ruleset, move || (work(allowance), work)).await?;
            delayed += attempt.delayed;
            match attempt.value {
                (Some(value), _) => return Ok(Finished { value, delayed }),
                (None, unfinished) => work = unfinished,
            }
        }
        Err(JobFailed)
    }

    /// Runs a job that is known to be about `size` units of work, in the first lane that allows so much.
    pub async fn run_sized<T: Send + 'static>(
        &self,
        kind: ComputeKind,
        ruleset: &str,
        size: u64,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, JobFailed> {
        let [short, medium, long] = self.lanes(kind);
        let (lane, _) = [short, medium].into_iter().find(|&(_, most)| size <= most).unwrap_or(long);
        Ok(self.run_in(lane, kind, ruleset, work).await?.value)
    }

    /// Runs work of unknown size that cannot be cut short, in the lane of its kind.
    pub async fn run_whole<T: Send + 'static>(
        &self,
        kind: ComputeKind,
        ruleset: &str,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, JobFailed> {
        self.run_sized(kind, ruleset, u64::MAX, work).await
    }

    /// The lanes that a job goes through, each with its allowance.
    fn lanes(&self, kind: ComputeKind) -> [(&Lane, u64); 3] {
        let short = if kind.is_for_live_match() { &self.short_live } else { &self.short_requests };
        let [medium, long] = &self.by_kind[kind as usize];
        [(short, SHORT_JOB_WORK), (medium, MEDIUM_JOB_WORK), (long, u64::MAX)]
    }

    async fn run_in<T: Send + 'static>(
        &self,
        lane: &Lane,
        kind: ComputeKind,
        ruleset: &str,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<Finished<T>, JobFailed> {
        let (caller, answer) = oneshot::channel();
        let (observer, ruleset) = (Arc::clone(&self.observer), ruleset.to_owned());
        let queued_at = Instant::now();
        observer.joined_line();
        lane.spawn(move || {
            let (started_at, delayed) = (Instant::now(), queued_at.elapsed());
            observer.left_line(delayed);
            if caller.is_closed() {
                return;
            }
            observer.started();
            let outcome = catch_unwind(AssertUnwindSafe(work));
            observer.finished(kind, &ruleset, started_at.elapsed());
            if let Ok(value) = outcome {
                // The caller may have left meanwhile.
                let _ = caller.send(Finished { value, delayed });
            }
        });
        answer.await.map_err(|_| JobFailed)
    }
}

/// A tokio runtime of which only the blocking pool is used.
struct Lane(Option<Runtime>);

impl Lane {
    fn new(name: &str, threads: NonZeroUsize, niceness: i32) -> Self {
        let runtime = Builder::new_current_thread()
            .max_blocking_threads(threads.get())
            .thread_name(format!("compute-{name}"))
            .on_thread_start(move || lower_priority(niceness))
            .build();
        Self(Some(runtime.expect("a runtime with no I/O opens nothing")))
    }

    fn spawn(&self, work: impl FnOnce() + Send + 'static) {
        if let Some(runtime) = &self.0 {
            runtime.spawn_blocking(work);
        }
    }
}

impl Drop for Lane {
    /// A stopping node does not wait for a long job.
    fn drop(&mut self) {
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}

/// Only on Linux does each thread have a niceness of its own. A sandbox may refuse the call, and the
/// thread then runs at the node's priority.
#[cfg(target_os = "linux")]
fn lower_priority(niceness: i32) {
    let _ = rustix::process::nice(niceness);
}

#[cfg(not(target_os = "linux"))]
fn lower_priority(_: i32) {}

#[cfg(test)]
mod tests;
