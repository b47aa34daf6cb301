//! One player's share of a node's frames, incidents and replays.

use carom_protocol::*;
use carom_server::limits::{FLOOD_FRAMES_PER_SECOND, MAX_LONG_REQUESTS_PER_PLAYER};
use futures_util::{StreamExt, stream::FuturesUnordered};
use tokio_tungstenite::tungstenite::Message;

use crate::harness::*;

#[tokio::test]
async fn a_socket_that_floods_with_frames_of_any_kind_is_closed_and_fills_no_queue() {
    let stack = Stack::start();
    let node = stack.node();
    let (id, players) = node.unhurried_duel().await;
    for frame in [Message::binary(Vec::new()), Message::Pong(Vec::new().into())] {
        let (mut socket, _) = Socket::join(&node.url, &id, &players[0]).await;
        (0..100_000).for_each(|_| socket.send_raw(frame.clone()));
        let bye = receive!(socket, Bye);
        assert_eq!((bye.reason(), bye.figure), (ByeReason::Reconnect, FLOOD_FRAMES_PER_SECOND));
    }
    assert_eq!(node.metric(r#"carom_turned_away_total{limit="flood"}"#).await, 2.0);

    let (_other, _) = Socket::join(&node.url, &id, &players[1]).await;
    let joined = "SELECT count(*) FROM match_incidents WHERE seat = 1";
    eventually("the other seat's join is stored", async || {
        (stack.count(joined).await == 1).then_some(())
    })
    .await;
    assert!(!node.log().contains("incidents came faster"));
}

#[tokio::test]
async fn a_player_gets_one_replay_at_a_time_with_a_short_line_behind_it() {
    let stack = Stack::start();
    let node = stack.node();
    let (id, players) = node.unhurried_duel().await;
    node.concede(&id, &players[0]).await;
    let mut lock = stack.sql().await;
    sqlx::raw_sql("BEGIN; LOCK match_log").execute(&mut lock).await.unwrap();

    let path = format!("/v1/matches/{id}/replay");
    let ask = async |seat: usize| (seat, node.get(&path, &players[seat].token).await.0);
    let seats = std::iter::repeat_n(0, MAX_LONG_REQUESTS_PER_PLAYER as usize + 3).chain([1]);
    let mut asked: FuturesUnordered<_> = seats.map(ask).collect();
    for _ in 0..3 {
        assert_eq!(asked.next().await, Some((0, 429)));
    }
    tokio::select! {
        () = stack.blocked(2) => {}
        early = asked.next() => panic!("{early:?} did not wait for the lock"),
    }
    let waiting = "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'";
    assert_eq!(stack.count(waiting).await, 2, "one for each player");

    sqlx::raw_sql("COMMIT").execute(&mut lock).await.unwrap();
    assert!(asked.all(async |(_, status)| status == 200).await);
    assert_eq!(ask(0).await, (0, 200));
}
