//! Whole matches that fit one seat's view, for a bot to play on. They are made from the view, the
//! seat's options and the ruleset, so they hold guesses and no secret.

mod choice;
mod hidden;
mod measures;
mod play;
mod repair;
mod yields;

use carom_protocol as wire;
pub use measures::{Goal, Holding, Place};
pub use play::ImaginedMatch;
pub use yields::Yield;

use self::{choice::OpenChoice, hidden::HiddenCards};
use crate::{Engine, Meter, Ruleset, Seat, State, dice::Dice};

/// Makes any number of matches in which a seat would have a given view and options.
pub struct Imagination<'a> {
    rules: &'a Ruleset,
    seat: Seat,
    /// What all of the matches share. Its hidden cards are blanks.
    known: State,
    plan: Vec<wire::Play>,
    hidden: HiddenCards,
    choice: Option<OpenChoice<'a>>,
}

impl<'a> Imagination<'a> {
    pub fn new(
        engine: Engine,
        rules: &'a Ruleset,
        seat: Seat,
        view: &wire::View,
        options: &'a wire::Options,
        meter: &Meter,
    ) -> Self {
        let mut known = State::from_view_metered(engine, rules, seat, view, [0; 32], meter);
        known.set_costs_from_options(rules, seat, options);
        if let Some(phases) = &mut known.phases {
            phases.is_imagined = false;
        }
        let plan: Vec<_> = options.plan.iter().filter_map(|planned| planned.play).collect();
        repair::end_passing_tags(rules, &mut known, meter);
        repair::close_options(rules, &mut known, seat, &plan, options, meter);
        let hidden = HiddenCards::new(rules, &mut known, meter);
        let choice = options.choice.as_ref().map(|it| OpenChoice::new(rules, it, meter));
        Self { rules, seat, known, plan, hidden, choice }
    }

    /// Whether the view hides a card that could still bear on the match.
    pub fn has_hidden_cards(&self) -> bool {
        self.hidden.matter(self.rules, &self.known)
    }

    /// One of the matches. The seed decides its hidden cards and its dice.
    pub fn imagine(&self, seed: [u8; 32], meter: &Meter) -> ImaginedMatch<'a> {
        let mut state = self.known.clone();
        state.dice = Dice::new(seed);
        self.hidden.deal(self.rules, &mut state, meter);
        if let Some(choice) = &self.choice {
            choice.open(self.rules, &mut state, self.seat, meter);
        }
        let plans = self.plan.iter().map(|&play| (self.seat, play)).collect();
        ImaginedMatch::new(self.rules, state, plans)
    }
}
