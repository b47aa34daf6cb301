//! What a seat may play. The same check lists the options, admits a command and allows it to run.
//! The check reads nothing that is hidden from the seat, so a rejection reveals no secret.
//!
//! For that reason an option's budget is counted in reads, which follow from what the seat sees. Work
//! would not do, since it also counts modifiers that a hidden card may have given.

mod check;
mod choices;
mod planner;

use carom_protocol::{self as wire, RejectionCode as Code};

pub(crate) use self::check::LegalPlay;
pub use self::check::first_play;
use self::planner::{Planner, Playable, require};
use crate::{
    Meter, Ruleset, Seat, State, Usage,
    evaluator::Evaluator,
    state::{Item, Scope, Zone},
};

/// Why a command is against the rules.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Rejection {
    pub code: Code,
    /// A sentence for the developer.
    pub message: String,
}

impl From<Code> for Rejection {
    fn from(code: Code) -> Self {
        let message = match code {
            Code::WrongTurn => "The match has ended.",
            Code::NotYourTurn => "The other seat acts in this turn.",
            Code::ChoiceOpen => "Nothing is played until the open choice is answered.",
            Code::CannotPay => "What is left after the plan does not cover the cost.",
            Code::UsedUp => "It is already planned, or has been used as often as it may be.",
            Code::BadTarget => "The target is not one of those that the option lists.",
            Code::BadAim => {
                "The aim is not of the kind that the option asks for, or not in its area."
            }
            Code::BadLane => "The lane is not one of those that the option lists.",
            Code::NoRoom => "The zone or the lane that it would go to is full.",
            Code::NotAllowed => "A condition on the card, or the scenario, does not allow it now.",
            Code::BadAnswer => "No such choice is open, or the picks do not fit it.",
            Code::TooManyPlays => "The seat has played as much as one turn allows.",
            Code::OverBudget => "Working out the option takes more than its budget of reads.",
            Code::WrongPhase => "This phase, or a response, does not allow it.",
            Code::MustPlay => "The seat cannot pass until it has made one of its open plays.",
            Code::BadPlace => "The slot, the cell or the place is not one that the option allows.",
            _ => "The seat has no such card in hand, or no such ability in play.",
        };
        Self { code, message: message.to_owned() }
    }
}

impl State {
    /// What the seat may do after its plan. Only the plays, resources, choice and `can_end_turn`
    /// are filled in.
    pub fn options(&self, rules: &Ruleset, seat: Seat, plan: &[wire::Play]) -> wire::Options {
        self.measured_options(rules, seat, plan, &Meter::unlimited()).0
    }

    /// As [`Self::options`], with the reads of the heaviest option.
    pub(crate) fn measured_options(
        &self,
        rules: &Ruleset,
        seat: Seat,
        plan: &[wire::Play],
        meter: &Meter,
    ) -> (wire::Options, Usage) {
        let planner = Planner::new(rules, self, seat, plan, meter);
        let can_end_turn = self.may_play(seat).is_ok();
        let playables = if can_end_turn { planner.all_playables() } else { Vec::new() };
        let (plays, heaviest) = planner.options(&playables);
        let is_owed = |(playable, option): (&Playable, &wire::PlayOption)| {
            !playable.action.is_free && option.why_not == 0
        };
        let must_play = planner.owes_play() && playables.iter().zip(&plays).any(is_owed);
        (wire::Options { plays, can_end_turn, must_play, ..planner.without_plays() }, heaviest)
    }

    /// As [`Self::measured_options`], but the plays stop at the first open one, in a random order. `None`
    /// if the seat may not play, or may owe a play, which only the whole list can tell.
    pub(crate) fn sampled_options(
        &self,
        rules: &Ruleset,
        seat: Seat,
        plan: &[wire::Play],
        below: &mut dyn FnMut(usize) -> usize,
    ) -> Option<(wire::Options, Usage)> {
        self.may_play(seat).ok()?;
        let meter = Meter::unlimited();
        let planner = Planner::new(rules, self, seat, plan, &meter);
        if planner.owes_play() {
            return None;
        }
        let (plays, heaviest) = planner.options_until_open(planner.all_playables(), below);
        Some((wire::Options { plays, can_end_turn: true, ..Default::default() }, heaviest))
    }

    pub(crate) fn has_open_play(&self, rules: &Ruleset, seat: Seat, meter: &Meter) -> bool {
        Planner::new(rules, self, seat, &[], meter).first_open(|_| true).is_some()
    }

    /// The first open option that would do, if the window wants a play of the seat after its plan.
    pub(crate) fn owed_play(
        &self,
        rules: &Ruleset,
        seat: Seat,
        plan: &[wire::Play],
        meter: &Meter,
    ) -> Option<wire::PlayOption> {
        if !self.owes_play_after(rules, seat, 0) {
            return None;
        }
        let planner = Planner::new(rules, self, seat, plan, meter);
        if planner.owes_play() {
            planner.first_open(|playable| !playable.action.is_free)
        } else {
            None
        }
    }

