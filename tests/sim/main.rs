//! The simulator: the real hosting, referees, log writers and SDK cores on one thread, with a network,
//! a database and clocks that misbehave as one seed says. Then the faults stop, and every match must end.
//!
//! `CAROM_SIM_SEEDS=17` repeats one seed and tells its story; `CAROM_SIM_SEEDS=0..100000` runs a range.

mod broken_matches;
mod calls;
mod client;
mod database;
mod dice;
mod failover;
mod hosted_match;
mod hosting_checks;
mod leaving;
mod network;
mod node;
mod promises;
mod relays;
mod slow;
mod sockets;
mod trouble;
mod versions;
mod world;

use std::{ops::Range, panic};

use carom_log::payload::{OnLeave, Pace};
use carom_protocol::EndReason;
use leaving::{Leaving, Seating, WindowKind};
use rayon::prelude::*;
use trouble::Planted;
use world::{Tally, World};

fn run(seed: u64, planted: Option<Planted>, tell: bool) -> Result<Tally, String> {
    panic::catch_unwind(|| World::new(seed, Pace::Live, None, planted, tell).run())
        .unwrap_or_else(|_| Err("it panicked".into()))
}

fn seeds_or(usual: Range<u64>) -> Range<u64> {
    let Ok(text) = std::env::var("CAROM_SIM_SEEDS") else { return usual };
    let number = |text: &str| {
        text.parse::<u64>().expect("CAROM_SIM_SEEDS is a seed, or a range such as 0..1000")
    };
    text.split_once("..")
        .map_or_else(|| number(&text)..number(&text) + 1, |(from, to)| number(from)..number(to))
}

#[test]
fn every_promise_holds_whatever_goes_wrong() {
    let seeds = seeds_or(0..500);
    let count = seeds.end - seeds.start;
    let runs = seeds.into_par_iter().map(|seed| {
        run(seed, None, count == 1)
            .map_err(|why| format!("seed {seed}: {why}\nrepeat it with CAROM_SIM_SEEDS={seed}"))
    });
    let tally =
        runs.try_reduce(Tally::default, |a, b| Ok(a.plus(b))).unwrap_or_else(|why| panic!("{why}"));

    println!("{count} seeds: {:?}", tally.counts);
    if count >= 500 {
        let missing: Vec<_> =
            world::COUNTED.iter().filter(|name| !tally.counts.contains_key(*name)).collect();
        assert!(missing.is_empty(), "no seed had any of {missing:?}");
    }
}

#[test]
fn seats_leave_in_every_kind_of_window_and_no_match_hangs() {
    let seeds = seeds_or(0..500);
    let count = seeds.end - seeds.start;
    let runs = seeds.into_par_iter().map(|seed| {
        let seating = Seating::of_seed(seed);
        panic::catch_unwind(|| World::new(seed, Pace::Live, Some(seating), None, count == 1).run())
            .unwrap_or_else(|_| Err("it panicked".into()))
            .map_err(|why| format!("{seating:?}: {why}\nrepeat it with CAROM_SIM_SEEDS={seed}"))
    });
    let tally =
        runs.try_reduce(Tally::default, |a, b| Ok(a.plus(b))).unwrap_or_else(|why| panic!("{why}"));

    println!("{count} seeds: {:?}", tally.counts);
    if count < 500 {
        return;
    }
    let had = |test: &dyn Fn(&Leaving) -> bool| tally.leavings.iter().any(test);
    let mut missing = Vec::new();
    for seating in (0..8).map(Seating::of_seed) {
        // A seat that is alone is always awaited, and has no other's play to respond to.
        let is_possible = |kind: &Option<WindowKind>| {
            seating.seats > 1 || !matches!(kind, None | Some(WindowKind::Response))
        };
        for kind in WindowKind::ALL.into_iter().map(Some).chain([None]).filter(is_possible) {
            if !tally.leavings.contains(&(seating, EndReason::Conceded, kind)) {
                missing.push(format!("a concession in {kind:?} with {seating:?}"));
            }
        }
        if seating.seats > 1 && !had(&|it| (it.0, it.1) == (seating, EndReason::NoShow)) {
            missing.push(format!("a no-show with {seating:?}"));
        }
    }
    for on_leave in [OnLeave::Eliminate, OnLeave::Bot] {
        for kind in WindowKind::ALL {
            let wanted = (on_leave, EndReason::Forfeited, Some(kind));
            if !had(&|it| it.0.seats > 1 && (it.0.on_leave, it.1, it.2) == wanted) {
                missing.push(format!("a forfeit in {kind:?} with {on_leave:?}"));
            }
        }
    }
    assert!(missing.is_empty(), "no seed had any of {missing:?}");
}

#[test]
fn a_seed_repeats_exactly() {
    assert_eq!(run(7, None, false).unwrap(), run(7, None, false).unwrap());
    assert_ne!(run(7, None, false).unwrap().digest, run(8, None, false).unwrap().digest);
}

#[track_caller]
fn assert_caught(planted: Planted, by: &str) {
    let caught = |seed| run(seed, Some(planted), false).is_err_and(|why| why.starts_with(by));
    assert!((0..500).any(caught), "no seed broke {by}");
}

#[test]
fn it_catches_a_result_that_is_sent_before_its_commit() {
    assert_caught(Planted::ShowsBeforeCommit, promises::STORED_FIRST);
}

#[test]
fn it_catches_a_repeat_that_is_executed() {
    assert_caught(Planted::RunsRepeats, promises::AT_MOST_ONCE);
}

#[test]
fn it_catches_a_fence_that_is_ignored() {
    assert_caught(Planted::IgnoresFence, promises::STORED_FIRST);
}
