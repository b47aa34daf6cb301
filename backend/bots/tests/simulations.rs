//! Simulations of the games with phases, zones, places and other numbers of seats.
//!
//! `CAROM_MATCHES=1000 cargo test -p carom-bots --test simulations` plays that many of each game.

use std::{env, thread};

use carom_bots::simulation::{Report, Schedule};
use carom_compiler::shipped_ruleset;
use carom_rules::{Engine, PerSeat, Ruleset};

/// For two seats. Matches of more seats are longer, so fewer are played.
const USUAL_MATCHES: u32 = 100;

/// Each thread takes every so many matches, from the last one down.
fn simulate(rules: &Ruleset, seats: u32, matches: u32, threads: u32) -> Report {
    let seats = Schedule::seats(rules, Some(seats)).unwrap();
    let bots = PerSeat::from_fn(seats, |_| "random");
    let schedule =
        &Schedule::new(rules, Engine::LATEST, 16, bots.clone(), PerSeat::defaults(seats)).unwrap();
    let share = |thread| {
        let indexes = (0..matches).rev().filter(|index| index % threads == thread);
        indexes.map(|index| (index, schedule.play(index))).collect::<Vec<_>>()
    };
    let mut played: Vec<_> = thread::scope(|scope| {
        let running: Vec<_> = (0..threads).map(|at| scope.spawn(move || share(at))).collect();
        running.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    played.sort_by_key(|(index, _)| *index);
    let mut tally = schedule.tally();
    for (index, summary) in played {
        tally.count(index, schedule.decks_of(index), summary);
    }
    tally.report(bots)
}

/// `unusable` names the cards that no player can play or use.
fn check(game: &str, seat_count: u32, unusable: &[&str]) {
    let rules = &shipped_ruleset(game).unwrap();
    let matches = env::var("CAROM_MATCHES")
        .map_or(USUAL_MATCHES * 2 / seat_count.max(2), |count| {
            count.parse().expect("CAROM_MATCHES should be a number")
        });
    let report = simulate(rules, seat_count, matches, 1);
    let seats: Vec<_> = report.seats.iter().map(|seat| seat.wins).collect();
    println!("{game} for {seat_count}: wins {seats:?} of {matches}, turns {:?}", report.turns);

    assert_eq!((report.matches, &report.failures[..]), (matches.into(), &[][..]));
    assert_eq!(report.unplayed, [""; 0]);
    let cards = rules.catalogue().cards.iter().map(|card| card.name.as_str());
    let never_used = cards.filter(|name| report.cards.iter().all(|rate| rate.name != *name));
    assert_eq!(never_used.collect::<Vec<_>>(), unusable);
    // Each seat has over half of its fair share. The game itself is the rival of a lone team.
    let rivals = u64::from(report.teams.iter().copied().max().unwrap());
    if rivals > 1 {
        assert!(seats.iter().all(|&wins| wins * 2 * rivals > report.matches), "{seats:?}");
    } else {
        assert!(seats.iter().all(|&wins| (1..report.matches).contains(&wins)), "{seats:?}");
    }
    // Larger tables are too slow to be played twice.
    if seat_count <= 2 {
        assert_eq!(simulate(rules, seat_count, matches, 3).digest, report.digest);
    }
}

#[test]
fn riposte_ends_plays_every_card_and_has_one_digest() {
    check("riposte", 2, &["fencer"]);
}

#[test]
fn bazaar_ends_plays_every_card_and_has_one_digest() {
    check("bazaar", 2, &[]);
}

#[test]
fn tactics_ends_plays_every_card_and_has_one_digest() {
    check("tactics", 2, &["crag", "forest", "hill", "lake", "palisade", "shrine"]);
}

#[test]
fn carrom_ends_plays_every_card_and_has_one_digest() {
    check("carrom", 2, &["black", "pocket", "queen", "white"]);
}

#[test]
fn carrom_for_four_ends_and_plays_every_card() {
    check("carrom", 4, &["black", "pocket", "queen", "white"]);
}

#[test]
fn bazaar_for_three_ends_and_plays_every_card() {
    check("bazaar", 3, &[]);
}

#[test]
fn bazaar_for_four_ends_and_plays_every_card() {
    check("bazaar", 4, &[]);
}

#[test]
fn delve_ends_plays_every_card_and_has_one_digest() {
    let monsters_and_boss = [
        "bog_witch",
        "bone_guard",
        "cave_rat",
        "ember_bat",
        "grave_chill",
        "hollow_king",
        "pale_wyrm",
        "risen_squire",
        "soul_tithe",
        "stone_ogre",
    ];
    for seats in [1, 2] {
        check("delve", seats, &monsters_and_boss);
    }
}

#[test]
fn a_wrong_number_of_seats_is_told_the_right_ones() {
    let refusal = Schedule::seats(&shipped_ruleset("carrom").unwrap(), Some(3)).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "the match cannot have 3 seats; it can have 2 seats each alone, or 2 against 2"
    );
}
