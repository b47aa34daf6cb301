use std::sync::Arc;

use carom_compiler::Sources;
use carom_rules::Viewer;

use super::table::*;
use crate::{SocketId, replay_for};

fn edges() -> Table {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", include_str!("edges.toml").to_owned());
    let ruleset = Arc::new(carom_compiler::compile(&sources).unwrap());
    let table = Table::open(ruleset, |start| {
        (start.scenario, start.allow_spectators) = ("edges".into(), true);
    });
    table.seated([0, 0])
}

#[test]
fn two_triggers_that_feed_each_other_stop_at_the_limit_on_every_replay() {
    let mut table = edges();
    table.play(NORTH, "echo");
    table.end_turn();

    let results = table.results(NORTH);
    let stops = results[0].events.iter().filter(|event| event.kind() == EventKind::LimitReached);
    assert_eq!(stops.count(), 1);
    let replay = replay_for(table.ruleset.clone(), &table.log, Viewer::Seat(seat(NORTH))).unwrap();
    assert_eq!(replay.results, results);
    assert_eq!(table.end_turn().view(NORTH).turn, 3);
}

#[test]
fn a_seen_card_that_is_shuffled_back_and_drawn_again_has_a_new_id() {
    let mut table = edges();
    let wolves = |table: &Table| {
        [NORTH, SOUTH].map(|viewer| {
            let cards = &table.ruleset.catalogue().cards;
            let mut entities = table.view(viewer).entities.into_iter();
            entities.find(|entity| cards[entity.card() as usize].name == "wolf").map(|wolf| wolf.id)
        })
    };
    let before = wolves(&table);
    table.play(NORTH, "recall");
    assert_eq!(wolves(table.end_turn())[SOUTH], None);
    table.play(NORTH, "wolf");
    let after = wolves(table.end_turn());

    for viewer in [NORTH, SOUTH] {
        assert_ne!(before[viewer].unwrap(), after[viewer].unwrap());
    }
}

#[test]
fn a_player_who_watches_their_own_match_gets_a_strangers_view_and_keeps_the_seat() {
    let mut table = edges();
    let watch = Hello { watch: true, ..Hello::default() };
    let snapshots = [NORTH, 2].map(|viewer| {
        let socket = SocketId(1_000 + viewer as u64);
        table.referee.handle_join(socket, player(viewer), Level::NEWEST, &watch, table.now);
        let mut snapshot = None;
        while let Some(output) = table.referee.poll_output() {
            match output {
                crate::Output::Send { frame, .. } => {
                    if let Some(Got::Snapshot(sent)) = frame.decode().kind {
                        snapshot = Some(sent);
                    }
                }
                other => assert!(!matches!(other, crate::Output::Close { .. }), "{other:?}"),
            }
        }
        snapshot.unwrap()
    });

    assert_eq!(snapshots[0], snapshots[1]);
    assert!(snapshots[0].seat.is_none() && snapshots[0].options.is_none());
}
