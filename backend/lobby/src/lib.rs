//! How a match comes to be, and what follows it: the games on offer, decks, queues, friend codes,
//! challenges, tables that friends fill, rematches, ratings and the studio's webhook.
//!
//! The lobby ends at a stored start entry, and begins again at a stored end entry. It never runs a
//! match, and knows nothing of sockets or HTTP statuses.

mod arrivals;
mod batches;
mod bots;
mod challenges;
mod clocks;
mod creation;
mod decks;
mod engine_version;
mod error;
mod expiry;
mod friend_code;
mod game;
mod holds;
mod invitations;
pub mod limits;
mod lobby;
mod new_match;
mod offers;
mod places;
mod post_match;
mod proposals;
mod queues;
mod rulesets;
mod seating;
mod settings;
mod start;
mod tables;
mod waiters;
mod waiting_seat;
mod webhooks;

pub use creation::start_of;
pub use error::{LobbyError, RulesetError, VersionError};
pub use lobby::{JobOutcome, Lobby, LocalNode};
pub use places::Places;
pub use queues::{QueueEntry, QueueExit, SocketState, Wait, queue_misfits};
pub use rulesets::Rulesets;
pub use settings::{QueueSettings, Queues, queue_faults};
pub use webhooks::{MATCH_ENDED, Webhook, WebhookSettings};
