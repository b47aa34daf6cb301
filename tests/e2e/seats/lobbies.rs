//! Tables that friends fill by a code.

use carom_protocol::Session;
use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::*;

/// A player, and the node through which they reach one lobby.
struct Friend<'a> {
    node: &'a Node,
    session: Session,
    path: String,
}

impl<'a> Friend<'a> {
    async fn host(node: &'a Node, asked: Value) -> Self {
        let session = node.player().await;
        let (status, info) = node.post("/v1/lobbies", &session, asked).await;
        assert_eq!(status, 200, "{info}");
        Self { node, session, path: format!("/v1/lobbies/{}", info["code"].as_str().unwrap()) }
    }

    /// A new player who has been told the code.
    async fn tell<'b>(&self, node: &'b Node) -> Friend<'b> {
        Friend { node, session: node.player().await, path: self.path.to_lowercase() }
    }

    fn id(&self) -> &str {
        &self.session.player_id
    }

    async fn ask(&self, verb: &str, body: Value) -> (u16, Value) {
        self.node.post(&format!("{}/{verb}", self.path), &self.session, body).await
    }

    async fn done(&self, verb: &str, body: Value) -> Value {
        let (status, answer) = self.ask(verb, body).await;
        assert_eq!(status, 200, "{answer}");
        answer
    }

    async fn ready(&self) -> Value {
        self.done("change", json!({"ready": true})).await
    }

    async fn look(&self, query: &str) -> (u16, Value) {
        self.node.get(&format!("{}{query}", self.path), &self.session.token).await
    }

    async fn me(&self) -> Value {
        self.node.get("/v1/me", &self.session.token).await.1
    }

    /// What a request for a later revision gives, when `change` is made after it has been sent.
    async fn sees(&self, change: impl Future<Output = Value>) -> (Value, Value) {
        let query = format!("?after={}", self.look("").await.1["revision"]);
        // It is sooner than the 20 s after which a request is let go with no change.
        let soon = std::time::Duration::from_secs(18);
        let mut held = Box::pin(tokio::time::timeout(soon, self.look(&query)));
        let early = tokio::time::timeout(std::time::Duration::from_millis(300), &mut held).await;
        assert!(early.is_err(), "the request was not held: {early:?}");
        let changed = change.await;
        (held.await.expect("the change let the request go").1, changed)
    }
}

fn table(team_sizes: &[u32]) -> Value {
    json!({"ruleset": "raid", "seating": {"team_sizes": team_sizes}, "on_leave": "bot"})
}

fn bot_in(seat: u32) -> Value {
    json!({"add_bot": {"seat": seat, "name": "lookahead"}})
}

#[tokio::test]
async fn friends_on_two_nodes_fill_a_table_and_are_told_of_each_change_and_of_their_match() {
    let stack = Stack::start();
    let (near, far) = (stack.node(), stack.node());
    near.publish(RAID).await;
    let host = Friend::host(&near, table(&[2, 2])).await;
    let friend = host.tell(&far).await;

    let (seen, joined) = host.sees(friend.done("join", json!({}))).await;
    assert_eq!(seen, joined);
    assert_eq!(of_seats(&seen, "player_id"), json!([host.id(), friend.id(), "", ""]));
    assert_eq!(friend.me().await["lobby"], seen["code"]);

    friend.done("change", json!({"move_to": 2})).await;
    friend.ready().await;
    host.done("change", bot_in(1)).await;
    let waiting = host.ready().await;
    assert_eq!(of_seats(&waiting, "ready"), json!([true, true, true, false]));
    assert_eq!(waiting["match_id"], "");

    let (seen, started) = friend.sees(host.done("change", bot_in(3))).await;
    assert_eq!(seen, started);
    let info = far.match_info(&seen["match_id"]).await;
    assert_eq!(of_seats(&info, "player_id"), json!([host.id(), "", friend.id(), ""]));
    assert_eq!(of_seats(&info, "team"), json!([1, 2, 1, 2]));
    let me = friend.me().await;
    assert_eq!((&me["match_id"], &me["lobby"]), (&seen["match_id"], &json!("")));
    assert_eq!(friend.ready().await, started);
    assert_refused(host.tell(&far).await.ask("join", json!({})).await, "lobby_full", "started");
    assert_eq!(far.sit(&seen["match_id"], &friend.session).await.1.view.unwrap().seats.len(), 4);
}

