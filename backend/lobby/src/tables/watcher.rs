//! The task that lets a held request go once its lobby has changed.

use std::sync::Arc;

use crate::{limits::LOBBY_TICK, lobby::Lobby};

impl Lobby {
    /// One query stands in for all of the node's held requests. It never ends.
    pub async fn watch_lobbies(self: Arc<Self>) {
        loop {
            tokio::time::sleep(LOBBY_TICK).await;
            let (codes, next_number) = self.holds.codes();
            if codes.is_empty() {
                continue;
            }
            // A stopping node knows of no lobby, and so lets every request go.
            let revisions = if self.node.is_serving() {
                self.store.lobby_revisions(&codes).await
            } else {
                Ok(Vec::new())
            };
            match revisions {
                Ok(found) => self.holds.release_changed(&found.into_iter().collect(), next_number),
                Err(error) => {
                    tracing::debug!(%error, "cannot read the lobbies' revisions");
                    self.holds.forget_ended();
                }
            }
        }
    }
}
