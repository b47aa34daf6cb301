//! What all of a node's tasks and handlers share.

use std::sync::Arc;

use carom_log::Signer;
use carom_store::Store;
use tokio::sync::watch;
use uuid::Uuid;

use crate::{
    Settings, StartError,
    admission::{Admission, raise_file_limit},
    aftermath::Rematches,
    clock::Clock,
    identity::Identity,
    incidents::Incidents,
    lease::Lease,
    limits::{FULL_AT_FILES_PERCENT, HTTP_KEEP_ALIVE},
    log_writer::LogWriter,
    metrics::Metrics,
    queues::{Places, Waiters},
    random,
    rulesets::Rulesets,
    running::{Registry, Strikes},
    tokens::Tokens,
    workers::Workers,
};

/// How far a node is on its way out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Serving,
    /// It takes no more matches or commands, and is storing its last entries.
    Draining,
    /// Its matches are free for other nodes.
    Released,
}

pub(crate) struct Context {
    pub node_id: Uuid,
    pub settings: Settings,
    pub clock: Clock,
    pub store: Store,
    pub signer: Arc<Signer>,
    pub tokens: Tokens,
    pub identity: Option<Identity>,
    pub places: Places,
    pub waiters: Waiters,
    pub rematches: Rematches,
    pub rulesets: Rulesets,
    pub matches: Registry,
    pub workers: Workers,
    pub strikes: Strikes,
    pub admission: Admission,
    pub metrics: Metrics,
    pub file_limit: u64,
    pub writer: LogWriter,
    pub incidents: Incidents,
    pub lease: Lease,
    pub stage: watch::Sender<Stage>,
    /// For requests to other nodes.
    pub peers: reqwest::Client,
}

impl Context {
    pub fn new(settings: Settings, store: Store, workers: Workers) -> Result<Self, StartError> {
        // It fails only if a provider is installed already.
        #[allow(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but builds with cc alone"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let file_limit = raise_file_limit();
        Ok(Self {
            node_id: random::id(),
            clock: Clock::start(),
            signer: Arc::new(Signer::from_secret(&settings.secret)),
            tokens: Tokens::new(&settings),
            identity: Identity::new(&settings)?,
            places: Places::open(&settings.geoip_files)?,
            waiters: Waiters::default(),
            rematches: Rematches::default(),
            rulesets: Rulesets::new(store.clone()),
            matches: Registry::default(),
            strikes: Strikes::default(),
            admission: Admission::new(&settings),
            metrics: Metrics::new(file_limit),
            file_limit,
            writer: LogWriter::new(settings.commit_interval_ms, workers.all().len()),
            incidents: Incidents::default(),
            lease: Lease::default(),
            stage: watch::Sender::new(Stage::Serving),
            peers: reqwest::Client::builder()
                .no_proxy()
                .pool_idle_timeout(HTTP_KEEP_ALIVE / 2)
                .tls_certs_only([])
                .build()?,
            workers,
            settings,
            store,
        })
    }

    pub fn is_serving(&self) -> bool {
        *self.stage.borrow() == Stage::Serving
    }

    /// Whether it would run one more match.
    pub fn has_room(&self) -> bool {
        let files = (self.metrics.sockets.get() + self.metrics.relays.get()).unsigned_abs();
        self.is_serving()
            && self.matches.count() < self.settings.max_matches as usize
            && files < self.file_limit / 100 * FULL_AT_FILES_PERCENT
    }

    /// Why a balancer should send it nobody, if there is a reason.
    pub fn why_not_ready(&self) -> Option<&'static str> {
        if !self.is_serving() {
            Some("The node is stopping.")
        } else if self.lease.database_is_away() {
            Some("The database is away; matches are paused.")
        } else if self.writer.is_stuck(self.clock.now()) {
            Some("The database is not taking entries; matches are paused.")
        } else {
            None
        }
    }

    /// Ends when clients should go to another node.
    pub async fn released(&self) {
        // It fails only if the sender is gone, and `self` holds that.
        let _ = self.stage.subscribe().wait_for(|stage| *stage == Stage::Released).await;
    }
}
