//! The studio revokes a player's sessions, bans the player, or erases them.

use carom_protocol as wire;
use carom_store::{Player, Sanction};
use carom_system::shared_ms;
use uuid::Uuid;

use crate::{auth::Auth, error::AuthError, limits::MAX_BAN_REASON_CHARS, text::check_text};

impl Auth {
    pub async fn revoke_sessions(&self, player_id: Uuid) -> Result<(), AuthError> {
        self.impose(player_id, Sanction::Revoke, "sessions revoked").await
    }

    pub async fn erase_player(&self, player_id: Uuid) -> Result<(), AuthError> {
        self.impose(player_id, Sanction::Erase, "player erased").await
    }

    pub async fn ban(&self, player_id: Uuid, ban: wire::Ban) -> Result<(), AuthError> {
        check_text("reason", &ban.reason, MAX_BAN_REASON_CHARS)?;
        let until = ban.until;
        if until != 0 && until <= shared_ms() {
            let detail = format!("until is {until}, which has passed; it is in Unix milliseconds.");
            return Err(AuthError::BadField(detail));
        }
        self.impose(player_id, Sanction::Ban(ban), "player banned").await
    }

    pub async fn lift_ban(&self, player_id: Uuid) -> Result<(), AuthError> {
        Ok(self.store.lift_ban(player_id).await?)
    }

    /// The player with this id among those who were `found`. It is an error if there is none, or
    /// if that player is banned.
    pub fn unbanned(found: &[Player], player_id: Uuid) -> Result<&Player, AuthError> {
        let player = found.iter().find(|player| player.id == player_id);
        let player = player.ok_or(AuthError::NoSuchPlayer(player_id))?;
        match player.ban.clone() {
            Some(ban) => Err(AuthError::Banned { player_id, ban }),
            None => Ok(player),
        }
    }

    /// This node refuses the player's tokens before it answers. Other nodes refuse them once they
    /// next read the revocations.
    async fn impose(
        &self,
        player_id: Uuid,
        sanction: Sanction,
        log_line: &str,
    ) -> Result<(), AuthError> {
        if !self.store.sanction(player_id, &sanction).await? {
            return Err(AuthError::NoSuchPlayer(player_id));
        }
        tracing::info!(%player_id, "{log_line}");
        Ok(self.refresh_revocations().await?)
    }
}
