//! What follows a match: ratings, the report for the studio's webhook, and perhaps a rematch.
//!
//! The statement that stores a match's end also leaves a row in `match_jobs`. Any node may pick that
//! row up, first to settle the ratings and then to send the webhook.

mod ratings;
mod rematch;
mod report;
mod retry;

pub(crate) use report::report;
pub(crate) use retry::{backoff, retry_after};
