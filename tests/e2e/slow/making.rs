//! The ways of making a slow match, other than challenges and queues.

use carom_log::payload::{Pace, Start};
use carom_protocol::*;
use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::*;

const DAY_MS: i64 = 86_400_000;

/// The request, at the slow pace with clocks that are not the default ones.
fn slow(mut asked: Value) -> Value {
    asked["pace"] = json!("slow");
    asked["clocks"] = clocks();
    asked
}

pub(super) fn clocks() -> Value {
    json!({"turn_ms": 2_500_000_000_u32, "reserve_ms": 7_200_000})
}

#[track_caller]
pub(super) fn ok((status, answer): (u16, Value)) -> Value {
    assert_eq!(status, 200, "{answer}");
    answer
}

/// A busy machine may shed a request, which a client then sends again.
pub(super) async fn served(node: &Node, path: &str, player: &Session, body: Value) -> (u16, Value) {
    let answered =
        async || Some(node.post(path, player, body.clone()).await).filter(|it| it.0 != 503);
    eventually("the request is served", answered).await
}

pub(super) async fn start_entry(stack: &Stack, match_id: &Value) -> Start {
    let store = carom_store::Store::connect(stack.postgres.url()).await.unwrap();
    let entries = store.entries(match_id.as_str().unwrap().parse().unwrap()).await.unwrap();
    carom_referee::read_start(&entries).unwrap()
}

/// The match is slow, and has [`clocks`].
pub(super) async fn assert_slow(stack: &Stack, match_id: &Value) {
    let start = start_entry(stack, match_id).await;
    let clocks_of_match =
        json!({"turn_ms": start.clocks.turn_ms, "reserve_ms": start.clocks.reserve_ms});
    assert_eq!((start.pace(), clocks_of_match), (Pace::Slow, clocks()));
}

/// Gives the player this many slow matches against a bot, and returns the last one's id.
pub(super) async fn fill_places(node: &Node, player: &Session, count: usize) -> Value {
    let seats = json!([{"player_id": player.player_id}, {"bot": "random"}]);
    let mut last = Value::Null;
    for _ in 0..count {
        let asked = slow(json!({"ruleset": "duel", "seats": seats}));
        last = node.admin("POST", "/v1/admin/matches", asked).await;
    }
    last["match_id"].take()
}

pub(super) async fn abort(node: &Node, match_id: &Value) {
    let path = format!("/v1/admin/matches/{}/abort", match_id.as_str().unwrap());
    node.admin("POST", &path, Value::Null).await;
}

fn millis(time: &Value) -> i64 {
    time.as_str().unwrap().parse().unwrap()
}

fn practice() -> Value {
    json!({"ruleset": "duel", "bot": "random"})
}

async fn invite(node: &Node, host: &Session) -> Value {
    let asked = slow(json!({"ruleset": "duel", "invite": true}));
    json!({"code": ok(node.post("/v1/matches", host, asked).await)["code"]})
}

/// Gives up the match, and offers a rematch.
async fn offer_rematch(node: &Node, match_id: &Value, player: &Session) -> Socket {
    let (mut socket, snapshot) = node.sit(match_id, player).await;
    socket.act(snapshot.view.unwrap().turn, Concede {});
    while receive!(socket, Update).result.unwrap().outcome.is_none() {}
    socket.send(Signal { kind: SignalKind::Rematch.into(), ..Signal::default() });
    socket
}

#[tokio::test]
async fn slow_matches_and_a_live_one_are_no_obstacle_to_each_other() {
    let stack = Stack::start();
    let node = stack.node();
    node.publish(RAID).await;
    let [player, friend] = [node.player().await, node.player().await];
    let start = async |asked| ok(node.post("/v1/matches", &player, asked).await)["match_id"].take();

    let duel = start(slow(practice())).await;
    let live = start(practice()).await;
    let table = json!({"ruleset": "raid", "bot": "random", "seating": {"team_sizes": [2, 2]}});
    let table = start(slow(table)).await;
    let seats = json!([{"player_id": friend.player_id}, {"bot": "random"}, {"player_id": player.player_id}]);
    let asked = slow(json!({"ruleset": "raid", "seats": seats}));
    let made = node.admin("POST", "/v1/admin/matches", asked).await;
    for match_id in [&duel, &table, &made["match_id"]] {
        assert_slow(&stack, match_id).await;
    }
    assert_eq!(made["pace"], "slow");
    assert!(
        (0..60_000)
            .contains(&(millis(&made["deadline"]) - millis(&made["started_at"]) - 2_500_000_000))
    );
    assert_eq!(node.get("/v1/me", &player.token).await.1["match_id"], live);

    let plain = start(json!({"ruleset": "duel", "bot": "random", "pace": "slow"})).await;
    let clocks = start_entry(&stack, &plain).await.clocks;
    assert_eq!((clocks.turn_ms, clocks.reserve_ms), (86_400_000, 0));
    let lesson = start(slow(json!({"ruleset": "duel", "scenario": "tutorial"}))).await;
    let lesson = start_entry(&stack, &lesson).await;
    assert_eq!((lesson.pace(), lesson.clocks.turn_ms), (Pace::Slow, 0));
}