    /// Whether these plays end the seat's part in the window.
    pub(crate) fn is_done_after_plan(
        &self,
        rules: &Ruleset,
        seat: Seat,
        plan: &[wire::Play],
        meter: &Meter,
    ) -> bool {
        self.has_phases()
            && self.is_done_after(
                rules,
                seat,
                Planner::new(rules, self, seat, plan, meter).counted_plays(),
            )
    }

    /// As [`Self::options`], for a seat that has ended its turn and so has no plays.
    pub(crate) fn options_after_turn_end(
        &self,
        rules: &Ruleset,
        seat: Seat,
        plan: &[wire::Play],
        meter: &Meter,
    ) -> wire::Options {
        Planner::new(rules, self, seat, plan, meter).without_plays()
    }

    /// Whether the seat may add this play to its plan. A plan is the seat's plays that have been
    /// accepted and have not yet run.
    pub fn check_play(
        &self,
        rules: &Ruleset,
        seat: Seat,
        plan: &[wire::Play],
        play: &wire::Play,
    ) -> Result<(), Rejection> {
        self.legal(rules, seat, plan, play, &Meter::unlimited())?;
        Ok(())
    }

    pub fn check_answer(
        &self,
        _: &Ruleset,
        seat: Seat,
        answer: &wire::Answer,
    ) -> Result<(), Rejection> {
        let picks = &answer.picks;
        let fits = self.seat(seat).choice.as_ref().is_some_and(|choice| {
            (choice.min_picks as usize..=choice.max_picks as usize).contains(&picks.len())
                && picks.iter().enumerate().all(|(at, pick)| {
                    (*pick as usize) < choice.candidates.len() && !picks[..at].contains(pick)
                })
        });
        if fits && self.choice(seat) == Some(answer.choice) {
            Ok(())
        } else {
            Err(Code::BadAnswer.into())
        }
    }

    /// The play's rank. Plays of a lower rank run first, whenever they were sent.
    pub fn rank(&self, rules: &Ruleset, seat: Seat, play: &wire::Play) -> i64 {
        self.rank_metered(rules, seat, play, &Meter::unlimited())
    }

    pub(crate) fn rank_metered(
        &self,
        rules: &Ruleset,
        seat: Seat,
        play: &wire::Play,
        meter: &Meter,
    ) -> i64 {
        meter.charge(self.entities_work());
        let scope = Scope {
            this: self.known_as(seat, play.entity).unwrap_or(seat.into()),
            lane: play.lane.try_into().unwrap_or(0),
            ..Scope::of_seat(seat)
        };
        Evaluator::new(rules, self, &scope, meter).number(rules.game().rank).into()
    }

    pub(crate) fn legal<'a>(
        &self,
        rules: &'a Ruleset,
        seat: Seat,
        plan: &[wire::Play],
        play: &wire::Play,
        meter: &Meter,
    ) -> Result<LegalPlay<'a>, Code> {
        self.may_play(seat)?;
        Planner::new(rules, self, seat, plan, meter).check(play)
    }

    fn may_play(&self, seat: Seat) -> Result<(), Code> {
        require(self.outcome.is_none(), Code::WrongTurn)?;
        require(!self.is_choosing(), Code::ChoiceOpen)?;
        require(self.acts(seat), Code::NotYourTurn)
    }

    /// What the scenario tells the seat to do in this turn.
    fn instruction<'r>(&self, rules: &'r Ruleset, seat: Seat) -> Option<&'r str> {
        let scenario = &rules.compiled.scenarios[self.scenario?];
        let turn = scenario.turns.get((self.turn - scenario.first_turn) as usize)?;
        (scenario.bot_seat != Some(seat.number())).then_some(&turn.instruction)
    }

    fn open_choice(&self, seat: Seat) -> Option<wire::Choice> {
        let choice = self.seat(seat).choice.as_ref()?;
        Some(wire::Choice {
            id: self.seat(seat).choices_asked,
            prompt: choice.prompt,
            candidates: choice.candidates.iter().map(|&item| self.candidate(seat, item)).collect(),
            min_picks: choice.min_picks,
            max_picks: choice.max_picks,
            ordered: choice.ordered,
        })
    }

    /// A member of a set, as a choice shows it to the seat.
    pub(crate) fn candidate(&self, seat: Seat, item: Item) -> wire::Candidate {
        let mut shown = wire::Candidate::default();
        match item {
            Item::Card(card) => shown.card = Some(card.0.into()),
            Item::Cell(cell) => shown.cell = cell.into(),
            Item::Number(number) => shown.number = Some(number),
            Item::Answer(answer) => shown.answer = u32::from(answer) + 1,
            Item::Nobody => {}
            Item::Entity(id) if self[id].zone == Zone::Seat => {
                shown.seat = self[id].owner.map(Seat::number)
            }
            Item::Entity(id) => {
                let entity = &self[id];
                shown.entity = self.listed_id(seat, id);
                if !entity.face_down || entity.face_visible_to().has(seat.into()) {
                    shown.card = entity.card.map(|card| card.0.into());
                }
            }
        }
        shown
    }
}
