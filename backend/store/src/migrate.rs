//! Bringing a database up to this release's schema.

use include_dir::{Dir, include_dir};
use sqlx::{
    SqlSafeStr,
    migrate::{Migration, MigrationType, Migrator},
    postgres::PgPoolOptions,
};

use crate::{Store, StoreError, connect::timed};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../migrations");

impl Store {
    /// Applies the migrations that are missing. Nodes that start together take turns.
    pub async fn migrate(&self) -> Result<(), StoreError> {
        let mut migrator = Migrator::with_migrations(migrations());
        // In a rolling deploy, an older node may start after a newer one has migrated.
        migrator.set_ignore_missing(true);
        // The store's own pool has a statement timeout that is too short for a migration. A bare
        // connection will not do either: sqlx's migrator on one is a future that is not `Send`.
        let options = (*self.pool.connect_options()).clone();
        let pool = timed(PgPoolOptions::new().max_connections(1).connect_with(options)).await?;
        let migrated = migrator.run(&pool).await;
        pool.close().await;
        Ok(migrated?)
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
