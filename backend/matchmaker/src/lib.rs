//! Decides who plays whom, and rates them afterwards.
//!
//! [`fill_tables`] is one pass over a queue's waiting tickets, and [`pair`] is its case of one
//! against one. Nothing is kept between passes, so any node may run one on the tickets that it
//! reads. There is no I/O, clock or randomness here.
//!
//! ```
//! use carom_matchmaker::{Policy, Ticket, pair};
//!
//! let tickets = [Ticket::new(1, 0, 30), Ticket::new(2, 0, 300), Ticket::new(3, 0, 35)];
//! let pass = pair(&Policy::default(), &tickets, 0);
//!
//! assert_eq!(pass.pairs, [[0, 2]]);
//! assert_eq!(pass.too_slow[0].0, 1);
//! ```

mod kept_apart;
mod ladder;
mod limits;
mod pairing;
mod parties;
mod policy;
mod pool;
mod rating;
mod seeker;
mod settings;
mod standing;
mod table_pool;
#[cfg(test)]
mod table_tests;
mod tables;
mod teams;
#[cfg(test)]
mod tests;
mod ticket;

pub use kept_apart::KeptApart;
pub use pairing::{Pass, pair};
pub use policy::{Policy, TooSlow};
pub use rating::Rating;
pub use settings::{PolicyError, PolicySettings};
pub use standing::{Finish, MatchEnd, SeatStanding, Standing, settle};
pub use tables::{Table, fill_tables, fill_tables_apart};
pub use ticket::{History, Party, Place, Ticket};
