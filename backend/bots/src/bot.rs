//! The bots that a queue, a scenario or a simulation can ask for by name.

use carom_protocol as wire;
use carom_rules::Ruleset;

use crate::{
    RandomBot, SeatKnowledge,
    lookahead::LookaheadBot,
    scripted::{ScriptedBot, first_candidates},
};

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
        match self {
            Self::Random(bot) => bot.act(rules.catalogue(), known),
            Self::Lookahead(bot) => bot.act(rules, known),
            Self::Scripted(bot) => bot.act(rules, known),
        }
    }

    /// A legal command that brings the turn nearer its end, for when there is no time to think. It
    /// answers an open choice with the fewest of its first candidates, or else ends the turn.
    pub fn act_quickly(
        &mut self,
        _: &Ruleset,
        known: &SeatKnowledge,
    ) -> Option<wire::CommandAction> {
        match &known.options.choice {
            Some(choice) => Some(first_candidates(choice).into()),
            None => known.options.can_end_turn.then(|| wire::EndTurn {}.into()),
        }
    }
}
