//! Counting work, so that a caller can give up on a call that turns out to be long.

use std::cell::Cell;

/// Counts work against an allowance. One unit is roughly 10 ns of a release build.
///
/// A call that exhausts its meter returns promptly. What it returns, and whatever it was changing,
/// is then meaningless and must be thrown away. An allowance is never a rule: a call that does not
/// exhaust its meter gives exactly what it gives with an unlimited one.
#[derive(Debug)]
pub struct Meter {
    allowance: u64,
    spent: Cell<u64>,
}

impl Meter {
    /// A meter that is exhausted once more than `allowance` has been spent.
    pub fn new(allowance: u64) -> Self {
        Self { allowance, spent: Cell::new(0) }
    }

    /// A meter that only counts.
    pub fn unlimited() -> Self {
        Self::new(u64::MAX)
    }

    /// All the work that has been charged.
    #[inline]
    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// Whether more than the allowance has been spent.
    #[inline]
    pub fn is_exhausted(&self) -> bool {
        self.spent() > self.allowance
    }

    /// Counts work, and says whether the total is still within the allowance.
    #[inline]
    pub fn charge(&self, work: u64) -> bool {
        self.spent.set(self.spent().saturating_add(work));
        !self.is_exhausted()
    }

    /// Runs `call` on a meter of its own, and charges this one for it. `None` if the call spends more
    /// than `budget`, or more than this meter has left.
    pub fn within<T>(&self, budget: u64, call: impl FnOnce(&Self) -> T) -> Option<T> {
        let inner = Self::new(budget.min(self.allowance.saturating_sub(self.spent())));
        let value = call(&inner);
        self.charge(inner.spent());
        (!inner.is_exhausted()).then_some(value)
    }
}
