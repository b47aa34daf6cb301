//! Nothing is shown before it is stored, and what is stored outlives the node.

use carom_log::{Append, Head};
use carom_protocol::{server_frame::Kind, *};
use carom_store::Store;
use nix::sys::signal::Signal;
use uuid::Uuid;

use crate::harness::*;

#[tokio::test]
async fn with_the_log_locked_acks_come_and_nothing_else_until_it_is_unlocked() {
    let stack = Stack::start();
    let node = stack.node();
    let (id, players) = node.duel().await;
    let (mut north, before) = Socket::join(&node.url, &id, &players[0]).await;
    let (mut south, _) = Socket::join(&node.url, &id, &players[1]).await;
    let mut lock = stack.sql().await;
    sqlx::raw_sql("BEGIN; LOCK TABLE match_log").execute(&mut lock).await.unwrap();

    north.act(1, Play { entity: 9_999, ..Play::default() });
    north.act(1, EndTurn {});
    south.act(1, EndTurn {});
    north.acked().await;
    south.acked().await;
    while !receive!(north, Status).paused {}
    // Longer than a statement may wait, so that the writer has had to try again.
    eventually("the writer retries", async || node.log().contains("trying again").then_some(()))
        .await;

    let answers = |socket: &Socket| {
        socket.seen.iter().any(|kind| {
            matches!(
                kind,
                Kind::Planned(_) | Kind::Rejected(_) | Kind::Update(_) | Kind::Resolved(_)
            )
        })
    };
    let (mut again, during) = Socket::join(&node.url, &id, &players[0]).await;
    receive!(north, Bye);
    assert!(!answers(&north) && !answers(&south));
    assert_eq!(
        (during.revision, &during.view, &during.options),
        (0, &before.view, &before.options)
    );
    assert!(during.status.unwrap().seats.iter().all(|seat| !seat.turn_ended));
    let state =
        node.client().resume(players[0].clone()).state(&id, None).await.unwrap().snapshot.unwrap();
    assert_eq!((state.revision, state.view, state.options), (0, before.view, before.options));
    assert_eq!(node.get("/readyz", "").await.0, 503);

    sqlx::raw_sql("COMMIT").execute(&mut lock).await.unwrap();
    assert_eq!(receive!(again, Rejected).code(), RejectionCode::NotPlayable);
    assert_eq!(receive!(again, Update).result.unwrap().revision, 1);
    assert_eq!(receive!(south, Update).result.unwrap().revision, 1);
    assert_eq!(stack.count("SELECT count(*) FROM match_log WHERE kind = 'command'").await, 3);
}

#[tokio::test]
async fn any_node_serves_a_match_and_a_stopping_owner_hands_it_over() {
    let stack = Stack::start();
    let (mut owner, other) = (stack.node(), stack.node());
    let (id, players) = owner.duel().await;
    let (mut north, _) = Socket::join(&owner.url, &id, &players[0]).await;
    let (mut south, _) = Socket::join(&other.url, &id, &players[1]).await;
    south.act(1, EndTurn {});
    receive!(south, Planned);
    let (status, state) = other.get(&format!("/v1/matches/{id}/state"), &players[1].token).await;
    assert_eq!((status, &state["snapshot"]["next_sequence_id"]), (200, &2.into()));

    owner.signal(Signal::SIGTERM);
    assert_eq!(receive!(north, Bye).reason(), ByeReason::Reconnect);
    assert_eq!(receive!(south, Bye).reason(), ByeReason::Reconnect);
    let (mut north, snapshot) = Socket::join(&other.url, &id, &players[0]).await;
    assert!(snapshot.status.unwrap().seats[1].turn_ended);
    north.act(1, EndTurn {});
    assert_eq!(receive!(north, Update).result.unwrap().revision, 1);
    assert!(owner.child.wait().unwrap().success());
}

#[tokio::test]
async fn a_match_that_both_players_leave_ends_and_frees_them() {
    let stack = Stack::start();
    let node = stack.node_with("127.0.0.1:0", &["--max-matches", "1"]);
    let clocks = Some(Clocks { grace_ms: Some(100), ..Clocks::default() });
    let (id, players) =
        node.match_of(NewMatch { ruleset: "duel".into(), clocks, ..NewMatch::default() }).await;
    let (mut north, _) = Socket::join(&node.url, &id, &players[0]).await;
    let (south, _) = Socket::join(&node.url, &id, &players[1]).await;
    let north_player = node.client().resume(players[0].clone());
    assert_eq!(north_player.me().await.unwrap().match_id, id);
    north.send(Ready {});
    south.send(Ready {});
    while receive!(north, Status).deadline == 0 {}
    drop((north, south));

    let outcome =
        eventually("it ends", async || north_player.match_info(&id).await.unwrap().outcome).await;
    assert_eq!((outcome.winner, outcome.reason()), (None, EndReason::Abandoned));
    assert_eq!(north_player.me().await.unwrap().match_id, "");
    let again = serde_json::json!({ "ruleset": "duel", "seats": [{ "player_id": players[0].player_id }, { "bot": "random" }] });
    eventually("the node has room again", async || {
        (node.http("POST", "/v1/admin/matches", ADMIN_TOKEN, again.clone()).await.0 == 200)
            .then_some(())
    })
    .await;
}

