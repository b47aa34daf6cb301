//! Holds a queue's settings against its game. That cannot be done once and for all, since the game may
//! be published again at any time.

use std::sync::Arc;

use carom_protocol as wire;
use carom_rules::Ruleset;

use super::seating::Seating;
use crate::{
    error::LobbyError,
    game::Game,
    lobby::Lobby,
    rulesets::Rulesets,
    settings::{QueueSettings, Queues},
};

/// What a queue's matches are, in one version of its game.
pub(super) struct Fit {
    pub game: Game,
    pub seating: Seating,
}

impl Fit {
    pub fn of(
        name: &str,
        queue: &QueueSettings,
        ruleset: Arc<Ruleset>,
    ) -> Result<Self, LobbyError> {
        let misfit = |why: String| LobbyError::QueueMisfit { name: name.to_owned(), why };
        let format =
            ruleset.format(queue.format.as_deref().unwrap_or_default()).map_err(|error| {
                let advice = if ruleset.catalogue().formats.is_empty() {
                    ", and one with formats can be published only after `carom upgrade`"
                } else {
                    ""
                };
                misfit(format!("{error}{advice}"))
            })?;
        let seating = Seating::of(queue, &ruleset).map_err(misfit)?;
        Ok(Self { game: Game { ruleset, format }, seating })
    }
}

/// Each queue whose seating or format its game does not allow, a line each. A queue whose game cannot be
/// had is passed over, since a game is published through a running node.
pub async fn queue_misfits(queues: &Queues, rulesets: &Rulesets) -> Vec<String> {
    let mut faults = Vec::new();
    for (name, queue) in queues {
        let game = queue.ruleset_name(name);
        if let Ok(ruleset) = rulesets.named(game).await
            && let Err(LobbyError::QueueMisfit { why, .. }) = Fit::of(name, queue, ruleset)
        {
            faults.push(format!("queues.{name} does not suit the game {game:?}: {why}"));
        }
    }
    faults
}

impl Lobby {
    /// A queue as staff see it, but for who waits in it. It has no seating if its game cannot be had or
    /// does not suit it.
    pub async fn queue_info(&self, name: &str, queue: &QueueSettings) -> wire::QueueInfo {
        let ruleset = self.rulesets.named(queue.ruleset_name(name)).await.ok();
        let fit = ruleset.and_then(|ruleset| Fit::of(name, queue, ruleset).ok());
        let format = fit.as_ref().map(|fit| fit.game.format_name());
        let seating = fit.map(|Fit { seating, .. }| wire::Seating {
            team_sizes: seating.team_sizes().iter().map(|&size| size as u32).collect(),
        });
        wire::QueueInfo {
            name: name.to_owned(),
            ruleset: queue.ruleset_name(name).to_owned(),
            format: format.or_else(|| queue.format.clone()).unwrap_or_default(),
            seating,
            pace: queue.pace().name().to_owned(),
            ..wire::QueueInfo::default()
        }
    }
}
