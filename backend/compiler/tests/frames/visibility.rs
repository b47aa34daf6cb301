//! What each seat sees of zones, locations and memories, and so what it may play.

use std::collections::BTreeSet;

use carom_protocol as wire;

use super::{
    folder,
    table::{NORTH, SOUTH, Table, with_scenario},
};

#[test]
fn only_the_tops_of_zones_are_seen_and_played() {
    let keys = "seat_0 = { deck = ['bear', 'tax'], discards = ['tax', 'pawn'], sleeve = ['spark'] }
        seat_1 = { deck = ['wild'], discards = ['quake'], sleeve = ['volley'], exile = ['tax'] }
        nobody = { pile = ['drifter', 'midwife', 'tax'] }";
    let rules = with_scenario("zones", keys);
    let mut table = Table::start(&rules, 0);

    let seen = ["deck", "discard", "sleeve", "pile"].map(|zone| table.seen_in(SOUTH, zone));
    assert_eq!(seen, [vec!["wild"], vec!["pawn", "quake"], vec!["volley"], vec!["drifter"]]);
    assert_eq!(table.playable(NORTH), ["bear", "drifter", "pawn", "spark"]);

    table.play(NORTH, "drifter");
    assert_eq!(table.seen_in(SOUTH, "pile"), ["midwife"]);
    let pile = rules.catalogue().zones.iter().position(|zone| zone.name == "pile").unwrap();
    assert_eq!(table.view(SOUTH).zone_counts[pile], 2);
}

#[test]
fn a_match_starts_with_each_seats_own_part_of_a_zone() {
    let rules = folder::compiled(&folder::sources("zones"));
    let table = Table::start(&rules, 0);

    assert_eq!(table.seen_in(NORTH, "exile"), ["ruby"; 4]);
    assert_eq!(table.seen_in(NORTH, "market"), ["pawn", "ruby", "ruby"]);
    assert_eq!(table.seen_in(NORTH, "board"), ["shrine"]);
}

#[test]
fn a_card_that_is_played_face_down_to_a_zone_is_known_only_to_its_owner() {
    let rules = with_scenario("zones", "seat_0.hand = ['plot']");
    let mut table = Table::start(&rules, 0);

    table.play(NORTH, "plot");

    assert_eq!([NORTH, SOUTH].map(|seat| table.seen_in(seat, "relics")), [["plot"], ["?"]]);
    assert!(table.events(SOUTH).iter().all(|event| event.card.is_none()));
}

#[test]
fn a_face_down_location_is_hidden_from_all() {
    let rules = with_scenario("lanes", "seat_0.hand = ['explore']");
    let mut table = Table::start(&rules, 0);
    let sees_cave =
        |table: &Table| [NORTH, SOUTH].map(|it| table.seen_in(it, "lane").contains(&"cave"));
    let hidden_lanes = |table: &Table| -> Vec<_> {
        table.view(SOUTH).entities.iter().filter(|it| it.face_down).map(|it| it.lane).collect()
    };
    assert_eq!(sees_cave(&table), [false; 2]);
    // The fourth lane shows no card either, because it has none.
    assert_eq!(hidden_lanes(&table), [2]);

    table.play(NORTH, "explore");

    assert_eq!(sees_cave(&table), [true; 2]);
    assert!(hidden_lanes(&table).is_empty());
}

#[test]
fn shuffled_locations_come_in_every_order_and_never_twice() {
    let rules = folder::compiled(&folder::sources("locations"));
    let deals: BTreeSet<Vec<_>> = (0..300)
        .map(|seed| {
            let table = Table::start(&rules, seed);
            let mut lanes = table.view(NORTH).entities;
            lanes.retain(|entity| entity.zone() == wire::Zone::Lane);
            lanes.sort_by_key(|entity| entity.lane);
            lanes.iter().map(|entity| table.name(entity)).collect()
        })
        .collect();

    assert_eq!(deals.len(), 4 * 3 * 2);
    assert!(deals.iter().all(|deal| BTreeSet::from_iter(deal).len() == 3));
}

#[test]
fn a_vault_closes_its_lane_in_the_options() {
    let rules = folder::compiled(&folder::sources("locations"));
    let mut tables = (0..20).map(|seed| Table::start(&rules, seed));
    let mut table = tables.find(|it| it.seen_in(NORTH, "lane").contains(&"vault")).unwrap();
    let entities = table.view(NORTH).entities;
    let vault = entities.iter().find(|entity| table.name(entity) == "vault").unwrap().lane;

    table.time_out();
    assert_eq!(table.open_options(SOUTH)[0].lanes, [1, 2, 3]);
    table.time_out();

    let lanes = &table.open_options(SOUTH)[0].lanes;
    assert!(lanes.len() == 2 && !lanes.contains(&vault));
}

#[test]
fn a_memory_is_shown_to_whoever_sees_its_card() {
    let rules = with_scenario("words", "seat_0 = { board = ['battery'], hand = ['recall'] }");
    let mut table = Table::start(&rules, 0);
    let numbers = |table: &Table, seat| -> Vec<_> {
        let entities = table.view(seat).entities.into_iter();
        entities.flat_map(|entity| entity.memories).map(|memory| memory.number).collect()
    };

    table.play(NORTH, "battery");
    table.play(NORTH, "battery");
    assert_eq!(numbers(&table, SOUTH), [4, 6]);

    table.play(NORTH, "recall");
    assert_eq!([numbers(&table, NORTH), numbers(&table, SOUTH)], [vec![6], vec![]]);
}
