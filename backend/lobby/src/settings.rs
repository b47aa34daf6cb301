//! What an operator can set for a queue.

use std::collections::BTreeMap;

use carom_bots::Bot;
use carom_matchmaker::Policy;
use carom_protocol as wire;
use serde::Deserialize;

use crate::{clocks::check_clocks, limits::MAX_QUEUE_NAME_BYTES};

/// By name.
pub type Queues = BTreeMap<String, QueueSettings>;

/// A `[queues.NAME]` table of `carom.toml`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct QueueSettings {
    /// By default, the game with the queue's name.
    pub ruleset: Option<String>,
    pub clocks: wire::Clocks,
    pub pairing: Policy,
    /// Only decks that the studio has signed may enter.
    pub require_loadout: bool,
    pub allow_spectators: bool,
    /// The kind of bot that `pairing.bot_after_ms` seats. By default, "lookahead".
    pub bot: Option<String>,
}

impl QueueSettings {
    pub fn ruleset_name<'a>(&'a self, queue: &'a str) -> &'a str {
        self.ruleset.as_deref().unwrap_or(queue)
    }

    pub(crate) fn bot_name(&self) -> &str {
        self.bot.as_deref().unwrap_or("lookahead")
    }
}

/// What is wrong with the queues' settings, a line each.
pub fn queue_faults(queues: &Queues, has_loadout_secrets: bool) -> Vec<String> {
    let mut faults = Vec::new();
    for (name, queue) in queues {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        if !(1..=MAX_QUEUE_NAME_BYTES).contains(&name.len()) || !name.bytes().all(is_plain) {
            faults.push(format!(
                "queues has {name:?}, but a name is 1 to {MAX_QUEUE_NAME_BYTES} letters, digits, - and _"
            ));
        }
        if let Err(error) = queue.pairing.check() {
            faults.push(format!("queues.{name}.pairing: {error}"));
        }
        if let Err(error) = check_clocks(queue.clocks) {
            faults.push(format!("queues.{name}.clocks: {error}"));
        }
        if queue.clocks.turn_ms == Some(0) {
            faults.push(format!(
                "queues.{name}.clocks: turn_ms is 0, so a player who left could never be made to forfeit"
            ));
        }
        if Bot::named(queue.bot_name(), 0, None).is_none() {
            faults.push(format!(
                "queues.{name}.bot is {:?}, not random or lookahead",
                queue.bot_name()
            ));
        }
        if queue.require_loadout && !has_loadout_secrets {
            faults.push(format!("queues.{name}.require_loadout needs loadout_secrets"));
        }
    }
    faults
}
