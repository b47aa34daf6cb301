//! Matches whose rules take long to run, and players who ask for more than their share.

mod shares;

use std::time::Duration;

use carom_protocol::{server_frame::Kind, *};
use nix::sys::signal::Signal;
use serde_json::json;

use crate::harness::*;

/// A turn of 64 flicks takes seconds in a release build, and far longer than a test in this one.
const BALLS: &str = include_str!("../../bench/exchange/heavy/balls.toml");
const OPTIONS: &str = include_str!("../../bench/exchange/heavy/options.toml");

async fn start(node: &Node, name: &str, toml: &str) -> (String, [Session; 2]) {
    let mut sources = carom_compiler::Sources::default();
    sources.insert("ruleset.toml", toml.to_owned());
    let compiled = carom_compiler::compile(&sources).unwrap();
    node.client().admin(ADMIN_TOKEN).publish_ruleset(compiled.bytes()).await.unwrap();
    let clocks = Some(Clocks { turn_ms: Some(600_000), ..Clocks::default() });
    let new =
        NewMatch { ruleset: name.into(), clocks, allow_spectators: true, ..NewMatch::default() };
    node.match_of(new).await
}

fn play(option: &PlayOption) -> Play {
    let (target, aim) =
        (option.targets.first().copied().unwrap_or(0), Some(Point { x: 600, y: 800 }));
    Play { entity: option.entity, ability: option.ability, target, aim, ..Play::default() }
}

/// The seat joins, and plans this many flicks. Gives one more that it could make.
async fn plan_flicks(node: &Node, id: &str, player: &Session, count: usize) -> (Socket, Play) {
    let (mut socket, snapshot) = Socket::join(&node.url, id, player).await;
    let plays = snapshot.options.unwrap().plays;
    for (option, sequence_id) in plays[..count].iter().zip(1..) {
        socket.act(1, play(option));
        while receive!(socket, Planned).sequence_id != sequence_id {}
    }
    (socket, play(&plays[count]))
}

async fn play_a_light_turn(node: &Node) {
    let (id, players) = node.unhurried_duel().await;
    let (mut north, _) = Socket::join(&node.url, &id, &players[0]).await;
    let (mut south, _) = Socket::join(&node.url, &id, &players[1]).await;
    north.act(1, EndTurn {});
    south.act(1, EndTurn {});
    receive!(north, Update);
}

