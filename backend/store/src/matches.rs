//! Making a match, looking one up, and aborting one whose log cannot be continued.

use std::collections::HashSet;

use carom_log::{Journal, MatchListing, payload::Start};
use prost::Message;
use sqlx::{FromRow, PgExecutor};
use uuid::Uuid;

use crate::{
    BatchResult, Store, StoreError,
    batcher::run_apart,
    connect::timed,
    placings::add_placings,
    rows::{MatchRow, column},
};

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

/// A match that a queue has paired.
#[derive(Clone, Debug)]
pub struct PairedMatch {
    pub new: NewMatch,
    /// Each player's id, and that of their ticket.
    pub tickets: Vec<(Uuid, Uuid)>,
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
    /// Up to the last seat that a player holds.
    names: Vec<String>,
}

impl ListingRow {
    fn into_listing(self) -> MatchListing {
        let Self { summary, payload, mut names } = self;
        // Only the start entry knows of bots' seats. If it is damaged, the match is taken for a duel.
        let seats = match Start::decode(&payload[..]) {
            Ok(start) if !start.seats.is_empty() => start.seats.len(),
            _ => names.len().max(2),
        };
        names.resize(seats, String::new());
        MatchListing { summary: summary.into(), start: payload, names, wait: None }
    }
}

/// Rows are locked in the order of their players, tickets before seats, so that two statements for
/// the same players cannot deadlock. No `matches` row that it holds is visible to another statement.
///
/// A match that is newer than the database gets a null for its version, which fails the statement.
/// That can happen only if a failover has lost an upgrade since the version was read.
const INSERT: &str = "
    WITH queued AS (
        SELECT id, player_id, holder, queued_at, rtt_ms FROM tickets WHERE player_id = ANY ($15)
        ORDER BY player_id FOR UPDATE
    ), seats AS (
        SELECT s.*, q.holder, q.queued_at, q.rtt_ms
        FROM unnest($13::uuid[], $14::smallint[], $15::uuid[], $16::uuid[])
            AS s (match_id, seat, player_id, ticket_id)
        FULL JOIN queued q ON q.player_id = s.player_id AND q.id = s.ticket_id -- FULL, so that it is never a nested loop
    ), new AS (
        SELECT *
        FROM unnest($1::uuid[], $2::bigint[], $3::bytea[], $4::text[], $5::bytea[], $6::integer[],
                    $7::text[], $8::bigint[], $9::text[], $10::bytea[], $11::text[], $12::bytea[])
            AS n (id, seq, chain, ruleset, ruleset_hash, version, queue, started_at, kind, payload, key, request_hash)
        WHERE id NOT IN (SELECT match_id FROM seats WHERE ticket_id IS NOT NULL AND holder IS NULL)
    ), made AS (
        INSERT INTO matches (id, head, chain, ruleset, ruleset_hash, engine_version, queue, started_at)
        SELECT id, seq, chain, ruleset, ruleset_hash,
               (SELECT version FROM database_version WHERE engine_version >= version),
               nullif(queue, ''), started_at
        FROM new
        RETURNING id
    ), seated AS (
        INSERT INTO match_seats (match_id, seat, player_id, waited_ms, rtt_ms)
        SELECT match_id, seat, player_id, carom_now_ms() - queued_at, rtt_ms FROM seats
        WHERE (match_id IN (SELECT id FROM made)) IS TRUE -- so that it is a hashed lookup, not a join
        ORDER BY player_id
        RETURNING player_id
    ), unqueued AS (
        DELETE FROM tickets WHERE player_id = ANY (ARRAY (SELECT player_id FROM seated))
    ), withdrawn AS (
        DELETE FROM invitations WHERE player_id = ANY (ARRAY (SELECT player_id FROM seated))
    ), keyed AS (
        INSERT INTO match_keys (key, request_hash, match_id)
        SELECT key, request_hash, id FROM new WHERE key IS NOT NULL
    )
    INSERT INTO match_log (match_id, seq, kind, server_timestamp, payload, chain)
    SELECT id, seq, kind, started_at, payload, chain FROM new
    RETURNING match_id";

/// A row of `match_seats` that is to be, and the ticket that it needs.
struct NewSeatRow {
    match_id: Uuid,
    seat: i16,
    player_id: Uuid,
    ticket_id: Option<Uuid>,
}

