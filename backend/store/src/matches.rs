//! Making a match, and aborting one whose log cannot be continued.

use std::{collections::HashSet, sync::LazyLock};

use carom_log::{Journal, SlowState, payload::Start};
use sqlx::{FromRow, PgConnection, PgExecutor};
use uuid::Uuid;

use crate::{
    BatchResult, NoticeType, Store, StoreError,
    batcher::run_apart,
    connect::timed,
    rows::{IdQuery, column},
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
    /// Present exactly if the match is slow.
    pub slow: Option<SlowState>,
}

impl NewMatch {
    /// Each seat that a player holds, and that player.
    pub(crate) fn players(&self) -> impl Iterator<Item = (i16, Uuid)> {
        (0..).zip(&self.start.seats).filter_map(|(seat, occupant)| Some((seat, occupant.player()?)))
    }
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
    /// The match is slow, and this player is in as many of those as a player may be.
    TooManyMatches { player_id: Uuid },
}

#[derive(FromRow)]
struct KeyRow {
    match_id: Uuid,
    same_request: bool,
}

/// Selects what [`bind_new_matches`] binds.
pub(crate) const NEW_MATCHES: &str = "
    SELECT *
    FROM unnest($1::uuid[], $2::bigint[], $3::bytea[], $4::text[], $5::bytea[], $6::integer[],
                $7::text[], $8::bigint[], $9::text[], $10::bytea[], $11::text[], $12::bytea[])
        AS n (id, seq, chain, ruleset, ruleset_hash, version, queue, started_at, kind, payload, key, request_hash)";
/// How many parameters [`bind_new_matches`] binds.
pub(crate) const NEW_MATCHES_PARAMETERS: usize = 13;

/// The `WITH` queries that store the matches of the query `new` at either pace, but for their seats.
///
/// A match that is newer than the database gets a null for its version, which fails the statement.
/// That can happen only if a failover has lost an upgrade since the version was read.
pub(crate) fn insert_rows_sql(owner: &str) -> String {
    format!(
        "made AS (
             INSERT INTO matches (id, owner, head, chain, ruleset, ruleset_hash, engine_version, queue, started_at)
             SELECT id, {owner}, seq, chain, ruleset, ruleset_hash,
                    (SELECT version FROM database_version WHERE engine_version >= version),
                    nullif(queue, ''), started_at
             FROM new
             RETURNING id
         ), keyed AS (
             INSERT INTO match_keys (key, request_hash, match_id)
             SELECT key, request_hash, id FROM new WHERE key IS NOT NULL
         ), announced AS (
             INSERT INTO notices (subject_id, type, happened_at)
             SELECT id, 'match.started', started_at FROM new WHERE $13
         )"
    )
}

/// Ends a statement that makes matches.
pub(crate) const LOG_STARTS: &str = "
    INSERT INTO match_log (match_id, seq, kind, server_timestamp, payload, chain)
    SELECT id, seq, kind, started_at, payload, chain FROM new
    RETURNING match_id";

pub(crate) fn bind_new_matches<'q>(
    query: IdQuery<'q>,
    matches: &'q [&NewMatch],
    stores_notices: bool,
) -> IdQuery<'q> {
    let starts = column(matches, |new| Journal::start(new.match_id, new.started_at, &new.start));
    query
        .bind(column(matches, |new| new.match_id))
        .bind(column(&starts, |entry| entry.seq))
        .bind(column(&starts, |entry| entry.chain))
        .bind(column(matches, |new| new.start.ruleset.as_str()))
        .bind(column(matches, |new| &new.start.ruleset_hash[..]))
        .bind(column(matches, |new| new.start.engine_version.cast_signed()))
        .bind(column(matches, |new| new.start.queue.as_str()))
        .bind(column(matches, |new| new.started_at))
        .bind(column(&starts, |entry| entry.kind.name()))
        .bind(starts.into_iter().map(|entry| entry.payload).collect::<Vec<_>>())
        .bind(column(matches, |new| new.key.as_ref().map(|key| key.key.as_str())))
        .bind(column(matches, |new| new.key.as_ref().map(|key| key.request_hash)))
        .bind(stores_notices)
}

/// Rows are locked in the order of their players, tickets before seats, so that two statements for
/// the same players cannot deadlock. No `matches` row that it holds is visible to another statement.
static INSERT_LIVE: LazyLock<String> = LazyLock::new(|| {
    let insert_rows = insert_rows_sql("NULL");
    format!(
        "WITH queued AS (
             SELECT id, player_id, holder, queued_at, rtt_ms FROM tickets WHERE player_id = ANY ($16)
             ORDER BY player_id FOR UPDATE
         ), seats AS (
             SELECT s.*, q.holder, q.queued_at, q.rtt_ms
             FROM unnest($14::uuid[], $15::smallint[], $16::uuid[], $17::uuid[])
                 AS s (match_id, seat, player_id, ticket_id)
             FULL JOIN queued q ON q.player_id = s.player_id AND q.id = s.ticket_id -- FULL, so that it is never a nested loop
         ), new AS (
             {NEW_MATCHES}
             WHERE id NOT IN (SELECT match_id FROM seats WHERE ticket_id IS NOT NULL AND holder IS NULL)
         ), {insert_rows}, seated AS (
             INSERT INTO match_seats (match_id, seat, player_id, waited_ms, rtt_ms)
             SELECT match_id, seat, player_id, carom_now_ms() - queued_at, rtt_ms FROM seats
             WHERE (match_id IN (SELECT id FROM made)) IS TRUE -- so that it is a hashed lookup, not a join
             ORDER BY player_id
             RETURNING player_id
         ), unqueued AS (
             DELETE FROM tickets WHERE player_id = ANY (ARRAY (SELECT player_id FROM seated))
         ), withdrawn AS (
             DELETE FROM invitations WHERE player_id = ANY (ARRAY (SELECT player_id FROM seated))
         )
         {LOG_STARTS}"
    )
});

