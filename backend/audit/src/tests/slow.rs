//! A slow match: what a forger might write of its clock, and how its story is told.

use std::sync::Arc;

use carom_log::{
    Entry, Journal, Kind, ReplayFile,
    limits::RECONNECT_MS,
    payload::{Cause, Clocks, Command, Extension, Pace, Start, Step},
};
use carom_protocol::{Answer, Cancel, EndReason, EndTurn, StandingPass, StandingPassKind};
use carom_rules::{ENGINE_VERSION, Ruleset};
use uuid::Uuid;

use super::{
    forgery::{assert_fails, ended},
    table::{Played, STARTED_AT, Table, duel_with, embers_with, windows_with},
};
use crate::{Side, Stored, diff_replays, diff_rulesets, reports};

const HOUR: i64 = 3_600_000;
const DAY: i64 = 24 * HOUR;
/// From a deadline to its timeout: the reserve, the longest delay of a command, and a millisecond.
const SPARE_MS: i64 = HOUR + 120 + 1;

fn slow(rules: Arc<Ruleset>, seed: u8, turn_ms: i64, reserve_ms: i64) -> Table {
    Table::with_start(rules.clone(), seed, |start| {
        let (turn_ms, reserve_ms) = (turn_ms as u32, reserve_ms as u32);
        start.clocks = Clocks { turn_ms, reserve_ms, ..Clocks::SLOW };
        start.limits =
            carom_referee::start_limits(ENGINE_VERSION, &rules, Pace::Slow, &start.clocks);
        start.set_pace(Pace::Slow);
    })
}

fn two_day_turns() -> Table {
    slow(embers_with(&[]), 1, 2 * DAY, HOUR)
}

fn no_clock() -> Table {
    slow(embers_with(&[]), 1, 0, 0)
}

/// Entry 2 gives back three hours of the first turn, and entry 3 is seat 0's end of that turn.
fn extended() -> Table {
    let mut table = two_day_turns();
    table.park_for(5 * HOUR, &[(HOUR, 4 * HOUR)]).send(0, 0, EndTurn {});
    table
}

/// An honest log, and the number of its last entry.
#[track_caller]
fn honest(table: &Table) -> (Played, i64) {
    let played = table.played();
    assert_eq!(played.verify().map(drop), Ok(()));
    let last = played.record.summary.head.seq;
    (played, last)
}

/// The log's last entry is a command, which must have this deadline and can have no other.
#[track_caller]
fn assert_deadline(table: &Table, after_start_ms: i64) {
    let (played, last) = honest(table);
    let right = STARTED_AT + after_start_ms;
    for wrong in [right - 1, right + 1, 0] {
        let mut forged = played.clone();
        forged.edit(last, |command: &mut Command| command.deadline = wrong);
        let words = format!("the deadline is {wrong}, but the entries before it give {right}");
        assert_fails(&mut forged, last, &words);
    }
}

fn with_entry(mut played: Played, write: impl FnOnce(&mut Journal)) -> Played {
    let mut journal = Journal::after(played.record.summary.match_id, played.record.summary.head);
    write(&mut journal);
    played.record.entries.extend(journal.take().unwrap().entries);
    played
}

#[test]
fn a_deadline_is_exactly_the_one_that_follows_from_the_log() {
    assert_deadline(two_day_turns().park_for(DAY, &[]).send(0, 0, EndTurn {}), 2 * DAY);
    assert_deadline(&extended(), 2 * DAY + 3 * HOUR);

    let cue = ("{ shoot = 20, hit = { damage = 2 } }", "{ cue = 'long' }\n[cues]\nlong = 900");
    let mut table = slow(embers_with(&[cue]), 1, DAY, 0);
    table.park_for(HOUR, &[]).fire(0, 0).end_turn().send(1, 0, EndTurn {});
    assert_deadline(&table, HOUR + 200 + 900 + DAY);
}

#[test]
fn a_window_that_resumes_has_what_was_left_or_a_quarter_of_a_turn() {
    for (waited, left) in [(3 * HOUR, 5 * HOUR - 121), (7 * HOUR, 2 * HOUR)] {
        let mut table = slow(windows_with(&[]), 1, 8 * HOUR, 0);
        // With one seat in the window, the play runs at once.
        table.end_turn().park_for(waited + 121, &[]).play(0, "ponder");
        let asked_at = 200 + waited + 121;
        assert_deadline(table.send(0, 0, Cancel { sequence_id: 9 }), asked_at + 8 * HOUR);

        table.park_for(HOUR, &[]).send(0, 0, Answer { choice: 1, picks: vec![0] });
        assert_deadline(table.send(0, 0, Cancel { sequence_id: 9 }), asked_at + HOUR + left);
    }
}

