//! The task that decides when this node runs a pass over a queue.

use std::sync::Arc;

use carom_log::payload::Pace;
use carom_store::WorkClass;

use super::pass::pass;
use crate::{
    error::LobbyError,
    limits::{PASS_HOLD_MS, PASS_REST_MS, QUEUE_TICK, SLOW_PASS_REST_MS, SLOW_QUEUE_TICK},
    lobby::Lobby,
};

impl Lobby {
    /// It never ends.
    pub async fn pair_queues(self: Arc<Self>) {
        tokio::join!(self.pair_live_queues(), WorkClass::Other.scope(self.pair_slow_queues()));
    }

    /// A node pairs the live queues in which it has a player waiting.
    async fn pair_live_queues(&self) {
        loop {
            tokio::time::sleep(QUEUE_TICK).await;
            for name in self.waiters.queues() {
                // On a full node, a new match would compete for room with those that wait to be adopted.
                if self.node.has_room() {
                    self.pair(&name, PASS_REST_MS).await;
                }
            }
        }
    }

    /// Any node pairs any slow queue, even a full one, since a new slow match is parked.
    async fn pair_slow_queues(&self) {
        let queues = self.queues.iter().flat_map(|queues| queues.iter());
        let names: Vec<&str> = queues
            .filter(|(_, queue)| queue.pace() == Pace::Slow)
            .map(|(name, _)| &name[..])
            .collect();
        if names.is_empty() {
            return;
        }
        loop {
            tokio::time::sleep(SLOW_QUEUE_TICK).await;
            match self.store.slow_queues_due(&names).await {
                Ok(due) => {
                    for name in due {
                        self.pair(&name, SLOW_PASS_REST_MS).await;
                    }
                }
                Err(error) => tracing::debug!(%error, "cannot look at the slow queues"),
            }
        }
    }

    async fn pair(&self, name: &str, idle_rest_ms: i64) {
        if let Err(error) = self.pass_if_free(name, idle_rest_ms).await {
            tracing::warn!(queue = name, %error, "cannot pair the queue");
        }
    }

    /// Runs one pass over the queue, unless another node is running one or has just done so. If it
    /// makes no match, the next is not for `idle_rest_ms`.
    async fn pass_if_free(&self, name: &str, idle_rest_ms: i64) -> Result<(), LobbyError> {
        let Some(now) = self.store.begin_pass(name, self.node.id(), PASS_HOLD_MS).await? else {
            return Ok(());
        };
        let made = pass(self, name, now).await;
        let rest_ms = if matches!(made, Ok(1..)) { PASS_REST_MS } else { idle_rest_ms };
        self.store.end_pass(name, self.node.id(), rest_ms).await?;
        made.map(drop)
    }
}
