//! Which engine version a new match pins, and what has to wait for the upgrade.

use carom_log::payload::Start;
use carom_protocol::{start_match::Opponent, *};
use carom_rules::ENGINE_VERSION;
use carom_store::Store;
use prost::Message;
use serde_json::json;
use uuid::Uuid;

use super::{first_release_stack, upgrade};
use crate::harness::*;

/// Makes a match in each way that there is, and gives their ids.
async fn one_match_of_each_kind(node: &Node) -> Vec<String> {
    let start = async |opponent: Opponent| {
        let asked = StartMatch {
            ruleset: "duel".into(),
            opponent: Some(opponent),
            ..StartMatch::default()
        };
        node.client().resume(node.player().await).start_match(asked).await.unwrap()
    };
    let code = start(Opponent::Invite(true)).await.code;
    let mut made = vec![
        start(Opponent::Code(code)).await.match_id,
        start(Opponent::Bot("random".into())).await.match_id,
        start(Opponent::Scenario("tutorial".into())).await.match_id,
        node.pair("duel", [&node.player().await, &node.player().await]).await,
    ];

    let (first, players) = node.unhurried_duel().await;
    let (mut one, _) = Socket::join(&node.url, &first, &players[0]).await;
    let (mut other, _) = Socket::join(&node.url, &first, &players[1]).await;
    one.act(1, Concede {});
    for socket in [&mut one, &mut other] {
        while receive!(socket, Update).result.unwrap().outcome.is_none() {}
        socket.send(Signal { kind: SignalKind::Rematch.into(), ..Signal::default() });
    }
    made.extend([first, receive!(one, Paired).match_id]);
    made
}

/// The version in each match's row, and the one in its start entry.
async fn pinned(stack: &Stack, match_ids: &[String]) -> Vec<(u32, u32)> {
    let store = Store::connect(stack.postgres.url()).await.unwrap();
    let ids: Vec<Uuid> = match_ids.iter().map(|id| id.parse().unwrap()).collect();
    let listings = store.match_listings(&ids).await.unwrap().into_iter();
    listings
        .map(|it| (it.summary.engine_version, Start::decode(&it.start[..]).unwrap().engine_version))
        .collect()
}

#[tokio::test]
async fn every_kind_of_match_pins_the_databases_version_with_no_restart() {
    let stack = first_release_stack().await;
    let node = stack.node();

    let before = one_match_of_each_kind(&node).await;
    upgrade(&stack);
    let after = one_match_of_each_kind(&node).await;

    assert_eq!(pinned(&stack, &before).await, [(1, 1); 6]);
    assert_eq!(pinned(&stack, &after).await, [(ENGINE_VERSION, ENGINE_VERSION); 6]);
    let (code, audit) = stack.json(&["audit", "verify", "--all"]);
    assert_eq!((code, &audit["verified"]), (0, &json!(18)), "{audit}");
}

#[tokio::test]
async fn the_store_takes_no_match_that_is_newer_than_the_database() {
    let stack = first_release_stack().await;
    let store = Store::connect(stack.postgres.url()).await.unwrap();
    store.migrate().await.unwrap();
    let start = Start { engine_version: 2, ..Start::default() };
    let new = carom_store::NewMatch {
        match_id: Uuid::from_u128(9),
        started_at: 1,
        start,
        key: None,
        slow: None,
    };

    assert!(store.create_match(&new).await.is_err());
    upgrade(&stack);
    store.create_match(&new).await.unwrap();
}

#[tokio::test]
async fn a_ruleset_of_version_2_is_neither_published_nor_played_before_the_upgrade() {
    let stack = first_release_stack().await;
    let node = stack.node();
    let mut sources = carom_compiler::Sources::default();
    let boss = r#"cards.boss = { kind = "hero", health = 500, bots_only = true }"#;
    sources.insert("ruleset.toml", format!("{}{boss}", SKIRMISH.replace("skirmish", "duel")));
    let ruleset = carom_compiler::compile(&sources).unwrap();
    let (admin, hash) = (node.client().admin(ADMIN_TOKEN), hex::encode(ruleset.hash()));
    let says_why = |text: &str| {
        assert!(
            text.contains("needs engine version 2") && text.contains("`carom upgrade`"),
            "{text}"
        );
    };

    let refusal = problem(admin.publish_ruleset(ruleset.bytes()).await);
    assert_eq!((refusal.status, refusal.code.as_str()), (409, "database_not_upgraded"));
    says_why(&refusal.detail);
    let store = Store::connect(stack.postgres.url()).await.unwrap();
    assert_eq!(store.compiled_ruleset(&ruleset.hash()).await.unwrap(), None);

    // An operator could copy it in from another database.
    store.publish_ruleset("duel", ruleset.hash(), ruleset.bytes(), false).await.unwrap();
    let player = node.player().await;
    let seats = json!([{"player_id": player.player_id}, {"bot": "random"}]);
    for (path, token, body) in [
        ("/v1/admin/matches", ADMIN_TOKEN, json!({"ruleset": "duel", "seats": seats})),
        ("/v1/admin/matches", ADMIN_TOKEN, json!({"ruleset": hash, "seats": seats})),
        ("/v1/matches", &player.token, json!({"ruleset": "duel", "scenario": "ambush"})),
        ("/v1/matches", &player.token, json!({"ruleset": "duel", "invite": true})),
    ] {
        let (status, refusal) = node.http("POST", path, token, body).await;
        assert_eq!(status, 409, "{refusal}");
        says_why(refusal["detail"].as_str().unwrap());
    }
    let bye = Socket::queue(&node.url, "duel", hello(&player)).await.verdict().await.unwrap_err();
    assert_eq!(bye.reason(), ByeReason::Forbidden);
    says_why(&bye.message);

    upgrade(&stack);
    admin.publish_ruleset(ruleset.bytes()).await.unwrap();
    let match_id = node.pair("duel", [&player, &node.player().await]).await;
    node.concede(&match_id, &player).await;
}
