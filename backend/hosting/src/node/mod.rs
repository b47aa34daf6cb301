//! The state machine of one node. Its four jobs have a file each:
//!
//! - `renewal` keeps the lease, and pauses or gives up matches when it cannot.
//! - `search` finds where one match runs, and claims and loads it if it runs nowhere.
//! - `sweep` looks for matches that need a search though no player has asked for them.
//! - `drain` stores the last entries and frees the matches when the node stops.

mod drain;
mod renewal;
mod search;
mod sweep;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use carom_protocol::{Bye, ByeReason};
use uuid::Uuid;

pub use self::drain::{Stage, stopping_bye};
use self::{drain::Drain, renewal::Renewal, search::Searches, sweep::Sweep};
use crate::{
    action::{Action, Event},
    lease::{Lease, Streak},
    limits::FULL_AT_FILES_PERCENT,
    request::{PrimaryId, Reply, Request},
    strikes::Strikes,
    writer_queue::FailedAppend,
};

#[derive(Clone, Copy, Debug)]
pub struct NodeConfig {
    pub node_id: Uuid,
    /// The newest engine version that the node can replay.
    pub engine_version: u32,
    pub max_matches: usize,
    /// The process's limit on open files.
    pub file_limit: u64,
}

/// Why a balancer should send this node nobody.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotReady {
    #[error("The node is stopping.")]
    Stopping,
    #[error("The database is away; matches are paused.")]
    DatabaseAway,
    #[error("The database is not taking entries; matches are paused.")]
    CommitStuck,
}

/// Decides which matches one node runs. The driver holds the matches' referees, and `C` is its handle
/// to a caller of [`Self::locate`]. After any call that takes `&mut self`, the driver drains
/// [`Self::poll_action`].
pub struct Hosting<C> {
    config: NodeConfig,
    open_sockets: u64,
    lease: Lease,
    /// The matches that the driver has been told to start, and that have not closed.
    running: BTreeMap<Uuid, RunningMatch>,
    strikes: Strikes,
    /// Matches whose load showed that they need a later release. This node claims them no more.
    too_new: BTreeSet<Uuid>,
    renewal: Renewal,
    searches: Searches<C>,
    sweep: Sweep,
    drain: Drain,
    actions: VecDeque<Action<C>>,
}

struct RunningMatch {
    /// The streak of lease renewals in which the database last said that this node is the owner, or
    /// that the match has ended.
    owned_in: Streak,
    has_ended: bool,
    is_slow: bool,
}

impl RunningMatch {
    /// Whether no other node can have played on, so that a snapshot from here is up to date. An
    /// ended match is shown even while the database is away. Once it is back, the end is checked too,
    /// since a failover may have lost it.
    fn is_current(&self, streak: Option<Streak>) -> bool {
        streak == Some(self.owned_in) || (self.has_ended && streak.is_none())
    }
}

impl<C> Hosting<C> {
    /// The driver takes the node's first lease itself, by a statement that it sent to `primary` at
    /// `leased_at`.
    pub fn new(config: NodeConfig, primary: PrimaryId, leased_at: i64, now: i64) -> Self {
        let lease = Lease::new(primary, leased_at, now);
        Self {
            config,
            open_sockets: 0,
            running: BTreeMap::new(),
            strikes: Strikes::default(),
            too_new: BTreeSet::new(),
            renewal: Renewal::new(now),
            searches: Searches::default(),
            sweep: Sweep::new(lease.streak(now), now),
            drain: Drain::Serving,
            actions: VecDeque::new(),
            lease,
        }
    }

    pub fn poll_action(&mut self) -> Option<Action<C>> {
        self.actions.pop_front()
    }

    pub fn has_actions(&self) -> bool {
        !self.actions.is_empty()
    }

    /// When to call [`Self::handle_wake`].
    pub fn wake_at(&self) -> Option<i64> {
        if self.is_serving() {
            self.renewal.wake_at().into_iter().chain(self.sweep.wake_at()).min()
        } else {
            self.drain.wake_at()
        }
    }

    pub fn is_serving(&self) -> bool {
        self.stage() == Stage::Serving
    }

    pub fn match_count(&self) -> usize {
        self.running.len()
    }

    /// Whether the node would run one more match.
    pub fn has_room(&self) -> bool {
        self.is_serving()
            && self.running.len() < self.config.max_matches
            && self.open_sockets < self.config.file_limit / 100 * FULL_AT_FILES_PERCENT
    }

