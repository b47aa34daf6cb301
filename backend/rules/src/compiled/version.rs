//! Which engine version a compiled ruleset needs.

use super::Compiled;
use crate::engine::Engine;

impl Compiled {
    /// The lowest version that reads this ruleset with the same meaning, which is what its `format`
    /// must state. An older release would skip a field that it does not know, so `format` is what
    /// makes it refuse the ruleset.
    pub fn lowest_engine(&self) -> Engine {
        Engine::all().find(|&engine| self.is_understood_by(engine)).unwrap_or(Engine::LATEST)
    }

    /// Every word, key or value that a later version adds to rulesets has a condition here.
    fn is_understood_by(&self, engine: Engine) -> bool {
        engine.has_bots_only_heroes() || self.cards.iter().all(|card| !card.bots_only)
    }
}