/// A row of `match_seats` that is to be, and the ticket that it needs.
struct NewSeatRow {
    match_id: Uuid,
    seat: i16,
    player_id: Uuid,
    ticket_id: Option<Uuid>,
}

impl Store {
    /// Stores new, unowned live matches with their start entries, and takes their players out of every
    /// queue and invitation. It leaves out a match if one of its tickets is no longer held, and says
    /// of each match whether it was made.
    async fn insert_live_matches(
        &self,
        executor: impl PgExecutor<'_>,
        matches: &[PairedMatch],
    ) -> sqlx::Result<Vec<bool>> {
        let mut seats = Vec::new();
        for PairedMatch { new, tickets } in matches {
            for (seat, player_id) in new.players() {
                let ticket_id = tickets.iter().find(|ids| ids.0 == player_id).map(|ids| ids.1);
                seats.push(NewSeatRow { match_id: new.match_id, seat, player_id, ticket_id });
            }
        }
        let matches = column(matches, |paired| &paired.new);
        let query = sqlx::query_scalar(INSERT_LIVE.as_str());
        let query = bind_new_matches(query, &matches, self.wants_notice(NoticeType::MatchStarted))
            .bind(column(&seats, |seat| seat.match_id))
            .bind(column(&seats, |seat| seat.seat))
            .bind(column(&seats, |seat| seat.player_id))
            .bind(column(&seats, |seat| seat.ticket_id));
        let made: HashSet<Uuid> = query.fetch_all(executor).await?.into_iter().collect();
        Ok(column(&matches, |new| made.contains(&new.match_id)))
    }

    async fn insert_live_match(
        &self,
        executor: impl PgExecutor<'_>,
        new: &NewMatch,
    ) -> sqlx::Result<CreationOutcome> {
        let unpaired = [PairedMatch { new: new.clone(), tickets: Vec::new() }];
        self.insert_live_matches(executor, &unpaired).await?;
        Ok(CreationOutcome::Made(new.match_id))
    }

    /// Stores a match of either pace, as the last step of a transaction. A player who has a live match
    /// already fails a live one, with the constraint `one_live_match_each`.
    pub(crate) async fn insert_match(
        &self,
        transaction: &mut PgConnection,
        new: &NewMatch,
    ) -> sqlx::Result<CreationOutcome> {
        if new.slow.is_some() {
            Ok(self.insert_slow_matches(transaction, std::slice::from_ref(new)).await?[0])
        } else {
            self.insert_live_match(transaction, new).await
        }
    }

    /// Makes each live match and deletes its tickets, and says of each whether it did. It does neither if
    /// one of the tickets is no longer held, or a player has a live match. A match that Postgres
    /// refuses keeps no other from being made.
    pub async fn create_paired_matches(&self, matches: &[PairedMatch]) -> Vec<BatchResult<bool>> {
        let insert = |part| timed(self.insert_live_matches(&self.pool, part));
        let unless_busy = |outcome: BatchResult<bool>| match outcome {
            Err(error) if error.constraint() == Some("one_live_match_each") => Ok(false),
            outcome => outcome,
        };
        run_apart(matches, insert).await.into_iter().map(unless_busy).collect()
    }

    pub async fn create_match(&self, new: &NewMatch) -> Result<CreationOutcome, StoreError> {
        let inserting = timed(async {
            if new.slow.is_none() {
                return self.insert_live_match(&self.pool, new).await;
            }
            let mut transaction = self.pool.begin().await?;
            let outcome = self.insert_match(&mut transaction, new).await?;
            transaction.commit().await.map(|()| outcome)
        });
        let refusal = match inserting.await {
            Ok(made @ CreationOutcome::Made(_)) => return Ok(made),
            Ok(refusal) => refusal,
            Err(error) => match error.constraint() {
                Some("one_live_match_each" | "match_keys_pkey") => CreationOutcome::PlayerBusy,
                _ => return Err(error),
            },
        };
        // What stands in the way may be this very request's match, from an earlier try.
        let earlier = match &new.key {
            Some(key) => self.match_with_key(key).await?,
            None => None,
        };
        Ok(earlier.unwrap_or(refusal))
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
             ), finished AS (
                 DELETE FROM slow_matches WHERE match_id IN (SELECT id FROM ended)
             ), closed AS (
                 UPDATE slow_seats SET is_open = false, wait = NULL, warn_at = NULL
                 WHERE match_id IN (SELECT id FROM ended)
             )
             INSERT INTO match_jobs (match_id) SELECT id FROM ended",
        );
        let query = query.bind(match_id).bind(node_id).bind(now);
        Ok(timed(query.execute(&self.pool)).await?.rows_affected() == 1)
    }
}
