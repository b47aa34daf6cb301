//! Pairs of matches that differ only in a secret of seat 0. Seat 1 has to be told the same in both.

use super::table::{NORTH, SOUTH, Table, with_scenario};

/// `act` is given each of the two cards, which also stands for `CARD` in the scenario.
fn assert_hidden(cards: [&str; 2], scenario: &str, act: impl Fn(&mut Table, &str)) {
    let [first, second] = cards.map(|card| {
        let rules = with_scenario("secrecy", &scenario.replace("CARD", card));
        let mut table = Table::start(&rules, 0);
        act(&mut table, card);
        assert!(!table.steps.is_empty());
        (table.events(SOUTH), table.view(SOUTH), table.options(SOUTH))
    });
    assert_eq!(first, second);
}

#[test]
fn a_face_down_card_is_hidden_on_the_stack_and_as_it_resolves() {
    for passes in [0, 1] {
        assert_hidden(["slow_ant", "slow_bat"], "seat_0.hand = 'CARD'", |table, card| {
            table.play(NORTH, card);
            (0..passes).for_each(|_| table.pass(SOUTH).unwrap());
        });
    }
}

#[test]
fn the_mode_of_a_hidden_card_is_hidden() {
    for cards in [["moody_ant", "moody_bat"], ["ant_plot", "bat_plot"]] {
        assert_hidden(cards, "seat_0.hand = 'CARD'", |table, card| {
            table.play(NORTH, card);
            table.time_out();
        });
    }
}

#[test]
fn an_own_event_about_a_hidden_card_is_hidden() {
    assert_hidden(["ant", "bat"], "seat_0.hand = ['whisper', 'CARD']", |table, _| {
        table.play(NORTH, "whisper");
    });
}

#[test]
fn memories_of_hidden_cards_are_hidden() {
    assert_hidden(["ant", "bat"], "seat_0.hand = ['study', 'CARD']", |table, _| {
        table.play(NORTH, "study");
    });
}

#[test]
fn a_move_within_a_hidden_zone_is_hidden() {
    assert_hidden(["ant", "bat"], "seat_0.hand = ['sort', 'CARD']", |table, _| {
        table.play(NORTH, "sort");
    });
}

#[test]
fn a_memory_does_not_follow_a_card_through_hiding() {
    let scenario = "turn = 2\nseat_0 = { board = 'ant', hand = 'bat' }\nseat_1.hand = 'hunter'";
    assert_hidden(["ant", "bat"], scenario, |table, card| {
        table.play(SOUTH, "hunter");
        (0..2).for_each(|_| table.time_out());
        table.play(NORTH, card);
        (0..2).for_each(|_| table.time_out());
        assert!(table.flow.awaits(SOUTH));
    });
}

#[test]
fn a_public_card_does_not_remember_its_owners_card_through_hiding() {
    let scenario = "seat_0 = { board = 'ant', hand = ['keeper', 'bat'] }";
    assert_hidden(["ant", "bat"], scenario, |table, card| {
        table.play(NORTH, "keeper");
        table.play(NORTH, card);
    });
}
