//! Queues: which there are, one player's stay in one, and the two tasks that serve them.
//!
//! Tickets are in Postgres, so players on different nodes meet. Who meets whom is decided in
//! `carom_matchmaker`.

mod entry;
mod pairer;
mod watcher;

pub use entry::{QueueEntry, QueueExit};

use crate::{
    error::LobbyError,
    lobby::Lobby,
    settings::{QueueSettings, Queues},
};

impl Lobby {
    /// The queues in the settings or, if those name none, one for each game on offer.
    pub async fn queues(&self) -> Result<Queues, LobbyError> {
        if let Some(queues) = &self.queues {
            return Ok(queues.clone());
        }
        let games = self.rulesets.current().await?;
        Ok(games.into_iter().map(|game| (game.name, QueueSettings::default())).collect())
    }

    pub async fn queue(&self, name: &str) -> Result<QueueSettings, LobbyError> {
        let mut queues = self.queues().await?;
        queues.remove(name).ok_or_else(|| LobbyError::NoSuchQueue {
            name: name.to_owned(),
            known: queues.into_keys().collect::<Vec<_>>().join(", "),
        })
    }
}
