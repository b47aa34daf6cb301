//! The WebSocket routes: accepting a socket, and one file for each thing that a socket is for.

mod accept;
mod client;
mod play;
mod queue;
mod relay;

pub(crate) use accept::{AcceptedSocket, Detachable};
pub(crate) use play::play;
pub(crate) use queue::wait;
