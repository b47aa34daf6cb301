//! The heaviest step, option and match that self-play has met, against their budgets.

use carom_rules::{
    Usage,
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
}

impl Default for Heaviest {
    fn default() -> Self {
        let unused = |budget| Usage { used: 0, budget };
        Self {
            step: unused(MAX_STEP_WORK),
            option: unused(MAX_READS.into()),
            whole_match: unused(MAX_MATCH_WORK),
        }
    }
}

impl Heaviest {
    /// Keeps the heavier of each kind.
    pub fn include(&mut self, other: Self) {
        self.step = self.step.heavier(other.step);
        self.option = self.option.heavier(other.option);
        self.whole_match = self.whole_match.heavier(other.whole_match);
    }

    /// Notes a step's work, and that of its match so far.
    pub(crate) fn note_step(&mut self, step_work: u64, match_work: u64) {
        self.step.used = self.step.used.max(step_work);
        self.whole_match.used = self.whole_match.used.max(match_work);
    }
}
