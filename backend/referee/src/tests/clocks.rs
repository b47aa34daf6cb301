use super::table::*;
use crate::limits::*;

fn turn(table: &Table) -> u32 {
    table.view(NORTH).turn
}

/// North ends its turn, and south lets the clock run out.
fn south_times_out(table: &mut Table) {
    table.act(NORTH, EndTurn {});
    table.wait_until(table.status(NORTH).deadline + 121);
}

#[test]
fn the_first_clock_waits_for_both_to_be_ready_but_not_for_ever() {
    let mut table = Table::open(ruleset("both", "at_end"), |_| {});
    table.join(NORTH, Hello::default());
    table.join(SOUTH, Hello::default());
    table.send(NORTH, Ready {});

    assert_eq!(table.at_ms(29_999).status(NORTH).deadline, 0);
    assert_eq!(table.at_ms(30_000).status(NORTH).deadline, EPOCH + 45_000);
}

#[test]
fn a_seat_that_never_comes_voids_the_match() {
    let mut table = Table::open(ruleset("both", "at_end"), |_| {});
    table.join(NORTH, Hello::default());

    assert_eq!(table.at_ms(30_000).ending(), Some((None, EndReason::NoShow)));
    assert_eq!(table.log.last().unwrap().end().unwrap().at_fault, [1]);
}

#[test]
fn a_seat_that_has_read_its_hand_cannot_void_the_match_by_staying_away() {
    let mut table = Table::open(ruleset("both", "at_end"), |_| {});
    table.join(NORTH, Hello::default());
    table.referee.handle_state_read(carom_rules::Viewer::Seat(seat(SOUTH)), table.now);

    assert_eq!(table.at_ms(30_000).ending(), None);
    assert_eq!(table.status(NORTH).deadline, EPOCH + 45_000);
}

#[test]
fn the_next_clock_starts_after_playback_and_commands_are_accepted_meanwhile() {
    let mut table = Table::duel();
    table.play(NORTH, "ember");
    let shown_at = table.now;
    table.end_turn();

    let playback_ms = i64::from(table.results(NORTH)[0].playback_ms);
    assert!(playback_ms >= 4_000, "ember's cue is long");
    assert_eq!(table.status(NORTH).clock_starts, shown_at + playback_ms);
    table.play(NORTH, "ember");
    assert_eq!(table.options(NORTH).plan.len(), 1);
}

#[test]
fn a_seat_that_times_out_keeps_its_plan_and_passes() {
    let mut table = Table::duel();
    let planned = table.play(SOUTH, "ember");
    table.act(NORTH, EndTurn {});
    let deadline = table.status(NORTH).deadline;

    assert_eq!(turn(table.wait_until(deadline + 120)), 1);
    assert_eq!(turn(table.wait_ms(1)), 2);
    assert_eq!((table.order(), table.steps()[0].at_fault.clone()), (vec![planned], vec![1]));
}

#[test]
fn a_command_counts_if_it_was_sent_in_time() {
    let mut table = Table::open(ruleset("both", "at_end"), |_| {}).seated([200, 0]);
    let deadline = table.status(SOUTH).deadline;
    let in_time = table.wait_until(deadline).play(NORTH, "ember");
    table.wait_ms(1).play(SOUTH, "ember");

    assert_eq!(table.wait_ms(500).order(), [in_time]);
    assert_eq!(table.rejections(SOUTH), [(1, RejectionCode::WrongTurn)]);
}

#[test]
fn a_slow_seat_draws_on_its_reserve() {
    let mut table =
        Table::open(ruleset("both", "at_end"), |start| start.clocks.reserve_ms = 10_000)
            .seated([0, 0]);
    table.act(NORTH, EndTurn {});
    table.wait_until(table.status(NORTH).deadline + 4_000).act(SOUTH, EndTurn {});
    let reserves = |table: &Table| {
        table.status(NORTH).seats.iter().map(|seat| seat.reserve_ms).collect::<Vec<_>>()
    };
    assert_eq!(reserves(&table), [10_000, 6_000]);

    table.act(NORTH, EndTurn {});
    assert_eq!(turn(table.wait_until(table.status(NORTH).deadline + 6_120)), 2);
    assert_eq!(turn(table.wait_ms(1)), 3);
    assert_eq!(reserves(&table), [10_000, 0]);
}

#[test]
fn three_timeouts_in_a_row_forfeit() {
    let mut table = Table::duel();
    south_times_out(&mut table);
    south_times_out(&mut table);
    table.end_turn();
    south_times_out(&mut table);
    south_times_out(&mut table);
    assert_eq!(table.ending(), None);

    south_times_out(&mut table);
    assert_eq!(table.ending(), Some((Some(0), EndReason::Forfeited)));
}

#[test]
fn a_dropped_seat_does_not_forfeit_within_its_grace() {
    let mut table = Table::duel();
    let left_at = table.now;
    table.leave(SOUTH);
    while table.ending().is_none() {
        south_times_out(&mut table);
    }

    assert_eq!(table.ending(), Some((Some(0), EndReason::Forfeited)));
    assert!(
        (90_000..106_000).contains(&(table.now - left_at)),
        "the first timeout after the grace"
    );
}

#[test]
fn a_match_that_both_have_left_is_abandoned_and_freed() {
    let mut table = Table::duel();
    table.leave(NORTH);
    table.wait_ms(5_000).leave(SOUTH);

    assert_eq!(table.wait_ms(89_999).steps(), []);
    assert_eq!(table.wait_ms(1).ending(), Some((None, EndReason::Abandoned)));
    assert!(table.wait_ms(EMPTY_LINGER_MS).referee.is_closed());
}

#[test]
fn a_match_with_no_clock_still_has_an_end() {
    let mut table =
        Table::open(ruleset("both", "at_end"), |start| start.clocks.turn_ms = 0).seated([0, 0]);

    assert_eq!(table.at_ms(MAX_MATCH_MS - 1).steps(), []);
    assert_eq!(table.wait_ms(1).ending(), Some((None, EndReason::Abandoned)));
}

#[test]
fn a_stall_of_the_node_restarts_the_clock_and_drops_nobody() {
    let mut table = Table::duel();
    table.now += 200_000;
    table.wait_ms(0);

    assert_eq!(table.status(NORTH).deadline, table.now + 15_000);
    assert_eq!((table.steps(), table.byes(NORTH)), (vec![], vec![]));
}

#[test]
fn an_outage_pauses_the_match_and_then_restarts_the_clock() {
    let mut table = Table::duel();
    table.wait_ms(14_000);
    table.referee.handle_outage(true, table.now);
    assert!(table.wait_ms(200_000).status(NORTH).paused);

    table.referee.handle_outage(false, table.now);
    let status = table.wait_ms(0).status(NORTH);
    assert_eq!(
        (status.paused, status.deadline, table.steps()),
        (false, table.now + 15_000, vec![])
    );
}

#[test]
fn a_match_outlives_an_outage_longer_than_the_longest_match() {
    let mut table = Table::duel();
    table.end_turn();
    table.take_over(2 * MAX_MATCH_MS);
    table.join(NORTH, Hello::default());

    assert_eq!(table.wait_ms(1_000).ending(), None);
}

#[test]
fn a_node_that_stands_still_with_no_sockets_makes_nobody_a_no_show() {
    let mut table = Table::open(ruleset("both", "at_end"), |_| {});
    table.now += 25_000;
    table.referee.handle_wake(table.now);

    assert_eq!(table.at_ms(54_999).ending(), None);
    assert_eq!(table.at_ms(55_000).ending(), Some((None, EndReason::NoShow)));
}
