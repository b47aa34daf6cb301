//! The two halves of a client's WebSocket connection, as bytes in and frames out.

mod flood;
mod hangup;
mod reader;
mod writer;

pub(crate) use hangup::Hangup;
pub(crate) use reader::{Incoming, SocketReader};
pub(crate) use writer::{SocketWriter, TooSlow};