#[tokio::test]
async fn a_node_that_thaws_shows_no_snapshot_from_before_it_lost_the_match() {
    let stack = Stack::start();
    let (frozen, other) = (stack.node(), stack.node());
    let (id, players) = frozen.duel().await;
    drop(Socket::join(&frozen.url, &id, &players[0]).await);
    frozen.signal(Signal::SIGSTOP);
    let mut north = Socket::join(&other.url, &id, &players[0]).await.0;
    north.act(1, EndTurn {});
    receive!(north, Planned);

    frozen.signal(Signal::SIGCONT);
    assert_eq!(Socket::join(&frozen.url, &id, &players[0]).await.1.next_sequence_id, 2);
}

#[tokio::test]
async fn a_database_s_own_defaults_change_neither_isolation_nor_the_wait_for_a_commit() {
    for (default, needed) in [("off", "on"), ("local", "on"), ("remote_apply", "remote_apply")] {
        assert_commits_wait(default, needed).await;
    }
}

async fn assert_commits_wait(default: &str, needed: &str) {
    let stack = Stack::start();
    drop(stack.node());
    stack.execute(&format!("ALTER ROLE CURRENT_USER SET synchronous_commit = {default}")).await;
    let watched = "
        ALTER ROLE CURRENT_USER SET default_transaction_isolation = 'serializable';
        ALTER TABLE match_log
            ADD isolation text DEFAULT current_setting('transaction_isolation'),
            ADD waits text DEFAULT current_setting('synchronous_commit')";
    sqlx::raw_sql(watched).execute(&mut stack.sql().await).await.unwrap();
    let node = stack.node();
    let (id, players) = node.unhurried_duel().await;
    let (mut north, _) = Socket::join(&node.url, &id, &players[0]).await;
    north.act(1, EndTurn {});
    receive!(north, Planned);

    let rows = sqlx::query_scalar("SELECT isolation || ', ' || waits FROM match_log");
    let rows: Vec<String> = rows.fetch_all(&mut stack.sql().await).await.unwrap();
    assert_eq!(
        rows,
        vec![format!("read committed, {needed}"); 3],
        "a start, an arrival and a command"
    );
}

#[tokio::test]
async fn an_append_reads_only_its_own_match_though_the_table_was_empty_when_last_analysed() {
    let stack = Stack::start();
    let store = Store::connect(stack.postgres.url()).await.unwrap();
    store.migrate().await.unwrap();
    let mut sql = stack.sql().await;
    let mut run = async |text: &'static str| sqlx::raw_sql(text).execute(&mut sql).await.unwrap();
    run("ALTER TABLE matches SET (autovacuum_enabled = off)").await;
    run("VACUUM ANALYZE matches").await;
    let (node_id, match_id) = (Uuid::nil(), Uuid::from_u128(7));
    let batch = [Append { match_id, after: Head::default(), entries: Vec::new(), slow: None }];
    let mut connection = store.log_connection(node_id);
    assert!(connection.append(&batch).await.unwrap().is_empty());

    run("INSERT INTO matches (id, owner, head, chain, ruleset, ruleset_hash, engine_version, started_at)
         SELECT lpad(to_hex(n), 32, '0')::uuid, repeat('0', 32)::uuid, 0, '', 'duel', '', 1, n
         FROM generate_series(1, 5000) n")
    .await;
    let chain = sqlx::query("UPDATE matches SET chain = $1 WHERE id = $2");
    chain.bind(Head::default().chain).bind(match_id).execute(&mut sql).await.unwrap();
    tokio::time::sleep(carom_store::limits::REPLAN_EVERY).await;
    assert_eq!(connection.append(&batch).await.unwrap(), [match_id]);

    // A connection reports its counts when it closes.
    drop((connection, sql));
    let updates = "SELECT n_tup_upd FROM pg_stat_user_tables WHERE relname = 'matches'";
    eventually("the counts come", async || (stack.count(updates).await == 2).then_some(())).await;
    let read =
        "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_user_tables WHERE relname = 'matches'";
    assert_eq!(stack.count(read).await, 2);
}
