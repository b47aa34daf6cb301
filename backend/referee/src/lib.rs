//! Referees one match: numbers and times its commands, runs its clocks, and tells each viewer what
//! it may know once that is stored. It also holds the only replay, which a takeover and an audit share.
//!
//! The untimed flow of turns is `carom_rules::turn_flow`, to which this crate adds the times. It
//! owns no socket and reads no clock. Inputs are `handle_*` methods that take `now`, and things to
//! do come out as [`Output`]s, [`Job`]s and [`Referee::run_steps_and_take_append`].

#![deny(clippy::float_arithmetic, clippy::disallowed_types)]

mod backlog;
mod clock;
mod committed;
mod fault;
mod frame;
mod job;
mod ledger;
mod level;
pub mod limits;
mod link;
mod links;
mod live;
mod match_limits;
mod match_time;
mod missed;
mod output;
mod presence;
mod rate_limit;
mod refusal;
mod replaced;
mod replay;
mod results;
mod rules_work;
mod sequence;
mod slow_state;
mod sockets;
mod stamp;
#[cfg(test)]
mod tests;
mod uncommitted;
mod viewer_replay;
mod viewers;
mod window;

pub use fault::Fault;
pub use frame::{Frame, Opening};
pub use job::{Computed, Job, JobKind};
pub use ledger::Ledger;
pub use level::{LevelTooLow, check_level};
pub use link::Link;
pub use live::{BotPrompt, Host, Referee};
pub use match_limits::start_limits;
pub use output::{Incident, Output, SeatIncident, SocketId};
pub use replay::{Applied, BadEntry, Replay, config_of, read_start};
pub use results::extended_hash;
pub use rules_work::SeatPrompt;
pub use slow_state::first_slow_state;
pub use stamp::Stamp;
pub use viewer_replay::{replay_for, replay_within};
