//! The group commit: which entries go to the database together, when, and what each reply means.
//!
//! The caller asks for a [`Request`], runs it, and hands back the [`Reply`]. Only one request is in
//! flight at a time. The queue needs no bound of its own, because each match limits how many
//! uncommitted entries it has.

#[cfg(test)]
mod tests;

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    sync::Arc,
};

use uuid::Uuid;

use crate::{
    Append, Head,
    limits::{MAX_BATCH_ENTRIES, RETRY_MS},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// In one statement, store the entries of each match that this node owns and whose head is
    /// [`Append::after`]. The matches are in id order.
    Append(Arc<[Append]>),
    /// Read these matches' heads.
    Heads(Vec<Uuid>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// The matches whose entries were stored.
    Appended(Vec<Uuid>),
    Heads(Vec<(Uuid, Head)>),
    /// The database will never take this data.
    BadData,
    /// The request may or may not have run.
    Unknown,
}

/// What became of a match's entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommitOutcome {
    Committed(Head),
    /// Another node has the match.
    Fenced,
    /// The database refuses one of its entries.
    BadData,
}

/// A request that is still to be sent or answered.
#[derive(Debug)]
enum PendingRequest {
    Append(Arc<[Append]>),
    /// Reads the heads of the matches that an append left out. Each comes with the head that it has
    /// if an earlier try of that append was stored, or with none if such a try would not have
    /// changed what the fence checks.
    Heads(Vec<(Uuid, Option<Head>)>),
}

#[derive(Debug)]
pub struct Writer {
    interval_ms: i64,
    waiting: BTreeMap<Uuid, Append>,
    /// The requests that remain for the last batch. A new batch starts only when there are none.
    pending: VecDeque<PendingRequest>,
    request_out: bool,
    next_batch_at: i64,
    retry_at: i64,
    /// Where the last full batch stopped, so that high ids get their turn.
    resume_from: Uuid,
}

impl Writer {
    /// A writer that starts at most one batch in each interval.
    pub fn new(interval_ms: u32) -> Self {
        Self {
            interval_ms: interval_ms.into(),
            waiting: BTreeMap::new(),
            pending: VecDeque::new(),
            request_out: false,
            next_batch_at: i64::MIN,
            retry_at: i64::MIN,
            resume_from: Uuid::nil(),
        }
    }

    pub fn push(&mut self, append: Append) {
        match self.waiting.get_mut(&append.match_id) {
            Some(earlier) if earlier.head() == append.after => {
                earlier.entries.extend(append.entries);
                earlier.slow = append.slow;
            }
            // Waiting entries that the new ones do not follow are from before this node reloaded
            // the match, so they are replaced.
            _ => drop(self.waiting.insert(append.match_id, append)),
        }
    }

    /// Whether every pushed append has had its [`CommitOutcome`].
    pub fn is_idle(&self) -> bool {
        self.waiting.is_empty() && self.pending.is_empty()
    }

    /// When a new batch may start; `None` while the last one is unfinished.
    pub fn next_batch_at(&self) -> Option<i64> {
        self.pending.is_empty().then_some(self.next_batch_at)
    }

    /// When [`Self::next_request`] will next return a request.
    pub fn wake_at(&self) -> Option<i64> {
        if self.request_out || self.is_idle() {
            return None;
        }
        Some(if self.pending.is_empty() { self.next_batch_at } else { self.retry_at })
    }

    pub fn next_request(&mut self, now: i64) -> Option<Request> {
        if now < self.wake_at()? {
            return None;
        }
        if self.pending.is_empty() {
            self.next_batch_at = now + self.interval_ms;
            let batch = self.take_batch();
            self.pending.push_back(PendingRequest::Append(batch));
        }
        self.request_out = true;
        Some(match self.pending.front()? {
            PendingRequest::Append(batch) => Request::Append(Arc::clone(batch)),
            PendingRequest::Heads(expected) => {
                Request::Heads(expected.iter().map(|(id, _)| *id).collect())
            }
        })
    }

    pub fn handle_reply(&mut self, reply: Reply, now: i64) -> Vec<(Uuid, CommitOutcome)> {
        self.request_out = false;
        let Some(request) = self.pending.pop_front() else { return Vec::new() };
        let outcomes = match (request, reply) {
            (PendingRequest::Append(batch), Reply::Appended(ids)) => {
                let stored: BTreeSet<Uuid> = ids.into_iter().collect();
                let (landed, left_out): (Vec<&Append>, Vec<_>) =
                    batch.iter().partition(|append| stored.contains(&append.match_id));
                if !left_out.is_empty() {
                    let expected = left_out.into_iter().map(|append| {
                        let moves_the_fence = !append.entries.is_empty() || append.parks();
                        (append.match_id, moves_the_fence.then(|| append.head()))
                    });
                    self.pending.push_front(PendingRequest::Heads(expected.collect()));
                }
                let committed = |append: &Append| CommitOutcome::Committed(append.head());
                landed.into_iter().map(|append| (append.match_id, committed(append))).collect()
            }
            (PendingRequest::Append(batch), Reply::BadData) if batch.len() == 1 => {
                vec![(batch[0].match_id, CommitOutcome::BadData)]
            }
            (PendingRequest::Append(batch), Reply::BadData) => {
                // Halving finds the one match at fault, and stores all the others.
                let (first, second) = batch.split_at(batch.len() / 2);
                self.pending.push_front(PendingRequest::Append(second.into()));
                self.pending.push_front(PendingRequest::Append(first.into()));
                Vec::new()
            }
            (PendingRequest::Heads(expected), Reply::Heads(found)) => {
                let found: BTreeMap<Uuid, Head> = found.into_iter().collect();
                let outcome = |id, head| match found.get(&id) {
                    Some(&found) if Some(found) == head => CommitOutcome::Committed(found),
                    _ => CommitOutcome::Fenced,
                };
                expected.into_iter().map(|(id, head)| (id, outcome(id, head))).collect()
            }
            (request, _) => {
                self.pending.push_front(request);
                self.retry_at = now + RETRY_MS;
                Vec::new()
            }
        };
        for (id, outcome) in &outcomes {
            if !matches!(outcome, CommitOutcome::Committed(_)) {
                self.waiting.remove(id);
            }
        }
        outcomes
    }

    fn take_batch(&mut self) -> Arc<[Append]> {
        let mut batch = Vec::new();
        let mut entries = 0;
        while entries < MAX_BATCH_ENTRIES {
            let next =
                self.waiting.range(self.resume_from..).next().or(self.waiting.first_key_value());
            let Some(&id) = next.map(|(id, _)| id) else { break };
            self.resume_from = Uuid::from_u128(id.as_u128().wrapping_add(1));
            if let Some(append) = self.waiting.remove(&id) {
                entries += append.entries.len().max(1);
                batch.push(append);
            }
        }
        batch.sort_by_key(|append| append.match_id);
        batch.into()
    }
}
