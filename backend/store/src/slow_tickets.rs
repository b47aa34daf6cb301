//! The tickets of slow queues: taking and giving up a place, and what a pass reads and stores.
//!
//! Pairing locks its tickets, makes their matches and marks the tickets in one transaction, and every
//! other write locks the same row. So a leave and a pairing that cross take turns, as do two pairings.

use std::collections::HashSet;

use carom_matchmaker::{KeptApart, Place};
use sqlx::FromRow;
use uuid::Uuid;

use crate::{
    BatchResult, CreationOutcome, Entrant, PairableTicket, PairedMatch, QueueLoad, Store,
    StoreError, TicketParty, batcher::run_apart, connect::timed, limits::MAX_OPEN_SLOW_MATCHES,
    rows::column,
};

#[derive(Clone, Debug)]
pub struct NewSlowTicket {
    pub player_id: Uuid,
    pub ticket_id: Uuid,
    pub queue: String,
    pub lifetime_ms: i64,
    pub place: Place,
    pub party: Option<TicketParty>,
    pub build: u32,
    /// A `NewSeat`, encoded.
    pub seat: Vec<u8>,
}

/// When a player's wait began, and when it ends if nobody is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRow)]
pub struct SlowWait {
    pub queued_at: i64,
    pub expires_at: i64,
}

