//! Players that need no person: each turns one seat's view and options into its next command.
//!
//! A bot is never shown the real state. It needs no memory of earlier commands either, so it can
//! take over a seat in mid-match. Nothing here does I/O, and all randomness comes from a given seed.

mod bot;
mod candidates;
mod heaviest;
mod lookahead;
mod play_budget;
mod played_cards;
mod random;
mod random_play;
mod rng;
mod scripted;
mod search;
mod seat_knowledge;
mod self_play;
pub mod simulation;

pub use bot::Bot;
pub use heaviest::Heaviest;
pub use random::RandomBot;
pub use seat_knowledge::SeatKnowledge;
pub use self_play::{MatchSummary, SelfPlayError, Table, sample_heaviest, self_play};
