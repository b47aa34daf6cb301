//! All of Carom's SQL. It decides nothing about play: it stores what it is given, and fences out
//! a node that no longer owns a match.

mod agreement;
mod append;
mod connect;
mod connector;
mod database_url;
mod error;
mod expiry;
mod history;
mod incidents;
mod interval;
mod invitations;
mod jobs;
mod leases;
pub mod limits;
mod matches;
mod migrate;
mod nodes;
mod players;
mod pool;
mod prune;
mod queues;
mod ratings;
mod rows;
mod rulesets;
mod search;
mod sessions;
mod tickets;
mod timeline;

pub use append::LogConnection;
pub use carom_log::MatchListing;
pub use connect::Store;
pub use error::StoreError;
pub use invitations::Invitation;
pub use jobs::{DueWebhook, FailingJobs, UnsettledMatch};
pub use leases::LeaseConnection;
pub use matches::{CreationOutcome, MatchKey, NewMatch};
pub use players::{Account, LinkOutcome, Player};
pub use pool::PoolHealth;
pub use prune::{Prunable, Pruned};
pub use queues::{Entrant, PairableTicket, QueueLoad};
pub use ratings::{PlayerStanding, RatingChange};
pub use rulesets::CurrentRuleset;
pub use search::{MatchSearch, OutcomeFilter, SearchError, SearchPage};
pub use sessions::{RecentRevocations, Revocation, Sanction};
pub use tickets::{HeldTicket, NewTicket, NoShowMatch, TicketHandle, TicketStatus};
