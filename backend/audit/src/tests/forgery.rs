//! What a server that holds the key, but breaks the rules of time, might write.

use carom_log::payload::{Cause, Command, Limits, Start, Step};
use carom_protocol as wire;

use super::table::{Played, SECRET, Table, embers_with, under};

const WHEN_DUE: (&str, &str) = ("\"at_end\"", "\"when_due\"");

fn shots() -> Played {
    Table::embers(&[]).wait_ms(500).fire(0, 10).wait_ms(20).fire(1, 100).end_turn().concede()
}

/// Seat 1 says nothing, so entry 5 is the step in which it times out.
fn timeout() -> Played {
    Table::embers(&[]).send(0, 0, wire::EndTurn {}).wait_ms(6_000).played()
}

#[track_caller]
pub fn assert_fails(played: &mut Played, seq: i64, words: &str) {
    let failure = played.rewritten_with(SECRET).failure();
    assert!(failure.0 == seq && failure.1.contains(words), "{failure:?}");
}

#[test]
fn signing_again_changes_nothing_by_itself() {
    for mut played in [shots(), timeout()] {
        assert!(played.rewritten_with(SECRET).verify().is_ok());
    }
}

#[test]
fn a_stamp_that_does_not_follow_from_the_times_is_named() {
    assert_fails(shots().edit(4, |command: &mut Command| command.sent -= 1), 4, "sent is ");

    let mut played = shots();
    *played.entry(4).predicted_execution_time.as_mut().unwrap() -= 1;
    assert_fails(&mut played, 4, "predicted_execution_time is ");

    let mut played = shots();
    *played.entry(5).client_timestamp.as_mut().unwrap() += 1;
    assert_fails(&mut played, 5, "sent is ");
}

#[test]
fn a_wrong_sequence_id_or_command_id_is_named() {
    let mut played = shots();
    played.entry(4).sequence_id = Some(2);
    assert_fails(&mut played, 4, "sequence_id");

    let mut played = shots();
    played.entry(4).command_id = played.entry(5).command_id;
    assert_fails(&mut played, 4, "command_id");
}

#[test]
fn an_allowance_that_is_too_large_or_changes_in_mid_turn_is_named() {
    assert_fails(
        shots().edit(4, |command: &mut Command| command.allowances_ms[0] = 121),
        4,
        "over max_command_delay",
    );
    assert_fails(
        shots().edit(5, |command: &mut Command| command.allowances_ms[0] = 9),
        5,
        "first command fixed",
    );
    assert_fails(
        shots().edit(5, |command: &mut Command| command.allowances_ms.clear()),
        5,
        "one for each seat",
    );
}

#[test]
fn a_step_in_another_order_than_its_times_give_is_named() {
    // The two ends of the turn change places, which leaves the state hash as it was.
    let mut played = shots();
    played.edit(8, |step: &mut Step| step.commands.swap(2, 3));

    let words = "the step runs command 2 of seat 1 in place 3, but the logged times give command 2 of seat 0";
    assert_fails(&mut played, 8, words);
}

#[test]
fn a_wrong_state_hash_is_named() {
    assert_fails(shots().edit(8, |step: &mut Step| step.state_hash ^= 1), 8, "the state hash is");
}

#[test]
fn a_play_that_ran_while_the_other_seat_could_get_ahead_of_it_is_named() {
    let mut played = Table::embers(&[WHEN_DUE]).fire(0, 10).wait_ms(500).played();
    assert!(played.verify().is_ok());

    played.entry(5).server_timestamp -= 1;
    assert_fails(&mut played, 5, "the play came 1 ms before");
}

#[test]
fn a_timeout_a_millisecond_early_is_named() {
    let mut played = timeout();
    played.entry(5).server_timestamp -= 1;
    assert_fails(&mut played, 5, "the timeout came 1 ms before");
}

#[test]
fn a_shortened_or_missing_clock_is_named() {
    assert_fails(
        timeout().edit(5, |step: &mut Step| step.deadline -= 7),
        5,
        "the deadline is 7 ms earlier",
    );
    assert_fails(
        timeout().edit(4, |command: &mut Command| command.deadline -= 7),
        4,
        "the deadline is 7 ms earlier",
    );
    assert_fails(timeout().edit(5, |step: &mut Step| step.deadline = 0), 5, "no clock was running");
}

#[test]
fn a_forfeit_needs_its_three_timeouts() {
    let mut table = Table::embers(&[]);
    for _ in 0..3 {
        table.send(0, 0, wire::EndTurn {}).wait_ms(5_200);
    }
    let played = table.played();
    assert_eq!(played.record.summary.outcome.unwrap().reason(), wire::EndReason::Forfeited);
    assert!(played.verify().is_ok());

    assert_fails(&mut ended_at_once(Cause::Forfeit, &[1]), 4, "has not timed out often enough");
}

