//! Whole matches through the Rust SDK: under load, across a kill, and over a bad network.

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
};

use carom_devtools::{
    bots::{self, BotEvent, Forget, Plan, Report},
    chaos::{Faults, Proxy},
};
use carom_protocol::Clocks;
use carom_sdk::Event;

use crate::harness::*;

#[tokio::test]
async fn forgetful_bots_finish_on_small_snapshots_and_one_changed_byte_fails_the_audit() {
    let stack = Stack::start();
    let node = stack.node();
    let load = ["--matches", "200", "--concurrent", "50", "--forget-every", "3"];
    let (code, said) = stack.json(&[&["bots", "--url", &node.url], &load[..]].concat());
    println!("{said}");

    let figure = |key: &str| said[key].as_f64().unwrap();
    assert_eq!((code, figure("finished"), figure("view_mismatches")), (0, 200.0, 0.0), "{said}");
    assert!((100.0..600.0).contains(&figure("reconnect_bytes_mean")), "{said}");
    assert!((100.0..1_200.0).contains(&figure("catch_up_bytes_mean")), "{said}");
    assert!(figure("catch_ups") >= 100.0 && figure("reconnects") >= 400.0, "{said}");
    let (code, audit) = stack.json(&["audit", "verify", "--all"]);
    assert_eq!((code, &audit["verified"]), (0, &200.into()), "{audit}");

    let changed: String = sqlx::query_scalar(
        "UPDATE match_log SET payload = set_byte(payload, 1, get_byte(payload, 1) # 1)
         WHERE seq = 7 AND match_id = (SELECT id FROM matches LIMIT 1) RETURNING match_id::text",
    )
    .fetch_one(&mut stack.sql().await)
    .await
    .unwrap();
    let (code, audit) = stack.json(&["audit", "verify", "--all"]);
    assert_eq!((code, &audit["verified"]), (1, &199.into()), "{audit}");
    let failed = &audit["failed"][0];
    assert_eq!((&failed["match_id"], &failed["seq"]), (&changed.into(), &7.into()));
}

/// Every match was finished in time, and each answered command is in the log once, under its id.
async fn assert_nothing_was_lost(stack: &Stack, report: &Report) {
    let summary = &report.summary;
    println!("{summary:?}");
    let failures: Vec<_> = report.matches.iter().filter_map(|one| one.failure.as_ref()).collect();
    assert_eq!(
        (summary.failed, summary.timeouts, summary.view_mismatches),
        (0, 0, 0),
        "{failures:?}"
    );

    let rows: Vec<(String, i16, i64, String)> = sqlx::query_as(
        "SELECT match_id::text, seat, sequence_id, command_id::text FROM match_log
         WHERE kind = 'command'",
    )
    .fetch_all(&mut stack.sql().await)
    .await
    .unwrap();
    let logged: BTreeMap<_, _> = rows
        .iter()
        .map(|(match_id, seat, number, id)| ((match_id, *seat as u32, *number as u32), id))
        .collect();
    assert_eq!(logged.len(), rows.len(), "a command is in the log twice");
    assert!(rows.len() <= summary.commands, "the log has commands that no bot sent");

    for seat in report.matches.iter().flat_map(|played| &played.seats) {
        let overtaken = |fate: &Option<_>| matches!(fate, Some(carom_sdk::Fate::Failed(_)));
        for command in seat.commands.iter().filter(|one| one.planned || !overtaken(&one.fate)) {
            let id = logged.get(&(&seat.match_id, seat.seat, command.sequence_id.unwrap()));
            let id = id.unwrap_or_else(|| panic!("{} lacks {command:?}", seat.match_id));
            assert!(command.command_id.as_ref().is_none_or(|acked| acked == *id), "{command:?}");
        }
    }
    let (code, audit) = stack.json(&["audit", "verify", "--all"]);
    assert_eq!((code, &audit["verified"]), (0, &summary.finished.into()), "{audit}");
}

#[tokio::test(flavor = "multi_thread")]
async fn after_a_kill_in_mid_turn_the_bots_finish_with_no_timeout_and_no_command_twice() {
    let stack = Stack::start();
    let node = stack.node();
    let plan =
        Plan { matches: 20, concurrent: 20, think_ms: 100, ..Plan::new(&node.url, ADMIN_TOKEN) };
    let planned = Arc::new(AtomicU32::new(0));
    let counter = planned.clone();
    let playing = tokio::spawn(bots::run(plan, move |moment| {
        if let BotEvent::Received { event: Event::Planned { .. }, .. } = moment {
            counter.fetch_add(1, Relaxed);
        }
    }));

    eventually("turns are under way", async || (planned.load(Relaxed) > 150).then_some(())).await;
    let address = node.address();
    drop(node);
    let _node = stack.node_with(&address, &[]);

    let report = playing.await.unwrap().unwrap();
    assert_nothing_was_lost(&stack, &report).await;
    assert!(stack.count("SELECT count(*) FROM match_log WHERE kind = 'takeover'").await > 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn forgetful_bots_lose_nothing_on_a_network_that_does_everything_wrong() {
    let stack = Stack::start();
    let node = stack.node();
    let faults = Faults {
        drop: 0.1,
        duplicate: 0.05,
        reorder: 0.05,
        tamper: 0.02,
        jitter_ms: 20,
        cut_every_ms: 3_000,
        ..Faults::default()
    };
    let proxy = Proxy::start("127.0.0.1:0".parse().unwrap(), &node.url, faults).await.unwrap();
    let plan = Plan {
        matches: 20,
        concurrent: 20,
        forget: Forget::Every(4),
        // Bad luck can lose any number of frames in a row, and that is not what is on trial.
        clocks: Some(Clocks { turn_ms: Some(60_000), ..Clocks::default() }),
        ..Plan::new(&proxy.url(), ADMIN_TOKEN)
    };

    assert_nothing_was_lost(&stack, &bots::run(plan, |_| {}).await.unwrap()).await;
    let counts = proxy.counts();
    let struck =
        [&counts.dropped, &counts.duplicated, &counts.reordered, &counts.tampered, &counts.cuts];
    assert!(struck.iter().all(|count| count.load(Relaxed) > 0), "{counts:?}");
}

#[test]
fn bots_name_a_wrong_admin_token_an_unknown_game_and_a_missing_server() {
    let stack = Stack::start();
    let node = stack.node();
    let url = node.url.clone();
    let assert_refused = |token: &str, game: &str, words: &str| {
        let mut command =
            stack.command(&["bots", "--url", &url, "--matches", "3", "--ruleset", game]);
        let output = command.env("CAROM_ADMIN_TOKEN", token).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && said.contains(words), "{said}");
    };

    assert_refused("wrong", "duel", "admin token: 401");
    assert_refused(ADMIN_TOKEN, "chess", "chess");
    drop(node);
    assert_refused(ADMIN_TOKEN, "duel", "Connection refused");
}
