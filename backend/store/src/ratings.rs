//! Players' standings in each queue: changing them once for each match, and reading them.

use carom_matchmaker::{Rating, SeatStanding, Standing};
use sqlx::{FromRow, PgConnection};
use uuid::Uuid;

use crate::{Store, StoreError, connect::timed, limits::RATING_LOCK_TIMEOUT_MS};

/// A standing, with the player and the queue that it belongs to.
#[derive(Clone, Debug, PartialEq, FromRow)]
pub struct PlayerStanding {
    pub player_id: Uuid,
    pub name: String,
    pub queue: String,
    #[sqlx(flatten, try_from = "StandingRow")]
    pub standing: Standing,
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

/// A row of `ratings`, without its key.
#[derive(FromRow)]
struct StandingRow {
    rating: f64,
    deviation: f64,
    volatility: f64,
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
    player_id: Uuid,
    seat: i16,
    rtt_ms: Option<i32>,
    #[sqlx(flatten, try_from = "StandingRow")]
    standing: Standing,
}

impl From<&SeatStandingRow> for SeatStanding {
    fn from(row: &SeatStandingRow) -> Self {
        Self { seat: row.seat.unsigned_abs().into(), rtt_ms: row.rtt_ms, standing: row.standing }
    }
}

impl Store {
    /// Lets `change` alter the standings of a match's players, unless the match is settled already.
    /// `change` gets the players in the order of their seats, without bots and erased players.
    pub async fn settle_match(
        &self,
        match_id: Uuid,
        queue: &str,
        change: impl FnOnce(&mut [SeatStanding]),
    ) -> Result<(), StoreError> {
        timed(async {
            let mut transaction = self.pool.begin().await?;
            let claim = sqlx::query(
                "UPDATE match_jobs SET settled = true, attempts = 0 WHERE match_id = (
                     SELECT match_id FROM match_jobs WHERE match_id = $1 AND NOT settled FOR UPDATE SKIP LOCKED)
                 RETURNING set_config('lock_timeout', $2::text, true)",
            );
            let claim = claim.bind(match_id).bind(RATING_LOCK_TIMEOUT_MS.to_string());
            if claim.fetch_optional(&mut *transaction).await?.is_some() {
                let before = lock_standings(&mut transaction, match_id, queue).await?;
                let mut after: Vec<SeatStanding> = before.iter().map(SeatStanding::from).collect();
                change(&mut after);
                for (before, after) in before.into_iter().zip(after) {
                    let change = [before.standing, after.standing];
                    write_standing(&mut transaction, match_id, queue, before.player_id, change).await?;
                }
            }
            transaction.commit().await
        })
        .await
    }

    /// These players' standings in the queues where they have a rated match.
    pub async fn ratings_of(&self, player_ids: &[Uuid]) -> Result<Vec<PlayerStanding>, StoreError> {
        let query = sqlx::query_as(
            "SELECT r.*, p.name FROM ratings r JOIN players p ON p.id = r.player_id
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
            "SELECT r.*, p.name FROM ratings r JOIN players p ON p.id = r.player_id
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

async fn lock_standings(
    connection: &mut PgConnection,
    match_id: Uuid,
    queue: &str,
) -> sqlx::Result<Vec<SeatStandingRow>> {
    let Rating { rating, deviation, volatility } = Rating::default();
    sqlx::query_as(
        "WITH locked AS (
             INSERT INTO ratings AS r (player_id, queue, rating, deviation, volatility)
             SELECT id, $2, $3, $4, $5 FROM players
             WHERE id IN (SELECT player_id FROM match_seats WHERE match_id = $1)
             ORDER BY id FOR KEY SHARE -- in order, so that two matches of one pair cannot deadlock
             ON CONFLICT (player_id, queue) DO UPDATE SET matches = r.matches
             RETURNING *
         )
         SELECT l.*, s.seat, s.rtt_ms FROM locked l
         JOIN match_seats s ON s.match_id = $1 AND s.player_id = l.player_id ORDER BY s.seat",
    )
    .bind(match_id)
    .bind(queue)
    .bind(rating)
    .bind(deviation)
    .bind(volatility)
    .fetch_all(connection)
    .await
}

async fn write_standing(
    connection: &mut PgConnection,
    match_id: Uuid,
    queue: &str,
    player_id: Uuid,
    [before, after]: [Standing; 2],
) -> sqlx::Result<()> {
    sqlx::query(
        "WITH noted AS (
             UPDATE match_seats SET rating_before = $4, rating_after = $5
             WHERE match_id = $1 AND player_id = $3 AND $4 IS NOT NULL
         )
         UPDATE ratings SET rating = $5, deviation = $6, volatility = $7, matches = $8, completed = $9,
                            abandoned = $10, past_rtt_ms = $11
         WHERE queue = $2 AND player_id = $3",
    )
    .bind(match_id)
    .bind(queue)
    .bind(player_id)
    .bind((after.matches > before.matches).then_some(before.rating.rating))
    .bind(after.rating.rating)
    .bind(after.rating.deviation)
    .bind(after.rating.volatility)
    .bind(after.matches)
    .bind(after.completed)
    .bind(after.abandoned)
    .bind(after.past_rtt_ms)
    .execute(connection)
    .await
    .map(drop)
}
