//! The promises of slow matches hold, and each check notices a bug that breaks its promise.

use std::panic;

use carom_log::payload::Pace;
use rayon::{iter::Either, prelude::*};

use super::*;
use crate::{leaving::Seating, promises::VERIFIES, seeds_or, trouble::Planted, world::Tally};

const USUAL_SEEDS: u64 = 120;
const FAILURES_SHOWN: usize = 30;

/// What that many seeds must contain, or the simulator has gone soft.
const COUNTED: [&str; 15] = [
    "appends with no entries",
    "claims from a dead owner",
    "extensions",
    "matches that lay idle",
    "matches that lost entries",
    "notices",
    "parkings",
    "returns to missed results",
    "standing passes",
    "timeouts across a long outage",
    "timeouts across a short outage",
    "timeouts in a cluster that is well",
    "timeouts with no outage owed",
    "wakes by a player",
    "wakes by the index",
];

/// Every third seed has one to eight seats.
fn run(seed: u64, planted: Option<Planted>, tell: bool) -> Result<Tally, String> {
    let seating = seed.is_multiple_of(3).then(|| Seating::of_seed(seed / 3));
    panic::catch_unwind(|| World::new(seed, Pace::Slow, seating, planted, tell).run())
        .unwrap_or_else(|_| Err("it panicked".into()))
}

#[test]
fn no_seat_loses_time_while_matches_park_and_wake() {
    let seeds = seeds_or(0..USUAL_SEEDS);
    let count = seeds.end - seeds.start;
    let (tallies, failures): (Vec<_>, Vec<_>) =
        seeds.into_par_iter().partition_map(|seed| match run(seed, None, count == 1) {
            Ok(tally) => Either::Left(tally),
            Err(why) => Either::Right(format!("CAROM_SIM_SEEDS={seed}: {why}")),
        });
    let (failed, first) = (failures.len(), &failures[..failures.len().min(FAILURES_SHOWN)]);
    assert!(failed == 0, "{failed} seeds failed:\n{}", first.join("\n"));

    let tally = tallies.into_iter().fold(Tally::default(), Tally::plus);
    println!("{count} seeds: {:?}", tally.counts);
    if count >= USUAL_SEEDS {
        let missing: Vec<_> =
            COUNTED.iter().filter(|name| !tally.counts.contains_key(*name)).collect();
        assert!(missing.is_empty(), "no seed had any of {missing:?}");
    }
}

/// `first_seed` only saves time: a bug that few seeds meet is looked for from one that last caught it.
#[track_caller]
fn assert_caught(planted: Planted, by: &str, first_seed: u64) {
    let caught =
        |&seed: &u64| run(seed, Some(planted), false).is_err_and(|why| why.starts_with(by));
    let seed = (first_seed..first_seed + 1_000).find(caught);
    println!("seed {}", seed.unwrap_or_else(|| panic!("no seed broke {by}")));
}

#[test]
fn it_catches_an_outage_that_is_not_given_back() {
    assert_caught(Planted::ForgetsOutages, WHOLE_CLOCK, 0);
}

#[test]
fn it_catches_a_short_outage_that_is_given_back_in_part() {
    assert_caught(Planted::ClipsShortOutages, WHOLE_CLOCK, 29);
}

#[test]
fn it_catches_a_dead_owners_time_that_is_not_given_back() {
    assert_caught(Planted::ForgetsDeadOwner, WHOLE_CLOCK, 93);
}

#[test]
fn it_catches_a_timeout_that_leaves_no_time_to_reconnect() {
    assert_caught(Planted::BackdatesOutages, RECONNECTS, 148);
}

#[test]
fn it_catches_a_match_that_wakes_late() {
    assert_caught(Planted::WakesLate, ON_TIME, 0);
}

#[test]
fn it_catches_a_timeout_that_is_stored_twice() {
    assert_caught(Planted::IgnoresFence, ONE_TIMEOUT, 0);
}

#[test]
fn it_catches_a_match_that_stays_for_a_closed_socket() {
    assert_caught(Planted::MissesCloses, PARKS, 0);
}

#[test]
fn it_catches_a_load_that_moves_the_deadline() {
    assert_caught(Planted::InventsOutage, OPENS_UNCHANGED, 17);
}

#[test]
fn it_catches_results_that_are_marked_as_seen_too_soon() {
    assert_caught(Planted::MarksUnseen, SKIPS_NOTHING, 0);
}

#[test]
fn it_catches_a_notice_that_is_dropped() {
    assert_caught(Planted::DropsNotices, NOTICED, 0);
}

#[test]
fn it_catches_a_log_that_lacks_an_extension() {
    assert_caught(Planted::HidesExtensions, VERIFIES, 0);
}
