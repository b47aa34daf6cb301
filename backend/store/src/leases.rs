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
    rows::column,
};

/// What became of one of the claims of [`Store::claim_unlocked`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClaimOutcome {
    Granted,
    Refused,
    /// The match could have been claimed, but another statement was changing its row.
    Contended,
}

/// A match's row joined with its owner's, whose columns are null unless the owner's lease is valid.
#[derive(FromRow)]
struct OwnerRow {
    ended: bool,
    /// Null if there is no such match.
    engine_version: Option<i32>,
    node_id: Option<Uuid>,
    url: Option<String>,
}

/// The SQL for whether the match `m` may go to the claimant `c`.
fn may_claim() -> String {
    format!(
        "m.ended_at IS NULL AND m.engine_version <= c.engine_version AND (
             m.owner IS NULL OR m.owner = c.node_id OR c.expired_on = {PRIMARY_ID} AND
             NOT EXISTS (SELECT FROM nodes WHERE id = m.owner AND lease_until > clock_timestamp()))"
    )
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
            "UPDATE matches m SET owner = c.node_id
             FROM (SELECT $2, $3, $4) AS c (node_id, engine_version, expired_on)
             WHERE m.id = $1 AND {}",
            may_claim()
        )))
        .bind(match_id)
        .bind(claimant.node_id)
        .bind(claimant.engine_version.cast_signed())
        .bind(claimant.may_claim_expired_on.map(|primary| primary.0));
        Ok(timed(query.execute(&self.pool)).await?.rows_affected() == 1)
    }

    /// Does what [`Self::claim`] does for each of many matches, but waits for no row. An append locks
    /// its rows in any order, so a statement that waited while it held others could deadlock with one.
    pub async fn claim_unlocked(
        &self,
        claims: &[(Uuid, Claimant)],
    ) -> Result<Vec<ClaimOutcome>, StoreError> {
        let may_claim = may_claim();
        let query = sqlx::query_as(AssertSqlSafe(format!(
            "WITH claims AS (
                 SELECT c.*,
                        (SELECT {may_claim} FROM matches m WHERE m.id = c.match_id) IS TRUE AS is_claimable,
                        (SELECT true FROM matches m WHERE m.id = c.match_id AND {may_claim}
                         FOR NO KEY UPDATE SKIP LOCKED) IS TRUE AS is_granted
                 FROM unnest($1::uuid[], $2::uuid[], $3::integer[], $4::bigint[]) WITH ORDINALITY
                     AS c (match_id, node_id, engine_version, expired_on, place)
             ), claimed AS (
                 UPDATE matches SET owner = ($2)[array_position($1, id)]
                 WHERE id = ANY (ARRAY (SELECT match_id FROM claims WHERE is_granted))
             )
             SELECT is_granted, is_claimable FROM claims ORDER BY place",
        )))
        .bind(column(claims, |(match_id, _)| *match_id))
        .bind(column(claims, |(_, claimant)| claimant.node_id))
        .bind(column(claims, |(_, claimant)| claimant.engine_version.cast_signed()))
        .bind(column(claims, |(_, claimant)| claimant.may_claim_expired_on.map(|primary| primary.0)));
        let outcome = |row: (bool, bool)| match row {
            (true, _) => ClaimOutcome::Granted,
            (false, true) => ClaimOutcome::Contended,
            (false, false) => ClaimOutcome::Refused,
        };
        Ok(timed(query.fetch_all(&self.pool)).await?.into_iter().map(outcome).collect())
    }

    /// Who runs each of these matches.
    pub async fn whereabouts(&self, match_ids: &[Uuid]) -> Result<Vec<Whereabouts>, StoreError> {
        let query = sqlx::query_as(
            "SELECT m.ended_at IS NOT NULL AS ended, m.engine_version, n.id AS node_id, n.url
             FROM unnest($1::uuid[]) WITH ORDINALITY AS asked (id, place)
             LEFT JOIN matches m ON m.id = asked.id
             LEFT JOIN nodes n ON n.id = m.owner AND n.lease_until > clock_timestamp()
             ORDER BY place",
        )
        .bind(match_ids);
        let whereabouts = |row: OwnerRow| match row {
            OwnerRow { engine_version: None, .. } => Whereabouts::NoSuchMatch,
            OwnerRow { ended: true, .. } => Whereabouts::Ended,
            OwnerRow { node_id: Some(node_id), url: Some(url), .. } => {
                Whereabouts::Owned(Owner { node_id, url })
            }
            OwnerRow { engine_version: Some(version), .. } => {
                Whereabouts::Vacant { engine_version: version.cast_unsigned() }
            }
        };
        Ok(timed(query.fetch_all(&self.pool)).await?.into_iter().map(whereabouts).collect())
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
