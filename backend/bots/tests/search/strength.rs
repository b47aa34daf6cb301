//! How often `search` wins. The long checks are run by `ops/long-checks/14-bots`.

use carom_bots::{Table, self_play};
use carom_compiler::shipped_ruleset;
use carom_protocol as wire;
use carom_rules::{Engine, PerSeat, Ruleset, Seat, SeatSet};
use rustix::time::{ClockId, clock_gettime};

use crate::{NORTH, SELF_POISON, SOUTH, Sent, bot, compiled, frame, setup, take_over};

const GAMES: [&str; 7] = ["duel", "classic", "lanes", "riposte", "bazaar", "tactics", "carrom"];
const MATCHES: u64 = 200;

/// The wins of the first bot. Each seed is played twice with the seats swapped, and the starter decks
/// meet in every pairing by turns.
fn wins(rules: &Ruleset, [name, rival]: [&str; 2], matches: u64) -> u64 {
    let starters = &rules.catalogue().starter_decks;
    let has_won = |&index: &u64| {
        let (seed, own) = (index / 2, Seat::PAIR[index as usize % 2]);
        let pairing = [seed as usize, seed as usize / starters.len()];
        let decks = PerSeat::from_fn(SeatSet::PAIR, |seat| {
            starters[pairing[seat.index()] % starters.len()].clone()
        });
        let bots = PerSeat::from_fn(SeatSet::PAIR, |seat| {
            bot(if seat == own { name } else { rival }, 2 * seed + u64::from(seat.number()))
        });
        self_play(rules, Engine::LATEST, seed, Some(decks), bots).unwrap().has_won(own)
    };
    (0..matches).filter(has_won).count() as u64
}

/// Prints how a pairing went, and returns that line if the first bot won too few.
fn shortfall(rules: &Ruleset, bots: [&str; 2], matches: u64, percent: u64) -> Option<String> {
    let cpu_ms = || {
        let time = clock_gettime(ClockId::ThreadCPUTime);
        time.tv_sec as u64 * 1_000 + time.tv_nsec as u64 / 1_000_000
    };
    let began_ms = cpu_ms();
    let (won, [name, rival]) = (wins(rules, bots, matches), bots);
    let line = format!(
        "{}: {name} beat {rival} in {won} of {matches} (needs {percent}%), at {} ms a match",
        rules.name(),
        (cpu_ms() - began_ms) / matches
    );
    println!("{line}");
    (100 * won < percent * matches).then_some(line)
}

/// The games that `CAROM_GAMES` names, with commas between them, or else all.
fn chosen_games() -> Vec<Ruleset> {
    let names = std::env::var("CAROM_GAMES").unwrap_or_else(|_| GAMES.join(","));
    let game =
        |name| shipped_ruleset(name).unwrap_or_else(|| panic!("no shipped game is named {name:?}"));
    names.split(',').map(game).collect()
}

#[test]
#[ignore = "takes minutes"]
fn search_beats_random_and_lookahead_in_each_shipped_game() {
    let mut shortfalls = Vec::new();
    for rules in &chosen_games() {
        shortfalls.extend(shortfall(rules, ["search", "random"], MATCHES, 80));
        shortfalls.extend(shortfall(rules, ["search", "lookahead"], MATCHES, 55));
    }
    assert_eq!(shortfalls, [""; 0]);
}

#[test]
#[ignore = "takes minutes"]
fn each_strength_beats_the_one_below_it() {
    let [classic, carrom] = &["classic", "carrom"].map(|name| shipped_ruleset(name).unwrap());
    // In `classic`, more work than that of `search` wins no more matches.
    let pairings = [
        (classic, ["search-easy", "random"]),
        (classic, ["search", "search-easy"]),
        (carrom, ["search-hard", "search"]),
    ];
    let shortfalls = pairings.map(|(rules, bots)| shortfall(rules, bots, MATCHES, 51));
    assert_eq!(shortfalls, [None, None, None]);
}

#[test]
#[ignore = "takes seconds"]
fn a_stat_that_does_harm_misleads_no_bot_in_200_matches() {
    let rules = &compiled(SELF_POISON);
    let shortfalls =
        ["search", "lookahead"].map(|name| shortfall(rules, [name, "random"], MATCHES, 90));
    assert_eq!(shortfalls, [None, None]);
}

#[test]
fn a_stat_that_does_harm_misleads_no_bot() {
    let rules = &compiled(SELF_POISON);
    let won = ["search-easy", "search", "lookahead"].map(|name| wins(rules, [name, "random"], 6));
    assert_eq!(won, [6; 3]);
}

fn mark(rules: &Ruleset, table: &mut Table, seat: Seat, cell: u32) {
    let option = &Sent::to(seat, rules, table).options.plays[0];
    let play =
        wire::Play { entity: option.entity, ability: option.ability, cell, ..Default::default() };
    table.command(seat, &play.into()).unwrap();
}

/// Plays every line that the other seat could choose, and returns how many matches that makes.
fn assert_never_loses(rules: &Ruleset, mut table: Table, own: Seat, seed: u64) -> u32 {
    if table.awaited().contains(own) {
        take_over("search", seed, own, rules, &mut table);
    }
    let Some(other) = table.awaited().single() else {
        let winner = table.state().outcome().unwrap().winner;
        assert!(winner.is_none_or(|seat| seat == own.number()), "lost with seed {seed}");
        return 1;
    };
    let line = |&cell: &u32| {
        let mut table = table.clone();
        mark(rules, &mut table, other, cell);
        assert_never_loses(rules, table, own, 10 * seed + u64::from(cell))
    };
    table.options(other).plays[0].cells.iter().map(line).sum()
}

#[test]
#[ignore = "takes seconds"]
fn search_loses_no_line_of_noughts_and_crosses() {
    let rules = &frame("noughts_and_crosses");
    let table = Table::new(rules, &setup(0, 2)).unwrap();
    let lines = (1..=5)
        .flat_map(|seed| Seat::PAIR.map(|own| assert_never_loses(rules, table.clone(), own, seed)));
    println!("noughts_and_crosses: search lost none of {} matches", lines.sum::<u32>());
}

#[test]
fn search_escapes_the_fork_of_two_opposite_corners() {
    let rules = &frame("noughts_and_crosses");
    let mut table = Table::new(rules, &setup(0, 2)).unwrap();
    for (seat, cell) in [(NORTH, 1), (SOUTH, 5), (NORTH, 9)] {
        mark(rules, &mut table, seat, cell);
    }
    for seed in 1..=3 {
        assert!(assert_never_loses(rules, table.clone(), SOUTH, seed) >= 5);
    }
}
