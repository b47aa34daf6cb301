//! A ticket's life: second devices, cancels, drops, lost nodes and no-shows.

use carom_protocol::*;
use carom_store::Store;
use nix::sys::signal::Signal;
use serde_json::Value;
use sqlx::Connection;
use uuid::Uuid;

use super::{eager_stack, until_waiting};
use crate::harness::*;

fn from(player: &Session, instance_id: u64, attempt: u32) -> Hello {
    Hello { instance_id, attempt, ..hello(player) }
}

#[tokio::test]
async fn one_player_on_two_devices_and_nodes_has_one_ticket_and_one_match() {
    let stack = eager_stack("clocks.turn_ms = 20000\nallow_spectators = true");
    let (near, far) = (stack.node(), stack.node());
    let (player, opponent) = (near.player().await, near.player().await);
    let mut phone = Socket::waiting(&near.url, "duel", from(&player, 1, 1)).await;
    let mut tablet = Socket::waiting(&far.url, "duel", from(&player, 2, 1)).await;

    assert_eq!(phone.verdict().await.unwrap_err().reason(), ByeReason::Replaced);
    until_waiting(&near, 1).await;
    assert_eq!(stack.count("SELECT count(*) FROM matches").await, 0);

    let theirs = Socket::queue(&near.url, "duel", hello(&opponent)).await.verdict().await.unwrap();
    let own = tablet.verdict().await.unwrap();
    assert_eq!(
        (&own.match_id, own.seat + theirs.seat, &own.config),
        (&theirs.match_id, 1, &theirs.config)
    );
    assert_eq!(
        Socket::queue(&near.url, "duel", from(&player, 3, 1)).await.verdict().await.as_ref(),
        Ok(&own)
    );
    assert_eq!(stack.count("SELECT count(*) FROM tickets").await, 0);

    let mut spectator = Socket::hello(&far.url, &own.match_id, &near.player().await.token).await;
    assert_eq!(Some(receive!(spectator, Config)), own.config);
    let story =
        near.admin("GET", &format!("/v1/admin/matches/{}/story", own.match_id), Value::Null).await;
    assert_eq!(story["clocks"]["turn_ms"], 20_000);
}

#[tokio::test]
async fn when_a_cancel_and_a_pairing_cross_the_first_wins_and_the_player_is_told_which() {
    let stack = eager_stack("");
    let (near, far) = (stack.node(), stack.node());
    for cancel_is_first in [false, true] {
        let (fickle, steady) = (near.player().await, near.player().await);
        let mut leaver = Socket::waiting(&near.url, "duel", hello(&fickle)).await;
        // Both line up behind this lock, in the order in which they come.
        let mut connection = stack.sql().await;
        let mut gate = connection.begin().await.unwrap();
        sqlx::query("SELECT FROM tickets FOR UPDATE").execute(&mut *gate).await.unwrap();
        if cancel_is_first {
            leaver.send(LeaveQueue {});
            stack.blocked(1).await;
        }
        let mut other = Socket::waiting(&far.url, "duel", hello(&steady)).await;
        if !cancel_is_first {
            stack.blocked(1).await;
            leaver.send(LeaveQueue {});
        }
        stack.blocked(2).await;
        gate.commit().await.unwrap();

        let verdict = leaver.verdict().await;
        if cancel_is_first {
            assert_eq!(verdict.unwrap_err().reason(), ByeReason::LeftQueue);
            let next =
                Socket::queue(&near.url, "duel", hello(&near.player().await)).await.verdict().await;
            assert_eq!(other.verdict().await.unwrap().match_id, next.unwrap().match_id);
            assert_eq!(near.get("/v1/me", &fickle.token).await.1["match_id"], "");
        } else {
            assert_eq!(verdict.unwrap().match_id, other.verdict().await.unwrap().match_id);
        }
    }
    assert_eq!(stack.count("SELECT count(*) FROM matches").await, 2);
}

#[tokio::test]
async fn a_reconnect_keeps_its_place_and_a_cancel_holds_against_older_sockets() {
    let stack = eager_stack("");
    let (near, far) = (stack.node(), stack.node());
    let player = near.player().await;
    let first = Socket::waiting(&near.url, "duel", from(&player, 9, 1)).await;
    let age = sqlx::query("UPDATE tickets SET queued_at = queued_at - 600000");
    age.execute(&mut stack.sql().await).await.unwrap();
    drop(first);
    until_waiting(&near, 0).await;
    let mut half_open = Socket::queue(&far.url, "duel", from(&player, 9, 2)).await;
    assert!(receive!(half_open, Waiting).waited_ms >= 600_000);

    let mut leaving = Socket::queue(&near.url, "duel", from(&player, 9, 4)).await;
    leaving.send(LeaveQueue {});
    assert_eq!(leaving.verdict().await.unwrap_err().reason(), ByeReason::LeftQueue);
    let mut late = Socket::queue(&far.url, "duel", from(&player, 9, 3)).await;
    assert_eq!(late.verdict().await.unwrap_err().reason(), ByeReason::Replaced);
    assert_eq!(stack.count("SELECT count(holder) FROM tickets").await, 0);

    let mut afresh = Socket::queue(&near.url, "duel", from(&player, 10, 1)).await;
    assert!(receive!(afresh, Waiting).waited_ms < 600_000);
}

