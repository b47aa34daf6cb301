//! What the parts of a node take from the machine: the time, random bytes, threads for long
//! work, and HTTP to the outside.
//!
//! It knows nothing of players or matches, and no pure crate may depend on it.

mod clock;
mod compute;
pub mod limits;
pub mod outbound;
pub mod random;

pub use clock::{Clock, correct_shared_time, machine_lead_ms, shared_ms};
pub use compute::{ComputeKind, ComputeObserver, ComputePool, Finished, JobFailed};
