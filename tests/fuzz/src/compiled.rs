//! A compiled ruleset, as the admin route takes it: whatever loads must also play.

use carom_bots::{Bot, Table};
use carom_protocol::{self as wire, Encoding};
use carom_rules::{ENGINE_VERSION, PerSeat, Ruleset, SeatSet, Setup, Viewer, limits::MAX_SEATS};

use super::table::GAMES;

/// Commands asked of each bot. Few, so that the fuzzer's time goes into many rulesets.
const POLLS: usize = 16;

pub fn run(input: &[u8]) {
    match Ruleset::load(input.to_vec()) {
        Ok(rules) => play(&rules),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    GAMES.iter().map(|game| game.bytes().to_vec()).collect()
}

/// Opens a match from decks and one from a scenario, and makes all that a client would be sent.
pub(super) fn play(rules: &Ruleset) {
    Encoding::Json.encode(rules.catalogue());
    for tag in &rules.catalogue().languages {
        Encoding::Json.encode(&rules.catalogue_in(tag));
    }
    let seed = rules.hash();
    let scenario = rules.catalogue().scenarios.first().cloned();
    for scenario in [None].into_iter().chain(scenario.map(Some)) {
        let name = if scenario.is_some() { "scripted" } else { "random" };
        let bot = |name| Bot::named(name, seed[0].into(), scenario.as_deref()).unwrap();
        let fits = |count: &usize| match &scenario {
            Some(name) => rules.teams_for_scenario(name, *count, &[]).is_ok(),
            None => rules.teams_for(*count, &[]).is_ok(),
        };
        let Some(seats) = (1..=MAX_SEATS).rev().find(fits).and_then(SeatSet::of_match) else {
            continue;
        };
        let mut bots =
            PerSeat::from_fn(seats, |seat| bot(if seat.index() == 1 { name } else { "random" }));
        let decks = vec![wire::Deck::default(); seats.len()];
        let setup =
            Setup { engine_version: ENGINE_VERSION, seed, decks, scenario, ..Setup::default() };
        let Ok(mut table) = Table::new(rules, &setup) else { continue };
        for _ in 0..POLLS {
            if table.state().outcome().is_some() || table.poll(&mut bots).is_err() {
                break;
            }
        }
        Encoding::Json.encode(&table.state().view(rules, Viewer::Spectator));
        for seat in seats {
            Encoding::Json.encode(&table.state().view(rules, Viewer::Seat(seat)));
            Encoding::Json.encode(&table.options(seat));
        }
        table.state().hash();
        table.state().dump(rules);
    }
}