#[tokio::test]
async fn a_cancel_counts_though_its_socket_closes_without_waiting_for_the_answer() {
    let stack = eager_stack("");
    let node = stack.node();
    let player = node.player().await;
    let mut hasty = Socket::waiting(&node.url, "duel", from(&player, 9, 1)).await;
    let age = sqlx::query("UPDATE tickets SET queued_at = queued_at - 600000");
    age.execute(&mut stack.sql().await).await.unwrap();
    // The node finds both frames waiting when it wakes.
    node.signal(Signal::SIGSTOP);
    hasty.send(LeaveQueue {});
    hasty.send_raw(tokio_tungstenite::tungstenite::Message::Close(None));
    tokio::time::sleep(std::time::Duration::from_millis(50)).await;
    node.signal(Signal::SIGCONT);
    while hasty.next().await.is_some() {}
    until_waiting(&node, 0).await;

    let mut again = Socket::queue(&node.url, "duel", from(&player, 10, 1)).await;
    assert!(receive!(again, Waiting).waited_ms < 600_000);
}

#[tokio::test]
async fn a_frozen_node_holds_up_no_queue_and_its_tickets_are_not_paired() {
    let stack = eager_stack("");
    let (frozen, alive) = (stack.node(), stack.node());
    let [stuck, first, second] = [alive.player().await, alive.player().await, alive.player().await];
    let _socket = Socket::waiting(&frozen.url, "duel", hello(&stuck)).await;
    frozen.signal(Signal::SIGSTOP);
    until_waiting(&alive, 0).await;
    // As if it had frozen in mid-pass.
    let store = Store::connect(stack.postgres.url()).await.unwrap();
    let hold_ms = carom_lobby::limits::PASS_HOLD_MS;
    eventually("a pass begins", async || {
        store.begin_pass("duel", Uuid::nil(), hold_ms).await.unwrap()
    })
    .await;

    alive.pair("duel", [&first, &second]).await;

    store.remove_expired(false).await.unwrap();
    assert_eq!(stack.count("SELECT count(*) FROM tickets").await, 1);
    let age = "WITH t AS (UPDATE tickets SET touched_at = touched_at - 31000)
               UPDATE nodes SET lease_until = lease_until - interval '31 s' WHERE lease_until < now()";
    sqlx::query(age).execute(&mut stack.sql().await).await.unwrap();
    let is_gone = async || (stack.count("SELECT count(*) FROM tickets").await == 0).then_some(());
    eventually("the ticket is removed", is_gone).await;
}

#[tokio::test]
async fn a_match_from_elsewhere_ends_the_wait() {
    let stack = eager_stack("");
    let node = stack.node();
    let player = node.player().await;
    let mut socket = Socket::waiting(&node.url, "duel", hello(&player)).await;

    let practice = serde_json::json!({"ruleset": "duel", "bot": "random"});
    let started = node.http("POST", "/v1/matches", &player.token, practice).await.1;

    assert_eq!(socket.verdict().await.unwrap().match_id, started["match_id"]);
    assert_eq!(stack.count("SELECT count(*) FROM tickets").await, 0);
}

#[tokio::test]
async fn a_no_show_voids_the_match_unrated_and_the_other_player_returns_to_the_front() {
    let stack = eager_stack("clocks.ready_ms = 5000");
    let node = stack.node();
    let (came, absent) = (node.player().await, node.player().await);
    let void = node.pair("duel", [&came, &absent]).await;
    let (mut socket, _) = Socket::join(&node.url, &void, &came).await;
    let outcome = receive!(socket, Update).result.unwrap().outcome.unwrap();
    assert_eq!((outcome.reason(), outcome.winner), (EndReason::NoShow, None));
    let marked =
        "SELECT count(*) FROM ratings WHERE abandoned = 1 AND matches = 0 AND rating = 1500";
    eventually("the absent player is marked", async || {
        (stack.count(marked).await == 1).then_some(())
    })
    .await;

    // With no pass running, three line up, and the one who was stood up comes last.
    let store = Store::connect(stack.postgres.url()).await.unwrap();
    eventually("passes stop", async || {
        store.begin_pass("duel", Uuid::nil(), 600_000).await.unwrap()
    })
    .await;
    let _absent = Socket::waiting(&node.url, "duel", hello(&absent)).await;
    let _other = Socket::waiting(&node.url, "duel", hello(&node.player().await)).await;
    let age = sqlx::query("UPDATE tickets SET queued_at = queued_at - 600000");
    age.execute(&mut stack.sql().await).await.unwrap();
    let mut returned = Socket::waiting(&node.url, "duel", hello(&came)).await;
    assert_eq!(stack.count("SELECT count(*) FROM tickets WHERE returned").await, 1);
    store.end_pass("duel", Uuid::nil(), 0).await.unwrap();

    let paired = tokio::time::timeout(PATIENCE, returned.verdict()).await.unwrap().unwrap();
    assert_ne!(paired.match_id, void);
    assert_eq!(node.client().resume(came).me().await.unwrap().ratings, []);
}
