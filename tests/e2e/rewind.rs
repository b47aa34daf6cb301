//! All three clients play through a failover to a replica that is 2 s behind.

use std::time::Duration;

use carom_devtools::bots::{self, BotEvent, Plan};
use carom_sdk::Event;
use tokio::{sync::watch, task::block_in_place};

use crate::harness::{
    script::{Running, field, script, web_player},
    *,
};

const RUST_MATCHES: u32 = 10;

/// How many steps each match has stored, in the order of the matches' ids.
async fn steps(stack: &Stack) -> Vec<i64> {
    let query = "SELECT count(*) FILTER (WHERE kind = 'step') FROM match_log GROUP BY match_id ORDER BY match_id";
    sqlx::query_scalar(query).fetch_all(&mut stack.sql().await).await.unwrap()
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "it needs a quiet machine; ops/test --long runs it"]
async fn the_rust_csharp_and_web_clients_go_back_and_finish_with_no_forfeit() {
    let mut stack = Stack::start();
    let mut replica = stack.replica().await;
    let host = Switch::to(stack.postgres.url());
    let node = stack.node_with("127.0.0.1:0", &["--database-url", &host.url]);

    let duel = [&*node.url, "--game", "duel", "--hold", "1", "--think-ms", "300"];
    let mut others = [script("play", &duel), web_player(&[&node.url])].map(Running::until_holding);
    let (counter, rust_rewinds) = watch::channel(0);
    let plan = Plan {
        matches: RUST_MATCHES,
        concurrent: RUST_MATCHES,
        think_ms: 300,
        ..Plan::new(&node.url, ADMIN_TOKEN)
    };
    let rust = tokio::spawn(bots::run(plan, move |moment| {
        if let BotEvent::Received { event: Event::Rewound { .. }, .. } = moment {
            counter.send_modify(|rewinds| *rewinds += 1);
        }
    }));
    let all = RUST_MATCHES as usize + others.len();
    eventually("every match is made", async || (steps(&stack).await.len() == all).then_some(()))
        .await;
    stack.await_replica("flush_lsn = pg_current_wal_flush_lsn()").await;

    replica.link.delay(Duration::from_secs(2));
    let before = steps(&stack).await;
    others.iter_mut().for_each(Running::release);
    eventually("every match has had a result", async || {
        steps(&stack).await.iter().zip(&before).all(|(now, before)| now > before).then_some(())
    })
    .await;
    stack.fail_over(&mut replica).await;
    host.point_at(stack.postgres.url());

    for client in others {
        let line = block_in_place(|| client.finish()).remove(0);
        assert_eq!((field(&line, "rewinds"), field(&line, "view_mismatches")), ("1", "0"));
    }
    let summary = rust.await.unwrap().unwrap().summary;
    println!("finished matches={} rewinds={}", summary.finished, *rust_rewinds.borrow());
    assert_eq!((summary.finished, summary.timeouts, summary.view_mismatches), (RUST_MATCHES, 0, 0));
    assert!(*rust_rewinds.borrow() > 0);
    let by_the_rules = stack.count("SELECT count(*) FROM matches WHERE end_reason = 'rules'").await;
    assert_eq!(by_the_rules, all as i64);
    let (code, audit) = stack.json(&["audit", "verify", "--all"]);
    assert_eq!((code, &audit["verified"]), (0, &all.into()), "{audit}");
}
