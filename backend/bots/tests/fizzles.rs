//! A play that is always offered and always fizzles.

use carom_bots::{Bot, Table};
use carom_compiler::{Sources, compile};
use carom_rules::{ENGINE_VERSION, PerSeat, SeatSet, Setup};

/// The arena holds one boulder, and each seat has two.
const CRAMPED: &str = r#"
name = "cramped"
arena.size = [3, 3]
end.turn_limit = 2
kinds.unit.zone = "board"
cards.boulder = { kind = "unit", body.radius = 1.2 }

[scenarios.pile]
seat_0.hand = ["boulder", "boulder"]
seat_1.hand = ["boulder", "boulder"]
turns = [{ bot = { play = "boulder" } }, { bot = { play = "boulder" } }]
"#;

#[test]
fn every_bot_gives_up_on_a_body_that_finds_no_room_and_ends_its_turn() {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", CRAMPED);
    let rules = compile(&sources).unwrap();
    let scenario = Some("pile".to_owned());
    let setup = Setup {
        engine_version: ENGINE_VERSION,
        seed: [1; 32],
        decks: vec![],
        scenario,
        ..Setup::default()
    };

    for (name, fizzles) in [("random", 127), ("scripted", 127), ("lookahead", 0)] {
        let mut bots = PerSeat::from_fn(SeatSet::PAIR, |seat| {
            Bot::named(name, seat.number().into(), Some("pile")).unwrap()
        });
        let mut table = Table::new(&rules, &setup).unwrap();
        let mut fates = Vec::new();
        while table.state().outcome().is_none() {
            fates.extend(table.poll(&mut bots).unwrap().into_iter().flat_map(|step| step.commands));
            assert!(fates.len() < 1_000, "{name} never ends its turn");
        }
        assert_eq!(fates.iter().filter(|fate| fate.fizzled).count(), fizzles, "{name}");
    }
}
