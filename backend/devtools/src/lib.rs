//! Tools for trying Carom and for testing it: a private Postgres, a bad network, and bots that
//! play through the Rust SDK.
//!
//! Nothing here runs inside a production node, and nothing here reaches a server except over the
//! public wire.

pub mod bots;
pub mod chaos;
mod dice;
mod limits;
mod postgres;

pub use postgres::{Postgres, PostgresError};
