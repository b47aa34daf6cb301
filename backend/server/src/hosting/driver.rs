//! The node's [`Hosting`] behind a lock, with all that is needed to carry out its actions.

use std::{
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use carom_hosting::{Hosting, LocateError, NodeConfig, NotReady, Owner, Stage};
use carom_lobby::{JobOutcome, LocalNode, Rulesets};
use carom_log::Signer;
use carom_store::{Searcher, Store, StoreError};
use carom_system::{Clock, ComputePool, shared_ms};
use parking_lot::Mutex;
use tokio::{
    sync::{Notify, mpsc, oneshot, watch},
    task::JoinSet,
};
use uuid::Uuid;

use super::{
    HostedMatch, actions,
    alarms::{self, Alarms},
    log_writer::{self, LogWriter},
    registry::Registry,
    requests::Requests,
};
use crate::{
    incidents::Incidents,
    limits::JOBS_FLUSH_TIMEOUT,
    metrics::{Limit, Metrics},
    peers::Peers,
    socket_counts::SocketCounts,
    workers::Workers,
};

pub(crate) enum Located {
    Here(Arc<HostedMatch>),
    There(Owner),
}

/// For a request that no SDK repeats. A match that parks between a refused claim and the look at its
/// owner seems to be moving, and a second search then claims it.
pub(crate) async fn again_if_moving(
    locate: impl AsyncFn() -> Result<Located, LocateError>,
) -> Result<Located, LocateError> {
    match locate().await {
        Err(LocateError::Moving) => locate().await,
        located => located,
    }
}

/// How [`HostingDriver::locate`] gets its answer.
pub(super) type AnswerSender = oneshot::Sender<Result<Located, LocateError>>;

/// What [`HostingDriver::start`] takes from the rest of the node.
pub(crate) struct DriverParts {
    pub config: NodeConfig,
    /// How other nodes reach this one.
    pub url: String,
    pub commit_interval_ms: u32,
    pub store: Store,
    pub rulesets: Arc<Rulesets>,
    pub signer: Signer,
    pub peers: Arc<Peers>,
    pub workers: Workers,
    pub compute: Arc<ComputePool>,
    pub sockets: SocketCounts,
    pub metrics: Arc<Metrics>,
    pub incidents: Arc<Incidents>,
    /// Takes the ids of ended matches whose seats all want another.
    pub rematches: mpsc::Sender<Uuid>,
}

/// Take a match's lock before any other. Never hold hosting's lock and the log writer's together.
pub(crate) struct HostingDriver {
    pub clock: Clock,
    pub workers: Workers,
    pub(super) compute: Arc<ComputePool>,
    /// For the tasks that a match starts.
    pub(super) this: Weak<Self>,
    pub(super) node_id: Uuid,
    hosting: Mutex<Hosting<AnswerSender>>,
    /// Wakes the task in `actions`.
    pub(super) has_actions: Notify,
    /// How far the node is on its way out. Every frame reads this, without hosting's lock. It reaches
    /// `Releasing` only once the release is over.
    stage: watch::Sender<Stage>,
    /// False once a stopping node has stopped waiting for its matches' jobs.
    takes_jobs: AtomicBool,
    pub(super) matches: Registry,
    pub(super) writer: LogWriter,
    /// One for each worker.
    pub(super) alarms: Box<[Alarms]>,
    sockets: SocketCounts,
    pub(super) metrics: Arc<Metrics>,
    pub(super) incidents: Arc<Incidents>,
    pub(super) rematches: mpsc::Sender<Uuid>,
}

impl HostingDriver {
    /// Takes the node's first lease, and adds the driver's tasks to `tasks`.
    pub async fn start(
        parts: DriverParts,
        tasks: &mut JoinSet<()>,
    ) -> Result<Arc<Self>, StoreError> {
        let DriverParts { config, store, workers, .. } = parts;
        let clock = Clock::start();
        let mut lease = store.lease_connection(config.node_id, parts.url);
        let leased_at = clock.now();
        let primary = lease.renew().await?.primary;

        let worker_count = workers.all().len();
        let driver = Arc::new_cyclic(|this| Self {
            clock,
            compute: parts.compute,
            this: this.clone(),
            node_id: config.node_id,
            hosting: Mutex::new(Hosting::new(config, primary, leased_at, clock.now())),
            has_actions: Notify::new(),
            stage: watch::Sender::new(Stage::Serving),
            takes_jobs: AtomicBool::new(true),
            matches: Registry::default(),
            writer: LogWriter::new(parts.commit_interval_ms, worker_count, clock.now()),
            alarms: (0..worker_count).map(|_| Alarms::default()).collect(),
            workers,
            sockets: parts.sockets,
            metrics: parts.metrics,
            incidents: parts.incidents,
            rematches: parts.rematches,
        });
        let writing = log_writer::run(Arc::clone(&driver), store.log_connection(config.node_id));
        tasks.spawn_on(writing, &driver.workers.log_writer);
        for (index, worker) in driver.workers.all().iter().enumerate() {
            tasks.spawn_on(alarms::run(Arc::clone(&driver), index), worker);
        }
        let requests = Requests {
            driver: Arc::clone(&driver),
            store,
            lease: lease.into(),
            searcher: Searcher::new(),
            rulesets: parts.rulesets,
            signer: Arc::new(parts.signer),
            peers: parts.peers,
        };
        tasks.spawn(actions::run(Arc::clone(&driver), Arc::new(requests)));
        Ok(driver)
    }

    /// Finds where a match runs, and takes it on if it runs nowhere. A request that `was_relayed` to
    /// this node is never sent on again.
    pub async fn locate(&self, match_id: Uuid, was_relayed: bool) -> Result<Located, LocateError> {
        if self.with_hosting(|hosting, now| hosting.is_here(match_id, now))
            && let Some(hosted) = self.matches.get(match_id)
        {
            return Ok(Located::Here(hosted));
        }
        let (caller, answer) = oneshot::channel();
        self.with_hosting(|hosting, now| hosting.locate(match_id, caller, was_relayed, now));
        answer.await.unwrap_or(Err(LocateError::Stopping))
    }

    /// The match if it is in memory, whether or not this node still owns it.
    pub fn in_memory(&self, match_id: Uuid) -> Option<Arc<HostedMatch>> {
        self.matches.get(match_id)
    }

    pub fn match_count(&self) -> usize {
        self.hosting.lock().match_count()
    }

    pub fn readiness(&self) -> Result<(), NotReady> {
        let commit_is_stuck = self.writer.is_stuck(self.clock.now());
        self.with_hosting(|hosting, now| hosting.readiness(commit_is_stuck, now))
    }

    /// Stores the last entries, and frees the node's matches for other nodes. Close the port next,
    /// and then call [`Self::send_clients_away`].
    pub async fn drain(&self) {
        // Matches must take no more commands by the time that hosting asks for the flush.
        self.raise_stage(Stage::Draining);
        self.with_hosting(Hosting::handle_stop);
        self.reached(Stage::Releasing).await;
    }

    /// Ends when a stopping node's entries are stored. It gives jobs a moment to come back, and no
    /// more, since every other match of the node stands still meanwhile.
    pub(super) async fn flush(&self) {
        let caught_up = async {
            let mut behind = self.matches.all();
            loop {
                behind.retain(|hosted| {
                    // This runs any step that was put off, which may start a job.
                    hosted.push_entries(self);
                    hosted.read(|referee| !(referee.is_caught_up() || referee.is_closed()))
                });
                if behind.is_empty() {
                    return;
                }
                tokio::time::sleep(Duration::from_millis(2)).await;
            }
        };
        let _ = tokio::time::timeout(JOBS_FLUSH_TIMEOUT, caught_up).await;
        self.takes_jobs.store(false, Relaxed);
        self.writer.flushed().await;
    }

    pub(super) fn takes_jobs(&self) -> bool {
        self.takes_jobs.load(Relaxed)
    }

    pub fn send_clients_away(&self) {
        self.with_hosting(|hosting, _| hosting.handle_port_closed());
        self.raise_stage(Stage::Stopped);
    }

    #[cfg(test)]
    pub fn lose_for_test(&self, match_id: Uuid) {
        let fenced = carom_hosting::FailedAppend::Fenced(match_id);
        self.with_hosting(|hosting, now| hosting.handle_failed_append(fenced, now));
    }

    /// Ends when clients should go to another node.
    pub async fn stopped(&self) {
        self.reached(Stage::Stopped).await;
    }

    pub(super) fn raise_stage(&self, stage: Stage) {
        self.stage.send_modify(|held| *held = stage.max(*held));
    }

    async fn reached(&self, wanted: Stage) {
        // This fails only if the sender is gone, and `self` holds the sender.
        let _ = self.stage.subscribe().wait_for(|stage| *stage >= wanted).await;
    }

    /// Every call to hosting goes through here, so that the actions that it leads to are carried out.
    pub(super) fn with_hosting<T>(
        &self,
        call: impl FnOnce(&mut Hosting<AnswerSender>, i64) -> T,
    ) -> T {
        let mut hosting = self.hosting.lock();
        hosting.set_open_sockets(self.sockets.clients.get() + self.sockets.relays.get());
        let (had_actions, wake_at) = (hosting.has_actions(), hosting.wake_at());
        let result = call(&mut hosting, self.clock.now());
        if (hosting.has_actions() && !had_actions) || hosting.wake_at() != wake_at {
            self.has_actions.notify_one();
        }
        result
    }
}

impl LocalNode for HostingDriver {
    fn id(&self) -> Uuid {
        self.node_id
    }

    fn now(&self) -> i64 {
        shared_ms()
    }

    fn is_serving(&self) -> bool {
        *self.stage.borrow() == Stage::Serving
    }

    fn has_room(&self) -> bool {
        self.with_hosting(|hosting, _| hosting.has_room())
    }

    fn report_full(&self) {
        self.metrics.count_turned_away(Limit::Full);
    }

    fn report_job(&self, outcome: JobOutcome) {
        self.metrics.count_job(outcome);
    }
}
