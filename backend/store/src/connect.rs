//! The handle to the database: a pool for requests, and dedicated connections for the tasks that must
//! never wait for the pool.

<<<<<<< HEAD
use std::{sync::Arc, time::Duration};
=======
use std::time::Duration;

use carom_rules::ENGINE_VERSION;
use sqlx::{
    AssertSqlSafe, ConnectOptions, Connection, PgConnection, PgPool,
    postgres::{PgConnectOptions, PgPoolOptions},
};
>>>>>>> 07515be (wip)

use crate::{
    StoreError,
    connector::{Connector, Server},
    database_url,
    limits::CALL_TIMEOUT,
    pool::{Pool, PoolHealth},
};

/// A handle to the database, cheap to clone.
#[derive(Clone, Debug)]
pub struct Store {
    pub(crate) pool: Pool,
    /// The same pool, for reads that report an outcome. See [`Pool::confirming`].
    pub(crate) confirmed: Pool,
    connector: Arc<Connector>,
}

impl Store {
    /// Connects to the database, which may be a replica. It does not migrate it.
    pub async fn connect(url: &str) -> Result<Self, StoreError> {
        Self::connect_to(url, Server::Any).await
    }

    /// Connects as a node does: now and later, only to a server that takes writes.
    pub async fn connect_to_primary(url: &str) -> Result<Self, StoreError> {
        Self::connect_to(url, Server::Primary).await
    }

    async fn connect_to(url: &str, server: Server) -> Result<Self, StoreError> {
        let options = database_url::parse(url, |name| std::env::var(name).ok())?;
        let place = format!("{}:{}", options.get_host(), options.get_port());
        let connector = Arc::new(Connector::new(options, server));
        timed(connector.check()).await.map_err(|error| explain(error, place))?;
        let pool = Pool::for_requests(Arc::clone(&connector));
        Ok(Self { confirmed: pool.confirming(), pool, connector })
    }

    pub fn pool_health(&self) -> PoolHealth {
        self.pool.health()
    }

    /// One connection outside the pool, which runs `settings` whenever it is opened.
    pub(crate) fn dedicated_connection(&self, settings: &'static str) -> Pool {
        Pool::dedicated(Arc::clone(&self.connector), settings)
    }
}

/// Says what to check when the first connection fails.
fn explain(error: StoreError, place: String) -> StoreError {
    let tls = |cause: &dyn std::fmt::Display| {
        StoreError::Tls(format!("{cause}, at {place}; check sslmode and sslrootcert"))
    };
    match error {
        StoreError::Query(sqlx::Error::Tls(cause)) => tls(&cause),
        // This is how rustls reports a certificate that it refuses.
        StoreError::Query(sqlx::Error::Io(cause))
            if cause.kind() == std::io::ErrorKind::InvalidData =>
        {
            tls(&cause)
        }
        StoreError::Query(cause) => StoreError::Unreachable { place, cause: cause.to_string() },
        StoreError::TimedOut(_) => StoreError::Unreachable { place, cause: error.to_string() },
        other => other,
    }
}

/// Fails a call that takes longer than [`CALL_TIMEOUT`]. Every use of the pool has a time limit.
pub(crate) async fn timed<T>(call: impl Future<Output = sqlx::Result<T>>) -> Result<T, StoreError> {
    within(CALL_TIMEOUT, call).await
}

pub(crate) async fn within<T>(
    limit: Duration,
    call: impl Future<Output = sqlx::Result<T>>,
) -> Result<T, StoreError> {
    Ok(tokio::time::timeout(limit, call).await.map_err(|_| StoreError::TimedOut(limit))??)
}
<<<<<<< HEAD
=======

async fn set_up(connection: &mut PgConnection) -> sqlx::Result<()> {
    // The timeouts keep a node that freezes inside a transaction from holding its locks. Isolation
    // is `read committed` because our statements wait for a row and check it again, which a
    // stricter level would turn into a failure. Commits are synchronous whatever the database's
    // default, because players are told results on the strength of a commit. An upgraded database
    // takes a node's writes only if the session says which engine version the node knows.
    let ms = STATEMENT_TIMEOUT.as_millis();
    let sql = format!(
        "SET statement_timeout = {ms}; SET idle_in_transaction_session_timeout = {ms}; \
         SET default_transaction_isolation = 'read committed'; \
         SET carom.engine_version = {ENGINE_VERSION}; \
         SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'"
    );
    sqlx::raw_sql(AssertSqlSafe(sql)).execute(connection).await.map(drop)
}

/// One connection outside the pool. A call takes it, and gives it back only on success, so a call
/// that fails or is cancelled never leaves a half-read reply for the next one.
pub(crate) struct DedicatedConnection {
    options: PgConnectOptions,
    settings: &'static str,
    connection: Option<PgConnection>,
}

impl DedicatedConnection {
    pub async fn take(&mut self) -> sqlx::Result<PgConnection> {
        if let Some(connection) = self.connection.take() {
            return Ok(connection);
        }
        let mut connection = self.options.connect().await?;
        set_up(&mut connection).await?;
        sqlx::raw_sql(self.settings).execute(&mut connection).await?;
        Ok(connection)
    }

    pub(crate) fn give_back(&mut self, connection: PgConnection) {
        self.connection = Some(connection);
    }
}
>>>>>>> 07515be (wip)
