//! Turns a designer's files into a compiled ruleset, or into every error that they hold.
//!
//! The files are read into one document that remembers where each value was written, and that is
//! built into the form that `carom_rules` loads. Nothing here reads a disk or uses a float, and the
//! order of keys, tables and files has no bearing on the result.

mod build;
mod cases;
mod changes;
mod compiled_case;
mod document;
mod errors;
mod format_decks;
mod keys;
mod languages;
pub mod limits;
mod message;
mod number;
mod play_warnings;
mod quoting;
pub mod schema;
mod sheet;
mod shipped;
mod source_map;
mod sources;
mod syntax;
pub mod text;
mod trial;

use carom_rules::{Format, LoadError, Meter, Ruleset, compiled::Compiled};
pub use cases::{CaseResult, Cases, TraceKind, TraceLine, compile_cases};
pub use changes::{Change, Edit, Part, changes};
pub use errors::{Error, Errors};
pub use languages::{LanguageStatus, TextRow};
pub use play_warnings::{limit_warnings, lookahead_warnings};
use prost::Message;
pub use shipped::{is_offered_by_default, shipped, shipped_ruleset};
pub use sources::Sources;

/// Compiles `ruleset.toml`, every other `.toml` file outside `tests/`, and the sheets.
pub fn compile(sources: &Sources) -> Result<Ruleset, Errors> {
    compile_with_warnings(sources).map(|(ruleset, _)| ruleset)
}

/// As [`compile`], and also returns warnings about what is ignored or does nothing.
pub fn compile_with_warnings(sources: &Sources) -> Result<(Ruleset, Vec<Error>), Errors> {
    compile_fully(sources).map(|Compilation { ruleset, warnings, .. }| (ruleset, warnings))
}

/// A ruleset, with all else that compiling it found.
#[derive(Debug)]
pub struct Compilation {
    pub ruleset: Ruleset,
    pub warnings: Vec<Error>,
    /// One for each language besides the ruleset's own.
    pub languages: Vec<LanguageStatus>,
}

pub fn compile_fully(sources: &Sources) -> Result<Compilation, Errors> {
    let mut report = errors::Report::default();
    let document = read(sources, &mut report)?;
    let (mut compiled, _, texts) = build::build_with_texts(&document, &[], &mut report);
    // A translation is checked against its source, so that must be right first.
    report.fail_if_errors()?;
    let languages = languages::apply(sources, &document, &mut compiled, &texts, &mut report);
    let ruleset = load(&compiled, &document, &mut report)?;
    format_decks::check(&ruleset, &document, &mut report);
    report.fail_if_errors()?;
    if trial::never_starts(&ruleset) {
        let at =
            document.get("turns").or(document.get("phases")).map_or(document.at, |it| it.key_at);
        let advice =
            "give a seat a phase to act in, and see that no end condition holds at the start";
        report.error(at, format!("a match ends before any seat has acted; {advice}"));
        return Err(report.errors());
    }
    Ok(Compilation { ruleset, warnings: report.warnings(), languages })
}

/// The language sheets that must be written for each to have a row for every text.
pub fn refresh_languages(sources: &Sources) -> Result<Sources, Errors> {
    let mut report = errors::Report::default();
    let document = read(sources, &mut report)?;
    let (compiled, _, texts) = build::build_with_texts(&document, &[], &mut report);
    report.fail_if_errors()?;
    let changed = languages::refreshed(sources, &document, &compiled, &texts, &mut report);
    report.fail_if_errors().map(|()| changed)
}

fn read(sources: &Sources, report: &mut errors::Report) -> Result<document::Value, Errors> {
    let mut document = document::read(sources, report);
    // Stop after a syntax error, or names would be reported as missing only because they were not
    // read.
    report.fail_if_errors()?;
    sheet::apply(sources, &mut document, report)?;
    Ok(document)
}

fn load(
    compiled: &Compiled,
    document: &document::Value,
    report: &mut errors::Report,
) -> Result<Ruleset, Errors> {
    report.fail_if_errors()?;
    let loaded = Ruleset::load(compiled.encode_to_vec()).and_then(check_starter_decks);
    loaded.map_err(|cause| {
        // Only the rules can say whether a deck passes `allow`.
        let (at, advice) = match &cause {
            LoadError::StarterDeck { name, .. } => {
                match document.get("decks").and_then(|it| it.get(name)) {
                    Some(deck) => (deck.key_at, ""),
                    None => (
                        document.get("deck").map_or(document.at, |deck| deck.key_at),
                        "; it is made of every collectible card, so write your own under `[decks]`",
                    ),
                }
            }
            _ => (document.at, ""),
        };
        report.error(at, format!("{cause}{advice}"));
        report.errors()
    })
}

/// Loading gives up on a costly `deck.allow`, but a designer must hear of every deck that fails it.
fn check_starter_decks(ruleset: Ruleset) -> Result<Ruleset, LoadError> {
    for deck in &ruleset.catalogue().starter_decks {
        let refused = |cause| LoadError::StarterDeck { name: deck.name.clone(), cause };
        ruleset.check_deck_in(Format::NONE, deck, &Meter::unlimited()).map_err(refused)?;
    }
    Ok(ruleset)
}
