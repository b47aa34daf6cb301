//! The task that compares the players who wait on this node with the `tickets` table.

use std::sync::Arc;

use carom_store::StoreError;
use tokio::time::Instant;

use crate::{
    limits::{IDLE_WATCH_EVERY, QUEUE_TICK, TICKETS_PER_BATCH},
    lobby::Lobby,
};

impl Lobby {
    /// One query stands in for all of the node's waiting players, and only those whose tickets have
    /// changed then ask what became of them. It never ends.
    pub async fn watch_tickets(self: Arc<Self>) {
        let mut watched_at = Instant::now();
        loop {
            tokio::time::sleep(QUEUE_TICK).await;
            if self.waiters.is_empty() && watched_at.elapsed() < IDLE_WATCH_EVERY {
                continue;
            }
            watched_at = Instant::now();
            if let Err(error) = self.compare_tickets().await {
                tracing::debug!(%error, "cannot read this node's tickets");
            }
        }
    }

    async fn compare_tickets(&self) -> Result<(), StoreError> {
        let mut held = self.store.tickets_held_by(self.node.id()).await?;
        if !self.node.is_serving() {
            // A stopping node parks all its tickets at once, and sends their sockets away.
            return Ok(());
        }
        let still_waiting = held.iter().filter(|ticket| !ticket.in_live_match);
        self.waiters.notify_all_but(&still_waiting.map(|ticket| ticket.ticket_id).collect());
        // A ticket with no waiter lost its socket while the database was away.
        held.retain(|ticket| !self.waiters.contains(ticket.ticket_id));
        for orphans in held.chunks(TICKETS_PER_BATCH) {
            let ids: Vec<_> = orphans.iter().map(|it| (it.player_id, it.ticket_id)).collect();
            self.store.park_tickets(&ids).await?;
        }
        Ok(())
    }
}
