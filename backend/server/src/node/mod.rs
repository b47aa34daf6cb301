//! Starting and stopping a node.

mod addresses;
mod checks;
mod secret;
mod time;
mod webhooks;

use std::{io, net::SocketAddr, sync::Arc, time::Duration};

use actix_server::ServerHandle;
use carom_auth::Auth;
use carom_hosting::NodeConfig;
use carom_lobby::{Lobby, Places, RulesetError, Rulesets, VersionError};
use carom_log::Signer;
use carom_rules::ENGINE_VERSION;
use carom_store::{Store, StoreError, WorkClass};
use carom_system::{ComputePool, random};
use tokio::{sync::mpsc, task::JoinSet};

use self::{
    secret::{Keys, SecretError},
    webhooks::WebhookTasks,
};
use crate::{
    address::TrustedProxies,
    admission::{Admission, FileBudget},
    advertise,
    hosting::{DriverParts, HostingDriver},
    incidents::Incidents,
    limits::{INCIDENTS_FLUSH_TIMEOUT, LINGER, MAX_PENDING_REMATCHES},
    long_requests::LongRequests,
    metrics::Metrics,
    peers::Peers,
    port::{self, Parts},
    rematches,
    settings::{Settings, SettingsError},
    socket_counts::SocketCounts,
    workers::{Workers, WorkersGuard},
};