#[test]
fn a_no_show_or_an_abandonment_before_its_time_is_named() {
    let mut deserted = Table::embers(&[]).played();
    deserted.record.entries.truncate(1);
    deserted.update_row();
    assert_fails(&mut ended(deserted, Cause::NoShow, &[1]), 2, "the no-show came 30000 ms before");
    assert_fails(
        &mut ended_at_once(Cause::Abandon, &[]),
        4,
        "the abandonment came 90000 ms before",
    );
}

#[test]
fn a_seat_that_arrived_cannot_be_called_a_no_show() {
    assert_fails(&mut ended_at_once(Cause::NoShow, &[1]), 4, "was shown its hand");
}

#[test]
fn from_version_2_a_clock_may_not_start_before_the_playback_of_every_result() {
    let slow = ("{ shoot = 20, hit = { damage = 2 } }", "{ cue = 'slow' }\n[cues]\nslow = 900");
    let rules = embers_with(&[WHEN_DUE, slow]);
    let cut_short = |version| {
        let mut table = Table::with_start(rules.clone(), 1, under(version, &rules));
        let mut played = table.fire(0, 0).wait_ms(150).fire(0, 0).end_turn().fire(1, 0).played();
        assert!(played.verify().is_ok());
        let last = played.record.summary.head.seq;
        played.edit(last, |command: &mut Command| command.deadline -= 1);
        played.rewritten_with(SECRET).verify().map(drop).map_err(|failure| failure.flaw)
    };
    assert_eq!(cut_short(1), Ok(()));
    assert_eq!(cut_short(2), Err(crate::Flaw::ShortClock(1)));
}

#[test]
fn an_audit_holds_a_match_to_the_limits_of_its_start_entry() {
    type Change = fn(&mut Limits);
    type Play = fn(&mut Table) -> &mut Table;
    let cases: [(Change, Play, &str); 4] = [
        (|it| it.timeouts_to_forfeit = 1, |it| it.wait_ms(6_000), "has not timed out often enough"),
        (|it| it.max_commands_per_match = 1, |it| it.fire(0, 0), "has not timed out often enough"),
        (|it| it.max_match_ms = 2_000, |it| it.wait_ms(3_000), "the abandonment came"),
        (|it| it.min_resumed_turn_ms = 700, choose_late, "the deadline is 2300 ms earlier"),
    ];
    let asks = ("{ shoot = 20, hit = { damage = 2 } }", "{ choose = 'everyone' }");
    for (change, play, words) in cases {
        let mut table = Table::with_start(embers_with(&[WHEN_DUE, asks]), 1, |start| {
            change(start.limits.as_mut().unwrap());
        });
        let mut played = play(&mut table).played();
        assert!(played.verify().is_ok(), "{words}: {:?}", played.verify());

        let usual = under(2, &played.rules);
        played.edit(1, |start: &mut Start| usual(start));
        let (_, reason) = played.rewritten_with(SECRET).failure();
        assert!(reason.contains(words), "{reason}");
    }
}

/// Seat 0 opens and answers a choice with almost none of its turn left, and then ends the turn.
fn choose_late(table: &mut Table) -> &mut Table {
    let answer = wire::Answer { choice: 1, picks: vec![0] };
    table.wait_ms(3_700).fire(0, 0).wait_ms(200).send(0, 0, answer).send(0, 0, wire::EndTurn {})
}

/// A log that ends the match as soon as it can, with the right state hash.
fn ended_at_once(cause: Cause, at_fault: &[u32]) -> Played {
    ended(Table::embers(&[]).played(), cause, at_fault)
}

pub fn ended(mut played: Played, cause: Cause, at_fault: &[u32]) -> Played {
    let mut journal =
        carom_log::Journal::after(played.record.summary.match_id, played.record.summary.head);
    let step = Step { cause: cause.into(), at_fault: at_fault.into(), ..Step::default() };
    let last = played.record.entries.last().unwrap();
    let (at, seq) = (last.server_timestamp, last.seq + 1);
    journal.step(at, &step);
    played.record.entries.extend(journal.take().unwrap().entries);

    let flaw = played.rewritten_with(SECRET).verify().unwrap_err().flaw;
    let crate::Flaw::Replay(carom_referee::Fault::StateHash { replayed, .. }) = flaw else {
        panic!("{flaw}")
    };
    played.edit(seq, |step: &mut Step| step.state_hash = replayed);
    played
}
