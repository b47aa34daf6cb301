//! `carom bots`: real matches through the Rust SDK, and how they went.

use std::time::Instant;

use carom_devtools::bots::{self, BotEvent, Forget, Plan, Queueing, Report};
use carom_rules::limits::MAX_SEATS;
use carom_sdk::ClientOptions;
use clap::value_parser;

use crate::{
    output::{Output, Verdict},
    remote::{self, TrustArgs},
};

/// Failed matches that are named one by one.
const FAILURES_SHOWN: usize = 10;

/// Play real matches against a server, and report how it held up
///
/// The players are made with the admin token in CAROM_ADMIN_TOKEN. It exits 1 if a match fails or a
/// view does not match its hash.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  CAROM_ADMIN_TOKEN=... carom bots \
    --url http://127.0.0.1:7700 --matches 200 --concurrent 50")]
pub struct Args {
    /// The server. Repeat it to spread the bots over several nodes
    #[arg(long, required = true)]
    url: Vec<String>,
    /// How many matches to play
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000_000))]
    matches: u32,
    /// Matches at a time. The first of them all connect before any plays
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..=100_000))]
    concurrent: u32,
    /// The game to play
    #[arg(long, value_name = "NAME", default_value = "duel")]
    ruleset: String,
    /// How many seats a match has. With --queue, give the queue's number
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u32).range(1..=MAX_SEATS as i64))]
    seats: u32,
    /// The pace of the matches. With --queue, give the queue's
    #[arg(long, value_name = "PACE", default_value = "live", value_parser = ["live", "slow"])]
    pace: String,
    /// Wait this long before each command
    #[arg(long, value_name = "N", default_value_t = 0)]
    think_ms: u32,
    /// For the bots' own choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// This often, each bot returns from its token alone, and then also misses a result
    #[arg(long, value_name = "TURNS", value_parser = value_parser!(u32).range(1..=1_000_000))]
    forget_every: Option<u32>,
    /// Meet in this queue, which decides the game
    #[arg(long, value_name = "NAME")]
    queue: Option<String>,
    #[command(flatten)]
    trust: TrustArgs,
}

#[tokio::main]
pub async fn run(args: Args, output: Output) -> anyhow::Result<Verdict> {
    let plan = Plan {
        urls: args.url,
        admin_token: remote::admin_token()?,
        client: ClientOptions { build: u32::MAX, ..args.trust.client_options()? },
        matches: args.matches,
        concurrent: args.concurrent,
        ruleset: args.ruleset,
        seats: args.seats,
        is_slow: args.pace == "slow",
        clocks: None,
        think_ms: args.think_ms,
        seed: args.seed,
        forget: args.forget_every.map_or(Forget::Never, Forget::Every),
        queue: args.queue.map(|name| Queueing { name, ..Queueing::default() }),
    };

    let (started, progress) = (Instant::now(), output.progress(args.matches.into(), "matches"));
    let report = bots::run(plan, move |bot_event| {
        if let BotEvent::MatchDone = bot_event {
            progress.advance(1);
        }
    })
    .await?;
    tell(&report, started.elapsed().as_secs_f64(), output);
    output.object(&report.summary);
    Ok(Verdict::passed_if(report.summary.failed == 0 && report.summary.view_mismatches == 0))
}

fn tell(report: &Report, seconds: f64, output: Output) {
    let failures = report.matches.iter().filter_map(|one| Some((one, one.failure.as_ref()?)));
    for (played, failure) in failures.take(FAILURES_SHOWN) {
        output.note(format_args!("Match {} failed: {failure}", played.match_id));
    }
    if let Some(reason) = &report.stopped {
        output.note(format_args!("Some matches were never made: {reason}"));
    }

    let all = &report.summary;
    let row = |name: &str, text: String| output.say(format_args!("{name:<13}{text}"));
    let waits = |of: bots::Percentiles| format!("{:.1} ms median, {:.1} ms p99", of.p50, of.p99);
    row("Matches", format!("{} finished, {} failed, in {seconds:.1} s", all.finished, all.failed));
    row("Play", format!("{} turns, {} commands", all.turns, all.commands));
    row("Trouble", format!("{} timeouts, {} view mismatches", all.timeouts, all.view_mismatches));
    let in_time = 100.0 * all.within_3_retries;
    row("Acks", format!("{}, {in_time:.2}% within 3 retries", waits(all.ack_ms)));
    row("Results", waits(all.result_ms));
    row("Longest wait", format!("{:.0} ms", all.longest_wait_ms));
    row("Reconnects", all.reconnects.to_string());
    if all.reconnect_bytes_mean > 0.0 {
        row("", format!("{:.0} bytes on average from the token alone", all.reconnect_bytes_mean));
    }
    if all.catch_ups > 0 {
        row("", format!("{:.0} bytes on average to catch up on results", all.catch_up_bytes_mean));
    }
}
