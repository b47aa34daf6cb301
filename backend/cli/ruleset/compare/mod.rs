//! `carom ruleset compare`: what changed between two rulesets, and what it did to the rates.

mod plots;
mod print;
mod wording;

use std::path::PathBuf;

use anyhow::Context;
use carom_bots::simulation::{Comparison, ComparisonReport};
use carom_compiler::{Change, Edit, changes};
use carom_rules::Ruleset;
use clap::value_parser;
use serde_json::{Value, json};

use super::{
    diagnostics::{Findings, WarningArgs},
    folder,
    matches::{self, MAX_MATCHES, MatchArgs, merged},
    page::PageArgs,
};
use crate::output::{Output, Verdict};

/// With fewer, the intervals of a match's length would be too narrow.
const MIN_MATCHES: i64 = 30;

/// Say what changed between two rulesets, and what it did to the win rates
///
/// Bots play both rulesets on the same seeds, so a difference is known far better than two runs of
/// `simulate` would show. It exits 1 if a ruleset has errors or a match cannot be played to its end, and
/// 0 whatever it finds.
#[derive(clap::Args)]
#[command(after_help = "Example:
  carom ruleset compare classic my-game
  carom ruleset compare last-week my-game --bot lookahead --matches 5000 --html changes.html")]
pub struct Args {
    /// The ruleset as it was: a folder, or the name of a shipped game
    old: PathBuf,
    /// The ruleset as it is now, likewise
    new: PathBuf,
    /// How many matches to play of each
    #[arg(long, value_name = "N", default_value_t = 1_000, value_parser = value_parser!(u32).range(MIN_MATCHES..=MAX_MATCHES))]
    matches: u32,
    #[command(flatten)]
    playing: MatchArgs,
    #[command(flatten)]
    page: PageArgs,
    #[command(flatten)]
    warnings: WarningArgs,
}

/// All that a comparison has to tell.
struct Results<'a> {
    rulesets: [&'a Ruleset; 2],
    /// The rulesets as the command named them.
    names: [String; 2],
    /// The game's name, and its format.
    game: String,
    /// Who played against whom.
    bots: String,
    caveat: String,
    changes: Vec<Change>,
    report: ComparisonReport,
}

pub fn run(args: Args, output: Output) -> anyhow::Result<Verdict> {
    let old = Findings::of(&folder::read_or_shipped(&args.old)?);
    let sources = folder::read_or_shipped(&args.new)?;
    let mut new = Findings::of(&sources);
    // It is too late to heed the old ruleset's warnings.
    if old.ruleset.is_none() {
        old.show(&args.old, output);
    }
    new.show(&args.new, output);
    if args.playing.has_bot("lookahead") {
        new.warn_of_lookahead(&sources, &args.new, output);
    }
    let of_old = json!({ "old": old.object() });
    let (Some(old_rules), Some(new_rules)) = (&old.ruleset, &new.ruleset) else {
        output.object(&merged([new.object(), of_old]));
        return Ok(Verdict::Failed);
    };
    let (results, more) = compare(&args, [old_rules, new_rules], output)?;
    let (table, page) = (print::table(&results), plots::page(&results, args.playing.seed));
    let report = results.report;

    for failure in &report.failures {
        output.note(failure);
    }
    new.warn_of_limits(&sources, &report.heaviest.limits_reached(), &args.new, output);
    output.say(table);
    args.page.write(&page, output)?;
    output.object(&merged([new.object(), of_old, more, json!(report)]));
    let is_allowed = args.warnings.allow(&new, output);
    Ok(Verdict::passed_if(report.failed == 0 && is_allowed))
}

/// Also gives the JSON keys that are not the report's.
fn compare<'a>(
    args: &Args,
    rulesets @ [old, new]: [&'a Ruleset; 2],
    output: Output,
) -> anyhow::Result<(Results<'a>, Value)> {
    let names = [&args.old, &args.new].map(|path| path.display().to_string());
    let within = |side: usize| format!("in {}", names[side]);
    let seats = args.playing.seats(new).with_context(|| within(1))?;
    let comparison = Comparison::new(
        args.playing.schedule(old, seats).with_context(|| within(0))?,
        args.playing.schedule(new, seats).with_context(|| within(1))?,
    );
    args.page.check()?;

    let mut tally = comparison.tally();
    let play = |index| comparison.play(index);
    args.playing.play(args.matches, output, play, |index, pair| tally.count(index, pair))?;
    let schedule = comparison.new_schedule();
    let results = Results {
        rulesets,
        names,
        game: matches::game(new, schedule),
        bots: matches::bots(schedule),
        caveat: matches::caveat(schedule),
        changes: changes(old, new),
        report: tally.report(),
    };
    let more = json!({
        "format": schedule.format_name(),
        "bots": schedule.bots().values().as_slice(),
        "changes": results.changes.iter().map(change_object).collect::<Value>(),
        "found": results.found(),
    });
    Ok((results, more))
}

fn change_object(change: &Change) -> Value {
    let (what, key, old, new) = match &change.edit {
        Edit::Added => ("added", None, None, None),
        Edit::Removed => ("removed", None, None, None),
        Edit::Changed { key, old, new } => ("changed", Some(key), Some(old), Some(new)),
    };
    json!({
        "part": change.part.word(), "name": change.name, "change": what,
        "key": key, "old": old, "new": new, "only_text": change.is_text,
    })
}
