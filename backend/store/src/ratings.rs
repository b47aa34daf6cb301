//! Players' standings in each queue: changing them once for each match, and reading them.

use std::collections::HashMap;

use carom_log::Entry;
use carom_matchmaker::{Rating, SeatStanding, Standing};
use sqlx::{AssertSqlSafe, FromRow, PgConnection, Row, postgres::PgRow};
use uuid::Uuid;

use crate::{
    Store, StoreError, UnsettledMatch,
    connect::timed,
    limits::RATING_LOCK_TIMEOUT_MS,
    rows::{column, read_joined_entry},
};

/// A standing, with the player and the queue that it belongs to.
#[derive(Clone, Debug, PartialEq, FromRow)]
pub struct PlayerStanding {
    pub player_id: Uuid,
    pub name: String,
    pub queue: String,
    #[sqlx(flatten, try_from = "StandingRow")]
    pub standing: Standing,
    /// Postgres's time when this was read, in Unix milliseconds.
    pub read_at: i64,
}

/// The two ends of a match's log.
#[derive(Clone, Debug)]
pub struct LogEnds {
    /// The payload of its start entry.
    pub start: Vec<u8>,
    pub last: Entry,
    /// If the match was abandoned: the `seq` of each of its departure entries, in order.
    pub departure_seqs: Vec<i64>,
}

/// What a match did to one seat's rating.
#[derive(Clone, Copy, Debug, PartialEq, FromRow)]
pub struct RatingChange {
    pub seat: i16,
    #[sqlx(rename = "rating_before")]
    pub before: f64,
    #[sqlx(rename = "rating_after")]
    pub after: f64,
}

/// A row of `ratings` with its time, and without its key.
#[derive(FromRow)]
struct StandingRow {
    rating: f64,
    deviation: f64,
    volatility: f64,
    rated_at: Option<i64>,
    matches: i32,
    completed: i32,
    abandoned: i32,
    past_rtt_ms: Option<i32>,
}

impl From<StandingRow> for Standing {
    fn from(row: StandingRow) -> Self {
        Self {
            rating: Rating {
                rating: row.rating,
                deviation: row.deviation,
                volatility: row.volatility,
            },
            rated_at: row.rated_at,
            matches: row.matches,
            completed: row.completed,
            abandoned: row.abandoned,
            past_rtt_ms: row.past_rtt_ms,
        }
    }
}

/// A row of `match_seats`, with its player's standing in the match's queue.
#[derive(FromRow)]
struct SeatStandingRow {
    match_id: Uuid,
    player_id: Uuid,
    seat: i16,
    rtt_ms: Option<i32>,
    #[sqlx(flatten, try_from = "StandingRow")]
    standing: Standing,
}

/// Standings by player and queue.
type Standings<'q> = HashMap<(Uuid, &'q str), Standing>;

impl Store {
    /// Settles each of these matches that is not settled already, in their order, and all or none.
    ///
    /// `change` alters the standings of one match's players. It gets the match's id, the ends of its
    /// log, and the players in the order of their seats, without bots and erased players.
    pub async fn settle_matches(
        &self,
        jobs: &[UnsettledMatch],
        mut change: impl FnMut(Uuid, Option<&LogEnds>, &mut [SeatStanding]),
    ) -> Result<(), StoreError> {
        timed(async {
            let begin = format!("BEGIN; SET LOCAL lock_timeout = {RATING_LOCK_TIMEOUT_MS}");
            let mut transaction = self.pool.begin_with(AssertSqlSafe(begin)).await?;
            let logs = claim_jobs(&mut transaction, jobs).await?;
            let jobs: Vec<_> = jobs.iter().filter(|job| logs.contains_key(&job.match_id)).collect();
            if jobs.is_empty() {
                return transaction.commit().await;
            }
            let mut seats_of = lock_standings(&mut transaction, &jobs).await?;
            let (mut standings, mut changes) = (Standings::new(), Vec::new());
            for UnsettledMatch { match_id, queue, .. } in jobs {
                let rows = seats_of.remove(match_id).unwrap_or_default();
                // A player may have been in an earlier match of the batch.
                let before = column(&rows, |row| SeatStanding {
                    seat: row.seat.unsigned_abs().into(),
                    rtt_ms: row.rtt_ms,
                    standing: *standings.get(&(row.player_id, queue)).unwrap_or(&row.standing),
                });
                let mut after = before.clone();
                change(*match_id, logs[match_id].as_ref(), &mut after);
                for ((row, before), after) in rows.iter().zip(before).zip(after) {
                    standings.insert((row.player_id, queue), after.standing);
                    if after.standing.matches > before.standing.matches {
                        let [before, after] = [before, after].map(|it| it.standing.rating.rating);
                        changes.push((*match_id, RatingChange { seat: row.seat, before, after }));
                    }
                }
            }
            write_standings(&mut transaction, standings, &changes).await?;
            transaction.commit().await
        })
        .await
    }