    /// `commit_is_stuck` is what `WriterQueue::is_stuck` says.
    pub fn readiness(&self, commit_is_stuck: bool, now: i64) -> Result<(), NotReady> {
        if !self.is_serving() {
            Err(NotReady::Stopping)
        } else if self.lease.database_is_away(now) {
            Err(NotReady::DatabaseAway)
        } else if commit_is_stuck {
            Err(NotReady::CommitStuck)
        } else {
            Ok(())
        }
    }

    /// The sockets that the node has open, those to clients and those of its relays together.
    pub fn set_open_sockets(&mut self, count: u64) {
        self.open_sockets = count;
    }

    pub fn handle_wake(&mut self, now: i64) {
        self.start_due_work(now);
    }

    pub fn handle_reply(&mut self, reply: Reply, now: i64) {
        match reply {
            Reply::Renewed(renewed) => self.handle_renewal(renewed, now),
            Reply::AnyPeerReady(any_ready) => self.handle_probe(any_ready, now),
            Reply::Claimed(match_id, claimed) => self.handle_claim(match_id, claimed),
            Reply::Whereabouts(match_id, found) => self.handle_whereabouts(match_id, found, now),
            Reply::Loaded(match_id, loaded) => self.handle_load(match_id, loaded, now),
            Reply::Disowned(match_id, done) => self.handle_disown(match_id, done),
            Reply::ForceAborted(match_id, done) => self.handle_force_abort(match_id, done),
            Reply::Owned(owned) => self.handle_owned(owned),
            Reply::Vacant(vacant) => self.handle_vacant(vacant),
            Reply::Flushed => self.handle_flushed(),
            Reply::Released(done) => self.handle_release(done),
        }
        self.start_due_work(now);
    }

    pub fn handle_failed_append(&mut self, failed: FailedAppend, now: i64) {
        match failed {
            FailedAppend::Fenced(match_id) => self.lose(match_id),
            FailedAppend::BadData { match_id, others_worked_at } => {
                if self.running.contains_key(&match_id) {
                    let why = "the database refuses one of its entries";
                    let bye = self.strike(match_id, why, others_worked_at, now);
                    self.close(match_id, bye);
                }
            }
        }
    }

    /// A match's referee or bot panicked. The driver closes the match with the `Bye` that this gives,
    /// and the match is loaded again from its log when a client returns.
    pub fn handle_panic(&mut self, match_id: Uuid, why: &'static str, now: i64) -> Bye {
        self.strike(match_id, why, now, now)
    }

    /// A match's end entry is committed.
    pub fn handle_match_ended(&mut self, match_id: Uuid) {
        if let Some(running) = self.running.get_mut(&match_id) {
            running.has_ended = true;
        }
    }

    /// A match's referee has closed, and the driver is dropping it.
    pub fn handle_match_closed(&mut self, match_id: Uuid) {
        self.running.remove(&match_id);
    }

    /// Starts whatever the time, or the last input, has made possible.
    fn start_due_work(&mut self, now: i64) {
        self.renew_if_due(now);
        // A search can finish as it starts, which lets the sweep ask for the next.
        loop {
            self.advance_sweep(now);
            if !self.start_queued_searches(now) {
                break;
            }
        }
        self.advance_drain(now);
    }

    fn strike(
        &mut self,
        match_id: Uuid,
        why: &'static str,
        others_worked_at: i64,
        now: i64,
    ) -> Bye {
        self.strikes.add(match_id, others_worked_at, now);
        self.report(Event::Broke { match_id, why });
        Bye::new(ByeReason::Reconnect, "The match is being reloaded.")
    }

    /// Drops a match that another node has taken.
    fn lose(&mut self, match_id: Uuid) {
        if self.running.contains_key(&match_id) {
            self.report(Event::Lost(match_id));
            let bye = Bye::new(ByeReason::Reconnect, "The match has moved to another node.");
            self.close(match_id, bye);
        }
    }

    fn close(&mut self, match_id: Uuid, bye: Bye) {
        self.running.remove(&match_id);
        self.actions.push_back(Action::Close { match_id, bye });
    }

    fn close_all(&mut self, bye: &Bye) {
        for match_id in std::mem::take(&mut self.running).into_keys() {
            self.close(match_id, bye.clone());
        }
    }

    fn request(&mut self, request: Request) {
        self.actions.push_back(Action::Request(request));
    }

    fn report(&mut self, event: Event) {
        self.actions.push_back(Action::Report(event));
    }
}
