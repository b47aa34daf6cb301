//! In the games of release 0.1.0, a seed gives the moves and the report that it gave in that release.

use carom_bots::{Bot, Table, simulation::Schedule};
use carom_compiler::shipped_ruleset;
use carom_protocol as wire;
use carom_rules::{Engine, PerSeat, SeatSet, Setup};

/// A hash of the final states and the cards' rates, of random bots against lookahead ones.
fn simulated(game: &str) -> String {
    let rules = &shipped_ruleset(game).unwrap();
    let bots = PerSeat::from_fn(SeatSet::PAIR, |seat| ["random", "lookahead"][seat.index()]);
    let schedule =
        Schedule::new(rules, Engine::FIRST, 7, bots.clone(), PerSeat::defaults(SeatSet::PAIR))
            .unwrap();
    let mut tally = schedule.tally();
    for index in 0..18 {
        tally.count(index, schedule.decks_of(index), schedule.play(index));
    }
    let report = tally.report(bots);
    let told = format!("{} {:?} {:?}", report.digest, report.cards, report.unplayed);
    blake3::hash(told.as_bytes()).to_hex()[..16].to_owned()
}

#[test]
fn the_random_and_lookahead_bots_move_as_they_did() {
    assert_eq!(
        ["classic", "duel", "lanes"].map(simulated),
        ["fcb7c7a268e297fb", "bf1f8524a51a61cd", "2e704b6933e36ede"]
    );
}

#[test]
fn the_scripted_bot_moves_as_it_did() {
    let rules = &shipped_ruleset("duel").unwrap();
    let (decks, scenario) = (vec![wire::Deck::default(); 2], Some("tutorial".to_owned()));
    let setup = Setup {
        engine_version: Engine::FIRST.version(),
        seed: [4; 32],
        decks,
        scenario,
        ..Setup::default()
    };
    let mut table = Table::new(rules, &setup).unwrap();
    let mut bots = PerSeat::from_fn(SeatSet::PAIR, |seat| {
        Bot::named(["random", "scripted"][seat.index()], 5, Some("tutorial")).unwrap()
    });
    while table.state().outcome().is_none() {
        table.poll(&mut bots).unwrap();
    }
    assert_eq!(table.state().hash(), 13_597_334_402_653_163_476);
}
