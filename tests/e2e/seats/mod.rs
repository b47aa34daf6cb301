//! Matches of one to eight seats, through real servers.

mod bots;
mod encounters;
mod leaving;
mod lobbies;
mod queues;
mod rust_sdk;
