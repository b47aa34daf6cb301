//! What a seat keeps and may have: its deck in a rematch, its arrival in a takeover, and its hero.

use carom_log::payload::Start;
use carom_protocol::{start_match::Opponent, *};
use nix::sys::signal::Signal as Kill;
use prost::Message;
use serde_json::json;

use crate::harness::*;

async fn start_entry(stack: &Stack, match_id: &str) -> Start {
    let query = "SELECT payload FROM match_log WHERE match_id = $1::uuid AND seq = 1";
    let mut sql = stack.sql().await;
    let payload: Vec<u8> =
        sqlx::query_scalar(query).bind(match_id).fetch_one(&mut sql).await.unwrap();
    Start::decode(&payload[..]).unwrap()
}

/// Publishes `skirmish` with a second hero, `boss`, who also holds seat 0 of the scenario `usurp`
/// and seat 1 of `lair`.
async fn publish_boss(node: &Node, bots_only: bool) {
    let boss = format!(
        "deck.hero = 'chief'
        cards.boss = {{ kind = 'hero', health = 500, bots_only = {bots_only} }}
        scenarios.lair = {{ bot = 1, seat_1.hero = 'boss' }}
        scenarios.usurp = {{ bot = 1, seat_0.hero = 'boss' }}"
    );
    let mut sources = carom_compiler::Sources::default();
    sources.insert("ruleset.toml", SKIRMISH);
    sources.insert("boss.toml", boss);
    let compiled = carom_compiler::compile(&sources).unwrap().bytes().to_vec();
    node.client().admin(ADMIN_TOKEN).publish_ruleset(&compiled).await.unwrap();
}

fn boss_deck() -> Option<Deck> {
    Some(Deck { hero: "boss".into(), ..Deck::default() })
}

#[tokio::test]
async fn a_rematch_keeps_all_but_the_seeds_and_the_matchs_own_metadata() {
    let stack = Stack::start();
    let node = stack.node();
    publish_boss(&node, false).await;
    let player = node.player().await;
    let wolves = |level| {
        json!([
            { "card": "wolf", "count": 9 },
            { "card": "wolf", "stats": [{ "name": "level", "value": level }], "metadata": { "public_text": "gilt" } },
        ])
    };
    let asked = json!({
        "ruleset": "skirmish", "allow_spectators": true, "metadata": { "public_text": "round 1" },
        "clocks": { "turn_ms": 41_000, "reserve_ms": 7_000, "ready_ms": 52_000, "grace_ms": 63_000 },
        "seats": [
            { "player_id": player.player_id, "deck": { "hero": "boss", "cards": wolves(4) }, "metadata": { "private_text": "gold" } },
            { "bot": "lookahead", "deck": { "name": "pack", "cards": wolves(9) } },
        ],
    });
    let made = node.admin("POST", "/v1/admin/matches", asked).await;
    let first = made["match_id"].as_str().unwrap();
    let (mut socket, _) = Socket::join(&node.url, first, &player).await;
    socket.act(1, Concede {});
    while receive!(socket, Update).result.unwrap().outcome.is_none() {}
    socket.send(Signal { kind: SignalKind::Rematch.into(), ..Signal::default() });

    let second = start_entry(&stack, &receive!(socket, Paired).match_id).await;
    let first = start_entry(&stack, first).await;
    assert_ne!(first.seed, second.seed);
    let (seed, physics_seed) = (second.seed.clone(), second.physics_seed);
    assert_eq!(second, Start { seed, physics_seed, metadata: None, ..first });
}

