//! Bringing a database up to this release's schema and engine version.

use carom_rules::ENGINE_VERSION;
use include_dir::{Dir, include_dir};
use sqlx::{
    AssertSqlSafe, PgPool, SqlSafeStr,
    migrate::{Migration, MigrationType, Migrator},
    postgres::PgPoolOptions,
};

use crate::{
    Store, StoreError,
    connect::timed,
    table_locks::{LOCK_TIMEOUT_MS, retry_while_locked},
    version::Upgrade,
};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../migrations");

/// The key of the advisory lock by which nodes take turns: "carom" in ASCII.
const MIGRATION_LOCK: i64 = 0x63_61_72_6f_6d;

impl Store {
    /// Applies the migrations that are missing, and gives an empty database this release's engine
    /// version. Nodes that start together take turns. If the database's engine version is newer
    /// than this release's, it fails and changes nothing.
    pub async fn migrate(&self) -> Result<(), StoreError> {
        // The store's own pool has a statement timeout that is too short for a migration. A bare
        // connection will not do either: sqlx's migrator on one is a future that is not `Send`.
        let options = (*self.pool.connect_options()).clone();
        let pool = timed(PgPoolOptions::new().max_connections(1).connect_with(options)).await?;
        let migrated = self.migrate_through(&pool).await;
        pool.close().await;
        migrated
    }

    /// Migrates the database and raises its engine version to this release's. While an older node
    /// holds a lease, it does neither.
    pub async fn upgrade(&self) -> Result<Upgrade, StoreError> {
        let plan = self.plan_upgrade().await?;
        if !plan.raises_version() {
            return Ok(plan);
        }
        self.migrate().await?;
        self.raise_version().await
    }

    async fn migrate_through(&self, pool: &PgPool) -> Result<(), StoreError> {
        // sqlx's own lock ends with the last migration. This one lasts until the pool is closed, so
        // that no other node sees a new database before it has its version.
        let set_up = format!(
            "SELECT pg_advisory_lock({MIGRATION_LOCK}); SET lock_timeout = {LOCK_TIMEOUT_MS};
             SET carom.engine_version = {ENGINE_VERSION}"
        );
        sqlx::raw_sql(AssertSqlSafe(set_up)).execute(pool).await?;
        let was_empty = self.known_version().await?.is_none();

        let mut migrator = Migrator::with_migrations(migrations());
        // In a rolling deploy, an older node may start after a newer one has migrated.
        migrator.set_ignore_missing(true);
        retry_while_locked(|| async { Ok(migrator.run(pool).await?) }).await?;
        if was_empty {
            self.raise_version().await?;
        }
        Ok(())
    }
}

fn migrations() -> Vec<Migration> {
    let parse = |file: &'static include_dir::File<'static>| {
        let (version, name) = file.path().file_stem()?.to_str()?.split_once('_')?;
        let sql = file.contents_utf8()?.into_sql_str();
        Some(Migration::new(version.parse().ok()?, name.into(), MigrationType::Simple, sql, false))
    };
    FILES
        .files()
        .map(|file| parse(file).expect("a migration is named like 0001_name.sql"))
        .collect()
}

#[test]
fn no_two_migrations_share_a_number() {
    let mut versions: Vec<i64> = migrations().iter().map(|migration| migration.version).collect();
    versions.sort_unstable();
    assert!(!versions.is_empty() && versions.is_sorted_by(|a, b| a < b), "{versions:?}");
}
