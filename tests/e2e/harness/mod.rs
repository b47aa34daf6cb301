//! What the tests stand on: a database, nodes, and a client that can send anything.

mod lobby;
mod metrics;
mod replica;
pub mod script;
mod slow;
mod socket;
mod stack;
mod studio;
mod switch;
mod tables;
mod versions;

use std::time::Duration;

pub use lobby::*;
pub use replica::Replica;
pub use slow::slow_duel;
pub use socket::Socket;
pub(crate) use socket::receive;
pub use stack::*;
pub use studio::Studio;
pub use switch::{Switch, address_in};
pub use tables::{RAID, assert_refused, of_seats};
pub use versions::{last_release, restore_first_release};

/// Far longer than anything should take, even on a busy machine. Reaching it fails the test.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Asks again and again until there is an answer.
pub async fn eventually<T>(what: &str, mut ask: impl AsyncFnMut() -> Option<T>) -> T {
    let asking = async {
        loop {
            match ask().await {
                Some(answer) => return answer,
                None => tokio::time::sleep(Duration::from_millis(25)).await,
            }
        }
    };
    tokio::time::timeout(PATIENCE, asking)
        .await
        .unwrap_or_else(|_| panic!("gave up waiting until {what}"))
}
