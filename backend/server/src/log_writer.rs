//! The task that carries the writer's requests to Postgres, and its verdicts to the matches.

use std::{sync::Arc, time::Duration};

use carom_log::{
    Append, Head,
    writer::{Reply, Request, Verdict, Writer},
};
use carom_referee::limits::SLOW_COMMIT_MS;
use carom_store::LogLine;
use parking_lot::Mutex;
use tokio::{sync::Notify, time::Instant};

use crate::{context::Context, metrics::Metrics, running::Running};

/// A worker that has shown this many matches their commit looks at its sockets again.
const COMMITS_BETWEEN_ACKS: usize = 16;

pub(crate) struct LogWriter {
    writer: Mutex<Writer>,
    has_work: Notify,
    /// When the oldest request that has had no answer was first sent.
    trying_since: Mutex<Option<i64>>,
}

impl LogWriter {
    pub fn new(interval_ms: u32) -> Self {
        Self {
            writer: Mutex::new(Writer::new(interval_ms)),
            has_work: Notify::new(),
            trying_since: Mutex::new(None),
        }
    }

    pub fn push(&self, append: Append) {
        let mut writer = self.writer.lock();
        // A busy writer comes back by itself, and waking it would cost a system call.
        if writer.is_idle() {
            self.has_work.notify_one();
        }
        writer.push(append);
    }

    pub fn is_stuck(&self, now: i64) -> bool {
        self.trying_since.lock().is_some_and(|since| now - since >= SLOW_COMMIT_MS)
    }

    /// Ends when everything pushed has had its verdict.
    pub async fn flushed(&self) {
        while !self.writer.lock().is_idle() {
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
    }
}

pub(crate) async fn run(context: Arc<Context>) {
    let LogWriter { writer, has_work, trying_since } = &context.writer;
    let mut line = context.store.log_line(context.node_id);
    let mut committed_at = Instant::now();
    loop {
        let now = context.clock.now();
        let (request, wake_at) = {
            let mut writer = writer.lock();
            (writer.next_request(now), writer.wake_at())
        };
        let Some(request) = request else {
            match wake_at {
                Some(at) => tokio::time::sleep_until(context.clock.instant(at)).await,
                None => has_work.notified().await,
            }
            continue;
        };

        let first_try = *trying_since.lock().get_or_insert(now) == now;
        let reply = send(&mut line, &context.metrics, request, first_try).await;
        if reply != Reply::Unknown {
            *trying_since.lock() = None;
        }
        let verdicts = writer.lock().handle_reply(reply, context.clock.now());
        if verdicts.iter().any(|(_, verdict)| matches!(verdict, Verdict::Committed(_))) {
            committed_at = Instant::now();
        }
        let mut stored = vec![Vec::new(); context.workers.all().len()];
        for (match_id, verdict) in verdicts {
            let Some(running) = context.matches.get(match_id) else { continue };
            match verdict {
                Verdict::Committed(head) => {
                    stored[context.workers.index_of(match_id)].push((running, head))
                }
                Verdict::Lost => running.lose(&context),
                Verdict::Unwritable => running.strike(
                    &context,
                    "the database refuses one of its entries",
                    committed_at,
                ),
            }
        }
        for (worker, stored) in context.workers.all().iter().zip(stored) {
            if !stored.is_empty() {
                worker.runtime.spawn(show(Arc::clone(&context), stored));
            }
        }
    }
}

async fn show(context: Arc<Context>, stored: Vec<(Arc<Running>, Head)>) {
    for (count, (running, head)) in (1..).zip(stored) {
        running.commit(&context, head);
        if count % COMMITS_BETWEEN_ACKS == 0 {
            tokio::task::yield_now().await;
        }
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