#[test]
fn an_extension_is_for_a_past_span_that_the_clock_ran_through() {
    type Change = fn(&mut Extension);
    let not_owed = "a span that the clock did not run through";
    let cases: [(Change, &str); 5] = [
        (|it| (it.until, it.deadline) = (it.until + DAY, it.deadline + DAY), "had not passed"),
        (|it| (it.from, it.until) = (it.from - DAY, it.until - DAY), not_owed),
        (|it| it.deadline += 1, "but the entries before it give"),
        (|it| it.deadline -= 1, "but the entries before it give"),
        // The hour before the match began is not owed.
        (
            |it| (it.from, it.deadline) = (it.from - 2 * HOUR, it.deadline + 2 * HOUR),
            "before it give",
        ),
    ];
    for (change, words) in cases {
        assert_fails(honest(&extended()).0.edit(2, change), 2, words);
    }

    let extension = |from: i64, until: i64| {
        let deadline =
            STARTED_AT + (2 * DAY + 3 * HOUR + until - from).max(until + RECONNECT_MS - SPARE_MS);
        let entry = Extension { from: STARTED_AT + from, until: STARTED_AT + until, deadline };
        with_entry(extended().played(), |journal| {
            _ = journal.extension(STARTED_AT + 9 * DAY, &entry)
        })
    };
    let runs_out = 2 * DAY + 3 * HOUR + SPARE_MS;
    assert_fails(&mut extension(HOUR, 4 * HOUR), 4, "was given back before");
    assert_fails(&mut extension(runs_out, 3 * DAY), 4, not_owed);
    let mut just_in_time = extension(runs_out - 1, 3 * DAY);
    just_in_time.update_row();
    assert_eq!(just_in_time.verify().map(drop), Ok(()));
}

#[test]
fn a_timeout_waits_for_the_extended_deadline_and_the_reserve() {
    let mut table = extended();
    table.park_for(2 * DAY - 2 * HOUR + SPARE_MS, &[]);
    let (played, last) = honest(&table);

    let mut early = played.clone();
    early.entry(last).server_timestamp -= 1;
    assert_fails(&mut early, last, "the timeout came 1 ms before");

    let mut unextended = played;
    unextended.edit(last, |step: &mut Step| step.deadline -= 3 * HOUR);
    assert_fails(&mut unextended, last, "but the entries before it give");
}

#[test]
fn a_step_cannot_be_dated_back_to_shorten_the_next_clock() {
    let (mut played, last) = honest(two_day_turns().park_for(DAY, &[]).end_turn());
    played.entry(last).server_timestamp -= HOUR;
    assert_fails(&mut played, last, "earlier than that of the entry before");
}

#[test]
fn only_a_match_with_no_clock_is_abandoned_and_only_after_its_idle_days() {
    let mut table = no_clock();
    table.park_for(9 * DAY, &[]).send(0, 0, EndTurn {}).park_for(32 * DAY, &[(DAY, 3 * DAY)]);
    let (mut played, last) = honest(&table);
    assert_eq!(played.record.summary.outcome.unwrap().reason(), EndReason::Abandoned);
    let text = played.story().steps.pop().unwrap().text;
    assert!(text.contains("nobody has moved for 30 days"), "{text}");

    // The extension is logged at the same load as the step, and so has to move with it.
    for seq in [last - 2, last - 1] {
        played.entry(seq).server_timestamp -= 1;
    }
    assert_fails(&mut played, last - 1, "the abandonment came 1 ms before");

    let mut timed = ended(two_day_turns().played(), Cause::Abandon, &[]);
    timed.entry(2).server_timestamp += 99 * DAY;
    assert_fails(&mut timed, 2, "a slow match that has a clock is abandoned");
}

#[test]
fn a_match_with_no_clock_has_no_deadline() {
    let (mut played, last) = honest(no_clock().send(0, 0, EndTurn {}));
    played.edit(last, |command: &mut Command| command.deadline = STARTED_AT + 30 * DAY);
    assert_fails(&mut played, last, "the entries before it give 0");
}

#[test]
fn each_pace_has_only_its_own_entries() {
    let fresh = || two_day_turns().played();
    assert_fails(
        &mut ended(fresh(), Cause::NoShow, &[1]),
        2,
        "a seat of a slow match is said never",
    );
    assert_fails(&mut with_entry(fresh(), |log| _ = log.arrival(STARTED_AT, 0)), 2, "arrival");
    let mut taken_over = with_entry(fresh(), |log| _ = log.takeover(STARTED_AT, Uuid::max()));
    assert_fails(&mut taken_over, 2, "takeover");

    let entry = Extension { from: STARTED_AT, until: STARTED_AT + 9, deadline: STARTED_AT + 4_009 };
    let mut live =
        with_entry(Table::embers(&[]).played(), |log| _ = log.extension(entry.until, &entry));
    assert_fails(&mut live, 4, "extension");
}

