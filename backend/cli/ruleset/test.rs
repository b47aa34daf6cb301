//! `carom ruleset test`.

use std::path::PathBuf;

use miette::Severity;
use serde_json::json;

use super::{
    check,
    diagnostics::{counted, drawn, listed},
    engine::EngineArgs,
    folder,
};
use crate::output::{Output, Verdict};

/// Run the cases in a ruleset's tests/ folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  carom ruleset test my-game --only arrow")]
pub struct Args {
    /// The ruleset's folder, or the name of a shipped game
    dir: PathBuf,
    /// Run only the cases with this in their name
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(Args { dir, only, engine }: Args, output: Output) -> anyhow::Result<Verdict> {
    let (findings, cases) = check::with_cases(&folder::read_or_shipped(&dir)?);
    findings.show(&dir, output);
    let mut object = findings.object();
    let (Some(ruleset), Some(mut cases)) = (&findings.ruleset, cases) else {
        output.object(&object);
        return Ok(Verdict::Failed);
    };
    let engine = engine.for_ruleset(ruleset)?;
    let untested: Vec<_> = cases.cards_without_a_case().into_iter().map(str::to_owned).collect();
    if let Some(text) = &only {
        cases.retain(|name| name.contains(text));
        anyhow::ensure!(cases.run().len() > 0, "no case has {text:?} in its name");
    }
    let results = cases.run_under(engine);
    let (total, progress) = (results.len(), output.progress(results.len() as u64, "cases"));
    let results = results.inspect(|_| progress.advance(1));
    let failed: Vec<_> = results.filter(|case| !case.failures.is_empty()).collect();
    drop(progress);

    for case in &failed {
        output.note(format_args!("{} failed:", case.name));
        case.failures
            .iter()
            .for_each(|it| output.note(drawn(it, Severity::Error, &dir).trim_end()));
        output.note(format_args!("  It stopped in {}\n", case.position.join("\n  ")));
    }
    let passed = total - failed.len();
    output.say(format_args!("{} passed, {} failed.", counted(passed, "case"), failed.len()));
    if only.is_none() && !untested.is_empty() {
        output.say(format_args!("No case is named after: {}.", untested.join(", ")));
    }
    let failures =
        failed.iter().map(|it| json!({ "case": it.name, "errors": listed(&it.failures) }));
    object["passed"] = passed.into();
    object["failed"] = failed.len().into();
    object["failures"] = failures.collect();
    object["cards_without_a_case"] = untested.into();
    output.object(&object);
    Ok(Verdict::passed_if(passed == total))
}
