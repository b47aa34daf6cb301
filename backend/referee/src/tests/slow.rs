//! Slow matches: their clocks, parking, notices, outages and missed results.

use carom_log::{
    Kind, Outage,
    payload::{Cause, Clocks, OnLeave, Pace, Start},
};
use carom_rules::{Meter, Viewer};

use super::table::*;
use crate::{Fault, Referee, first_slow_state, limits::*, replay_for, start_limits};

const HOUR_MS: i64 = 3_600_000;
const TURN_MS: i64 = 72 * HOUR_MS;
/// From a deadline to its timeout.
const LAST_ARRIVAL_MS: i64 = 121;

pub(super) fn make_slow(start: &mut Start, turn_ms: i64) {
    start.set_pace(Pace::Slow);
    start.clocks = Clocks { turn_ms: turn_ms as u32, ..Clocks::SLOW };
    let rules = ruleset("both", "at_end");
    start.limits = start_limits(start.engine_version, &rules, Pace::Slow, &start.clocks);
}

/// North is to move, and nobody has joined.
fn slow(turn_ms: i64) -> Table {
    Table::open(ruleset("alternate", "when_due"), |start| make_slow(start, turn_ms))
}

fn deadline(table: &Table) -> i64 {
    table.stored().deadline.at
}

fn kinds(table: &Table) -> Vec<Kind> {
    table.log.iter().map(|entry| entry.kind).collect()
}

/// The player opens the parked match at this time, with nothing but a token.
fn come_back(table: &mut Table, seat: usize, at: i64) -> Snapshot {
    table.wake_at(at).join(seat, Hello::default());
    got!(table, seat, Snapshot).remove(0)
}

fn leave_and_park(table: &mut Table, seat: usize) {
    table.wait_ms(500).leave(seat);
    assert!(table.wait_ms(PARK_AFTER_MS).referee.is_closed());
}

fn take_turn(table: &mut Table, seat: usize, embers: usize) {
    come_back(table, seat, table.now + HOUR_MS);
    for _ in 0..embers {
        table.play(seat, "ember");
        table.wait_ms(200);
    }
    table.act(seat, EndTurn {});
    leave_and_park(table, seat);
}

#[test]
fn a_new_match_is_stored_as_its_first_load_would_store_it() {
    let mut table = slow(TURN_MS);
    let start = crate::read_start(&table.log).unwrap();
    let first = first_slow_state(table.ruleset.clone(), &start, EPOCH, &Meter::unlimited());

    assert_eq!(table.wait_ms(PARK_AFTER_MS).stored(), first.unwrap());
    let state = table.stored();
    assert_eq!((state.deadline.at, state.near_at), (EPOCH + TURN_MS, Some(EPOCH + 54 * HOUR_MS)));
    assert_eq!((state.wake_at - state.deadline.at, state.awaited), (LAST_ARRIVAL_MS, vec![0]));
}

#[test]
fn opening_a_match_adds_no_entry_and_moves_no_deadline() {
    let mut table = slow(TURN_MS);
    take_turn(&mut table, NORTH, 2);
    let (log, before) = (table.log.clone(), deadline(&table));
    let ended_at = log.last().unwrap().server_timestamp;
    assert!((ended_at + TURN_MS..=ended_at + TURN_MS + 8_000).contains(&before), "and playback");

    for seat in [SOUTH, NORTH, SOUTH] {
        let at = table.now + 20 * HOUR_MS;
        assert_eq!(come_back(&mut table, seat, at).status.unwrap().deadline, before);
        leave_and_park(&mut table, seat);
    }
    assert_eq!((deadline(&table), &table.log), (before, &log));
}

#[test]
fn a_socket_or_a_read_puts_parking_off_and_a_join_that_comes_too_late_is_sent_back() {
    let mut table = slow(TURN_MS);
    table.join(SOUTH, Hello::default());
    table.wait_ms(HOUR_MS).leave(SOUTH);
    table.wait_ms(PARK_AFTER_MS - 1);
    table.referee.handle_state_read(Viewer::Seat(seat(NORTH)), table.now);
    assert!(!table.wait_ms(PARK_AFTER_MS - 1).referee.is_parking());

    table.storing = false;
    assert!(table.wait_ms(1).referee.is_parking());
    table.join(NORTH, Hello::default());
    table.referee.handle_abort(table.now);
    assert_eq!((table.byes(NORTH), table.referee.is_closed()), (vec![ByeReason::Reconnect], false));
    table.storing = true;
    assert!(table.wait_ms(0).referee.is_closed() && table.stored().parks);
    assert_eq!(kinds(&table), [Kind::Start]);
}