#[tokio::test]
async fn a_hero_for_bots_reaches_no_player_by_any_way_into_a_match() {
    let stack = Stack::start();
    let node = stack.node();
    let sessions = [node.player().await, node.player().await];
    let [host, friend] = sessions.clone().map(|session| node.client().resume(session));
    let asking = |opponent, deck| StartMatch {
        ruleset: "skirmish".into(),
        opponent: Some(opponent),
        deck,
        ..StartMatch::default()
    };
    // This code is drawn while the hero is still anyone's.
    publish_boss(&node, false).await;
    let code = host.start_match(asking(Opponent::Invite(true), boss_deck())).await.unwrap().code;
    publish_boss(&node, true).await;

    let refusal = "the hero \"boss\" is only for bots";
    for asked in [
        asking(Opponent::Bot("random".into()), boss_deck()),
        asking(Opponent::Invite(true), boss_deck()),
        asking(Opponent::Code(code), None),
        asking(Opponent::Scenario("usurp".into()), None),
    ] {
        let refused = problem(friend.start_match(asked).await);
        assert!(refused.code == "bad_deck" && refused.detail.contains(refusal), "{refused:?}");
    }
    let queued = Hello { deck: boss_deck(), ..hello(&sessions[1]) };
    let bye = Socket::queue(&node.url, "skirmish", queued).await.verdict().await.unwrap_err();
    assert!(bye.message.contains(refusal), "{bye:?}");

    let heroes = |players: &str, bots: &str| {
        json!({ "ruleset": "skirmish", "seats": [
            { "player_id": sessions[0].player_id, "deck": { "hero": players } },
            { "bot": "random", "deck": { "hero": bots } },
        ] })
    };
    let (_, said) =
        node.http("POST", "/v1/admin/matches", ADMIN_TOKEN, heroes("boss", "chief")).await;
    assert!(said["detail"].as_str().unwrap().contains(refusal), "{said}");
    assert_eq!(stack.count("SELECT count(*) FROM matches").await, 0);

    node.admin("POST", "/v1/admin/matches", heroes("chief", "boss")).await;
    friend.start_match(asking(Opponent::Scenario("lair".into()), None)).await.unwrap();
}

#[tokio::test]
async fn a_waiting_ticket_is_turned_away_once_its_hero_is_for_bots() {
    let stack = Stack::with_settings(&format!("[queues.skirmish]\n{EAGER_PAIRING}"));
    let node = stack.node();
    publish_boss(&node, false).await;
    let (first, second) = (node.player().await, node.player().await);
    let queued = Hello { deck: boss_deck(), ..hello(&first) };
    let mut waiting = Socket::waiting(&node.url, "skirmish", queued).await;
    publish_boss(&node, true).await;

    let _other = Socket::queue(&node.url, "skirmish", hello(&second)).await;
    assert!(waiting.verdict().await.is_err());
    assert_eq!(stack.count("SELECT count(*) FROM matches").await, 0);
}

#[tokio::test]
async fn a_seat_that_has_read_its_hand_is_no_no_show_on_the_next_node() {
    let stack = Stack::start();
    let (owner, other) = (stack.node(), stack.node());
    let clocks = Some(Clocks { ready_ms: Some(3_000), ..Clocks::default() });
    let asked = NewMatch { ruleset: "duel".into(), clocks, ..NewMatch::default() };
    let (id, players) = owner.match_of(asked).await;
    assert_eq!(owner.get(&format!("/v1/matches/{id}/state"), &players[1].token).await.0, 200);
    let arrivals = "SELECT count(*) FROM match_log WHERE kind = 'arrival'";
    eventually("the arrival is stored", async || (stack.count(arrivals).await == 1).then_some(()))
        .await;

    owner.signal(Kill::SIGTERM);
    let takeovers = "SELECT count(*) FROM match_log WHERE kind = 'takeover'";
    eventually("the match moves", async || (stack.count(takeovers).await == 1).then_some(())).await;
    let (mut socket, snapshot) = Socket::join(&other.url, &id, &players[0]).await;
    // The first clock starts when the wait for Ready ends with no no-show.
    let mut status = snapshot.status.unwrap();
    while status.deadline == 0 {
        status = receive!(socket, Status);
    }
    assert_eq!(stack.count("SELECT count(*) FROM matches WHERE ended_at IS NULL").await, 1);
    assert_eq!(stack.json(&["audit", "verify", "--all"]).1["verified"], 1);
}
