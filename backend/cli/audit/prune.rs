//! `carom audit prune`: deletes old matches.

use super::{
    source::{SourceArgs, connect},
    text::{count, date, parse_time},
};
use crate::output::{Output, Verdict};

/// Delete the matches that ended before some time, with their logs
///
/// Without --yes it only counts. Unfinished matches, however long they have been parked, matches whose
/// ratings or webhook are still to run, players, ratings and rulesets all stay. It is safe beside
/// running nodes, and safe to interrupt.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  carom audit prune --before 90d --yes")]
pub struct Args {
    /// A date (2026-03-14), a time in UTC (2026-03-14T09:30) or an age (90d)
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    before: i64,
    /// Really delete them; there is no undo
    #[arg(long)]
    yes: bool,
    #[command(flatten)]
    source: SourceArgs,
}

pub async fn run(args: Args, output: Output) -> anyhow::Result<Verdict> {
    let store = connect(&args.source.load()?).await?;
    let found = store.prunable(args.before).await?;
    let (mut matches, mut entries) = (found.matches, found.entries);
    if args.yes {
        let progress = output.progress(found.matches, "matches");
        (matches, entries) = (0, 0);
        let mut from = i64::MIN;
        // The loop stops at the count from the start. Otherwise, with a time in the future, it
        // would go on deleting matches as they end.
        while matches < found.matches
            && let pruned = store.prune_batch(args.before, from).await?
            && pruned.matches > 0
        {
            (matches, entries) = (matches + pruned.matches, entries + pruned.entries);
            from = pruned.reached;
            progress.advance(pruned.matches);
        }
    }

    let (some, their) = (count(matches, "match", "matches"), count(entries, "entry", "entries"));
    let what = format!("{some} ({their}) that ended before {}", date(args.before));
    output.say(if args.yes {
        format!("Deleted {what}.")
    } else {
        format!("With --yes, this deletes {what}.")
    });
    if found.with_jobs > 0 {
        output.say(format_args!(
            "Kept, until their ratings or webhook have run: {}.",
            found.with_jobs
        ));
    }
    let object = serde_json::json!({ "deleted": args.yes, "matches": matches, "entries": entries, "kept_for_jobs": found.with_jobs });
    output.object(&object);
    Ok(Verdict::Passed)
}
