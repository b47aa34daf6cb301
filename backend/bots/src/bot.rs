//! The bots that a queue, a scenario or a simulation can ask for by name.

use carom_protocol as wire;
use carom_rules::{Meter, Ruleset, limits::MAX_BOT_WORK};

use crate::{
    RandomBot, SeatKnowledge,
    lookahead::LookaheadBot,
    scripted::ScriptedBot,
    search::{Effort, SearchBot},
};

#[derive(Clone, Debug)]
pub enum Bot {
    Random(RandomBot),
    Lookahead(LookaheadBot),
    Search(SearchBot),
    Scripted(ScriptedBot),
}

impl Bot {
    /// The bots that play without a scenario.
    pub const NAMES: [&str; 5] = ["random", "lookahead", "search-easy", "search", "search-hard"];

    /// `None` for an unknown name, and for `scripted` without a scenario. The others ignore the scenario.
    pub fn named(name: &str, seed: u64, scenario: Option<&str>) -> Option<Self> {
        match name {
            "random" => Some(Self::Random(RandomBot::new(seed))),
            "lookahead" => Some(Self::Lookahead(LookaheadBot::new(seed))),
            "search-easy" => Some(Self::Search(SearchBot::new(seed, Effort::EASY))),
            "search" => Some(Self::Search(SearchBot::new(seed, Effort::NORMAL))),
            "search-hard" => Some(Self::Search(SearchBot::new(seed, Effort::HARD))),
            "scripted" => Some(Self::Scripted(ScriptedBot::new(scenario?))),
            _ => None,
        }
    }

    /// The same bot, for a match of this engine version. Without this call it expects the newest.
    pub fn under(mut self, engine: carom_rules::Engine) -> Self {
        match &mut self {
            Self::Lookahead(bot) => bot.engine = engine,
            Self::Search(bot) => bot.engine = engine,
            Self::Random(_) | Self::Scripted(_) => {}
        }
        self
    }

    /// The seat's next command, or `None` while it has nothing to do.
    pub fn act(&mut self, rules: &Ruleset, known: &SeatKnowledge) -> Option<wire::CommandAction> {
        self.act_with(rules, known, &Meter::new(MAX_BOT_WORK))
    }

    /// The bot after [`Self::act`] and its command, or `None` if that takes more work than `allowance`.
    /// A search does not begin unless the allowance covers the most that it may take.
    pub fn try_acting(
        &self,
        rules: &Ruleset,
        known: &SeatKnowledge,
        allowance: u64,
    ) -> Option<(Self, Option<wire::CommandAction>)> {
        if matches!(self, Self::Search(bot) if bot.most_work(known) > allowance) {
            return None;
        }
        let (mut bot, meter) = (self.clone(), Meter::new(allowance.min(MAX_BOT_WORK)));
        let action = bot.act_with(rules, known, &meter);
        // A move that reaches the bot's own budget stands.
        (allowance >= MAX_BOT_WORK || !meter.is_exhausted()).then_some((bot, action))
    }

    fn act_with(
        &mut self,
        rules: &Ruleset,
        known: &SeatKnowledge,
        meter: &Meter,
    ) -> Option<wire::CommandAction> {
        match self {
            Self::Random(bot) => bot.act(rules.catalogue(), known),
            Self::Lookahead(bot) => bot.act(rules, known, meter),
            Self::Search(bot) => bot.act(rules, known),
            Self::Scripted(bot) => bot.act(rules, known, meter),
        }
    }
}
