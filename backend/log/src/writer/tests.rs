use super::*;
use crate::{Journal, SlowDeadline, SlowState};

const A: Uuid = Uuid::from_u128(1);
const B: Uuid = Uuid::from_u128(2);

fn journal(id: Uuid) -> Journal {
    Journal::after(id, Head::default())
}

fn write(writer: &mut Writer, journal: &mut Journal) -> Head {
    let head = journal.takeover(0, Uuid::nil());
    writer.push(journal.take().unwrap());
    head
}

fn sizes(request: Option<Request>) -> Vec<(Uuid, usize)> {
    match request {
        Some(Request::Append(batch)) => {
            batch.iter().map(|a| (a.match_id, a.entries.len())).collect()
        }
        other => panic!("not an append: {other:?}"),
    }
}

#[test]
fn a_quiet_writer_starts_at_once_and_a_busy_one_gathers() {
    let (mut writer, mut a, mut b) = (Writer::new(10), journal(A), journal(B));
    let head = write(&mut writer, &mut a);
    assert_eq!(sizes(writer.next_request(100)), [(A, 1)]);

    write(&mut writer, &mut b);
    write(&mut writer, &mut a);
    write(&mut writer, &mut a);
    assert_eq!(writer.next_request(200), None, "one request at a time");
    assert_eq!(
        writer.handle_reply(Reply::Appended(vec![A]), 102),
        [(A, CommitOutcome::Committed(head))]
    );
    assert_eq!(writer.next_request(109), None);
    assert_eq!(sizes(writer.next_request(110)), [(A, 2), (B, 1)]);
}

#[test]
fn an_unknown_outcome_sends_the_same_bytes_again() {
    let (mut writer, mut a) = (Writer::new(10), journal(A));
    write(&mut writer, &mut a);
    let first = writer.next_request(0);
    write(&mut writer, &mut a);

    assert_eq!(writer.handle_reply(Reply::Unknown, 5), []);
    assert_eq!(writer.next_request(6), None);
    assert_eq!(writer.next_request(5 + RETRY_MS), first);
}

#[test]
fn a_match_that_was_left_out_is_judged_by_its_head() {
    let (mut writer, mut a, mut b) = (Writer::new(10), journal(A), journal(B));
    let ours = write(&mut writer, &mut a);
    let theirs = Head { chain: [9; 32], ..write(&mut writer, &mut b) };
    writer.next_request(0);
    write(&mut writer, &mut b);

    assert_eq!(writer.handle_reply(Reply::Appended(vec![]), 1), []);
    assert_eq!(writer.next_request(1), Some(Request::Heads(vec![A, B])));
    let outcomes = writer.handle_reply(Reply::Heads(vec![(A, ours), (B, theirs)]), 2);
    assert_eq!(outcomes, [(A, CommitOutcome::Committed(ours)), (B, CommitOutcome::Fenced)]);
    assert!(writer.is_idle(), "the lost match's later entries are dropped");
}

#[test]
fn one_unwritable_match_harms_no_other() {
    let mut writer = Writer::new(10);
    let head = write(&mut writer, &mut journal(A));
    write(&mut writer, &mut journal(B));
    writer.next_request(0);
    assert_eq!(writer.handle_reply(Reply::BadData, 1), []);

    assert_eq!(sizes(writer.next_request(1)), [(A, 1)]);
    assert_eq!(
        writer.handle_reply(Reply::Appended(vec![A]), 2),
        [(A, CommitOutcome::Committed(head))]
    );
    assert_eq!(sizes(writer.next_request(2)), [(B, 1)]);
    assert_eq!(writer.handle_reply(Reply::BadData, 3), [(B, CommitOutcome::BadData)]);
}

#[test]
fn a_match_that_fills_every_batch_starves_no_other() {
    let (mut writer, mut a) = (Writer::new(10), journal(A));
    let mut flood = |writer: &mut Writer| {
        for _ in 0..MAX_BATCH_ENTRIES {
            write(writer, &mut a);
        }
    };
    flood(&mut writer);
    write(&mut writer, &mut journal(B));
    assert_eq!(sizes(writer.next_request(0)), [(A, MAX_BATCH_ENTRIES)]);
    writer.handle_reply(Reply::Appended(vec![A]), 1);

    flood(&mut writer);
    assert!(sizes(writer.next_request(10)).contains(&(B, 1)));
}

fn slow_state(parks: bool) -> SlowState {
    SlowState {
        has_clock: true,
        deadline: SlowDeadline { at: 9, runs_out_at: 9, owed_from: 0 },
        near_at: None,
        wake_at: 9,
        awaited: vec![1],
        awaited_since: 0,
        seats: Vec::new(),
        parks,
    }
}

#[test]
fn an_append_with_no_entries_that_was_left_out_has_landed_only_if_it_parks() {
    let mut writer = Writer::new(10);
    writer.push(journal(A).take_with(slow_state(true)));
    writer.push(journal(B).take_with(slow_state(false)));
    assert_eq!(sizes(writer.next_request(0)), [(A, 0), (B, 0)]);
    assert_eq!(writer.handle_reply(Reply::Appended(Vec::new()), 1), []);

    assert_eq!(writer.next_request(1), Some(Request::Heads(vec![A, B])));
    let unchanged = Head::default();
    assert_eq!(
        writer.handle_reply(Reply::Heads(vec![(A, unchanged), (B, unchanged)]), 2),
        [(A, CommitOutcome::Committed(unchanged)), (B, CommitOutcome::Fenced)]
    );
}

#[test]
fn appends_that_are_joined_store_the_later_state() {
    let (mut writer, mut a) = (Writer::new(10), journal(A));
    writer.push(a.take_with(slow_state(true)));
    writer.push(a.take_with(slow_state(false)));

    let Some(Request::Append(batch)) = writer.next_request(0) else { panic!("no append") };
    assert!(!batch[0].parks());
}
