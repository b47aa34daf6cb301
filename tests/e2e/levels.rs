//! A protocol level is named back only to a client that offers it, and a game that needs one turns
//! lower clients away.

use carom_protocol::{start_match::Opponent, *};
use serde_json::{Value, json};
use tokio_tungstenite::connect_async;

use crate::harness::*;

#[tokio::test]
async fn a_node_names_back_the_highest_level_that_both_know() {
    let stack = Stack::start();
    let node = stack.node();
    for (offer, answer) in [
        ("carom.v1", "carom.v1"),
        ("carom.v1.json, carom.v1.json.level2", "carom.v1.json.level2"),
        ("carom.v1.level3, carom.v1.level2, carom.v1", "carom.v1.level2"),
    ] {
        let request = Socket::request(&node.url, "/v1/queues/duel/socket").with_sub_protocol(offer);
        let (_, response) = connect_async(request).await.unwrap();
        assert_eq!(response.headers()["sec-websocket-protocol"], answer);
    }

    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let me = || client.get(format!("{}/v1/me", node.url)).header("origin", "https://game.example");
    assert_eq!(me().send().await.unwrap().headers().get("carom-level"), None);
    for (offer, answer) in [("1", "1"), ("3", "2")] {
        let response = me().header("carom-level", offer).send().await.unwrap();
        assert_eq!(response.headers()["carom-level"], answer);
        let exposed = &response.headers()["access-control-expose-headers"];
        assert!(exposed.to_str().unwrap().contains("carom-level"));
    }
    let refused = me().header("carom-level", "two").send().await.unwrap();
    assert_eq!(refused.status(), 400);
    assert!(refused.text().await.unwrap().contains("Carom-Level is a whole number"));
}

#[track_caller]
fn assert_told_to_update((status, problem): (u16, Value)) {
    assert_eq!((status, &problem["code"]), (409, &json!("update_required")), "{problem}");
    assert!(problem["detail"].as_str().unwrap().contains("protocol level 2"), "{problem}");
}

async fn assert_sent_away(mut socket: Socket) {
    let bye = receive!(socket, Bye);
    assert_eq!(bye.reason(), ByeReason::UpdateRequired);
    assert!(bye.message.contains("protocol level 2"), "{bye:?}");
    assert!(!socket.seen.iter().any(|frame| matches!(frame, server_frame::Kind::Snapshot(_))));
}

#[tokio::test]
async fn a_client_of_level_1_gets_nothing_of_a_game_with_phases_through_any_node() {
    let stack = Stack::start();
    let (owner, relay) = (stack.node(), stack.node());
    owner.publish(WINDOWS).await;
    let stranger = owner.player().await;
    for (key, value) in [("bot", json!("random")), ("invite", json!(true))] {
        let asked = json!({ "ruleset": "windows", key: value });
        assert_told_to_update(owner.http("POST", "/v1/matches", &stranger.token, asked).await);
    }
    assert_sent_away(Socket::queue(&owner.url, "windows", hello(&stranger)).await).await;
    assert_eq!(stack.count("SELECT count(*) FROM tickets").await, 0);

    let new = NewMatch { ruleset: "windows".into(), allow_spectators: true, ..NewMatch::default() };
    let (match_id, [player, _]) = owner.match_of(new).await;
    let path = |end: &str| format!("/v1/matches/{match_id}/{end}");
    for node in [&owner, &relay] {
        let state = node.client().resume(player.clone()).state(&match_id, None).await.unwrap();
        assert!(state.snapshot.unwrap().extended_hash.is_some());
        assert_told_to_update(node.get(&path("state"), &player.token).await);
        for client in [&player, &stranger] {
            assert_sent_away(Socket::hello(&node.url, &match_id, &client.token).await).await;
        }
    }

    let mut socket =
        Socket::greet(Level::NEWEST, &relay.url, &path("socket"), hello(&player)).await;
    receive!(socket, Snapshot);
    socket.act(1, Concede {});
    receive!(socket, Update);
    assert_told_to_update(relay.get(&path("replay"), &player.token).await);
    let replay = relay.client().resume(player).replay(&match_id).await.unwrap();
    assert!(replay.results[0].extended_hash.is_some());
}

#[tokio::test]
async fn a_game_that_gains_phases_seats_no_old_client_from_a_ticket_a_code_or_a_rematch() {
    let stack = Stack::with_settings(&format!("[queues.skirmish]\n{EAGER_PAIRING}"));
    let node = stack.node();
    node.publish_skirmish(0).await;
    let (waiting, host) = (node.player().await, node.player().await);
    let mut ticket = Socket::waiting(&node.url, "skirmish", hello(&waiting)).await;
    let invite = json!({ "ruleset": "skirmish", "invite": true });
    let (_, invited) = node.http("POST", "/v1/matches", &host.token, invite).await;
    let (match_id, players) =
        node.match_of(NewMatch { ruleset: "skirmish".into(), ..NewMatch::default() }).await;
    let (mut old, _) = Socket::join(&node.url, &match_id, &players[0]).await;
    let path = format!("/v1/matches/{match_id}/socket");
    let mut new = Socket::greet(Level::NEWEST, &node.url, &path, hello(&players[1])).await;
    receive!(new, Snapshot);

    node.publish(&format!("turns.phases = ['main']\nphases.main.clock = 2\n{SKIRMISH}")).await;

    old.act(1, Concede {});
    for socket in [&mut old, &mut new] {
        receive!(socket, Update);
        socket.send(Signal { kind: SignalKind::Rematch.into(), ..Signal::default() });
    }
    let refused = loop {
        let refused = receive!(new, Refused);
        if refused.code() == RefusalCode::NoRematch {
            break refused;
        }
    };
    assert!(refused.message.contains("protocol level 2"), "{refused:?}");

    let friend = node.client().resume(node.player().await);
    let opponent = Some(Opponent::Code(invited["code"].as_str().unwrap().into()));
    let accepted = friend.start_match(StartMatch { opponent, ..StartMatch::default() }).await;
    assert_eq!(problem_code(accepted), "not_found");

    let _opponent = friend.queue("skirmish", Deck::default());
    assert_eq!(ticket.verdict().await.unwrap_err().reason(), ByeReason::Reconnect);
    assert_sent_away(Socket::queue(&node.url, "skirmish", hello(&waiting)).await).await;
    assert_eq!(stack.count("SELECT count(*) FROM matches").await, 1);
}
