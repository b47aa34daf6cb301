//! Claiming, sending and retrying, which are the same for every type of webhook.

use std::{sync::Arc, time::Duration};

use carom_store::{StoreError, WorkClass};
use tokio::task::JoinSet;
use uuid::Uuid;

use super::post::{Failure, Webhook};
use crate::{
    error::LobbyError,
    limits::{JOBS_EVERY, PARALLEL_WEBHOOKS},
    lobby::{JobOutcome, Lobby},
    post_match::backoff,
};

/// A stored webhook that this node has claimed.
pub(super) trait Claimed: Send + Sync + 'static {
    /// Its `webhook-id`, which is the same in every try.
    fn id(&self) -> String;
    /// The match that it is about, if there is one.
    fn match_id(&self) -> Option<Uuid>;
    /// The number of this try, from 1.
    fn attempt(&self) -> i32;
    /// The JSON to send, or `None` if what it is about no longer exists.
    fn body(
        &self,
        lobby: &Lobby,
    ) -> impl Future<Output = Result<Option<Vec<u8>>, LobbyError>> + Send;
    fn finish(&self, lobby: &Lobby) -> impl Future<Output = Result<(), StoreError>> + Send;
    fn postpone(
        &self,
        lobby: &Lobby,
        wait: Duration,
    ) -> impl Future<Output = Result<(), StoreError>> + Send;
}

/// Sends what `claim` gives, for ever. Each call has its own [`PARALLEL_WEBHOOKS`], so a backlog in one
/// table does not hold up the other.
pub(super) async fn keep_sending<C, F>(
    lobby: &Arc<Lobby>,
    webhook: Arc<Webhook>,
    claim: impl Fn(usize) -> F,
) where
    C: Claimed,
    F: Future<Output = Result<Vec<C>, StoreError>>,
{
    let mut sending = JoinSet::new();
    loop {
        while sending.try_join_next().is_some() {}
        let room = PARALLEL_WEBHOOKS - sending.len();
        let due = claim(room).await.unwrap_or_else(|error| {
            tracing::debug!(%error, "cannot look for webhooks to send");
            Vec::new()
        });
        let has_backlog = due.len() == room;
        for claimed in due {
            sending.spawn(WorkClass::Other.scope(deliver(lobby.clone(), webhook.clone(), claimed)));
        }
        if has_backlog {
            sending.join_next().await;
        } else {
            tokio::time::sleep(JOBS_EVERY).await;
        }
    }
}

async fn deliver(lobby: Arc<Lobby>, webhook: Arc<Webhook>, claimed: impl Claimed) {
    let (id, attempt) = (claimed.id(), claimed.attempt());
    let match_id = claimed.match_id().map(tracing::field::display);
    let sent = match claimed.body(&lobby).await {
        Ok(Some(json)) => Some(webhook.post(&id, json).await),
        Ok(None) => None,
        Err(error) => Some(Err(error.to_string().into())),
    };
    let noted = match sent {
        None => claimed.finish(&lobby).await,
        Some(Ok(())) => {
            lobby.node.report_job(JobOutcome::WebhookDelivered);
            claimed.finish(&lobby).await
        }
        Some(Err(Failure { cause, retry_after })) => {
            lobby.node.report_job(JobOutcome::WebhookFailed);
            let wait = backoff(attempt).max(retry_after);
            let retry_in_s = wait.as_secs_f32().round();
            tracing::warn!(id, match_id, attempt, cause, retry_in_s, "the webhook failed");
            claimed.postpone(&lobby, wait).await
        }
    };
    if let Err(error) = noted {
        tracing::warn!(id, match_id, %error, "cannot note how the webhook went; it will be sent again");
    }
}
