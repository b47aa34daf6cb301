//! Which node owns which match. All times here are Postgres's own.

use std::time::Duration;

use carom_hosting::{
    Claimant, Owner, PrimaryId, RenewedLease, Whereabouts,
    limits::{LEASE_MS, PEER_MEMORY_MS},
};
use carom_rules::ENGINE_VERSION;
use sqlx::{AssertSqlSafe, FromRow};
use uuid::Uuid;

use crate::{
    Store, StoreError,
    connect::{timed, within},
    connector::PRIMARY_ID,
    limits::{KNOWN_PEERS, NEW_MATCH_GRACE, RENEWAL_TIMEOUT},
    pool::Pool,
};

/// A match's row joined with its owner's, whose columns are null unless the owner's lease is valid.
#[derive(FromRow)]
struct OwnerRow {
    ended: bool,
    engine_version: i32,
    node_id: Option<Uuid>,
    url: Option<String>,
}

/// The lease's own connection, so that a renewal never waits for the pool.
pub struct LeaseConnection {
    dedicated: Pool,
    node_id: Uuid,
    url: String,
}

impl LeaseConnection {
    /// Renews the lease, which says what engine version this node knows.
    pub async fn renew(&mut self) -> Result<RenewedLease, StoreError> {
        let query = sqlx::query_as(AssertSqlSafe(format!(
            "INSERT INTO nodes (id, url, lease_until, engine_version)
             VALUES ($1, $2, clock_timestamp() + $3, $5)
             ON CONFLICT (id) DO UPDATE SET lease_until = excluded.lease_until
             RETURNING {PRIMARY_ID},
                 ARRAY (SELECT url FROM nodes WHERE id <> $1 AND lease_until > now() - $6
                        ORDER BY lease_until DESC LIMIT $4)",
        )))
        .bind(self.node_id)
        .bind(&self.url)
        .bind(Duration::from_millis(LEASE_MS.unsigned_abs()))
        .bind(KNOWN_PEERS)
        .bind(ENGINE_VERSION.cast_signed())
        .bind(Duration::from_millis(PEER_MEMORY_MS.unsigned_abs()));
        let (primary, peers) = within(RENEWAL_TIMEOUT, query.fetch_one(&self.dedicated)).await?;
        Ok(RenewedLease { primary: PrimaryId(primary), peers })
    }
}

impl Store {
    pub fn lease_connection(&self, node_id: Uuid, url: String) -> LeaseConnection {
        LeaseConnection { dedicated: self.dedicated_connection("SET jit = off"), node_id, url }
    }

    /// Makes the claimant the owner of a live match, if no other node has a right to it. Read the
    /// log only afterwards: the old owner may append until this commits.
    pub async fn claim(&self, match_id: Uuid, claimant: Claimant) -> Result<bool, StoreError> {
        let query = sqlx::query(AssertSqlSafe(format!(
            "UPDATE matches m SET owner = $2
             WHERE id = $1 AND ended_at IS NULL AND engine_version <= $3 AND (
                 owner IS NULL OR owner = $2 OR $4 = {PRIMARY_ID} AND
                 NOT EXISTS (SELECT FROM nodes WHERE id = m.owner AND lease_until > clock_timestamp()))",
        )))
        .bind(match_id)
        .bind(claimant.node_id)
        .bind(claimant.engine_version.cast_signed())
        .bind(claimant.may_claim_expired_on.map(|primary| primary.0));
        Ok(timed(query.execute(&self.pool)).await?.rows_affected() == 1)
    }

    pub async fn whereabouts(&self, match_id: Uuid) -> Result<Whereabouts, StoreError> {
        let query = sqlx::query_as::<_, OwnerRow>(
            "SELECT m.ended_at IS NOT NULL AS ended, m.engine_version, n.id AS node_id, n.url
             FROM matches m
             LEFT JOIN nodes n ON n.id = m.owner AND n.lease_until > clock_timestamp()
             WHERE m.id = $1",
        )
        .bind(match_id);
        Ok(match timed(query.fetch_optional(&self.pool)).await? {
            None => Whereabouts::NoSuchMatch,
            Some(OwnerRow { ended: true, .. }) => Whereabouts::Ended,
            Some(OwnerRow { node_id: Some(node_id), url: Some(url), .. }) => {
                Whereabouts::Owned(Owner { node_id, url })
            }
            Some(row) => Whereabouts::Vacant { engine_version: row.engine_version.cast_unsigned() },
        })
    }

    /// Live matches that no node runs, leaving out new ones that a player may be about to reach.
    pub async fn vacant_matches(
        &self,
        engine_version: u32,
        limit: u32,
    ) -> Result<Vec<Uuid>, StoreError> {
        // The recursive part skips from one owner to the next, so it reads a few index entries and
        // not every live match.
        let query = sqlx::query_scalar(
            "WITH RECURSIVE owners (id) AS (
                 (SELECT owner FROM matches WHERE ended_at IS NULL AND owner IS NOT NULL ORDER BY owner LIMIT 1)
                 UNION ALL
                 SELECT (SELECT owner FROM matches WHERE ended_at IS NULL AND owner > o.id ORDER BY owner LIMIT 1)
                 FROM owners o WHERE o.id IS NOT NULL
             ), vacant AS (
                 SELECT id, engine_version FROM matches WHERE ended_at IS NULL AND owner = ANY (ARRAY (
                     SELECT id FROM owners o
                     WHERE NOT EXISTS (SELECT FROM nodes WHERE id = o.id AND lease_until > clock_timestamp())))
                 UNION ALL
                 SELECT id, engine_version FROM matches WHERE ended_at IS NULL AND owner IS NULL
                     AND (head > 1 OR started_at < 1000 * extract(epoch FROM now() - $3))
             )
             SELECT id FROM vacant WHERE engine_version <= $1 ORDER BY random() LIMIT $2",
        )
        .bind(engine_version.cast_signed())
        .bind(i64::from(limit))
        .bind(NEW_MATCH_GRACE);
        timed(query.fetch_all(&self.pool)).await
    }

    /// The live matches whose owner in the table is this node.
    pub async fn owned_by(&self, node_id: Uuid) -> Result<Vec<Uuid>, StoreError> {
        let query =
            sqlx::query_scalar("SELECT id FROM matches WHERE ended_at IS NULL AND owner = $1");
        timed(query.bind(node_id).fetch_all(&self.pool)).await
    }

    /// Gives up one match, so that any node may claim it.
    pub async fn disown(&self, match_id: Uuid, node_id: Uuid) -> Result<(), StoreError> {
        let query = sqlx::query("UPDATE matches SET owner = NULL WHERE id = $1 AND owner = $2");
        timed(query.bind(match_id).bind(node_id).execute(&self.pool)).await.map(drop)
    }

    /// Gives up a stopping node's matches and its lease, and forgets nodes that are long dead.
    pub async fn release(&self, node_id: Uuid) -> Result<(), StoreError> {
        let query = sqlx::query(
            "WITH released AS (UPDATE matches SET owner = NULL WHERE ended_at IS NULL AND owner = $1)
             DELETE FROM nodes WHERE id = $1 OR lease_until < now() - interval '1 hour'",
        );
        timed(query.bind(node_id).execute(&self.pool)).await.map(drop)
    }
}