    /// These players' standings in the queues where they have a rated match.
    pub async fn ratings_of(&self, player_ids: &[Uuid]) -> Result<Vec<PlayerStanding>, StoreError> {
        let query = sqlx::query_as(
            "SELECT r.*, p.name, rated_at, carom_now_ms() AS read_at
             FROM ratings r LEFT JOIN rating_times USING (player_id, queue) JOIN players p ON p.id = r.player_id
             WHERE player_id = ANY ($1) AND matches > 0 ORDER BY queue",
        );
        timed(query.bind(player_ids).fetch_all(&self.confirmed)).await
    }

    /// The best players who rank below the given rating and player id, leaving out banned players.
    pub async fn leaderboard(
        &self,
        queue: &str,
        below: Option<(f64, Uuid)>,
        limit: u32,
    ) -> Result<Vec<PlayerStanding>, StoreError> {
        let (rating, player_id) = below.unwrap_or((f64::INFINITY, Uuid::max()));
        let query = sqlx::query_as(
            "SELECT r.*, p.name, rated_at, carom_now_ms() AS read_at
             FROM ratings r LEFT JOIN rating_times USING (player_id, queue) JOIN players p ON p.id = r.player_id
             WHERE queue = $1 AND matches > 0 AND (rating, player_id) < ($2, $3)
                 AND banned_until <= carom_now_ms()
             ORDER BY rating DESC, player_id DESC LIMIT $4",
        );
        let query = query.bind(queue).bind(rating).bind(player_id).bind(i64::from(limit));
        timed(query.fetch_all(&self.confirmed)).await
    }

    /// Each rated seat of a match, with its rating before and after.
    pub async fn rating_changes_of(&self, match_id: Uuid) -> Result<Vec<RatingChange>, StoreError> {
        let query = sqlx::query_as(
            "SELECT seat, rating_before, rating_after FROM match_seats
             WHERE match_id = $1 AND rating_after IS NOT NULL",
        );
        timed(query.bind(match_id).fetch_all(&self.confirmed)).await
    }
}

/// Marks as settled the jobs that no other node has taken, and gives the ends of their logs.
async fn claim_jobs(
    connection: &mut PgConnection,
    jobs: &[UnsettledMatch],
) -> sqlx::Result<HashMap<Uuid, Option<LogEnds>>> {
    let claimed = sqlx::query(
        "WITH claimed AS (
             UPDATE match_jobs SET settled = true, attempts = 0 WHERE match_id = ANY (ARRAY (
                 SELECT match_id FROM match_jobs WHERE match_id = ANY ($1) AND NOT settled FOR UPDATE SKIP LOCKED))
             RETURNING match_id AS id
         )
         SELECT id, l.*, (SELECT payload FROM match_log WHERE match_id = id AND seq = 1) AS start,
                ARRAY (SELECT seq FROM match_log
                       WHERE match_id = id AND kind = 'departure'
                           AND (SELECT end_reason FROM matches m WHERE m.id = claimed.id) = 'abandoned'
                       ORDER BY seq) AS departure_seqs
         FROM claimed
         LEFT JOIN LATERAL (SELECT * FROM match_log WHERE match_id = id ORDER BY seq DESC LIMIT 1) l ON true",
    )
    .bind(column(jobs, |job| job.match_id))
    .try_map(|row: PgRow| {
        let start: Option<Vec<u8>> = row.try_get("start")?;
        let departure_seqs = row.try_get("departure_seqs")?;
        let ends = start.zip(read_joined_entry(&row)?);
        let log = ends.map(|(start, last)| LogEnds { start, last, departure_seqs });
        Ok((row.try_get("id")?, log))
    });
    Ok(claimed.fetch_all(connection).await?.into_iter().collect())
}

