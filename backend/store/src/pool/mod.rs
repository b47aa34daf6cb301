//! A pool of connections that never uses one again after it has lost our trust.
//!
//! sqlx's own pool cannot do that. It does not see a call's error, and it pings each connection that
//! comes back with no time limit, so a server that has vanished keeps the slot for good.
//!
//! | What happens to a call | Its connection | The node's other connections |
//! |---|---|---|
//! | Postgres answers, if only to refuse the data | is kept | |
//! | Its caller leaves at once | is kept, if the call ends soon | |
//! | It times out | is closed | are pinged before their next calls |
//! | It fails in another way | is closed | |
//! | The server only reads, is stopping, or the link is broken | is closed | are closed after their calls |
//! | A new connection leads to another primary | is closed at once | are closed at once |
//!
//! A call costs one round trip. Its connection is pinged first only if it has long been idle, or if
//! another call has timed out since it last answered.

mod checkout;
mod class;
mod executor;
mod lines;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use sqlx::{Connection as _, postgres::PgConnectOptions};
use tokio::time::timeout;

use self::{checkout::Checkout, lines::Lines};
pub use self::{class::WorkClass, lines::PoolHealth};
use crate::{
    StoreError,
    connector::{Connection, Connector},
    limits::{PING_AFTER_IDLE, PING_TIMEOUT, POOLED_CONNECTION_AGE, POOLED_CONNECTION_IDLE},
};

/// `&Pool` is an sqlx executor. Its clones share their connections.
#[derive(Clone, Debug)]
pub(crate) struct Pool {
    shared: Arc<Shared>,
    class: WorkClass,
    /// A call that takes this long is confirmed before it returns.
    confirm_after: Option<Duration>,
}

#[derive(Debug)]
struct Shared {
    connector: Arc<Connector>,
    /// The settings of a dedicated connection, or `None` in the pool for requests. A dedicated one
    /// is neither pinged nor replaced for its age, since its task is in a hurry and tries again anyway.
    dedicated: Option<&'static str>,
    lines: Arc<Lines>,
    idle: Mutex<Vec<Idle>>,
}

#[derive(Debug)]
struct Idle {
    connection: Connection,
    since: Instant,
    /// Whether a call on another connection has timed out meanwhile.
    is_in_doubt: bool,
}

impl Pool {
    pub fn for_requests(connector: Arc<Connector>, size: u32) -> Self {
        Self::new(connector, None, size)
    }

    pub fn dedicated(connector: Arc<Connector>, settings: &'static str) -> Self {
        Self::new(connector, Some(settings), 1)
    }

    fn new(connector: Arc<Connector>, dedicated: Option<&'static str>, size: u32) -> Self {
        let shared =
            Shared { connector, dedicated, lines: Lines::new(size), idle: Mutex::default() };
        Self { shared: Arc::new(shared), class: WorkClass::Play, confirm_after: None }
    }

    /// The same connections, reached through another class's line.
    pub fn for_class(&self, class: WorkClass) -> Self {
        Self { class, ..self.clone() }
    }

    /// The same connections, but a call returns only once no failover to a synchronous replica can
    /// undo what it read. A write needs no such step, since its own commit waits for the replica.
    pub fn confirming(&self) -> Self {
        self.confirming_after(Duration::ZERO)
    }

    /// Like [`Self::confirming`], for only those calls that take `slow` or longer.
    pub fn confirming_after(&self, slow: Duration) -> Self {
        Self { confirm_after: Some(slow), ..self.clone() }
    }

    pub fn connect_options(&self) -> &PgConnectOptions {
        &self.shared.connector.options
    }

    pub fn health(&self) -> PoolHealth {
        self.shared.lines.health()
    }

    pub fn expected_wait(&self, class: WorkClass) -> Duration {
        self.shared.lines.expected_wait(class)
    }

    /// Counts a refusal, and gives its error.
    pub fn shed(&self, class: WorkClass) -> StoreError {
        self.shared.lines.shed(class)
    }

    async fn check_out(&self) -> sqlx::Result<Checkout> {
        let shared = &self.shared;
        let terms = match shared.dedicated {
            Some(_) => self.class.terms(),
            None => self.class.terms_here(),
        };
        let slot = shared.lines.take_slot(terms).await.map_err(StoreError::into_sqlx)?;
        let mut checkout = Checkout::new(self.clone(), slot);
        if let Some(Idle { connection, since, is_in_doubt }) = shared.take_idle() {
            let needs_ping =
                shared.dedicated.is_none() && (is_in_doubt || since.elapsed() >= PING_AFTER_IDLE);
            checkout.hold(connection);
            if !needs_ping || checkout.answers_ping().await {
                return Ok(checkout);
            }
        }
        checkout.hold(shared.connector.open(shared.dedicated.unwrap_or_default()).await?);
        Ok(checkout)
    }
}

impl Shared {
    /// The connection that was used last. Those that are distrusted, too old or unneeded are closed first.
    fn take_idle(&self) -> Option<Idle> {
        let is_spent = |Idle { connection, since, .. }: &mut Idle| {
            let is_old = connection.opened_at.elapsed() >= POOLED_CONNECTION_AGE
                || since.elapsed() >= POOLED_CONNECTION_IDLE;
            !self.connector.trusts(connection) || self.dedicated.is_none() && is_old
        };
        let mut idle = self.idle.lock();
        for spent in idle.extract_if(.., is_spent) {
            tokio::spawn(timeout(PING_TIMEOUT, spent.connection.raw.close()));
        }
        idle.pop()
    }

    /// Keeps a connection that has just answered.
    fn keep(&self, connection: Connection) {
        self.idle.lock().push(Idle { connection, since: Instant::now(), is_in_doubt: false });
    }

    /// Has each idle connection pinged before its next call, which would otherwise be the one to find
    /// out that the link has gone silent.
    fn doubt_idle(&self) {
        for idle in self.idle.lock().iter_mut() {
            idle.is_in_doubt = true;
        }
    }
}
