//! Telling the studio's backend of things, at least once.
//!
//! Each webhook is a row that is stored with its cause: in `match_jobs` for `match.ended`, and in
//! `notices` for the other types. Any node that lists the type may claim the row and send it.

mod delivery;
mod ended;
mod notices;
mod post;
mod settings;
mod warnings;

pub use post::Webhook;
pub use settings::{MATCH_ENDED, WebhookSettings};
