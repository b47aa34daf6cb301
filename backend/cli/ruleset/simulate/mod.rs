//! `carom ruleset simulate`: bots play a ruleset on all cores, with no server.

mod plots;
mod print;
mod wording;

use std::path::PathBuf;

use carom_bots::simulation::{Report, Twins, WorthReport};
use carom_rules::Ruleset;
use clap::value_parser;
use serde_json::json;

use super::{
    budgets,
    diagnostics::{Findings, WarningArgs},
    folder,
    matches::{self, MAX_MATCHES, MatchArgs, merged},
    page::PageArgs,
};
use crate::output::{Output, Verdict};

const MAX_TWINS: i64 = 16;

/// Let bots play a ruleset, and report its win rates and the worth of each card
///
/// The starter decks meet in every pairing by turns, or are drawn for more than two seats. Each match
/// also has a twin, in which some cards are blanks. The same seed gives the same report and digest on
/// any number of threads. It exits 1 if a match cannot be played to its end.
#[derive(clap::Args)]
#[command(after_help = "Example:
  carom ruleset simulate duel --matches 2000
  carom ruleset simulate bazaar --seats 4
  carom ruleset simulate my-game --bot lookahead --matches 10000 --html report.html
  carom ruleset simulate my-game --bot search --matches 200 --card leech
  carom ruleset simulate my-game --matches 500 --bot-0 lookahead --csv > rates.csv")]
pub struct Args {
    /// The ruleset's folder, or the name of a shipped game
    dir: PathBuf,
    /// How many matches to play
    #[arg(long, value_name = "N", default_value_t = 1_000, value_parser = value_parser!(u32).range(1..=MAX_MATCHES))]
    matches: u32,
    /// How many twins each match has, to weigh cards by; 0 weighs none
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(0..=MAX_TWINS))]
    twins: u32,
    /// Weigh only this card, which takes fewer matches; may be given again [default: every collectible card]
    #[arg(long, value_name = "NAME")]
    card: Vec<String>,
    #[command(flatten)]
    playing: MatchArgs,
    /// Print CSV in place of the table
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    page: PageArgs,
    #[command(flatten)]
    warnings: WarningArgs,
}

/// All that a simulation has to tell.
struct Results {
    /// The game's name, and its format.
    game: String,
    format: Option<String>,
    /// Who played against whom.
    bots: String,
    caveat: String,
    rates: Report,
    cards: WorthReport,
}

pub fn run(args: Args, output: Output) -> anyhow::Result<Verdict> {
    anyhow::ensure!(args.twins > 0 || args.card.is_empty(), "--card needs --twins of 1 or more");
    let sources = folder::read_or_shipped(&args.dir)?;
    let mut findings = Findings::of(&sources);
    findings.show(&args.dir, output);
    if args.playing.has_bot("lookahead") {
        findings.warn_of_lookahead(&sources, &args.dir, output);
    }
    let Some(rules) = &findings.ruleset else {
        output.object(&findings.object());
        return Ok(Verdict::Failed);
    };
    let results = simulate(&args, rules, output)?;
    let page = plots::page(rules, &results, args.playing.seed);

    let Results { rates, cards, format, .. } = &results;
    for failure in rates.failures.iter().chain(&cards.first_failure) {
        output.note(failure);
    }
    findings.warn_of_limits(&sources, &rates.heaviest.limits_reached(), &args.dir, output);
    output.say(if args.csv { print::csv(&results) } else { print::table(&results) });
    args.page.write(&page, output)?;
    let more = json!({ "format": format, "budgets": budgets::object(&rates.heaviest) });
    output.object(&merged([findings.object(), more, json!(rates), json!(cards)]));
    let is_allowed = args.warnings.allow(&findings, output);
    Ok(Verdict::passed_if(rates.failed == 0 && is_allowed))
}

fn simulate(args: &Args, rules: &Ruleset, output: Output) -> anyhow::Result<Results> {
    let schedule = args.playing.schedule(rules, args.playing.seats(rules)?)?;
    let twins = Twins::new(&schedule, args.twins, &args.card)?;
    args.page.check()?;

    let (mut rates, mut worth) = (schedule.tally(), twins.tally());
    let play = |index| {
        let played = schedule.play(index);
        let its_twins = played.as_ref().map(|it| twins.play(index, it)).unwrap_or_default();
        (played, its_twins)
    };
    args.playing.play(args.matches, output, play, |index, (played, its_twins)| {
        rates.count(index, schedule.decks_of(index), played);
        worth.count(index, its_twins);
    })?;
    Ok(Results {
        game: matches::game(rules, &schedule),
        format: schedule.format_name().map(str::to_owned),
        bots: matches::bots(&schedule),
        caveat: matches::caveat(&schedule),
        rates: rates.report(schedule.bots().clone()),
        cards: if args.twins > 0 { worth.report() } else { WorthReport::default() },
    })
}
