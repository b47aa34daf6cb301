//! The handle to the database: a pool for requests, and dedicated connections for the tasks that must
//! never wait for the pool.

use std::{sync::Arc, time::Duration};

use sqlx::{AssertSqlSafe, Connection as _, FromRow, postgres::PgRow};

use crate::{
    StoreError,
    connector::{Connector, Server},
    database_url,
    limits::{CALL_TIMEOUT, POOL_CONNECTIONS},
    notice_types::{NoticeType, WantedNotices},
    pool::{Pool, PoolHealth, WorkClass},
};

/// A handle to the database, cheap to clone.
#[derive(Clone, Debug)]
pub struct Store {
    pub(crate) pool: Pool,
    /// The same pool, for reads that report an outcome. See [`Pool::confirming`].
    pub(crate) confirmed: Pool,
    pub(crate) wanted_notices: WantedNotices,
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
        Ok(Self::new(connector, POOL_CONNECTIONS))
    }

    fn new(connector: Arc<Connector>, pool_size: u32) -> Self {
        let pool = Pool::for_requests(Arc::clone(&connector), pool_size);
        // An audit must also read a primary whose replica is gone, and it shows players nothing.
        let confirmed =
            if connector.server == Server::Primary { pool.confirming() } else { pool.clone() };
        Self { confirmed, pool, wanted_notices: WantedNotices::default(), connector }
    }

    /// Replaces the pool with one of `size` connections. Call this before the handle is cloned.
    pub fn with_pool_size(self, size: u32) -> Self {
        Self { wanted_notices: self.wanted_notices, ..Self::new(self.connector, size) }
    }

    /// Has the statements that cause notices of these types store them. A new store stores none. Call
    /// this before the handle is cloned.
    pub fn with_notices(self, types: &[NoticeType]) -> Self {
        Self { wanted_notices: WantedNotices::new(types), ..self }
    }

    pub fn wants_notice(&self, notice_type: NoticeType) -> bool {
        self.wanted_notices.has(notice_type)
    }

    /// A handle to the same pool whose calls wait in the line of `class`. A new store's class is play.
    pub fn for_class(&self, class: WorkClass) -> Self {
        let (pool, confirmed) = (self.pool.for_class(class), self.confirmed.for_class(class));
        Self { pool, confirmed, ..self.clone() }
    }

    pub fn pool_health(&self) -> PoolHealth {
        self.pool.health()
    }

    /// How long a call of `class` would wait for a connection if it began now.
    pub fn expected_wait(&self, class: WorkClass) -> Duration {
        self.pool.expected_wait(class)
    }

    /// Counts work of `class` that is refused before its first call, and gives the error for it.
    pub fn shed(&self, class: WorkClass) -> StoreError {
        self.pool.shed(class)
    }

    /// Opens and closes one connection. If the database's host name has come to lead to another
    /// primary, all connections to the old one end, even though it still works.
    pub async fn look_up_primary(&self) -> Result<(), StoreError> {
        timed(async { self.connector.open("").await?.raw.close().await }).await
    }

    /// Runs a query that must read `matches` through its index of owners. Postgres takes "unfinished" and
    /// "has no owner" for independent, so among many parked matches it would expect many rows, and read
    /// the whole table. The settings travel with the query, which therefore takes no parameters.
    pub(crate) async fn fetch_by_index<T>(&self, query: &str) -> Result<Vec<T>, StoreError>
    where
        T: for<'r> FromRow<'r, PgRow>,
    {
        let sql = format!(
            "SET LOCAL enable_seqscan = off; SET LOCAL jit = off;
             SET LOCAL max_parallel_workers_per_gather = 0; {query}"
        );
        let rows = timed(sqlx::raw_sql(AssertSqlSafe(sql)).fetch_all(&self.pool)).await?;
        Ok(rows.iter().map(T::from_row).collect::<Result<_, _>>()?)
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
