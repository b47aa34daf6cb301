//! The handle to the database: a pool for requests, and dedicated connections for the tasks that must
//! never wait for the pool.

use std::{sync::Arc, time::Duration};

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
        // An audit must also read a primary whose replica is gone, and it shows players nothing.
        let confirmed = if server == Server::Primary { pool.confirming() } else { pool.clone() };
        Ok(Self { confirmed, pool, connector })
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
