//! What a million parked matches cost a node, what waking one costs, and how fast deadlines are served.
//!
//! Each comparison has two sides, each with a Postgres of its own. In every pair here, the side with
//! few parked matches or none comes first, and the side with many second.

mod copies;
mod deadlines;
mod idle;
mod slow_matches;
mod waking;

use std::time::Duration;

use anyhow::{Context, ensure};
use serde_json::Value;

use self::slow_matches::Batch;
use crate::{
    figures::Figures,
    players::Players,
    ratios::{FLAT_OUT, PACED},
    served::Carom,
};

/// The real matches among the parked ones. The others are copies of these.
const REAL_MATCHES: usize = 1_000;
const TURN_ROUNDS: usize = 9;
/// All the players share one address. Every other setting is the default.
const FLAGS: [&str; 2] = ["--requests-per-address", "0"];

pub async fn measure() -> anyhow::Result<Value> {
    let parked = size("BENCH_PARKED", 1_000_000, REAL_MATCHES)?;
    let due = size("BENCH_DEADLINES", 10_000, 1)?;
    let (mut none, mut many) = (start().await?, start().await?);
    let real = Batch::make(&many, REAL_MATCHES).await?;
    copies::add(&many, parked - REAL_MATCHES).await?;
    copies::settle(&none).await?;

    let mut figures = Figures::default();
    idle::measure([&none, &many], &mut figures).await?;
    measure_waking(&mut many, &real, &mut figures).await?;
    none.restart_node(&FLAGS)?;
    many.restart_node(&FLAGS)?;
    let live = measure_turns([&none, &many], &mut figures).await?;
    drop(none);

    let mut report = figures.medians();
    let (still_parked, database_bytes) = copies::count_parked_and_bytes(&many).await?;
    ensure!(still_parked == parked, "{still_parked} of {parked} matches are still parked");
    report["matches"] = parked.into();
    report["database_bytes_per_match"] = (database_bytes / parked).into();
    let served = deadlines::measure(&many, &live, due, real.time_per_match).await;
    report["deadlines"] =
        served.with_context(|| format!("the deadlines failed, after {report}"))?;
    Ok(report)
}

/// The number in an environment variable, by which a trial is made smaller.
fn size(variable: &str, default: usize, least: usize) -> anyhow::Result<usize> {
    let Ok(text) = std::env::var(variable) else { return Ok(default) };
    let number = text.parse().ok().filter(|number| (least..=default).contains(number));
    number.with_context(|| format!("{variable} must be from {least} to {default}, not `{text}`"))
}

async fn start() -> anyhow::Result<Carom> {
    Carom::start_with(&FLAGS, Duration::ZERO).await
}

async fn measure_waking(
    many: &mut Carom,
    real: &Batch,
    figures: &mut Figures,
) -> anyhow::Result<()> {
    let mut few = start().await?;
    let all = Batch::make(&few, REAL_MATCHES).await?;
    copies::settle(&few).await?;
    few.restart_node(&FLAGS)?;
    many.restart_node(&FLAGS)?;
    waking::measure([(&few, &all), (many, real)], figures).await
}

/// Measures the CPU of a live turn, and gives the live players of the side with many.
async fn measure_turns(sides: [&Carom; 2], figures: &mut Figures) -> anyhow::Result<Players> {
    eprintln!("seating {} live matches on each side", PACED.matches);
    let seat = async |carom: &Carom| {
        let players = carom.seat("exchange", PACED.matches).await?;
        players.play(FLAT_OUT).await?;
        anyhow::Ok(players)
    };
    let players = [seat(sides[0]).await?, seat(sides[1]).await?];
    for round in 1..=TURN_ROUNDS {
        eprintln!("live turns, round {round} of {TURN_ROUNDS}");
        let mut used = [[0.0; 2]; 2];
        for side in order_in(round) {
            let before = sides[side].read_cpu();
            let turns = players[side].play(PACED).await?.turns as f64;
            used[side] = before.map(|reading| reading.used_since_us() / turns);
        }
        compare(figures, "turn_cpu", "us", used.map(|[node, postgres]| node + postgres));
        compare(figures, "turn_postgres_cpu", "us", used.map(|[_, postgres]| postgres));
    }
    let [_, beside_many] = players;
    Ok(beside_many)
}

/// The sides take turns to go first, so that a machine which is slowing down favours neither.
fn order_in(round: usize) -> [usize; 2] {
    [round % 2, 1 - round % 2]
}

/// Adds one round's figure of each side, and their ratio.
fn compare(figures: &mut Figures, name: &str, unit: &str, [base, many]: [f64; 2]) {
    figures.add(&format!("{name}_base_{unit}"), base);
    figures.add(&format!("{name}_{unit}"), many);
    figures.add(&format!("{name}_ratio"), many / base);
}
