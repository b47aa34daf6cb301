//! 200 live matches on three nodes behind HAProxy, and one fault at a time. Nothing may be lost.
//!
//! Each scenario prints its waits as a line of JSON. They depend on the machine, so none is asserted.

mod patroni;
mod patroni_rig;
mod rig;
mod upgrade;
mod verdict;

use std::{sync::atomic::Ordering::Relaxed, time::Duration};

use carom_devtools::{
    bots::{self, Plan, SeatRecord},
    chaos::{Faults, Proxy},
};
use carom_protocol::Clocks;
use nix::sys::signal::Signal;
use tokio::task::block_in_place;

use self::{rig::Cluster, verdict::History};
use crate::harness::*;

#[tokio::test(flavor = "multi_thread")]
async fn a_node_is_killed() {
    let mut cluster = Cluster::start().await;
    let playing = cluster.play(cluster.plan(250)).await;
    drop(cluster.take_busiest().await);

    let (_, history) = cluster.judge("kill", playing).await;
    assert!(history.takeovers() > 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn every_node_is_restarted_in_turn() {
    let mut cluster = Cluster::start().await;
    let playing = cluster.play(cluster.plan(500)).await;
    for node in &mut cluster.nodes {
        node.signal(Signal::SIGTERM);
        block_in_place(|| {
            assert!(node.child.wait().unwrap().success());
            *node = cluster.stack.node_with(&node.address(), &[]);
        });
        // As a deploy would, it lets the balancer see the new node before it stops the next.
        tokio::time::sleep(Duration::from_secs(1)).await;
    }

    let (_, history) = cluster.judge("rolling_restart", playing).await;
    assert!(history.takeovers() > 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_node_freezes_and_thaws_after_its_matches_are_adopted() {
    let mut cluster = Cluster::start().await;
    let playing = cluster.play(cluster.plan(250)).await;
    let frozen = cluster.take_busiest().await;
    frozen.signal(Signal::SIGSTOP);
    eventually("its matches are adopted", async || {
        tokio::time::sleep(Duration::from_millis(200)).await;
        (cluster.owned_by(&frozen).await == 0).then_some(())
    })
    .await;
    frozen.signal(Signal::SIGCONT);

    cluster.judge("freeze", playing).await;
    assert!(frozen.metric("carom_matches_fenced_total").await > 0.0);
}

#[tokio::test(flavor = "multi_thread")]
async fn postgres_crashes_and_is_away_for_longer_than_a_turn() {
    let mut cluster = Cluster::start().await;
    // With no reserve to draw on, a clock that ran on would show as a timeout.
    let clocks = Some(Clocks { reserve_ms: Some(0), ..Clocks::default() });
    let playing = cluster.play(Plan { clocks, ..cluster.plan(250) }).await;
    block_in_place(|| cluster.stack.postgres.stop_immediate()).unwrap();
    tokio::time::sleep(Duration::from_secs(20)).await;
    for node in &cluster.nodes {
        assert_eq!((node.get("/readyz", "").await.0, node.get("/healthz", "").await.0), (503, 200));
    }
    block_in_place(|| cluster.stack.postgres.restart()).unwrap();

    cluster.judge("postgres_crash", playing).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_network_loses_repeats_reorders_and_alters_frames() {
    let cluster = Cluster::start().await;
    let faults = Faults {
        drop: 0.1,
        duplicate: 0.05,
        reorder: 0.05,
        tamper: 0.02,
        jitter_ms: 50,
        ..Faults::default()
    };
    let proxy = Proxy::start(([127, 0, 0, 1], 0).into(), &cluster.url, faults).await.unwrap();
    let playing = cluster.play(Plan { urls: vec![proxy.url()], ..cluster.plan(0) }).await;

    cluster.judge("chaos", playing).await;
    assert!(proxy.counts().tampered.load(Relaxed) > 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_verdict_notices_a_result_or_a_command_that_the_log_does_not_bear_out() {
    let stack = Stack::start();
    let node = stack.node();
    let report = bots::run(Plan::new(&node.url, ADMIN_TOKEN), |_| {}).await.unwrap();
    let history = History::read(&stack).await;
    assert_eq!(history.faults(&report), [""; 0]);

    let plants: [fn(&mut SeatRecord); 5] = [
        |seen| seen.outcome = None,
        |seen| *seen.view_hashes.get_mut(&2).unwrap() ^= 1,
        |seen| drop(seen.commands.remove(0)),
        |seen| seen.commands[0].turn += 1,
        |seen| seen.commands[0].fate = Some(carom_sdk::Fate::Ran { revision: 999 }),
    ];
    for (number, plant) in plants.iter().enumerate() {
        let mut planted = report.clone();
        plant(&mut planted.matches[0].seats[0]);
        assert_eq!(history.faults(&planted).len(), 1, "plant {number}");
    }
}