#[tokio::test]
async fn a_slow_code_outlasts_its_hosts_live_match_and_makes_one_match() {
    let stack = Stack::start();
    let nodes = [stack.node(), stack.node()];
    let node = &nodes[0];
    let host = node.player().await;
    let code = invite(node, &host).await;
    let live = ok(node.post("/v1/matches", &host, practice()).await);
    let other_code = invite(node, &host).await;

    let waiting = ok(node.post("/v1/matches", &host, code.clone()).await);
    assert_eq!((&waiting["code"], &waiting["match_id"]), (&code["code"], &json!("")));
    let started_at = millis(&node.match_info(&live["match_id"]).await["started_at"]);
    assert!(
        (7 * DAY_MS - 60_000..7 * DAY_MS + 5_000)
            .contains(&(millis(&waiting["code_expires_at"]) - started_at))
    );

    let friends = join_all((0..6).map(|_| node.player())).await;
    let tries = friends.iter().zip(nodes.iter().cycle());
    let answers =
        join_all(tries.map(|(friend, node)| served(node, "/v1/matches", friend, code.clone())))
            .await;
    let winner = answers.iter().position(|answer| answer.0 == 200).unwrap();
    assert_eq!(answers.iter().filter(|answer| answer.0 == 404).count(), 5);
    assert_slow(&stack, &answers[winner].1["match_id"]).await;
    for player in [&host, &friends[winner]] {
        assert_eq!(node.post("/v1/matches", player, code.clone()).await, answers[winner]);
    }
    assert_eq!(stack.count("SELECT count(*) FROM matches").await, 2);

    ok(node.post("/v1/matches", &host, json!({"invite": false})).await);
    ok(node.post("/v1/matches", &host, other_code.clone()).await);
    ok(node.post("/v1/matches", &host, json!({"invite": false, "pace": "slow"})).await);
    assert_refused(node.post("/v1/matches", &friends[0], other_code).await, "not_found", "code");
    assert_eq!(node.post("/v1/matches", &host, code).await, answers[winner]);
}

#[tokio::test]
async fn a_slow_code_lapses_at_the_eleventh_at_a_ban_and_with_age() {
    let stack = Stack::start();
    let node = stack.node();
    let [host, cheat, friend] = [node.player().await, node.player().await, node.player().await];
    let take = async |code: &Value| node.post("/v1/matches", &friend, code.clone()).await;
    let mut codes = Vec::new();
    for _ in 0..11 {
        codes.push(invite(&node, &host).await);
    }
    assert_refused(take(&codes[0]).await, "not_found", "code");
    ok(take(&codes[1]).await);

    let cheats = invite(&node, &cheat).await;
    let ban = format!("/v1/admin/players/{}/ban", cheat.player_id);
    node.admin("PUT", &ban, json!({"reason": "Win trading"})).await;
    node.admin("DELETE", &ban, Value::Null).await;
    assert_refused(take(&cheats).await, "not_found", "code");

    let expire = sqlx::query("UPDATE slow_invitations SET expires_at = carom_now_ms() - 1");
    expire.execute(&mut stack.sql().await).await.unwrap();
    assert_refused(take(&codes[2]).await, "not_found", "expired");
    let store = carom_store::Store::connect(stack.postgres.url()).await.unwrap();
    store.remove_expired(false).await.unwrap();
    assert_eq!(stack.count("SELECT count(*) FROM slow_invitations").await, 0);
}

#[tokio::test]
async fn a_slow_lobby_takes_members_who_are_in_live_matches() {
    let stack = Stack::start();
    let node = stack.node();
    node.publish(RAID).await;
    let [host, friend] = [node.player().await, node.player().await];
    let live = ok(node.post("/v1/matches", &friend, practice()).await);
    let asked = slow(json!({"ruleset": "raid", "scenario": "lair"}));
    let lobby = ok(node.post("/v1/lobbies", &host, asked).await);
    let path = |verb| format!("/v1/lobbies/{}/{verb}", lobby["code"].as_str().unwrap());

    let joined = ok(node.post(&path("join"), &friend, json!({})).await);
    assert_eq!((&joined["pace"], &joined["clocks"]), (&json!("slow"), &clocks()));
    let started_at = millis(&node.match_info(&live["match_id"]).await["started_at"]);
    assert!(millis(&joined["expires_at"]) - started_at > 6 * DAY_MS);
    ok(node.post(&path("change"), &host, json!({"ready": true})).await);
    ok(node.post("/v1/matches", &host, practice()).await);
    let started = ok(node.post(&path("change"), &friend, json!({"ready": true})).await);

    assert_slow(&stack, &started["match_id"]).await;
    assert_eq!(node.get("/v1/me", &friend.token).await.1["match_id"], live["match_id"]);
}

