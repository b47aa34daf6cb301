//! The task that removes old tickets, invitations, revocations and jobs.

use std::sync::Arc;

use crate::{limits::EXPIRE_EVERY, lobby::Lobby};

impl Lobby {
    /// It never ends. A node that sends webhooks removes no job whose webhook is still to be sent.
    pub async fn remove_expired_rows(self: Arc<Self>, sends_webhooks: bool) {
        loop {
            tokio::time::sleep(EXPIRE_EVERY).await;
            if let Err(error) = self.store.remove_expired(sends_webhooks).await {
                tracing::debug!(%error, "cannot remove expired rows");
            }
        }
    }
}