/// Stores new, unowned matches with their start entries, and takes their players out of every
/// queue and invitation. It leaves out a match if one of its tickets is no longer held, and says
/// of each match whether it was made.
pub(crate) async fn insert_matches(
    executor: impl PgExecutor<'_>,
    matches: &[PairedMatch],
) -> sqlx::Result<Vec<bool>> {
    let mut seats = Vec::new();
    for PairedMatch { new, tickets } in matches {
        for (seat, occupant) in (0..).zip(&new.start.seats) {
            let Some(player_id) = occupant.player() else { continue };
            let ticket_id = tickets.iter().find(|ids| ids.0 == player_id).map(|ids| ids.1);
            seats.push(NewSeatRow { match_id: new.match_id, seat, player_id, ticket_id });
        }
    }
    let matches = column(matches, |paired| &paired.new);
    let starts = column(&matches, |new| Journal::start(new.match_id, new.started_at, &new.start));
    let query = sqlx::query_scalar(INSERT)
        .bind(column(&matches, |new| new.match_id))
        .bind(column(&starts, |entry| entry.seq))
        .bind(column(&starts, |entry| entry.chain))
        .bind(column(&matches, |new| new.start.ruleset.as_str()))
        .bind(column(&matches, |new| &new.start.ruleset_hash[..]))
        .bind(column(&matches, |new| new.start.engine_version.cast_signed()))
        .bind(column(&matches, |new| new.start.queue.as_str()))
        .bind(column(&matches, |new| new.started_at))
        .bind(column(&starts, |entry| entry.kind.name()))
        .bind(column(&starts, |entry| &entry.payload[..]))
        .bind(column(&matches, |new| new.key.as_ref().map(|key| key.key.as_str())))
        .bind(column(&matches, |new| new.key.as_ref().map(|key| key.request_hash)))
        .bind(column(&seats, |seat| seat.match_id))
        .bind(column(&seats, |seat| seat.seat))
        .bind(column(&seats, |seat| seat.player_id))
        .bind(column(&seats, |seat| seat.ticket_id));
    let made: HashSet<Uuid> = query.fetch_all(executor).await?.into_iter().collect();
    Ok(column(&matches, |new| made.contains(&new.match_id)))
}

impl Store {
    async fn insert_matches(&self, matches: &[PairedMatch]) -> Result<Vec<bool>, StoreError> {
        timed(insert_matches(&self.pool, matches)).await
    }

    /// Makes each match and deletes its tickets, and says of each whether it did. It does neither if
    /// one of the tickets is no longer held, or a player has a live match. A match that Postgres
    /// refuses keeps no other from being made.
    pub async fn create_paired_matches(&self, matches: &[PairedMatch]) -> Vec<BatchResult<bool>> {
        let outcomes = run_apart(matches, |part| self.insert_matches(part)).await;
        let unless_busy = |outcome: BatchResult<bool>| match outcome {
            Err(error) if error.constraint() == Some("one_live_match_each") => Ok(false),
            outcome => outcome,
        };
        outcomes.into_iter().map(unless_busy).collect()
    }

    pub async fn create_match(&self, new: &NewMatch) -> Result<CreationOutcome, StoreError> {
        match self.insert_matches(&[PairedMatch { new: new.clone(), tickets: Vec::new() }]).await {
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
                 SELECT coalesce(p.name, '')
                 FROM generate_series(0, (SELECT max(seat) FROM match_seats WHERE match_id = m.id)) AS n (seat)
                 LEFT JOIN match_seats s ON s.match_id = m.id AND s.seat = n.seat
                 LEFT JOIN players p ON p.id = s.player_id
                 ORDER BY n.seat
             ) AS names
             FROM matches m LEFT JOIN match_log l ON l.match_id = m.id AND l.seq = 1
             WHERE m.id = ANY ($1) ORDER BY m.id DESC",
        );
        let rows = timed(query.bind(match_ids).fetch_all(&self.confirmed)).await?;
        let mut listings: Vec<_> = rows.into_iter().map(ListingRow::into_listing).collect();
        let summaries = listings.iter_mut().map(|listing| &mut listing.summary).collect();
        timed(add_placings(&self.confirmed, summaries)).await?;
        Ok(listings)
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
