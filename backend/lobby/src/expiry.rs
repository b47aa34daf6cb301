//! The task that removes old sessions, tickets, invitations, challenges, lobbies, revocations and jobs.

use std::sync::Arc;

use uuid::Uuid;

use crate::{limits::EXPIRE_EVERY, lobby::Lobby};

impl Lobby {
    /// It never ends. A node that sends webhooks removes no job whose webhook is still to be sent.
    pub async fn remove_expired_rows(self: Arc<Self>, sends_webhooks: bool) {
        let mut last_session = Uuid::nil();
        loop {
            match self.store.remove_expired_sessions(last_session).await {
                Ok(reached) => last_session = reached,
                Err(error) => tracing::debug!(%error, "cannot remove expired sessions"),
            }
            tokio::time::sleep(EXPIRE_EVERY).await;
            if let Err(error) = self.store.remove_expired(sends_webhooks).await {
                tracing::debug!(%error, "cannot remove expired rows");
            }
        }
    }
}