#[test]
fn a_seat_that_never_comes_forfeits_at_its_third_timeout_even_after_a_failover() {
    let mut table = slow(TURN_MS);
    table.wait_ms(PARK_AFTER_MS);
    for _ in 0..2 {
        table.wake_at(table.stored().wake_at - 1).wait_ms(0);
        let steps = table.steps().len();
        assert_eq!(table.wait_ms(1).steps().len(), steps + 1);
        table.wait_ms(PARK_AFTER_MS);
        take_turn(&mut table, SOUTH, 0);
    }
    table.wake_at(table.stored().wake_at - 5);
    table.referee.note_timeline_change(table.now);
    assert_eq!(table.wait_ms(5).ending(), Some((Some(1), EndReason::Forfeited)));
    assert!(table.stored().awaited.is_empty());
}

#[test]
fn a_match_with_no_clock_is_abandoned_thirty_days_after_its_last_move() {
    let mut table = slow(0);
    come_back(&mut table, NORTH, EPOCH + 29 * 24 * HOUR_MS);
    table.act(NORTH, EndTurn {});
    let moved_at = table.now;
    leave_and_park(&mut table, NORTH);
    let state = table.stored();
    assert_eq!((state.wake_at, state.has_clock), (moved_at + MAX_IDLE_MS, false));

    assert_eq!(come_back(&mut table, SOUTH, state.wake_at - 1).status.unwrap().deadline, 0);
    assert_eq!(table.ending(), None);
    assert_eq!(table.wait_ms(1).ending(), Some((None, EndReason::Abandoned)));
}

#[test]
fn a_turn_that_resumes_after_a_choice_has_at_least_a_quarter_of_its_time() {
    let mut table = slow(TURN_MS);
    come_back(&mut table, NORTH, EPOCH + TURN_MS - 60_000);
    table.play(NORTH, "ponder");
    let choice = table.wait_ms(200).options(NORTH).choice.unwrap();
    table.act(NORTH, Answer { choice: choice.id, picks: vec![0] });
    let status = table.wait_ms(200).status(NORTH);
    assert_eq!(status.deadline - status.clock_starts, 18 * HOUR_MS);
}

#[test]
fn an_outage_across_the_deadline_is_given_back_once_by_an_entry() {
    for turn_ms in [TURN_MS, 0] {
        let mut table = slow(turn_ms);
        let due = deadline(table.wait_ms(PARK_AFTER_MS));
        table.outages.push(Outage { from: due - HOUR_MS, until: due + 5 * HOUR_MS });
        for _ in 0..2 {
            table.wake_at(table.now.max(due + 5 * HOUR_MS)).wait_ms(PARK_AFTER_MS);
            assert_eq!(kinds(&table), [Kind::Start, Kind::Extension]);
            assert_eq!(deadline(&table), due + 6 * HOUR_MS);
        }
        assert_eq!(table.wake_at(table.stored().wake_at).steps().len(), 1);
    }
}

#[test]
fn a_short_outage_far_from_the_deadline_and_any_after_it_change_nothing() {
    let mut table = slow(TURN_MS);
    let due = EPOCH + TURN_MS;
    table.outages = vec![
        Outage { from: EPOCH + HOUR_MS, until: EPOCH + HOUR_MS + 59_000 },
        Outage { from: due + LAST_ARRIVAL_MS, until: due + HOUR_MS },
    ];
    table.wake_at(due + HOUR_MS).wait_ms(PARK_AFTER_MS);
    assert_eq!((kinds(&table), table.steps()[0].deadline), (vec![Kind::Start, Kind::Step], due));
    assert_eq!(deadline(&table), due + HOUR_MS + TURN_MS, "south's turn begins only now");
}

#[test]
fn a_move_counts_if_it_comes_after_the_deadline_while_the_database_is_away() {
    for job_ms in [0, 300] {
        let mut table = slow(40_000);
        table.jobs_take_ms(job_ms).join(NORTH, Hello::default());
        table.at_ms(30_000).referee.handle_outage(true, EPOCH + 30_000);
        table.storing = false;
        table.at_ms(50_000).play(NORTH, "ember");
        table.at_ms(55_000).referee.handle_outage(false, EPOCH + 55_000);
        table.storing = true;

        assert_eq!(table.wait_ms(1_000).rejections(NORTH), []);
        assert_eq!(table.steps().iter().map(|it| it.cause()).collect::<Vec<_>>(), [Cause::Due]);
        assert_eq!(table.status(NORTH).deadline, EPOCH + 60_000);
    }
}

