//! One match: whose command comes next, in what order commands run, when clocks run out, and what
//! each viewer may be told once it is stored. Also the only replay, which a takeover and an audit share.
//!
//! It owns no socket and reads no clock. Inputs are `handle_*` methods that take `now`, and things
//! to do come out as [`Output`]s and [`Referee::take_append`].

#![deny(clippy::float_arithmetic, clippy::disallowed_types)]

mod bucket;
mod clock;
mod fault;
mod frame;
mod ledger;
pub mod limits;
mod link;
mod live;
mod order;
mod replay;
mod shown;
#[cfg(test)]
mod tests;

pub use fault::Fault;
pub use frame::Frame;
pub use ledger::{Ledger, Stepped};
pub use link::Link;
pub use live::{Host, Incident, Note, Output, Referee, SocketId};
pub use order::Stamp;
pub use replay::{Applied, BadEntry, Replay, config_of, read_start, replay_for};
