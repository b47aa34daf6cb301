//! One player's ticket, from the side of the socket that holds it.
//!
//! Pairing deletes a ticket in the statement that makes its match, and each statement here locks
//! the same row. So a cancel and a pairing that cross take turns, and the later one does nothing.

use carom_log::Entry;
use carom_matchmaker::Place;
use sqlx::{FromRow, postgres::PgRow};
use uuid::Uuid;

use crate::{Store, StoreError, connect::timed, rows::EntryRow};

/// Identifies a ticket, and the client and connection attempt whose socket holds it.
#[derive(Clone, Copy, Debug)]
pub struct TicketHandle {
    pub player_id: Uuid,
    pub ticket_id: Uuid,
    pub instance_id: u64,
    pub attempt: u32,
}

#[derive(Clone, Debug)]
pub struct NewTicket {
    pub queue: String,
    pub node_id: Uuid,
    pub rtt_ms: u32,
    pub place: Place,
    pub build: u32,
    /// A `NewSeat`, encoded.
    pub seat: Vec<u8>,
    /// How long the player had waited for an opponent who then never came.
    pub returned_after_ms: Option<i64>,
}

/// What has become of a socket's ticket.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TicketStatus {
    /// The player is in this live match, whether or not this ticket led to it.
    Seated(Uuid),
    Held,
    /// Another socket has the player's place.
    Replaced,
    Dropped,
}

/// A match from a queue that was voided because a player never came.
#[derive(Clone, Debug)]
pub struct NoShowMatch {
    pub seat: u32,
    pub waited_ms: i64,
    pub end: Entry,
}

/// A ticket whose socket a node holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRow)]
pub struct HeldTicket {
    #[sqlx(rename = "id")]
    pub ticket_id: Uuid,
    pub player_id: Uuid,
    pub in_live_match: bool,
}

#[derive(FromRow)]
struct StatusRow {
    live_match: Option<Uuid>,
    held_ticket: Option<Uuid>,
}

#[derive(FromRow)]
struct NoShowRow<'r> {
    own_seat: i16,
    waited_ms: i64,
    #[sqlx(flatten)]
    end: EntryRow<'r>,
}