#[test]
fn a_node_that_stood_still_across_the_deadline_gives_that_time_back() {
    let mut table = slow(40_000);
    table.join(NORTH, Hello::default());
    table.at_ms(35_000).play(NORTH, "ember");
    table.wait_ms(0).now += 8_000;
    table.referee.handle_wake(table.now);

    assert_eq!(table.wait_ms(0).status(NORTH).deadline, EPOCH + 48_000);
}

#[test]
fn a_replay_refuses_an_extension_with_another_deadline_or_in_a_live_match() {
    let fault = |table: &Table, from, until, deadline| {
        let mut journal = carom_log::Journal::after(table.log[0].match_id, table.log[0].head());
        let extension = carom_log::payload::Extension { from, until, deadline };
        journal.extension(EPOCH + 9_000, &extension);
        let log = [vec![table.log[0].clone()], journal.take().unwrap().entries].concat();
        Referee::open(table.ruleset.clone(), &log, host(), EPOCH).err().map(|bad| bad.fault)
    };
    let (table, due) = (slow(TURN_MS), EPOCH + TURN_MS);
    assert_eq!(fault(&table, EPOCH + 2_000, EPOCH + 9_000, due + 7_000), None);
    assert_eq!(fault(&table, EPOCH + 2_000, EPOCH + 9_000, due + 7_001), Some(Fault::Extension));
    assert_eq!(fault(&table, EPOCH + 2_000, EPOCH + 9_001, due + 7_001), Some(Fault::Extension));
    assert_eq!(fault(&table, i64::MIN, EPOCH, due), Some(Fault::Extension));
    assert_eq!(fault(&Table::duel(), EPOCH, EPOCH + 1, 0), Some(Fault::Misplaced("extension")));
}

#[test]
fn a_returning_player_gets_the_view_that_they_left_and_every_result_since() {
    let mut table = slow(TURN_MS);
    take_turn(&mut table, NORTH, 1);
    let left = table.view(NORTH);
    take_turn(&mut table, SOUTH, 7);
    let whole = replay_for(table.ruleset.clone(), &table.log, Viewer::Seat(seat(NORTH))).unwrap();

    let at = table.now + HOUR_MS;
    let snapshot = come_back(&mut table, NORTH, at);
    assert_eq!((snapshot.view, &snapshot.results[..]), (Some(left), &whole.results[2..]));
    assert_eq!((snapshot.results.len(), snapshot.options.is_some()), (8, true));
    table.wait_ms(500).send(NORTH, Hello::default());
    assert_eq!(got!(table, NORTH, Snapshot)[1].results.len(), 8, "a Hello may be repeated");
    table.send(NORTH, Hello { since: Some(99), ..Hello::default() });
    assert_eq!(got!(table, NORTH, Snapshot)[2].results.len(), 8, "or be ahead, after a failover");

    leave_and_park(&mut table, NORTH);
    let snapshot = come_back(&mut table, NORTH, at + HOUR_MS);
    assert_eq!((snapshot.revision, snapshot.results.len()), (10, 0));
}

#[test]
fn results_that_went_to_a_suspended_app_are_not_seen_and_its_player_needs_a_notice() {
    let mut table = slow(TURN_MS);
    table.join(NORTH, Hello::default());
    table.join(SOUTH, Hello::default());
    table.wait_ms(PARK_AFTER_MS).pong_delay_ms[SOUTH] = None;
    for _ in 0..6 {
        table.play(NORTH, "ember");
    }
    table.act(NORTH, EndTurn {});
    let needs_notice = |table: &Table| table.stored().seats[SOUTH].needs_notice;
    assert!(!needs_notice(table.wait_ms(500)), "south still seems to be there");
    table.leave(SOUTH);
    assert!(needs_notice(&table), "it is stored while north stays");

    leave_and_park(&mut table, NORTH);
    table.pong_delay_ms[SOUTH] = Some(0);
    table.wake_at(EPOCH + HOUR_MS).join(SOUTH, Hello { since: Some(0), ..Hello::default() });
    let snapshot = got!(table, SOUTH, Snapshot).remove(0);
    assert_eq!((snapshot.view, snapshot.results.len()), (None, 7));
    leave_and_park(&mut table, SOUTH);
    assert!(!needs_notice(&table), "south has now seen whose move it is");
}

