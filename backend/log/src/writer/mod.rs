//! The group commit: which entries go to the database together, when, and what each reply means.
//!
//! The caller asks for a [`Request`], runs it, and hands back the [`Reply`]. One request is out at a
//! time. The queue is bounded by its matches, each of which limits what it has uncommitted.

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
    Refused,
    /// The request may or may not have run.
    Unknown,
}

/// What became of a match's entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Committed(Head),
    /// Another node has the match.
    Lost,
    /// The database refuses one of its entries.
    Unwritable,
}

#[derive(Debug)]
enum Task {
    Append(Arc<[Append]>),
    /// Matches that an append left out, with the head that each has if an earlier try landed.
    Check(Vec<(Uuid, Head)>),
}

#[derive(Debug)]
pub struct Writer {
    interval_ms: i64,
    waiting: BTreeMap<Uuid, Append>,
    /// Unfinished work on the last batch. A new one starts only when this is empty.
    tasks: VecDeque<Task>,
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
            tasks: VecDeque::new(),
            request_out: false,
            next_batch_at: i64::MIN,
            retry_at: i64::MIN,
            resume_from: Uuid::nil(),
        }
    }

    pub fn push(&mut self, append: Append) {
        match self.waiting.get_mut(&append.match_id) {
            Some(earlier) if earlier.head() == append.after => {
                earlier.entries.extend(append.entries)
            }
            // What does not join up was left by a match that this node has since loaded again.
            _ => drop(self.waiting.insert(append.match_id, append)),
        }
    }

    /// Whether everything pushed has had its verdict.
    pub fn is_idle(&self) -> bool {
        self.waiting.is_empty() && self.tasks.is_empty()
    }

    /// When a new batch may start, unless the last one is unfinished.
    pub fn next_batch_at(&self) -> Option<i64> {
        self.tasks.is_empty().then_some(self.next_batch_at)
    }

    /// When [`Self::next_request`] will next have something.
    pub fn wake_at(&self) -> Option<i64> {
        if self.request_out || self.is_idle() {
            return None;
        }
        Some(if self.tasks.is_empty() { self.next_batch_at } else { self.retry_at })
    }

    pub fn next_request(&mut self, now: i64) -> Option<Request> {
        if now < self.wake_at()? {
            return None;
        }
        if self.tasks.is_empty() {
            self.next_batch_at = now + self.interval_ms;
            let batch = self.take_batch();
            self.tasks.push_back(Task::Append(batch));
        }
        self.request_out = true;
        Some(match self.tasks.front()? {
            Task::Append(batch) => Request::Append(Arc::clone(batch)),
            Task::Check(hoped) => Request::Heads(hoped.iter().map(|(id, _)| *id).collect()),
        })
    }

    pub fn handle_reply(&mut self, reply: Reply, now: i64) -> Vec<(Uuid, Verdict)> {
        self.request_out = false;
        let Some(task) = self.tasks.pop_front() else { return Vec::new() };
        let verdicts = match (task, reply) {
            (Task::Append(batch), Reply::Appended(ids)) => {
                let stored: BTreeSet<Uuid> = ids.into_iter().collect();
                let heads = batch.iter().map(|append| (append.match_id, append.head()));
                let (landed, left_out): (Vec<_>, Vec<_>) =
                    heads.partition(|(id, _)| stored.contains(id));
                if !left_out.is_empty() {
                    self.tasks.push_front(Task::Check(left_out));
                }
                landed.into_iter().map(|(id, head)| (id, Verdict::Committed(head))).collect()
            }
            (Task::Append(batch), Reply::Refused) if batch.len() == 1 => {
                vec![(batch[0].match_id, Verdict::Unwritable)]
            }
            (Task::Append(batch), Reply::Refused) => {
                // Halving finds the one match at fault, and stores all the others.
                let (first, second) = batch.split_at(batch.len() / 2);
                self.tasks.push_front(Task::Append(second.into()));
                self.tasks.push_front(Task::Append(first.into()));
                Vec::new()
            }
            (Task::Check(hoped), Reply::Heads(found)) => {
                let found: BTreeMap<Uuid, Head> = found.into_iter().collect();
                let verdict = |id, head| match found.get(&id) {
                    Some(found) if *found == head => Verdict::Committed(head),
                    _ => Verdict::Lost,
                };
                hoped.into_iter().map(|(id, head)| (id, verdict(id, head))).collect()
            }
            (task, _) => {
                self.tasks.push_front(task);
                self.retry_at = now + RETRY_MS;
                Vec::new()
            }
        };
        for (id, verdict) in &verdicts {
            if !matches!(verdict, Verdict::Committed(_)) {
                self.waiting.remove(id);
            }
        }
        verdicts
    }

    fn take_batch(&mut self) -> Arc<[Append]> {
        let mut batch = Vec::new();
        let mut entries = 0;
        while entries < MAX_BATCH_ENTRIES {
            let next =
                self.waiting.range(self.resume_from..).next().or(self.waiting.first_key_value());
            let Some(&id) = next.map(|(id, _)| id) else { break };
            self.resume_from = Uuid::from_u128(id.as_u128().wrapping_add(1));
            batch
                .extend(self.waiting.remove(&id).inspect(|append| entries += append.entries.len()));
        }
        batch.sort_by_key(|append| append.match_id);
        batch.into()
    }
}
