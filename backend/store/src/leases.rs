//! Which node owns which match. All times here are Postgres's own.

use std::time::Duration;

use carom_hosting::{
    Claimant, Owner, PrimaryId, RenewedLease, Whereabouts,
    limits::{LEASE_MS, PEER_MEMORY_MS},
};
use carom_log::PARKED_OWNER;
use carom_rules::ENGINE_VERSION;
use sqlx::{AssertSqlSafe, FromRow};
use uuid::Uuid;

use crate::{
    Store, StoreError,
    connect::{timed, within},
    connector::PRIMARY_ID,
    limits::{KNOWN_PEERS, RENEWAL_TIMEOUT},
    outages::{record_outage, renewed_at},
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

/// Claims matches, and says of each whether it was granted and whether it could have been. `if_locked`
/// is what it does about a row that another statement holds.
///
/// A slow match leaves the index of parked ones. If it is taken from a dead node, that node's last
/// renewal is kept, since nobody could move from then on.
fn claim_sql(if_locked: &str) -> String {
    let may_claim = format!(
        "m.ended_at IS NULL AND m.engine_version <= c.engine_version AND (
             m.owner IS NULL OR m.owner IN (c.node_id, '{PARKED_OWNER}') OR c.expired_on = {PRIMARY_ID} AND
             NOT EXISTS (SELECT FROM nodes WHERE id = m.owner AND lease_until > clock_timestamp()))"
    );
    let last_renewal = renewed_at("n.lease_until");
    format!(
        "WITH claims AS (
             SELECT c.*,
                    (SELECT {may_claim} FROM matches m WHERE m.id = c.match_id) IS TRUE AS is_claimable,
                    (SELECT coalesce(m.owner, c.node_id) FROM matches m WHERE m.id = c.match_id AND {may_claim}
                     FOR NO KEY UPDATE {if_locked}) AS taken_from
             FROM unnest($1::uuid[], $2::uuid[], $3::integer[], $4::bigint[]) WITH ORDINALITY
                 AS c (match_id, node_id, engine_version, expired_on, place)
         ), claimed AS (
             UPDATE matches SET owner = ($2)[array_position($1, id)]
             WHERE id = ANY (ARRAY (SELECT match_id FROM claims WHERE taken_from IS NOT NULL))
         ), woken AS (
             UPDATE slow_matches w SET wake_at = NULL, unserved_since = coalesce(unserved_since, (
                 SELECT min({last_renewal}) FROM claims c JOIN nodes n ON n.id = c.taken_from
                 WHERE c.match_id = w.match_id))
             WHERE match_id = ANY (ARRAY (SELECT match_id FROM claims WHERE taken_from <> node_id))
         )
         SELECT taken_from IS NOT NULL, is_claimable FROM claims ORDER BY place"
    )
}

/// The lease's own connection, so that a renewal never waits for the pool.
pub struct LeaseConnection {
    dedicated: Pool,
    node_id: Uuid,
    url: String,
}

impl LeaseConnection {
    /// Renews the lease, which says what engine version this node knows. If no node has served for a
    /// while, this records that outage, so it is there before the node can claim a match.
    pub async fn renew(&mut self) -> Result<RenewedLease, StoreError> {
        let query = sqlx::query_as(AssertSqlSafe(format!(
            "WITH {}
             INSERT INTO nodes (id, url, lease_until, engine_version)
             VALUES ($1, $2, clock_timestamp() + $3, $5)
             ON CONFLICT (id) DO UPDATE SET lease_until = excluded.lease_until
             RETURNING {PRIMARY_ID},
                 ARRAY (SELECT url FROM nodes WHERE id <> $1 AND lease_until > now() - $6
                        ORDER BY lease_until DESC LIMIT $4)",
            record_outage()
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

    /// Makes the claimant the owner of an unfinished match, if no other node has a right to it. Read the
    /// log only afterwards: the old owner may append until this commits.
    pub async fn claim(&self, match_id: Uuid, claimant: Claimant) -> Result<bool, StoreError> {
        Ok(self.run_claims(&[(match_id, claimant)], "").await? == [ClaimOutcome::Granted])
    }

    /// Does what [`Self::claim`] does for each of many matches, but waits for no row. An append locks
    /// its rows in any order, so a statement that waited while it held others could deadlock with one.
    pub async fn claim_unlocked(
        &self,
        claims: &[(Uuid, Claimant)],
    ) -> Result<Vec<ClaimOutcome>, StoreError> {
        self.run_claims(claims, "SKIP LOCKED").await
    }

    async fn run_claims(
        &self,
        claims: &[(Uuid, Claimant)],
        if_locked: &str,
    ) -> Result<Vec<ClaimOutcome>, StoreError> {
        let query = sqlx::query_as(AssertSqlSafe(claim_sql(if_locked)))
            .bind(column(claims, |(match_id, _)| *match_id))
            .bind(column(claims, |(_, claimant)| claimant.node_id))
            .bind(column(claims, |(_, claimant)| claimant.engine_version.cast_signed()))
            .bind(column(claims, |(_, claimant)| {
                claimant.may_claim_expired_on.map(|primary| primary.0)
            }));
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

    /// The unfinished matches whose owner in the table is this node.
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

    /// Gives up a stopping node's matches and its lease, and forgets nodes that are long dead. It keeps
    /// the last time at which any of them served, since an outage may begin there.
    pub async fn release(&self, node_id: Uuid) -> Result<(), StoreError> {
        let query = sqlx::query(AssertSqlSafe(format!(
            "WITH released AS (
                 UPDATE matches SET owner = NULL WHERE ended_at IS NULL AND owner = $1
             ), gone AS (
                 DELETE FROM nodes WHERE id = $1 OR lease_until < now() - interval '1 hour'
                 RETURNING CASE WHEN lease_until > now() THEN carom_now_ms() ELSE {} END AS served_until
             )
             UPDATE departed_nodes SET served_until = greatest(served_until, (SELECT max(served_until) FROM gone))",
            renewed_at("lease_until")
        )));
        timed(query.bind(node_id).execute(&self.pool)).await.map(drop)
    }
}
