//! Simulations of the games with phases, zones and places.
//!
//! `CAROM_MATCHES=1000 cargo test -p carom-bots --test simulations` plays that many of each game.

use std::{env, thread};

use carom_bots::simulation::{Report, Schedule, Tally};
use carom_compiler::shipped_ruleset;
use carom_rules::{Engine, PerSeat, Ruleset};

const USUAL_MATCHES: u32 = 100;

/// Each thread takes every so many matches, from the last one down.
fn simulate(rules: &Ruleset, matches: u32, threads: u32) -> Report {
    let bots = PerSeat::from_fn(|_| "random");
    let schedule = &Schedule::new(rules, Engine::LATEST, 16, bots, PerSeat::default()).unwrap();
    let share = |thread| {
        let indexes = (0..matches).rev().filter(|index| index % threads == thread);
        indexes.map(|index| (index, schedule.play(index))).collect::<Vec<_>>()
    };
    let mut played: Vec<_> = thread::scope(|scope| {
        let running: Vec<_> = (0..threads).map(|at| scope.spawn(move || share(at))).collect();
        running.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    played.sort_by_key(|(index, _)| *index);
    let mut tally = Tally::new(rules.catalogue());
    for (index, summary) in played {
        tally.count(index, schedule.decks_of(index), summary);
    }
    tally.report(bots)
}

/// `unusable` names the cards that no player can play or use.
fn check(game: &str, unusable: &[&str]) {
    let rules = &shipped_ruleset(game).unwrap();
    let matches = env::var("CAROM_MATCHES")
        .map_or(USUAL_MATCHES, |count| count.parse().expect("CAROM_MATCHES should be a number"));
    let report = simulate(rules, matches, 1);
    let seats: Vec<_> = report.seats.iter().map(|seat| seat.wins).collect();
    println!("{game}: wins {seats:?} of {matches}, turns {:?}", report.turns);

    assert_eq!((report.matches, &report.failures[..]), (matches.into(), &[][..]));
    assert_eq!(report.unplayed, [""; 0]);
    let cards = rules.catalogue().cards.iter().map(|card| card.name.as_str());
    let never_used = cards.filter(|name| report.cards.iter().all(|rate| rate.name != *name));
    assert_eq!(never_used.collect::<Vec<_>>(), unusable);
    assert!(seats.iter().all(|&wins| wins * 4 > report.matches), "{seats:?}");
    assert_eq!(simulate(rules, matches, 3).digest, report.digest);
}

#[test]
fn riposte_ends_plays_every_card_and_has_one_digest() {
    check("riposte", &["fencer"]);
}

#[test]
fn bazaar_ends_plays_every_card_and_has_one_digest() {
    check("bazaar", &[]);
}

#[test]
fn tactics_ends_plays_every_card_and_has_one_digest() {
    check("tactics", &["crag", "forest", "hill", "lake", "palisade", "shrine"]);
}

#[test]
fn carrom_ends_plays_every_card_and_has_one_digest() {
    check("carrom", &["black", "pocket", "queen", "white"]);
}
