//! No seat of a slow match loses time to a fault of the server's.

use std::time::Duration;

use carom_log::payload::Extension;
use carom_protocol::*;
use prost::Message;

use crate::harness::*;

const HOUR_MS: u32 = 3_600_000;
const STEPS: &str = "SELECT count(*) FROM match_log WHERE kind = 'step'";

async fn extensions(stack: &Stack) -> Vec<Extension> {
    let query = "SELECT payload FROM match_log WHERE kind = 'extension' ORDER BY seq";
    let payloads: Vec<Vec<u8>> =
        sqlx::query_scalar(query).fetch_all(&mut stack.sql().await).await.unwrap();
    payloads.iter().map(|payload| Extension::decode(&payload[..]).unwrap()).collect()
}

async fn first_extension(stack: &Stack) -> Extension {
    eventually("time is given back", async || extensions(stack).await.first().copied()).await
}

async fn await_time(stack: &Stack, time: i64) {
    let has_come = async || (stack.count("SELECT carom_now_ms()").await > time).then_some(());
    eventually("the time has come", has_come).await;
}

#[tokio::test]
async fn a_deadline_that_passes_while_no_node_runs_is_moved_by_the_outage() {
    let stack = Stack::start();
    let node = stack.node();
    let players = [node.player().await, node.player().await];
    let id = node.slow_duel(players.each_ref(), 15_000).await;
    let deadline = node.open_matches(&players[0]).await[0].deadline;
    node.stop();
    let stopped_by = stack.count("SELECT carom_now_ms()").await;
    await_time(&stack, deadline + 1_000).await;

    let node = stack.node();

    let listed = node.open_matches(&players[0]).await[0].deadline;
    let Extension { from, until, deadline: moved } = first_extension(&stack).await;
    assert!(from <= stopped_by && until > deadline, "{from} to {until}");
    assert_eq!((moved, listed), (deadline + until - from, moved));
    assert_eq!(stack.count(STEPS).await, 0);
    let (mut socket, snapshot) = node.open(&id, &players[0]).await;
    assert!(snapshot.status.unwrap().deadline >= moved);
    socket.act(1, EndTurn {});
    assert!(receive!(socket, Update).result.unwrap().outcome.is_none());
    assert_eq!(stack.json(&["audit", "verify", "--all"]).0, 0);
}

#[tokio::test]
async fn a_long_outage_moves_a_far_deadline_in_the_list_and_then_in_the_log() {
    let stack = Stack::start();
    let node = stack.node();
    let players = [node.player().await, node.player().await];
    let id = node.slow_duel(players.each_ref(), HOUR_MS).await;
    let before = node.open_matches(&players[0]).await.remove(0);
    drop(node);
    stack.execute("UPDATE nodes SET lease_until = lease_until - interval '10 minutes'").await;

    let node = stack.node();

    // Only the part since the clock started is owed.
    let until = stack.count("SELECT min(ended_at) FROM outages").await;
    let moved = before.deadline + until - before.started_at;
    assert_eq!(node.open_matches(&players[0]).await[0].deadline, moved);
    assert_eq!(extensions(&stack).await, []);
    for _ in 0..2 {
        assert_eq!(node.state(&id, &players[0]).await.status.unwrap().deadline, moved);
        stack.await_parked(1).await;
    }
    assert_eq!(extensions(&stack).await.len(), 1);
    assert_eq!(node.open_matches(&players[0]).await[0].deadline, moved);
}

#[tokio::test]
async fn the_time_since_its_node_died_is_given_back_to_a_match_whose_deadline_fell_in_it() {
    let stack = Stack::start();
    let (holder, other) = (stack.node(), stack.node());
    let players = [holder.player().await, holder.player().await];
    let id = holder.slow_duel(players.each_ref(), 12_000).await;
    let (_socket, snapshot) = holder.open(&id, &players[0]).await;
    let deadline = snapshot.status.unwrap().deadline;
    await_time(&stack, deadline - 3_000).await;

    drop(holder);

    let Extension { from, until, deadline: moved } = first_extension(&stack).await;
    assert!(from < deadline && until - from >= 3_000, "{from} to {until}");
    let last_arrival_ms = 121;
    assert_eq!(moved, (deadline + until - from).max(until + 3_000 - last_arrival_ms));
    let first_step = "SELECT coalesce(min(server_timestamp), 0) FROM match_log WHERE kind = 'step'";
    let timed_out = async || Some(stack.count(first_step).await).filter(|&at| at > 0);
    assert!(eventually("the turn times out", timed_out).await >= moved);
    assert_eq!(other.open(&id, &players[1]).await.1.results[0].revision, 1);
    assert_eq!(stack.count("SELECT count(*) FROM match_log WHERE kind = 'takeover'").await, 0);
    assert_eq!(stack.json(&["audit", "verify", "--all"]).0, 0);
}

#[tokio::test]
async fn slow_matches_go_on_after_a_failover_that_loses_a_turn() {
    let mut stack = Stack::start();
    let mut replica = stack.replica().await;
    let host = Switch::to(stack.postgres.url());
    let node = stack.node_with("127.0.0.1:0", &["--database-url", &host.url]);
    let players = [node.player().await, node.player().await];
    let players = players.each_ref();
    let (parked, held) =
        (node.slow_duel(players, HOUR_MS).await, node.slow_duel(players, HOUR_MS).await);
    node.end_turn(&parked, players, 1).await;
    node.end_turn(&held, players, 1).await;
    let _socket = node.open(&held, players[0]).await;
    stack.await_parked(1).await;
    stack.await_replica("flush_lsn = pg_current_wal_flush_lsn()").await;
    replica.link.delay(Duration::from_secs(3_600));
    node.end_turn(&held, players, 2).await;

    stack.fail_over(&mut replica).await;
    host.point_at(stack.postgres.url());

    assert_eq!(stack.count(STEPS).await, 2);
    eventually("the node is on the new primary", async || {
        (stack.count("SELECT count(*) FROM nodes WHERE lease_until > now() + '2.5 s'").await == 1)
            .then_some(())
    })
    .await;
    node.end_turn(&parked, players, 2).await;
    // The node finds that it is ahead of the log at its next append, and loads the match again.
    let went_back = async || {
        let (_, snapshot) = node.open(&held, players[1]).await;
        (snapshot.revision == 1).then_some(())
    };
    eventually("the match has gone back", went_back).await;
    node.end_turn(&held, players, 2).await;
    assert_eq!((stack.count(STEPS).await, node.open_matches(players[0]).await.len()), (4, 2));
    assert_eq!(stack.json(&["audit", "verify", "--all"]).0, 0);
}