#[tokio::test]
async fn a_long_step_holds_up_no_ack_no_neighbour_and_no_deploy() {
    let stack = Stack::start();
    let mut node = stack.node_with("127.0.0.1:0", &["--workers", "1"]);
    let (id, players) = start(&node, "balls", BALLS).await;
    let (mut north, late_flick) = plan_flicks(&node, &id, &players[0], 32).await;
    let (mut south, _) = plan_flicks(&node, &id, &players[1], 32).await;
    north.act(1, EndTurn {});
    south.act(1, EndTurn {});
    while receive!(south, Planned).sequence_id != 33 {}

    north.act(2, late_flick);
    assert_eq!(north.acked().await.sequence_id, 34);
    play_a_light_turn(&node).await;
    let (_, snapshot) = Socket::join(&node.url, &id, &players[0]).await;
    assert_eq!((snapshot.revision, snapshot.next_sequence_id), (0, 35));
    assert!(node.metric(r#"carom_compute_seconds_total{ruleset="balls",kind="step"}"#).await > 0.0);

    node.signal(Signal::SIGTERM);
    assert!(node.child.wait().unwrap().success());
    let steps = "SELECT count(*) FROM match_log l JOIN matches m ON m.id = l.match_id
                 WHERE m.ruleset = 'balls' AND l.kind = 'step'";
    assert_eq!(stack.count(steps).await, 0, "the node did not wait for the step");
}

#[tokio::test]
async fn long_previews_hold_up_neither_their_own_match_nor_another() {
    let stack = Stack::start();
    let node = stack.node_with("127.0.0.1:0", &["--workers", "1"]);
    let (id, players) = start(&node, "balls", BALLS).await;
    let (mut north, flick) = plan_flicks(&node, &id, &players[0], 31).await;
    let (mut south, _) = plan_flicks(&node, &id, &players[1], 1).await;
    for id in 1..=20 {
        north.send(PreviewRequest { id, play: Some(flick) });
    }
    north.act(1, flick);
    while receive!(north, Planned).sequence_id != 32 {}
    play_a_light_turn(&node).await;
    south.act(1, Concede {});

    assert!(receive!(north, Update).result.unwrap().outcome.is_some());
    assert!(!north.seen.iter().any(|frame| matches!(frame, Kind::Preview(_))));
}

#[tokio::test]
async fn large_frames_reach_every_encoding_whole_and_in_order_and_the_match_outlives_its_node() {
    let stack = Stack::start();
    let node = stack.node();
    let cheap_targets = OPTIONS.replace("foes[attack >= everyone.highest(attack).attack]", "foes");
    let (id, players) = start(&node, "options", &cheap_targets).await;
    let path = format!("/v1/matches/{id}/socket");
    let mut json = Socket::open(&node.url, &path, Encoding::Json, Duration::ZERO).await;
    json.send(hello(&players[0]));
    let plays = receive!(json, Snapshot).options.unwrap().plays;
    assert!(plays.len() >= 800 && plays.iter().all(|option| option.targets.len() >= 100));
    let (mut binary, _) = Socket::join(&node.url, &id, &players[1]).await;

    for revision in 1..=3 {
        json.act(1, play(&plays[revision as usize]));
        for socket in [&mut json, &mut binary] {
            let update = receive!(socket, Update);
            assert_eq!(update.result.unwrap().revision, revision);
            assert_eq!(update.options.unwrap().plays.len(), plays.len());
        }
    }
    let (status, state) = node.get(&format!("/v1/matches/{id}/state"), &players[0].token).await;
    assert_eq!((status, &state["snapshot"]["revision"]), (200, &3.into()));
    assert!(
        node.metric(r#"carom_compute_seconds_total{ruleset="options",kind="encode"}"#).await > 0.0
    );

    node.signal(Signal::SIGTERM);
    assert_eq!(receive!(json, Bye).reason(), ByeReason::Reconnect);
    let next = stack.node();
    next.concede(&id, &players[1]).await;
    let replay = next.client().resume(players[0].clone()).replay(&id).await.unwrap();
    assert_eq!(replay.results.len(), 4);
    assert_eq!(stack.json(&["audit", "verify", &id]).0, 0);
}

#[tokio::test]
async fn a_costly_condition_on_decks_is_checked_on_the_pool_with_the_same_verdicts() {
    let stack = Stack::start();
    let node = stack.node();
    let doubling = |at: usize| format!("define.d{} = 'd{at} + d{at}'\n", at + 1);
    let defines = (0..15).map(doubling).collect::<String>();
    let toml = SKIRMISH.replace("deck = { ", "deck = { allow = 'd15 > 0 and level < 2', ")
        + "cards.bear = { kind = 'unit', health = 2, level = 2 }\ndecks.pack.cards.wolf = 10\ndefine.d0 = 'turn + 1'\n"
        + &defines;
    start(&node, "skirmish", &toml).await;

    let player = node.player().await;
    for (card, status) in [("bear", 400), ("wolf", 200)] {
        let deck = json!({ "cards": [{ "card": card, "count": 10 }] });
        let asked = json!({ "ruleset": "skirmish", "bot": "random", "deck": deck });
        assert_eq!(node.http("POST", "/v1/matches", &player.token, asked).await.0, status);
    }
    assert!(
        node.metric(r#"carom_compute_seconds_total{ruleset="skirmish",kind="deck"}"#).await > 0.0
    );
}
