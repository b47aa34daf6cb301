//! One call's hold on a connection, and what becomes of the connection afterwards.

use std::time::Instant;

use sqlx::{Connection as _, Executor, PgConnection};
use tokio::{runtime::Handle, time::timeout};

use super::{Pool, lines::Slot};
use crate::{
    connector::{CONFIRM, Connection, PrimaryWatch},
    error::READ_ONLY,
    limits::PING_TIMEOUT,
};

const HELD: &str = "a checkout holds its connection until it is finished";

/// One slot of a pool, and the connection in it. The connection goes back only by [`Self::finish`],
/// or after its caller has left at once.
pub(super) struct Checkout {
    pool: Pool,
    slot: Option<Slot>,
    connection: Option<Connection>,
    began_at: Instant,
    /// If so, a connection that is not finished with is always closed, which rolls it back.
    pub is_transaction: bool,
}

/// What an error says about the connection that it came from.
enum Damage {
    None,
    ThisConnection,
    AllConnections,
}

impl Damage {
    fn of(error: &sqlx::Error) -> Self {
        match error {
            sqlx::Error::Database(error) => {
                let code = error.code().unwrap_or_default();
                match code.get(..2) {
                    // Bad data, a broken constraint, a deadlock, and an error that a trigger raised.
                    Some("22" | "23" | "40" | "P0") => Self::None,
                    // 57P is a server that stops or starts, and 08 is a pooler that has lost it.
                    _ if code == READ_ONLY || code.starts_with("57P") || code.starts_with("08") => {
                        Self::AllConnections
                    }
                    _ => Self::ThisConnection,
                }
            }
            sqlx::Error::Io(_) | sqlx::Error::Tls(_) => Self::AllConnections,
            _ => Self::ThisConnection,
        }
    }
}

impl Checkout {
    pub fn new(pool: Pool, slot: Slot) -> Self {
        let began_at = Instant::now();
        Self { pool, slot: Some(slot), connection: None, began_at, is_transaction: false }
    }

    pub fn hold(&mut self, connection: Connection) {
        self.connection = Some(connection);
    }

    /// The connection, and the watch that has to guard each use of it.
    pub fn parts(&mut self) -> (&mut PgConnection, PrimaryWatch) {
        let connection = self.connection.as_mut().expect(HELD);
        (&mut connection.raw, connection.primary.clone())
    }

    pub fn raw(&self) -> &PgConnection {
        &self.connection.as_ref().expect(HELD).raw
    }

    /// A connection that does not answer is closed, and so are the others, which would each cost the
    /// same wait.
    pub async fn answers_ping(&mut self) -> bool {
        let answers = ping(self.connection.as_mut().expect(HELD)).await;
        if !answers {
            self.pool.shared.connector.distrust_all(&self.connection.take().expect(HELD));
        }
        answers
    }

    /// Confirms the call's answer if the pool asks for that, and keeps or closes the connection.
    pub async fn finish<T>(mut self, mut answer: sqlx::Result<T>) -> sqlx::Result<T> {
        let took = self.began_at.elapsed();
        if answer.is_ok() && self.pool.confirm_after.is_some_and(|slow| took >= slow) {
            // Only the call's own connection is sure to lead to the server that gave the answer.
            let (raw, primary) = self.parts();
            answer = primary.guard(raw.execute(sqlx::query(CONFIRM))).await.and(answer);
        }
        let (shared, connection) = (&self.pool.shared, self.connection.take().expect(HELD));
        match answer.as_ref().err().map_or(Damage::None, Damage::of) {
            Damage::None if answer.is_err() && self.is_transaction => {}
            Damage::None => {
                self.slot.as_ref().expect(HELD).answered();
                shared.keep(connection);
            }
            Damage::ThisConnection => {}
            Damage::AllConnections => shared.connector.distrust_all(&connection),
        }
        answer
    }
}

impl Drop for Checkout {
    /// A call that is dropped has timed out, or its caller has left. A timeout never comes within
    /// [`PING_TIMEOUT`] of the checkout. A call that is younger is allowed to end and keeps its
    /// connection; otherwise any client could make the node reconnect by hanging up.
    fn drop(&mut self) {
        let Some(mut connection) = self.connection.take() else { return };
        let shared = &self.pool.shared;
        if self.began_at.elapsed() >= PING_TIMEOUT {
            shared.doubt_idle();
        } else if shared.dedicated.is_none()
            && !self.is_transaction
            && let Ok(runtime) = Handle::try_current()
        {
            let (pool, slot) = (self.pool.clone(), self.slot.take().expect(HELD));
            runtime.spawn(async move {
                if ping(&mut connection).await {
                    slot.answered();
                    pool.shared.keep(connection);
                }
            });
        }
    }
}

/// Whether the connection finishes whatever it was doing, and then answers, in time.
async fn ping(connection: &mut Connection) -> bool {
    let answer = connection.primary.clone().guard(connection.raw.ping());
    matches!(timeout(PING_TIMEOUT, answer).await, Ok(Ok(())))
}
