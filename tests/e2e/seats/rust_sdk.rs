//! The Rust SDK's calls for lobbies and parties.

use carom_protocol::{change_lobby::Change, *};
use carom_sdk::{Event, Player, QueueEvent};

use crate::harness::{EAGER_PAIRING, Node, PATIENCE, SKIRMISH, Stack};

/// Publishes a game of two against two, and makes its four players.
async fn four_players(node: &Node) -> Vec<Player> {
    node.publish(&format!("seats.teams = [[2, 2]]\n{SKIRMISH}")).await;
    let mut players = Vec::new();
    for _ in 0..4 {
        players.push(node.client().resume(node.player().await));
    }
    players
}

#[tokio::test]
async fn a_lobby_tells_its_changes_until_its_match_starts() {
    let stack = Stack::start();
    let node = stack.node();
    let players = four_players(&node).await;
    let [host, friend, ..] = &players[..] else { unreachable!() };
    let new = NewLobby { ruleset: "skirmish".into(), ..NewLobby::default() };
    let LobbyInfo { code, revision, .. } = host.open_lobby(new).await.unwrap();

    let (heard, joined) = tokio::join!(
        host.lobby(&code, Some(revision)),
        friend.join_lobby(&code, JoinLobby::default())
    );
    assert_eq!(heard.unwrap(), joined.unwrap());
    friend.leave_lobby(&code).await.unwrap();
    assert_eq!(host.lobby(&code, None).await.unwrap().seats[1].player_id, "");

    for seat in 1..4 {
        let bot = LobbyBot { seat, name: "random".into() };
        host.change_lobby(&code, Change::AddBot(bot)).await.unwrap();
    }
    let started = host.change_lobby(&code, Change::Ready(true)).await.unwrap();
    assert_eq!(host.rejoin().await.unwrap().unwrap().id(), started.match_id);
}

#[tokio::test]
async fn the_members_of_a_party_are_teammates() {
    let stack = Stack::with_settings(&format!("[queues.skirmish]\n{EAGER_PAIRING}"));
    let node = stack.node();
    let players = four_players(&node).await;
    let codes = ["north-side", "south-side", "south-side", "north-side"];
    let queues: Vec<_> = (players.iter().zip(codes))
        .map(|(player, code)| player.with_party(code, 2).queue("skirmish", Deck::default()))
        .collect();

    let playing = async {
        let mut pairings = Vec::new();
        for mut queue in queues {
            while let Some(event) = queue.next().await {
                match event {
                    QueueEvent::Paired(paired) => pairings.push(paired),
                    QueueEvent::Closed(bye) => panic!("{}", bye.message),
                    _ => {}
                }
            }
        }
        let mut game = players[1].join(&pairings[1].match_id);
        while !matches!(game.next().await.unwrap(), Event::View { .. }) {}
        assert_eq!(game.scene().view.teammates(pairings[1].seat), [pairings[2].seat]);
    };
    tokio::time::timeout(PATIENCE, playing).await.unwrap();
}
