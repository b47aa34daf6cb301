//! Drives `carom_hosting`: runs the matches that it chooses, and carries its requests to Postgres.

mod actions;
mod alarms;
mod bots;
mod driver;
mod events;
mod hosted_match;
mod jobs;
mod log_writer;
mod match_state;
mod outgoing;
mod registry;
mod requests;

pub(crate) use driver::{DriverParts, HostingDriver, Located, again_if_moving};
pub(crate) use events::log_does_not_replay;
pub(crate) use hosted_match::HostedMatch;