impl Store {
    /// Puts the player in a queue, replacing any ticket that they had, and returns how long they
    /// have waited. Returns `None` if a later attempt of the same client came first, or if the
    /// player is banned or erased.
    pub async fn enqueue(
        &self,
        handle: TicketHandle,
        new: &NewTicket,
    ) -> Result<Option<i64>, StoreError> {
        let query = sqlx::query_scalar(
            "INSERT INTO tickets AS t (player_id, id, instance_id, attempt, holder, queue, queued_at,
                                       returned, rtt_ms, network, country, continent, build, seat)
             SELECT id, $2, $3, $4, $5, $6, carom_now_ms() - coalesce($7, 0), $7 IS NOT NULL,
                    $8, $9, $10, $11, $12, $13
             FROM players WHERE id = $1 AND banned_until <= carom_now_ms() FOR KEY SHARE
             ON CONFLICT (player_id) DO UPDATE
             SET id = $2, instance_id = $3, attempt = $4, holder = $5, touched_at = carom_now_ms(),
                 queued_at = CASE WHEN t.queue = $6 THEN t.queued_at ELSE excluded.queued_at END,
                 returned = excluded.returned OR (t.queue = $6 AND t.returned) IS TRUE,
                 queue = $6, rtt_ms = $8, network = $9, country = $10, continent = $11, build = $12,
                 seat = $13
             WHERE t.instance_id <> $3 OR t.attempt <= $4
             RETURNING carom_now_ms() - queued_at",
        )
        .bind(handle.player_id)
        .bind(handle.ticket_id)
        .bind(handle.instance_id.cast_signed())
        .bind(i64::from(handle.attempt))
        .bind(new.node_id)
        .bind(&new.queue)
        .bind(new.returned_after_ms)
        .bind(new.rtt_ms.cast_signed())
        .bind(new.place.network.map(i64::from))
        .bind(new.place.country)
        .bind(new.place.continent)
        .bind(i64::from(new.build))
        .bind(&new.seat);
        timed(query.fetch_optional(&self.pool)).await
    }

    /// Gives up the place that this client holds through any of its sockets. Ask for the ticket's
    /// status afterwards, since pairing may have come first.
    pub async fn leave_queue(&self, handle: TicketHandle) -> Result<(), StoreError> {
        let query = sqlx::query(
            "INSERT INTO tickets AS t (player_id, id, instance_id, attempt)
             SELECT id, $2, $3, $4 FROM players WHERE id = $1 FOR KEY SHARE
             ON CONFLICT (player_id) DO UPDATE
             SET id = $2, instance_id = $3, attempt = greatest($4, CASE WHEN t.instance_id = $3 THEN t.attempt END),
                 holder = NULL, touched_at = carom_now_ms(), queue = NULL, queued_at = NULL, returned = NULL,
                 rtt_ms = NULL, network = NULL, country = NULL, continent = NULL, build = NULL, seat = NULL
             WHERE t.instance_id = $3 OR t.holder IS NULL",
        )
        .bind(handle.player_id)
        .bind(handle.ticket_id)
        .bind(handle.instance_id.cast_signed())
        .bind(i64::from(handle.attempt));
        timed(query.execute(&self.pool)).await.map(drop)
    }

    /// Takes a ticket out of pairing, and keeps its place for a reconnect.
    pub async fn park_ticket(&self, player_id: Uuid, ticket_id: Uuid) -> Result<(), StoreError> {
        let query = sqlx::query(
            "UPDATE tickets SET holder = NULL, touched_at = carom_now_ms()
             WHERE player_id = $1 AND id = $2 AND holder IS NOT NULL",
        );
        timed(query.bind(player_id).bind(ticket_id).execute(&self.pool)).await.map(drop)
    }

    /// Parks every ticket that a stopping node holds. It locks them in the order that pairing does,
    /// so that the two cannot deadlock.
    pub async fn park_tickets_of(&self, node_id: Uuid) -> Result<(), StoreError> {
        let query = sqlx::query(
            "UPDATE tickets SET holder = NULL, touched_at = carom_now_ms()
             WHERE player_id = ANY (ARRAY (
                 SELECT player_id FROM tickets WHERE holder = $1 ORDER BY player_id FOR UPDATE))",
        );
        timed(query.bind(node_id).execute(&self.pool)).await.map(drop)
    }

    pub async fn set_ticket_rtt(
        &self,
        handle: TicketHandle,
        rtt_ms: u32,
    ) -> Result<(), StoreError> {
        let query = sqlx::query("UPDATE tickets SET rtt_ms = $3 WHERE player_id = $1 AND id = $2");
        let query = query.bind(handle.player_id).bind(handle.ticket_id).bind(rtt_ms.cast_signed());
        timed(query.execute(&self.pool)).await.map(drop)
    }

    pub async fn ticket_status(&self, handle: TicketHandle) -> Result<TicketStatus, StoreError> {
        let query = sqlx::query_as(
            "SELECT (SELECT match_id FROM match_seats WHERE player_id = $1 AND live) AS live_match,
                    (SELECT id FROM tickets WHERE player_id = $1 AND holder IS NOT NULL) AS held_ticket",
        );
        let row: StatusRow = timed(query.bind(handle.player_id).fetch_one(&self.pool)).await?;
        Ok(match (row.live_match, row.held_ticket) {
            (Some(match_id), _) => TicketStatus::Seated(match_id),
            (None, Some(id)) if id == handle.ticket_id => TicketStatus::Held,
            (None, Some(_)) => TicketStatus::Replaced,
            (None, None) => TicketStatus::Dropped,
        })
    }

    /// The tickets whose sockets are on this node.
    pub async fn tickets_held_by(&self, node_id: Uuid) -> Result<Vec<HeldTicket>, StoreError> {
        let query = sqlx::query_as(
            "SELECT id, player_id,
                    EXISTS (SELECT FROM match_seats s WHERE s.player_id = t.player_id AND live) AS in_live_match
             FROM tickets t WHERE holder = $1",
        );
        timed(query.bind(node_id).fetch_all(&self.pool)).await
    }

    /// The player's last match, if it came from this queue and a no-show voided it within
    /// `within_ms`.
    pub async fn recent_no_show(
        &self,
        player_id: Uuid,
        queue: &str,
        within_ms: i64,
    ) -> Result<Option<NoShowMatch>, StoreError> {
        let query = sqlx::query(
            "SELECT l.*, s.seat AS own_seat, coalesce(s.waited_ms, 0) AS waited_ms
             FROM (SELECT * FROM match_seats WHERE player_id = $1 ORDER BY match_id DESC LIMIT 1) s
             JOIN matches m ON m.id = s.match_id
             JOIN match_log l ON l.match_id = m.id AND l.seq = m.head
             WHERE m.queue = $2 AND m.end_reason = 'no_show' AND m.ended_at > carom_now_ms() - $3",
        )
        .bind(player_id)
        .bind(queue)
        .bind(within_ms)
        .try_map(|row: PgRow| {
            let NoShowRow { own_seat, waited_ms, end } = NoShowRow::from_row(&row)?;
            Ok(NoShowMatch { seat: own_seat.unsigned_abs().into(), waited_ms, end: end.into() })
        });
        timed(query.fetch_optional(&self.pool)).await
    }
}
