//! Timing and ordering the windows of a game with phases.

use std::sync::Arc;

use carom_log::payload::{Cause, Start};
use carom_rules::{Ruleset, Viewer};

use super::table::*;
use crate::{limits::*, replay_for, start_limits};

/// The main phase follows itself.
const ENDLESS_MAIN: (&str, &str) =
    ("[phases.main]\n", "[phases.main]\nnext = 'main'\nif = 'turn > 0'\n");

fn game(edits: &[(&str, &str)]) -> Arc<Ruleset> {
    let edit = |text: String, &(old, new): &(&str, &str)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    };
    compile(edits.iter().fold(include_str!("windows.toml").into(), edit))
}

/// Both are ready, in the secret window of north's turn.
fn in_plan(change: impl FnOnce(&mut Start)) -> Table {
    Table::open(game(&[]), change).seated([0, 0])
}

fn in_main(change: impl FnOnce(&mut Start)) -> Table {
    let mut table = in_plan(change);
    table.end_turn();
    table
}

fn window(table: &Table) -> Window {
    table.view(NORTH).window.unwrap()
}

fn clock_ms(table: &Table) -> i64 {
    let status = table.status(NORTH);
    status.deadline - status.clock_starts
}

fn reserves_ms(table: &Table) -> Vec<u32> {
    table.status(NORTH).seats.iter().map(|seat| seat.reserve_ms).collect()
}

/// North passes whenever it is awaited, and each of south's clocks runs out. Gives how many did.
fn south_sleeps(table: &mut Table, until: impl Fn(&Table) -> bool) -> usize {
    let before = table.steps().len();
    while table.ending().is_none() && !until(table) {
        if table.options(NORTH).can_end_turn {
            table.act(NORTH, EndTurn {});
        } else {
            table.wait_until(table.status(NORTH).deadline + 121);
        }
    }
    table.steps()[before..].iter().filter(|step| step.at_fault == [1]).count()
}

#[test]
fn each_window_has_its_own_share_of_the_clock_and_a_choice_has_a_whole_one() {
    let mut table = in_plan(|start| start.clocks.turn_ms = 8_000);
    assert_eq!(clock_ms(&table), 16_000);
    assert_eq!(clock_ms(table.end_turn()), 8_000);
    table.wait_ms(5_000).play(NORTH, "bolt");
    assert_eq!((window(&table).response, clock_ms(&table)), (true, 2_000));
    table.act(SOUTH, EndTurn {});
    assert_eq!((window(&table).response, clock_ms(&table)), (false, 8_000));
    table.act(NORTH, EndTurn {});
    assert_eq!((window(&table).policy(), clock_ms(&table)), (Policy::Rotation, 4_000));

    table.take_over(0);
    table.join(NORTH, Hello::default());
    assert_eq!(clock_ms(&table), 4_000);
    table.play(NORTH, "ponder");
    assert_eq!((table.options(NORTH).choice.is_some(), clock_ms(&table)), (true, 8_000));
}

#[test]
fn a_late_pass_is_rejected_and_the_next_window_stays_open_even_behind_a_long_step() {
    for job_ms in [0, 300] {
        let mut table = in_main(|_| {});
        table.jobs_take_ms(job_ms);
        let (main, late) = (window(&table), table.command(NORTH, EndTurn {}));
        table.wait_until(table.status(NORTH).deadline + 130);
        table.send(NORTH, Command { client_timestamp: table.now, ..late });

        assert_eq!(table.wait_ms(1_000).rejections(NORTH), [(2, RejectionCode::WrongWindow)]);
        assert_eq!(window(&table).id, main.id + 1);
        assert!(table.options(NORTH).can_end_turn, "north opens the rotation");
        table.take_over(0);
    }
}

#[test]
fn a_repeat_of_a_pass_is_answered_again_and_one_for_another_window_is_a_conflict() {
    let mut table = in_main(|_| {});
    table.act(NORTH, EndTurn {});
    let (pass, open) = (table.sent[NORTH][1].clone(), window(&table).id);
    table.send(NORTH, pass.clone());
    assert_eq!((window(&table).id, table.refusals(NORTH)), (open, vec![]));

    table.send(NORTH, Command { window: open, ..pass });
    assert_eq!(table.byes(NORTH), [ByeReason::SequenceConflict]);
}

