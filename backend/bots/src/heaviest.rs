//! The heaviest step, option and match that self-play has met, against their budgets, and the limits
//! that it ran into.

use carom_rules::{
    Limit, LimitReached, LimitsReached, State, Usage,
    limits::{MAX_MATCH_WORK, MAX_READS, MAX_STEP_WORK},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Heaviest {
    /// In units of work. Setting a match up counts as a step.
    pub step: Usage,
    /// In reads.
    pub option: Usage,
    /// In units of work.
    pub whole_match: Usage,
    noted: LimitsReached,
}

impl Default for Heaviest {
    fn default() -> Self {
        let unused = |budget| Usage { used: 0, budget };
        Self {
            step: unused(MAX_STEP_WORK),
            option: unused(MAX_READS.into()),
            whole_match: unused(MAX_MATCH_WORK),
            noted: LimitsReached::default(),
        }
    }
}

impl Heaviest {
    /// Keeps the heavier of each kind.
    pub fn include(&mut self, other: Self) {
        self.step = self.step.heavier(other.step);
        self.option = self.option.heavier(other.option);
        self.whole_match = self.whole_match.heavier(other.whole_match);
        self.noted.include(&other.noted);
    }

    /// The limits and the budgets that were reached. A budget counts under engine version 1 too,
    /// which does not enforce it.
    pub fn limits_reached(&self) -> LimitsReached {
        let mut reached = LimitsReached::default();
        let budgets = [
            (self.step, Limit::StepWork),
            (self.option, Limit::OptionReads),
            (self.whole_match, Limit::MatchWork),
        ];
        for (usage, limit) in budgets {
            if usage.is_over() && !self.noted.has(limit) {
                reached.note(LimitReached { limit, card: None });
            }
        }
        reached.include(&self.noted);
        reached
    }

    /// Notes a step's work, and the work and the limits of its match so far.
    pub(crate) fn note_step(&mut self, step_work: u64, state: &State) {
        self.step.used = self.step.used.max(step_work);
        self.whole_match.used = self.whole_match.used.max(state.work());
        self.noted.include(state.limits_reached());
    }
}
