//! Failovers under Patroni. This takes minutes, so `ops/long-checks` runs it.

use std::{
    io::Write,
    time::{Duration, Instant},
};

use carom_devtools::bots::{self, BotEvent, Plan};
use carom_sdk::Event;
use futures_util::future::join_all;
use serde_json::json;
use sqlx::{Connection, PgConnection};
use tokio::sync::watch;

use super::{patroni_rig::Patroni, verdict::History};
use crate::harness::*;

const MATCHES: u32 = 100;
const SERVING_WITHIN: Duration = Duration::from_secs(5);

/// Waits until a node is ready, makes a player, and has stored more of its matches' entries than `entries`.
async fn await_serving(node: &Node, entries: f64) {
    eventually("the node serves", async || {
        let serves = node.get("/readyz", "").await.0 == 200
            && node.metric("carom_commit_entries_sum").await > entries
            && node.http("POST", "/v1/admin/players", ADMIN_TOKEN, json!({})).await.0 == 200;
        serves.then_some(())
    })
    .await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "ops/long-checks/20-patroni runs it"]
async fn the_primary_is_killed_twice_and_no_shown_result_is_lost() {
    let stack = Stack::start();
    let mut patroni = Patroni::start(&stack).await;
    patroni.await_synchronous_replica().await;
    let url = patroni.url.clone();
    let nodes = [(); 2].map(|()| stack.node_with("127.0.0.1:0", &["--database-url", &url]));
    let plan = Plan {
        urls: nodes.iter().map(|node| node.url.clone()).collect(),
        matches: MATCHES,
        concurrent: MATCHES,
        think_ms: 1_000,
        ..Plan::new("", ADMIN_TOKEN)
    };
    let (counter, mut results) = watch::channel(0);
    let playing = tokio::spawn(bots::run(plan, move |moment| {
        if let BotEvent::Received { event: Event::Result { .. }, .. } = moment {
            counter.send_modify(|results| *results += 1);
        }
    }));

    let mut failovers = Vec::new();
    for _ in 0..2 {
        let wanted = *results.borrow() + MATCHES;
        results.wait_for(|results| *results >= wanted).await.expect("the bots play");
        patroni.await_synchronous_replica().await;
        let live = sqlx::query_scalar("SELECT count(*) FROM matches WHERE ended_at IS NULL");
        let live: i64 =
            live.fetch_one(&mut PgConnection::connect(&url).await.unwrap()).await.unwrap();
        patroni.kill_primary().await;
        let killed_at = Instant::now();
        let mut stored = Vec::new();
        for node in &nodes {
            eventually("the node notices", async || {
                (node.get("/readyz", "").await.0 == 503).then_some(())
            })
            .await;
            stored.push(node.metric("carom_commit_entries_sum").await);
        }
        patroni.await_primary().await;
        let promoted_at = Instant::now();
        join_all(nodes.iter().zip(stored).map(|(node, stored)| await_serving(node, stored))).await;
        failovers.push((live, promoted_at - killed_at, promoted_at.elapsed()));
    }

    let report = playing.await.unwrap().unwrap();
    let summary = &report.summary;
    let figures = failovers.iter().map(|(live, promotion, serving)| {
        json!({ "live": live, "promotion_ms": promotion.as_millis(), "serving_ms": serving.as_millis() })
    });
    let figures = json!({ "failovers": figures.collect::<Vec<_>>(), "bots": summary });
    writeln!(std::io::stderr(), "{figures}").unwrap();

    assert_eq!(History::at(&url).await.faults(&report), [""; 0]);
    assert_eq!((summary.finished, summary.timeouts, summary.view_mismatches), (MATCHES, 0, 0));
    let (code, audit) = stack.json(&["audit", "verify", "--all", "--database-url", &url]);
    assert_eq!((code, &audit["verified"]), (0, &json!(MATCHES)), "{audit}");
    for (live, _, serving) in failovers {
        assert_eq!(live, i64::from(MATCHES));
        assert!(serving <= SERVING_WITHIN, "the nodes served {serving:?} after a promotion");
    }
}
