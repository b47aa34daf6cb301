//! Connections: a pool for requests, and dedicated ones for the tasks that must never wait for the
//! pool.

use std::time::Duration;

use sqlx::{
    AssertSqlSafe, ConnectOptions, Connection, PgConnection, PgPool,
    postgres::{PgConnectOptions, PgPoolOptions},
};

use crate::{
    StoreError,
    limits::{CALL_TIMEOUT, POOL_CONNECTIONS, STATEMENT_TIMEOUT},
};

/// A handle to the database, cheap to clone.
#[derive(Clone, Debug)]
pub struct Store {
    pub(crate) pool: PgPool,
}

impl Store {
    /// Connects to the database. It does not migrate it.
    pub async fn connect(url: &str) -> Result<Self, StoreError> {
        if !url.starts_with("postgres://") && !url.starts_with("postgresql://") {
            return Err(StoreError::BadUrl("it does not start with postgres://".into()));
        }
        let options: PgConnectOptions =
            url.parse().map_err(|error: sqlx::Error| StoreError::BadUrl(error.to_string()))?;
        // PgBouncer refuses a connection that sets extra_float_digits.
        let options =
            options.application_name("carom").extra_float_digits(None).disable_statement_logging();

        // The first connection is made directly, because a pool would retry in silence and then
        // report only that it had timed out.
        let unreachable = |error: StoreError| StoreError::Unreachable {
            place: format!("{}:{}", options.get_host(), options.get_port()),
            cause: match error {
                StoreError::Query(error) => error.to_string(),
                other => other.to_string(),
            },
        };
        timed(options.connect()).await.map_err(unreachable)?.close().await?;

        let pool = PgPoolOptions::new()
            .max_connections(POOL_CONNECTIONS)
            .acquire_timeout(CALL_TIMEOUT)
            .after_connect(|connection, _| Box::pin(set_up(connection)))
            .connect_lazy_with(options);
        Ok(Self { pool })
    }

    /// Closes the pool's idle connections, which after a failover may still lead to a server that
    /// only reads.
    pub fn drop_idle_connections(&self) {
        let idle = std::iter::from_fn(|| self.pool.try_acquire()).take(POOL_CONNECTIONS as usize);
        for connection in idle {
            drop(connection.detach());
        }
    }

    pub(crate) fn dedicated_connection(&self, settings: &'static str) -> DedicatedConnection {
        DedicatedConnection {
            options: (*self.pool.connect_options()).clone(),
            settings,
            connection: None,
        }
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

async fn set_up(connection: &mut PgConnection) -> sqlx::Result<()> {
    // The timeouts keep a node that freezes inside a transaction from holding its locks. Isolation
    // is `read committed` because our statements wait for a row and check it again, which a
    // stricter level would turn into a failure. Commits are synchronous whatever the database's
    // default, because players are told results on the strength of a commit.
    let ms = STATEMENT_TIMEOUT.as_millis();
    let sql = format!(
        "SET statement_timeout = {ms}; SET idle_in_transaction_session_timeout = {ms}; \
         SET default_transaction_isolation = 'read committed'; \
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
