//! The server's passing for a seat that has asked for it.

use carom_log::payload::{OnLeave, Start};
use carom_rules::Viewer;

use super::{slow::make_slow, table::*};
use crate::replay_for;

/// North is in its main phase, in a game where nobody holds a reply unless `with_replies`.
fn in_main(with_replies: bool) -> Table {
    let mut text = include_str!("windows.toml").to_owned();
    if !with_replies {
        text = text.replace("bolt = 4\nparry = 2", "bolt = 6");
    }
    let mut table = Table::open(compile(text), |start| make_slow(start, 7_200_000)).seated([0, 0]);
    table.end_turn();
    table
}

fn leave_pass(table: &mut Table, kind: StandingPassKind) {
    table.act(SOUTH, StandingPass { kind: kind.into() });
    assert_eq!(table.options(SOUTH).standing_pass(), kind);
}

fn awaits_response_to_a_bolt(table: &mut Table) -> bool {
    table.play(NORTH, "bolt");
    table.wait_ms(500).view(NORTH).window.unwrap().response
}

#[test]
fn a_seat_is_passed_for_only_in_the_windows_that_its_kind_of_pass_covers() {
    use StandingPassKind::*;
    for (kind, with_replies, is_awaited) in [
        (Unspecified, false, true),
        (WhenIdle, false, false),
        (WhenIdle, true, true),
        (AllResponses, true, false),
    ] {
        let mut table = in_main(with_replies);
        leave_pass(&mut table, kind);
        assert_eq!(awaits_response_to_a_bolt(&mut table), is_awaited, "{kind:?}, {with_replies}");
    }
}

#[test]
fn a_standing_pass_outlasts_a_load_takes_no_sequence_id_and_can_be_taken_back() {
    let mut table = in_main(true);
    leave_pass(&mut table, StandingPassKind::AllResponses);
    table.wake_at(table.now + 60_000).join(NORTH, Hello::default());
    assert!(!awaits_response_to_a_bolt(&mut table));
    assert!(table.steps().iter().all(|step| step.at_fault.is_empty()));

    table.join(SOUTH, Hello::default());
    assert_eq!(got!(table, SOUTH, Snapshot)[0].next_sequence_id, 3);
    leave_pass(&mut table, StandingPassKind::Unspecified);
    assert!(awaits_response_to_a_bolt(&mut table));
    let replay = replay_for(table.ruleset.clone(), &table.log, Viewer::Seat(seat(NORTH))).unwrap();
    assert!(replay.results.ends_with(&table.results(NORTH)));
}

#[test]
fn a_standing_pass_covers_the_open_window_whichever_it_names_but_no_window_for_plays() {
    let mut table = in_main(true);
    let late = table.command(SOUTH, StandingPass { kind: StandingPassKind::AllResponses.into() });
    assert!(awaits_response_to_a_bolt(&mut table));
    table.send(SOUTH, Command { client_timestamp: table.now, ..late });
    assert!(!table.wait_ms(500).view(NORTH).window.unwrap().response);

    table.act(NORTH, EndTurn {});
    table.wait_ms(500).act(NORTH, EndTurn {});
    assert!(table.wait_ms(500).options(SOUTH).can_end_turn, "south has a go in the rotation");
}

#[test]
fn a_standing_pass_is_rejected_in_a_game_with_no_phases_and_if_its_kind_is_unknown() {
    let (mut plain, mut phased) = (Table::duel(), in_main(true));
    plain.act(SOUTH, StandingPass { kind: 1 });
    phased.act(SOUTH, StandingPass { kind: 9 });
    assert_eq!(plain.rejections(SOUTH), [(1, RejectionCode::NotAllowed)]);
    assert_eq!(phased.rejections(SOUTH), [(2, RejectionCode::UnknownAction)]);

    let first = |start: &mut Start| (start.engine_version, start.limits) = (1, None);
    let mut old = Table::open(ruleset("both", "at_end"), first).seated([0, 0]);
    old.act(SOUTH, StandingPass { kind: 1 });
    assert_eq!(old.rejections(SOUTH), [(1, RejectionCode::UnknownAction)], "as in release 0.1.0");
}

#[test]
fn a_bot_that_takes_a_seat_is_not_bound_by_its_standing_pass() {
    let to_bot = |start: &mut Start| start.set_on_leave(OnLeave::Bot);
    let mut table = Table::of_seats(3, to_bot).seated([0; 3]);
    leave_pass(&mut table, StandingPassKind::AllResponses);
    table.act(SOUTH, Concede {});
    table.take_over(0);

    let prompt = table.referee.bot_prompt(seat(SOUTH)).unwrap();
    assert_eq!(prompt.known.options().standing_pass(), StandingPassKind::Unspecified);
}
