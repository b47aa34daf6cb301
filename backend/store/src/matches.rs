//! Making a match, looking one up, and aborting one whose log cannot be continued.

use carom_log::{Entry, Journal, MatchListing, payload::Start};
use sqlx::{FromRow, PgExecutor};
use uuid::Uuid;

use crate::{Store, StoreError, connect::timed, rows::MatchRow};

/// An idempotency key: a second request with the same key gets the first one's match.
#[derive(Clone, Debug)]
pub struct MatchKey {
    pub key: String,
    pub request_hash: [u8; 32],
}

#[derive(Clone, Debug)]
pub struct NewMatch {
    pub match_id: Uuid,
    pub started_at: i64,
    pub start: Start,
    pub key: Option<MatchKey>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CreationOutcome {
    /// The match was made by this request, or by an earlier one with the same key.
    Made(Uuid),
    /// The key was used for another request.
    KeyReused,
    /// One of the players is in a live match.
    PlayerBusy,
}

#[derive(FromRow)]
struct KeyRow {
    match_id: Uuid,
    same_request: bool,
}

#[derive(FromRow)]
struct ListingRow {
    #[sqlx(flatten)]
    summary: MatchRow,
    payload: Vec<u8>,
    names: Vec<String>,
}

/// Rows are locked in the order of their players, tickets before seats, so that two matches for
/// the same players cannot deadlock.
///
/// A match that is newer than the database gets a null for its version, which fails the statement.
/// That can happen only if a failover has lost an upgrade since the version was read.
const INSERT: &str = "
    WITH queued AS (
        SELECT id, player_id, holder, queued_at, rtt_ms FROM tickets WHERE player_id = ANY ($9)
        ORDER BY player_id FOR UPDATE
    ), made AS (
        INSERT INTO matches (id, head, chain, ruleset, ruleset_hash, engine_version, queue, started_at)
        SELECT $1, $2, $3, $4, $5, (SELECT $6 FROM database_version WHERE engine_version >= $6),
               nullif($7, ''), $8
        WHERE $14 <@ ARRAY (SELECT id FROM queued WHERE holder IS NOT NULL)
        RETURNING id
    ), seated AS (
        INSERT INTO match_seats (match_id, seat, player_id, waited_ms, rtt_ms)
        SELECT made.id, place - 1, s.player_id, carom_now_ms() - q.queued_at, q.rtt_ms
        FROM made, unnest($9::uuid[]) WITH ORDINALITY AS s (player_id, place)
        LEFT JOIN queued q ON q.player_id = s.player_id AND q.id = ANY ($14)
        WHERE s.player_id IS NOT NULL
        ORDER BY s.player_id
        RETURNING player_id
    ), unqueued AS (
        DELETE FROM tickets WHERE player_id = ANY (ARRAY (SELECT player_id FROM seated))
    ), withdrawn AS (
        DELETE FROM invitations WHERE player_id = ANY (ARRAY (SELECT player_id FROM seated))
    ), keyed AS (
        INSERT INTO match_keys (key, request_hash, match_id) SELECT $10, $11, id FROM made WHERE $10 IS NOT NULL
    )
    INSERT INTO match_log (match_id, seq, kind, server_timestamp, payload, chain)
    SELECT id, $2, $12, $8, $13, $3 FROM made";

/// Stores a new, unowned match with its start entry, and takes its players out of every queue and
/// invitation. If one of `ticket_ids` is no longer held, it stores nothing and returns false.
pub(crate) async fn insert_match(
    executor: impl PgExecutor<'_>,
    new: &NewMatch,
    ticket_ids: &[Uuid],
) -> sqlx::Result<bool> {
    let Entry { seq, kind, payload, chain, .. } =
        Journal::start(new.match_id, new.started_at, &new.start);
    sqlx::query(INSERT)
        .bind(new.match_id)
        .bind(seq)
        .bind(chain)
        .bind(&new.start.ruleset)
        .bind(&new.start.ruleset_hash)
        .bind(new.start.engine_version.cast_signed())
        .bind(&new.start.queue)
        .bind(new.started_at)
        .bind(new.start.seats.iter().map(|seat| seat.player()).collect::<Vec<_>>())
        .bind(new.key.as_ref().map(|key| &key.key))
        .bind(new.key.as_ref().map(|key| key.request_hash))
        .bind(kind.name())
        .bind(payload)
        .bind(ticket_ids)
        .execute(executor)
        .await
        .map(|done| done.rows_affected() == 1)
}

impl Store {
    pub async fn create_match(&self, new: &NewMatch) -> Result<CreationOutcome, StoreError> {
        match timed(insert_match(&self.pool, new, &[])).await {
            Ok(_) => Ok(CreationOutcome::Made(new.match_id)),
            Err(error)
                if matches!(
                    error.constraint(),
                    Some("one_live_match_each" | "match_keys_pkey")
                ) =>
            {
                let earlier = match &new.key {
                    Some(key) => self.match_with_key(key).await?,
                    None => None,
                };
                Ok(earlier.unwrap_or(CreationOutcome::PlayerBusy))
            }
            Err(error) => Err(error),
        }
    }

