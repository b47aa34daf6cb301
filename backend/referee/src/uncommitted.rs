//! The entries that wait for the database, each with what its commit lets the referee say.

use std::collections::VecDeque;

use carom_log::{Head, payload::Departure};
use carom_rules::{PerSeat, Seat};

use crate::{committed::SeatSummary, results::StepResults};

pub(crate) struct PendingEntry {
    head: Head,
    pub created_at: i64,
    pub announcement: Announcement,
}

/// What viewers are told once an entry is committed.
pub(crate) enum Announcement {
    Nothing,
    /// The seat's commands up to the sequence id `through`, which is nearly always just that one.
    Commands {
        seat: Seat,
        through: u32,
        /// `None` if they were all rejected.
        summary: Option<Box<SeatSummary>>,
    },
    Step {
        results: Box<StepResults>,
        summaries: Box<PerSeat<SeatSummary>>,
        /// Any of these commands that has not been announced is announced with the step.
        command_counts: PerSeat<u32>,
    },
    Departure {
        seat: Seat,
        entry: Box<Departure>,
    },
    /// The append that parks the match, which has no entry.
    Parked,
}

/// In the order of the log.
#[derive(Default)]
pub(crate) struct Uncommitted(VecDeque<PendingEntry>);

impl Uncommitted {
    pub fn push(&mut self, head: Head, announcement: Announcement, now: i64) {
        self.0.push_back(PendingEntry { head, created_at: now, announcement });
    }

    pub fn pop(&mut self) -> Option<PendingEntry> {
        let entry = self.0.pop_front();
        if self.0.is_empty() {
            // A match mostly waits for its players, and needs no buffer meanwhile.
            self.0 = VecDeque::new();
        }
        entry
    }

    /// When the entry that has waited longest was written.
    pub fn oldest_at(&self) -> Option<i64> {
        self.0.front().map(|entry| entry.created_at)
    }

    /// How many entries a commit up to `head` covers, which is 0 if no entry here has that head.
    pub fn count_through(&self, head: Head) -> usize {
        self.0.iter().position(|entry| entry.head == head).map_or(0, |index| index + 1)
    }

    /// The results of the steps among the first `count` entries.
    pub fn results_of_first(&self, count: usize) -> impl Iterator<Item = &StepResults> + Clone {
        self.0.iter().take(count).filter_map(|entry| match &entry.announcement {
            Announcement::Step { results, .. } => Some(&**results),
            _ => None,
        })
    }

    pub fn results(&self) -> impl Iterator<Item = &StepResults> + Clone {
        self.results_of_first(self.0.len())
    }
}
