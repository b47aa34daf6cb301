//! A wait for a match, as a game's code holds it.

use carom_protocol::Hello;

use crate::{QueueEvent, driver::Driver, sans_io::QueueCore, session::SharedSession};

/// A place in a queue. It reconnects by itself until it is dropped.
pub struct Queue {
    driver: Driver<QueueCore>,
}

impl Queue {
    pub(crate) fn open(session: &SharedSession, name: &str, hello: Hello) -> Self {
        let token = hello.token.clone();
        let route = ["queues", name, "socket"];
        Self { driver: Driver::start(QueueCore::new(hello), session, token, &route) }
    }

    /// Waits for the next event; there is none after `Paired` or `Closed`. Cancelling the wait
    /// loses nothing.
    pub async fn next(&mut self) -> Option<QueueEvent> {
        self.driver.next().await
    }

    /// Asks to stop waiting. Keep reading: the last event tells whether pairing came first.
    pub fn leave(&self) {
        self.driver.update(QueueCore::leave);
    }
}
