//! `carom audit list`: finds matches.

use carom_audit::Header;
use carom_audit::reports;
use carom_log::{SlowWait, payload::Pace};
use carom_store::{MatchSearch, OutcomeFilter};
use uuid::Uuid;

use super::{
    source::{SourceArgs, connect},
    text::{date, occupant, outcome, parse_time, say, seats},
};
use crate::{
    line_up::line_up,
    output::{Output, Verdict},
};

/// Find matches by player, ruleset, time and outcome, newest first
///
/// A TIME is a date (2026-03-14), a time in UTC (2026-03-14T09:30) or an age (90d, 2h).
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  carom audit list --player Ada --started-after 2d --outcome lost"
)]
pub struct Args {
    /// A player's id, or their whole name in any case
    #[arg(long)]
    player: Option<String>,
    /// The game's name
    #[arg(long, value_name = "NAME")]
    ruleset: Option<String>,
    /// Started at this time or later
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    started_after: Option<i64>,
    /// Started before this time
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    started_before: Option<i64>,
    /// live (unfinished, at either pace), ended or draw; won or lost, by --player; or why it ended: rules, conceded, forfeited,
    /// abandoned, no_show or aborted
    #[arg(long)]
    outcome: Option<OutcomeFilter>,
    /// Matches on a page
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=1_000))]
    limit: u32,
    /// Go on after this match, the last of the page before
    #[arg(long, value_name = "ID")]
    cursor: Option<Uuid>,
    #[command(flatten)]
    source: SourceArgs,
}

pub async fn run(args: Args, output: Output) -> anyhow::Result<Verdict> {
    let Args {
        player,
        ruleset,
        started_after,
        started_before,
        outcome: ending,
        limit,
        cursor,
        source,
    } = args;
    let search = MatchSearch {
        player,
        ruleset,
        ending,
        only_ended: false,
        started_after,
        started_before,
        cursor,
        limit,
    };
    let page = connect(&source.load()?).await?.search(&search).await?;
    let headers: Vec<Header> = page
        .listings
        .iter()
        .map(|card| Header::new(&card.summary, &card.start, &card.names))
        .collect();

    let width = headers.iter().map(|header| header.ruleset.chars().count()).max().unwrap_or(0);
    for (header, listing) in headers.iter().zip(&page.listings) {
        let Header { match_id, ruleset, .. } = header;
        let started = date(header.started_at);
        let pace = pace_note(header.pace, listing.wait.as_ref());
        let seats = (1..).zip(&header.seats);
        let seats =
            line_up(seats.map(|(alone, seat)| (seat.team.unwrap_or(alone), occupant(seat))));
        let outcome = outcome(header);
        say(
            output,
            format_args!("{match_id}  {started}  {ruleset:width$}  {outcome:22}  {seats}{pace}"),
        );
    }
    match page.next_cursor {
        Some(cursor) => output.note(format_args!("There are more: add --cursor {cursor}")),
        None if headers.is_empty() => output.note("No match fits."),
        None => {}
    }
    output.object(&reports::match_page(page.listings, page.next_cursor));
    Ok(Verdict::Passed)
}

fn pace_note(pace: Pace, wait: Option<&SlowWait>) -> String {
    match (pace, wait) {
        (Pace::Live, _) => String::new(),
        (Pace::Slow, None) => "  (slow)".into(),
        (Pace::Slow, Some(SlowWait { awaited, deadline: 0 })) => {
            format!("  (slow, waits for {})", seats(awaited))
        }
        (Pace::Slow, Some(SlowWait { awaited, deadline })) => {
            format!("  (slow, waits for {} until {})", seats(awaited), date(*deadline))
        }
    }
}
