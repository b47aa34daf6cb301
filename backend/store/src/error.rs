//! What can go wrong between us and Postgres.

use std::time::Duration;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(
        "DATABASE_URL is not a Postgres URL such as postgres://user:password@host/database: {0}"
    )]
    BadUrl(String),
    #[error(
        "cannot reach the database at {place}: {cause}; check DATABASE_URL, and that Postgres is running"
    )]
    Unreachable { place: String, cause: String },
    #[error("cannot use TLS with the database: {0}")]
    Tls(String),
    #[error(
        "DATABASE_URL leads to a pooler in transaction or statement mode, which drops a session's \
         settings and prepared statements; use session mode, or connect to Postgres itself"
    )]
    TransactionPooler,
    #[error("the database only reads; the host in DATABASE_URL has to lead to the primary")]
    ReadOnly,
    #[error("the database's commits are waiting for a synchronous replica that does not answer")]
    ReplicaSilent,
    #[error("the database's primary changed during the call")]
    PrimaryChanged,
    /// The call was not made, since too much work of its class is waiting.
    #[error("no connection to the database came free in time")]
    PoolBusy,
    #[error("cannot migrate the database: {0}")]
    Migration(#[from] sqlx::migrate::MigrateError),
    #[error(
        "the database has no Carom tables; check DATABASE_URL, or run `carom serve` on it once"
    )]
    NoTables,
    #[error(
        "{0}. The role in DATABASE_URL must own Carom's tables, or act as their owner: run `GRANT the_owner TO this_role; ALTER ROLE this_role SET role = the_owner`"
    )]
    NotOwner(String),
    #[error(
        "`carom upgrade` has raised this database to engine version {database}, and this release of Carom knows only version {}; run a newer release",
        carom_rules::ENGINE_VERSION
    )]
    DatabaseTooNew { database: u32 },
    #[error(
        "another session has kept one of Carom's tables locked for {} s, as a backup, a vacuum or an open transaction can; try again when it has ended",
        .0.as_secs()
    )]
    TableLocked(Duration),
    #[error("the database did not answer within {} s", .0.as_secs())]
    TimedOut(Duration),
    #[error("the database failed: {0}")]
    Query(sqlx::Error),
}

/// Postgres's code for a write in a session that only reads.
pub(crate) const READ_ONLY: &str = "25006";

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        const UNDEFINED_TABLE: &str = "42P01";
        const DUPLICATE_PREPARED_STATEMENT: &str = "42P05";
        if let sqlx::Error::Configuration(cause) = error {
            return match cause.downcast() {
                Ok(ours) => *ours,
                Err(other) => Self::Query(sqlx::Error::Configuration(other)),
            };
        }
        match error.as_database_error().and_then(|error| error.code()).as_deref() {
            Some(UNDEFINED_TABLE) => Self::NoTables,
            Some(DUPLICATE_PREPARED_STATEMENT) => Self::TransactionPooler,
            Some(READ_ONLY) => Self::ReadOnly,
            _ => Self::Query(error),
        }
    }
}

impl StoreError {
    /// Wraps this error so that it can pass through an sqlx executor. `From` unwraps it.
    pub(crate) fn into_sqlx(self) -> sqlx::Error {
        sqlx::Error::Configuration(Box::new(self))
    }

    /// Postgres's code for the error of a query or a migration.
    pub(crate) fn code(&self) -> Option<String> {
        use sqlx::migrate::MigrateError::{Execute, ExecuteMigration};
        let (Self::Query(cause) | Self::Migration(Execute(cause) | ExecuteMigration(cause, _))) =
            self
        else {
            return None;
        };
        Some(cause.as_database_error()?.code()?.into_owned())
    }

    /// The name of the constraint that a statement broke.
    pub(crate) fn constraint(&self) -> Option<&str> {
        match self {
            Self::Query(sqlx::Error::Database(error)) => error.constraint(),
            _ => None,
        }
    }

    /// Whether a row was fetched, but one of its columns held a value that cannot be decoded.
    pub fn is_unreadable_row(&self) -> bool {
        matches!(self, Self::Query(sqlx::Error::ColumnDecode { .. }))
    }

    /// Whether the fault lies in the data, so that sending it again cannot help.
    pub fn is_bad_data(&self) -> bool {
        // Data exceptions, broken constraints, values past one of Postgres's limits, an error
        // that a trigger raised, and a corrupt page.
        const CLASSES: [&str; 5] = ["22", "23", "54", "P0", "XX"];
        let Self::Query(sqlx::Error::Database(error)) = self else { return false };
        error.code().is_some_and(|code| CLASSES.iter().any(|class| code.starts_with(class)))
    }
}
