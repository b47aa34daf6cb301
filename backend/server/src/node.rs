//! Starting and stopping a node.

use std::{
    io,
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use actix_server::ServerHandle;
use carom_protocol::{Bye, ByeReason};
use carom_store::{Store, StoreError};
use tokio::task::JoinSet;

use crate::{
    Settings, SettingsError,
    aftermath::{self, Webhook},
    context::{Context, Stage},
    expiry, incidents, lease,
    limits::{FLUSH_TIMEOUT, INCIDENTS_FLUSH_TIMEOUT, LINGER},
    log_writer, port, queues, revocations, running,
    workers::{Shift, Workers},
};

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error("cannot listen on {address}: {cause}; choose another address with --listen")]
    Listen { address: SocketAddr, cause: io::Error },
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("cannot make an HTTP client: {0}")]
    Client(#[from] reqwest::Error),
    #[error("cannot start the workers: {0}; ask for fewer with --workers")]
    Workers(io::Error),
}

/// A running server. Call [`Node::stop`] to hand its matches over; dropping it is like a crash.
pub struct Node {
    context: Arc<Context>,
    address: SocketAddr,
    server: ServerHandle,
    tasks: JoinSet<()>,
    _shift: Shift,
}

impl Node {
    /// Migrates the database, takes a lease and serves. It needs a tokio runtime.
    pub async fn start(settings: Settings) -> Result<Self, StartError> {
        settings.check()?;
        let wanted = settings.listen;
        let cannot_listen = |cause| StartError::Listen { address: wanted, cause };
        let listener = port::listen(wanted).map_err(cannot_listen)?;
        let address = listener.local_addr().map_err(cannot_listen)?;

        let store = Store::connect(&settings.database_url).await?;
        store.migrate().await?;
        let (workers, shift) = Workers::start(settings.workers).map_err(StartError::Workers)?;
        let context = Arc::new(Context::new(settings, store, workers)?);
        context.rulesets.offer_shipped(&context.settings).await?;
        context.tokens.revocations.refresh(&context.store).await?;
        let webhook = Webhook::new(&context.settings)?;
        if context.file_limit < 2 * u64::from(context.settings.max_matches) {
            let limit = context.file_limit;
            tracing::warn!(limit, "open files will run out before max_matches; raise `ulimit -Hn`");
        }
        let url = advertised_url(&context.settings, address);
        let mut lease_line = context.store.lease_line(context.node_id, url.clone());
        context.lease.renew(&mut lease_line).await?;

        let server = port::serve(Arc::clone(&context), listener).map_err(cannot_listen)?;
        let mut node = Self {
            context: Arc::clone(&context),
            address,
            server: server.handle(),
            tasks: JoinSet::new(),
            _shift: shift,
        };
        node.tasks.spawn(async {
            if let Err(error) = server.await {
                tracing::error!(%error, "the HTTP server failed");
            }
        });
        // On a worker, it wakes one thread less at each end of a commit.
        node.tasks
            .spawn_on(log_writer::run(Arc::clone(&context)), &context.workers.all()[0].runtime);
        node.tasks.spawn(lease::run(Arc::clone(&context), lease_line));
        for (index, worker) in context.workers.all().iter().enumerate() {
            node.tasks.spawn_on(running::keep_time(Arc::clone(&context), index), &worker.runtime);
        }
        node.tasks.spawn(running::sweep(Arc::clone(&context)));
        node.tasks.spawn(incidents::run(Arc::clone(&context)));
        node.tasks.spawn(revocations::run(Arc::clone(&context)));
        node.tasks.spawn(queues::pair(Arc::clone(&context)));
        node.tasks.spawn(queues::watch(Arc::clone(&context)));
        node.tasks.spawn(aftermath::settle(Arc::clone(&context)));
        node.tasks.spawn(aftermath::make_rematches(Arc::clone(&context)));
        node.tasks.spawn(expiry::run(Arc::clone(&context)));
        if let Some(webhook) = webhook {
            node.tasks.spawn(aftermath::send_webhooks(Arc::clone(&context), webhook));
        }
        let public_key = context.signer.public_key();
        tracing::info!(node_id = %context.node_id, %address, advertise = url, %public_key, "listening");
        Ok(node)
    }

