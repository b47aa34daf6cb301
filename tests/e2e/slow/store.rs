//! The store's statements for slow matches, against Postgres itself.

use carom_hosting::{Claimant, Whereabouts};
use carom_log::{Append, Journal, Signer, SlowDeadline, SlowSeat, SlowState, SlowWait, payload};
use carom_protocol::{EndReason, Outcome};
use carom_store::{CreationOutcome, MatchKey, NewMatch, NoticeType, Store, limits::KEPT_OUTAGES};
use futures_util::future::join_all;
use uuid::Uuid;

use crate::harness::*;

const NODE: Uuid = Uuid::from_u128(1);
const OTHER_NODE: Uuid = Uuid::from_u128(2);
const NORTH: Uuid = Uuid::from_u128(3);
const SOUTH: Uuid = Uuid::from_u128(4);
/// A time in 2096.
const FAR: i64 = 4_000_000_000_000;

async fn store(stack: &Stack, notices: &[NoticeType]) -> Store {
    let store = Store::connect(stack.postgres.url()).await.unwrap().with_notices(notices);
    store.migrate().await.unwrap();
    store
}

fn claimant(node_id: Uuid) -> Claimant {
    Claimant { node_id, engine_version: 2, may_claim_expired_on: None }
}

/// A match that has waited for one seat since `revision`. That seat's player needs a notice.
fn waiting_for(awaited: u32, revision: u32, deadline: i64) -> SlowState {
    let seat = |seat| SlowSeat { seat, seen: None, needs_notice: seat == awaited };
    SlowState {
        has_clock: true,
        deadline: SlowDeadline { at: deadline, runs_out_at: deadline + 7, owed_from: 1 },
        near_at: Some(deadline - 100),
        wake_at: deadline + 7,
        awaited: vec![awaited],
        awaited_since: revision,
        seats: vec![seat(0), seat(1)],
        parks: false,
    }
}

fn new_match(id: u128, players: [Uuid; 2], deadline: i64) -> NewMatch {
    let seat = |player: Uuid| payload::Occupant {
        player_id: player.as_bytes().to_vec(),
        ..Default::default()
    };
    let start = payload::Start {
        engine_version: 2,
        pace: payload::Pace::Slow.into(),
        seats: players.map(seat).into(),
        ..Default::default()
    };
    let slow = Some(SlowState { parks: true, ..waiting_for(0, 0, deadline) });
    NewMatch { match_id: Uuid::from_u128(id), started_at: 1, start, key: None, slow }
}

async fn claimed_match(store: &Store, id: u128) -> (Uuid, Journal) {
    let new = new_match(id, [NORTH, SOUTH], FAR);
    assert_eq!(store.create_match(&new).await.unwrap(), CreationOutcome::Made(new.match_id));
    assert!(store.claim(new.match_id, claimant(NODE)).await.unwrap());
    let head = store.entries(new.match_id).await.unwrap()[0].head();
    (new.match_id, Journal::after(new.match_id, head))
}

async fn is_stored(store: &Store, append: &Append) -> bool {
    let stored = store.log_connection(NODE).append(std::slice::from_ref(append)).await.unwrap();
    stored == [append.match_id]
}

/// Takes the stored notices, as a delivery does.
async fn take_notices(stack: &Stack) -> Vec<String> {
    let query =
        "WITH taken AS (DELETE FROM notices RETURNING concat_ws(' ', type, seat, wait) AS notice)
                 SELECT notice FROM taken ORDER BY notice";
    sqlx::query_scalar(query).fetch_all(&mut stack.sql().await).await.unwrap()
}

async fn warnings(stack: &Stack) -> Vec<Option<i64>> {
    let query = sqlx::query_scalar("SELECT warn_at FROM slow_seats ORDER BY seat");
    query.fetch_all(&mut stack.sql().await).await.unwrap()
}

