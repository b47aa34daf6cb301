//! The bot that follows a scenario's script, and passes once that runs out.

use carom_protocol::{self as wire, command_action::Kind};
use carom_rules::{Ruleset, Seat, scripted_play};

use crate::{Seen, command, tries::Tries};

/// Makes the first legal play of its turn's script, and answers a choice with the first candidates.
#[derive(Clone, Debug)]
pub struct ScriptedBot {
    scenario: String,
    tries: Tries,
}

impl ScriptedBot {
    pub(crate) fn new(scenario: &str) -> Self {
        Self { scenario: scenario.to_owned(), tries: Tries::default() }
    }

    pub(crate) fn act(&mut self, rules: &Ruleset, seen: &Seen) -> Option<wire::CommandAction> {
        if let Some(choice) = &seen.options.choice {
            let picks = (0..choice.min_picks).collect();
            return command(Kind::Answer(wire::Answer { choice: choice.id, picks }));
        }
        let seat = Seat::new(seen.seat)?;
        let play = scripted_play(rules, &self.scenario, seat, seen.view, seen.options);
        self.tries.play_or_end(seen, play)
    }
}
