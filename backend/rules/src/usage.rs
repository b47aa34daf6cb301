//! How much of a budget something took.

/// An amount of work or of reads, with the budget that it had.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Usage {
    pub used: u64,
    pub budget: u64,
}

impl Usage {
    pub fn is_over(self) -> bool {
        self.used > self.budget
    }

    /// Whichever of the two took the greater share of its budget, and this one if they are equal.
    pub fn heavier(self, other: Self) -> Self {
        let scaled = |a: Self, b: Self| u128::from(a.used) * u128::from(b.budget);
        if scaled(other, self) > scaled(self, other) { other } else { self }
    }
}
