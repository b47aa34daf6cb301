//! `carom audit diff`: where two replays or dumps part.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, bail};
use carom_audit::{
    Differences, Field, Moment, Side, Stored, Story, diff_dumps, diff_replays, diff_rulesets,
    state_at,
};
use carom_log::ReplayFile;
use carom_rules::Ruleset;
use carom_server::Settings;

use super::{
    source::{SourceArgs, connect, fetch, parse_file, read_file},
    text::say,
};
use crate::output::{Output, Verdict};

/// Find the first revision, tick, entity and field at which two matches or dumps part
///
/// A and B are each a match's id, a replay file, or a dump from `show --revision`. A damaged log is
/// replayed as it stands. It exits 0 if they are the same, and 1 if they part.
#[derive(clap::Args)]
#[command(after_help = "Example:
  carom audit diff MATCH_ID theirs.carom
  carom audit diff MATCH_ID --ruleset rulesets/duel")]
pub struct Args {
    /// A match's id, a replay file or a dump
    a: String,
    /// What to compare it with
    #[arg(required_unless_present = "ruleset")]
    b: Option<String>,
    /// Play A's commands under the ruleset in this folder, or a game that ships, and compare with how the match went
    #[arg(long, value_name = "DIR", conflicts_with = "b")]
    ruleset: Option<PathBuf>,
    #[command(flatten)]
    source: SourceArgs,
}

enum Operand {
    Replay(Box<Stored>),
    Dump(Moment),
}

pub async fn run(args: Args, output: Output) -> anyhow::Result<Verdict> {
    let settings = args.source.load()?;
    let a = Operand::open(&args.a, &settings).await?;
    let (differences, labels) = match (args.b, args.ruleset, &a) {
        (Some(b), ..) => (compare(&a, &Operand::open(&b, &settings).await?)?, ["A", "B"]),
        (None, Some(dir), Operand::Replay(played)) => {
            let other = carom_compiler::compile(&crate::ruleset::folder::read_or_shipped(&dir)?);
            let other =
                Arc::new(other.with_context(|| format!("cannot compile {}", dir.display()))?);
            let side = Side { record: &played.record, ruleset: &played.pinned()? };
            (diff_rulesets(side, &other), ["as played", "with the change"])
        }
        _ => bail!("--ruleset needs a match or a replay file; a dump has no commands to play"),
    };

    if let Some(field) = &differences.log {
        output.say("The records part at:");
        print_field(field, labels, output);
    }
    match &differences.state {
        Some(divergence) => {
            let tick = divergence.tick.map(|tick| format!(", tick {tick}")).unwrap_or_default();
            output.say(format_args!("Play parts at revision {}{tick}:", divergence.revision));
            [&divergence.first]
                .into_iter()
                .chain(&divergence.others)
                .for_each(|field| print_field(field, labels, output));
            if let Some(command) = divergence.seq.and_then(|seq| a.command_at(seq)) {
                say(output, command);
            }
        }
        None if differences.log.is_some() => output.say("That changes nothing in play."),
        None => output.say("No difference."),
    }
    let same = differences == Differences::default();
    output.object(
        &serde_json::json!({ "same": same, "log": differences.log, "state": differences.state }),
    );
    Ok(Verdict::passed_if(same))
}

fn compare(a: &Operand, b: &Operand) -> anyhow::Result<Differences> {
    Ok(match (a, b) {
        (Operand::Replay(a), Operand::Replay(b)) => {
            // The ruleset is loaded even if its bytes no longer match their hash, since that may be
            // the very difference that is looked for.
            let load = |stored: &Stored| match stored.ruleset.clone().map(Ruleset::load) {
                Some(Ok(ruleset)) => Ok(Arc::new(ruleset)),
                _ => stored.pinned(),
            };
            let (rules_a, rules_b) =
                (load(a).context("cannot replay A")?, load(b).context("cannot replay B")?);
            diff_replays(
                Side { record: &a.record, ruleset: &rules_a },
                Side { record: &b.record, ruleset: &rules_b },
            )
        }
        (Operand::Dump(moment), _) | (_, Operand::Dump(moment)) => {
            diff_dumps(&a.at(moment)?, &b.at(moment)?)
        }
    })
}

fn print_field(field: &Field, labels: [&str; 2], output: Output) {
    let card = field.card.as_ref().map(|card| format!(" ({card})")).unwrap_or_default();
    say(output, format_args!("  {}{card} {}", field.entity, field.field));
    let width = labels[1].len();
    for (label, value) in labels.into_iter().zip([&field.a, &field.b]) {
        say(output, format_args!("      {label:width$}  {}", value.as_deref().unwrap_or("(none)")));
    }
}

impl Operand {
    async fn open(name: &str, settings: &Settings) -> anyhow::Result<Self> {
        let path = Path::new(name);
        if let Ok(match_id) = name.parse()
            && !path.exists()
        {
            return Ok(Self::Replay(fetch(&connect(settings).await?, match_id).await?.into()));
        }
        let bytes = read_file(path)?;
        if ReplayFile::is_one(&bytes) || bytes.len() > ReplayFile::MAX_BYTES {
            return Ok(Self::Replay(parse_file(path, &bytes)?.into()));
        }
        String::from_utf8_lossy(&bytes)
            .parse()
            .map(Self::Dump)
            .with_context(|| format!("cannot use {name}"))
    }

    /// A dump as it is, or a replay at the moment of the dump that it is compared with.
    fn at(&self, other: &Moment) -> anyhow::Result<Moment> {
        Ok(match self {
            Self::Dump(moment) => moment.clone(),
            Self::Replay(stored) => {
                state_at(&stored.record, &stored.pinned(), Some(other.revision), other.tick)?
            }
        })
    }

    fn command_at(&self, seq: i64) -> Option<String> {
        let Self::Replay(stored) = self else { return None };
        let story = Story::tell(&stored.record, &stored.pinned(), &[], &[]);
        let command = story.commands.iter().find(|command| command.seq == seq)?;
        Some(format!(
            "In entry {seq}, in turn {}, seat {} {}.",
            command.turn, command.seat, command.text
        ))
    }
}
