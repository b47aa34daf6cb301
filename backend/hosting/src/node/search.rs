//! Finding where a match runs, and taking it on if it runs nowhere.
//!
//! A match has at most one **search** at a time, which all who ask for that match share. So it never
//! gets two referees on one node, and a caller who hangs up cannot leave it claimed and not loaded.
//!
//! ```text
//!  running, lease has lapsed ─ Whereabouts ─ still ours ────────────────────────────→ Here
//!                                   │ lost
//!  not running ─────────────────→ Claim ─ granted ─→ Load ─ Start ──────────────────→ Here
//!                                   │ refused         ↑ │ does not replay
//!                                   ↓                 │ └→ Disown ──────────────────→ an error
//!                              Whereabouts ─ ended ───┘
//!                                   ├ owned by another node ────────────────────────→ There
//!                                   └ vacant, but not this node's to take yet ──────→ an error
//! ```

use std::collections::{BTreeMap, VecDeque};

use carom_log::payload::Pace;
use carom_protocol::{Bye, ByeReason};
use uuid::Uuid;

use super::{Hosting, RunningMatch, Stage};
use crate::{
    action::{Action, Event},
    lease::Streak,
    limits::{MAX_STRIKES, MAX_TOO_NEW_MATCHES, PARALLEL_SEARCHES},
    load::{Load, LoadError, LoadPurpose, LoadedMatch},
    location::{LocateError, Location},
    request::{Claimant, DatabaseError, Request, Whereabouts},
};

pub(super) struct Searches<C> {
    /// Who waits for each search, whether it has started or is queued.
    askers: BTreeMap<Uuid, Askers<C>>,
    queued: VecDeque<Uuid>,
    /// Each of these awaits the reply to exactly one request.
    started: BTreeMap<Uuid, Search>,
}

impl<C> Default for Searches<C> {
    fn default() -> Self {
        Self { askers: BTreeMap::new(), queued: VecDeque::new(), started: BTreeMap::new() }
    }
}

impl<C> Searches<C> {
    pub fn is_empty(&self) -> bool {
        self.askers.is_empty()
    }

    /// Whether the match's search has come as far as its load.
    pub fn is_loading(&self, match_id: Uuid) -> bool {
        self.started.get(&match_id).is_some_and(|search| matches!(search.phase, Phase::Loading(_)))
    }

    /// Who waits for the match's search, which is queued if there was none.
    fn askers_of(&mut self, match_id: Uuid) -> &mut Askers<C> {
        self.askers.entry(match_id).or_insert_with(|| {
            self.queued.push_back(match_id);
            Askers { callers: Vec::new(), has_sweep: false }
        })
    }

    fn started(&mut self, match_id: Uuid) -> &mut Search {
        self.started.get_mut(&match_id).expect("a reply belongs to a search that has started")
    }
}

struct Askers<C> {
    callers: Vec<Caller<C>>,
    has_sweep: bool,
}

struct Caller<C> {
    handle: C,
    was_relayed: bool,
}

#[derive(Clone, Copy)]
struct Search {
    /// The streak of lease renewals in which the search began. What it learns holds for that streak.
    streak: Streak,
    phase: Phase,
}

#[derive(Clone, Copy)]
enum Phase {
    /// The match is running here, and the database is asked whether this node still owns it.
    /// `had_ended` is whether its end was committed before the question.
    Confirming {
        had_ended: bool,
    },
    /// The match is not running here. `obstacle` is why the node did not try to claim it.
    Finding {
        obstacle: Option<Obstacle>,
    },
    Loading(LoadPurpose),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Obstacle {
    MatchIsTooNew,
    MatchIsResting,
    NodeHasNoRoom,
}

impl<C> Hosting<C> {
    /// Whether [`Self::locate`] would answer `Here` at once. A driver can save a wait by asking this first.
    pub fn is_here(&self, match_id: Uuid, now: i64) -> bool {
        let streak = self.lease.streak(now);
        self.is_serving() && self.running.get(&match_id).is_some_and(|it| it.is_current(streak))
    }

