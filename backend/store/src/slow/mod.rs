//! The rows that a slow match has besides those of every match: `slow_matches` and `slow_seats`.

pub(crate) mod append;
mod creation;
mod reading;
mod state_rows;
