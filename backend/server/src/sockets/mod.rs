//! WebSockets: what any socket is made of, and one file for each thing that a socket is for.

mod client;
mod ear;
mod hangup;
mod mouth;
mod opening;
mod play;
mod queue;
mod relay;

use hangup::Hangup;
pub(crate) use mouth::Mouth;
pub(crate) use opening::{Detachable, Opening};
pub(crate) use play::play;
pub(crate) use queue::wait;
