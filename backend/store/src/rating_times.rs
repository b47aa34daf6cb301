//! Dating the ratings from before `carom upgrade`, so that a dormant player's deviation grows.

use uuid::Uuid;

use crate::{
    Store, StoreError,
    connect::timed,
    limits::{MATCHES_SEARCHED_FOR_A_RATING, RATINGS_DATED_PER_BATCH},
};

/// It gives the last key of its page, and how many ratings it has dated. It locks them in the order
/// that rating a match does, so the two cannot deadlock.
const DATE_PAGE: &str = "
    WITH page AS (
        SELECT player_id, queue FROM ratings WHERE (player_id, queue) > ($1, $2)
        ORDER BY player_id, queue LIMIT $3
    ), undated AS (
        SELECT player_id, queue FROM page JOIN ratings r USING (player_id, queue)
        WHERE matches > 0
            AND NOT EXISTS (SELECT FROM rating_times t WHERE t.player_id = r.player_id AND t.queue = r.queue)
        ORDER BY player_id, queue FOR NO KEY UPDATE OF r
    ), dated AS (
        INSERT INTO rating_times (player_id, queue, rated_at)
        SELECT player_id, queue, coalesce((
            SELECT m.ended_at
            FROM (SELECT match_id, rating_after FROM match_seats s WHERE s.player_id = u.player_id
                  ORDER BY match_id DESC LIMIT $4) AS latest
            JOIN matches m ON m.id = latest.match_id
            WHERE rating_after IS NOT NULL AND m.queue = u.queue
            ORDER BY latest.match_id DESC LIMIT 1
        ), carom_now_ms())
        FROM undated u
        ON CONFLICT DO NOTHING
        RETURNING player_id
    )
    SELECT player_id, queue, (SELECT count(*) FROM dated) FROM page
    ORDER BY player_id DESC, queue DESC LIMIT 1";

impl Store {
    /// Gives each rating that has no time the end of its player's last rated match in that queue, or
    /// the present if that match is not found, and says how many there were. The database must have
    /// been upgraded. Each batch is a statement of its own, so it can be stopped and run again.
    pub async fn date_ratings(&self) -> Result<u64, StoreError> {
        let (mut after, mut total) = ((Uuid::nil(), String::new()), 0);
        loop {
            let query = sqlx::query_as::<_, (Uuid, String, i64)>(DATE_PAGE)
                .bind(after.0)
                .bind(after.1)
                .bind(RATINGS_DATED_PER_BATCH)
                .bind(MATCHES_SEARCHED_FOR_A_RATING);
            let Some((player_id, queue, dated)) = timed(query.fetch_optional(&self.pool)).await?
            else {
                return Ok(total);
            };
            after = (player_id, queue);
            total += dated.unsigned_abs();
        }
    }
}
