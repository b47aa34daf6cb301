//! One player's ticket, from the side of the socket that holds it.
//!
//! Pairing deletes a ticket in the statement that makes its match, and each statement here locks
//! the same row. So a cancel and a pairing that cross take turns, and the later one does nothing.

use carom_log::Entry;
use carom_matchmaker::Place;
use sqlx::{Row, postgres::PgRow};
use uuid::Uuid;

use crate::{Store, StoreError, connect::timed, history::entry};

/// The socket that a ticket belongs to.
#[derive(Clone, Copy, Debug)]
pub struct Stub {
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
pub enum TicketFate {
    /// The player has this live match, whichever way they came by it.
    Seated(Uuid),
    Held,
    /// Another socket has the player's place.
    Replaced,
    Dropped,
}

/// A player's last match, which a queue made and a no-show voided.
#[derive(Clone, Debug)]
pub struct VoidMatch {
    pub seat: u32,
    pub waited_ms: i64,
    pub end: Entry,
}

impl Store {
    /// Takes the player's one place, and says how long they have waited. It gives `None` if a
    /// later attempt of the same client got there first, or if the player is banned or gone.
    pub async fn enqueue(&self, stub: Stub, new: &NewTicket) -> Result<Option<i64>, StoreError> {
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
        .bind(stub.player_id)
        .bind(stub.ticket_id)
        .bind(stub.instance_id.cast_signed())
        .bind(i64::from(stub.attempt))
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
    /// fate afterwards: pairing may have come first.
    pub async fn leave_queue(&self, stub: Stub) -> Result<(), StoreError> {
        let query = sqlx::query(
            "INSERT INTO tickets AS t (player_id, id, instance_id, attempt)
             SELECT id, $2, $3, $4 FROM players WHERE id = $1 FOR KEY SHARE
             ON CONFLICT (player_id) DO UPDATE
             SET id = $2, instance_id = $3, attempt = greatest($4, CASE WHEN t.instance_id = $3 THEN t.attempt END),
                 holder = NULL, touched_at = carom_now_ms(), queue = NULL, queued_at = NULL, returned = NULL,
                 rtt_ms = NULL, network = NULL, country = NULL, continent = NULL, build = NULL, seat = NULL
             WHERE t.instance_id = $3 OR t.holder IS NULL",
        )
        .bind(stub.player_id)
        .bind(stub.ticket_id)
        .bind(stub.instance_id.cast_signed())
        .bind(i64::from(stub.attempt));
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

    /// The same for all that a stopping node holds. It locks them in the order that pairing does.
    pub async fn park_tickets_of(&self, node_id: Uuid) -> Result<(), StoreError> {
        let query = sqlx::query(
            "UPDATE tickets SET holder = NULL, touched_at = carom_now_ms()
             WHERE player_id = ANY (ARRAY (
                 SELECT player_id FROM tickets WHERE holder = $1 ORDER BY player_id FOR UPDATE))",
        );
        timed(query.bind(node_id).execute(&self.pool)).await.map(drop)
    }

    pub async fn set_ticket_rtt(&self, stub: Stub, rtt_ms: u32) -> Result<(), StoreError> {
        let query = sqlx::query("UPDATE tickets SET rtt_ms = $3 WHERE player_id = $1 AND id = $2");
        let query = query.bind(stub.player_id).bind(stub.ticket_id).bind(rtt_ms.cast_signed());
        timed(query.execute(&self.pool)).await.map(drop)
    }

    pub async fn ticket_fate(&self, stub: Stub) -> Result<TicketFate, StoreError> {
        let query = sqlx::query_as(
            "SELECT (SELECT match_id FROM match_seats WHERE player_id = $1 AND live),
                    (SELECT id FROM tickets WHERE player_id = $1 AND holder IS NOT NULL)",
        );
        let row: (Option<Uuid>, Option<Uuid>) =
            timed(query.bind(stub.player_id).fetch_one(&self.pool)).await?;
        Ok(match row {
            (Some(match_id), _) => TicketFate::Seated(match_id),
            (None, Some(id)) if id == stub.ticket_id => TicketFate::Held,
            (None, Some(_)) => TicketFate::Replaced,
            (None, None) => TicketFate::Dropped,
        })
    }

    /// The tickets that a node holds, each with its player and whether they have a live match.
    pub async fn held_tickets(&self, node_id: Uuid) -> Result<Vec<(Uuid, Uuid, bool)>, StoreError> {
        let query = sqlx::query_as(
            "SELECT id, player_id, EXISTS (SELECT FROM match_seats s WHERE s.player_id = t.player_id AND live)
             FROM tickets t WHERE holder = $1",
        );
        timed(query.bind(node_id).fetch_all(&self.pool)).await
    }

    /// The player's last match, if it came from this queue and a no-show has just voided it.
    pub async fn void_match(
        &self,
        player_id: Uuid,
        queue: &str,
        within_ms: i64,
    ) -> Result<Option<VoidMatch>, StoreError> {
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
            Ok(VoidMatch {
                seat: row.try_get::<i16, _>("own_seat")?.unsigned_abs().into(),
                waited_ms: row.try_get("waited_ms")?,
                end: entry(&row)?,
            })
        });
        timed(query.fetch_optional(&self.pool)).await
    }
}
