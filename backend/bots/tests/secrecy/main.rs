//! Two matches that differ only in cards that one seat never showed must look the same to others:
//! in their views, events and options, and in which windows open, for whom and when.

mod game;
mod property;
mod seats;

use carom_bots::Table;
use carom_compiler::shipped;
use carom_protocol::{self as wire, command_action::Kind};
use carom_rules::{Seat, Setup, Viewer, first_play};

use crate::{
    game::{Game, bazaar, edited, masks, shipped_sources},
    property::{Script, assert_no_leak, check, record, sent_to, setup},
};

#[test]
fn cards_that_were_never_shown_change_nothing_that_others_are_sent() {
    // `bazaar` and `delve` have tests of their own, and `carrom` has no cards to hide.
    for (name, sources) in
        shipped().filter(|(name, _)| !["bazaar", "carrom", "delve"].contains(name))
    {
        assert_no_leak(name, &Game::new(&sources));
    }
    let when_due = [("resolve = \"at_end\"", "resolve = \"when_due\"")];
    assert_no_leak("duel when due", &Game::new(&edited(shipped_sources("duel"), &when_due)));
}

#[test]
fn bazaar_shows_nothing_of_a_hand_or_a_deck() {
    assert_no_leak("bazaar", &bazaar());
}

#[test]
fn hidden_zones_plays_and_memories_show_nothing() {
    let zones = assert_no_leak("masks", &masks(&[]));
    let expected = ["board", "crypt", "deck", "hand", "queue", "secret", "stack", "vault"];
    assert_eq!(Vec::from_iter(zones), expected);
}

#[test]
fn a_planted_leak_is_found() {
    let leaks = [
        ("[stack]\n", "[stack]\nskip_idle = true\n"),
        ("[phases.haggle]\n", "[phases.haggle]\nskip_idle = true\n"),
        ("vault = { seen_by = \"owner\"", "vault = { seen_by = \"all\""),
        ("queue = { seen_by = \"nobody\", top_seen_by = \"all\"", "queue = { seen_by = \"all\""),
        ("seen_by = \"nobody\"\ntop_seen_by = \"all\"", "seen_by = \"all\""),
        ("marked = \"me.hand + me.queue + me.secrets\"", "weight = \"sum(me.hand, power)\""),
    ];
    for leak in leaks {
        assert!(check(&masks(&[leak])).is_err(), "{leak:?} was not found");
    }
}

#[test]
fn a_plan_in_a_secret_phase_changes_nothing_for_the_other_seat() {
    for game in [masks(&[]), Game::new(&shipped_sources("bazaar"))] {
        let (rules, mut plans) = (&game.rules, 0);
        for seed in 0..4 {
            let setup = setup(rules, 2, seed);
            let mut table = Table::new(rules, &setup).unwrap();
            for (seat, action) in record(&game, &setup, Seat::PAIR[0], seed as u64).0 {
                let other = game.seat(seat.index() + 1);
                let sent = |table: &Table| {
                    (table.state().view(rules, Viewer::Seat(other)), table.options(other))
                };
                let before = sent(&table);
                table.command(seat, &action).unwrap();
                let window = before.0.window.unwrap();
                if window.secret && window.id == table.state().window() {
                    assert_eq!(sent(&table), before, "{}, seed {seed}", rules.name());
                    plans += usize::from(matches!(action.kind, Some(Kind::Play(_))));
                }
            }
        }
        assert!(plans >= 4, "{}: {plans} plays were planned", rules.name());
    }
}

/// Seat 0 remembers a fox and sends it back to a hand that holds an owl. One of the two then comes down
/// face down, and seat 0 must not learn which.
#[test]
fn a_memory_does_not_follow_a_card_through_hiding() {
    let scenario = r#"
        [cards.net]
        kind = "spell"
        stack = false
        target = "foes[mask]"
        on.play = [{ remember = { marked = "target" }, to = "me" }, { move = "target", into = "hand" }]

        [scenarios.netted]
        phase = "main"
        seat_0.hand = ["net"]
        seat_1 = { board = ["fox"], hand = ["owl"] }

        [cards.bolt]"#;
    let rules = &masks(&[("[cards.bolt]", scenario)]).rules;
    let setup = Setup { scenario: Some("netted".to_owned()), ..setup(rules, 2, 1) };
    let [north, south] = Seat::PAIR;
    let [fox, owl] = ["fox", "owl"].map(|mask| {
        let (mut table, mut script) = (Table::new(rules, &setup).unwrap(), Script::new());
        while table.state().turn() < 3 {
            let seat = table.awaited().iter().next().unwrap();
            let view = table.state().view(rules, Viewer::Seat(seat));
            let wanted = |option: &&wire::PlayOption| {
                let card =
                    &rules.catalogue().cards[view.entity(option.entity).unwrap().card() as usize];
                option.why_not == 0 && ["net", mask].contains(&card.name.as_str())
            };
            let action = match table.options(seat).plays.iter().find(wanted) {
                Some(option) => first_play(rules.catalogue(), option).into(),
                None => wire::EndTurn {}.into(),
            };
            table.command(seat, &action).unwrap();
            script.push((seat, action));
        }
        let board = table.state().view(rules, Viewer::Seat(north)).entities;
        assert!(board.iter().any(|it| it.owner == south.number() && it.card.is_none()), "{mask}");
        sent_to(Viewer::Seat(north), rules, &setup, &script)
    });
    fox.iter().zip(&owl).for_each(|(fox, owl)| assert_eq!(fox, owl));
}
