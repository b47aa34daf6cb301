//! Players that need no person: each turns one seat's view and options into its next command.
//!
//! A bot is never shown the real state, and keeps nothing that it could not do without, so it can
//! take over a seat in mid-match. Nothing here does I/O or has randomness of its own.

mod chance;
mod lookahead;
mod random;
mod scripted;
mod self_play;
pub mod simulation;
mod tries;

use carom_protocol::{self as wire, command_action::Kind};
use carom_rules::Ruleset;
use lookahead::LookaheadBot;
pub use random::RandomBot;
use scripted::ScriptedBot;
pub use self_play::{Played, SelfPlayError, Table, self_play};

/// All that a seat knows.
#[derive(Clone, Copy, Debug)]
pub struct Seen<'a> {
    pub seat: u32,
    pub view: &'a wire::View,
    pub options: &'a wire::Options,
}

/// A bot that is picked by name.
#[derive(Clone, Debug)]
pub enum Bot {
    Random(RandomBot),
    Lookahead(LookaheadBot),
    Scripted(ScriptedBot),
}

impl Bot {
    /// `scripted` needs the scenario, and the others ignore it.
    pub fn named(name: &str, seed: u64, scenario: Option<&str>) -> Option<Self> {
        match name {
            "random" => Some(Self::Random(RandomBot::new(seed))),
            "lookahead" => Some(Self::Lookahead(LookaheadBot::new(seed))),
            "scripted" => Some(Self::Scripted(ScriptedBot::new(scenario?))),
            _ => None,
        }
    }

    /// The seat's next command, or `None` while it has nothing to do.
    pub fn act(&mut self, rules: &Ruleset, seen: &Seen) -> Option<wire::CommandAction> {
        match self {
            Self::Random(bot) => bot.act(rules.catalogue(), seen),
            Self::Lookahead(bot) => bot.act(rules, seen),
            Self::Scripted(bot) => bot.act(rules, seen),
        }
    }
}

fn command(kind: Kind) -> Option<wire::CommandAction> {
    Some(wire::CommandAction { kind: Some(kind) })
}