    /// What became of an earlier request with this key, if there was one.
    pub async fn match_with_key(
        &self,
        key: &MatchKey,
    ) -> Result<Option<CreationOutcome>, StoreError> {
        let query = sqlx::query_as(
            "SELECT match_id, request_hash = $2 AS same_request FROM match_keys WHERE key = $1",
        )
        .bind(&key.key)
        .bind(key.request_hash);
        let found: Option<KeyRow> = timed(query.fetch_optional(&self.confirmed)).await?;
        Ok(found.map(|row| {
            if row.same_request {
                CreationOutcome::Made(row.match_id)
            } else {
                CreationOutcome::KeyReused
            }
        }))
    }

    /// The listing of each of these matches that exists, newest first.
    pub async fn match_listings(
        &self,
        match_ids: &[Uuid],
    ) -> Result<Vec<MatchListing>, StoreError> {
        let query = sqlx::query_as(
            "SELECT m.*, coalesce(l.payload, '') AS payload, ARRAY (
                 SELECT coalesce(p.name, '') FROM generate_series(0, 1) AS n (seat)
                 LEFT JOIN match_seats s ON s.match_id = m.id AND s.seat = n.seat
                 LEFT JOIN players p ON p.id = s.player_id
                 ORDER BY n.seat
             ) AS names
             FROM matches m LEFT JOIN match_log l ON l.match_id = m.id AND l.seq = 1
             WHERE m.id = ANY ($1) ORDER BY m.id DESC",
        );
        let rows = timed(query.bind(match_ids).fetch_all(&self.confirmed)).await?;
        let listing = |row: ListingRow| MatchListing {
            summary: row.summary.into(),
            start: row.payload,
            names: row.names,
        };
        Ok(rows.into_iter().map(listing).collect())
    }

    /// Marks a match as aborted without writing an end entry, if this node owns it. Returns whether
    /// it did.
    pub async fn force_abort(
        &self,
        match_id: Uuid,
        node_id: Uuid,
        now: i64,
    ) -> Result<bool, StoreError> {
        let query = sqlx::query(
            "WITH ended AS (
                 UPDATE matches SET owner = NULL, ended_at = $3, end_reason = 'aborted'
                 WHERE id = $1 AND owner = $2 AND ended_at IS NULL RETURNING id
             ), freed AS (
                 UPDATE match_seats SET live = false WHERE match_id IN (SELECT id FROM ended)
             )
             INSERT INTO match_jobs (match_id) SELECT id FROM ended",
        );
        let query = query.bind(match_id).bind(node_id).bind(now);
        Ok(timed(query.execute(&self.pool)).await?.rows_affected() == 1)
    }
}
