//! Looking at a database from outside, for the tests of upgrades.

use std::{
    fs,
    path::{Path, PathBuf},
};

use sqlx::{AssertSqlSafe, Connection, PgConnection};

use super::Stack;

impl Stack {
    pub async fn engine_version(&self) -> i64 {
        self.count("SELECT engine_version::bigint FROM database_version").await
    }

    /// A text that changes if any table, trigger or row does, even if a row is only written again.
    pub async fn fingerprint(&self) -> String {
        let query = "
            SELECT string_agg(tablename || ' ' || md5(query_to_xml(
                       format('SELECT xmin, t::text FROM %I t ORDER BY 2', tablename), true, false, '')::text),
                       E'\n' ORDER BY tablename)
                   || (SELECT E'\n' || count(*) || ' triggers' FROM pg_trigger)
            FROM pg_tables WHERE schemaname = 'public'";
        sqlx::query_scalar(query).fetch_one(&mut self.sql().await).await.unwrap()
    }
}

/// The last release's `carom`, which the long checks build.
pub fn last_release() -> PathBuf {
    std::env::var("CAROM_LAST_RELEASE").expect("CAROM_LAST_RELEASE is set").into()
}

/// Fills an empty database with what release 0.1.0 left when it had stopped.
pub async fn restore_first_release(database_url: &str) {
    let dump = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/0.1.0/database.sql");
    let sql = fs::read_to_string(dump).unwrap() + "DELETE FROM public.nodes;";
    let mut connection = PgConnection::connect(database_url).await.unwrap();
    sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await.unwrap();
}
