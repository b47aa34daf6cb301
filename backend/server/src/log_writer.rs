//! The task that fetches the matches' entries, carries the writer's requests to Postgres, and takes
//! its verdicts back. Each worker serves all its matches in one go, on the way there and back.

use std::{sync::Arc, time::Duration};

use carom_log::{
    Append,
    writer::{Reply, Request, Verdict, Writer},
};
use carom_referee::limits::SLOW_COMMIT_MS;
use carom_store::LogLine;
use futures_util::future::join_all;
use parking_lot::Mutex;
use tokio::{
    sync::Notify,
    task::JoinHandle,
    time::{Instant, timeout},
};
use uuid::Uuid;

use crate::{
    context::Context,
    limits::{FETCH_PATIENCE, MAX_LISTED_MATCHES},
    metrics::Metrics,
    workers::in_slices,
};

pub(crate) struct LogWriter {
    desk: Mutex<Desk>,
    has_work: Notify,
    /// When the oldest request that has had no answer was first sent.
    trying_since: Mutex<Option<i64>>,
}

struct Desk {
    writer: Writer,
    /// For each worker, its matches that have entries to fetch.
    listed: Vec<Vec<Uuid>>,
    /// The task has nothing to do. A busy one comes back by itself, and waking it would cost a
    /// system call.
    is_asleep: bool,
    /// Lists that workers have been given, and have not finished.
    shared_out: usize,
}

impl LogWriter {
    pub fn new(interval_ms: u32, workers: usize) -> Self {
        let (writer, listed) = (Writer::new(interval_ms), vec![Vec::new(); workers]);
        Self {
            desk: Mutex::new(Desk { writer, listed, is_asleep: false, shared_out: 0 }),
            has_work: Notify::new(),
            trying_since: Mutex::new(None),
        }
    }

    /// Says whether the match's entries will be fetched for the next commit. If not, push them.
    pub fn list(&self, worker: usize, match_id: Uuid) -> bool {
        let mut desk = self.desk.lock();
        let has_room = desk.listed[worker].len() < MAX_LISTED_MATCHES;
        desk.listed[worker].extend(has_room.then_some(match_id));
        self.wake(&mut desk);
        has_room
    }

    pub fn push(&self, append: Append) {
        let mut desk = self.desk.lock();
        desk.writer.push(append);
        self.wake(&mut desk);
    }

    pub fn is_stuck(&self, now: i64) -> bool {
        self.trying_since.lock().is_some_and(|since| now - since >= SLOW_COMMIT_MS)
    }

    /// Ends when every entry's match has had its verdict.
    pub async fn flushed(&self) {
        while !self.desk.lock().is_clear() {
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
    }

    fn wake(&self, desk: &mut Desk) {
        if std::mem::take(&mut desk.is_asleep) {
            self.has_work.notify_one();
        }
    }
}

impl Desk {
    /// When there is a request to send. With none, the task must sleep until it is woken.
    fn due_at(&mut self) -> Option<i64> {
        let any_listed = self.listed.iter().any(|listed| !listed.is_empty());
        let due_at = self.writer.wake_at().or(self.writer.next_batch_at().filter(|_| any_listed));
        self.is_asleep = due_at.is_none();
        due_at
    }

    fn is_clear(&self) -> bool {
        self.is_asleep && self.shared_out == 0
    }

    /// It takes nothing while an earlier batch is unfinished.
    fn take_listed(&mut self) -> Vec<Vec<Uuid>> {
        let batch_follows = self.writer.next_batch_at().is_some();
        self.listed.iter_mut().filter(|_| batch_follows).map(std::mem::take).collect()
    }
}

/// Has each worker do `work` for its own list.
fn share_out<T: Send + 'static>(
    context: &Arc<Context>,
    lists: Vec<Vec<T>>,
    work: fn(&Context, T),
) -> Vec<JoinHandle<()>> {
    let busy = context.workers.all().iter().zip(lists).filter(|(_, list)| !list.is_empty());
    busy.map(|(worker, list)| {
        let context = Arc::clone(context);
        context.writer.desk.lock().shared_out += 1;
        worker.runtime.spawn(async move {
            in_slices(list, |item| work(&context, item)).await;
            context.writer.desk.lock().shared_out -= 1;
        })
    })
    .collect()
}

pub(crate) async fn run(context: Arc<Context>) {
    let LogWriter { desk, has_work, trying_since } = &context.writer;
    let mut line = context.store.log_line(context.node_id);
    let mut committed_at = Instant::now();
    loop {
        let due_at = desk.lock().due_at();
        match due_at {
            Some(at) if at <= context.clock.now() => {}
            Some(at) => tokio::time::sleep_until(context.clock.instant(at)).await,
            None => {
                has_work.notified().await;
                continue;
            }
        }
        // The interval runs from here, so that steps do not lengthen it.
        let now = context.clock.now();
        let listed = desk.lock().take_listed();
        let hand_over = |context: &Context, match_id| {
            context.matches.get(match_id).inspect(|running| running.hand_over(context));
        };
        // Another worker that is busy holds up no commit: its entries go into the next.
        let _ = timeout(FETCH_PATIENCE, join_all(share_out(&context, listed, hand_over))).await;
        let Some(request) = desk.lock().writer.next_request(now) else { continue };

        let first_try = *trying_since.lock().get_or_insert(now) == now;
        let reply = send(&mut line, &context.metrics, request, first_try).await;
        if reply != Reply::Unknown {
            *trying_since.lock() = None;
        }
        let verdicts = desk.lock().writer.handle_reply(reply, context.clock.now());
        if verdicts.iter().any(|(_, verdict)| matches!(verdict, Verdict::Committed(_))) {
            committed_at = Instant::now();
        }
        let mut stored = vec![Vec::new(); context.workers.all().len()];
        for (match_id, verdict) in verdicts {
            let running = || context.matches.get(match_id).into_iter();
            match verdict {
                Verdict::Committed(head) => {
                    stored[context.workers.index_of(match_id)].push((match_id, head))
                }
                Verdict::Lost => running().for_each(|running| running.lose(&context)),
                Verdict::Unwritable => running().for_each(|running| {
                    running.strike(
                        &context,
                        "the database refuses one of its entries",
                        committed_at,
                    );
                }),
            }
        }
        share_out(&context, stored, |context, (match_id, head)| {
            context.matches.get(match_id).inspect(|running| running.commit(context, head));
        });
    }
}

async fn send(line: &mut LogLine, metrics: &Metrics, request: Request, first_try: bool) -> Reply {
    let outcome = match &request {
        Request::Append(batch) => {
            let started = Instant::now();
            line.append(batch).await.map(|stored| {
                let entries: usize = batch.iter().map(|append| append.entries.len()).sum();
                metrics.commit_seconds.observe(started.elapsed().as_secs_f64());
                metrics.commit_entries.observe(entries as f64);
                Reply::Appended(stored)
            })
        }
        Request::Heads(match_ids) => line.heads(match_ids).await.map(Reply::Heads),
    };
    outcome.unwrap_or_else(|error| {
        metrics.commit_failures.inc();
        if first_try {
            tracing::warn!(%error, "cannot store entries; trying again");
        }
        if error.is_bad_data() { Reply::Refused } else { Reply::Unknown }
    })
}