    /// Where it listens, with the port filled in if the settings gave 0.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Ends if one of the node's own tasks does, after which it can no longer serve.
    pub async fn failure(&mut self) -> String {
        match self.tasks.join_next().await {
            Some(Err(panic)) => panic.to_string(),
            _ => "the HTTP server stopped".into(),
        }
    }

    /// Stores what is left, frees its matches for other nodes, and tells its clients to reconnect.
    pub async fn stop(mut self) {
        let context = &self.context;
        context.stage.send_replace(Stage::Draining);
        let settled = async {
            // A claim that landed after the release would strand its match with a node that is gone.
            context.matches.loads_done().await;
            context.writer.flushed().await;
        };
        if tokio::time::timeout(FLUSH_TIMEOUT, settled).await.is_err() {
            tracing::warn!(
                "stopping with entries that are not stored; their clients will resend them"
            );
        }
        let (store, node_id) = (&context.store, context.node_id);
        let (parked, released) =
            tokio::join!(store.park_tickets_of(node_id), store.release(node_id));
        if let Err(error) = parked {
            tracing::warn!(%error, "cannot keep the places of the players who wait");
        }
        if let Err(error) = released {
            tracing::warn!(%error, "cannot release the matches; they move when the lease expires");
        }
        // The port closes first, so that those who are sent away do not come straight back.
        let stopped = self.server.stop(true);
        context.stage.send_replace(Stage::Released);
        let bye = Bye::new(ByeReason::Reconnect, "The node is stopping.");
        context.matches.all().iter().for_each(|running| running.close(context, &bye));
        let sent_away = async {
            while context.metrics.sockets.get() > 0 {
                tokio::time::sleep(Duration::from_millis(5)).await;
            }
        };
        let _ = tokio::join!(stopped, tokio::time::timeout(LINGER, sent_away));
        let last_incidents = context.incidents.flush(&context.store);
        let _ = tokio::time::timeout(INCIDENTS_FLUSH_TIMEOUT, last_incidents).await;
        self.tasks.shutdown().await;
        tracing::info!("stopped");
    }
}

fn advertised_url(settings: &Settings, mut address: SocketAddr) -> String {
    if let Some(url) = &settings.advertise {
        return url.trim_end_matches('/').to_owned();
    }
    if address.ip().is_unspecified() {
        tracing::warn!(
            "nodes on other hosts cannot reach this one; set --advertise if there are any"
        );
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    format!("http://{address}")
}

#[cfg(test)]
mod tests {
    use std::{fs, os::unix::fs::PermissionsExt, sync::Once};

    use carom_devtools::{
        Postgres,
        bots::{self, Moment, Plan},
    };

    use super::*;

    const ANY_PORT: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 0);

    #[tokio::test(flavor = "multi_thread")]
    async fn a_match_that_panics_is_loaded_again_and_the_others_notice_nothing() {
        let dir = tempfile::tempdir().unwrap();
        fs::set_permissions(dir.path(), fs::Permissions::from_mode(0o755)).unwrap();
        let postgres = Postgres::start(&dir.path().join("data")).unwrap();
        let settings = Settings {
            listen: ANY_PORT,
            database_url: postgres.url().into(),
            secret: "s".repeat(32),
            admin_token: "admin".into(),
            ..Settings::default()
        };
        let node = Node::start(settings).await.unwrap();
        let (context, once) = (Arc::clone(&node.context), Once::new());
        let break_one = move |moment: Moment<'_>| {
            if let Moment::Heard { match_id, scene, .. } = moment
                && scene.revision == 2
            {
                once.call_once(|| {
                    let running = context.matches.get(match_id.parse().unwrap()).unwrap();
                    running.drive(&context, |_, _| panic!("planted by the test"));
                });
            }
        };

        let url = format!("http://{}", node.address());
        let plan = Plan { matches: 3, concurrent: 3, ..Plan::new(&url, "admin") };
        let report = bots::run(plan, break_one).await.unwrap();
        assert_eq!((report.summary.finished, report.summary.view_mismatches), (3, 0));
        let reconnected = |played: &&bots::MatchRecord| played.seats[0].reconnects > 0;
        assert_eq!(report.matches.iter().filter(reconnected).count(), 1);
        assert_eq!(node.context.metrics.strikes.get(), 1);
        node.stop().await;
    }
}
