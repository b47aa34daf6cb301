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
    #[error("cannot migrate the database: {0}")]
    Migration(#[from] sqlx::migrate::MigrateError),
    #[error(
        "the database has no Carom tables; check DATABASE_URL, or run `carom serve` on it once"
    )]
    NoTables,
    #[error("the database did not answer within {} s", .0.as_secs())]
    TimedOut(Duration),
    #[error("the database failed: {0}")]
    Query(sqlx::Error),
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        const UNDEFINED_TABLE: &str = "42P01";
        match error.as_database_error().and_then(|error| error.code()) {
            Some(code) if code == UNDEFINED_TABLE => Self::NoTables,
            _ => Self::Query(error),
        }
    }
}

impl StoreError {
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
