//! A node: the routes and sockets, and the tasks that drive the pure crates.
//!
//! It moves bytes and keeps time. A rule of play belongs in the referee, and SQL in the store.

mod admission;
mod aftermath;
mod clock;
mod context;
mod creation;
mod decks;
mod expiry;
mod http;
mod identity;
mod incidents;
mod lease;
pub mod limits;
mod log_writer;
mod metrics;
mod node;
mod outbound;
mod port;
mod queues;
mod random;
pub mod reports;
mod revocations;
mod routes;
mod rulesets;
mod running;
mod settings;
mod sockets;
mod tokens;
mod workers;

pub use http::AddressRange;
pub use node::{Node, StartError};
pub use queues::QueueSettings;
pub use settings::{Settings, SettingsError};
