//! A player leaves a match of three, which goes on without them.

use carom_protocol::{server_frame::Kind, *};
use serde_json::{Value, json};

use crate::harness::*;

/// Asks for a match of these players that no clock ends. Gives its id, or the problem's code.
async fn create(node: &Node, players: &[Session], on_leave: &str) -> Result<String, String> {
    let seats: Vec<Value> = players.iter().map(|it| json!({"player_id": it.player_id})).collect();
    let clocks = json!({"turn_ms": 0, "ready_ms": 600_000, "grace_ms": 600_000});
    let new = json!({"ruleset": "seats", "seats": seats, "clocks": clocks, "on_leave": on_leave});
    let new: NewMatch = serde_json::from_value(new).unwrap();
    let key = format!("{}-{}", players[0].player_id, players.len());
    match node.client().admin(ADMIN_TOKEN).create_match(&new, &key).await {
        Ok(made) => Ok(made.match_id),
        Err(error) => Err(problem_code::<()>(Err(error))),
    }
}

async fn three(node: &Node, on_leave: &str) -> (String, [Session; 3]) {
    node.publish(include_str!("../../../backend/referee/src/tests/seats.toml")).await;
    let players = [node.player().await, node.player().await, node.player().await];
    (create(node, &players, on_leave).await.unwrap(), players)
}

/// Opens the player's socket, and gives its snapshot or the reason why it was turned away.
async fn join(node: &Node, id: &str, player: &Session) -> Result<(Socket, Snapshot), Bye> {
    eventually("the match has answered", async || {
        let path = format!("/v1/matches/{id}/socket");
        let mut socket = Socket::greet(Level::NEWEST, &node.url, &path, hello(player)).await;
        loop {
            match socket.next().await? {
                Kind::Snapshot(snapshot) => return Some(Ok((socket, snapshot))),
                Kind::Bye(bye) if bye.reason() != ByeReason::Reconnect => return Some(Err(bye)),
                _ => {}
            }
        }
    })
    .await
}

async fn concede(node: &Node, id: &str, player: &Session) -> Socket {
    let (mut socket, _) = join(node, id, player).await.unwrap();
    socket.act(1, Concede {});
    socket
}

async fn outcome(socket: &mut Socket) -> Vec<(u32, SeatResult)> {
    loop {
        if let Some(outcome) = receive!(socket, Update).result.unwrap().outcome {
            let placings = outcome.placings.unwrap().seats();
            return placings.iter().map(|it| (it.rank, it.result())).collect();
        }
    }
}

fn assert_verifies(stack: &Stack, id: &str) {
    let (code, verdict) = stack.json(&["audit", "verify", id]);
    assert_eq!((code, &verdict["verified"]), (0, &json!(1)), "{verdict}");
}

#[tokio::test]
async fn an_eliminated_player_is_free_for_another_match_and_watches_this_one_to_its_end() {
    let stack = Stack::start();
    let node = stack.node();
    let (id, players) = three(&node, "eliminate").await;
    assert!(create(&node, &players[2..], "eliminate").await.is_err(), "the player is seated");

    let mut watcher = concede(&node, &id, &players[2]).await;
    assert_eq!(receive!(watcher, Update).result.unwrap().outcome, None);
    create(&node, &players[2..], "eliminate").await.unwrap();
    assert!(create(&node, &players[..1], "eliminate").await.is_err(), "the others are not free");

    let _loser = concede(&node, &id, &players[0]).await;
    use SeatResult::*;
    assert_eq!(outcome(&mut watcher).await, [(2, Lost), (1, Won), (3, Lost)]);
    assert_verifies(&stack, &id);
}

#[tokio::test]
async fn a_bot_takes_a_seat_keeps_it_on_another_node_and_finishes_the_match() {
    let stack = Stack::start();
    let first = stack.node();
    let (id, players) = three(&first, "bot").await;
    let mut leaver = concede(&first, &id, &players[2]).await;
    assert_eq!(receive!(leaver, Bye).reason(), ByeReason::Forbidden);
    create(&first, &players[2..], "eliminate").await.unwrap();
    let bot_commands = "SELECT count(*) FROM match_log WHERE seat = 2 AND sequence_id > 1";
    eventually("the bot has moved", async || (stack.count(bot_commands).await > 0).then_some(()))
        .await;

    drop(first);
    let node = stack.node();
    let refusal = join(&node, &id, &players[2]).await.err().unwrap();
    assert!(refusal.message.contains("a bot has taken the seat"), "{refusal:?}");
    assert_eq!(node.get(&format!("/v1/matches/{id}/state"), &players[2].token).await.0, 403);
    let (_, snapshot) = join(&node, &id, &players[1]).await.unwrap();
    let taken: Vec<bool> =
        snapshot.status.unwrap().seats.iter().map(|it| it.taken_by_bot).collect();
    assert_eq!(taken, [false, false, true]);

    let mut second = concede(&node, &id, &players[1]).await;
    receive!(second, Bye);
    let mut last = concede(&node, &id, &players[0]).await;
    assert_eq!(outcome(&mut last).await, [1, 2, 3].map(|rank| (rank, SeatResult::Lost)));
    assert_verifies(&stack, &id);
}
