//! A pool of connections that never uses one again after it has lost our trust.
//!
//! sqlx's own pool cannot do that. It does not see a call's error, and it pings each connection that
//! comes back with no time limit, so a server that has vanished keeps the slot for good.
//!
//! | What happens to a call | Its connection | The node's other connections |
//! |---|---|---|
//! | Postgres answers, if only to refuse the data | is kept | |
//! | Its caller leaves at once | is kept, if the call ends soon | |
//! | It times out, or fails in another way | is closed | |
//! | The server only reads, is stopping, or the link is broken | is closed | are closed after their calls |
//! | A new connection leads to another primary | is closed at once | are closed at once |

mod checkout;
mod executor;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use sqlx::{Connection as _, postgres::PgConnectOptions};
use tokio::{sync::Semaphore, time::timeout};

use self::checkout::Checkout;
use crate::{
    StoreError,
    connector::{Connection, Connector},
    limits::{PING_TIMEOUT, POOL_CONNECTIONS, POOL_STALL, POOL_WAIT, POOLED_CONNECTION_AGE},
};

/// How the pool for requests is doing.
#[derive(Clone, Copy, Debug)]
pub struct PoolHealth {
    /// Connections that are in use, or being opened.
    pub busy: u32,
    /// Whether calls have been made for [`POOL_STALL`], and none of them has had an answer.
    pub is_stalled: bool,
}

/// `&Pool` is an sqlx executor. Its clones share their connections.
#[derive(Clone, Debug)]
pub(crate) struct Pool {
    shared: Arc<Shared>,
    /// A call that takes this long is confirmed before it returns.
    confirm_after: Option<Duration>,
}

#[derive(Debug)]
struct Shared {
    connector: Arc<Connector>,
    /// The settings of a dedicated connection, or `None` in the pool for requests. A dedicated one
    /// is neither pinged nor replaced for its age, since its task is in a hurry and tries again anyway.
    dedicated: Option<&'static str>,
    slots: Arc<Semaphore>,
    idle: Mutex<Vec<Connection>>,
    /// When the first call since the last answer began.
    unanswered_since: Mutex<Option<Instant>>,
}

impl Pool {
    pub fn for_requests(connector: Arc<Connector>) -> Self {
        Self::new(connector, None, POOL_CONNECTIONS)
    }

    pub fn dedicated(connector: Arc<Connector>, settings: &'static str) -> Self {
        Self::new(connector, Some(settings), 1)
    }

    fn new(connector: Arc<Connector>, dedicated: Option<&'static str>, size: u32) -> Self {
        let shared = Shared {
            connector,
            dedicated,
            slots: Arc::new(Semaphore::new(size as usize)),
            idle: Mutex::default(),
            unanswered_since: Mutex::default(),
        };
        Self { shared: Arc::new(shared), confirm_after: None }
    }

    /// The same connections, but a call returns only once no failover to a synchronous replica can
    /// undo what it read. A write needs no such step, since its own commit waits for the replica.
    pub fn confirming(&self) -> Self {
        self.confirming_after(Duration::ZERO)
    }

    /// Like [`Self::confirming`], for only those calls that take `slow` or longer.
    pub fn confirming_after(&self, slow: Duration) -> Self {
        Self { shared: Arc::clone(&self.shared), confirm_after: Some(slow) }
    }

    pub fn connect_options(&self) -> &PgConnectOptions {
        &self.shared.connector.options
    }

    pub fn health(&self) -> PoolHealth {
        let unanswered_since = *self.shared.unanswered_since.lock();
        PoolHealth {
            busy: POOL_CONNECTIONS - self.shared.slots.available_permits() as u32,
            is_stalled: unanswered_since.is_some_and(|since| since.elapsed() >= POOL_STALL),
        }
    }

    async fn check_out(&self) -> sqlx::Result<Checkout> {
        let shared = &self.shared;
        shared.unanswered_since.lock().get_or_insert_with(Instant::now);
        let Ok(Ok(slot)) = timeout(POOL_WAIT, Arc::clone(&shared.slots).acquire_owned()).await
        else {
            return Err(StoreError::PoolBusy(POOL_WAIT).into_sqlx());
        };
        let mut checkout = Checkout::new(self.clone(), slot);
        if let Some(idle) = shared.take_idle() {
            checkout.hold(idle);
            if shared.dedicated.is_some() || checkout.answers_ping().await {
                return Ok(checkout);
            }
        }
        checkout.hold(shared.connector.open(shared.dedicated.unwrap_or_default()).await?);
        Ok(checkout)
    }
}

impl Shared {
    /// The connection that was used last. Those that are distrusted or too old are closed first.
    fn take_idle(&self) -> Option<Connection> {
        let is_spent = |connection: &mut Connection| {
            !self.connector.trusts(connection)
                || self.dedicated.is_none()
                    && connection.opened_at.elapsed() >= POOLED_CONNECTION_AGE
        };
        let mut idle = self.idle.lock();
        for spent in idle.extract_if(.., is_spent) {
            tokio::spawn(timeout(PING_TIMEOUT, spent.raw.close()));
        }
        idle.pop()
    }
}
