//! The client's side of both sockets, with no I/O, clock or randomness of its own.
//!
//! A driver, be it tokio or a simulator, tells a [`Core`] what happened and when. After each call
//! it carries out [`Core::poll_request`], and comes back by [`Core::wake_at_ms`]. Times are
//! milliseconds on any clock that does not run backwards. Any frame may be lost, doubled or late.

mod clock;
mod link;
mod match_core;
mod outbox;
mod queue_core;
mod repeat;
mod replica;
#[cfg(test)]
mod tests;

use carom_protocol::{ClientFrame, ServerFrame};

pub use self::{match_core::MatchCore, queue_core::QueueCore};

/// Something for the driver to do. A socket is known by its attempt, and one is live at a time.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// Open a socket, and answer with [`Input::Opened`] or [`Input::Closed`].
    Connect { attempt: u32 },
    /// Send this on the live socket.
    Send(ClientFrame),
    /// Close that socket, or stop opening it. No answer is needed.
    Close { attempt: u32 },
    /// Renew the session, and answer with [`Input::Renewed`] or [`Input::RenewalRefused`]. If
    /// neither can be had, say nothing, and this will be asked again.
    RenewToken,
}

/// Something that the driver saw. News of a socket that is no longer live is ignored.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// Nothing but time.
    Tick,
    /// The socket opened.
    Opened { attempt: u32 },
    /// The socket received this.
    Frame { attempt: u32, frame: Box<ServerFrame> },
    /// The socket closed, or could not be opened.
    Closed { attempt: u32 },
    /// The session has a new token.
    Renewed { token: String },
    /// The session is over, for this reason.
    RenewalRefused { message: String },
}

/// The client's side of one socket and of all that replace it.
pub trait Core {
    /// What the game is told.
    type Event;

    /// Takes in what happened, and does whatever is due by `now_ms`.
    fn handle(&mut self, now_ms: u64, input: Input);

    /// The next thing to do.
    fn poll_request(&mut self) -> Option<Request>;

    /// The next thing to tell the game.
    fn poll_event(&mut self) -> Option<Self::Event>;

    /// When [`Input::Tick`] is next needed, or `None` once the core has stopped for good.
    fn wake_at_ms(&self) -> Option<u64>;
}
