//! Which limits a match has run into, so that tools can warn a designer. No rule reads this.

/// A limit past which the engine drops some of what a ruleset asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Limit {
    Effects,
    Reads,
    Ticks,
    Entities,
    Modifiers,
    /// `before` triggers inside one another.
    Interrupts,
    /// Effects that wait for `after` or `at_next`.
    Delayed,
    Remembered,
    Candidates,
    Phases,
    Windows,
    StepWork,
    MatchWork,
    /// The reads of one option. Listing options changes no state, so a state never notes this.
    OptionReads,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LimitReached {
    pub limit: Limit,
    /// The card whose text was running, as an index into the catalogue, if any card's was.
    pub card: Option<u16>,
}

/// The first [`Self::MAX`] different [`LimitReached`]s, oldest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LimitsReached([Option<LimitReached>; Self::MAX]);

impl LimitsReached {
    pub const MAX: usize = 16;

    pub fn note(&mut self, reached: LimitReached) {
        if let Some(slot) = self.0.iter_mut().find(|slot| slot.is_none_or(|old| old == reached)) {
            *slot = Some(reached);
        }
    }

    pub fn include(&mut self, other: &Self) {
        for reached in other.iter() {
            self.note(reached);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = LimitReached> {
        self.0.iter().map_while(|slot| *slot)
    }

    pub fn has(&self, limit: Limit) -> bool {
        self.iter().any(|reached| reached.limit == limit)
    }
}

#[test]
fn each_is_kept_once_and_the_first_are_kept() {
    let mut all = LimitsReached::default();
    for card in (0..40).flat_map(|card| [card, card / 2]) {
        all.note(LimitReached { limit: Limit::Ticks, card: Some(card) });
    }
    assert!(all.iter().map(|it| it.card).eq((0..16).map(Some)));
    assert!(all.has(Limit::Ticks) && !all.has(Limit::Reads));
}
