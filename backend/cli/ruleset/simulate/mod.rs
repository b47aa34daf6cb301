//! `carom ruleset simulate`: bots play a ruleset on all cores, with no server.

mod print;

use std::path::PathBuf;

use anyhow::Context;
use carom_bots::simulation::Schedule;
use carom_rules::PerSeat;
use clap::value_parser;
use rayon::prelude::*;

use super::{budgets, diagnostics::Findings, engine::EngineArgs, folder};
use crate::output::{Output, Verdict};

/// Matches whose results are held at once, before they are counted in order.
const BATCH: u32 = 4_096;
const BOTS: [&str; 2] = ["random", "lookahead"];

/// Let bots play a ruleset, and report its win rates by seat, deck and card
///
/// The starter decks meet in every pairing by turns, or are drawn for more than two seats. The same
/// seed gives the same report and digest on any number of threads. It exits 1 if a match cannot be played to its end.
#[derive(clap::Args)]
#[command(after_help = "Example:
  carom ruleset simulate duel --matches 2000
  carom ruleset simulate bazaar --seats 4
  carom ruleset simulate my-game --matches 500 --bot-0 lookahead --csv > rates.csv")]
pub struct Args {
    /// The ruleset's folder, or the name of a shipped game
    dir: PathBuf,
    /// How many matches to play
    #[arg(long, value_name = "N", default_value_t = 1_000, value_parser = value_parser!(u32).range(1..=100_000_000))]
    matches: u32,
    /// How many seats a match has [default: those of the game's first seating]
    #[arg(long, value_name = "N")]
    seats: Option<u32>,
    /// Decides every shuffle, and every choice of the bots
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many matches to play at a time [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1_024))]
    threads: Option<u16>,
    /// Who plays seat 0
    #[arg(long, value_name = "BOT", default_value = BOTS[0], value_parser = BOTS)]
    bot_0: String,
    /// Who plays seat 1, and every later seat
    #[arg(long, value_name = "BOT", default_value = BOTS[0], value_parser = BOTS)]
    bot_1: String,
    /// The only starter deck of seat 0
    #[arg(long, value_name = "NAME")]
    deck_0: Option<String>,
    /// The only starter deck of seat 1, and of every later seat
    #[arg(long, value_name = "NAME")]
    deck_1: Option<String>,
    /// Print CSV in place of the table
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: Args, output: Output) -> anyhow::Result<Verdict> {
    let findings = Findings::of(&folder::read_or_shipped(&args.dir)?);
    findings.show(&args.dir, output);
    let mut object = findings.object();
    let Some(rules) = &findings.ruleset else {
        output.object(&object);
        return Ok(Verdict::Failed);
    };
    let seats = Schedule::seats(rules, args.seats)?;
    anyhow::ensure!(
        seats.len() > 1 || (args.bot_1 == BOTS[0] && args.deck_1.is_none()),
        "a match of 1 seat has no seat 1: use --bot-0 and --deck-0"
    );
    let (bots, decks) = ([&args.bot_0, &args.bot_1], [&args.deck_0, &args.deck_1]);
    let bots = PerSeat::from_fn(seats, |seat| bots[seat.index().min(1)].as_str());
    let decks = PerSeat::from_fn(seats, |seat| decks[seat.index().min(1)].as_deref());
    let engine = args.engine.for_ruleset(rules)?;
    let schedule = Schedule::new(rules, engine, args.seed, bots.clone(), decks)?;
    let threads = rayon::ThreadPoolBuilder::new().num_threads(args.threads.unwrap_or(0).into());
    let threads = threads.build().context("cannot start the threads")?;

    let progress = output.progress(args.matches.into(), "matches");
    let mut tally = schedule.tally();
    for first in (0..args.matches).step_by(BATCH as usize) {
        let batch = first..args.matches.min(first + BATCH);
        let playing = batch.clone().into_par_iter().map(|index| schedule.play(index));
        let results: Vec<_> =
            threads.install(|| playing.inspect(|_| progress.advance(1)).collect());
        for (index, played) in batch.zip(results) {
            tally.count(index, schedule.decks_of(index), played);
        }
    }
    drop(progress);

    let report = tally.report(bots);
    for failure in &report.failures {
        output.note(failure);
    }
    budgets::warn(&report.heaviest, output);
    object["budgets"] = budgets::object(&report.heaviest);
    output.say(if args.csv { print::csv(&report) } else { print::table(rules.name(), &report) });
    if let (Some(object), serde_json::Value::Object(keys)) =
        (object.as_object_mut(), serde_json::to_value(&report)?)
    {
        object.extend(keys);
    }
    output.object(&object);
    Ok(Verdict::passed_if(report.failed == 0))
}
