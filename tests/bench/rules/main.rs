//! Benchmarks of the rules alone, with no server. docs/benchmarks.md has the method.
//!
//! It prints its figures as one JSON object, and exits 1 if one misses its target.

mod commands;
mod heavy;
mod large_game;
mod seats;

use std::{process::ExitCode, time::Duration};

use carom_rules::Meter;
use rustix::time::{ClockId, clock_gettime};
use serde_json::{Map, Value, json};

/// The most that a command of `tactics` may cost, in commands of `classic`.
const MAX_TACTICS_VS_CLASSIC: f64 = 5.0;
/// The most that a step with eight seats may cost, in steps with two.
const MAX_EIGHT_SEATS_VS_TWO: f64 = 5.0;
/// The most that checking a game of 4,000 cards may cost, in checks of one with 400.
const MAX_CHECK_4000_VS_400: f64 = 10.0;
const ROUNDS: usize = 7;

fn main() -> ExitCode {
    let (commands, seats) = (commands::measure(), seats::measure());
    let large = large_game::measure();
    let figures = json!({
        "tactics_vs_classic": commands.tactics_vs_classic,
        "eight_seats_vs_two": seats.step,
        "eight_seats_vs_two_served": seats.served,
        "check_4000_vs_400": large.ratio,
        "large_game": {
            "check_s": large.seconds,
            "source_bytes": large.source_bytes,
            "compiled_bytes": large.compiled_bytes,
        },
        "command_us": commands.microseconds,
        "heavy": heavy_figures(),
    });
    println!("{figures:#}");
    let mut verdict = ExitCode::SUCCESS;
    for (name, figure, target) in [
        ("tactics_vs_classic", commands.tactics_vs_classic, MAX_TACTICS_VS_CLASSIC),
        ("eight_seats_vs_two", seats.step, MAX_EIGHT_SEATS_VS_TWO),
        ("check_4000_vs_400", large.ratio, MAX_CHECK_4000_VS_400),
    ] {
        if figure > target {
            eprintln!("{name} is over its target of {target}");
            verdict = ExitCode::FAILURE;
        }
    }
    verdict
}

/// For each heavy game, the work that a turn is charged, and the time that a unit of it really takes.
fn heavy_figures() -> Map<String, Value> {
    let figures = heavy::games().map(|(name, rules)| {
        let (start, mut work) = (heavy::start(&rules), 0);
        let times = [(); 3].map(|()| {
            let meter = Meter::unlimited();
            let time = cpu_time(|| drop(heavy::play_a_turn(&rules, &mut start.clone(), &meter)));
            work = meter.spent();
            time.as_nanos() as f64
        });
        let ns_a_unit = median(times) / work as f64;
        (name.to_owned(), json!({ "work": work, "ns_a_unit": ns_a_unit }))
    });
    figures.collect()
}

/// The CPU time of this thread, to which other programs on a busy machine add little.
fn cpu_time(run: impl FnOnce()) -> Duration {
    let now = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap();
    let began = now();
    run();
    now() - began
}

fn median<const N: usize>(mut figures: [f64; N]) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[N / 2]
}
