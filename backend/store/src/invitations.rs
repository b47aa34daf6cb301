//! Invitations to live matches, which a friend accepts by their code. Making any live match that seats
//! the host withdraws the host's invitation.

use sqlx::FromRow;
use uuid::Uuid;

use crate::{Store, StoreError, connect::timed};

#[derive(Clone, Debug, PartialEq, Eq, FromRow)]
pub struct Invitation {
    #[sqlx(rename = "player_id")]
    pub host: Uuid,
    pub ruleset: String,
    /// The host's `NewSeat`, encoded.
    pub seat: Vec<u8>,
    /// The name of the match's format, or an empty text.
    pub format: String,
}

impl Store {
    /// Replaces the host's invitation, and returns when the new one expires, or `None` if the code
    /// is in use.
    pub async fn invite(
        &self,
        code: &str,
        invitation: &Invitation,
        lifetime_ms: i64,
    ) -> Result<Option<i64>, StoreError> {
        let query = sqlx::query_scalar(
            "INSERT INTO invitations (player_id, code, ruleset, seat, expires_at, format)
             VALUES ($1, $2, $3, $4, carom_now_ms() + $5, $6)
             ON CONFLICT (player_id) DO UPDATE
             SET code = $2, ruleset = $3, seat = $4, expires_at = excluded.expires_at, format = $6
             RETURNING expires_at",
        )
        .bind(invitation.host)
        .bind(code)
        .bind(&invitation.ruleset)
        .bind(&invitation.seat)
        .bind(lifetime_ms)
        .bind(&invitation.format);
        match timed(query.fetch_optional(&self.pool)).await {
            Err(error) if error.constraint() == Some("invitations_code_key") => Ok(None),
            outcome => outcome,
        }
    }

    pub async fn withdraw_invitation(&self, host: Uuid) -> Result<(), StoreError> {
        let query = sqlx::query("DELETE FROM invitations WHERE player_id = $1").bind(host);
        timed(query.execute(&self.pool)).await.map(drop)
    }

    pub async fn invitation(&self, code: &str) -> Result<Option<Invitation>, StoreError> {
        let query = sqlx::query_as(
            "SELECT player_id, ruleset, seat, format FROM invitations
             WHERE code = $1 AND expires_at > carom_now_ms()",
        );
        timed(query.bind(code).fetch_optional(&self.pool)).await
    }
}
