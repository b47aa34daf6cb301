//! What is stored of a match, as the messages that routes, webhooks and `carom audit` hand out.

mod audit;
mod ending;
mod info;

pub(crate) use audit::{clocks, verdict};
pub use audit::{damage, dump, story};
pub(crate) use ending::ending;
pub use info::match_page;
pub(crate) use info::{Reader, card_of, match_info};
