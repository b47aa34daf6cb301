//! A rating or a webhook that fails waits by itself, and is seen to.

use serde_json::Value;
use sqlx::{AssertSqlSafe, Connection};

use crate::harness::*;

fn stack_for(studio: &Studio) -> Stack {
    let secrets = "webhook_secrets = ['whsec_dGhlIG9sZCBzZWNyZXQgb2YgdGhlIHRlc3Rz']";
    let url = &studio.url;
    Stack::with_settings(&format!(
        "webhook_url = '{url}'\n{secrets}\n[queues.duel]\n{EAGER_PAIRING}"
    ))
}

async fn until_metric(node: &Node, series: &str, value: f64) {
    eventually(series, async || (node.metric(series).await == value).then_some(())).await;
}

#[tokio::test]
async fn matches_that_cannot_be_rated_hold_up_no_other_and_are_rated_once_they_can_be() {
    let mut studio = Studio::down();
    studio.answer(204, "");
    let stack = stack_for(&studio);
    let node = stack.node();
    let mut matches = Vec::new();
    for _ in 0..3 {
        let players = [node.player().await, node.player().await];
        matches.push((node.pair("duel", [&players[0], &players[1]]).await, players));
    }
    // Postgres refuses the first match's rating, and the second's waits for a lock.
    let [refused, locked] = [0, 1].map(|index| &matches[index].1[1].player_id);
    let (mut sql, mut locker) = (stack.sql().await, stack.sql().await);
    let plant = format!(
        "ALTER TABLE ratings ADD CONSTRAINT planted CHECK (player_id <> '{refused}');
         INSERT INTO ratings VALUES ('{locked}', 'duel', 1500, 350, 0.06)"
    );
    sqlx::raw_sql(AssertSqlSafe(plant)).execute(&mut sql).await.unwrap();
    let mut lock = locker.begin().await.unwrap();
    sqlx::query("SELECT FROM ratings FOR UPDATE").execute(&mut *lock).await.unwrap();
    for (match_id, players) in &matches {
        node.concede(match_id, &players[0]).await;
    }

    until_metric(&node, "carom_webhooks_delivered_total", 1.0).await;
    assert_eq!(studio.requests()[0].headers["webhook-id"], format!("match_ended_{}", matches[2].0));
    assert_eq!(stack.count("SELECT sum(matches) FROM ratings").await, 2);
    until_metric(&node, "carom_ratings_failing", 2.0).await;
    assert!(node.metric("carom_rating_failures_total").await >= 2.0);
    for ((match_id, _), cause) in matches.iter().zip(["planted", "lock timeout"]) {
        let is_it = |line: &str| ["ERROR", match_id, cause].iter().all(|part| line.contains(part));
        assert!(node.log().lines().any(is_it), "{}", node.log());
    }

    lock.rollback().await.unwrap();
    sqlx::raw_sql("ALTER TABLE ratings DROP CONSTRAINT planted").execute(&mut sql).await.unwrap();
    let page = include_str!("../../docs/production.md");
    let hurry = page.split('`').find(|code| code.starts_with("UPDATE match_jobs")).unwrap();
    sqlx::raw_sql(hurry).execute(&mut sql).await.unwrap();
    until_metric(&node, "carom_webhooks_delivered_total", 3.0).await;
    assert_eq!(stack.count("SELECT sum(matches) FROM ratings").await, 6);
}

/// Makes a webhook due as if it had failed this often, and gives the wait in seconds that is
/// stored when it fails again. Any wait that this is used for is far longer than a claim's hold.
async fn wait_after(stack: &Stack, failures: i32) -> i64 {
    let due = sqlx::query("UPDATE match_jobs SET attempts = $1, run_at = now()").bind(failures);
    due.execute(&mut stack.sql().await).await.unwrap();
    let wait = "SELECT extract(epoch FROM run_at - now())::bigint FROM match_jobs";
    eventually("the wait is stored", async || Some(stack.count(wait).await).filter(|&s| s > 60))
        .await
}

#[tokio::test]
async fn a_refused_webhook_waits_twice_as_long_each_time_or_as_long_as_it_is_asked_to() {
    let mut studio = Studio::down();
    studio.answer_with_header(429, "retry-after: 900");
    let stack = stack_for(&studio);
    let node = stack.node();
    let (match_id, _) = node.duel().await;
    node.admin("POST", &format!("/v1/admin/matches/{match_id}/abort"), Value::Null).await;
    let asked = "SELECT count(*) FROM match_jobs WHERE run_at - now() BETWEEN '800 s' AND '900 s'";
    eventually("it waits as asked", async || (stack.count(asked).await == 1).then_some(())).await;

    studio.answer_with_header(500, "retry-after: 1");
    for (failures, longest_s) in [(8, 256), (9, 512), (10, 1_024), (40, 3_600)] {
        let wait_s = wait_after(&stack, failures).await;
        assert!((longest_s * 6 / 10..=longest_s).contains(&wait_s), "{failures}: {wait_s} s");
    }
    assert_eq!(node.metric("carom_webhook_failures_total").await, 5.0);
    until_metric(&node, "carom_webhooks_failing", 1.0).await;
}

#[tokio::test]
async fn the_store_takes_a_wait_that_has_a_part_of_a_microsecond() {
    let stack = Stack::start();
    let player_id = stack.node().player().await.player_id.parse().unwrap();
    let store = carom_store::Store::connect(stack.postgres.url()).await.unwrap();
    let (id, wait) = (uuid::Uuid::from_u128(7), std::time::Duration::new(900, 750_976_562));

    store.postpone_webhook(id, wait).await.unwrap();
    assert_eq!(store.claim_due_webhooks(1, wait).await.unwrap(), []);
    assert!(store.open_session(id, player_id, wait, 0).await.unwrap());
    assert!(store.renew_session(id, wait, 0).await.unwrap());
}
