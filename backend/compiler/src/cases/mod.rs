//! A ruleset's own test cases: the files under `tests/`. Each case has a scenario, some actions,
//! and what must hold after them.
//!
//! Cases are compiled into a private copy of the ruleset, so they never change its hash.

#[cfg(test)]
mod check_tests;
mod commands;
mod events;
mod explain;
#[cfg(test)]
mod frame_tests;
mod observer;
mod position;
mod run;
#[cfg(test)]
mod tests;
mod trace;
#[cfg(test)]
mod trace_tests;

use carom_rules::{Engine, LimitsReached, Ruleset, compiled::Compiled};
pub use trace::{TraceKind, TraceLine};

use crate::{
    Error, Errors, Sources, build,
    compiled_case::{Case, CompiledCases},
    document,
    errors::{Report, Span},
    source_map::SourceMap,
};

/// Compiled cases, in order of file and line.
pub struct Cases {
    game: Game,
    cases: Vec<Case>,
}

/// The ruleset that the cases run on, with what it takes to speak of it in the designer's words.
struct Game {
    rules: Ruleset,
    /// What `rules` was loaded from.
    compiled: Compiled,
    map: SourceMap,
    report: Report,
}

/// What went wrong, and the action or the condition at which it did.
type Failures = Vec<(Span, String)>;

/// How one case came out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CaseResult {
    pub name: String,
    /// Empty if it passed.
    pub failures: Vec<Error>,
    /// For a case that failed, where its cards were when it stopped: a line for each zone.
    pub position: Vec<String>,
    /// All of it from [`Cases::run_traced`]. Otherwise a case has one only if it failed, and a long
    /// one lacks its middle.
    pub trace: Vec<TraceLine>,
    pub limits_reached: LimitsReached,
}

/// Compiles a ruleset with its cases. The errors cover both the ruleset and the cases.
pub fn compile_cases(sources: &Sources) -> Result<Cases, Errors> {
    let mut report = Report::default();
    let document = crate::read(sources, &mut report)?;
    let files = document::read_cases(sources, &mut report);
    let (compiled, CompiledCases { cases, map }) = build::build(&document, &files, &mut report);
    let rules = crate::load(&compiled, &document, &mut report)?;
    Ok(Cases { game: Game { rules, compiled, map, report }, cases })
}

impl Cases {
    /// Keeps only the cases whose names pass `fits`.
    pub fn retain(&mut self, fits: impl Fn(&str) -> bool) {
        self.cases.retain(|case| fits(&case.name));
    }

    /// Runs the cases one by one under the newest engine version, as the iterator is advanced.
    pub fn run(&self) -> impl ExactSizeIterator<Item = CaseResult> {
        self.run_under(Engine::LATEST)
    }

    /// As [`Self::run`], under this engine version.
    pub fn run_under(&self, engine: Engine) -> impl ExactSizeIterator<Item = CaseResult> {
        self.cases.iter().map(move |case| {
            let result = run::run(&self.game, engine, case, false).0;
            if result.failures.is_empty() {
                return result;
            }
            let traced = run::run(&self.game, engine, case, true).0;
            CaseResult { trace: trace::abridged(traced.trace), ..result }
        })
    }

    /// As [`Self::run_under`], with the whole trace of each case.
    pub fn run_traced(&self, engine: Engine) -> impl ExactSizeIterator<Item = CaseResult> {
        self.cases.iter().map(move |case| run::run(&self.game, engine, case, true).0)
    }

    /// The cards that no case is named after.
    pub fn cards_without_a_case(&self) -> Vec<&str> {
        let cards = &self.game.rules.catalogue().cards;
        let mut untested = vec![true; cards.len()];
        for card in self.cases.iter().filter_map(|case| self.game.card_of_case(&case.name)) {
            untested[card] = false;
        }
        let untested = cards.iter().zip(untested).filter(|(_, is_left)| *is_left);
        untested.map(|(card, _)| card.name.as_str()).collect()
    }
}

impl Game {
    /// The card that a case is named after. `zap_twice` is named after `zap`, unless there is a card
    /// `zap_twice`.
    fn card_of_case(&self, name: &str) -> Option<usize> {
        let cards = &self.rules.catalogue().cards;
        let mut ends = [name.len()].into_iter().chain(name.rmatch_indices('_').map(|it| it.0));
        ends.find_map(|end| {
            cards.binary_search_by(|card| card.name.as_str().cmp(&name[..end])).ok()
        })
    }
}
