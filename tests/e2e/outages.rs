//! A database that is there and yet of no use: to every node, to one node, or to one match.

use std::time::Duration;

use carom_protocol::{server_frame::Kind, *};
use sqlx::{AssertSqlSafe, PgConnection};

use crate::harness::*;

async fn run(sql: &mut PgConnection, statements: &str) {
    sqlx::raw_sql(AssertSqlSafe(statements.to_owned())).execute(sql).await.unwrap();
}

/// Comes back, as an SDK does, until it gets a snapshot or is told to stay away.
async fn rejoin(node: &Node, id: &str, player: &Session) -> Result<(Socket, Snapshot), Bye> {
    eventually("the match answers", async || {
        let mut socket = Socket::hello(&node.url, id, &player.token).await;
        loop {
            match socket.next().await? {
                Kind::Snapshot(snapshot) => return Some(Ok((socket, snapshot))),
                Kind::Bye(bye) if bye.reason() != ByeReason::Reconnect => return Some(Err(bye)),
                Kind::Bye(_) => tokio::time::sleep(Duration::from_millis(200)).await,
                _ => {}
            }
        }
    })
    .await
}

/// Plays a turn while `spoil` is in force, and sees it through once `mend` has run.
async fn a_turn_outlasts(spoil: &str, mend: &str) {
    let stack = Stack::start();
    let node = stack.node();
    let (id, players) = node.unhurried_duel().await;
    let (mut north, _) = Socket::join(&node.url, &id, &players[0]).await;
    let (mut south, _) = Socket::join(&node.url, &id, &players[1]).await;
    let mut sql = stack.sql().await;
    run(&mut sql, spoil).await;

    north.act(1, EndTurn {});
    south.act(1, EndTurn {});
    while !receive!(north, Status).paused {}
    let (status, problem) = eventually("it is not ready", async || {
        Some(node.get("/readyz", "").await).filter(|(status, _)| *status != 200)
    })
    .await;
    assert_eq!(status, 503);
    assert!(problem["detail"].as_str().unwrap().contains("matches are paused"), "{problem}");
    // Long enough to count as an outage, and for the pool to open connections during it.
    eventually("the writer has tried for a while", async || {
        node.get("/v1/me", &players[0].token).await;
        (node.metric("carom_commit_failures_total").await > 40.0).then_some(())
    })
    .await;
    assert!(!north.seen.iter().any(|kind| matches!(kind, Kind::Planned(_) | Kind::Update(_))));

    run(&mut sql, mend).await;
    assert_eq!(receive!(north, Update).result.unwrap().revision, 1);
    assert_eq!(receive!(south, Update).result.unwrap().revision, 1);
    eventually("requests can write again", async || {
        node.client().admin(ADMIN_TOKEN).create_player("").await.ok()
    })
    .await;
    assert_eq!(node.metric("carom_strikes_total").await, 0.0);
    assert_eq!(stack.json(&["audit", "verify", "--all"]).0, 0);
}

#[tokio::test]
async fn a_full_disk_pauses_a_match_until_there_is_room() {
    let spoil = "
        CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS
            $$ BEGIN RAISE disk_full USING MESSAGE = 'No space left on device'; END $$;
        CREATE TRIGGER full_disk BEFORE INSERT ON match_log EXECUTE FUNCTION refuse()";
    a_turn_outlasts(spoil, "DROP TRIGGER full_disk ON match_log").await;
}

#[tokio::test]
async fn a_database_that_only_reads_pauses_a_match_and_leaves_no_such_connection_behind() {
    let read_only = |value| {
        format!(
            "BEGIN; DO $$ BEGIN EXECUTE format(
                 'ALTER DATABASE %I SET default_transaction_read_only = {value}', current_database());
             END $$; COMMIT;"
        )
    };
    let cut = "SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity
               WHERE application_name = 'carom'";
    a_turn_outlasts(&(read_only("on") + cut), &read_only("off")).await;
}

#[tokio::test]
async fn a_node_that_alone_loses_the_database_sends_its_players_to_another() {
    let stack = Stack::start();
    let healthy = stack.node();
    let cable = Switch::to(stack.postgres.url());
    let stranded = stack.node_with("127.0.0.1:0", &["--database-url", &cable.url]);
    let (id, players) = stranded.unhurried_duel().await;
    let (mut north, _) = Socket::join(&stranded.url, &id, &players[0]).await;
    north.act(1, EndTurn {});
    receive!(north, Planned);

    drop(cable);
    let bye = receive!(north, Bye);
    assert_eq!(bye.reason(), ByeReason::Reconnect);
    assert!(bye.message.contains("cut off"), "{bye:?}");
    let (_, snapshot) = rejoin(&healthy, &id, &players[0]).await.unwrap();
    let status = snapshot.status.unwrap();
    assert!(status.seats[0].turn_ended && !status.paused);
}

#[tokio::test]
async fn a_match_whose_entry_the_database_refuses_is_aborted_and_its_neighbour_plays_on() {
    let stack = Stack::start();
    let node = stack.node();
    let (cursed, victims) = node.unhurried_duel().await;
    let (fine, players) = node.unhurried_duel().await;
    let rule = format!("match_id <> '{cursed}' OR kind <> 'command'");
    run(&mut stack.sql().await, &format!("ALTER TABLE match_log ADD CHECK ({rule})")).await;
    let (mut neighbour, _) = Socket::join(&node.url, &fine, &players[0]).await;

    let outcome = eventually("it is aborted", async || {
        let (mut victim, snapshot) = rejoin(&node, &cursed, &victims[0]).await.unwrap();
        // A strike counts only if something else was stored since the last one.
        neighbour.act(1, Play { entity: 9_999, ..Play::default() });
        receive!(neighbour, Rejected);
        victim.act(1, EndTurn {});
        while snapshot.outcome.is_none() {
            match victim.next().await? {
                Kind::Update(update) => return update.result.unwrap().outcome,
                kind => assert!(!matches!(kind, Kind::Planned(_))),
            }
        }
        snapshot.outcome
    })
    .await;
    assert_eq!(outcome.reason(), EndReason::Aborted);
    assert_eq!(node.metric("carom_strikes_total").await, 3.0);
    assert_eq!(stack.json(&["audit", "verify", "--all"]).1["verified"], 2);
}

#[tokio::test]
async fn a_live_match_whose_log_does_not_replay_is_written_off_and_frees_its_players() {
    let stack = Stack::start();
    let node = stack.node();
    let (id, players) = node.unhurried_duel().await;
    let damage = "UPDATE match_log SET server_timestamp = server_timestamp + 1";
    run(&mut stack.sql().await, damage).await;

    for player in &players {
        let Err(bye) = rejoin(&node, &id, player).await else { panic!("it was played") };
        assert_eq!(bye.reason(), ByeReason::NotFound);
        assert!(bye.message.contains("its log is damaged"), "{bye:?}");
        assert_eq!(node.client().resume(player.clone()).me().await.unwrap().match_id, "");
    }
    let (_, info) = node.get(&format!("/v1/admin/matches/{id}"), ADMIN_TOKEN).await;
    assert_eq!(info["outcome"]["reason"], "END_REASON_ABORTED");
    assert_eq!(stack.json(&["audit", "verify", "--all"]).0, 1);
}
