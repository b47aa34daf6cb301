//! `carom ruleset check`.

use std::path::PathBuf;

use carom_bots::sample_heaviest;
use carom_compiler::{Cases, Sources, compile_cases};
use carom_rules::Engine;

use super::{
    budgets,
    diagnostics::{Findings, counted},
    folder,
};
use crate::output::{Output, Verdict};

/// Report every error in a ruleset and its cases, or print its hash
///
/// Random bots then play a few matches, to show how near the game comes to its budgets of work.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  carom ruleset check my-game")]
pub struct Args {
    /// The ruleset's folder, or the name of a shipped game
    dir: PathBuf,
}

pub fn run(Args { dir }: Args, output: Output) -> anyhow::Result<Verdict> {
    let (findings, _) = with_cases(&folder::read_or_shipped(&dir)?);
    findings.show(&dir, output);
    let mut object = findings.object();
    if let Some(ruleset) = &findings.ruleset
        && findings.errors.is_empty()
    {
        let cards = counted(ruleset.catalogue().cards.len(), "card");
        let (name, hash) = (ruleset.name(), hex::encode(ruleset.hash()));
        output.say(format_args!("{name} has {cards} and no errors. Its hash is {hash}."));
        let needs = ruleset.engine_version();
        if needs > Engine::FIRST.version() {
            output.say(format_args!("It needs engine version {needs}."));
        }
        match sample_heaviest(ruleset, Engine::LATEST) {
            Ok(heaviest) => {
                budgets::warn(&heaviest, output);
                output.say(budgets::sentence(&heaviest));
                object["budgets"] = budgets::object(&heaviest);
            }
            Err(cause) => output.note(format_args!("Its work was not measured: {cause}")),
        }
    }
    output.object(&object);
    Ok(Verdict::passed_if(findings.errors.is_empty()))
}

/// The findings, with the errors of the cases among them, and the cases if there are no errors.
pub fn with_cases(sources: &Sources) -> (Findings, Option<Cases>) {
    let findings = Findings::of(sources);
    match compile_cases(sources) {
        Ok(cases) => (findings, Some(cases)),
        Err(errors) => (Findings { errors: errors.0, ..findings }, None),
    }
}
