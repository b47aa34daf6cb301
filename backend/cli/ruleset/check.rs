//! `carom ruleset check`.

use std::path::PathBuf;

use carom_bots::sample_heaviest;
use carom_compiler::{Cases, Sources, compile_cases};
use carom_rules::Engine;

use super::{
    budgets,
    diagnostics::{Findings, WarningArgs, counted},
    folder, languages,
};
use crate::output::{Output, Verdict};

/// Report every error in a ruleset and its cases, or print its hash
///
/// Random bots then play a few matches, to show how near the game comes to its budgets of work,
/// and to warn of any limit that a play reaches.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  carom ruleset check my-game --deny-warnings")]
pub struct Args {
    /// The ruleset's folder, or the name of a shipped game
    dir: PathBuf,
    #[command(flatten)]
    warnings: WarningArgs,
}

pub fn run(Args { dir, warnings }: Args, output: Output) -> anyhow::Result<Verdict> {
    let sources = folder::read_or_shipped(&dir)?;
    let (mut findings, _) = with_cases(&sources);
    findings.show(&dir, output);
    let (Some(ruleset), []) = (&findings.ruleset, &findings.errors[..]) else {
        output.object(&findings.object());
        return Ok(Verdict::Failed);
    };
    let cards = counted(ruleset.catalogue().cards.len(), "card");
    let (name, hash) = (ruleset.name(), hex::encode(ruleset.hash()));
    output.say(format_args!("{name} has {cards} and no errors. Its hash is {hash}."));
    let needs = ruleset.engine_version();
    if needs > Engine::FIRST.version() {
        output.say(format_args!("It needs engine version {needs}."));
    }
    if let Some(summary) = languages::summary(&findings.languages) {
        output.say(summary);
    }
    let sample = sample_heaviest(ruleset, Engine::LATEST);
    match &sample {
        Ok(heaviest) => {
            findings.warn_of_limits(&sources, &heaviest.limits_reached(), &dir, output);
            output.say(budgets::sentence(heaviest));
        }
        Err(cause) => output.note(format_args!("Its work was not measured: {cause}")),
    }
    let mut object = findings.object();
    object["languages"] = languages::listed(&findings.languages);
    if let Ok(heaviest) = &sample {
        object["budgets"] = budgets::object(heaviest);
    }
    output.object(&object);
    Ok(Verdict::passed_if(warnings.allow(&findings, output)))
}

/// The findings, with the errors of the cases among them, and the cases if there are no errors.
pub fn with_cases(sources: &Sources) -> (Findings, Option<Cases>) {
    let findings = Findings::of(sources);
    match compile_cases(sources) {
        Ok(cases) => (findings, Some(cases)),
        Err(errors) => (Findings { errors: errors.0, ..findings }, None),
    }
}
