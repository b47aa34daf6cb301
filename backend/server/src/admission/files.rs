//! Dividing a node's limit on open files, so that it can always accept a connection and answer it.

use crate::limits::{
    CONNECTIONS_FILES_PERCENT, FILES_PER_WORKER, KEPT_CONNECTIONS_FILES_PERCENT, MAX_CONNECTIONS,
    MAX_KEPT_CONNECTIONS, OWN_FILES, VISITORS_FILES_PERCENT,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FileBudget {
    /// HTTP connections. Further ones wait in the kernel until one of these closes.
    pub connections: u64,
    /// Those of them that may stay open after an answer.
    pub kept_connections: u64,
    /// Sockets and relays.
    pub sockets: u64,
}

impl FileBudget {
    pub fn new(file_limit: u64, workers: usize, pool_size: u32) -> Self {
        let own = OWN_FILES + FILES_PER_WORKER * workers as u64 + u64::from(pool_size);
        let connections = MAX_CONNECTIONS.min(file_limit * CONNECTIONS_FILES_PERCENT / 100);
        Self {
            connections,
            kept_connections: MAX_KEPT_CONNECTIONS
                .min(file_limit * KEPT_CONNECTIONS_FILES_PERCENT / 100),
            sockets: file_limit.saturating_sub(own + connections),
        }
    }

    /// The sockets and relays at which a node takes no more, except for the matches that it runs.
    pub fn sockets_of_visitors(&self) -> u64 {
        self.sockets * VISITORS_FILES_PERCENT / 100
    }
}
