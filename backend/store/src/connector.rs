//! Opening connections, and knowing which of the open ones can still be trusted.
//!
//! All of a node's connections share one [`Connector`], so what one of them learns about the server
//! holds for the others too.

use std::{
    sync::atomic::{AtomicU64, Ordering::SeqCst},
    time::Instant,
};

use carom_hosting::PrimaryId;
use carom_rules::ENGINE_VERSION;
use sqlx::{
    AssertSqlSafe, ConnectOptions, Connection as _, Executor, PgConnection, Row,
    postgres::PgConnectOptions,
};
use tokio::sync::watch;

use crate::{StoreError, limits::STATEMENT_TIMEOUT};

/// Returns once the synchronous replica, if there is one, has all that this session can have read.
///
/// A commit is hidden while it waits for the replica, but becomes visible if that wait is cut short,
/// as by a restart. This statement commits a WAL record of its own, and so waits for the replica to
/// have all the WAL before it. It locks nothing, and writes nothing where no replica is waited for.
pub(crate) const CONFIRM: &str = "
    SELECT pg_logical_emit_message(true, 'carom', '')::text
    WHERE current_setting('synchronous_standby_names') <> '' AND NOT pg_is_in_recovery()";

/// Which servers a connection may lead to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Server {
    Any,
    Primary,
}

/// The SQL for a server's [`PrimaryId`]: when it started, in microseconds.
pub(crate) const PRIMARY_ID: &str =
    "(extract(epoch FROM pg_postmaster_start_time()) * 1000000)::bigint";

#[derive(Debug)]
pub(crate) struct Connector {
    pub options: PgConnectOptions,
    pub server: Server,
    /// A connection is trusted only while this is what it was when the connection was opened.
    generation: AtomicU64,
    /// Where the newest connection led. With [`Server::Any`] it stays `None`.
    primary: watch::Sender<Option<PrimaryId>>,
}

#[derive(Debug)]
pub(crate) struct Connection {
    pub raw: PgConnection,
    pub opened_at: Instant,
    pub primary: PrimaryWatch,
    generation: u64,
}

/// Notices when another primary is found than the one that was known when this was made.
#[derive(Clone, Debug)]
pub(crate) struct PrimaryWatch(watch::Receiver<Option<PrimaryId>>);

impl PrimaryWatch {
    /// Gives `call` up as soon as the primary changes, since the old one may never answer.
    pub async fn guard<T>(
        mut self,
        call: impl Future<Output = sqlx::Result<T>>,
    ) -> sqlx::Result<T> {
        tokio::select! {
            biased;
            _ = self.0.changed() => Err(StoreError::PrimaryChanged.into_sqlx()),
            answer = call => answer,
        }
    }
}

impl Connector {
    pub fn new(options: PgConnectOptions, server: Server) -> Self {
        Self { options, server, generation: AtomicU64::new(0), primary: watch::Sender::new(None) }
    }

    /// Fails unless a connection can be opened, and has a session of its own on the server.
    pub async fn check(&self) -> sqlx::Result<()> {
        // A pooler in transaction mode hands out the session that was freed last, or each in turn.
        // Either shows here. It comes before the set-up, whose settings would stay in shared sessions.
        let mut connections = [self.options.connect().await?, self.options.connect().await?];
        for connection in &mut connections {
            // Some proxies, such as Amazon's, give a client a session of its own at its first SET.
            connection.execute("SET carom.probe = on").await?;
        }
        let mut sessions = Vec::new();
        for index in [0, 0, 1, 1, 0] {
            let query = "SELECT pg_backend_pid() || ' ' || pg_postmaster_start_time()";
            let session: String = connections[index].fetch_one(query).await?.try_get(0)?;
            if sessions.iter().any(|(other, seen)| (*other == index) != (*seen == session)) {
                return Err(StoreError::TransactionPooler.into_sqlx());
            }
            sessions.push((index, session));
        }
        for connection in connections {
            connection.close().await?;
        }
        self.open("").await?.raw.close().await
    }

