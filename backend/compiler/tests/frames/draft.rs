//! The ban and the secret draft of `draft`, which come before any case could start.

use carom_protocol::RejectionCode;
use carom_rules::Ruleset;

use super::{
    folder,
    table::{NORTH, SOUTH, Table},
};

fn ruleset() -> Ruleset {
    folder::compiled(&folder::sources("draft"))
}

fn after_bans(rules: &Ruleset) -> Table<'_> {
    let mut table = Table::start(rules, 7);
    table.play(NORTH, "jay");
    table.play(SOUTH, "cat");
    table
}

#[test]
fn each_seat_in_turn_has_to_ban_one_card_before_anything_is_dealt() {
    let rules = ruleset();
    let mut table = Table::start(&rules, 7);
    assert_eq!((table.phase(), table.playable(NORTH).len()), ("ban", 10));
    assert!(table.playable(SOUTH).is_empty() && table.seen_in(NORTH, "hand").is_empty());
    assert_eq!(table.pass(NORTH), Err(RejectionCode::MustPlay));

    table.play(NORTH, "jay");
    assert!(table.playable(NORTH).is_empty() && !table.playable(SOUTH).contains(&"jay"));
    table.play(SOUTH, "cat");

    assert_eq!((table.phase(), table.seen_in(NORTH, "banned")), ("draft", vec!["cat", "jay"]));
    let mut packs = [NORTH, SOUTH].map(|seat| table.seen_in(seat, "pack")).concat();
    packs.sort_unstable();
    assert_eq!(packs, ["ant", "bat", "dog", "elk", "fox", "gnu", "hog", "ibex"]);
}

#[test]
fn the_packs_go_back_and_forth_and_the_picks_become_the_decks() {
    let rules = ruleset();
    let mut table = after_bans(&rules);
    let mut picks = [Vec::new(), Vec::new()];
    for size in (1..=4).rev() {
        let mut packs = [NORTH, SOUTH].map(|seat| table.playable(seat));
        for seat in [SOUTH, NORTH] {
            assert_eq!((table.phase(), packs[seat.index()].len()), ("draft", size));
            let pick = packs[seat.index()].pop().unwrap();
            table.play(seat, pick);
            picks[seat.index()].push(pick);
        }
        assert_eq!([SOUTH, NORTH].map(|seat| table.seen_in(seat, "pack")), packs);
    }

    assert_eq!((table.phase(), table.flow.state().turn()), ("main", 1));
    assert_eq!([NORTH, SOUTH].map(|seat| table.seen_in(seat, "hand").len()), [3, 2]);
    (0..3).for_each(|_| table.time_out());
    picks.iter_mut().for_each(|picked| picked.sort_unstable());
    assert_eq!([NORTH, SOUTH].map(|seat| table.seen_in(seat, "hand")), picks);
}

#[test]
fn a_seat_learns_nothing_of_a_pick_until_it_has_made_its_own() {
    let rules = ruleset();
    let mut table = after_bans(&rules);
    let before = (table.view(SOUTH), table.options(SOUTH), table.steps.len());

    table.play(NORTH, table.playable(NORTH)[2]);

    assert_eq!((table.view(SOUTH), table.options(SOUTH), table.steps.len()), before);
}

#[test]
fn no_event_names_the_card_that_the_other_seat_picked() {
    let rules = ruleset();
    let mut table = after_bans(&rules);
    let pick = table.playable(NORTH)[2];
    table.steps.clear();

    table.play(NORTH, pick);
    table.play(SOUTH, table.playable(SOUTH)[0]);

    let cards = table.events(SOUTH).into_iter().filter_map(|event| event.card);
    let named: Vec<_> = cards.map(|card| &*rules.catalogue().cards[card as usize].name).collect();
    assert!(!table.steps.is_empty() && !named.contains(&pick), "{pick} is among {named:?}");
}

#[test]
fn seats_that_never_answer_still_get_their_decks() {
    let rules = ruleset();
    let mut table = Table::start(&rules, 8);

    (0..2 + 4).for_each(|_| table.time_out());

    assert_eq!((table.phase(), table.seen_in(NORTH, "banned")), ("main", vec!["ant", "bat"]));
    let seats = table.view(NORTH).seats;
    assert!(seats.iter().all(|seat| seat.hand_count + seat.deck_count == 4));
}
