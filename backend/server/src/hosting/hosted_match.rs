//! One match in memory: its state behind a lock, and the one way in which that is changed.
//!
//! Whoever has an input calls the referee on their own thread, so an Ack costs no hop between tasks.
//! The referee does only short work there, and gives out the rest as jobs for the compute pool.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Weak},
    time::Duration,
};

use carom_hosting::{Hosting, limits::END_COMMIT_WAIT_MS};
use carom_lobby::LocalNode;
use carom_log::{Head, payload::Pace};
use carom_protocol::{self as wire, Bye};
use carom_referee::{Computed, Referee, SocketId};
use parking_lot::Mutex;
use tokio::sync::Notify;
use uuid::Uuid;

use super::{
    HostingDriver, bots, driver::AnswerSender, jobs, match_state::MatchState, outgoing::Outgoing,
};
use crate::websocket::SocketWriter;

pub(crate) struct HostedMatch {
    pub id: Uuid,
    pub is_slow: bool,
    this: Weak<Self>,
    state: Mutex<MatchState>,
    /// Wakes the task that plays the match's bots.
    pub(super) bot_may_move: Notify,
}

impl HostedMatch {
    pub(super) fn start(driver: &Arc<HostingDriver>, id: Uuid, referee: Referee) {
        let may_have_bots = bots::may_have_bots(referee.start_entry());
        let is_slow = referee.start_entry().pace() == Pace::Slow;
        if is_slow && referee.outcome().is_none() {
            driver.metrics.wakes.inc();
        }
        let state = MatchState::new(referee);
        let hosted = Arc::new_cyclic(|this| Self {
            id,
            is_slow,
            this: this.clone(),
            state: Mutex::new(state),
            bot_may_move: Notify::new(),
        });
        driver.matches.insert(Arc::clone(&hosted));
        // This sets the alarm, which is due at once. The match's worker then runs any step that is due.
        hosted.update(driver, |_, _| {});
        if may_have_bots {
            driver.workers.of(id).spawn(bots::play(Arc::clone(driver), hosted));
        }
    }

    pub fn read<T>(&self, read: impl FnOnce(&Referee) -> T) -> T {
        read(&self.state.lock().referee)
    }

    /// Gives the referee an input, with the time. A stopping node drops the input, and the client
    /// repeats it to the next owner.
    pub fn drive(&self, driver: &HostingDriver, input: impl FnOnce(&mut Referee, i64)) {
        self.update(driver, |state, now| {
            if driver.is_serving() {
                input(&mut state.referee, now);
            }
        });
    }

    pub fn join(
        &self,
        driver: &HostingDriver,
        socket: SocketId,
        writer: Arc<SocketWriter>,
        level: wire::Level,
        player: Uuid,
        hello: &wire::Hello,
    ) {
        self.update(driver, |state, now| {
            state.sockets.insert(socket, Outgoing::new(writer));
            state.referee.handle_join(socket, player, level, hello, now);
        });
    }

    pub fn leave(&self, driver: &HostingDriver, socket: SocketId) {
        self.update(driver, |state, now| {
            state.sockets.remove(&socket);
            state.referee.handle_leave(socket, now);
        });
    }

    /// Waits a bounded time for the outcome to be stored, and says whether it is.
    pub async fn wait_for_end(&self) -> bool {
        self.wait_for_commit(|referee| referee.outcome().is_some()).await
    }

    /// Waits a bounded time for a match that is parking to leave this node.
    pub async fn wait_until_parked(&self) {
        self.wait_for_commit(Referee::is_closed).await;
    }