/// The seats of each match, in order. Standings are locked in the order of their players, so that two
/// transactions cannot deadlock.
async fn lock_standings(
    connection: &mut PgConnection,
    jobs: &[&UnsettledMatch],
) -> sqlx::Result<HashMap<Uuid, Vec<SeatStandingRow>>> {
    let Rating { rating, deviation, volatility } = Rating::default();
    let query = sqlx::query_as(
        "WITH seats AS (
             SELECT s.match_id, s.seat, s.player_id, s.rtt_ms, j.queue
             FROM unnest($1::uuid[], $2::text[]) AS j (match_id, queue) JOIN match_seats s USING (match_id)
         ), locked AS (
             INSERT INTO ratings AS r (player_id, queue, rating, deviation, volatility)
             SELECT id, queue, $3, $4, $5
             FROM (SELECT DISTINCT player_id, queue FROM seats) s JOIN players p ON p.id = s.player_id
             ORDER BY id, queue FOR KEY SHARE OF p
             ON CONFLICT (player_id, queue) DO UPDATE SET matches = r.matches
             RETURNING *
         )
         SELECT * FROM seats JOIN locked USING (player_id, queue) LEFT JOIN rating_times USING (player_id, queue)
         ORDER BY seat",
    )
    .bind(column(jobs, |job| job.match_id))
    .bind(column(jobs, |job| job.queue.as_str()))
    .bind(rating)
    .bind(deviation)
    .bind(volatility);
    let rows: Vec<SeatStandingRow> = query.fetch_all(connection).await?;
    let mut seats_of: HashMap<Uuid, Vec<SeatStandingRow>> = HashMap::new();
    for row in rows {
        seats_of.entry(row.match_id).or_default().push(row);
    }
    Ok(seats_of)
}

/// Release 0.1.0 rates a match without noting when, so until the upgrade no time is kept.
async fn write_standings(
    connection: &mut PgConnection,
    standings: Standings<'_>,
    changes: &[(Uuid, RatingChange)],
) -> sqlx::Result<()> {
    let (keys, standings): (Vec<_>, Vec<_>) = standings.into_iter().unzip();
    sqlx::query(
        "WITH noted AS (
             UPDATE match_seats s SET rating_before = c.before, rating_after = c.after
             FROM unnest($1::uuid[], $2::smallint[], $3::float8[], $4::float8[]) AS c (match_id, seat, before, after)
             WHERE s.match_id = c.match_id AND s.seat = c.seat
         ), timed AS (
             INSERT INTO rating_times AS t (player_id, queue, rated_at)
             SELECT * FROM unnest($5::uuid[], $6::text[], $14::bigint[]) AS n (player_id, queue, rated_at)
             WHERE rated_at IS NOT NULL AND (SELECT engine_version >= 2 FROM database_version)
             ON CONFLICT (player_id, queue) DO UPDATE SET rated_at = greatest(t.rated_at, excluded.rated_at)
         )
         UPDATE ratings r
         SET rating = n.rating, deviation = n.deviation, volatility = n.volatility, matches = n.matches,
             completed = n.completed, abandoned = n.abandoned, past_rtt_ms = n.past_rtt_ms
         FROM unnest($5::uuid[], $6::text[], $7::float8[], $8::float8[], $9::float8[], $10::integer[],
                     $11::integer[], $12::integer[], $13::integer[])
             AS n (player_id, queue, rating, deviation, volatility, matches, completed, abandoned, past_rtt_ms)
         WHERE r.player_id = n.player_id AND r.queue = n.queue",
    )
    .bind(column(changes, |(match_id, _)| *match_id))
    .bind(column(changes, |(_, change)| change.seat))
    .bind(column(changes, |(_, change)| change.before))
    .bind(column(changes, |(_, change)| change.after))
    .bind(column(&keys, |(player_id, _)| *player_id))
    .bind(column(&keys, |(_, queue)| *queue))
    .bind(column(&standings, |standing| standing.rating.rating))
    .bind(column(&standings, |standing| standing.rating.deviation))
    .bind(column(&standings, |standing| standing.rating.volatility))
    .bind(column(&standings, |standing| standing.matches))
    .bind(column(&standings, |standing| standing.completed))
    .bind(column(&standings, |standing| standing.abandoned))
    .bind(column(&standings, |standing| standing.past_rtt_ms))
    .bind(column(&standings, |standing| standing.rated_at))
    .execute(connection)
    .await
    .map(drop)
}