#[test]
fn honest_matches_with_timeouts_choices_and_outages_verify() {
    let (mut extensions, mut timeouts) = (0, 0);
    for seed in 0..8 {
        let rules = if seed % 2 == 0 { windows_with(&[]) } else { duel_with(&[]) };
        let played = slow(rules, seed, 4_000, 1_000).play_out(seed.into());
        assert_eq!(played.verify().map(|verified| verified.signed), Ok(true), "seed {seed}");
        let story = played.story();
        extensions += story.extensions.len();
        timeouts += story.steps.iter().filter(|step| step.deadline.is_some()).count();
    }
    assert!(extensions > 0 && timeouts > 0, "{extensions} extensions, {timeouts} timeouts");
}

#[test]
fn the_story_has_each_wait_and_extension() {
    let mut table = extended();
    table.park_for(DAY, &[]).send(1, 0, EndTurn {}).send(0, 0, EndTurn {});
    let (played, _) = honest(&table);
    let story = played.story();

    let second = STARTED_AT + 3 * DAY + 5 * HOUR;
    let waits: Vec<_> = story.waits.iter().map(|wait| (wait.seq, wait.deadline)).collect();
    assert_eq!(waits, [(1, STARTED_AT + 2 * DAY), (5, second)]);
    assert_eq!(story.extensions[0].gained_ms, 3 * HOUR);
    let why = story.commands[0].why.join(" ");
    assert!(why.contains("with 1 day 22 h left on the clock"), "{why}");

    let report = reports::story(&played.record, story);
    let (info, extension) = (report.info.unwrap(), report.extensions[0]);
    assert_eq!((extension.from, extension.until), (STARTED_AT + HOUR, STARTED_AT + 4 * HOUR));
    assert_eq!((report.steps[0].next_deadline, info.deadline), (second, second));
    assert_eq!(info.seats.iter().map(|seat| seat.awaited).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn the_story_says_which_windows_a_standing_pass_closed() {
    let pass = |kind: StandingPassKind| StandingPass { kind: kind.into() };
    let mut table = slow(windows_with(&[]), 1, DAY, 0);
    table.send(1, 0, pass(StandingPassKind::AllResponses)).end_turn().play(0, "bolt");
    table.send(1, 0, pass(StandingPassKind::Unspecified)).play(0, "bolt").send(1, 0, EndTurn {});
    let story = honest(&table).0.story();

    let first = &story.commands[0];
    assert!(first.text.starts_with("leaves a standing pass for all responses"), "{}", first.text);
    assert_eq!((first.action, first.fate), ("standing_pass", crate::CommandFate::Ran));
    let texts: Vec<&str> = story.steps.iter().map(|step| step.text.as_str()).collect();
    let closed: Vec<_> = texts.iter().filter(|text| text.contains("standing pass")).collect();
    let told =
        "Window 3 (responses, turn 1) is complete. A standing pass ended the part of seat 1.";
    assert_eq!(closed, [&told], "{texts:#?}");
}

#[test]
fn a_replay_file_and_a_diff_know_extensions_and_the_pace() {
    let played = extended().concede();
    let file = ReplayFile { record: played.record.clone(), ruleset: played.rules.bytes().to_vec() };
    let stored = Stored::from(ReplayFile::parse(&file.encode().unwrap()).unwrap());
    assert!(stored.record.entries.iter().any(|entry: &Entry| entry.kind == Kind::Extension));
    assert!(crate::verify(&stored.record, &stored.pinned(), &super::table::keys()).unwrap().signed);

    let differing_field = |other: &Played| {
        let [a, b] = [&played, other].map(|it| Side { record: &it.record, ruleset: &it.rules });
        diff_replays(a, b).log.unwrap().field
    };
    assert_eq!(differing_field(played.clone().edit(2, |it: &mut Extension| it.from -= 1)), "from");
    assert_eq!(differing_field(played.clone().edit(1, |it: &mut Start| it.pace = 0)), "pace");
}

#[test]
fn rules_that_only_take_longer_to_show_do_not_part_from_a_match_with_an_extension() {
    let shot = "{ shoot = 20, hit = { damage = 2 } }";
    let [short, long] = [100, 900]
        .map(|ms| embers_with(&[(shot, &format!("{{ cue = 'glow' }}\n[cues]\nglow = {ms}"))]));
    let mut table = slow(short, 1, DAY, 0);
    let played = table.fire(0, 0).end_turn().park_for(3 * HOUR, &[(HOUR, 2 * HOUR)]).concede();
    assert_eq!(played.story().extensions.len(), 1);

    let side = Side { record: &played.record, ruleset: &played.rules };
    assert_eq!(diff_rulesets(side, &long).state, None);
}
