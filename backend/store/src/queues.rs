//! A whole queue, from the side of the node that pairs it.

use std::collections::HashMap;

use carom_matchmaker::{History, Party, Place, Ticket};
use sqlx::FromRow;
use uuid::Uuid;

use crate::{Store, StoreError, connect::timed};

/// What a ticket's player brings to a match.
#[derive(Clone, Debug, FromRow)]
pub struct Entrant {
    #[sqlx(rename = "id")]
    pub ticket_id: Uuid,
    pub player_id: Uuid,
    #[sqlx(try_from = "i64")]
    pub build: u32,
    /// A `NewSeat`, encoded.
    pub seat: Vec<u8>,
}

/// How many players wait in a queue, for how long, and on what links.
#[derive(Clone, Debug, Default, PartialEq, Eq, FromRow)]
pub struct QueueLoad {
    pub queue: String,
    pub waiting: i64,
    pub longest_wait_ms: i64,
    pub median_rtt_ms: i32,
}

/// A ticket that the matchmaker may pair.
#[derive(Clone, Debug)]
pub struct PairableTicket {
    pub ticket_id: Uuid,
    pub ticket: Ticket,
}

/// A row of `tickets` or `slow_tickets`, joined with `ratings`, whose columns are null for a player
/// who is new to the queue.
#[derive(FromRow)]
pub(crate) struct TicketRow {
    id: Uuid,
    player_id: Uuid,
    queued_at: i64,
    returned: bool,
    rtt_ms: Option<i32>,
    network: Option<i64>,
    country: Option<[u8; 2]>,
    continent: Option<[u8; 2]>,
    party: Option<String>,
    party_size: Option<i16>,
    rating: Option<f64>,
    completed: Option<i32>,
    abandoned: Option<i32>,
    past_rtt_ms: Option<i32>,
}

impl PairableTicket {
    pub(crate) fn all_of(rows: Vec<TicketRow>) -> Vec<Self> {
        let mut codes = HashMap::new();
        rows.into_iter().map(|row| Self::new(row, &mut codes)).collect()
    }

    /// `codes` numbers the parties' codes that the pass has met so far.
    fn new(row: TicketRow, codes: &mut HashMap<String, u32>) -> Self {
        let party = row.party.zip(row.party_size).map(|(code, size)| {
            let next = codes.len() as u32;
            Party { code: *codes.entry(code).or_insert(next), size: size.unsigned_abs().into() }
        });
        let ticket = Ticket {
            player: row.player_id.as_u128(),
            queued_at: row.queued_at,
            rtt_ms: row.rtt_ms.map_or(0, i32::unsigned_abs),
            place: Place {
                network: row.network.map(|asn| asn as u32),
                country: row.country,
                continent: row.continent,
            },
            history: History {
                rating: row.rating.unwrap_or(History::default().rating),
                completed: row.completed.map_or(0, i32::unsigned_abs),
                abandoned: row.abandoned.map_or(0, i32::unsigned_abs),
                past_rtt_ms: row.past_rtt_ms.map(i32::unsigned_abs),
            },
            returned: row.returned,
            party,
        };
        Self { ticket_id: row.id, ticket }
    }
}

impl Store {
    /// Begins a pairing pass: makes this node the only one that pairs the queue for `for_ms`, and
    /// returns Postgres's time, or `None` if another pass is under way. The right is a row and not
    /// a lock, so a node that freezes holds up the queue only until that time is over.
    pub async fn begin_pass(
        &self,
        queue: &str,
        node_id: Uuid,
        for_ms: i64,
    ) -> Result<Option<i64>, StoreError> {
        let query = sqlx::query_scalar(
            "INSERT INTO queue_passes AS p (queue, node_id, until) VALUES ($1, $2, carom_now_ms() + $3)
             ON CONFLICT (queue) DO UPDATE SET node_id = $2, until = excluded.until
             WHERE p.until <= carom_now_ms()
             RETURNING carom_now_ms()",
        );
        timed(query.bind(queue).bind(node_id).bind(for_ms).fetch_optional(&self.pool)).await
    }

    /// Ends this node's pairing pass. Any node may begin the next one after `rest_ms`.
    pub async fn end_pass(
        &self,
        queue: &str,
        node_id: Uuid,
        rest_ms: i64,
    ) -> Result<(), StoreError> {
        let query = sqlx::query(
            "UPDATE queue_passes SET until = carom_now_ms() + $3 WHERE queue = $1 AND node_id = $2",
        );
        timed(query.bind(queue).bind(node_id).bind(rest_ms).execute(&self.pool)).await.map(drop)
    }

    /// The tickets whose node is alive and whose player is in no live match, from the front of the
    /// queue.
    pub async fn pairable_tickets(
        &self,
        queue: &str,
        limit: u32,
    ) -> Result<Vec<PairableTicket>, StoreError> {
        let query = sqlx::query_as::<_, TicketRow>(
            "SELECT t.id, t.player_id, queued_at, returned, rtt_ms, network, country, continent,
                    party, party_size, rating, completed, abandoned, past_rtt_ms
             FROM tickets t
             JOIN nodes n ON n.id = t.holder AND n.lease_until > now()
             LEFT JOIN ratings r USING (player_id, queue)
             WHERE t.queue = $1
                 AND NOT EXISTS (SELECT FROM match_seats s WHERE s.player_id = t.player_id AND live)
             ORDER BY returned DESC, queued_at LIMIT $2",
        );
        let rows = timed(query.bind(queue).bind(i64::from(limit)).fetch_all(&self.pool)).await?;
        Ok(PairableTicket::all_of(rows))
    }

    /// The entrant of each of these players whose ticket a node still holds.
    pub async fn entrants(&self, player_ids: &[Uuid]) -> Result<Vec<Entrant>, StoreError> {
        let query = sqlx::query_as(
            "SELECT id, player_id, build, seat FROM tickets
             WHERE player_id = ANY ($1) AND holder IS NOT NULL",
        );
        timed(query.bind(player_ids).fetch_all(&self.pool)).await
    }

    /// The queues in which somebody waits.
    pub async fn queue_loads(&self) -> Result<Vec<QueueLoad>, StoreError> {
        let query = sqlx::query_as(
            "SELECT queue, count(*) AS waiting, carom_now_ms() - min(queued_at) AS longest_wait_ms,
                    percentile_disc(0.5) WITHIN GROUP (ORDER BY rtt_ms) AS median_rtt_ms
             FROM tickets t JOIN nodes n ON n.id = t.holder AND n.lease_until > now()
             GROUP BY queue",
        );
        timed(query.fetch_all(&self.pool)).await
    }
}