    /// A new connection, on which `settings` have run.
    pub async fn open(&self, settings: &'static str) -> sqlx::Result<Connection> {
        let (mut generation, mut changes) =
            (self.generation.load(SeqCst), self.primary.subscribe());
        let (raw, primary) = tokio::select! {
            biased;
            // This attempt may have gone to the old primary, so one more is made in its place.
            _ = changes.changed() => {
                generation = self.generation.load(SeqCst);
                PrimaryWatch(changes.clone()).guard(self.connect(settings)).await?
            }
            connected = self.connect(settings) => connected?,
        };
        if self.primary.send_if_modified(|known| std::mem::replace(known, primary) != primary) {
            generation = self.generation.fetch_add(1, SeqCst) + 1;
        }
        if *changes.borrow_and_update() != primary {
            return Err(StoreError::PrimaryChanged.into_sqlx());
        }
        Ok(Connection {
            raw,
            opened_at: Instant::now(),
            primary: PrimaryWatch(changes),
            generation,
        })
    }

    pub fn trusts(&self, connection: &Connection) -> bool {
        connection.generation == self.generation.load(SeqCst)
    }

    /// Ends the trust in `witness` and in every connection that is open with it. A witness that has
    /// lost its trust already says nothing about those that were opened since.
    pub fn distrust_all(&self, witness: &Connection) {
        let generation = witness.generation;
        let _ = self.generation.compare_exchange(generation, generation + 1, SeqCst, SeqCst);
    }

    async fn connect(
        &self,
        settings: &'static str,
    ) -> sqlx::Result<(PgConnection, Option<PrimaryId>)> {
        let mut raw = self.options.connect().await?;
        // The timeouts keep a node that freezes inside a transaction from holding its locks. Isolation
        // is `read committed` because our statements wait for a row and check it again, which a
        // stricter level would turn into a failure. Commits are synchronous whatever the database's
        // default is or becomes, because players are told results on the strength of a commit. An upgraded database
        // takes a node's writes only if the session says which engine version the node knows.
        let ms = STATEMENT_TIMEOUT.as_millis();
        let set_up = format!(
            "SET statement_timeout = {ms}; SET idle_in_transaction_session_timeout = {ms}; \
             SET default_transaction_isolation = 'read committed'; \
             SET carom.engine_version = {ENGINE_VERSION}; \
             SELECT set_config('synchronous_commit', CASE WHEN it IN ('off', 'local') THEN 'on' ELSE it END, false) \
             FROM current_setting('synchronous_commit') AS it; \
             {settings}"
        );
        let primary = match self.server {
            Server::Any => raw.execute(AssertSqlSafe(set_up)).await.map(|_| None)?,
            Server::Primary => Some(set_up_on_primary(&mut raw, &set_up).await?),
        };
        Ok((raw, primary))
    }
}

/// Runs `set_up`, and in the same round trip fails unless the server takes writes, and its synchronous
/// replica has all that it has. So no connection of a node reads what a restart left unconfirmed.
async fn set_up_on_primary(raw: &mut PgConnection, set_up: &str) -> sqlx::Result<PrimaryId> {
    // A commit waits for the replica without end, even after its client has gone. Refusing to add to
    // those that wait keeps a node from using up `max_connections`. Only the role that logged in may
    // see what its sessions wait for.
    let ms = STATEMENT_TIMEOUT.as_millis();
    let query = format!(
        "{set_up};
         SET LOCAL ROLE NONE;
         WITH server AS MATERIALIZED (
             SELECT {PRIMARY_ID} AS id,
                    current_setting('transaction_read_only')::boolean AS only_reads,
                    EXISTS (SELECT FROM pg_stat_activity
                            WHERE wait_event = 'SyncRep' AND application_name = 'carom'
                                AND query_start < now() - interval '{ms} ms') AS replica_is_silent
         )
         SELECT *, CASE WHEN NOT (only_reads OR replica_is_silent) THEN ({CONFIRM}) END FROM server"
    );
    let server =
        raw.fetch_all(AssertSqlSafe(query)).await?.pop().ok_or(sqlx::Error::RowNotFound)?;
    if server.try_get("only_reads")? {
        return Err(StoreError::ReadOnly.into_sqlx());
    }
    if server.try_get("replica_is_silent")? {
        return Err(StoreError::ReplicaSilent.into_sqlx());
    }
    server.try_get("id").map(PrimaryId)
}