#[tokio::test]
async fn a_rematch_keeps_the_pace_and_the_clocks() {
    let stack = Stack::start();
    let node = stack.node();
    let player = node.player().await;
    let first = ok(node.post("/v1/matches", &player, slow(practice())).await);
    ok(node.post("/v1/matches", &player, practice()).await);

    let mut socket = offer_rematch(&node, &first["match_id"], &player).await;
    let second = json!(receive!(socket, Paired).match_id);

    assert_ne!(second, first["match_id"]);
    assert_slow(&stack, &second).await;
}

#[tokio::test]
async fn a_rematch_gives_no_hero_or_numbers_that_only_the_backend_can_give() {
    let stack = Stack::start();
    let node = stack.node();
    let bout = "scenarios.bout = { deal = true, takes.glory = [0, 9] }\n[scenarios.lair]";
    let game = RAID.replace("[scenarios.lair]", bout).replace("count = [3, 8]", "count = [2, 3]");
    node.publish(&game).await;
    let player = node.player().await;
    let rematch = async |mut own: Value, mut bot: Value| {
        (own["player_id"], bot["bot"]) = (json!(player.player_id), json!("random"));
        let asked = json!({"ruleset": "raid", "scenario": "bout", "seats": [own, bot]});
        let made = node.admin("POST", "/v1/admin/matches", asked).await;
        offer_rematch(&node, &made["match_id"], &player).await
    };
    let paladin = json!({"deck": {"hero": "paladin"}});
    let glory = json!({"numbers": [{"name": "glory", "value": 4}]});

    for (own, bot, words) in [
        (paladin.clone(), json!({}), "seat 0 the hero \"paladin\""),
        (glory.clone(), json!({}), "seat 0 its numbers"),
        (json!({}), glory, "seat 1 its numbers"),
    ] {
        let mut socket = rematch(own, bot).await;
        let refused = receive!(socket, Refused);
        assert_eq!(refused.code(), RefusalCode::NoRematch);
        assert!(refused.message.contains(words), "{}", refused.message);
    }
    let mut socket = rematch(json!({}), paladin).await;
    receive!(socket, Paired);
}

#[tokio::test]
async fn the_player_who_asks_gets_no_notice_that_they_are_awaited() {
    // The receiver is down, so the notices stay in their table.
    let studio = Studio::down();
    let stack = Stack::with_settings(&format!(
        "webhook_url = '{}'\nwebhook_types = ['seat.awaited']\n\
         webhook_secrets = ['whsec_dGhlIG9sZCBzZWNyZXQgb2YgdGhlIHRlc3Rz']",
        studio.url
    ));
    let node = stack.node();
    let [host, friend] = [node.player().await, node.player().await];

    ok(node.post("/v1/matches", &friend, invite(&node, &host).await).await);

    let query = "SELECT player_id::text FROM notices JOIN slow_seats USING (seat)";
    let noticed: Vec<String> =
        sqlx::query_scalar(query).fetch_all(&mut stack.sql().await).await.unwrap();
    assert_eq!(noticed, [host.player_id]);
    assert_eq!(stack.count("SELECT count(*) FROM slow_seats WHERE wait IS NOT NULL").await, 2);
}

#[tokio::test]
async fn the_hundred_and_first_match_is_refused_by_every_way_in() {
    let stack = Stack::start();
    let node = stack.node();
    let [full, friend] = [node.player().await, node.player().await];
    let code = invite(&node, &full).await;
    let lobby = ok(node.post("/v1/lobbies", &full, slow(json!({"ruleset": "duel"}))).await);
    let path = |verb| format!("/v1/lobbies/{}/{verb}", lobby["code"].as_str().unwrap());
    ok(node.post(&path("join"), &friend, json!({})).await);
    ok(node.post(&path("change"), &full, json!({"ready": true})).await);
    let last = fill_places(&node, &full, 100).await;

    let own = format!("{} has 100 open slow matches", full.player_id);
    for (path, asked) in [
        ("/v1/matches", slow(practice())),
        ("/v1/matches", slow(json!({"ruleset": "duel", "invite": true}))),
        ("/v1/matches", invite(&node, &friend).await),
        ("/v1/lobbies", slow(json!({"ruleset": "duel"}))),
    ] {
        assert_refused(node.post(path, &full, asked).await, "too_many_matches", &own);
    }
    let seats = [&friend, &full].map(|it| json!({"player_id": it.player_id}));
    let asked = slow(json!({"ruleset": "duel", "seats": seats}));
    let answer = node.http("POST", "/v1/admin/matches", ADMIN_TOKEN, asked).await;
    assert_refused(answer, "too_many_matches", &own);
    let answer = node.post("/v1/matches", &friend, code.clone()).await;
    assert!(answer.0 == 409 && !answer.1.to_string().contains(&full.player_id));
    assert_refused(answer, "too_many_matches", "limit is 100");
    let waiting = ok(node.post(&path("change"), &friend, json!({"ready": true})).await);
    assert_eq!(of_seats(&waiting, "ready"), json!([false, true]));
    ok(node.post("/v1/matches", &full, practice()).await);

    abort(&node, &last).await;
    assert_slow(&stack, &ok(node.post("/v1/matches", &friend, code).await)["match_id"]).await;
}

