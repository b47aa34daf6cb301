//! `carom ruleset test`.

use std::path::{Path, PathBuf};

use carom_compiler::{CaseResult, TraceLine};
use carom_rules::LimitsReached;
use miette::Severity;
use serde_json::{Value, json};

use super::{
    check,
    diagnostics::{WarningArgs, counted, drawn, listed},
    engine::EngineArgs,
    folder,
};
use crate::output::{Output, Verdict};

/// Run the cases in a ruleset's tests/ folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  carom ruleset test my-game --only arrow --trace")]
pub struct Args {
    /// The ruleset's folder, or the name of a shipped game
    dir: PathBuf,
    /// Run only the cases with this in their name
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Tell each event with its cause, and each trigger that did not fire and why
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    warnings: WarningArgs,
}

pub fn run(args: Args, output: Output) -> anyhow::Result<Verdict> {
    let Args { dir, only, trace, engine, warnings } = args;
    let sources = folder::read_or_shipped(&dir)?;
    let (mut findings, cases) = check::with_cases(&sources);
    findings.show(&dir, output);
    let (Some(ruleset), Some(mut cases)) = (&findings.ruleset, cases) else {
        output.object(&findings.object());
        return Ok(Verdict::Failed);
    };
    let engine = engine.for_ruleset(ruleset)?;
    let untested: Vec<_> = cases.cards_without_a_case().into_iter().map(str::to_owned).collect();
    if let Some(text) = &only {
        cases.retain(|name| name.contains(text));
        anyhow::ensure!(cases.run().len() > 0, "no case has {text:?} in its name");
    }
    let total = cases.run().len();
    let progress = output.progress(total as u64, "cases");
    let results: Vec<_> = if trace {
        cases.run_traced(engine).inspect(|_| progress.advance(1)).collect()
    } else {
        cases.run_under(engine).inspect(|_| progress.advance(1)).collect()
    };
    drop(progress);

    let (failed, passed): (Vec<_>, Vec<_>) = results.iter().partition(|it| !it.failures.is_empty());
    if trace {
        for case in &passed {
            output.say(format_args!("{} passed:\n{}", case.name, trace_text(&case.trace)));
        }
    }
    failed.iter().for_each(|case| show_failure(case, trace, &dir, output));
    let mut reached = LimitsReached::default();
    results.iter().for_each(|case| reached.include(&case.limits_reached));
    findings.warn_of_limits(&sources, &reached, &dir, output);
    output.say(format_args!("{} passed, {} failed.", counted(passed.len(), "case"), failed.len()));
    if only.is_none() && !untested.is_empty() {
        output.say(format_args!("No case is named after: {}.", untested.join(", ")));
    }

    let failures =
        failed.iter().map(|it| json!({ "case": it.name, "errors": listed(&it.failures) }));
    let traced = results.iter().filter(|case| !case.trace.is_empty());
    let mut object = findings.object();
    object["passed"] = passed.len().into();
    object["failed"] = failed.len().into();
    object["failures"] = failures.collect();
    object["traces"] = traced.map(trace_object).collect();
    object["cards_without_a_case"] = untested.into();
    let is_allowed = warnings.allow(&findings, output);
    output.object(&object);
    Ok(Verdict::passed_if(failed.is_empty() && is_allowed))
}

/// A trace that was asked for is part of the answer, and so goes where a pipe can read it.
fn show_failure(case: &CaseResult, is_asked_for: bool, dir: &Path, output: Output) {
    let story = format!("{} failed:\n{}", case.name, trace_text(&case.trace));
    if is_asked_for {
        output.say(story);
    } else {
        output.note(story);
    }
    case.failures.iter().for_each(|it| output.note(drawn(it, Severity::Error, dir).trim_end()));
    if !case.position.is_empty() {
        output.note(format_args!("  It stopped in {}\n", case.position.join("\n  ")));
    }
}

fn trace_text(trace: &[TraceLine]) -> String {
    // Control characters are replaced, so that a file's name or text cannot control the terminal.
    trace
        .iter()
        .map(|line| format!("  {}\n", line.to_string().replace(char::is_control, " ")))
        .collect()
}

fn trace_object(case: &CaseResult) -> Value {
    let line = |TraceLine { depth, kind, number, text, place }: &TraceLine| {
        let (file, line) = place.clone().unzip();
        json!({
            "depth": depth, "kind": kind.name(), "number": number,
            "text": text, "file": file, "line": line,
        })
    };
    json!({ "case": case.name, "lines": case.trace.iter().map(line).collect::<Value>() })
}
