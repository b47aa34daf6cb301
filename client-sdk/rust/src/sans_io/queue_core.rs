//! The client's side of a queue socket.

use carom_protocol::{Hello, LeaveQueue, Waiting, server_frame::Kind};

use super::{
    Core, Input, Request,
    link::{Link, LinkEvent},
    repeat::Repeat,
};
use crate::QueueEvent;

/// One player's wait for a match.
pub struct QueueCore {
    link: Link,
    /// The latest `Waiting` that the game has not taken. An older one is out of date, and is
    /// dropped.
    waiting: Option<Waiting>,
    last_event: Option<QueueEvent>,
    leaving: bool,
    leave: Repeat,
}

impl QueueCore {
    /// A core that connects at its first input. `hello` gives the token, the build, a random
    /// instance id, and the deck or loadout.
    pub fn new(hello: Hello) -> Self {
        let link = Link::new(hello);
        Self { link, waiting: None, last_event: None, leaving: false, leave: Repeat::default() }
    }

    /// Asks to stop waiting. The last event tells whether pairing came first.
    pub fn leave(&mut self, now_ms: u64) {
        self.leaving = true;
        self.handle(now_ms, Input::Tick);
    }

    fn needs_leave(&self) -> bool {
        self.leaving && self.link.is_open()
    }
}

impl Core for QueueCore {
    type Event = QueueEvent;

    fn handle(&mut self, now_ms: u64, input: Input) {
        match self.link.handle(now_ms, input) {
            Some(LinkEvent::Frame(frame)) => match frame.kind {
                Some(Kind::Waiting(waiting)) => {
                    self.link.welcome();
                    self.waiting = Some(waiting);
                }
                Some(Kind::Paired(paired)) => {
                    self.link.stop();
                    self.last_event = Some(QueueEvent::Paired(paired));
                }
                _ => {}
            },
            Some(LinkEvent::Stopped(bye)) => self.last_event = Some(QueueEvent::Closed(bye)),
            Some(LinkEvent::Lost(_)) | None => {}
        }
        self.link.advance(now_ms, true, None);
        if self.leave.fire_if(self.needs_leave(), now_ms, self.link.clock.rtt_ms) {
            self.link.send(LeaveQueue {});
        }
    }

    fn poll_request(&mut self) -> Option<Request> {
        self.link.requests.pop_front()
    }

    fn poll_event(&mut self) -> Option<QueueEvent> {
        self.waiting.take().map(QueueEvent::Waiting).or_else(|| self.last_event.take())
    }

    fn wake_at_ms(&self) -> Option<u64> {
        let link_ms = self.link.wake_at_ms()?;
        Some(if self.needs_leave() { link_ms.min(self.leave.due_ms()) } else { link_ms })
    }
}