    /// Finds the match, and gives `caller` back in an [`Action::Answer`]. A caller that another node
    /// has relayed here is never sent on again.
    pub fn locate(&mut self, match_id: Uuid, caller: C, was_relayed: bool, now: i64) {
        if !self.is_serving() {
            self.actions.push_back(Action::Answer { caller, location: Err(LocateError::Stopping) });
        } else if self.is_here(match_id, now) {
            self.actions
                .push_back(Action::Answer { caller, location: Ok(Location::Here(match_id)) });
        } else {
            self.searches.askers_of(match_id).callers.push(Caller { handle: caller, was_relayed });
            self.start_due_work(now);
        }
    }

    /// The sweep's searches ask the database even about a match that is running here.
    pub(super) fn search_for_sweep(&mut self, match_id: Uuid) {
        self.searches.askers_of(match_id).has_sweep = true;
    }

    /// Says whether there was any to start.
    pub(super) fn start_queued_searches(&mut self, now: i64) -> bool {
        let mut any_started = false;
        while self.searches.started.len() < PARALLEL_SEARCHES
            && let Some(match_id) = self.searches.queued.pop_front()
        {
            self.start_search(match_id, now);
            any_started = true;
        }
        any_started
    }

    fn start_search(&mut self, match_id: Uuid, now: i64) {
        if !self.is_serving() {
            return self.finish(match_id, Err(LocateError::Stopping));
        }
        let Some(streak) = self.lease.streak(now) else {
            return self.finish(match_id, Err(LocateError::NoLease));
        };
        let running = self.running.get(&match_id);
        let phase = running.map_or(Phase::Finding { obstacle: None }, |running| {
            Phase::Confirming { had_ended: running.has_ended }
        });
        self.searches.started.insert(match_id, Search { streak, phase });
        if running.is_some() {
            // After a lapse, another node may have played on. A snapshot from here would then take a
            // client back in time, and the client would use its sequence ids a second time.
            self.request(Request::Whereabouts(match_id));
        } else {
            self.claim(match_id, now);
        }
    }

    fn claim(&mut self, match_id: Uuid, now: i64) {
        let obstacle = if self.too_new.contains(&match_id) {
            Some(Obstacle::MatchIsTooNew)
        } else if self.strikes.is_resting(match_id, now) {
            Some(Obstacle::MatchIsResting)
        } else if !self.has_room() {
            Some(Obstacle::NodeHasNoRoom)
        } else {
            None
        };
        self.searches.started(match_id).phase = Phase::Finding { obstacle };
        if obstacle.is_some() {
            return self.request(Request::Whereabouts(match_id));
        }
        let claimant = Claimant {
            node_id: self.config.node_id,
            engine_version: self.config.engine_version,
            may_claim_expired_on: self.lease.may_claim_expired_on(now),
        };
        self.request(Request::Claim { match_id, claimant });
    }

    pub(super) fn handle_claim(&mut self, match_id: Uuid, claimed: Result<bool, DatabaseError>) {
        match claimed {
            Ok(true) => self.load_owned(match_id),
            Ok(false) => self.request(Request::Whereabouts(match_id)),
            Err(error) => self.fail(match_id, error),
        }
    }

    pub(super) fn handle_whereabouts(
        &mut self,
        match_id: Uuid,
        found: Result<Whereabouts, DatabaseError>,
        now: i64,
    ) {
        match (found, self.searches.started(match_id).phase) {
            (Err(error), _) => self.fail(match_id, error),
            (Ok(found), Phase::Finding { obstacle }) => self.follow(match_id, found, obstacle),
            (Ok(found), _) => self.confirm_or_lose(match_id, &found, now),
        }
    }

