//! The players who wait in a queue through this node's sockets.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    sync::Arc,
};

use parking_lot::Mutex;
use tokio::sync::Notify;
use uuid::Uuid;

use crate::limits::MAX_WAITERS;

/// By ticket id.
#[derive(Default)]
pub(crate) struct Waiters(Mutex<HashMap<Uuid, Waiter>>);

struct Waiter {
    queue: String,
    ticket_changed: Arc<Notify>,
}

/// A ticket stays in [`Waiters`] for as long as this is held.
pub(crate) struct WaiterGuard<'a> {
    waiters: &'a Waiters,
    ticket_id: Uuid,
    ticket_changed: Arc<Notify>,
}

impl Waiters {
    /// Call this before storing the ticket, or it would be parked as one that has lost its socket.
    /// It gives `None` if too many wait already.
    pub fn add(&self, ticket_id: Uuid, queue: &str) -> Option<WaiterGuard<'_>> {
        let mut all = self.0.lock();
        if all.len() >= MAX_WAITERS {
            return None;
        }
        let ticket_changed = Arc::new(Notify::new());
        let waiter =
            Waiter { queue: queue.to_owned(), ticket_changed: Arc::clone(&ticket_changed) };
        all.insert(ticket_id, waiter);
        Some(WaiterGuard { waiters: self, ticket_id, ticket_changed })
    }

    pub fn is_empty(&self) -> bool {
        self.0.lock().is_empty()
    }

    pub fn contains(&self, ticket_id: Uuid) -> bool {
        self.0.lock().contains_key(&ticket_id)
    }

    /// The queues in which somebody waits here.
    pub fn queues(&self) -> Vec<String> {
        let all = self.0.lock();
        let names: BTreeSet<&String> = all.values().map(|waiter| &waiter.queue).collect();
        names.into_iter().cloned().collect()
    }

    /// Wakes those of these tickets' waiters who are on this node.
    pub fn notify(&self, ticket_ids: impl Iterator<Item = Uuid>) {
        let all = self.0.lock();
        for waiter in ticket_ids.filter_map(|ticket_id| all.get(&ticket_id)) {
            waiter.ticket_changed.notify_one();
        }
    }

    /// Wakes every waiter whose ticket is not among `unchanged`.
    pub fn notify_all_but(&self, unchanged: &HashSet<Uuid>) {
        for (ticket_id, waiter) in self.0.lock().iter() {
            if !unchanged.contains(ticket_id) {
                waiter.ticket_changed.notify_one();
            }
        }
    }
}

impl WaiterGuard<'_> {
    /// Ends when the ticket may have been paired, replaced or dropped.
    pub async fn ticket_changed(&self) {
        self.ticket_changed.notified().await;
    }
}

impl Drop for WaiterGuard<'_> {
    fn drop(&mut self) {
        self.waiters.0.lock().remove(&self.ticket_id);
    }
}
