//! Friend codes for slow matches. A host may have several, and no other match withdraws them.

use sqlx::{FromRow, Row, postgres::PgRow};
use uuid::Uuid;

use crate::{
    AcceptOutcome, NewMatch, Proposal, Store, StoreError, connect::timed,
    limits::MAX_SLOW_CODES_PER_PLAYER, proposals::lock_unbanned,
};

#[derive(Clone, Debug, PartialEq, Eq, FromRow)]
pub struct SlowInvitation {
    #[sqlx(rename = "player_id")]
    pub host: Uuid,
    pub expires_at: i64,
    /// These two are present once the code is used.
    pub friend: Option<Uuid>,
    pub match_id: Option<Uuid>,
    #[sqlx(flatten)]
    pub proposal: Proposal,
}

const INVITE: &str = "
    WITH made AS (
        INSERT INTO slow_invitations (code, player_id, expires_at, ruleset, turn_ms, reserve_ms, build, is_signed, seat, format)
        VALUES ($1, $2, carom_now_ms() + $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT DO NOTHING
        RETURNING expires_at
    ), oldest AS (
        DELETE FROM slow_invitations WHERE EXISTS (SELECT FROM made) AND code = ANY (ARRAY (
            SELECT code FROM slow_invitations WHERE player_id = $2
            ORDER BY match_id IS NULL DESC, expires_at DESC OFFSET $11 - 1))
    )
    SELECT expires_at FROM made";

impl Store {
    /// Stores the invitation, and returns when it expires, or `None` if the code is taken or the host is banned
    /// or erased. If the host has as many as they may, a used one gives way, or else the oldest.
    pub async fn add_slow_invitation(
        &self,
        code: &str,
        host: Uuid,
        proposal: &Proposal,
        lifetime_ms: i64,
    ) -> Result<Option<i64>, StoreError> {
        let query = sqlx::query(INVITE).bind(code).bind(host).bind(lifetime_ms);
        let query = proposal
            .bind_to(query)
            .bind(MAX_SLOW_CODES_PER_PLAYER)
            .try_map(|row: PgRow| row.try_get("expires_at"));
        timed(async {
            let mut transaction = self.pool.begin().await?;
            let mut expires_at = None;
            if lock_unbanned(&mut transaction, &[host]).await? {
                expires_at = query.fetch_optional(&mut *transaction).await?;
            }
            transaction.commit().await.map(|()| expires_at)
        })
        .await
    }

    /// Those that have been used stay.
    pub async fn withdraw_slow_invitations(&self, host: Uuid) -> Result<(), StoreError> {
        let query =
            sqlx::query("DELETE FROM slow_invitations WHERE player_id = $1 AND match_id IS NULL");
        timed(query.bind(host).execute(&self.pool)).await.map(drop)
    }

    pub async fn slow_invitation(&self, code: &str) -> Result<Option<SlowInvitation>, StoreError> {
        let query = sqlx::query_as(
            "SELECT player_id, expires_at, friend, match_id, ruleset, turn_ms, reserve_ms, build, is_signed, seat, format
             FROM slow_invitations WHERE code = $1 AND expires_at > carom_now_ms()",
        );
        timed(query.bind(code).fetch_optional(&self.confirmed)).await
    }

    /// Uses the code up, and stores its match.
    pub async fn accept_slow_invitation(
        &self,
        code: &str,
        friend: Uuid,
        new: &NewMatch,
    ) -> Result<AcceptOutcome, StoreError> {
        let use_up = sqlx::query(
            "UPDATE slow_invitations SET friend = $2, match_id = $3 WHERE code = $1 AND match_id IS NULL",
        );
        timed(self.accept_proposal(new, use_up.bind(code).bind(friend).bind(new.match_id))).await
    }
}
