//! Which queues there are, and the game that each offers.

use std::sync::Arc;

use carom_rules::Ruleset;
use carom_store::StoreError;

use crate::{
    error::{LobbyError, RulesetError},
    rulesets::Rulesets,
    settings::{QueueSettings, Queues},
};

/// What a player who names a queue finds.
#[derive(Clone)]
pub(crate) enum Offer {
    Open(Box<QueueSettings>, Arc<Ruleset>),
    NoGame(RulesetError),
    NoQueue(Arc<Queues>),
}

/// The `configured` queues or, if there are none, one for each game on offer.
pub(crate) async fn queues(
    rulesets: &Rulesets,
    configured: Option<Arc<Queues>>,
) -> Result<Arc<Queues>, StoreError> {
    if let Some(queues) = configured {
        return Ok(queues);
    }
    let games = rulesets.current().await?;
    Ok(Arc::new(games.into_iter().map(|game| (game.name, QueueSettings::default())).collect()))
}

impl Offer {
    pub async fn of(name: &str, queues: &Arc<Queues>, rulesets: &Rulesets) -> Self {
        let Some(queue) = queues.get(name) else { return Self::NoQueue(Arc::clone(queues)) };
        match rulesets.named(queue.ruleset_name(name)).await {
            Ok(ruleset) => Self::Open(Box::new(queue.clone()), ruleset),
            Err(error) => Self::NoGame(error),
        }
    }

    pub fn open(self, name: &str) -> Result<(QueueSettings, Arc<Ruleset>), LobbyError> {
        match self {
            Self::Open(queue, ruleset) => Ok((*queue, ruleset)),
            Self::NoGame(error) => Err(error.into()),
            Self::NoQueue(queues) => Err(no_such_queue(name, &queues)),
        }
    }
}

pub(crate) fn no_such_queue(name: &str, queues: &Queues) -> LobbyError {
    let known: Vec<&str> = queues.keys().map(String::as_str).collect();
    LobbyError::NoSuchQueue { name: name.to_owned(), known: known.join(", ") }
}
