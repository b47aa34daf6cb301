//! The sockets that wait on this node, and the task that holds them against the `tickets` table.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    sync::Arc,
};

use carom_store::StoreError;
use parking_lot::Mutex;
use tokio::{sync::Notify, time::Instant};
use uuid::Uuid;

use crate::{
    context::Context,
    limits::{IDLE_WATCH_EVERY, MAX_WAITERS, QUEUE_TICK},
};

/// By ticket id, each with its queue.
#[derive(Default)]
pub(crate) struct Waiters(Mutex<HashMap<Uuid, (String, Arc<Notify>)>>);

/// A socket's entry in [`Waiters`], for as long as this is held.
pub(crate) struct Waiter<'a> {
    waiters: &'a Waiters,
    ticket_id: Uuid,
    bell: Arc<Notify>,
}

impl Waiters {
    /// Call it before storing the ticket, or the ticket would pass for a stray. `None` if full.
    pub fn enter(&self, ticket_id: Uuid, queue: &str) -> Option<Waiter<'_>> {
        let mut all = self.0.lock();
        (all.len() < MAX_WAITERS).then(|| {
            let bell = Arc::new(Notify::new());
            all.insert(ticket_id, (queue.to_owned(), Arc::clone(&bell)));
            Waiter { waiters: self, ticket_id, bell }
        })
    }

    /// The queues in which somebody waits here.
    pub fn queues(&self) -> Vec<String> {
        let all = self.0.lock();
        let names: BTreeSet<&String> = all.values().map(|(queue, _)| queue).collect();
        names.into_iter().cloned().collect()
    }
}

impl Waiter<'_> {
    /// Ends when something may have become of the ticket.
    pub async fn nudged(&self) {
        self.bell.notified().await;
    }
}

impl Drop for Waiter<'_> {
    fn drop(&mut self) {
        self.waiters.0.lock().remove(&self.ticket_id);
    }
}

/// One query stands in for all of the node's sockets, and only those with news then ask for it.
pub(crate) async fn watch(context: Arc<Context>) {
    let mut watched_at = Instant::now();
    loop {
        tokio::time::sleep(QUEUE_TICK).await;
        if context.waiters.0.lock().is_empty() && watched_at.elapsed() < IDLE_WATCH_EVERY {
            continue;
        }
        watched_at = Instant::now();
        if let Err(error) = compare(&context).await {
            tracing::debug!(%error, "cannot read this node's tickets");
        }
    }
}

async fn compare(context: &Context) -> Result<(), StoreError> {
    let mut held = context.store.held_tickets(context.node_id).await?;
    if !context.is_serving() {
        // The node parks them all, and sends their sockets away.
        return Ok(());
    }
    let waiting: HashSet<Uuid> =
        held.iter().filter(|(.., is_seated)| !is_seated).map(|&(id, ..)| id).collect();
    {
        let waiters = context.waiters.0.lock();
        let with_news = waiters.iter().filter(|(id, _)| !waiting.contains(id));
        with_news.for_each(|(_, (_, bell))| bell.notify_one());
        held.retain(|(id, ..)| !waiters.contains_key(id));
    }
    // Their sockets went while the database was away.
    for (ticket_id, player_id, _) in held {
        context.store.park_ticket(player_id, ticket_id).await?;
    }
    Ok(())
}