/// The limit on open files is often 1,024, and is raised to this if it can be. Linux grants no more
/// by default.
const WANTED_OPEN_FILES: u64 = 1 << 20;

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error("cannot listen on {address}: {cause}; choose another address with --listen")]
    Listen { address: SocketAddr, cause: io::Error },
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Secret(#[from] SecretError),
    #[error("cannot offer the shipped games: {0}")]
    ShippedGames(#[from] RulesetError),
    #[error("cannot make an HTTP client: {0}")]
    Client(#[from] reqwest::Error),
    #[error("cannot start the workers: {0}; ask for fewer with --workers")]
    Workers(io::Error),
    #[error("cannot raise the limit on open files: {0}")]
    FileLimit(io::Error),
}

/// A running server. Call [`Node::stop`] to hand its matches over; dropping it is like a crash.
pub struct Node {
    parts: Parts,
    incidents: Arc<Incidents>,
    address: SocketAddr,
    server: ServerHandle,
    tasks: JoinSet<()>,
    _workers: WorkersGuard,
}

impl Node {
    /// Migrates the database, takes a lease and serves. It needs a tokio runtime.
    pub async fn start(settings: Settings) -> Result<Self, StartError> {
        settings.check()?;
        let wanted = settings.listen;
        let cannot_listen = |cause| StartError::Listen { address: wanted, cause };
        let listener = port::listen(wanted).map_err(cannot_listen)?;
        let address = listener.local_addr().map_err(cannot_listen)?;

        let store = Store::connect_to_primary(&settings.database_url).await?;
        let store = store.with_pool_size(settings.pool_size);
        let store = store.with_notices(&settings.webhook().notice_types());
        let joining = store.for_class(WorkClass::Joining);
        store.migrate().await?;
        time::set(&store).await?;
        let database_version = store.engine_version().await?;
        let too_old = |error: VersionError| SettingsError(vec![error.to_string()]);
        settings.webhook().check_version(database_version).map_err(too_old)?;
        report_waiting_upgrade(database_version);
        install_tls_provider();
        let file_limit = raise_file_limit(&settings)?;
        let places = Places::open(&settings.geoip_files).map_err(|why| SettingsError(vec![why]))?;
        let webhooks = WebhookTasks::new(settings.webhook())?;
        let auth = Arc::new(Auth::new(&settings.auth(), joining.clone())?);
        let (node_id, keyring) = (random::id(), Arc::new(settings.keyring()?));
        let peers = Arc::new(Peers::new(&settings.secret, node_id)?);
        Keys::of(&keyring).claim(&store, &auth, &peers).await?;
        let metrics = Arc::new(Metrics::new(file_limit, settings.max_matches));
        let worker_count = Workers::count(settings.workers);
        let compute = Arc::new(ComputePool::new(worker_count, metrics.clone()));
        let shipped_games = settings.offered_games();
        let rulesets = Arc::new(Rulesets::new(joining.clone(), compute.clone(), shipped_games));
        rulesets.publish_shipped().await?;
        if let Some(queues) = &settings.queues {
            let misfits = carom_lobby::queue_misfits(queues, &rulesets).await;
            if !misfits.is_empty() {
                return Err(SettingsError(misfits).into());
            }
        }
        auth.refresh_revocations().await?;

        let url = settings.advertise.as_deref().and_then(advertise::parse);
        let url = url.unwrap_or_else(|| advertise::default_for(address));
        let (sockets, incidents) = (SocketCounts::default(), Arc::new(Incidents::default()));
        let (workers, workers_guard) = Workers::start(worker_count).map_err(StartError::Workers)?;
        let (rematch_sender, rematch_receiver) = mpsc::channel(MAX_PENDING_REMATCHES);
        let signer = Signer::from_secret(&settings.secret);
        let public_key = signer.public_key();
        let max_matches = settings.max_matches as usize;
        let files = FileBudget::new(file_limit, workers.all().len(), settings.pool_size);
        let driver_parts = DriverParts {
            config: NodeConfig {
                node_id,
                engine_version: ENGINE_VERSION,
                max_matches,
                file_limit: files.sockets,
            },
            url: url.clone(),
            commit_interval_ms: settings.commit_interval_ms,
            store: store.clone(),
            rulesets: Arc::clone(&rulesets),
            signer,
            peers: Arc::clone(&peers),
            workers,
            compute: Arc::clone(&compute),
            sockets: sockets.clone(),
            metrics: Arc::clone(&metrics),
            incidents: Arc::clone(&incidents),
            rematches: rematch_sender,
        };
        let mut tasks = JoinSet::new();
        let hosting = HostingDriver::start(driver_parts, &mut tasks).await?;

        let lobby = Lobby::new(
            joining,
            auth.clone(),
            rulesets.clone(),
            hosting.clone(),
            settings.queues.clone(),
        );
        let parts = Parts {
            admission: Arc::new(Admission::new(&settings, files, sockets, metrics.clone())),
            keyring,
            lobby: Arc::new(lobby),
            long_requests: Arc::new(LongRequests::new(compute, metrics.clone())),
            places: Arc::new(places),
            proxies: Arc::new(TrustedProxies(settings.trusted_proxies)),
            auth,
            hosting,
            metrics,
            peers,
            rulesets,
            store: store.for_class(WorkClass::Other),
        };
        let keep_alive = Duration::from_secs(settings.http_keep_alive_s.into());
        let server = port::serve(parts.clone(), listener, keep_alive).map_err(cannot_listen)?;
        let mut node = Self {
            parts,
            incidents,
            address,
            server: server.handle(),
            tasks,
            _workers: workers_guard,
        };
        node.tasks.spawn(async {
            if let Err(error) = server.await {
                tracing::error!(%error, "the HTTP server failed");
            }
        });
        node.tasks.spawn(checks::run(node.parts.clone(), node_id));
        node.spawn_background_tasks(rematch_receiver, webhooks);
        tracing::info!(%node_id, %address, advertise = url, %public_key, engine_version = ENGINE_VERSION, "listening");
        Ok(node)
    }

    /// All of the node's tasks but the HTTP server and hosting's own.
    fn spawn_background_tasks(
        &mut self,
        rematches: mpsc::Receiver<uuid::Uuid>,
        webhooks: WebhookTasks,
    ) {
        let (tasks, parts) = (&mut self.tasks, &self.parts);
        let (auth, store, incidents) =
            (parts.auth.clone(), parts.store.clone(), self.incidents.clone());
        tasks.spawn(time::follow(store.for_class(WorkClass::Play)));
        tasks.spawn(checks::follow_host_name(store.clone()));
        tasks.spawn(WorkClass::Play.scope(async move { auth.follow_revocations().await }));
        tasks.spawn(async move { incidents.flush_regularly(&store).await });

        let lobby = || Arc::clone(&parts.lobby);
        tasks.spawn(lobby().pair_queues());
        tasks.spawn(lobby().watch_tickets());
        tasks.spawn(lobby().watch_lobbies());
        tasks.spawn(WorkClass::Other.scope(lobby().settle_ended_matches()));
        tasks.spawn(WorkClass::Other.scope(lobby().remove_expired_rows(webhooks.sends_reports())));
        tasks.spawn(rematches::run(Arc::clone(&parts.hosting), lobby(), rematches));
        webhooks.spawn(&parts.lobby, tasks);
    }

    /// Where the node listens, with the port filled in if the settings gave 0.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Ends if one of the node's own tasks does, after which the node can no longer serve.
    pub async fn failure(&mut self) -> String {
        match self.tasks.join_next().await {
            Some(Err(panic)) => panic.to_string(),
            _ => "one of its tasks has ended, for the reason that is logged above".into(),
        }
    }

    /// Stores what is left, frees its matches for other nodes, and tells its clients to reconnect.
    pub async fn stop(mut self) {
        let Parts { hosting, admission, store, .. } = &self.parts;
        hosting.drain().await;
        // The port closes first, so that the clients who are sent away do not come straight back.
        let stopped = self.server.stop(true);
        hosting.send_clients_away();
        let sent_away = async {
            while admission.sockets.clients.get() > 0 {
                tokio::time::sleep(Duration::from_millis(5)).await;
            }
        };
        let _ = tokio::join!(stopped, tokio::time::timeout(LINGER, sent_away));
        let last_incidents = self.incidents.flush(store);
        let _ = tokio::time::timeout(INCIDENTS_FLUSH_TIMEOUT, last_incidents).await;
        self.tasks.shutdown().await;
        tracing::info!("stopped");
    }
}

fn report_waiting_upgrade(database_version: u32) {
    if database_version < ENGINE_VERSION {
        tracing::warn!(
            "an upgrade is waiting: the database is at engine version {database_version}, and this node \
             knows {ENGINE_VERSION}; run `carom upgrade` once every node does, and you will not roll back"
        );
    }
}

fn install_tls_provider() {
    // This fails only if a provider is installed already.
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds with cc alone")]
    let _ = rustls::crypto::ring::default_provider().install_default();
}

/// Gives the limit on open files, which is what bounds a node's sockets.
fn raise_file_limit(settings: &Settings) -> Result<u64, StartError> {
    let limit = rlimit::increase_nofile_limit(WANTED_OPEN_FILES)
        // A sandbox may forbid the raise. Asking for nothing gives the limit as it is.
        .or_else(|_| rlimit::increase_nofile_limit(0))
        .map_err(StartError::FileLimit)?;
    if limit < 2 * u64::from(settings.max_matches) {
        tracing::warn!(limit, "open files will run out before max_matches; raise `ulimit -Hn`");
    }
    Ok(limit)
}

#[cfg(test)]
mod tests;
