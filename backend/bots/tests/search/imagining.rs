//! An imagined match fits the view that it was made from, and its guesses are ones that could be true.

use std::collections::BTreeSet;

use carom_bots::Table;
use carom_compiler::{compile, shipped, shipped_ruleset};
use carom_protocol as wire;
use carom_rules::{
    Engine, Meter, Ruleset, Setup, Viewer,
    imagine::{Imagination, ImaginedMatch},
};

use crate::{NORTH, SOUTH, Sent, compiled, play_on, setup};

fn imagined<'a>(rules: &'a Ruleset, sent: &'a Sent, seed: u8) -> ImaginedMatch<'a> {
    let meter = &Meter::unlimited();
    Imagination::new(Engine::LATEST, rules, sent.seat, &sent.view, &sent.options, meter)
        .imagine([seed; 32], meter)
}

/// The cards that the second seat has in a zone, in each of twenty matches that the first imagines.
fn guesses<'r>(rules: &'r Ruleset, table: &Table, zone: wire::Zone) -> Vec<Vec<&'r str>> {
    let sent = Sent::to(NORTH, rules, table);
    let guess = |seed| {
        let view = imagined(rules, &sent, seed).state().view(rules, Viewer::Seat(SOUTH));
        let cards = view.entities.iter().filter(|it| it.owner == 1 && it.zone() == zone);
        cards.map(|it| rules.catalogue().cards[it.card.unwrap() as usize].name.as_str()).collect()
    };
    (0..20).map(guess).collect()
}

#[test]
fn the_seat_has_the_same_cards_in_sight_and_the_same_open_options() {
    let open = |options: &wire::Options| -> BTreeSet<_> {
        let open = options.plays.iter().filter(|option| option.why_not == 0);
        open.map(|it| (it.entity, it.ability, it.mode)).collect()
    };
    let cards = |view: &wire::View| -> Vec<_> {
        view.entities.iter().map(|it| (it.id, it.card, it.zone, it.stats.clone())).collect()
    };
    for (name, sources) in shipped() {
        let rules = &compile(&sources).unwrap();
        let mut table = Table::new(rules, &setup(11, 2)).unwrap();
        for seed in 0..40 {
            let Some(seat) = table.awaited().iter().next() else { break };
            let sent = Sent::to(seat, rules, &table);
            let game = imagined(rules, &sent, seed);
            assert_eq!(
                cards(&game.state().view(rules, Viewer::Seat(seat))),
                cards(&sent.view),
                "{name}"
            );
            assert_eq!(
                open(&game.options(seat, &Meter::unlimited())),
                open(&sent.options),
                "{name}"
            );
            play_on("random", seed.into(), 1, rules, &mut table);
        }
    }
}

const POND: &str = r#"
name = "pond"
sets = ["core", "marsh"]
formats.dry = { sets = ["core"], banned = ["pike"] }
formats.wild = {}
end.turn_limit = 9
hand = { start = 4, draw = 0 }
deck = { size = 4, copies = 4, allow = "not bird" }
decks.frogs.cards = { frog = 4 }
kinds = { beast.zone = "board", bird.zone = "board", trap.zone = "secrets" }

[cards]
frog = { kind = "beast", set = "core" }
pike = { kind = "beast", set = "core" }
heron = { kind = "bird", set = "core" }
spawn = { kind = "beast", set = "core", collectible = false }
net = { kind = "trap", set = "core" }
bog = { kind = "trap", set = "marsh" }

[scenarios.crowded.seat_1]
hand = ["frog", "frog", "frog", "frog", "frog", "frog"]
secrets = ["net"]
"#;

#[test]
fn a_guess_is_a_card_that_the_format_the_deck_and_the_zone_allow() {
    let rules = &compiled(POND);
    let expected = [
        ("dry", &["frog", "net"][..], &["net"][..]),
        ("wild", &["bog", "frog", "net", "pike"], &["bog", "net"]),
    ];
    for (format, hand, secrets) in expected {
        let (scenario, format) = (Some("crowded".to_owned()), Some(format.to_owned()));
        let table = Table::new(rules, &Setup { scenario, format, ..setup(1, 2) }).unwrap();
        let all = |zone| Vec::from_iter(BTreeSet::from_iter(guesses(rules, &table, zone).concat()));
        assert_eq!(all(wire::Zone::Hand), hand);
        assert_eq!(all(wire::Zone::Secret), secrets);
    }
}

#[test]
fn a_seat_is_taken_to_have_the_starter_deck_that_fits_what_it_has_shown() {
    let rules = &shipped_ruleset("classic").unwrap();
    let wilds = rules.catalogue().starter_decks.iter().find(|deck| deck.name == "wilds").unwrap();
    let decks = vec![wire::Deck::default(), wilds.clone()];
    let mut table = Table::new(rules, &Setup { decks, ..setup(2, 2) }).unwrap();
    play_on("random", 1, 20, rules, &mut table);

    let is_wild = |name: &&str| wilds.cards.iter().any(|line| line.card == *name);
    let guessed = guesses(rules, &table, wire::Zone::Hand).concat();
    // That deck has a third of the game's cards.
    assert!(4 * guessed.iter().copied().filter(is_wild).count() > 3 * guessed.len(), "{guessed:?}");
    assert!(BTreeSet::from_iter(guessed).len() > 8);
}
