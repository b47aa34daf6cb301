//! Sessions, and the ways in which they end: signing out, revocation, bans and erasure.

use std::time::Duration;

use carom_protocol::Ban;
use sqlx::{FromRow, PgExecutor};
use uuid::Uuid;

use crate::{
    Store, StoreError, connect::timed, interval::interval, limits::REVOCATION_MARGIN_MS,
    lobbies::leave_lobby, proposals::withdraw_proposals,
};

/// An action that the studio takes against a player. Each one ends all of the player's sessions.
#[derive(Clone, Debug)]
pub enum Sanction {
    Revoke,
    Ban(Ban),
    Erase,
}

/// A session whose tokens are to be refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Revocation {
    pub session_id: Uuid,
    /// A time by which all of the session's tokens have expired.
    pub keep_until: i64,
}

/// The revocations since some time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecentRevocations {
    /// Postgres's time when they were read.
    pub read_at: i64,
    pub revocations: Vec<Revocation>,
}

/// Postgres's time beside each revocation. With no revocations there is one row, which has only the
/// time.
#[derive(FromRow)]
struct RevocationRow {
    read_at: i64,
    id: Option<Uuid>,
    keep_until: Option<i64>,
}

impl Store {
    /// Opens a session unless the player is banned or erased, and returns whether it did.
    pub async fn open_session(
        &self,
        session_id: Uuid,
        player_id: Uuid,
        lifetime: Duration,
        token_expires_at: i64,
    ) -> Result<bool, StoreError> {
        // The lock on the player's row makes a concurrent ban either come first, or see this
        // session.
        let query = sqlx::query(
            "WITH allowed AS (
                 SELECT id FROM players WHERE id = $2 AND banned_until <= carom_now_ms() FOR SHARE
             )
             INSERT INTO sessions (id, player_id, expires_at, tokens_until)
             SELECT $1, id, now() + $3, $4 FROM allowed",
        );
        let query =
            query.bind(session_id).bind(player_id).bind(interval(lifetime)).bind(token_expires_at);
        Ok(timed(query.execute(&self.pool)).await?.rows_affected() == 1)
    }

    /// Gives a session its whole lifetime again, and says whether it was still open.
    pub async fn renew_session(
        &self,
        session_id: Uuid,
        lifetime: Duration,
        token_expires_at: i64,
    ) -> Result<bool, StoreError> {
        let query = sqlx::query(
            "UPDATE sessions SET expires_at = now() + $2, tokens_until = greatest(tokens_until, $3)
             WHERE id = $1 AND expires_at > now()",
        );
        let query = query.bind(session_id).bind(interval(lifetime)).bind(token_expires_at);
        Ok(timed(query.execute(&self.pool)).await?.rows_affected() == 1)
    }

    pub async fn end_session(&self, player_id: Uuid, session_id: Uuid) -> Result<(), StoreError> {
        timed(revoke(&self.pool, player_id, Some(session_id))).await
    }

    /// Applies a sanction, and returns whether the player existed.
    pub async fn sanction(&self, player_id: Uuid, sanction: &Sanction) -> Result<bool, StoreError> {
        timed(async {
            let mut transaction = self.pool.begin().await?;
            // A change to a lobby locks it before its members' players, so this must do the same.
            leave_lobby(&mut transaction, player_id, None).await?;
            // The lock is a statement of its own, so that the later statements see every session
            // that was opened before it was granted.
            let lock = sqlx::query("SELECT FROM players WHERE id = $1 FOR UPDATE").bind(player_id);
            let found = lock.fetch_optional(&mut *transaction).await?.is_some();
            revoke(&mut *transaction, player_id, None).await?;
            sqlx::query(
                "WITH unqueued AS (DELETE FROM tickets WHERE player_id = $1),
                      unqueued_slow AS (DELETE FROM slow_tickets WHERE player_id = $1)
                 DELETE FROM invitations WHERE player_id = $1",
            )
            .bind(player_id)
            .execute(&mut *transaction)
            .await?;
            withdraw_proposals(&mut transaction, player_id).await?;
            let last = match sanction {
                // A guest keeps the device secret, which is a guest's only way to sign in.
                Sanction::Revoke => sqlx::query(
                    "UPDATE players SET device_hash = NULL WHERE id = $1 AND account IS NOT NULL",
                )
                .bind(player_id),
                Sanction::Ban(Ban { reason, until }) => sqlx::query(
                    "UPDATE players SET banned_until = $2, ban_reason = $3 WHERE id = $1",
                )
                .bind(player_id)
                .bind(if *until == 0 { i64::MAX } else { *until })
                .bind(reason),
                Sanction::Erase => sqlx::query("DELETE FROM players WHERE id = $1").bind(player_id),
            };
            last.execute(&mut *transaction).await?;
            transaction.commit().await?;
            Ok(found)
        })
        .await
    }

    pub async fn lift_ban(&self, player_id: Uuid) -> Result<(), StoreError> {
        let query =
            sqlx::query("UPDATE players SET banned_until = 0, ban_reason = '' WHERE id = $1");
        timed(query.bind(player_id).execute(&self.pool)).await.map(drop)
    }

    /// The newest revocations that were made at `since` or later.
    pub async fn revocations_since(
        &self,
        since: i64,
        limit: usize,
    ) -> Result<RecentRevocations, StoreError> {
        let query = sqlx::query_as(
            "SELECT carom_now_ms() AS read_at, r.id, r.keep_until FROM (SELECT) AS clock
             LEFT JOIN (
                 SELECT * FROM revoked_sessions WHERE revoked_at >= $1 ORDER BY revoked_at DESC LIMIT $2
             ) r ON true",
        );
        let query = query.bind(since).bind(limit as i64);
        let rows: Vec<RevocationRow> = timed(query.fetch_all(&self.pool)).await?;
        let read_at = rows.first().map_or(since, |row| row.read_at);
        let revocations = rows.into_iter().filter_map(|row| {
            Some(Revocation { session_id: row.id?, keep_until: row.keep_until? })
        });
        Ok(RecentRevocations { read_at, revocations: revocations.collect() })
    }
}

/// Ends one of a player's sessions, or all.
async fn revoke(
    executor: impl PgExecutor<'_>,
    player_id: Uuid,
    session_id: Option<Uuid>,
) -> sqlx::Result<()> {
    sqlx::query(
        "WITH ended AS (
             DELETE FROM sessions WHERE player_id = $1 AND id = coalesce($2, id) RETURNING id, tokens_until
         )
         INSERT INTO revoked_sessions (id, keep_until)
         SELECT id, greatest(tokens_until, carom_now_ms()) + $3 FROM ended",
    )
    .bind(player_id)
    .bind(session_id)
    .bind(REVOCATION_MARGIN_MS)
    .execute(executor)
    .await
    .map(drop)
}
