//! Two games with published counts, walked through the options that a client would get.

#[path = "frames/folder.rs"]
mod folder;

use std::{collections::BTreeMap, thread};

use carom_protocol as wire;
use carom_rules::{ENGINE_VERSION, Ruleset, Setup, Viewer, first_play, turn_flow::TurnFlow};

fn start(rules: &Ruleset) -> TurnFlow {
    let decks = vec![wire::Deck::default(); 2];
    let setup = Setup { engine_version: ENGINE_VERSION, seed: [0; 32], decks, ..Setup::default() };
    TurnFlow::start(rules, &setup).unwrap()
}

/// The match after each command that its options allow, a pass included.
fn successors(rules: &Ruleset, flow: &TurnFlow) -> Vec<TurnFlow> {
    let mut successors = Vec::new();
    for seat in flow.awaiting().seats() {
        let options = flow.options(rules, seat);
        let mut actions: Vec<wire::CommandAction> = Vec::new();
        if !options.must_play {
            actions.push(wire::EndTurn {}.into());
        }
        for option in options.plays.iter().filter(|option| option.why_not == 0) {
            let play = first_play(rules.catalogue(), option);
            actions.extend(option.cells.iter().map(|&cell| wire::Play { cell, ..play }.into()));
        }
        for action in actions {
            let mut next = flow.clone();
            next.admit_untimed(rules, seat, &action).unwrap();
            while let Some(request) = next.due_step_untimed(rules) {
                next.run(rules, &request).unwrap();
            }
            successors.push(next);
        }
    }
    successors
}

/// How many games from here seat 0 wins, seat 1 wins, and are drawn.
fn results(rules: &Ruleset, flow: &TurnFlow) -> [u32; 3] {
    match flow.state().outcome() {
        Some(outcome) => [Some(0), Some(1), None].map(|it| u32::from(it == outcome.winner)),
        None => total(successors(rules, flow).iter().map(|next| results(rules, next))),
    }
}

fn total(results: impl Iterator<Item = [u32; 3]>) -> [u32; 3] {
    results.fold([0; 3], |a, b| [a[0] + b[0], a[1] + b[1], a[2] + b[2]])
}

#[test]
fn noughts_and_crosses_has_255_168_games() {
    let rules = &folder::compiled(&folder::sources("noughts_and_crosses"));
    let openings = successors(rules, &start(rules));

    let found = thread::scope(|scope| {
        let walks: Vec<_> =
            openings.iter().map(|it| scope.spawn(move || results(rules, it))).collect();
        total(walks.into_iter().map(|walk| walk.join().unwrap()))
    });

    assert_eq!(found, [131_184, 77_904, 46_080]);
}

/// Each occupied cell with its owner, in order.
fn position(rules: &Ruleset, flow: &TurnFlow) -> Vec<(u32, u32)> {
    let entities = flow.state().view(rules, Viewer::Spectator).entities;
    let discs = entities.iter().filter(|entity| entity.cell != 0);
    let mut position: Vec<_> = discs.map(|disc| (disc.cell, disc.owner)).collect();
    position.sort_unstable();
    position
}

#[test]
fn four_in_a_row_has_the_known_positions_after_each_of_six_moves() {
    let rules = &folder::compiled(&folder::sources("four_in_a_row"));
    let mut positions = BTreeMap::from([(Vec::new(), start(rules))]);

    let counts = [(); 6].map(|()| {
        let next = positions.values().flat_map(|flow| successors(rules, flow));
        positions = next.map(|flow| (position(rules, &flow), flow)).collect();
        positions.len()
    });

    assert_eq!(counts, [7, 49, 238, 1_120, 4_263, 16_422]);
}