#[tokio::test]
async fn a_wrong_pace_or_clock_is_refused_with_the_limit() {
    let stack = Stack::start();
    let node = stack.node();
    let player = node.player().await;
    let seats = json!([{"player_id": player.player_id}, {"bot": "random"}]);
    let with = |mut asked: Value, more: &Value| {
        asked.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        asked
    };
    let as_admin = async |more: &Value| {
        let asked = with(json!({"ruleset": "duel", "seats": seats}), more);
        node.http("POST", "/v1/admin/matches", ADMIN_TOKEN, asked).await
    };
    let slowly = |clocks: Value| json!({"pace": "slow", "clocks": clocks});
    let ways = [
        ("/v1/matches", practice()),
        ("/v1/matches", json!({"ruleset": "duel", "invite": true})),
        ("/v1/lobbies", json!({"ruleset": "duel"})),
    ];

    for (more, words) in [
        (json!({"pace": "leisurely"}), "\"live\" or \"slow\""),
        (slowly(json!({"turn_ms": 2_592_000_001_u32})), "from 100 to 2592000000, which is 30 days"),
        (slowly(json!({"turn_ms": 5_184_000_000_u64})), "to 2592000000, which is 30 days"),
        (slowly(json!({"turn_ms": 99})), "turn_ms is 99"),
        (slowly(json!({"reserve_ms": 2_592_000_001_u32})), "reserve_ms is 2592000001"),
    ] {
        assert_refused(as_admin(&more).await, "bad_request", words);
        for (path, asked) in ways.clone() {
            assert_refused(
                node.post(path, &player, with(asked, &more)).await,
                "bad_request",
                words,
            );
        }
    }
    for (path, asked) in ways {
        let live = with(asked.clone(), &json!({"clocks": clocks()}));
        assert_refused(node.post(path, &player, live).await, "bad_request", "\"pace\": \"slow\"");
        let from_old_client = node.http("POST", path, &player.token, slow(asked)).await;
        assert_refused(from_old_client, "update_required", "level 2");
    }
    for (more, words) in [
        (slowly(json!({"ready_ms": 5_000})), "no ready_ms"),
        (slowly(json!({"grace_ms": 5_000})), "no grace_ms"),
        (json!({"clocks": {"turn_ms": 3_600_001}}), "to 3600000"),
    ] {
        assert_refused(as_admin(&more).await, "bad_request", words);
    }
    let code = invite(&node, &node.player().await).await;
    assert_refused(
        node.post("/v1/matches", &player, slow(code.clone())).await,
        "bad_request",
        "host's",
    );
    assert_refused(
        node.http("POST", "/v1/matches", &player.token, code).await,
        "update_required",
        "level 2",
    );
    assert_eq!(stack.count("SELECT count(*) FROM matches").await, 0);

    ok(as_admin(&slowly(json!({"turn_ms": 2_592_000_000_u32, "reserve_ms": 2_592_000_000_u32})))
        .await);
}

#[tokio::test]
async fn the_slow_pace_waits_for_the_upgrade() {
    let stack = Stack::start();
    restore_first_release(stack.postgres.url()).await;
    let node = stack.node();
    let [player, friend] = [node.player().await, node.player().await];
    let seats = json!([{"player_id": player.player_id}, {"bot": "random"}]);
    let ask_all = async || {
        let made = slow(json!({"ruleset": "duel", "seats": seats}));
        let challenge = json!({"ruleset": "duel", "player_id": friend.player_id});
        [
            node.post("/v1/matches", &player, slow(practice())).await,
            node.post("/v1/matches", &player, slow(json!({"ruleset": "duel", "invite": true})))
                .await,
            node.post("/v1/challenges", &player, challenge).await,
            node.http("POST", "/v1/admin/matches", ADMIN_TOKEN, made).await,
        ]
    };

    for answer in ask_all().await {
        assert_refused(answer, "database_not_upgraded", "`carom upgrade`");
    }
    assert_eq!(stack.json(&["upgrade"]).0, 0);
    assert_eq!(ask_all().await.map(|answer| answer.0), [200; 4]);
}
