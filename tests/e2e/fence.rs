//! The store's fence and leases, against Postgres itself.

use carom_hosting::{Claimant, Owner, PrimaryId, Whereabouts};
use carom_log::{Append, Journal, Signer, payload};
use carom_protocol::{EndReason, Outcome};
use carom_store::{NewMatch, Store};
use uuid::Uuid;

use crate::harness::*;

const OLD: Uuid = Uuid::from_u128(1);
const NEW: Uuid = Uuid::from_u128(2);

fn claimant(node_id: Uuid, may_claim_expired_on: Option<PrimaryId>) -> Claimant {
    Claimant { node_id, engine_version: 1, may_claim_expired_on }
}

/// `NEW`, with a lease on the present primary, and free to take matches from an expired one.
async fn adopter(store: &Store) -> Claimant {
    let lease = store.lease_connection(NEW, "http://new".into()).renew().await.unwrap();
    claimant(NEW, Some(lease.primary))
}

async fn store(stack: &Stack) -> Store {
    let store = Store::connect(stack.postgres.url()).await.unwrap();
    store.migrate().await.unwrap();
    store
}

async fn owned_match(store: &Store, id: u128) -> Journal {
    let match_id = Uuid::from_u128(id);
    let start = payload::Start { engine_version: 1, ..Default::default() };
    store
        .create_match(&NewMatch { match_id, started_at: 1, start, key: None, slow: None })
        .await
        .unwrap();
    assert!(store.claim(match_id, claimant(OLD, None)).await.unwrap());
    Journal::after(match_id, store.entries(match_id).await.unwrap()[0].head())
}

fn next(journal: &mut Journal) -> Append {
    journal.takeover(2, OLD);
    journal.take().unwrap()
}

#[tokio::test]
async fn an_append_lands_once_and_only_for_the_matches_that_the_node_owns() {
    let stack = Stack::start();
    let store = store(&stack).await;
    let batch =
        [next(&mut owned_match(&store, 10).await), next(&mut owned_match(&store, 11).await)];
    let (kept, taken) = (batch[0].match_id, batch[1].match_id);
    assert!(store.claim(taken, adopter(&store).await).await.unwrap());

    let mut connection = store.log_connection(OLD);
    assert_eq!(connection.append(&batch).await.unwrap(), [kept]);
    assert!(connection.append(&batch).await.unwrap().is_empty());
    assert_eq!(connection.heads(&[kept]).await.unwrap(), [(kept, batch[0].head())]);
    assert_eq!(store.entries(kept).await.unwrap()[1..], batch[0].entries);
    assert_eq!(store.entries(taken).await.unwrap().len(), 1);
}

#[tokio::test]
async fn an_append_that_waits_behind_a_takeover_is_fenced_out() {
    let stack = Stack::start();
    let store = store(&stack).await;
    let batch = [next(&mut owned_match(&store, 10).await)];
    let mut rival = stack.sql().await;
    sqlx::raw_sql("BEGIN; UPDATE matches SET owner = gen_random_uuid()")
        .execute(&mut rival)
        .await
        .unwrap();

    let mut connection = store.log_connection(OLD);
    let take_over = async {
        let waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted";
        eventually("the append waits", async || (stack.count(waiting).await > 0).then_some(()))
            .await;
        sqlx::raw_sql("COMMIT").execute(&mut rival).await.unwrap();
    };
    let (stored, ()) = tokio::join!(connection.append(&batch), take_over);
    assert!(stored.unwrap().is_empty());
    assert_eq!(stack.count("SELECT count(*) FROM match_log").await, 1);
}

#[tokio::test]
async fn an_end_entry_sets_the_outcome_and_leaves_a_job() {
    let stack = Stack::start();
    let store = store(&stack).await;
    let mut journal = owned_match(&store, 10).await;
    let outcome = Outcome { winner: Some(1), reason: EndReason::Conceded.into(), placings: None };
    journal.end(5, &payload::End { outcome, ..Default::default() }, &Signer::from_secret(SECRET));
    let ids = store.log_connection(OLD).append(&[journal.take().unwrap()]).await.unwrap();

    let summary = store.stored_matches(&ids).await.unwrap().remove(0).summary;
    assert_eq!((summary.ended_at, summary.outcome, summary.head.seq), (Some(5), Some(outcome), 2));
    assert_eq!(stack.count("SELECT count(*) FROM match_jobs").await, 1);
    assert!(!store.claim(ids[0], adopter(&store).await).await.unwrap());
}

#[tokio::test]
async fn a_match_changes_owner_only_after_its_lease_and_only_to_a_node_that_can_replay_it() {
    let stack = Stack::start();
    let store = store(&stack).await;
    store.lease_connection(OLD, "http://old".into()).renew().await.unwrap();
    let id = next(&mut owned_match(&store, 10).await).match_id;
    let set_lease =
        async |sql: &'static str| sqlx::raw_sql(sql).execute(&mut stack.sql().await).await.unwrap();

    set_lease("UPDATE nodes SET lease_until = now() + interval '1 hour'").await;
    assert!(!store.claim(id, adopter(&store).await).await.unwrap());
    assert_eq!(
        store.whereabouts(&[id]).await.unwrap()[0],
        Whereabouts::Owned(Owner { node_id: OLD, url: "http://old".into() })
    );
    assert!(store.vacant_matches(1, 10).await.unwrap().is_empty());

    set_lease("UPDATE nodes SET lease_until = now()").await;
    assert_eq!(store.vacant_matches(1, 10).await.unwrap(), [id]);
    assert!(!store.claim(id, claimant(NEW, None)).await.unwrap());
    assert!(
        !store.claim(id, Claimant { engine_version: 0, ..adopter(&store).await }).await.unwrap()
    );
    assert!(store.claim(id, adopter(&store).await).await.unwrap());
}

#[tokio::test]
async fn an_expired_lease_gives_up_no_match_to_a_node_that_last_renewed_on_another_primary() {
    let mut stack = Stack::start();
    let before = store(&stack).await;
    let id = next(&mut owned_match(&before, 10).await).match_id;
    let unaware = adopter(&before).await;
    stack.postgres.stop_immediate().unwrap();
    stack.postgres.restart().unwrap();

    let after = store(&stack).await;
    assert!(!after.claim(id, unaware).await.unwrap());
    assert!(after.claim(id, adopter(&after).await).await.unwrap());
}

#[tokio::test]
async fn a_renewal_names_the_nodes_that_were_lately_alive_with_the_latest_first() {
    let stack = Stack::start();
    let store = store(&stack).await;
    sqlx::raw_sql(
        "INSERT INTO nodes (id, url, lease_until) VALUES
             (gen_random_uuid(), 'http://long-dead', now() - interval '20 minutes'),
             (gen_random_uuid(), 'http://expired', now() - interval '1 minute'),
             (gen_random_uuid(), 'http://live', now() + interval '1 minute')",
    )
    .execute(&mut stack.sql().await)
    .await
    .unwrap();

    let lease = store.lease_connection(NEW, "http://new".into()).renew().await.unwrap();
    assert_eq!(lease.peers, ["http://live", "http://expired"]);
}
