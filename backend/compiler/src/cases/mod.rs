//! A ruleset's own test cases: the files under `tests/`. Each case has a scenario, some actions,
//! and what must hold after them.
//!
//! Cases are compiled into a private copy of the ruleset, so they never change its hash.

mod commands;
mod explain;
#[cfg(test)]
mod frame_tests;
mod position;
mod run;
#[cfg(test)]
mod tests;

use carom_rules::{Engine, Ruleset};

use crate::{Error, Errors, Sources, build, compiled_case::Case, document, errors::Report};

/// Compiled cases, in order of file and line.
pub struct Cases {
    rules: Ruleset,
    cases: Vec<Case>,
    report: Report,
}

/// How one case came out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CaseResult {
    pub name: String,
    /// Empty if it passed.
    pub failures: Vec<Error>,
    /// For a case that failed, where its cards were when it stopped: a line for each zone.
    pub position: Vec<String>,
}

/// Compiles a ruleset with its cases. The errors cover both the ruleset and the cases.
pub fn compile_cases(sources: &Sources) -> Result<Cases, Errors> {
    let mut report = Report::default();
    let document = crate::read(sources, &mut report)?;
    let files = document::read_cases(sources, &mut report);
    let (compiled, cases) = build::build(&document, &files, &mut report);
    let rules = crate::load(&compiled, &document, &mut report)?;
    Ok(Cases { rules, cases, report })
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
        self.cases.iter().map(move |case| run::run(&self.rules, engine, case, &self.report))
    }

    /// The cards that no case is named after. `zap_twice` is named after `zap`, unless there is a
    /// card `zap_twice`.
    pub fn cards_without_a_case(&self) -> Vec<&str> {
        let cards = self.rules.catalogue().cards.iter();
        let cards: Vec<_> = cards.map(|card| card.name.as_str()).collect();
        let mut untested = vec![true; cards.len()];
        for Case { name, .. } in &self.cases {
            let mut ends = [name.len()].into_iter().chain(name.rmatch_indices('_').map(|it| it.0));
            if let Some(card) = ends.find_map(|end| cards.binary_search(&&name[..end]).ok()) {
                untested[card] = false;
            }
        }
        cards.into_iter().zip(untested).filter_map(|(card, left)| left.then_some(card)).collect()
    }
}
