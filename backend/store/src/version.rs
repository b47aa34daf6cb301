//! The database's engine version: reading it, and raising it to this release's.

use carom_rules::ENGINE_VERSION;
use sqlx::{AssertSqlSafe, FromRow, PgExecutor};
use uuid::Uuid;

use crate::{
    Store, StoreError,
    connect::timed,
    limits::VACUUM_LOCK_TIMEOUT,
    table_locks::{LOCK_TIMEOUT_MS, retry_while_locked},
};

/// Every table that a node writes to as it serves.
const GUARDED_TABLES: &[&str] = &[
    "nodes",
    "rulesets",
    "current_rulesets",
    "players",
    "sessions",
    "revoked_sessions",
    "matches",
    "match_seats",
    "match_keys",
    "match_log",
    "match_incidents",
    "match_jobs",
    "match_placings",
    "slow_matches",
    "slow_seats",
    "outages",
    "departed_nodes",
    "notices",
    "invitations",
    "slow_invitations",
    "challenges",
    "lobbies",
    "lobby_members",
    "tickets",
    "slow_tickets",
    "queue_passes",
    "ratings",
    "rating_times",
];

/// What an upgrade did, or would do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Upgrade {
    pub from: u32,
    pub to: u32,
    /// The nodes that stand in the way. If there are any, the version stays at `from`.
    pub older_nodes: Vec<OlderNode>,
}

impl Upgrade {
    /// Whether there is a version to go to, and nothing in the way.
    pub fn raises_version(&self) -> bool {
        self.from < self.to && self.older_nodes.is_empty()
    }
}

/// A node that holds a lease, and does not know this release's engine version.
#[derive(Clone, Debug, PartialEq, Eq, FromRow)]
pub struct OlderNode {
    pub node_id: Uuid,
    pub url: String,
    #[sqlx(try_from = "i32")]
    pub engine_version: u32,
    #[sqlx(try_from = "i32")]
    pub lease_left_ms: u32,
}

impl Store {
    /// The engine version that new matches pin. The database must have been migrated.
    pub async fn engine_version(&self) -> Result<u32, StoreError> {
        let query = sqlx::query_scalar("SELECT engine_version FROM database_version");
        timed(query.fetch_one(&self.pool)).await.map(i32::cast_unsigned)
    }

    /// The version of a database that may not have been migrated yet, or `None` if it has no Carom
    /// tables. It fails if this release does not know that version.
    pub(crate) async fn known_version(&self) -> Result<Option<u32>, StoreError> {
        let query = sqlx::query_as(
            "SELECT to_regclass('matches') IS NOT NULL, to_regclass('database_version') IS NOT NULL",
        );
        let (has_tables, has_version): (bool, bool) = timed(query.fetch_one(&self.pool)).await?;
        if !has_version {
            return Ok(has_tables.then_some(1));
        }
        match self.engine_version().await? {
            database if database > ENGINE_VERSION => Err(StoreError::DatabaseTooNew { database }),
            database => Ok(Some(database)),
        }
    }

    /// What [`Store::upgrade`] would do now. This changes nothing.
    pub async fn plan_upgrade(&self) -> Result<Upgrade, StoreError> {
        let from = self.known_version().await?.ok_or(StoreError::NoTables)?;
        let mut upgrade = Upgrade { from, to: ENGINE_VERSION, older_nodes: Vec::new() };
        if from < ENGINE_VERSION {
            upgrade.older_nodes = timed(older_nodes(&self.pool)).await?;
        }
        Ok(upgrade)
    }

    /// Raises the version of a migrated database, unless an older node holds a lease. From then on
    /// the database refuses every write of an older node.
    pub(crate) async fn raise_version(&self) -> Result<Upgrade, StoreError> {
        // A guard refuses nothing until the version is raised. So each gets a transaction of its
        // own, which locks one table and cannot deadlock with a statement that writes several.
        for table in GUARDED_TABLES {
            retry_while_locked(|| self.guard(table)).await?;
        }
        timed(async {
            let mut transaction = self.pool.begin().await?;
            // This lock waits for older nodes' writes that have passed a guard, and holds up their
            // later ones. So no older node can take a lease between the check and the commit.
            let from: i32 =
                sqlx::query_scalar("SELECT engine_version FROM database_version FOR UPDATE")
                    .fetch_one(&mut *transaction)
                    .await?;
            let older_nodes = older_nodes(&mut *transaction).await?;
            let upgrade = Upgrade { from: from.cast_unsigned(), to: ENGINE_VERSION, older_nodes };
            if upgrade.raises_version() {
                sqlx::query("UPDATE database_version SET engine_version = $1")
                    .bind(ENGINE_VERSION.cast_signed())
                    .execute(&mut *transaction)
                    .await?;
            }
            transaction.commit().await?;
            Ok(upgrade)
        })
        .await
    }

    /// Puts the trigger that refuses older nodes on a table. For a node of this release, it costs
    /// one comparison for each statement.
    async fn guard(&self, table: &str) -> Result<(), StoreError> {
        // The first lock holds up no write. It is there to make an autovacuum give way, which
        // Postgres does only for a statement that has waited for `deadlock_timeout`.
        // `CREATE OR REPLACE TRIGGER` would need Postgres 14.
        let vacuum_ms = VACUUM_LOCK_TIMEOUT.as_millis();
        let sql = format!(
            "SET LOCAL lock_timeout = {vacuum_ms};
             LOCK TABLE {table} IN SHARE UPDATE EXCLUSIVE MODE;
             SET LOCAL lock_timeout = {LOCK_TIMEOUT_MS};
             DO $$ BEGIN
                 CREATE TRIGGER refuse_nodes_before_{ENGINE_VERSION}
                 BEFORE INSERT OR UPDATE OR DELETE ON {table} FOR EACH STATEMENT
                 WHEN (current_setting('carom.engine_version', true) IS DISTINCT FROM '{ENGINE_VERSION}')
                 EXECUTE FUNCTION carom_refuse_older_node({ENGINE_VERSION});
             EXCEPTION WHEN duplicate_object THEN NULL;
             END $$"
        );
        timed(sqlx::raw_sql(AssertSqlSafe(sql)).execute(&self.pool)).await.map(drop)
    }
}

/// The version is read through JSON, because the schema of release 0.1.0 lacks its column.
async fn older_nodes(executor: impl PgExecutor<'_>) -> sqlx::Result<Vec<OlderNode>> {
    sqlx::query_as(
        "SELECT n.id AS node_id, n.url, v.engine_version,
                ceil(1000 * extract(epoch FROM n.lease_until - statement_timestamp()))::integer AS lease_left_ms
         FROM nodes n, coalesce((to_jsonb(n) ->> 'engine_version')::integer, 1) AS v (engine_version)
         WHERE n.lease_until > clock_timestamp() AND v.engine_version < $1
         ORDER BY n.started_at",
    )
    .bind(ENGINE_VERSION.cast_signed())
    .fetch_all(executor)
    .await
}
