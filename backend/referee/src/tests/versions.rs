//! What the referee does differently under each engine version.

use carom_log::{Journal, Kind, payload};
use carom_rules::Viewer;

use super::table::*;
use crate::{BadEntry, Fault, Replay, start_limits};

fn open(version: u32, who: &str, resolve: &str) -> Table {
    let rules = ruleset(who, resolve);
    Table::open(rules.clone(), |start| {
        (start.engine_version, start.limits) = (
            version,
            start_limits(version, &rules, payload::Pace::Live, &payload::Clocks::STANDARD),
        );
    })
}

fn kinds(table: &Table) -> Vec<Kind> {
    table.log.iter().map(|entry| entry.kind).collect()
}

fn read_state(table: &mut Table, index: usize) {
    table.referee.handle_state_read(Viewer::Seat(seat(index)), table.now);
    table.wait_ms(0);
}

fn no_shows(table: &mut Table) -> Vec<u32> {
    let end = table.wait_ms(30_000).log.last().unwrap().end();
    end.map(|end| end.at_fault).unwrap_or_default()
}

#[test]
fn the_playback_of_results_in_quick_succession_adds_up_from_version_2() {
    for (version, starts_after_ms) in [(1, 40 + 4_000), (2, 3 * 4_000)] {
        let mut table = open(version, "alternate", "when_due").seated([0, 0]);
        let first_shown_at = table.now;
        for _ in 0..3 {
            table.play(NORTH, "ember");
            table.wait_ms(20);
        }
        table.act(NORTH, EndTurn {});

        assert_eq!(table.status(SOUTH).clock_starts, first_shown_at + starts_after_ms);
    }
}

#[test]
fn playback_that_has_passed_delays_no_clock() {
    let mut table = open(2, "alternate", "when_due").seated([0, 0]);
    table.play(NORTH, "ember");
    table.wait_ms(5_000).play(NORTH, "ember");
    table.act(NORTH, EndTurn {});

    assert_eq!(table.status(SOUTH).clock_starts, table.now + 4_000);
}

#[test]
fn a_seat_that_has_seen_its_hand_is_no_no_show_after_a_takeover_from_version_2() {
    let by_socket = |table: &mut Table, seat| _ = table.join(seat, Hello::default());
    for see_hand in [read_state as fn(&mut Table, usize), by_socket] {
        for (version, absent) in [(1, vec![1]), (2, vec![])] {
            let mut table = open(version, "both", "at_end");
            see_hand(&mut table, SOUTH);
            table.wait_ms(5_000).take_over(0);
            table.join(NORTH, Hello::default());

            assert_eq!(no_shows(&mut table), absent, "version {version}");
        }
    }
}

#[test]
fn a_seat_that_never_came_is_still_a_no_show_after_a_takeover() {
    let mut table = open(2, "both", "at_end");
    read_state(&mut table, NORTH);
    table.referee.handle_state_read(Viewer::Spectator, table.now);
    table.take_over(0);

    assert_eq!(no_shows(&mut table), [1]);
}

#[test]
fn each_seat_arrives_once_and_version_1_logs_no_arrival() {
    let logged = |version| {
        let mut table = open(version, "both", "at_end");
        read_state(&mut table, NORTH);
        let mut table = table.seated([0, 0]);
        table.take_over(0);
        table.join(SOUTH, Hello::default());
        read_state(&mut table, NORTH);
        kinds(&table)
    };
    assert_eq!(logged(1), [Kind::Start]);
    assert_eq!(logged(2), [Kind::Start, Kind::Arrival, Kind::Arrival, Kind::Takeover]);
}

#[test]
fn an_arrival_that_a_referee_would_not_write_does_not_replay() {
    let fault = |table: &Table, seat| {
        let mut journal = Journal::after(table.log[0].match_id, table.log.last().unwrap().head());
        journal.arrival(table.now, seat);
        let mut replay = Replay::start(table.ruleset.clone(), &table.log).unwrap();
        let entries = [&table.log[1..], &journal.take().unwrap().entries].concat();
        entries.iter().find_map(|entry| replay.apply(entry).err()).map(|bad| bad.fault)
    };
    let misplaced = Some(Fault::Misplaced("arrival"));
    assert_eq!(fault(&open(2, "both", "at_end"), 1), None);
    assert_eq!(fault(&open(2, "both", "at_end"), 2), Some(Fault::Arrival(2)));
    assert_eq!(fault(&open(1, "both", "at_end"), 1), misplaced);
    assert_eq!(fault(&Table::duel(), 1), Some(Fault::Arrival(1)));
    assert_eq!(fault(Table::duel().end_turn(), 1), misplaced);
}

fn with_limits(version: u32, change: fn(&mut payload::Limits)) -> Table {
    let table = Table::open(ruleset("both", "when_due"), |start| {
        start.engine_version = version;
        change(start.limits.as_mut().unwrap());
    });
    table.seated([0, 0])
}

#[test]
fn a_match_keeps_the_limits_of_its_start_entry() {
    let mut table = with_limits(2, |limits| limits.timeouts_to_forfeit = 1);
    table.act(NORTH, EndTurn {});
    assert_eq!(table.wait_ms(15_121).ending(), Some((Some(0), EndReason::Forfeited)));

    let mut table = with_limits(2, |limits| limits.max_commands_per_match = 2);
    table.play(NORTH, "ember");
    table.play(NORTH, "ember");
    assert_eq!(table.ending(), Some((Some(1), EndReason::Forfeited)));

    let mut table = with_limits(2, |limits| limits.max_match_ms = 7_000);
    assert_eq!(table.at_ms(6_999).ending(), None);
    assert_eq!(table.at_ms(7_000).ending(), Some((None, EndReason::Abandoned)));

    let mut table = with_limits(2, |limits| limits.min_resumed_turn_ms = 8_000);
    table.wait_ms(14_000).play(NORTH, "ponder");
    let choice = table.wait_ms(200).options(NORTH).choice.unwrap().id;
    table.act(NORTH, Answer { choice, picks: vec![0] });
    assert_eq!(table.status(NORTH).deadline, table.now + 8_000);
}

#[test]
fn version_1_has_fixed_limits_and_version_2_must_state_its_own() {
    assert_eq!(
        start_limits(
            1,
            &ruleset("both", "at_end"),
            payload::Pace::Live,
            &payload::Clocks::STANDARD
        ),
        None
    );
    let mut table = with_limits(1, |limits| limits.max_match_ms = 7_000);
    assert_eq!(table.at_ms(8_000).ending(), None);

    let rules = ruleset("both", "at_end");
    for limits in [None, Some(payload::Limits::default())] {
        let start = payload::Start { limits, ..start_entry(&rules) };
        let log = [Journal::start(player(0), EPOCH, &start)];
        let refused = Replay::start(rules.clone(), &log).err();
        assert!(matches!(refused, Some(BadEntry { seq: 1, fault: Fault::Setup(_) })));
    }
}
