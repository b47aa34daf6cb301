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
mod sockets;
mod trouble;
mod versions;
mod world;

use std::{ops::Range, panic};

use carom_log::payload::OnLeave;
use carom_protocol::EndReason;
use leaving::{Seating, WindowKind};
use rayon::prelude::*;
use trouble::Planted;
use world::{Tally, World};

fn run(seed: u64, planted: Option<Planted>, tell: bool) -> Result<Tally, String> {
    panic::catch_unwind(|| World::new(seed, None, planted, tell).run())
        .unwrap_or_else(|_| Err("it panicked".into()))
}

fn seeds() -> Range<u64> {
    let Ok(text) = std::env::var("CAROM_SIM_SEEDS") else { return 0..500 };
    let number = |text: &str| {
        text.parse::<u64>().expect("CAROM_SIM_SEEDS is a seed, or a range such as 0..1000")
    };
    text.split_once("..")
        .map_or_else(|| number(&text)..number(&text) + 1, |(from, to)| number(from)..number(to))
}

#[test]
fn every_promise_holds_whatever_goes_wrong() {
    let seeds = seeds();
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
    let seeds = seeds();
    let count = seeds.end - seeds.start;
    let runs = seeds.into_par_iter().map(|seed| {
        let seating = Seating::of_seed(seed);
        panic::catch_unwind(|| World::new(seed, Some(seating), None, count == 1).run())
            .unwrap_or_else(|_| Err("it panicked".into()))
            .map_err(|why| format!("{seating:?}: {why}\nrepeat it with CAROM_SIM_SEEDS={seed}"))
    });
    let tally =
        runs.try_reduce(Tally::default, |a, b| Ok(a.plus(b))).unwrap_or_else(|why| panic!("{why}"));

    println!("{count} seeds: {:?}", tally.counts);
    if count < 500 {
        return;
    }
    let mut missing = Vec::new();
    for seating in (0..8).map(Seating::of_seed) {
        let kinds =
            WindowKind::ALL.into_iter().map(Some).chain((seating.seats > 1).then_some(None));
        let concessions = kinds.map(|kind| (seating, EndReason::Conceded, kind));
        missing.extend(concessions.filter(|leaving| !tally.leavings.contains(leaving)));
    }
    assert!(missing.is_empty(), "no seed had any of {missing:?}");
    for on_leave in [OnLeave::Eliminate, OnLeave::Bot] {
        let had = |wanted, kind: Option<WindowKind>| {
            tally.leavings.iter().any(|&(seating, reason, window)| {
                (seating.on_leave, reason) == (on_leave, wanted)
                    && seating.seats > 1
                    && kind.is_none_or(|kind| window == Some(kind))
            })
        };
        assert!(had(EndReason::NoShow, None), "{on_leave:?}");
        for kind in WindowKind::ALL {
            assert!(had(EndReason::Forfeited, Some(kind)), "no forfeit in {kind:?}, {on_leave:?}");
        }
    }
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
