//! A game with phases: what a forger might write of its windows, and how its story is told.

use carom_log::payload::{Cause, Command, Limits, Start, Step};
use carom_protocol::{self as wire, EndTurn, RejectionCode};

use super::{
    forgery::{assert_fails, ended},
    table::{Played, SECRET, Table, under, windows_with},
};
use crate::replay_all_seeing;

/// In seat 0's main phase, which is window 2.
fn in_main() -> Table {
    let mut table = Table::new(windows_with(&[]), 1);
    table.end_turn();
    table
}

/// An honest log, and the number of its last entry.
fn honest(table: &Table) -> (Played, i64) {
    let played = table.played();
    assert_eq!(played.verify().map(drop), Ok(()));
    let last = played.record.summary.head.seq;
    (played, last)
}

#[test]
fn a_clock_that_is_shorter_than_its_windows_share_is_named() {
    let (mut plan, mut response) = (Table::new(windows_with(&[]), 1), in_main());
    plan.play(0, "ember");
    response.play(0, "bolt").send(1, 0, wire::Cancel { sequence_id: 9 });
    for table in [plan, response] {
        let (mut played, last) = honest(&table);
        played.edit(last, |command: &mut Command| command.deadline -= 1);
        assert_fails(&mut played, last, "the deadline is 1 ms earlier");
    }
}

#[test]
fn a_late_pass_that_is_logged_as_accepted_is_named() {
    let mut table = in_main();
    table.wait_ms(5_200).send_for_window((1, 2), 0, 0, EndTurn {});
    let (mut played, last) = honest(&table);
    let why = played.story().commands.pop().unwrap().why.join(" ");
    assert!(why.contains("ms after window 2, for which it was meant, had closed"), "{why}");

    played.edit(last, |command: &mut Command| {
        assert_eq!(command.rejection(), RejectionCode::WrongWindow);
        command.rejection = 0;
    });
    assert_fails(&mut played, last, "WRONG_WINDOW");
}

#[test]
fn allowances_may_change_between_windows_and_count_only_for_a_windows_seats() {
    let (mut played, last) = honest(in_main().wait_ms(500).play(0, "ember").play(0, "ember"));
    let (first, second) = (last - 3, last - 1);
    let mut changed = played.clone();
    changed.edit(second, |command: &mut Command| command.allowances_ms[1] = 7);
    assert_fails(&mut changed, second, "the first command fixed");

    for seq in [first, second] {
        played.edit(seq, |command: &mut Command| command.allowances_ms[1] = 7);
    }
    assert!(played.rewritten_with(SECRET).verify().is_ok());
    // Seat 1's link is now the slower one, and seat 0 is still made to wait for it.
    played.edit(first, |command: &mut Command| command.allowances_ms = vec![7, 120]);
    assert_fails(&mut played, first, "predicted_execution_time is ");
}

#[test]
fn a_secret_play_that_ran_before_its_window_closed_is_named() {
    let (mut played, last) = honest(Table::new(windows_with(&[]), 1).play(0, "ember").wait_ms(500));
    let head = played.record.summary.head;
    let mut journal = carom_log::Journal::after(played.record.summary.match_id, head);
    let commands = vec![carom_log::payload::CommandRef { seat: 0, sequence_id: 1 }];
    let step = Step { cause: Cause::Due.into(), commands, ..Step::default() };
    journal.step(played.entry(last).server_timestamp + 500, &step);
    played.record.entries.extend(journal.take().unwrap().entries);
    let flaw = played.rewritten_with(SECRET).verify().unwrap_err().flaw;
    let crate::Flaw::Replay(carom_referee::Fault::StateHash { replayed, .. }) = flaw else {
        panic!("{flaw}")
    };
    played.edit(last + 1, |step: &mut Step| step.state_hash = replayed);
    assert_fails(&mut played, last + 1, "planned in secret");
}

