//! The bots that a queue, a scenario or a simulation can ask for by name.

use carom_protocol as wire;
use carom_rules::{Meter, Ruleset, limits::MAX_BOT_WORK};

use crate::{RandomBot, SeatKnowledge, lookahead::LookaheadBot, scripted::ScriptedBot};

#[derive(Clone, Debug)]
pub enum Bot {
    Random(RandomBot),
    Lookahead(LookaheadBot),
    Scripted(ScriptedBot),
}

impl Bot {
    /// `None` for an unknown name, and for `scripted` without a scenario. The others ignore the scenario.
    pub fn named(name: &str, seed: u64, scenario: Option<&str>) -> Option<Self> {
        match name {
            "random" => Some(Self::Random(RandomBot::new(seed))),
            "lookahead" => Some(Self::Lookahead(LookaheadBot::new(seed))),
            "scripted" => Some(Self::Scripted(ScriptedBot::new(scenario?))),
            _ => None,
        }
    }

    /// The same bot, for a match of this engine version. Without this call it expects the newest.
    pub fn under(mut self, engine: carom_rules::Engine) -> Self {
        if let Self::Lookahead(bot) = &mut self {
            bot.engine = engine;
        }
        self
    }

    /// The seat's next command, or `None` while it has nothing to do.
    pub fn act(&mut self, rules: &Ruleset, known: &SeatKnowledge) -> Option<wire::CommandAction> {
        self.act_with(rules, known, &Meter::new(MAX_BOT_WORK))
    }

    /// The bot after [`Self::act`] and its command, or `None` if that takes more work than `allowance`.
    pub fn try_acting(
        &self,
        rules: &Ruleset,
        known: &SeatKnowledge,
        allowance: u64,
    ) -> Option<(Self, Option<wire::CommandAction>)> {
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
            Self::Scripted(bot) => bot.act(rules, known, meter),
        }
    }
}
