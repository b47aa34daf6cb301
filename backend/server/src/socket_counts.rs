//! How many sockets a node has open. Hosting's idea of a full node and the metrics both read this.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

#[derive(Clone, Default)]
pub(crate) struct SocketCounts {
    /// WebSockets that this node has accepted.
    pub clients: Count,
    /// WebSockets that this node has opened to the owner of a match.
    pub relays: Count,
}

/// A number that is shared by all its clones.
#[derive(Clone, Default)]
pub(crate) struct Count(Arc<AtomicU64>);

/// Adds one to a [`Count`] until it is dropped.
pub(crate) struct Counted(Count);

impl Count {
    pub fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }

    pub fn add_one(&self) -> Counted {
        self.0.fetch_add(1, Relaxed);
        Counted(self.clone())
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.0.fetch_sub(1, Relaxed);
    }
}
