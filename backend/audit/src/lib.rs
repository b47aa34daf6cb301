//! Reading a match's log as a support agent would: is it untouched, what happened and why, what
//! was the state at some moment, and where do two records part?
//!
//! It is given rows and bytes, and trusts none of them. It does no I/O, and plays by the referee's
//! replay alone.

mod diff;
mod failure;
mod moment;
mod pinned;
mod story;
#[cfg(test)]
mod tests;
mod verify;
mod watch;

pub use diff::{Differences, Field, Parting, Side, diff_dumps, diff_replays, diff_rulesets};
pub use failure::{Failure, Flaw};
pub use moment::{DumpError, Line, Moment, MomentError, state_at};
pub use pinned::{Pinned, Stored, load_ruleset, pinned_hash};
pub use story::{Command, Event, Fate, Header, Incident, Occupant, Step, Story, Takeover};
pub use verify::{Verified, verify};
pub use watch::replay_all_seeing;
