use carom_log::{Head, Kind};
use carom_rules::Viewer;

use super::table::*;
use crate::limits::*;

#[test]
fn only_acks_go_out_until_the_commit() {
    let mut table = Table::duel();
    let before = table.referee.state_for(Viewer::Seat(seat(SOUTH)), None, table.now);
    table.storing = false;
    let heard = table.inbox.each_ref().map(Vec::len);
    table.play(NORTH, "ember");
    table.act(NORTH, Cancel { sequence_id: 9 });
    table.act(NORTH, EndTurn {});
    table.act(SOUTH, EndTurn {});
    table.act(NORTH, Concede {});
    table.act(NORTH, Concede {});
    for repeat in table.sent[NORTH].clone() {
        table.send(NORTH, repeat);
    }

    for seat in [NORTH, SOUTH] {
        assert!(
            table.inbox[seat][heard[seat]..]
                .iter()
                .all(|frame| matches!(frame.kind, Some(Got::Ack(_))))
        );
    }
    let mut during = table.referee.state_for(Viewer::Seat(seat(SOUTH)), None, table.now);
    assert_eq!(std::mem::replace(&mut during.snapshot.as_mut().unwrap().next_sequence_id, 1), 2);
    assert_eq!(during, before);

    table.storing = true;
    assert_eq!(table.wait_ms(0).results(NORTH).len(), 2);
    assert_eq!(table.rejections(NORTH), [(2, RejectionCode::NothingToCancel)]);
}

#[test]
fn a_commit_of_another_history_releases_nothing() {
    let mut table = Table::duel();
    table.storing = false;
    table.play(NORTH, "ember");
    table.referee.handle_committed(Head { seq: 2, chain: [1; 32] }, table.now);

    assert_eq!(got!(table.wait_ms(0), NORTH, Planned), []);
}

#[test]
fn a_slow_commit_pauses_the_match_and_is_not_charged_to_the_player() {
    let mut table = Table::duel();
    table.wait_ms(14_900).storing = false;
    table.play(NORTH, "ember");
    assert!(table.wait_ms(60_000).status(SOUTH).paused);

    table.storing = true;
    let status = table.wait_ms(0).status(SOUTH);
    assert_eq!(
        (status.paused, status.deadline, table.steps()),
        (false, table.now + 15_000, vec![])
    );
}

#[test]
fn what_waits_for_the_database_is_bounded() {
    let mut table = Table::duel();
    table.storing = false;
    for _ in 0..=MAX_UNCOMMITTED_COMMANDS {
        table.wait_ms(20).act(NORTH, EndTurn {});
    }
    assert_eq!(table.refusals(NORTH), [(RefusalCode::RateLimited, MAX_UNCOMMITTED_COMMANDS)]);
}

#[test]
fn after_a_takeover_plans_survive_and_the_clock_starts_again() {
    let mut table = Table::duel();
    let stored = table.wait_ms(14_000).play(NORTH, "ember");
    table.storing = false;
    let lost = table.wait_ms(10).play(NORTH, "ember");
    table.take_over(5_000);
    table.join(NORTH, Hello::default());
    table.join(SOUTH, Hello::default());
    table.send(SOUTH, Ready {});

    assert_eq!(table.log.last().unwrap().kind, Kind::Takeover);
    assert_eq!(got!(table, NORTH, Snapshot)[0].next_sequence_id, 2);
    assert_eq!(table.options(NORTH).plan.len(), 1);
    assert_eq!(table.status(NORTH).deadline, table.now + 15_000);

    for command in table.sent[NORTH].clone() {
        table.send(NORTH, Command { client_timestamp: table.now, ..command });
    }
    assert_eq!(table.end_turn().order(), [stored, lost]);
}

#[test]
fn match_time_never_runs_backwards_on_a_node_whose_clock_is_behind() {
    let mut table = Table::duel();
    table.end_turn().take_over(-60_000);
    table.join(NORTH, Hello::default());
    table.join(SOUTH, Hello::default());
    table.wait_ms(15_121);

    assert_eq!(table.view(NORTH).turn, 3, "the clock runs, from where the log left off");
    assert!(table.log.is_sorted_by_key(|entry| entry.server_timestamp));
}

#[test]
fn the_log_is_the_same_whether_entries_are_fetched_at_once_or_late() {
    let log = |resolve, after_deadline_ms, fetching| {
        let mut table = Table::open(ruleset("both", resolve), |_| {}).seated([0, 40]);
        let deadline = table.status(NORTH).deadline;
        table.wait_until(deadline + after_deadline_ms);
        (table.storing, table.fetching) = (false, fetching);
        table.play(SOUTH, "ember");
        table.wait_ms(25).play(NORTH, "ember");
        table.wait_ms(5).act(NORTH, EndTurn {});
        table.wait_ms(400);
        (table.storing, table.fetching) = (true, true);
        table.wait_ms(20_000);
        table.log
    };
    for resolve in ["at_end", "when_due"] {
        // At 101, the first command arrives just as the turn times out.
        for after_deadline_ms in [-5_000, -25, 0, 100, 101] {
            let [early, late] =
                [true, false].map(|at_once| log(resolve, after_deadline_ms, at_once));
            assert!(early == late, "{resolve}, {after_deadline_ms} ms after the deadline");
        }
    }
}