    async fn wait_for_commit(&self, is_stored: fn(&Referee) -> bool) -> bool {
        let stored = async {
            while !self.read(is_stored) {
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
        };
        let patience = Duration::from_millis(END_COMMIT_WAIT_MS.unsigned_abs());
        tokio::time::timeout(patience, stored).await.is_ok()
    }

    /// Runs the steps that were put off, and gives the log writer the match's new entries.
    pub(super) fn push_entries(&self, driver: &HostingDriver) {
        self.update(driver, |state, _| state.push_entries(driver));
    }

    /// The entries up to `head` are stored, so the referee may show what they hold.
    pub(super) fn handle_committed(&self, driver: &HostingDriver, head: Head) {
        self.update(driver, |state, now| {
            let was_live = state.referee.outcome().is_none();
            state.referee.handle_committed(head, now);
            if was_live && let Some(outcome) = state.referee.outcome() {
                let reason = carom_log::payload::reason_name(outcome.reason());
                tracing::info!(match_id = %self.id, winner = outcome.winner, reason, "match ended");
                driver.metrics.count_end(outcome.reason());
                self.tell_hosting(driver, Hosting::handle_match_ended);
            }
        });
    }

    pub(super) fn close(&self, driver: &HostingDriver, bye: &Bye) {
        self.update(driver, |state, _| state.referee.close(bye));
    }

    /// A stopping node takes this too, until it flushes, so that commands behind a short job are stored.
    pub(super) fn handle_computed(
        &self,
        driver: &HostingDriver,
        computed: Computed,
        delayed_ms: i64,
    ) {
        self.update(driver, |state, now| {
            if driver.takes_jobs() {
                state.referee.handle_computed(computed, delayed_ms, now);
            }
        });
    }

    /// Work of this match has panicked on another thread.
    pub(super) fn close_as_broken(&self, driver: &HostingDriver, why: &'static str) {
        if !self.read(Referee::is_closed) {
            let bye = driver.with_hosting(|hosting, now| hosting.handle_panic(self.id, why, now));
            self.close(driver, &bye);
        }
    }

    /// Every change to the match goes through here. It holds the lock until the referee's outputs are
    /// carried out, which keeps frames and entries in order, and it confines a panic to this match.
    fn update(&self, driver: &HostingDriver, change: impl FnOnce(&mut MatchState, i64)) {
        let mut state = self.state.lock();
        let was_closed = state.referee.is_closed();
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            change(&mut state, driver.clock.now());
            state.send_outputs(driver, self.id);
            state.queue_for_commit(driver, self.id);
        }));
        if outcome.is_err() {
            let why = "it panicked";
            let bye = driver.with_hosting(|hosting, now| hosting.handle_panic(self.id, why, now));
            state.close_after_panic(&bye);
        }
        let is_closed = state.referee.is_closed();
        if is_closed {
            state.jobs.drain(..).for_each(|job| job.abort());
        } else {
            self.start_jobs(driver, &mut state);
        }
        if is_closed || !state.referee.bots_to_move().is_empty() {
            self.bot_may_move.notify_one();
        }
        let alarm_at = (!is_closed).then(|| state.referee.wake_at());
        if alarm_at != state.alarm_at {
            driver.alarms[driver.workers.index_of(self.id)].reset(
                self.id,
                state.alarm_at,
                alarm_at,
            );
            state.alarm_at = alarm_at;
        }
        if is_closed && !was_closed {
            self.tell_hosting(driver, Hosting::handle_match_closed);
            driver.matches.remove(self);
        }
    }

    fn start_jobs(&self, driver: &HostingDriver, state: &mut MatchState) {
        while let Some(job) = state.referee.poll_job() {
            let (Some(shared), Some(hosted)) = (driver.this.upgrade(), self.this.upgrade()) else {
                return;
            };
            let task = driver.workers.of(self.id).spawn(jobs::run(shared, hosted, job));
            state.jobs.retain(|earlier| !earlier.is_finished());
            state.jobs.push(task.abort_handle());
        }
    }

    /// Hosting may have closed this copy and loaded the match again, and would then take the news to
    /// be about the new copy. A closed copy leaves the registry before the next can start.
    fn tell_hosting(&self, driver: &HostingDriver, news: fn(&mut Hosting<AnswerSender>, Uuid)) {
        driver.with_hosting(|hosting, _| {
            if driver.matches.holds(self) {
                news(hosting, self.id);
            }
        });
    }
}
