//! The task that drives the [`WriterQueue`]: it fetches the matches' entries, sends them to Postgres,
//! and tells each match of its commit. Each worker gets one task to fetch its matches' entries, and one
//! to report their commit.

use std::{sync::Arc, time::Duration};

use carom_hosting::WriterQueue;
use carom_log::{
    Append,
    writer::{Reply, Request},
};
use carom_store::LogConnection;
use futures_util::future::join_all;
use parking_lot::Mutex;
use tokio::{
    sync::Notify,
    task::JoinHandle,
    time::{Instant, timeout},
};
use uuid::Uuid;

use super::HostingDriver;
use crate::{limits::FETCH_PATIENCE, metrics::Metrics, workers::in_slices};

pub(super) struct LogWriter {
    state: Mutex<State>,
    has_work: Notify,
}

struct State {
    queue: WriterQueue,
    /// Whether the task waits for `has_work`. A busy task comes back by itself, and waking it would
    /// cost a system call.
    is_asleep: bool,
    /// How many lists of matches the workers have been given, and have not finished.
    unfinished_lists: usize,
}

impl LogWriter {
    pub fn new(interval_ms: u32, workers: usize, now: i64) -> Self {
        let queue = WriterQueue::new(interval_ms, workers, now);
        let state = State { queue, is_asleep: false, unfinished_lists: 0 };
        Self { state: Mutex::new(state), has_work: Notify::new() }
    }

    /// See [`WriterQueue::list`].
    pub fn list(&self, worker: usize, match_id: Uuid) -> bool {
        self.add_work(|queue| queue.list(worker, match_id))
    }

    pub fn push(&self, append: Append) {
        self.add_work(|queue| queue.push(append));
    }

    pub fn is_stuck(&self, now: i64) -> bool {
        self.state.lock().queue.is_stuck(now)
    }

    /// Ends when every match has been told what became of its entries.
    pub async fn flushed(&self) {
        let is_flushed = |state: &State| {
            state.queue.is_flushed() && state.is_asleep && state.unfinished_lists == 0
        };
        while !is_flushed(&self.state.lock()) {
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
    }

    fn add_work<T>(&self, add: impl FnOnce(&mut WriterQueue) -> T) -> T {
        let mut state = self.state.lock();
        if std::mem::take(&mut state.is_asleep) {
            self.has_work.notify_one();
        }
        add(&mut state.queue)
    }

    /// When the next commit is due. If none is, the task counts as asleep from now on.
    fn due_at_or_sleep(&self) -> Option<i64> {
        let mut state = self.state.lock();
        let due_at = state.queue.due_at();
        state.is_asleep = due_at.is_none();
        due_at
    }
}

pub(super) async fn run(driver: Arc<HostingDriver>, mut connection: LogConnection) {
    let (writer, clock) = (&driver.writer, driver.clock);
    loop {
        match writer.due_at_or_sleep() {
            Some(at) if at <= clock.now() => {}
            Some(at) => tokio::time::sleep_until(clock.instant(at)).await,
            None => {
                writer.has_work.notified().await;
                continue;
            }
        }
        // The commit interval runs from here, so that the steps which a fetch runs do not lengthen it.
        let now = clock.now();
        let listed = writer.state.lock().queue.take_listed();
        let fetches = on_each_worker(&driver, listed, |driver, match_id| {
            if let Some(hosted) = driver.matches.get(match_id) {
                hosted.push_entries(driver);
            }
        });
        // A busy worker holds up no commit: its entries go into the next one.
        let _ = timeout(FETCH_PATIENCE, join_all(fetches)).await;

        let is_retry = writer.state.lock().queue.is_retrying();
        let Some(request) = writer.state.lock().queue.next_request(now) else { continue };
        let reply = send(&mut connection, &driver.metrics, request, is_retry).await;
        let outcomes = writer.state.lock().queue.handle_reply(reply, clock.now());

        for failed in outcomes.failed {
            driver.with_hosting(|hosting, now| hosting.handle_failed_append(failed, now));
        }
        let mut committed = vec![Vec::new(); driver.workers.all().len()];
        for (match_id, head) in outcomes.committed {
            committed[driver.workers.index_of(match_id)].push((match_id, head));
        }
        on_each_worker(&driver, committed, |driver, (match_id, head)| {
            if let Some(hosted) = driver.matches.get(match_id) {
                hosted.handle_committed(driver, head);
            }
        });
    }
}

/// Has each worker do `work` for every item of its own list.
fn on_each_worker<T: Send + 'static>(
    driver: &Arc<HostingDriver>,
    lists: Vec<Vec<T>>,
    work: fn(&HostingDriver, T),
) -> Vec<JoinHandle<()>> {
    let busy = driver.workers.all().iter().zip(lists).filter(|(_, list)| !list.is_empty());
    busy.map(|(worker, list)| {
        let driver = Arc::clone(driver);
        driver.writer.state.lock().unfinished_lists += 1;
        worker.spawn(async move {
            in_slices(list, |item| work(&driver, item)).await;
            driver.writer.state.lock().unfinished_lists -= 1;
        })
    })
    .collect()
}

async fn send(
    connection: &mut LogConnection,
    metrics: &Metrics,
    request: Request,
    is_retry: bool,
) -> Reply {
    let outcome = match &request {
        Request::Append(batch) => {
            let started = Instant::now();
            connection.append(batch).await.map(|stored| {
                let entries: usize = batch.iter().map(|append| append.entries.len()).sum();
                metrics.commit_seconds.observe(started.elapsed().as_secs_f64());
                metrics.commit_entries.observe(entries as f64);
                Reply::Appended(stored)
            })
        }
        Request::Heads(match_ids) => connection.heads(match_ids).await.map(Reply::Heads),
    };
    outcome.unwrap_or_else(|error| {
        metrics.commit_failures.inc();
        if !is_retry {
            tracing::warn!(%error, "cannot store entries; trying again");
        }
        if error.is_bad_data() { Reply::BadData } else { Reply::Unknown }
    })
}
