//! Whether a word has what it needs in the place where it is written.

use carom_rules::compiled::{Event, Need, Op, Word};

use super::{Builder, Context};
use crate::errors::Span;

/// The words that give a game of plain turns its one phase.
#[rustfmt::skip]
const PHASE_WORDS: [Op; 8] = [
    Op::Passed, Op::EndPhase, Op::EndTurn, Op::EndRound, Op::ExtraTurn, Op::SkipTurn, Op::NextTurn,
    Op::NextToAct,
];

impl Builder<'_> {
    pub(super) fn check_need(&mut self, at: Span, word: &Word, context: Context) -> Option<()> {
        if PHASE_WORDS.contains(&word.op) {
            self.phase_word_at.get_or_insert(at);
        }
        match self.unmet_need(word, context) {
            Some(needed) => self.fail(at, format!("`{}` needs {needed}", word.name)),
            None => Some(()),
        }
    }

    /// What the word needs and lacks here, in words.
    pub(super) fn unmet_need(&self, word: &Word, context: Context) -> Option<&'static str> {
        let (is_met, needed) = match word.needs {
            Need::Nothing => (true, ""),
            Need::Target => (context.target, "a card or an ability with a `target`, or a `hit`"),
            Need::Aim => (context.aim, "a card or an ability with an `aim`"),
            Need::Event => (context.event, "a trigger or a `hit`"),
            Need::It => (context.it, "a filter, or an amount that is read for each target"),
            Need::Each => (context.each, "a `for_each`"),
            Need::Offer => (context.offer, "the `default` of a `choose`"),
            Need::Running => {
                (context.running, "a running effect; in a trigger's `if`, move the `if` under `do`")
            }
            Need::Arena => (self.out.catalogue.arena.is_some(), "an `[arena]`"),
            Need::Grid => (self.root.get("grid").is_some(), "a `[grid]`"),
            Need::Lanes => (!self.out.catalogue.lanes.is_empty(), "the ruleset to have `lanes`"),
            Need::Stack => (self.root.get("stack").is_some(), "a `[stack]`"),
            Need::Pay => (context.pay, "a card or an ability with a `pay`"),
            Need::Cell => (context.cell, "a card or an ability with a `cell`"),
            Need::Place => (context.place, "a card or an ability with a `place`"),
            Need::BeforeTrigger if word.op == Op::Adjust => (
                context.before.is_some_and(Event::can_be_adjusted),
                "`before.damage` or `before.heal`",
            ),
            Need::BeforeTrigger if word.op == Op::Redirect => (
                context.before.is_some_and(Event::can_be_redirected),
                "a `before` trigger of an event with a target",
            ),
            Need::BeforeTrigger => (context.before.is_some(), "a `before` trigger"),
        };
        (!is_met).then_some(needed)
    }
}