impl Store {
    /// Puts the player in a slow queue, or gives `None` if they are banned or erased. A player who
    /// waits there already, with the same party, keeps their wait.
    pub async fn join_slow_queue(
        &self,
        new: &NewSlowTicket,
    ) -> Result<Option<SlowWait>, StoreError> {
        let query = sqlx::query_as(
            "INSERT INTO slow_tickets AS t (player_id, queue, id, queued_at, expires_at, network, country,
                                            continent, party, party_size, build, seat)
             SELECT id, $2, $3, carom_now_ms(), carom_now_ms() + $4, $5, $6, $7, $8, $9, $10, $11
             FROM players WHERE id = $1 AND banned_until <= carom_now_ms() FOR KEY SHARE
             ON CONFLICT (player_id, queue) DO UPDATE
             SET (queued_at, expires_at) = (
                     SELECT CASE WHEN goes_on THEN t.queued_at ELSE excluded.queued_at END,
                            CASE WHEN goes_on THEN t.expires_at ELSE excluded.expires_at END
                     FROM (SELECT t.match_id IS NULL AND t.expires_at > carom_now_ms()
                               AND (t.party, t.party_size) IS NOT DISTINCT FROM (excluded.party, excluded.party_size)
                          ) AS wait (goes_on)),
                 id = excluded.id, network = excluded.network, country = excluded.country,
                 continent = excluded.continent, party = excluded.party, party_size = excluded.party_size,
                 build = excluded.build, seat = excluded.seat, match_id = NULL
             RETURNING queued_at, expires_at",
        )
        .bind(new.player_id)
        .bind(&new.queue)
        .bind(new.ticket_id)
        .bind(new.lifetime_ms)
        .bind(new.place.network.map(i64::from))
        .bind(new.place.country)
        .bind(new.place.continent)
        .bind(new.party.as_ref().map(|party| party.code.as_str()))
        .bind(new.party.as_ref().map(|party| party.size as i16))
        .bind(i64::from(new.build))
        .bind(&new.seat);
        timed(query.fetch_optional(&self.pool)).await
    }

    /// Gives up the player's place, if they have one. If their ticket has been paired, this changes
    /// nothing and gives its match.
    pub async fn leave_slow_queue(
        &self,
        player_id: Uuid,
        queue: &str,
    ) -> Result<Option<Uuid>, StoreError> {
        let query = sqlx::query_scalar(
            "WITH own AS (
                 SELECT match_id FROM slow_tickets WHERE player_id = $1 AND queue = $2 FOR UPDATE
             ), removed AS (
                 DELETE FROM slow_tickets WHERE player_id = $1 AND queue = $2 AND (SELECT match_id IS NULL FROM own)
             )
             SELECT match_id FROM own",
        );
        Ok(timed(query.bind(player_id).bind(queue).fetch_optional(&self.pool)).await?.flatten())
    }

    /// Those of these queues in which somebody waits, and whose rest after the last pass is over.
    pub async fn slow_queues_due(&self, queues: &[&str]) -> Result<Vec<String>, StoreError> {
        let query = sqlx::query_scalar(
            "SELECT name FROM unnest($1::text[]) AS name, LATERAL (
                 SELECT FROM slow_tickets WHERE queue = name AND match_id IS NULL ORDER BY queued_at LIMIT 1
             ) AS first
             WHERE NOT EXISTS (SELECT FROM queue_passes WHERE queue = name AND until > carom_now_ms())",
        );
        timed(query.bind(queues).fetch_all(&self.pool)).await
    }

    /// The tickets that could be seated now, from the front of the queue. A player with no room for
    /// another match, or a party that has not gathered, may wait for days and must not use up `limit`.
    pub async fn pairable_slow_tickets(
        &self,
        queue: &str,
        limit: u32,
    ) -> Result<Vec<PairableTicket>, StoreError> {
        let query = sqlx::query_as(
            "SELECT t.id, t.player_id, queued_at, false AS returned, NULL::integer AS rtt_ms, network, country,
                    continent, party, party_size, rating, completed, abandoned, NULL::integer AS past_rtt_ms
             FROM slow_tickets t LEFT JOIN ratings r USING (player_id, queue)
             WHERE t.queue = $1 AND match_id IS NULL AND expires_at > carom_now_ms()
                 AND (SELECT count(*) FROM slow_seats s WHERE s.player_id = t.player_id AND is_open) < $3
                 AND (party IS NULL OR party_size <= (
                     SELECT count(*) FROM (
                         SELECT FROM slow_tickets m
                         WHERE m.party = t.party AND m.party_size = t.party_size AND m.queue = $1
                             AND m.match_id IS NULL
                         LIMIT t.party_size
                     ) AS members))
             ORDER BY queued_at LIMIT $2",
        );
        let query = query.bind(queue).bind(i64::from(limit)).bind(MAX_OPEN_SLOW_MATCHES as i64);
        timed(query.fetch_all(&self.pool)).await.map(PairableTicket::all_of)
    }

    /// Which of these players are still in a match of this queue together.
    pub async fn playing_together(
        &self,
        queue: &str,
        player_ids: &[Uuid],
    ) -> Result<KeptApart, StoreError> {
        let query = sqlx::query_scalar(
            "SELECT players FROM (
                 SELECT match_id, array_agg(player_id) AS players FROM slow_seats
                 WHERE player_id = ANY ($2) AND is_open GROUP BY match_id HAVING count(*) > 1
             ) AS shared
             WHERE (SELECT queue FROM matches WHERE id = match_id) = $1",
        );
        let tables: Vec<Vec<Uuid>> =
            timed(query.bind(queue).bind(player_ids).fetch_all(&self.pool)).await?;
        let mut together = KeptApart::default();
        for players in tables {
            together.add(&column(&players, Uuid::as_u128));
        }
        Ok(together)
    }

    /// The entrant of each of these players who still waits in the queue.
    pub async fn slow_entrants(
        &self,
        queue: &str,
        player_ids: &[Uuid],
    ) -> Result<Vec<Entrant>, StoreError> {
        let query = sqlx::query_as(
            "SELECT id, player_id, build, seat FROM slow_tickets
             WHERE player_id = ANY ($2) AND queue = $1 AND match_id IS NULL",
        );
        timed(query.bind(queue).bind(player_ids).fetch_all(&self.pool)).await
    }

    /// Removes tickets that can never be seated. Each is given by its player's id and its own.
    pub async fn drop_slow_tickets(&self, tickets: &[(Uuid, Uuid)]) -> Result<(), StoreError> {
        let query = sqlx::query(
            "DELETE FROM slow_tickets WHERE (player_id, queue) IN (
                 SELECT player_id, queue FROM slow_tickets
                 WHERE player_id = ANY ($1) AND id = ANY ($2) AND match_id IS NULL
                 ORDER BY player_id FOR UPDATE)",
        )
        .bind(column(tickets, |ids| ids.0))
        .bind(column(tickets, |ids| ids.1));
        timed(query.execute(&self.pool)).await.map(drop)
    }

    /// Makes each slow match and takes its tickets, and says of each whether it did. It does neither
    /// if one of the tickets no longer waits, or a player has no room for the match. A match that
    /// Postgres refuses keeps no other from being made.
    pub async fn create_paired_slow_matches(
        &self,
        matches: &[PairedMatch],
    ) -> Vec<BatchResult<bool>> {
        run_apart(matches, |part| timed(self.seat_slow_tickets(part))).await
    }

    async fn seat_slow_tickets(&self, matches: &[PairedMatch]) -> sqlx::Result<Vec<bool>> {
        let mut transaction = self.pool.begin().await?;
        let tickets: Vec<_> = matches.iter().flat_map(|paired| &paired.tickets).collect();
        let lock = sqlx::query_scalar(
            "SELECT id FROM slow_tickets WHERE player_id = ANY ($1) AND id = ANY ($2) AND match_id IS NULL
             ORDER BY player_id FOR UPDATE",
        )
        .bind(column(&tickets, |ids| ids.0))
        .bind(column(&tickets, |ids| ids.1));
        let waiting: HashSet<Uuid> = lock.fetch_all(&mut *transaction).await?.into_iter().collect();

        let is_whole =
            |paired: &&PairedMatch| paired.tickets.iter().all(|ids| waiting.contains(&ids.1));
        let whole: Vec<_> =
            matches.iter().filter(is_whole).map(|paired| paired.new.clone()).collect();
        let outcomes = self.insert_slow_matches(&mut transaction, &whole).await?;
        let is_made =
            |paired: &PairedMatch| outcomes.contains(&CreationOutcome::Made(paired.new.match_id));

        let seated: Vec<_> = (matches.iter().filter(|paired| is_made(paired)))
            .flat_map(|paired| paired.tickets.iter().map(|ids| (ids, paired.new.match_id)))
            .collect();
        sqlx::query(
            "UPDATE slow_tickets SET match_id = ($3::uuid[])[array_position($2, id)], seat = ''
             WHERE player_id = ANY ($1) AND id = ANY ($2)",
        )
        .bind(column(&seated, |(ids, _)| ids.0))
        .bind(column(&seated, |(ids, _)| ids.1))
        .bind(column(&seated, |(_, match_id)| *match_id))
        .execute(&mut *transaction)
        .await?;
        transaction.commit().await?;
        Ok(column(matches, is_made))
    }

    /// The slow queues in which somebody waits.
    pub async fn slow_queue_loads(&self) -> Result<Vec<QueueLoad>, StoreError> {
        let query = sqlx::query_as(
            "SELECT queue, count(*) AS waiting, carom_now_ms() - min(queued_at) AS longest_wait_ms,
                    0 AS median_rtt_ms
             FROM slow_tickets WHERE match_id IS NULL AND expires_at > carom_now_ms() GROUP BY queue",
        );
        timed(query.fetch_all(&self.pool)).await
    }
}
