//! The webhooks from which a studio sends its own push notices.

use std::{sync::Arc, time::Duration};

use carom_log::InfoAudience;
use carom_protocol::{self as wire, Encoding};
use carom_store::{DueNotice, NoticeType, StoreError};
use uuid::Uuid;

use super::{
    delivery::{Claimed, keep_sending},
    post::{Webhook, rfc_3339},
};
use crate::{
    error::LobbyError,
    limits::{EXPIRE_EVERY, WEBHOOK_HOLD},
    lobby::Lobby,
};

impl Lobby {
    /// It never ends.
    pub async fn send_notices(self: Arc<Self>, webhook: Arc<Webhook>) {
        keep_sending(&self, webhook, |room| self.store.claim_due_notices(room, WEBHOOK_HOLD)).await
    }

    /// It never ends. This is what bounds the table while the studio's server is down.
    pub async fn give_up_old_notices(self: Arc<Self>) {
        loop {
            match self.store.remove_old_notices().await {
                Ok(0) => {}
                Ok(notices) => tracing::warn!(notices, "gave up notices that were too old to send"),
                Err(error) => tracing::debug!(%error, "cannot remove old notices"),
            }
            tokio::time::sleep(EXPIRE_EVERY).await;
        }
    }
}

impl Claimed for DueNotice {
    fn id(&self) -> String {
        let id = format!("{}_{}", self.notice_type.name().replace('.', "_"), self.subject_id);
        match self.seat() {
            Some(seat) => format!("{id}_{seat}_{}", self.wait),
            None => id,
        }
    }

    fn match_id(&self) -> Option<Uuid> {
        (self.notice_type != NoticeType::ChallengeReceived).then_some(self.subject_id)
    }

    fn attempt(&self) -> i32 {
        self.attempt
    }

    async fn body(&self, lobby: &Lobby) -> Result<Option<Vec<u8>>, LobbyError> {
        let data = match self.match_id() {
            Some(match_id) => about_match(lobby, match_id, self).await?,
            None => about_challenge(lobby, self.subject_id).await?,
        };
        Ok(data.map(|data| {
            Encoding::Json.encode(&wire::Notice {
                r#type: self.notice_type.name().into(),
                timestamp: rfc_3339(self.happened_at),
                data: Some(data),
            })
        }))
    }

    async fn finish(&self, lobby: &Lobby) -> Result<(), StoreError> {
        lobby.store.finish_notice(self).await
    }

    async fn postpone(&self, lobby: &Lobby, wait: Duration) -> Result<(), StoreError> {
        lobby.store.postpone_notice(self, wait).await
    }
}

/// `None` if the match has been pruned, or the seat's player erased.
async fn about_match(
    lobby: &Lobby,
    match_id: Uuid,
    notice: &DueNotice,
) -> Result<Option<wire::NoticeData>, LobbyError> {
    if notice.seat().is_some() && notice.player_ids.is_empty() {
        return Ok(None);
    }
    let listing = lobby.store.match_listings(&[match_id]).await?.pop();
    Ok(listing.map(|listing| wire::NoticeData {
        player_ids: notice.player_ids.iter().map(Uuid::to_string).collect(),
        info: Some(listing.into_info(InfoAudience::Studio)),
        seat: notice.seat(),
        challenge: None,
    }))
}

/// `None` if the challenge is gone.
async fn about_challenge(
    lobby: &Lobby,
    challenge_id: Uuid,
) -> Result<Option<wire::NoticeData>, LobbyError> {
    Ok(lobby.store.challenge(challenge_id).await?.map(|challenge| wire::NoticeData {
        player_ids: vec![challenge.to_player.to_string()],
        challenge: Some(challenge.into()),
        ..wire::NoticeData::default()
    }))
}