    /// Acts on the whereabouts of a match that was running here when its search began.
    fn confirm_or_lose(&mut self, match_id: Uuid, found: &Whereabouts, now: i64) {
        let Search { streak, phase } = *self.searches.started(match_id);
        let has_lost_its_end =
            matches!(phase, Phase::Confirming { had_ended: true }) && *found != Whereabouts::Ended;
        let is_ours = matches!(found, Whereabouts::Owned(it) if it.node_id == self.config.node_id);
        let only_sweep_asks = self.searches.askers_of(match_id).callers.is_empty();
        match self.running.get_mut(&match_id) {
            Some(running) if (is_ours || running.has_ended) && !has_lost_its_end => {
                running.owned_in = streak;
                self.finish_here(match_id, now);
            }
            // The end may be this node's own, with the reply to its commit still on the way.
            Some(_) if *found == Whereabouts::Ended && only_sweep_asks => {
                self.sweep.expect_end(match_id, now);
                self.finish(match_id, Ok(Location::Here(match_id)));
            }
            // The match has most likely parked, with the reply to that commit still on the way.
            Some(running) if running.is_slow && matches!(found, Whereabouts::Vacant { .. }) => {
                self.close(
                    match_id,
                    Bye::new(ByeReason::Reconnect, "The match has left this node."),
                );
                self.claim(match_id, now);
            }
            _ => {
                self.lose(match_id);
                self.claim(match_id, now);
            }
        }
    }

    /// Acts on the whereabouts of a match that is not running here, and that was not claimed.
    fn follow(&mut self, match_id: Uuid, found: Whereabouts, obstacle: Option<Obstacle>) {
        let location = match found {
            Whereabouts::NoSuchMatch => Err(LocateError::NoSuchMatch(match_id)),
            Whereabouts::Ended => return self.load(match_id, LoadPurpose::ShowEnded),
            Whereabouts::Owned(owner) if owner.node_id != self.config.node_id => {
                Ok(Location::There(owner))
            }
            // An earlier try to give the match up failed.
            Whereabouts::Owned(_) if obstacle == Some(Obstacle::MatchIsTooNew) => {
                return self.request(Request::Disown(match_id));
            }
            _ if obstacle == Some(Obstacle::MatchIsTooNew) => Err(LocateError::TooNew(match_id)),
            _ if obstacle == Some(Obstacle::MatchIsResting) => Err(LocateError::Resting),
            // A full node still loads a match that it owns, since no other node could.
            Whereabouts::Owned(_) => return self.load_owned(match_id),
            Whereabouts::Vacant { engine_version }
                if engine_version > self.config.engine_version =>
            {
                Err(LocateError::TooNew(match_id))
            }
            Whereabouts::Vacant { .. } if obstacle.is_some() && self.is_serving() => {
                Err(LocateError::Full)
            }
            Whereabouts::Vacant { .. } => Err(LocateError::Moving),
        };
        self.finish(match_id, location);
    }

    /// The log is read only once this node is the owner: until then the old owner could append to it.
    fn load_owned(&mut self, match_id: Uuid) {
        match self.strikes.count(match_id) {
            ..MAX_STRIKES => self.load(match_id, LoadPurpose::Play),
            MAX_STRIKES => self.load(match_id, LoadPurpose::Abort),
            // Even the abort broke. Ending the match with no entry frees its players. Its log stays as it is,
            // and goes on failing an audit.
            _ => self.request(Request::ForceAbort(match_id)),
        }
    }

    fn load(&mut self, match_id: Uuid, purpose: LoadPurpose) {
        self.searches.started(match_id).phase = Phase::Loading(purpose);
        self.request(Request::Load(Load { match_id, purpose }));
    }

