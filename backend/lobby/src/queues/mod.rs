//! Queues: which there are, one player's stay in one, and the tasks that serve them.
//!
//! Tickets are in Postgres, so players on different nodes meet. Who meets whom is decided in
//! `carom_matchmaker`.

mod entry;
mod fit;
mod pairer;
mod party;
mod pass;
mod seating;
mod slow;
mod tickets;
mod watcher;

pub use entry::{QueueEntry, QueueExit, SocketState, Wait};
pub use fit::queue_misfits;

use crate::{
    error::LobbyError,
    lobby::Lobby,
    offers,
    settings::{QueueSettings, Queues},
};

impl Lobby {
    /// The queues in the settings or, if those name none, one for each game on offer.
    pub async fn queues(&self) -> Result<Queues, LobbyError> {
        Ok(Queues::clone(&*offers::queues(&self.rulesets, self.queues.clone()).await?))
    }

    pub async fn queue(&self, name: &str) -> Result<QueueSettings, LobbyError> {
        let queues = offers::queues(&self.rulesets, self.queues.clone()).await?;
        queues.get(name).cloned().ok_or_else(|| offers::no_such_queue(name, &queues))
    }
}
