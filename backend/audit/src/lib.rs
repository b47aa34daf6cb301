//! Audits a match's log: whether it is untouched, what happened and why, what the state was at some
//! moment, and where two logs first differ.
//!
//! The crate is given rows and bytes, and trusts none of them. It does no I/O, and runs the rules
//! only through the referee's replay.

mod diff;
mod failure;
mod moment;
mod pinned;
pub mod reports;
mod story;
#[cfg(test)]
mod tests;
mod verify;
mod watch;

pub use diff::{Differences, Divergence, Field, Side, diff_dumps, diff_replays, diff_rulesets};
pub use failure::{Failure, Flaw};
pub use moment::{DumpError, Line, Moment, MomentError, state_at};
pub use pinned::{Pinned, Stored, load_ruleset, pinned_hash};
pub use story::{
    Command, CommandFate, Event, Extension, Header, Incident, Occupant, Step, Story, Takeover,
    Wait, span,
};
pub use verify::{Verified, verify};
pub use watch::replay_all_seeing;
