//! The entries of all of a node's matches, on their way to the database and back.
//!
//! A match with new entries does not hand them over at once. It puts itself on its worker's list,
//! and when a commit is due the driver fetches the entries of every listed match. Fetching runs the
//! steps that were put off, and a worker that runs many steps in a row finds their code in the cache.
//!
//! The driver's loop is: wait for [`WriterQueue::due_at`], fetch from [`WriterQueue::take_listed`],
//! send [`WriterQueue::next_request`], and hand out the outcomes of [`WriterQueue::handle_reply`].

use carom_log::{
    Append, Head,
    writer::{CommitOutcome, Reply, Request, Writer},
};
use carom_referee::limits::SLOW_COMMIT_MS;
use uuid::Uuid;

use crate::limits::MAX_LISTED_MATCHES;

/// This is kept apart from `Hosting`, so that a command never has to take hosting's lock.
pub struct WriterQueue {
    writer: Writer,
    /// For each worker, its matches that have entries to fetch.
    listed: Vec<Vec<Uuid>>,
    /// When the oldest request that has had no answer was first sent.
    trying_since: Option<i64>,
    /// When the database last took any match's entries.
    committed_at: i64,
}

/// What one reply of the database means for each match in it.
#[derive(Debug, Default)]
pub struct CommitOutcomes {
    /// For each match's `Referee::handle_committed`.
    pub committed: Vec<(Uuid, Head)>,
    /// For `Hosting::handle_failed_append`.
    pub failed: Vec<FailedAppend>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailedAppend {
    /// The fence kept the entries out: another node has the match.
    Fenced(Uuid),
    /// The database refuses one of the match's entries.
    BadData { match_id: Uuid, others_worked_at: i64 },
}

impl WriterQueue {
    /// A queue that starts at most one commit in each `interval_ms`.
    pub fn new(interval_ms: u32, workers: usize, now: i64) -> Self {
        Self {
            writer: Writer::new(interval_ms),
            listed: vec![Vec::new(); workers],
            trying_since: None,
            committed_at: now,
        }
    }

    /// Asks that a match's entries be fetched for the next commit. If the worker's list is full this
    /// gives `false`, and the caller must [`Self::push`] the entries now.
    pub fn list(&mut self, worker: usize, match_id: Uuid) -> bool {
        let has_room = self.listed[worker].len() < MAX_LISTED_MATCHES;
        if has_room {
            self.listed[worker].push(match_id);
        }
        has_room
    }

    pub fn push(&mut self, append: Append) {
        self.writer.push(append);
    }

    /// When to fetch and send next. It is `None` while a request is out, or there is nothing to send.
    pub fn due_at(&self) -> Option<i64> {
        match self.writer.wake_at() {
            None if self.any_listed() => self.writer.next_batch_at(),
            wake_at => wake_at,
        }
    }

    /// For each worker, the matches whose entries to fetch and [`Self::push`]. While an earlier batch
    /// is unfinished the next request is a part of that batch, so the matches stay listed.
    pub fn take_listed(&mut self) -> Vec<Vec<Uuid>> {
        if self.writer.next_batch_at().is_none() {
            return Vec::new();
        }
        self.listed.iter_mut().map(std::mem::take).collect()
    }

    /// Whether the last request got no answer, so that the next one repeats it.
    pub fn is_retrying(&self) -> bool {
        self.trying_since.is_some()
    }

    pub fn next_request(&mut self, now: i64) -> Option<Request> {
        let request = self.writer.next_request(now)?;
        self.trying_since.get_or_insert(now);
        Some(request)
    }

    pub fn handle_reply(&mut self, reply: Reply, now: i64) -> CommitOutcomes {
        if reply != Reply::Unknown {
            self.trying_since = None;
        }
        let mut outcomes = CommitOutcomes::default();
        for (match_id, outcome) in self.writer.handle_reply(reply, now) {
            match outcome {
                CommitOutcome::Committed(head) => {
                    self.committed_at = now;
                    outcomes.committed.push((match_id, head));
                }
                CommitOutcome::Fenced => outcomes.failed.push(FailedAppend::Fenced(match_id)),
                CommitOutcome::BadData => {
                    let others_worked_at = self.committed_at;
                    outcomes.failed.push(FailedAppend::BadData { match_id, others_worked_at });
                }
            }
        }
        outcomes
    }

    /// Whether a request has gone unanswered for so long that matches are paused.
    pub fn is_stuck(&self, now: i64) -> bool {
        self.trying_since.is_some_and(|since| now - since >= SLOW_COMMIT_MS)
    }

    /// Whether no match is listed, and every entry that was pushed has had its outcome.
    pub fn is_flushed(&self) -> bool {
        self.writer.is_idle() && !self.any_listed()
    }

    fn any_listed(&self) -> bool {
        self.listed.iter().any(|listed| !listed.is_empty())
    }
}