#[test]
fn a_command_waits_only_for_the_links_of_its_windows_seats() {
    let mut table = Table::open(game(&[]), |_| {}).seated([20, 200]);
    let wait_ms = |table: &mut Table| {
        let sent_at = table.now;
        table.act(NORTH, EndTurn {});
        got!(table.wait_ms(300), NORTH, Ack).last().unwrap().predicted_execution_time - sent_at
    };
    assert_eq!(wait_ms(&mut table), 100);
    table.act(SOUTH, EndTurn {});
    assert_eq!(wait_ms(table.wait_ms(500)), 10);

    // The link has become faster, and the same turn's next window knows it.
    table.one_way_ms[NORTH] = 2;
    table.join(NORTH, Hello::default());
    assert_eq!(wait_ms(table.wait_ms(1_000)), 2);
    assert_eq!(table.view(NORTH).turn, 1);
}

#[test]
fn only_a_secret_window_holds_its_plays_back() {
    let mut table = in_plan(|_| {});
    table.play(SOUTH, "ember");
    assert_eq!((table.wait_ms(500).steps().len(), table.options(SOUTH).plan.len()), (0, 1));
    table.end_turn().play(NORTH, "ember");
    assert_eq!(table.steps().last().unwrap().cause(), Cause::Due);
}

#[test]
fn a_play_that_stops_the_clock_pays_for_its_reserve_once() {
    let mut table = in_main(|start| start.clocks.reserve_ms = 10_000);
    table.wait_until(table.status(NORTH).deadline + 4_000).play(NORTH, "bolt");
    assert_eq!(reserves_ms(&table), [6_000, 10_000]);

    table.act(SOUTH, EndTurn {});
    table.wait_until(table.status(NORTH).deadline + 1_000).play(NORTH, "ponder");
    assert_eq!(reserves_ms(&table), [5_000, 10_000]);

    let choice = table.options(NORTH).choice.unwrap().id;
    table.act(NORTH, Answer { choice, picks: vec![0] });
    table.wait_until(table.status(NORTH).deadline + 500).play(NORTH, "ember");
    table.wait_ms(1_500).act(NORTH, EndTurn {});
    assert_eq!(reserves_ms(&table), [3_000, 10_000]);
}

#[test]
fn timeouts_count_once_a_turn_and_any_accepted_command_clears_them() {
    let mut table = in_plan(|_| {});
    assert_eq!(south_sleeps(&mut table, |_| false), 6);
    assert_eq!(
        (table.ending(), table.view(NORTH).turn),
        (Some((Some(0), EndReason::Forfeited)), 3)
    );

    let mut table = in_plan(|_| {});
    south_sleeps(&mut table, |table| table.view(NORTH).turn == 3);
    table.play(SOUTH, "ember");
    south_sleeps(&mut table, |_| false);
    assert_eq!(
        (table.ending(), table.view(NORTH).turn),
        (Some((Some(0), EndReason::Forfeited)), 5)
    );
}

#[test]
fn an_absent_seat_forfeits_within_one_long_turn_and_short_windows_count_for_less() {
    for (clock, windows) in [("3", 10), ("0.25", 37)] {
        let main = format!("[phases.main]\nwho = 'opponent'\nclock = {clock}\n");
        let rules = game(&[ENDLESS_MAIN, ("[phases.main]\n", &main)]);
        let mut table = Table::open(rules, |_| {}).seated([0, 0]);

        assert_eq!(south_sleeps(&mut table, |_| false), windows);
        assert_eq!(table.ending(), Some((Some(0), EndReason::Forfeited)));
        assert_eq!(table.view(NORTH).turn, 1);
    }
}