#[tokio::test]
async fn a_state_is_stored_behind_the_fence_and_parks_the_match() {
    let stack = Stack::start();
    let store = store(&stack, &[]).await;
    let (id, mut journal) = claimed_match(&store, 10).await;
    let wait = async || store.match_listings(&[id]).await.unwrap().remove(0).wait;
    let seen = async || store.slow_records(&[id]).await.unwrap().remove(0).seen;
    let mut state = waiting_for(1, 4, FAR + 50);

    let early = journal.take_with(state.clone());
    state.seats[1].seen = Some(3);
    assert!(is_stored(&store, &journal.take_with(state.clone())).await);
    assert!(is_stored(&store, &early).await);
    let expected = Some(SlowWait { awaited: vec![1], deadline: FAR + 50 });
    assert_eq!((wait().await, seen().await), (expected.clone(), vec![(1, 3)]));
    assert!(!store.claim(id, claimant(OTHER_NODE)).await.unwrap());

    let parking = journal.take_with(SlowState { parks: true, ..state });
    assert!(is_stored(&store, &parking).await && !is_stored(&store, &parking).await);
    stack.await_parked(1).await;
    assert_eq!(
        store.whereabouts(&[id]).await.unwrap(),
        [Whereabouts::Vacant { engine_version: 2 }]
    );
    assert!(store.claim(id, claimant(OTHER_NODE)).await.unwrap());
    assert!(!is_stored(&store, &journal.take_with(waiting_for(0, 9, FAR))).await);
    assert_eq!((wait().await, store.entries(id).await.unwrap().len()), (expected, 1));
    assert_eq!((take_notices(&stack).await, warnings(&stack).await), (vec![], vec![None, None]));
}

#[tokio::test]
async fn each_wait_gives_a_seat_one_notice_and_one_warning() {
    let stack = Stack::start();
    let store = store(&stack, &NoticeType::ALL).await;
    let (_, mut journal) = claimed_match(&store, 10).await;
    assert_eq!(take_notices(&stack).await, ["match.started -1 -1", "seat.awaited 0 0"]);
    assert_eq!(warnings(&stack).await, [Some(FAR - 100), None]);
    let mut after = async |state| {
        assert!(is_stored(&store, &journal.take_with(state)).await);
        (take_notices(&stack).await.join(", "), warnings(&stack).await)
    };

    assert_eq!(after(waiting_for(0, 0, FAR + 30)).await, ("".into(), vec![Some(FAR - 70), None]));
    let mut connected = waiting_for(1, 1, FAR);
    connected.seats[1].needs_notice = false;
    assert_eq!(after(connected).await, ("".into(), vec![None, Some(FAR - 100)]));
    // The warning is sent.
    stack.execute("UPDATE slow_seats SET warn_at = NULL").await;
    assert_eq!(after(waiting_for(1, 1, FAR)).await, ("seat.awaited 1 1".into(), vec![None, None]));
    assert_eq!(after(waiting_for(1, 1, FAR + 30)).await, ("".into(), vec![None, None]));
    let next = ("seat.awaited 1 2".into(), vec![None, Some(FAR - 100)]);
    assert_eq!(after(waiting_for(1, 2, FAR)).await, next);

    store
        .create_match(&NewMatch { slow: None, ..new_match(11, [NORTH, SOUTH], FAR) })
        .await
        .unwrap();
    assert_eq!(take_notices(&stack).await, ["match.started -1 -1"]);
}

#[tokio::test]
async fn a_departure_an_end_and_a_forced_abort_free_places_and_keep_what_was_seen() {
    let stack = Stack::start();
    let store = store(&stack, &NoticeType::ALL).await;
    let (ended, mut journal) = claimed_match(&store, 10).await;
    let (aborted, _) = claimed_match(&store, 11).await;
    let open = async || {
        let of = async |player| store.open_matches_of(player, None, 10).await.unwrap();
        (of(NORTH).await, of(SOUTH).await)
    };

    journal.departure(2, &payload::Departure { seat: 1, ..Default::default() });
    assert!(is_stored(&store, &journal.take_with(waiting_for(0, 0, FAR))).await);
    assert!(is_stored(&store, &journal.take_with(waiting_for(0, 1, FAR))).await);
    assert_eq!(open().await, (vec![aborted, ended], vec![aborted]));

    let outcome = Outcome { reason: EndReason::Abandoned.into(), ..Default::default() };
    journal.end(3, &payload::End { outcome, ..Default::default() }, &Signer::from_secret(SECRET));
    let mut last = SlowState { parks: true, ..waiting_for(0, 1, FAR) };
    last.seats[0].seen = Some(1);
    assert!(is_stored(&store, &journal.take_with(last)).await);
    assert!(store.force_abort(aborted, NODE, 4).await.unwrap());

    assert_eq!((open().await, warnings(&stack).await), ((vec![], vec![]), vec![None; 4]));
    assert_eq!(stack.count("SELECT count(*) FROM slow_matches").await, 0);
    assert_eq!(stack.count("SELECT count(owner) FROM matches").await, 0);
    assert_eq!(store.slow_records(&[ended]).await.unwrap()[0].seen, [(0, 1)]);
}