#[test]
fn a_long_absence_is_told_in_pages_and_the_outcome_comes_with_the_last() {
    let text =
        include_str!("ruleset.toml").replace("WHO", "alternate").replace("RESOLVE", "when_due");
    let noisy = r#"on.play = { repeat = 500, do = [{ damage = 1, to = "me.hero" }, { heal = 1, to = "me.hero" }] }"#;
    let text =
        text.replace(r#"on.play = { damage = 1, to = "opponent.hero", cue = "slow" }"#, noisy);
    let text = text.replace(" = 10\n", " = 30\n").replace("ember = 8", "ember = 28");
    let mut table = Table::open(compile(text), |start| make_slow(start, TURN_MS));
    table.join(NORTH, Hello::default());
    for _ in 0..28 {
        table.play(NORTH, "ember");
        table.wait_ms(200);
    }
    table.act(NORTH, Concede {});
    let whole = replay_for(table.ruleset.clone(), &table.log, Viewer::Seat(seat(SOUTH))).unwrap();

    let mut pages = vec![come_back(&mut table, SOUTH, EPOCH + HOUR_MS)];
    while let Some(page) = pages.last().filter(|page| page.results_left > 0) {
        assert_eq!((&page.options, page.outcome), (&None, None));
        assert_eq!(page.view_hash, page.results.last().unwrap().view_hash);
        table
            .wait_ms(2_000)
            .send(SOUTH, Resync { since: Some(page.revision), mismatch_revision: 0 });
        pages.push(got!(table, SOUTH, Snapshot).pop().unwrap());
    }
    assert!(pages.len() > 1, "{} bytes fit one page", prost::Message::encoded_len(&whole));
    assert!(pages.last().unwrap().outcome.is_some());
    assert_eq!(pages[0].view, whole.view);
    assert_eq!(pages.into_iter().flat_map(|page| page.results).collect::<Vec<_>>(), whole.results);
}

#[test]
fn a_match_stays_for_its_bot_which_is_moved_for_even_with_no_clock() {
    let mut table = Table::open(ruleset("alternate", "when_due"), |start| {
        make_slow(start, 0);
        (start.seats[NORTH].player_id, start.seats[NORTH].bot) = (Vec::new(), "random".into());
    });
    assert_eq!(table.wait_ms(0).stored().wake_at, EPOCH);
    assert!(!table.at_ms(SLOW_BOT_MS - 1).referee.is_closed());

    assert!(table.wait_ms(200).referee.is_closed());
    let state = table.stored();
    assert_eq!(
        (state.awaited, state.seats[0].seat, state.seats[0].needs_notice),
        (vec![1], 1, true)
    );
}

#[test]
fn a_client_of_the_first_level_is_told_to_update() {
    let mut table = slow(TURN_MS);
    table.level = Level::FIRST;
    table.join(NORTH, Hello::default());
    assert_eq!(table.byes(NORTH), [ByeReason::UpdateRequired]);
}

#[test]
fn a_match_that_took_long_to_load_waits_for_the_socket_that_asked_for_it() {
    let mut table = slow(TURN_MS);
    table.now += 5 * PARK_AFTER_MS;
    table.wait_ms(PARK_AFTER_MS - 1).join(NORTH, Hello::default());
    assert_eq!((table.byes(NORTH), table.stored().parks), (vec![], false));
}

#[test]
fn a_bot_has_its_whole_time_after_it_takes_a_seat_and_after_a_slow_commit() {
    let mut table = Table::of_seats(3, |start| {
        make_slow(start, TURN_MS);
        start.set_on_leave(OnLeave::Bot);
    })
    .seated([0; 3]);
    let has_its_time = |table: &mut Table| {
        let before = table.logged_commands();
        assert_eq!(table.wait_ms(SLOW_BOT_MS - 1).logged_commands(), before);
        assert_eq!(table.wait_ms(1).logged_commands(), before + 1);
    };
    table.wait_ms(2 * SLOW_BOT_MS).act(2, Concede {});
    has_its_time(&mut table);

    table.act(NORTH, EndTurn {});
    table.storing = false;
    table.act(SOUTH, EndTurn {});
    table.wait_ms(2 * SLOW_BOT_MS).storing = true;
    assert_eq!(table.wait_ms(0).logged_commands(), 4);
    has_its_time(&mut table);
}
