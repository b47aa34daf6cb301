use carom_log::payload::Cause;

use super::table::*;

fn answer(table: &mut Table, seat: usize) {
    let choice = table.options(seat).choice.expect("a choice is open");
    table.act(seat, Answer { choice: choice.id, picks: vec![0] });
}

#[test]
fn a_plan_is_secret_until_both_have_ended_and_can_be_cancelled() {
    let mut table = Table::duel();
    let heard = table.inbox[SOUTH].len();
    let (_, dropped) = table.play(NORTH, "ember");
    let kept = table.play(NORTH, "ember");
    table.act(NORTH, Cancel { sequence_id: dropped });
    table.act(NORTH, Cancel { sequence_id: dropped });

    assert_eq!(table.inbox[SOUTH].len(), heard);
    assert_eq!(
        table.options(NORTH).plan.iter().map(|planned| planned.sequence_id).collect::<Vec<_>>(),
        [kept.1]
    );
    assert_eq!(table.rejections(NORTH), [(4, RejectionCode::NothingToCancel)]);
    assert_eq!(table.end_turn().order(), [kept]);
}

#[test]
fn nothing_is_played_or_cancelled_after_ending_the_turn() {
    let mut table = Table::duel();
    table.act(NORTH, Play { end_turn: true, ..table.card(NORTH, "ember") });
    table.play(NORTH, "ponder");
    table.act(NORTH, Cancel { sequence_id: 1 });

    assert_eq!(
        table.rejections(NORTH),
        [(2, RejectionCode::TurnEnded), (3, RejectionCode::TurnEnded)]
    );
    assert!(table.status(SOUTH).seats[NORTH].turn_ended);
    assert!(!table.options(NORTH).can_end_turn && table.options(NORTH).plays.is_empty());
}

#[test]
fn a_play_runs_when_due_once_the_slower_link_has_had_its_chance() {
    let mut table = Table::open(ruleset("both", "when_due"), |_| {}).seated([0, 200]);
    table.play(NORTH, "ember");
    table.act(NORTH, Cancel { sequence_id: 1 });

    assert_eq!(table.wait_ms(100).results(NORTH).len(), 0);
    assert_eq!(table.wait_ms(1).results(NORTH).len(), 1);
    assert_eq!(table.rejections(NORTH), [(2, RejectionCode::NothingToCancel)]);
}

#[test]
fn nothing_waits_for_a_seat_that_has_ended_its_turn() {
    let mut table = Table::open(ruleset("both", "when_due"), |_| {}).seated([0, 200]);
    table.act(SOUTH, EndTurn {});
    table.wait_ms(100).play(NORTH, "ember");

    assert_eq!(table.results(NORTH).len(), 1);
}

#[test]
fn in_alternate_turns_only_one_seat_acts_and_nothing_waits() {
    for (resolve, results_before_the_end) in [("when_due", 1), ("at_end", 0)] {
        let mut table = Table::open(ruleset("alternate", resolve), |_| {}).seated([200, 200]);
        let first = table.view(NORTH).seats.iter().position(|seat| seat.acts).unwrap();
        let second = 1 - first;
        table.one_way_ms.fill(0);
        table.play(first, "ember");
        table.play(second, "ember");
        assert_eq!(table.results(second).len(), results_before_the_end);
        assert_eq!(table.rejections(second), [(1, RejectionCode::NotYourTurn)]);

        table.act(first, EndTurn {});
        table.play(second, "ember");
        table.act(second, EndTurn {});
        assert_eq!(table.order(), [(first, 1), (second, 2)]);
        assert_eq!(table.view(first).turn, 3);
    }
}

#[test]
fn a_choice_holds_the_rest_of_the_turn_until_it_is_answered() {
    let mut table = Table::duel();
    table.play(NORTH, "ponder");
    table.wait_ms(10).play(SOUTH, "ember");
    table.end_turn();
    let named = |table: &Table| -> Vec<u32> {
        table
            .results(SOUTH)
            .iter()
            .flat_map(|result| &result.commands)
            .map(|command| command.sequence_id)
            .collect()
    };
    assert_eq!((table.view(SOUTH).turn, named(&table)), (1, vec![2]));

    table.act(NORTH, Answer { choice: 77, picks: vec![0] });
    answer(&mut table, NORTH);
    assert_eq!(table.rejections(NORTH), [(3, RejectionCode::BadAnswer)]);
    assert_eq!((table.view(SOUTH).turn, named(&table)), (2, vec![2, 1]));
}

#[test]
fn a_choice_in_mid_turn_has_its_own_clock_and_the_turn_keeps_what_it_had() {
    let mut table = Table::styled("both", "when_due");
    table.wait_ms(5_000).play(NORTH, "ponder");
    let length = |table: &Table| table.status(NORTH).deadline - table.status(NORTH).clock_starts;
    assert_eq!(length(table.wait_ms(1)), 15_000);

    table.wait_ms(8_000).play(SOUTH, "ember");
    answer(&mut table, NORTH);
    assert_eq!(table.rejections(SOUTH), [(1, RejectionCode::ChoiceOpen)]);
    assert_eq!(length(&table), 9_999);
}

#[test]
fn an_unanswered_choice_takes_its_default() {
    let mut table = Table::duel();
    table.play(NORTH, "ponder");
    let deadline = table.end_turn().status(NORTH).deadline;
    table.wait_until(deadline + 121);

    assert_eq!(table.steps()[1].cause(), Cause::ChoiceTimeout);
    assert_eq!(table.view(NORTH).turn, 2);
}

#[test]
fn conceding_ends_the_match_at_once_and_planned_plays_fizzle() {
    let mut table = Table::duel();
    table.play(SOUTH, "ember");
    let command = Command { turn: 99, ..table.command(NORTH, Concede {}) };
    table.send(NORTH, command);
    table.act(SOUTH, EndTurn {});

    assert_eq!(table.ending(), Some((Some(1), EndReason::Conceded)));
    assert_eq!(
        table.results(SOUTH)[0].commands,
        [Resolved { sequence_id: 1, fizzled: true, revision: 0 }]
    );
    assert_eq!(table.refusals(SOUTH), [(RefusalCode::MatchOver, 0)]);
}
