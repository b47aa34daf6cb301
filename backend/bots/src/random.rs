//! The bot that plays whatever it may, and needs only the catalogue to do so.

use carom_protocol::{self as wire, Policy};

use crate::{SeatKnowledge, play_budget::PlayBudget, random_play::random_play, rng::BotRng};

/// In a rotation and in responses, the bot passes one go in this many although it could play. If it
/// never did, it would spend its whole hand on the first round of a game with lasting passes.
const GOES_TO_A_PASS: i32 = 6;

/// Plays open options at random until none is left. It never cancels or concedes.
#[derive(Clone, Debug)]
pub struct RandomBot {
    pub(crate) rng: BotRng,
    pub(crate) budget: PlayBudget,
}

impl RandomBot {
    pub fn new(seed: u64) -> Self {
        Self { rng: BotRng::new(seed), budget: PlayBudget::default() }
    }

    /// The seat's next command, or `None` while it has nothing to do.
    pub fn act(
        &mut self,
        catalogue: &wire::Catalogue,
        known: &SeatKnowledge,
    ) -> Option<wire::CommandAction> {
        if let Some(choice) = &known.options.choice {
            return Some(self.answer(choice).into());
        }
        if !known.options.can_end_turn {
            return None;
        }
        let play = if self.holds_back(known) { None } else { self.any_play(catalogue, known) };
        self.budget.play_or_end(known, play)
    }

    /// A play of any open option.
    pub(crate) fn any_play(
        &mut self,
        catalogue: &wire::Catalogue,
        known: &SeatKnowledge,
    ) -> Option<wire::Play> {
        let open: Vec<_> = known.open_options().collect();
        let option = self.rng.pick(&open)?;
        Some(random_play(&mut self.rng, catalogue, known, option))
    }

    fn holds_back(&mut self, known: &SeatKnowledge) -> bool {
        let window = known.view.window.unwrap_or_default();
        (window.response || window.policy() == Policy::Rotation)
            && !known.options.must_play
            && self.rng.between(1, GOES_TO_A_PASS) == 1
    }

    fn answer(&mut self, choice: &wire::Choice) -> wire::Answer {
        let mut picks: Vec<_> = (0..choice.candidates.len() as u32).collect();
        let count = self.rng.between(choice.min_picks as i32, choice.max_picks as i32);
        while picks.len() > count.max(0) as usize {
            picks.remove(self.rng.between(0, picks.len() as i32 - 1) as usize);
        }
        if choice.ordered {
            self.rng.shuffle(&mut picks);
        }
        wire::Answer { choice: choice.id, picks }
    }
}
