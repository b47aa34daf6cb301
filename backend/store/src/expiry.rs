//! Removing expired rows. Any node may do it, and none waits for another.

use uuid::Uuid;

use crate::{
    Store, StoreError,
    connect::timed,
    limits::{EXPIRED_ROWS_PER_CALL, PLACE_KEPT_MS, UNSENT_JOB_KEPT},
};

const EXPIRE: &str = "
    WITH tickets AS (
        DELETE FROM tickets WHERE player_id = ANY (ARRAY (
            SELECT player_id FROM tickets t
            WHERE touched_at < carom_now_ms() - $2 AND NOT EXISTS (
                SELECT FROM nodes WHERE id = t.holder AND lease_until > now() - $2 * interval '1 ms')
            LIMIT $1 FOR UPDATE SKIP LOCKED))
    ), invitations AS (
        DELETE FROM invitations WHERE player_id = ANY (ARRAY (
            SELECT player_id FROM invitations WHERE expires_at < carom_now_ms()
            LIMIT $1 FOR UPDATE SKIP LOCKED))
    ), slow_tickets AS (
        DELETE FROM slow_tickets WHERE (player_id, queue) IN (
            SELECT player_id, queue FROM slow_tickets WHERE expires_at < carom_now_ms()
            LIMIT $1 FOR UPDATE SKIP LOCKED)
    ), slow_invitations AS (
        DELETE FROM slow_invitations WHERE code = ANY (ARRAY (
            SELECT code FROM slow_invitations WHERE expires_at < carom_now_ms()
            LIMIT $1 FOR UPDATE SKIP LOCKED))
    ), challenges AS (
        DELETE FROM challenges WHERE id = ANY (ARRAY (
            SELECT id FROM challenges WHERE expires_at < carom_now_ms()
            LIMIT $1 FOR UPDATE SKIP LOCKED))
    ), lobbies AS (
        DELETE FROM lobbies WHERE code = ANY (ARRAY (
            SELECT code FROM lobbies WHERE expires_at < carom_now_ms()
            LIMIT $1 FOR UPDATE SKIP LOCKED))
    ), revocations AS (
        DELETE FROM revoked_sessions WHERE id = ANY (ARRAY (
            SELECT id FROM revoked_sessions WHERE keep_until < carom_now_ms()
            LIMIT $1 FOR UPDATE SKIP LOCKED))
    )
    DELETE FROM match_jobs WHERE match_id = ANY (ARRAY (
        SELECT match_id FROM match_jobs WHERE $3 AND settled AND run_at < now() - $4
        LIMIT $1 FOR UPDATE SKIP LOCKED))";

/// It walks the primary key, since an index of expiries would be rewritten at every renewal.
const EXPIRE_SESSIONS: &str = "
    WITH page AS (
        SELECT id, expires_at FROM sessions WHERE id > $1 ORDER BY id LIMIT $2
    ), removed AS (
        DELETE FROM sessions WHERE id = ANY (ARRAY (
            SELECT id FROM sessions
            WHERE id = ANY (ARRAY (SELECT id FROM page WHERE expires_at < now())) AND expires_at < now()
            FOR UPDATE SKIP LOCKED))
    )
    SELECT id FROM page ORDER BY id OFFSET $2 - 1";

impl Store {
    /// Removes the expired ones among the sessions that come next after the id `after`. It gives the
    /// id to go on from, which is nil once it has reached the end of the table.
    pub async fn remove_expired_sessions(&self, after: Uuid) -> Result<Uuid, StoreError> {
        let query = sqlx::query_scalar(EXPIRE_SESSIONS).bind(after).bind(EXPIRED_ROWS_PER_CALL);
        Ok(timed(query.fetch_optional(&self.pool)).await?.unwrap_or_default())
    }

    /// Removes expired tickets, invitations, challenges, lobbies and revocations. A node that sends no
    /// webhooks also removes webhook jobs that have long been due, since no other node is sending them either.
    pub async fn remove_expired(&self, sends_webhooks: bool) -> Result<(), StoreError> {
        let query = sqlx::query(EXPIRE)
            .bind(EXPIRED_ROWS_PER_CALL)
            .bind(PLACE_KEPT_MS)
            .bind(!sends_webhooks)
            .bind(UNSENT_JOB_KEPT);
        timed(query.execute(&self.pool)).await.map(drop)
    }
}