#[test]
fn passes_never_use_up_a_seats_commands_but_rejected_ones_do() {
    let mut table = Table::open(game(&[ENDLESS_MAIN]), |start| {
        start.limits.as_mut().unwrap().max_commands_per_match = 3;
    })
    .seated([0, 0]);
    table.end_turn();
    let first = table.command(NORTH, EndTurn {});
    let mut pass = |number: u32, window: u32| {
        let (sequence_id, client_timestamp) = (first.sequence_id + number, table.wait_ms(20).now);
        table.send(NORTH, Command { sequence_id, client_timestamp, window, ..first.clone() });
        (table.ending(), table.log.len())
    };
    (0..899).for_each(|number| _ = pass(number, first.window + number));
    assert_eq!(pass(899, first.window + 899), (None, 6 + 2 * 900));

    assert_eq!([pass(900, 1).0, pass(901, 1).0], [None; 2]);
    assert_eq!(pass(902, 1).0, Some((Some(1), EndReason::Forfeited)));
}

#[test]
fn the_limit_of_commands_is_for_each_window_and_grows_with_the_rulesets_plays() {
    let mut table = in_main(|start| start.limits.as_mut().unwrap().max_commands_per_window = 2);
    table.play(NORTH, "ember");
    table.play(NORTH, "bolt");
    table.act(SOUTH, EndTurn {});
    for _ in 0..3 {
        table.play(NORTH, "ember");
    }
    assert_eq!(
        (table.order().len(), table.refusals(NORTH)),
        (4, vec![(RefusalCode::TooManyCommands, 2)])
    );

    let limits = |rules: Arc<Ruleset>| {
        let limits = start_limits(
            2,
            &rules,
            carom_log::payload::Pace::Live,
            &carom_log::payload::Clocks::STANDARD,
        )
        .unwrap();
        (limits.max_commands_per_window, limits.max_commands_per_match)
    };
    assert_eq!(limits(game(&[])), (128, 8_192));
    assert_eq!(limits(game(&[("[turns]", "[turns]\nmax_plays = 200")])), (800, 16_384));
}

#[test]
fn a_bot_that_is_late_makes_every_play_that_it_owes() {
    let owing =
        "[phases.main]\nmust_play = true\nplays = 2\ndefault = 'first_play'\ncards = 'spell'\n";
    let rules = game(&[("[phases.main]\n", owing)]);
    let mut table = Table::open(rules, |start| {
        (start.seats[NORTH].player_id, start.seats[NORTH].bot) = (Vec::new(), "random".into());
    });
    table.join(SOUTH, Hello::default());
    table.act(SOUTH, EndTurn {});
    let plan_ends = table.status(SOUTH).deadline;
    table.wait_until(plan_ends - STALL_MS);
    for _ in 0..3 {
        if table.view(SOUTH).window.unwrap().policy() == Policy::One {
            table.wait_until(table.status(SOUTH).deadline - STALL_MS);
        }
    }

    let events = table.results(SOUTH).into_iter().flat_map(|result| result.events);
    assert_eq!(events.filter(|event| event.kind() == EventKind::Played).count(), 2);
    assert!(table.steps().iter().all(|step| step.at_fault.is_empty()));
}

#[test]
fn only_a_game_that_needs_level_2_carries_the_extended_hash() {
    let mut table = in_main(|_| {});
    table.play(NORTH, "bolt");
    let hash = Some(table.view(SOUTH).extended_hash());
    assert_eq!(table.results(SOUTH).last().unwrap().extended_hash, hash);
    let replay = replay_for(table.ruleset.clone(), &table.log, Viewer::Seat(seat(SOUTH)));
    assert_eq!(replay.unwrap().results, table.results(SOUTH));
    table.take_over(0);
    table.join(SOUTH, Hello::default());
    assert_eq!(got!(table, SOUTH, Snapshot)[0].extended_hash, hash);

    let mut plain = Table::duel();
    assert_eq!(plain.end_turn().results(SOUTH)[0].extended_hash, None);
    assert_eq!(got!(plain, SOUTH, Snapshot)[0].extended_hash, None);
}

#[test]
fn a_client_of_the_first_level_can_neither_play_nor_watch_and_has_not_arrived() {
    let mut table = Table::open(game(&[]), |start| start.allow_spectators = true);
    table.join(NORTH, Hello::default());
    table.level = Level::FIRST;
    for client in [SOUTH, 2] {
        table.join(client, Hello::default());
        assert_eq!(
            (table.byes(client), table.inbox[client].len()),
            (vec![ByeReason::UpdateRequired], 1)
        );
    }
    assert_eq!(table.at_ms(30_000).ending(), Some((None, EndReason::NoShow)));
}
