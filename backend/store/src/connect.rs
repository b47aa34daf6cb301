//! Connections: a pool for requests, and single lines for the tasks that must never wait for it.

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
    /// Connects, and changes nothing.
    pub async fn connect(url: &str) -> Result<Self, StoreError> {
        if !url.starts_with("postgres://") && !url.starts_with("postgresql://") {
            return Err(StoreError::BadUrl("it does not start with postgres://".into()));
        }
        let options: PgConnectOptions =
            url.parse().map_err(|error: sqlx::Error| StoreError::BadUrl(error.to_string()))?;
        // PgBouncer refuses a connection that sets extra_float_digits.
        let options =
            options.application_name("carom").extra_float_digits(None).disable_statement_logging();

        // A pool would retry in silence, and then report only that it had timed out.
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

    /// After a failover, the pool's connections may still lead to a server that only reads.
    pub fn drop_idle_connections(&self) {
        let idle = std::iter::from_fn(|| self.pool.try_acquire()).take(POOL_CONNECTIONS as usize);
        idle.for_each(|connection| drop(connection.detach()));
    }

    pub(crate) fn line(&self, settings: &'static str) -> Line {
        Line { options: (*self.pool.connect_options()).clone(), settings, connection: None }
    }
}

/// Bounds a call. Every use of the pool goes through here.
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
    // A node that freezes inside a transaction must not keep its locks. Our statements wait for a
    // row and check it again, where a stricter isolation level would make them fail. Players are
    // told things on the strength of a commit, so no default may make one asynchronous.
    let ms = STATEMENT_TIMEOUT.as_millis();
    let sql = format!(
        "SET statement_timeout = {ms}; SET idle_in_transaction_session_timeout = {ms}; \
         SET default_transaction_isolation = 'read committed'; \
         SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'"
    );
    sqlx::raw_sql(AssertSqlSafe(sql)).execute(connection).await.map(drop)
}

/// One connection. It is taken for a call and given back only if that went well, so a call that
/// fails or is given up never leaves a half-read reply for the next.
pub(crate) struct Line {
    options: PgConnectOptions,
    settings: &'static str,
    connection: Option<PgConnection>,
}

impl Line {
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
