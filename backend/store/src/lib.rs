//! All of Carom's SQL. It decides nothing about play: it stores what it is given, and fences out
//! a node that no longer owns a match.

mod append;
mod connect;
mod error;
mod expiry;
mod history;
mod incidents;
mod invitations;
mod jobs;
mod leases;
pub mod limits;
mod matches;
mod migrate;
mod nodes;
mod players;
mod prune;
mod queues;
mod ratings;
mod rulesets;
mod search;
mod sessions;
mod tickets;

pub use append::LogLine;
pub use connect::Store;
pub use error::StoreError;
pub use invitations::Invitation;
pub use leases::{Claimant, LeaseLine, Whereabouts};
pub use matches::{Creation, MatchCard, MatchKey, NewMatch};
pub use players::{Account, Linking, Player};
pub use prune::Prunable;
pub use queues::{Entrant, QueueLoad};
pub use ratings::{Rated, Settling, Standing};
pub use search::{Ending, Found, Search, SearchError};
pub use sessions::{Revocation, Sanction};
pub use tickets::{NewTicket, Stub, TicketFate, VoidMatch};