#[tokio::test]
async fn ten_who_come_at_once_fill_eight_seats_and_start_one_match() {
    let stack = Stack::start();
    let nodes = [stack.node(), stack.node()];
    nodes[0].publish(RAID).await;
    let host = Friend::host(&nodes[0], table(&[1; 8])).await;
    let friends = join_all((0..10).map(|number| host.tell(&nodes[number % 2]))).await;
    // A busy machine may shed a request, which a client then sends again.
    let ask = async |friend: &Friend<'_>, verb: &str, body: Value| {
        let answered =
            async || Some(friend.ask(verb, body.clone()).await.0).filter(|&it| it != 503);
        eventually("the request is served", answered).await
    };

    let statuses = join_all(friends.iter().map(|friend| ask(friend, "join", json!({})))).await;
    let seated = friends.iter().zip(&statuses).filter(|(_, status)| **status == 200);
    let seated: Vec<_> = seated.map(|(friend, _)| friend).chain([&host]).collect();
    assert_eq!((seated.len(), statuses.iter().filter(|&&it| it == 409).count()), (8, 3));
    let marks = seated.iter().map(|friend| ask(friend, "change", json!({"ready": true})));
    assert_eq!(join_all(marks).await, [200; 8]);

    assert_eq!(stack.count("SELECT count(*) FROM matches").await, 1);
    let match_id = &host.look("").await.1["match_id"];
    for friend in seated {
        assert_eq!(friend.me().await["match_id"], *match_id);
    }
}

#[tokio::test]
async fn the_next_member_takes_over_from_the_host_and_the_last_one_closes_the_lobby() {
    let stack = Stack::start();
    let node = stack.node();
    node.publish(RAID).await;
    let host = Friend::host(&node, table(&[2, 2])).await;
    let [heir, roamer, cheat] =
        [host.tell(&node).await, host.tell(&node).await, host.tell(&node).await];
    for friend in [&heir, &roamer, &cheat] {
        friend.done("join", json!({})).await;
    }

    assert_eq!(heir.sees(host.done("leave", Value::Null)).await.0["host"], heir.id());
    let elsewhere = async { node.post("/v1/lobbies", &roamer.session, table(&[2, 1])).await.1 };
    let (_, other) = heir.sees(elsewhere).await;
    roamer.done("leave", Value::Null).await;
    assert_eq!(roamer.me().await["lobby"], other["code"]);
    let ban = format!("/v1/admin/players/{}/ban", cheat.id());
    let (seen, _) = heir.sees(node.admin("PUT", &ban, json!({}))).await;
    assert_eq!(of_seats(&seen, "player_id"), json!(["", heir.id(), "", ""]));

    assert_eq!(host.done("join", json!({})).await["host"], heir.id());
    heir.done("change", json!({"clear_seat": 0})).await;
    assert_eq!(host.me().await["lobby"], "");
    assert_eq!(host.sees(heir.done("leave", Value::Null)).await.0["code"], "not_found");
    assert_eq!(stack.count("SELECT count(*) FROM lobbies").await, 1);

    let expire = sqlx::query("UPDATE lobbies SET expires_at = carom_now_ms() - 1");
    expire.execute(&mut stack.sql().await).await.unwrap();
    assert_eq!(roamer.me().await["lobby"], "");
    let store = carom_store::Store::connect(stack.postgres.url()).await.unwrap();
    store.remove_expired(false).await.unwrap();
    assert_eq!(stack.count("SELECT count(*) FROM lobbies").await, 0);
}

#[tokio::test]
async fn the_order_of_a_seating_picks_the_players_side_and_never_renumbers_the_teams() {
    let stack = Stack::start();
    let node = stack.node();
    node.publish(RAID).await;

    for (sizes, own_seat) in [([2, 1], 0), ([1, 2], 1)] {
        let host = Friend::host(&node, table(&sizes)).await;
        let asked = json!({"ruleset": "raid", "bot": "random", "seating": {"team_sizes": sizes}});
        let made = node.post("/v1/matches", &host.session, asked).await.1;
        for seated in [host.look("").await.1, node.match_info(&made["match_id"]).await] {
            assert_eq!(of_seats(&seated, "team"), json!([1, 2, 1]));
            assert_eq!(of_seats(&seated, "player_id")[own_seat], host.id());
        }
    }
}

