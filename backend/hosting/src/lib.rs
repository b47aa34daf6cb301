//! Which matches a node runs: its lease, claiming and loading matches, strikes against those that
//! break, the queue of entries to commit, relays to other nodes, and draining at a stop.
//!
//! This crate owns no socket, thread or database connection, and reads no clock. A **driver** calls
//! the `handle_*` methods of [`Hosting`] with the time, and carries out the [`Action`]s that come
//! back. The server is one driver and the simulator is another.

#![deny(clippy::disallowed_types)]

mod action;
mod lease;
pub mod limits;
mod load;
mod location;
mod node;
mod relay;
mod request;
mod strikes;
#[cfg(test)]
mod tests;
mod writer_queue;

pub use action::{Action, Event};
pub use load::{Load, LoadError, LoadFacts, LoadPurpose, LoadedMatch};
pub use location::{LocateError, Location, Owner};
pub use node::{Hosting, NodeConfig, NotReady, Stage, stopping_bye};
pub use relay::Relay;
pub use request::{Claimant, DatabaseError, PrimaryId, RenewedLease, Reply, Request, Whereabouts};
pub use writer_queue::{CommitOutcomes, FailedAppend, WriterQueue};