#[tokio::test]
async fn racing_callers_fill_a_players_places_exactly_and_a_repeat_finds_its_match() {
    let stack = Stack::start();
    let store = store(&stack, &[]).await;
    let key = Some(MatchKey { key: "first".into(), request_hash: [7; 32] });
    let first = NewMatch { key, ..new_match(10, [NORTH, SOUTH], FAR) };
    store.create_match(&first).await.unwrap();

    let store = &store;
    let make_some = async |caller: u128| {
        for id in (1..=14).map(|number| 100 * caller + number) {
            let made = store.create_match(&new_match(id, [Uuid::from_u128(id), SOUTH], FAR)).await;
            let refused = CreationOutcome::TooManyMatches { player_id: SOUTH };
            assert!([CreationOutcome::Made(Uuid::from_u128(id)), refused].contains(&made.unwrap()));
        }
    };
    join_all((1..=8).map(make_some)).await;

    assert_eq!(store.count_open_slow_matches(SOUTH).await.unwrap(), 100);
    assert_eq!(store.count_matches().await.unwrap(), 100);
    let repeat = NewMatch { match_id: Uuid::from_u128(11), ..first.clone() };
    assert_eq!(store.create_match(&repeat).await.unwrap(), CreationOutcome::Made(first.match_id));
}

#[tokio::test]
async fn only_due_matches_are_vacant_and_the_oldest_come_first() {
    let stack = Stack::start();
    let store = store(&stack, &[]).await;
    for (id, deadline) in [(10, FAR), (11, 3_000), (12, 1_000), (13, 2_000), (14, FAR)] {
        store.create_match(&new_match(id, [NORTH, SOUTH], deadline)).await.unwrap();
    }
    let vacant = async |version, limit| -> Vec<u128> {
        store.vacant_matches(version, limit).await.unwrap().iter().map(Uuid::as_u128).collect()
    };
    assert_eq!((vacant(2, 9).await, vacant(2, 2).await), (vec![12, 13, 11], vec![12, 13]));
    assert!(vacant(1, 9).await.is_empty());

    store.lease_connection(NODE, "http://node".into()).renew().await.unwrap();
    stack.execute("UPDATE nodes SET lease_until = now() + '1 hour'").await;
    assert!(store.claim(Uuid::from_u128(12), claimant(NODE)).await.unwrap());
    // This node has no lease, so its match has lost its node.
    assert!(store.claim(Uuid::from_u128(14), claimant(OTHER_NODE)).await.unwrap());
    assert_eq!((vacant(2, 1).await, vacant(2, 9).await), (vec![14], vec![14, 13, 11]));
    assert_eq!(store.nodes().await.unwrap().unowned_matches, 1);
}

#[tokio::test]
async fn a_renewal_records_the_span_since_any_node_last_served_and_few_spans_are_kept() {
    let stack = Stack::start();
    let store = store(&stack, &[]).await;
    let renew =
        async |node_id| store.lease_connection(node_id, String::new()).renew().await.unwrap();
    let outages = async || stack.count("SELECT count(*) FROM outages").await;
    let latest_ms = "SELECT ended_at - began_at FROM outages ORDER BY ended_at DESC LIMIT 1";
    renew(NODE).await;
    stack.execute("UPDATE nodes SET lease_until = now() + '1 hour'").await;
    renew(OTHER_NODE).await;
    store.release(OTHER_NODE).await.unwrap();
    assert_eq!(outages().await, 0);

    store.release(NODE).await.unwrap();
    stack.execute("UPDATE departed_nodes SET served_until = served_until - 7200000").await;
    renew(NODE).await;
    assert_eq!((outages().await, stack.count(latest_ms).await / 600_000), (1, 12));

    // A node that stops long after its lease has expired has not served meanwhile.
    stack.execute("UPDATE nodes SET lease_until = now() - interval '30 minutes'").await;
    store.release(NODE).await.unwrap();
    renew(NODE).await;
    assert_eq!((outages().await, stack.count(latest_ms).await / 600_000), (2, 3));

    stack
        .execute(
            "INSERT INTO outages SELECT at, at + 5 FROM generate_series(1, 1000) n,
                 LATERAL (SELECT carom_now_ms() - 100000 + n AS at) recent;
             UPDATE nodes SET lease_until = now()",
        )
        .await;
    renew(NODE).await;
    assert_eq!(outages().await, 2 + KEPT_OUTAGES as i64);
    assert_eq!(
        stack.count("SELECT count(*) FROM outages WHERE ended_at - began_at > 600000").await,
        2
    );
}
