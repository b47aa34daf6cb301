//! The bot that follows a scenario's script, and passes once that runs out.

use carom_protocol::{self as wire};
use carom_rules::{Meter, Ruleset, Seat, first_play, scripted_play};

use crate::{SeatKnowledge, play_budget::PlayBudget};

/// Makes the first legal play of its turn's script, and answers a choice with the first candidates.
/// Where it has to play and the script has nothing, it makes the first open play.
#[derive(Clone, Debug)]
pub struct ScriptedBot {
    scenario: String,
    budget: PlayBudget,
}

impl ScriptedBot {
    pub(crate) fn new(scenario: &str) -> Self {
        Self { scenario: scenario.to_owned(), budget: PlayBudget::default() }
    }

    pub(crate) fn act(
        &mut self,
        rules: &Ruleset,
        known: &SeatKnowledge,
        meter: &Meter,
    ) -> Option<wire::CommandAction> {
        if let Some(choice) = &known.options.choice {
            return Some(
                wire::Answer { choice: choice.id, picks: (0..choice.min_picks).collect() }.into(),
            );
        }
        let seat = Seat::new(known.seat)?;
        let mut play = scripted_play(rules, &self.scenario, seat, known.view, known.options, meter);
        if play.is_none() && known.options.must_play {
            play = known.open_options().next().map(|option| first_play(rules.catalogue(), option));
        }
        self.budget.play_or_end(known, play)
    }
}
