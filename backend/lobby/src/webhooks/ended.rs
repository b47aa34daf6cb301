//! The webhook `match.ended`, which follows a match's ratings.

use std::{sync::Arc, time::Duration};

use carom_protocol::{self as wire, Encoding};
use carom_store::{DueWebhook, StoreError};
use uuid::Uuid;

use super::{
    delivery::{Claimed, keep_sending},
    post::{Webhook, rfc_3339},
    settings::MATCH_ENDED,
};
use crate::{error::LobbyError, limits::WEBHOOK_HOLD, lobby::Lobby, post_match::report};

impl Lobby {
    /// It never ends.
    pub async fn send_match_reports(self: Arc<Self>, webhook: Arc<Webhook>) {
        keep_sending(&self, webhook, |room| self.store.claim_due_webhooks(room, WEBHOOK_HOLD)).await
    }
}

impl Claimed for DueWebhook {
    fn id(&self) -> String {
        format!("match_ended_{}", self.match_id)
    }

    fn match_id(&self) -> Option<Uuid> {
        Some(self.match_id)
    }

    fn attempt(&self) -> i32 {
        self.attempt
    }

    async fn body(&self, lobby: &Lobby) -> Result<Option<Vec<u8>>, LobbyError> {
        let report = report(lobby, self.match_id).await?;
        Ok(Some(Encoding::Json.encode(&wire::Webhook {
            r#type: MATCH_ENDED.into(),
            timestamp: rfc_3339(report.info.as_ref().map_or(0, |info| info.ended_at)),
            data: Some(report),
        })))
    }

    async fn finish(&self, lobby: &Lobby) -> Result<(), StoreError> {
        lobby.store.finish_job(self.match_id).await
    }

    async fn postpone(&self, lobby: &Lobby, wait: Duration) -> Result<(), StoreError> {
        lobby.store.postpone_webhook(self.match_id, wait).await
    }
}