#[tokio::test]
async fn a_member_who_began_another_match_loses_their_mark_and_nothing_starts() {
    let stack = Stack::start();
    let node = stack.node();
    node.publish(RAID).await;
    let host = Friend::host(&node, json!({"ruleset": "raid", "scenario": "lair"})).await;
    let friend = host.tell(&node).await;
    friend.done("join", json!({})).await;
    assert_eq!(of_seats(&friend.ready().await, "bot"), json!(["", "random", ""]));
    let practice = json!({"ruleset": "duel", "bot": "random"});
    let other = node.post("/v1/matches", &friend.session, practice).await.1;

    assert_eq!(of_seats(&host.ready().await, "ready"), json!([true, true, false]));
    assert_refused(friend.ask("change", json!({"ready": true})).await, "player_busy", "");

    node.concede(other["match_id"].as_str().unwrap(), &friend.session).await;
    assert_eq!(node.match_info(&friend.ready().await["match_id"]).await["scenario"], "lair");
}

#[tokio::test]
async fn a_wrong_request_is_refused_with_the_reason_and_changes_nothing() {
    let stack = Stack::start();
    let node = stack.node();
    node.publish(RAID).await;
    let host = Friend::host(&node, json!({"ruleset": "raid", "scenario": "lair"})).await;
    let [friend, stranger] = [host.tell(&node).await, host.tell(&node).await];
    let before = friend.done("join", json!({})).await;

    for (asked, code, words) in [
        (table(&[3, 3]), "bad_request", "2 against 2"),
        (json!({"ruleset": "raid", "scenario": "race"}), "forbidden", "backend"),
        (json!({"ruleset": "raid", "scenario": "picnic"}), "not_found", "lair"),
        (json!({"ruleset": "raid", "on_leave": "\0"}), "bad_request", "on_leave"),
    ] {
        assert_refused(node.post("/v1/lobbies", &host.session, asked).await, code, words);
    }
    for (who, verb, body, code, words) in [
        (&stranger, "join", json!({}), "lobby_full", "All 3 seats"),
        (&stranger, "change", json!({"ready": true}), "forbidden", "not in that lobby"),
        (&friend, "join", json!({"deck": {"hero": "paladin"}}), "bad_deck", "backend"),
        (&friend, "change", json!({"clear_seat": 0}), "forbidden", "host"),
        (&friend, "change", json!({"move_to": 1}), "lobby_full", "Seat 1 is taken"),
        (&friend, "change", json!({"move_to": 3}), "bad_request", "seats 0 to 2"),
        (&friend, "change", json!({}), "bad_request", "Give ready"),
        (&host, "change", json!({"clear_seat": 1}), "bad_request", "scenario's bot"),
        (&host, "change", json!({"add_bot": {"name": "deep"}}), "bad_request", "no bot"),
    ] {
        assert_refused(who.ask(verb, body).await, code, words);
    }
    let (path, token) = (format!("{}/join", host.path), &stranger.session.token);
    assert_refused(node.http("POST", &path, token, json!({})).await, "update_required", "level");
    assert_refused(node.get("/v1/lobbies/K70119X", token).await, "not_found", "mistyped");
    assert_eq!(stranger.look("").await.1, before);
}

#[tokio::test]
async fn a_lobby_waits_for_the_upgrade_even_in_an_old_game() {
    let stack = Stack::start();
    restore_first_release(stack.postgres.url()).await;
    let node = stack.node();
    let duel = json!({"ruleset": "duel"});

    let early = node.post("/v1/lobbies", &node.player().await, duel.clone()).await;
    assert_refused(early, "database_not_upgraded", "`carom upgrade`");
    assert_eq!(stack.json(&["upgrade"]).0, 0);

    let host = Friend::host(&node, duel).await;
    host.done("change", bot_in(1)).await;
    node.concede(host.ready().await["match_id"].as_str().unwrap(), &host.session).await;
}
