//! Looking after the matches that no player is asking for.
//!
//! A **sweep** has two halves. Now and then it **reconciles**: it compares the matches that are
//! running here with those that the database gives to this node. A match that appends learns from the
//! fence that it is lost, but an idle one can learn that only here. Then the sweep **adopts** matches
//! that no node runs. Both halves only choose matches, and leave the rest to a search for each.

use std::collections::{BTreeSet, VecDeque};

use uuid::Uuid;

use super::Hosting;
use crate::{
    action::Event,
    lease::Streak,
    limits::{
        ADOPTIONS_PER_SWEEP, END_COMMIT_WAIT_MS, PARALLEL_ADOPTIONS, RECONCILE_EVERY_MS,
        SWEEP_EVERY_MS,
    },
    location::LocateError,
    request::{DatabaseError, Request},
};

pub(super) struct Sweep {
    phase: Phase,
    /// Whether a list of matches has been requested, and has not come.
    awaits_list: bool,
    to_search: VecDeque<Uuid>,
    searching: BTreeSet<Uuid>,
    /// The streak of lease renewals in which the node last reconciled, or `None` if that failed.
    reconciled_in: Option<Streak>,
    reconciled_at: i64,
    /// Matches that are live here and ended in the database, each with when to give it up as lost.
    expected_ends: VecDeque<(i64, Uuid)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Sleeping { until: i64 },
    Reconciling,
    Adopting,
}

impl Sweep {
    pub fn new(streak: Option<Streak>, now: i64) -> Self {
        Self {
            phase: Phase::Sleeping { until: now + SWEEP_EVERY_MS },
            awaits_list: false,
            to_search: VecDeque::new(),
            searching: BTreeSet::new(),
            reconciled_in: streak,
            reconciled_at: now,
            expected_ends: VecDeque::new(),
        }
    }

    pub fn wake_at(&self) -> Option<i64> {
        let next_sweep_at = match self.phase {
            Phase::Sleeping { until } => Some(until),
            Phase::Reconciling | Phase::Adopting => None,
        };
        next_sweep_at.into_iter().chain(self.expected_ends.front().map(|&(at, _)| at)).min()
    }

    /// The match is lost, unless this node's own commit of its end is confirmed soon.
    pub fn expect_end(&mut self, match_id: Uuid, now: i64) {
        self.expected_ends.push_back((now + END_COMMIT_WAIT_MS, match_id));
    }
}

impl<C> Hosting<C> {
    pub(super) fn advance_sweep(&mut self, now: i64) {
        if !self.is_serving() {
            return;
        }
        self.give_up_expected_ends(now);
        // Each search may add a match, so a node that is nearly full starts few.
        let room = self.config.max_matches.saturating_sub(self.running.len());
        while self.sweep.searching.len() < room.clamp(1, PARALLEL_ADOPTIONS)
            && let Some(match_id) = self.sweep.to_search.pop_front()
        {
            self.sweep.searching.insert(match_id);
            self.search_for_sweep(match_id);
        }
        if self.sweep_is_busy() {
            return;
        }
        self.sweep.phase = match self.sweep.phase {
            Phase::Sleeping { until } if now < until => return,
            Phase::Sleeping { .. } if self.must_reconcile(now) => {
                (self.sweep.reconciled_in, self.sweep.reconciled_at) =
                    (self.lease.streak(now), now);
                self.request_list(Request::ListOwned);
                Phase::Reconciling
            }
            Phase::Sleeping { .. } | Phase::Reconciling
                if self.lease.may_claim_expired_on(now).is_some() && self.has_room() =>
            {
                let engine_version = self.config.engine_version;
                self.request_list(Request::ListVacant {
                    engine_version,
                    limit: ADOPTIONS_PER_SWEEP,
                });
                Phase::Adopting
            }
            _ => Phase::Sleeping { until: now + SWEEP_EVERY_MS },
        };
    }

    pub(super) fn handle_owned(&mut self, owned: Result<Vec<Uuid>, DatabaseError>) {
        self.sweep.awaits_list = false;
        let mut owned: BTreeSet<Uuid> = match owned {
            Ok(owned) => owned.into_iter().collect(),
            Err(error) => {
                self.sweep.reconciled_in = None;
                return self.report(Event::CannotListOwned(error));
            }
        };
        for (&match_id, running) in &self.running {
            // Either the match has moved, or a failover has lost its end.
            if owned.remove(&match_id) == running.has_ended {
                self.sweep.to_search.push_back(match_id);
            }
        }
        // What is left is ours and not running: it broke, or loading it failed.
        self.sweep.to_search.extend(owned);
    }

    pub(super) fn handle_vacant(&mut self, vacant: Result<Vec<Uuid>, DatabaseError>) {
        self.sweep.awaits_list = false;
        match vacant {
            Ok(vacant) => {
                self.sweep
                    .to_search
                    .extend(vacant.into_iter().filter(|id| !self.too_new.contains(id)));
            }
            Err(error) => self.report(Event::CannotListVacant(error)),
        }
    }

    /// A search that the sweep asked for is over.
    pub(super) fn handle_sweep_search(&mut self, match_id: Uuid, error: Option<LocateError>) {
        self.sweep.searching.remove(&match_id);
        let Some(error) = error else { return };
        if self.running.contains_key(&match_id) || matches!(error, LocateError::Database(_)) {
            // Whether this node owns the match is not known, so the next sweep asks again.
            self.sweep.reconciled_in = None;
        }
        self.report(Event::NotAdopted { match_id, error });
    }

    /// A load does not count, since one long replay must not put off the next sweep.
    fn sweep_is_busy(&self) -> bool {
        let Sweep { awaits_list, to_search, searching, .. } = &self.sweep;
        *awaits_list
            || !to_search.is_empty()
            || !searching.iter().all(|&id| self.searches.is_loading(id))
    }

    fn must_reconcile(&self, now: i64) -> bool {
        self.lease.streak(now).is_some_and(|streak| {
            self.sweep.reconciled_in != Some(streak)
                || now - self.sweep.reconciled_at >= RECONCILE_EVERY_MS
        })
    }

    fn request_list(&mut self, request: Request) {
        self.sweep.awaits_list = true;
        self.request(request);
    }

    fn give_up_expected_ends(&mut self, now: i64) {
        while let Some((_, match_id)) = self.sweep.expected_ends.pop_front_if(|(at, _)| *at <= now)
        {
            if self.running.get(&match_id).is_some_and(|running| !running.has_ended) {
                self.lose(match_id);
            }
        }
    }
}
