use carom_log::command_id;
use uuid::Uuid;

use super::table::*;
use crate::limits::*;

#[test]
fn the_next_command_is_acked_and_logged_even_if_rejected() {
    let mut table = Table::duel();
    table.play(NORTH, "ember");
    table.act(NORTH, Play { entity: 9_999, ..Play::default() });
    table.act(NORTH, CommandAction::default());

    assert_eq!(
        got!(table, NORTH, Ack)[0].command_id,
        command_id(Uuid::from_u128(1), 0, 1).to_string()
    );
    assert_eq!(got!(table, NORTH, Planned).len(), 1);
    assert_eq!(
        table.rejections(NORTH),
        [(2, RejectionCode::NotPlayable), (3, RejectionCode::UnknownAction)]
    );
    assert_eq!(table.logged_commands(), 3);
}

#[test]
fn a_repeat_gets_its_answers_so_far_and_runs_once() {
    let mut table = Table::duel();
    table.play(NORTH, "ember");
    // Even a wild stamp does not matter on a repeat.
    let repeat = Command { client_timestamp: 0, ..table.sent[NORTH][0].clone() };
    table.wait_ms(100).send(NORTH, repeat.clone());
    assert_eq!(got!(table, NORTH, Planned).len(), 2);

    table.end_turn().send(NORTH, repeat);
    let acks = got!(table, NORTH, Ack);
    assert_eq!([&acks[1], &acks[3]], [&acks[0], &acks[0]]);
    assert_eq!(
        got!(table, NORTH, Resolved),
        [Resolved { sequence_id: 1, fizzled: false, revision: 1 }]
    );
    assert_eq!(table.order(), [(NORTH, 1)]);
}

#[test]
fn an_early_command_is_held_until_its_place_comes() {
    let mut table = Table::duel();
    let first = table.command(NORTH, table.card(NORTH, "ember"));
    table.play(NORTH, "ember");
    assert_eq!(got!(table, NORTH, Awaited), [Awaited { sequence_id: 1 }]);
    assert_eq!(table.logged_commands(), 0);

    table.send(NORTH, first);
    assert_eq!(table.end_turn().order(), [(NORTH, 1), (NORTH, 2)]);
}

#[test]
fn a_command_more_than_eight_early_is_not_held() {
    let mut table = Table::duel();
    let commands: Vec<Command> =
        (0..10).map(|_| table.command(NORTH, Cancel { sequence_id: 99 })).collect();
    for command in commands.into_iter().rev() {
        table.send(NORTH, command);
    }
    assert_eq!(table.logged_commands(), 9);
}

#[test]
fn an_early_command_does_not_outlive_its_socket() {
    let mut table = Table::duel();
    table.command(NORTH, EndTurn {});
    table.act(NORTH, Concede {});
    table.sent[NORTH].clear();

    table.join(NORTH, Hello { instance_id: 2, ..Hello::default() });
    table.play(NORTH, "ember");
    assert_eq!((table.logged_commands(), table.ending()), (1, None));
}

#[test]
fn a_used_sequence_id_with_another_action_closes_the_socket() {
    let mut table = Table::duel();
    table.play(NORTH, "ember");
    table.send(NORTH, Command { action: Some(Concede {}.into()), ..table.sent[NORTH][0].clone() });

    assert_eq!(table.refusals(NORTH), [(RefusalCode::SequenceConflict, 0)]);
    assert_eq!(table.byes(NORTH), [ByeReason::SequenceConflict]);
    assert_eq!((table.logged_commands(), table.ending()), (1, None));
}

#[test]
fn a_wild_stamp_is_refused_once_and_then_clamped() {
    for stamp in [EPOCH + 1_000 - 501, EPOCH + 1_000 + 501, i64::MIN, i64::MAX] {
        let mut table = Table::duel();
        let command = Command { client_timestamp: stamp, ..table.command(NORTH, EndTurn {}) };
        table.send(NORTH, command.clone());
        assert_eq!(table.refusals(NORTH), [(RefusalCode::ClockSkew, 500)]);
        assert_eq!(
            (got!(table, NORTH, Refused)[0].server_timestamp, table.logged_commands()),
            (table.now, 0)
        );

        table.send(NORTH, command);
        assert_eq!(got!(table, NORTH, Ack)[0].predicted_execution_time, table.now);
        assert_eq!(table.log[3].client_timestamp, Some(stamp));
    }
}

#[test]
fn an_oversized_command_is_refused_with_those_behind_it() {
    let mut table = Table::duel();
    table.act(NORTH, Answer { choice: 1, picks: vec![1; 600] });
    table.act(NORTH, Concede {});
    assert_eq!(table.refusals(NORTH), [(RefusalCode::TooLarge, MAX_COMMAND_BYTES)]);

    table.sent[NORTH].clear();
    table.play(NORTH, "ember");
    assert_eq!((table.logged_commands(), table.ending()), (1, None));
}

#[test]
fn a_flood_of_frames_is_refused_with_the_limit() {
    let mut table = Table::duel();
    for _ in 0..2 * FRAMES_PER_SECOND {
        table.send(NORTH, Pong { nonce: 0 });
    }
    table.act(NORTH, EndTurn {});
    assert_eq!(table.refusals(NORTH).last(), Some(&(RefusalCode::RateLimited, FRAMES_PER_SECOND)));
    assert_eq!(table.logged_commands(), 0);

    let resent = table.sent[NORTH][0].clone();
    table.wait_ms(200).send(NORTH, resent);
    assert_eq!(table.logged_commands(), 1);
}

#[test]
fn past_the_limit_of_a_turn_a_seat_can_still_end_it() {
    let mut table = Table::duel();
    for _ in 0..=MAX_COMMANDS_PER_WINDOW {
        table.act(NORTH, Cancel { sequence_id: 0 });
    }
    assert_eq!(table.refusals(NORTH), [(RefusalCode::TooManyCommands, MAX_COMMANDS_PER_WINDOW)]);

    table.sent[NORTH].pop();
    assert_eq!(table.end_turn().view(NORTH).turn, 2);
}

#[test]
fn a_seat_that_never_stops_sending_forfeits() {
    let mut table =
        Table::open(ruleset("both", "at_end"), |start| start.clocks.turn_ms = 0).seated([0, 0]);
    for sequence_id in 1..=MAX_COMMANDS_PER_MATCH {
        let command = Command {
            sequence_id,
            client_timestamp: table.now,
            turn: 1,
            window: 0,
            action: Some(EndTurn {}.into()),
        };
        table.wait_ms(11).send(NORTH, command);
    }
    assert_eq!(table.ending(), Some((Some(1), EndReason::Forfeited)));
}

#[test]
fn a_command_that_first_arrives_after_its_turn_is_rejected() {
    let mut table = Table::duel();
    let late = table.command(NORTH, table.card(NORTH, "ember"));
    table.wait_ms(16_000).send(NORTH, Command { client_timestamp: EPOCH + 17_000, ..late });

    assert_eq!(table.rejections(NORTH), [(1, RejectionCode::WrongTurn)]);
    assert_eq!(table.end_turn().order(), []);
}

#[test]
fn an_empty_frame_is_refused_and_the_match_goes_on() {
    let mut table = Table::duel();
    table.send(NORTH, ClientFrame::default());

    assert_eq!(table.refusals(NORTH), [(RefusalCode::UnexpectedFrame, 0)]);
    assert_eq!(table.end_turn().view(NORTH).turn, 2);
}
