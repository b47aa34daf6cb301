//! When to give up a **relay**: a client's socket that this node pipes to the match's owner.

use carom_protocol::{Bye, ByeReason};

use crate::limits::RELAY_SILENCE_MS;

/// A relay whose connection to the owner is open.
#[derive(Clone, Copy, Debug)]
pub struct Relay {
    owner_heard_at: i64,
}

impl Relay {
    pub fn new(now: i64) -> Self {
        Self { owner_heard_at: now }
    }

    /// Anything at all came from the owner.
    pub fn handle_owner_frame(&mut self, now: i64) {
        self.owner_heard_at = now;
    }

    /// When to call [`Self::handle_wake`]. It only moves later, so a timer need not follow each move.
    pub fn wake_at(&self) -> i64 {
        self.owner_heard_at + RELAY_SILENCE_MS
    }

    /// Fails with what to tell the client, if the owner has been silent for too long.
    pub fn handle_wake(&self, now: i64) -> Result<(), Bye> {
        if now >= self.wake_at() { Err(Self::no_answer_bye()) } else { Ok(()) }
    }

    /// What a client is told when the owner cannot be reached, or has fallen silent.
    pub fn no_answer_bye() -> Bye {
        Bye::new(ByeReason::Reconnect, "The match's node does not answer.")
    }
}
