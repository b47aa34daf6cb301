//! A match's log: its entries, the chain that ties them, the signature that closes them, the
//! logic of the writer that stores them, and the file that carries them.
//!
//! It knows no rules and no SQL, and reads no clock.

#![deny(clippy::float_arithmetic, clippy::disallowed_types)]

mod entry;
mod incident;
mod journal;
pub mod limits;
mod listing;
mod match_info;
pub mod payload;
mod record;
mod replay_file;
mod signature;
mod slow;
mod summary;
pub mod writer;

pub use entry::{Chain, CommandColumns, Entry, Head, Kind, command_id};
pub use incident::IncidentRow;
pub use journal::{Append, Journal};
pub use listing::{MatchListing, SlowWait};
pub use match_info::InfoAudience;
pub use record::{MatchRecord, SeatedPlayer};
pub use replay_file::{FileError, ReplayFile};
pub use signature::{KeyError, Keyring, PublicKey, SignatureError, Signer};
pub use slow::{Outage, PARKED_OWNER, SlowDeadline, SlowRecord, SlowSeat, SlowState};
pub use summary::Summary;