#[test]
fn many_timeouts_in_one_turn_are_no_ground_for_a_forfeit() {
    let mut table = Table::new(windows_with(&[]), 1);
    table.send(0, 0, EndTurn {}).wait_ms(9_200);
    for _ in 0..3 {
        table.play(0, "bolt").wait_ms(2_000);
    }
    let (played, last) = honest(table.play(0, "bolt"));
    assert_eq!(played.story().steps.iter().filter(|step| step.at_fault == [1]).count(), 4);
    assert_fails(&mut ended(played, Cause::Forfeit, &[1]), last + 1, "not timed out often enough");
}

#[test]
fn a_forfeit_is_held_to_the_start_entrys_windows_and_passes_are_not_too_many_commands() {
    let rules = windows_with(&[]);
    let with = |change: fn(&mut Limits)| {
        Table::with_start(rules.clone(), 1, |start| change(start.limits.as_mut().unwrap()))
    };
    let mut table = with(|limits| limits.window_timeouts_to_forfeit = 1);
    let (mut played, last) = honest(table.send(0, 0, EndTurn {}).wait_ms(9_200));
    assert_eq!(played.record.summary.outcome.unwrap().reason(), wire::EndReason::Forfeited);
    played.edit(1, |start: &mut Start| under(2, &rules)(start));
    assert_fails(&mut played, last - 1, "not timed out often enough");

    let mut table = with(|limits| limits.max_commands_per_match = 2);
    let (played, last) = honest(table.end_turn().send(0, 0, EndTurn {}).send(0, 0, EndTurn {}));
    assert_fails(&mut ended(played, Cause::Forfeit, &[0]), last + 1, "not timed out often enough");
}

#[test]
fn a_story_tells_of_phases_the_stack_and_a_chosen_number() {
    let mut table = in_main();
    table.play(0, "bolt").play(1, "parry").send(0, 0, EndTurn {}).wait_ms(100);
    table.play(0, "ponder").send(0, 0, wire::Answer { choice: 1, picks: vec![1] });
    let played = table.send(0, 0, EndTurn {}).played();
    let story = played.story();

    let commands = story.commands.iter().map(|command| command.text.clone());
    let steps = story.steps.iter().map(|step| step.text.clone());
    let events = story.steps.iter().flat_map(|step| &step.events).map(|event| event.text.clone());
    let told = commands.chain(steps).chain(events).collect::<Vec<_>>().join("\n").to_lowercase();
    for words in [
        "passes",
        "picks 2 for \"how_much\"",
        "window 1 (plan, turn 1) is complete",
        "window 4 (responses, turn 1) is complete",
        "the phase main starts",
        "seat 0 puts bolt #",
        "is countered by parry #",
    ] {
        assert!(told.contains(words), "no {words:?} in:\n{told}");
    }

    let replay = replay_all_seeing(&played.record, &Ok(played.rules.clone())).unwrap();
    let mut view = replay.view.unwrap();
    for result in replay.results {
        view.apply(&result.delta.unwrap()).unwrap();
        assert_eq!(result.extended_hash, Some(view.extended_hash()));
    }
}

#[test]
fn stories_of_the_shipped_games_name_their_cells_zones_places_and_events() {
    for (game, phrases) in [
        ("tactics", &["uses move of ", " moves to cell ["][..]),
        (
            "bazaar",
            &[" moves to the market", "purchase is raised by ", "the deck of seat 1 is shuffled"],
        ),
        ("carrom", &["plays Striker at (", " moves to the won"]),
    ] {
        let rules = carom_compiler::shipped_ruleset(game).unwrap().into();
        let unhurried = |start: &mut Start| start.clocks.turn_ms = 0;
        let story = Table::with_start(rules, 3, unhurried).play_out(3).story();
        let events = story.steps.iter().flat_map(|step| &step.events).map(|event| &event.text);
        let told: Vec<_> = story.commands.iter().map(|it| &it.text).chain(events).collect();

        for phrase in phrases {
            assert!(told.iter().any(|text| text.contains(phrase)), "{game} lacks {phrase:?}");
        }
        let unnamed = told.iter().find(|text| text.contains('?') || text.contains("#0"));
        assert_eq!(unnamed, None, "{game}");
    }
}
