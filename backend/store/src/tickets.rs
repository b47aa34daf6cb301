//! Players' tickets, from the side of the sockets that hold them. Each statement serves many sockets.
//!
//! Pairing deletes a ticket in the statement that makes its match, and each write here locks the same
//! row. So a cancel and a pairing that cross take turns, and the later one does nothing. All of them
//! lock rows in the order of their players, so they cannot deadlock. No write may name a player twice.

use std::collections::HashMap;

use carom_log::Entry;
use carom_matchmaker::Place;
use sqlx::{FromRow, postgres::PgRow};
use uuid::Uuid;

use crate::{
    Store, StoreError,
    connect::timed,
    rows::{EntryRow, column},
};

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
    pub party: Option<TicketParty>,
}

/// What the members of a party have agreed on. Tickets that differ in either are of different parties.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TicketParty {
    pub code: String,
    pub size: u32,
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
    place: i64,
    own_seat: i16,
    waited_ms: i64,
    #[sqlx(flatten)]
    end: EntryRow<'r>,
}

impl Store {
    /// Puts each player in a queue, replacing any ticket that they had, and returns how long each has
    /// waited. That is `None` if a later attempt of the same client came first, or if the player is
    /// banned or erased. A player keeps their place only in the same queue and party, so that nobody
    /// can come late to a party and displace one of its members.
    pub async fn enqueue(
        &self,
        tickets: &[(TicketHandle, &NewTicket)],
    ) -> Result<Vec<Option<i64>>, StoreError> {
        let query = sqlx::query_as(
            "INSERT INTO tickets AS t (player_id, id, instance_id, attempt, holder, queue, queued_at,
                                       returned, rtt_ms, network, country, continent, build, seat,
                                       party, party_size)
             SELECT player_id, n.id, instance_id, attempt, holder, queue,
                    carom_now_ms() - coalesce(returned_after_ms, 0), returned_after_ms IS NOT NULL,
                    rtt_ms, network, country, continent, build, seat, party, party_size
             FROM unnest($1::uuid[], $2::uuid[], $3::bigint[], $4::bigint[], $5::uuid[], $6::text[], $7::bigint[],
                         $8::integer[], $9::bigint[], $10::bytea[], $11::bytea[], $12::bigint[], $13::bytea[],
                         $14::text[], $15::smallint[])
                 AS n (player_id, id, instance_id, attempt, holder, queue, returned_after_ms,
                       rtt_ms, network, country, continent, build, seat, party, party_size)
             JOIN players p ON p.id = player_id AND banned_until <= carom_now_ms()
             ORDER BY player_id FOR KEY SHARE OF p
             ON CONFLICT (player_id) DO UPDATE
             SET id = excluded.id, instance_id = excluded.instance_id, attempt = excluded.attempt,
                 holder = excluded.holder, touched_at = carom_now_ms(),
                 queued_at = CASE WHEN (t.queue, t.party, t.party_size)
                                      IS NOT DISTINCT FROM (excluded.queue, excluded.party, excluded.party_size)
                                  THEN t.queued_at ELSE excluded.queued_at END,
                 returned = excluded.returned OR (t.queue = excluded.queue AND t.returned) IS TRUE,
                 queue = excluded.queue, rtt_ms = excluded.rtt_ms, network = excluded.network,
                 country = excluded.country, continent = excluded.continent, build = excluded.build,
                 seat = excluded.seat, party = excluded.party, party_size = excluded.party_size
             WHERE t.instance_id <> excluded.instance_id OR t.attempt <= excluded.attempt
             RETURNING id, carom_now_ms() - queued_at",
        )
        .bind(column(tickets, |(handle, _)| handle.player_id))
        .bind(column(tickets, |(handle, _)| handle.ticket_id))
        .bind(column(tickets, |(handle, _)| handle.instance_id.cast_signed()))
        .bind(column(tickets, |(handle, _)| i64::from(handle.attempt)))
        .bind(column(tickets, |(_, new)| new.node_id))
        .bind(column(tickets, |(_, new)| new.queue.as_str()))
        .bind(column(tickets, |(_, new)| new.returned_after_ms))
        .bind(column(tickets, |(_, new)| new.rtt_ms.cast_signed()))
        .bind(column(tickets, |(_, new)| new.place.network.map(i64::from)))
        .bind(column(tickets, |(_, new)| new.place.country))
        .bind(column(tickets, |(_, new)| new.place.continent))
        .bind(column(tickets, |(_, new)| i64::from(new.build)))
        .bind(column(tickets, |(_, new)| &new.seat[..]))
        .bind(column(tickets, |(_, new)| new.party.as_ref().map(|party| party.code.as_str())))
        .bind(column(tickets, |(_, new)| new.party.as_ref().map(|party| party.size as i16)));
        let waits_ms: HashMap<Uuid, i64> =
            timed(query.fetch_all(&self.pool)).await?.into_iter().collect();
        Ok(column(tickets, |(handle, _)| waits_ms.get(&handle.ticket_id).copied()))
    }

    /// Gives up the place that each of these clients holds through any of its sockets. Ask for the
    /// tickets' statuses afterwards, since pairing may have come first.
    pub async fn leave_queues(&self, handles: &[TicketHandle]) -> Result<(), StoreError> {
        let query = sqlx::query(
            "INSERT INTO tickets AS t (player_id, id, instance_id, attempt)
             SELECT n.*
             FROM unnest($1::uuid[], $2::uuid[], $3::bigint[], $4::bigint[]) AS n (player_id)
             JOIN players p ON p.id = player_id
             ORDER BY player_id FOR KEY SHARE OF p
             ON CONFLICT (player_id) DO UPDATE
             SET id = excluded.id, instance_id = excluded.instance_id,
                 attempt = greatest(excluded.attempt, CASE WHEN t.instance_id = excluded.instance_id THEN t.attempt END),
                 holder = NULL, touched_at = carom_now_ms(), queue = NULL, queued_at = NULL, returned = NULL,
                 rtt_ms = NULL, network = NULL, country = NULL, continent = NULL, build = NULL, seat = NULL,
                 party = NULL, party_size = NULL
             WHERE t.instance_id = excluded.instance_id OR t.holder IS NULL",
        )
        .bind(column(handles, |handle| handle.player_id))
        .bind(column(handles, |handle| handle.ticket_id))
        .bind(column(handles, |handle| handle.instance_id.cast_signed()))
        .bind(column(handles, |handle| i64::from(handle.attempt)));
        timed(query.execute(&self.pool)).await.map(drop)
    }

    /// Takes tickets out of pairing, and keeps their places for a reconnect. Each is given by its
    /// player's id and its own.
    pub async fn park_tickets(&self, tickets: &[(Uuid, Uuid)]) -> Result<(), StoreError> {
        let query = sqlx::query(
            "UPDATE tickets SET holder = NULL, touched_at = carom_now_ms()
             WHERE player_id = ANY (ARRAY (
                 SELECT player_id FROM tickets
                 WHERE player_id = ANY ($1) AND (id IN (SELECT unnest($2::uuid[]))) IS TRUE AND holder IS NOT NULL
                 ORDER BY player_id FOR UPDATE))",
        )
        .bind(column(tickets, |ids| ids.0))
        .bind(column(tickets, |ids| ids.1));
        timed(query.execute(&self.pool)).await.map(drop)
    }

    /// Parks every ticket that a stopping node holds.
    pub async fn park_tickets_of(&self, node_id: Uuid) -> Result<(), StoreError> {
        let query = sqlx::query(
            "UPDATE tickets SET holder = NULL, touched_at = carom_now_ms()
             WHERE player_id = ANY (ARRAY (
                 SELECT player_id FROM tickets WHERE holder = $1 ORDER BY player_id FOR UPDATE))",
        );
        timed(query.bind(node_id).execute(&self.pool)).await.map(drop)
    }

    /// Gives each ticket its new round trip, in milliseconds.
    pub async fn set_ticket_rtts(&self, rtts: &[(TicketHandle, u32)]) -> Result<(), StoreError> {
        let query = sqlx::query(
            "UPDATE tickets SET rtt_ms = ($3::integer[])[array_position($2, id)]
             WHERE player_id = ANY (ARRAY (
                 SELECT player_id FROM tickets WHERE player_id = ANY ($1) AND id = ANY ($2)
                 ORDER BY player_id FOR UPDATE))
                 AND id = ANY ($2)",
        )
        .bind(column(rtts, |(handle, _)| handle.player_id))
        .bind(column(rtts, |(handle, _)| handle.ticket_id))
        .bind(column(rtts, |(_, rtt_ms)| rtt_ms.cast_signed()));
        timed(query.execute(&self.pool)).await.map(drop)
    }

    pub async fn ticket_statuses(
        &self,
        handles: &[TicketHandle],
    ) -> Result<Vec<TicketStatus>, StoreError> {
        let query = sqlx::query_as(
            "SELECT (SELECT match_id FROM match_seats WHERE player_id = p.id AND live) AS live_match,
                    (SELECT id FROM tickets WHERE player_id = p.id AND holder IS NOT NULL) AS held_ticket
             FROM unnest($1::uuid[]) WITH ORDINALITY AS p (id, place) ORDER BY place",
        )
        .bind(column(handles, |handle| handle.player_id));
        let rows: Vec<StatusRow> = timed(query.fetch_all(&self.pool)).await?;
        let status =
            |(row, handle): (StatusRow, &TicketHandle)| match (row.live_match, row.held_ticket) {
                (Some(match_id), _) => TicketStatus::Seated(match_id),
                (None, Some(id)) if id == handle.ticket_id => TicketStatus::Held,
                (None, Some(_)) => TicketStatus::Replaced,
                (None, None) => TicketStatus::Dropped,
            };
        Ok(rows.into_iter().zip(handles).map(status).collect())
    }

    /// For each of these players, how many members their party still lacks. That is 0 for a player
    /// who waits alone, or not at all. As in pairing, those who gave a code first are its party, and
    /// any more begin another.
    pub async fn missing_members(&self, player_ids: &[Uuid]) -> Result<Vec<u32>, StoreError> {
        let query = sqlx::query_scalar(
            "SELECT coalesce(greatest(0, (ahead / own.party_size + 1) * own.party_size - waiting), 0)
             FROM unnest($1::uuid[]) WITH ORDINALITY AS p (id, place)
             LEFT JOIN tickets own ON own.player_id = p.id AND own.holder IS NOT NULL, LATERAL (
                 SELECT count(*) AS waiting,
                        count(*) FILTER (WHERE (t.queued_at, t.player_id) < (own.queued_at, own.player_id)) AS ahead
                 FROM tickets t JOIN nodes n ON n.id = t.holder AND n.lease_until > now()
                 WHERE t.party = own.party AND t.party_size = own.party_size AND t.queue = own.queue
             ) members
             ORDER BY place",
        );
        let missing: Vec<i64> = timed(query.bind(player_ids).fetch_all(&self.pool)).await?;
        Ok(column(&missing, |&missing| missing as u32))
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

    /// For each player and queue: the player's last match, if it came from that queue and a no-show
    /// voided it within `within_ms`.
    pub async fn recent_no_shows(
        &self,
        players: &[(Uuid, String)],
        within_ms: i64,
    ) -> Result<Vec<Option<NoShowMatch>>, StoreError> {
        let query = sqlx::query(
            "SELECT place, found.*
             FROM unnest($1::uuid[], $2::text[]) WITH ORDINALITY AS p (id, queue, place), LATERAL (
                 SELECT l.*, s.seat AS own_seat, coalesce(s.waited_ms, 0) AS waited_ms
                 FROM (SELECT * FROM match_seats WHERE player_id = p.id ORDER BY match_id DESC LIMIT 1) s
                 JOIN matches m ON m.id = s.match_id
                 JOIN match_log l ON l.match_id = m.id AND l.seq = m.head
                 WHERE m.queue = p.queue AND m.end_reason = 'no_show' AND m.ended_at > carom_now_ms() - $3
                 LIMIT 1
             ) found",
        )
        .bind(column(players, |(player_id, _)| *player_id))
        .bind(column(players, |(_, queue)| queue.as_str()))
        .bind(within_ms)
        .try_map(|row: PgRow| {
            let NoShowRow { place, own_seat, waited_ms, end } = NoShowRow::from_row(&row)?;
            let seat = own_seat.unsigned_abs().into();
            Ok((place as usize - 1, NoShowMatch { seat, waited_ms, end: end.into() }))
        });
        let mut found = vec![None; players.len()];
        for (index, no_show) in timed(query.fetch_all(&self.pool)).await? {
            found[index] = Some(no_show);
        }
        Ok(found)
    }
}