    pub(super) fn handle_load(
        &mut self,
        match_id: Uuid,
        loaded: Result<LoadedMatch, LoadError>,
        now: i64,
    ) {
        let Search { streak, phase } = *self.searches.started(match_id);
        let error = match loaded {
            Ok(_) if self.stage() > Stage::Draining => LocateError::Stopping,
            Ok(LoadedMatch { referee, entry_count }) => {
                let has_ended = referee.outcome().is_some();
                let is_slow = referee.start_entry().pace() == Pace::Slow;
                if matches!(phase, Phase::Loading(LoadPurpose::Abort)) {
                    self.report(Event::Aborted(match_id));
                } else if entry_count > 1 && !has_ended && !is_slow {
                    self.report(Event::TakenOver { match_id, entries: entry_count });
                }
                self.running
                    .insert(match_id, RunningMatch { owned_in: streak, has_ended, is_slow });
                self.actions.push_back(Action::Start { match_id, referee });
                if self.renewal.is_outage {
                    self.actions.push_back(Action::SetOutage { match_id, outage: true });
                }
                return self.finish_here(match_id, now);
            }
            Err(LoadError::DoesNotReplay(why)) => {
                let is_strike = !matches!(phase, Phase::Loading(LoadPurpose::ShowEnded));
                self.report(Event::DoesNotReplay { match_id, why, is_strike });
                if is_strike {
                    self.strikes.add(match_id, now, now);
                    // The fault may lie in this node's release, and then another node can run the match.
                    return self.request(Request::Disown(match_id));
                }
                LocateError::DoesNotReplay(match_id)
            }
            Err(LoadError::TooNew(why)) => {
                if self.too_new.len() >= MAX_TOO_NEW_MATCHES {
                    self.too_new.clear();
                }
                if self.too_new.insert(match_id) {
                    self.report(Event::TooNew { match_id, why });
                }
                if !matches!(phase, Phase::Loading(LoadPurpose::ShowEnded)) {
                    return self.request(Request::Disown(match_id));
                }
                LocateError::TooNew(match_id)
            }
            Err(LoadError::ForceAborted) => LocateError::ForceAborted(match_id),
            Err(LoadError::Database(cause)) => LocateError::Database(cause),
        };
        self.finish(match_id, Err(error));
    }

    pub(super) fn handle_disown(&mut self, match_id: Uuid, done: Result<(), DatabaseError>) {
        match done {
            Ok(()) if self.too_new.contains(&match_id) => {
                self.finish(match_id, Err(LocateError::TooNew(match_id)));
            }
            Ok(()) => self.finish(match_id, Err(LocateError::DoesNotReplay(match_id))),
            Err(error) => self.fail(match_id, error),
        }
    }

    pub(super) fn handle_force_abort(&mut self, match_id: Uuid, done: Result<bool, DatabaseError>) {
        match done {
            Ok(true) => {
                self.report(Event::ForceAborted(match_id));
                self.finish(match_id, Err(LocateError::ForceAborted(match_id)));
            }
            Ok(false) => self.finish(match_id, Err(LocateError::Moved)),
            Err(error) => self.fail(match_id, error),
        }
    }

    /// If the lease lapsed during the search, what the search learned is stale, and it starts again.
    fn finish_here(&mut self, match_id: Uuid, now: i64) {
        if self.running[&match_id].is_current(self.lease.streak(now)) {
            self.finish(match_id, Ok(Location::Here(match_id)));
        } else {
            self.start_search(match_id, now);
        }
    }

    fn fail(&mut self, match_id: Uuid, DatabaseError(cause): DatabaseError) {
        self.finish(match_id, Err(LocateError::Database(cause)));
    }

    fn finish(&mut self, match_id: Uuid, location: Result<Location, LocateError>) {
        self.searches.started.remove(&match_id);
        let Some(Askers { callers, has_sweep }) = self.searches.askers.remove(&match_id) else {
            return;
        };
        for Caller { handle, was_relayed } in callers {
            let location = match &location {
                Ok(Location::There(_)) if was_relayed => Err(LocateError::Moving),
                location => location.clone(),
            };
            if location == Err(LocateError::Full) {
                self.report(Event::TurnedAway);
            }
            self.actions.push_back(Action::Answer { caller: handle, location });
        }
        if has_sweep {
            self.handle_sweep_search(match_id, location.err());
        }
    }
}
