//! Matches with no queue: bots, scenarios, friends and rematches, and the history that they leave.

use carom_protocol::{start_match::Opponent, *};
use carom_sdk::Player;
use serde_json::json;

use crate::harness::*;

fn duel(opponent: Opponent) -> StartMatch {
    StartMatch { ruleset: "duel".into(), opponent: Some(opponent), ..StartMatch::default() }
}

fn by_code(code: &str) -> StartMatch {
    StartMatch { opponent: Some(Opponent::Code(code.into())), ..StartMatch::default() }
}

async fn player(node: &Node) -> Player {
    node.client().resume(node.player().await)
}

#[tokio::test]
async fn a_player_meets_bots_and_a_scenario_and_pages_through_their_history() {
    let stack = Stack::start();
    let node = stack.node();
    let player = player(&node).await;
    let opponents = [
        Opponent::Bot("random".into()),
        Opponent::Bot("lookahead".into()),
        Opponent::Scenario("tutorial".into()),
    ];
    let mut played = Vec::new();
    for opponent in opponents {
        let match_id = player.start_match(duel(opponent.clone())).await.unwrap().match_id;
        assert_eq!(player.me().await.unwrap().match_id, match_id);
        assert_eq!(problem_code(player.start_match(duel(opponent)).await), "player_busy");
        node.concede(&match_id, &player.session()).await;
        played.insert(0, match_id);
    }

    let first = player.history(2, "").await.unwrap();
    let second = player.history(2, &first.next_cursor).await.unwrap();
    assert_eq!((first.matches.len(), second.next_cursor.as_str()), (2, ""));
    let listed = [first.matches, second.matches].concat();
    assert_eq!(listed.iter().map(|info| info.match_id.clone()).collect::<Vec<_>>(), played);
    let bots: Vec<&str> = listed.iter().map(|info| info.seats[1].bot.as_str()).collect();
    assert_eq!(bots, ["scripted", "lookahead", "random"]);
    assert!(listed.iter().all(|info| info.outcome.unwrap().winner == Some(1)));
    assert_eq!(player.replay(&played[0]).await.unwrap().seat, Some(0));
    assert_eq!(problem_code(player.history(101, "").await), "bad_request");
    assert_eq!(problem_code(player.history(2, "page two").await), "bad_request");
}

#[tokio::test]
async fn a_scenario_says_which_seat_is_its_bots() {
    let stack = Stack::start();
    let node = stack.node();
    node.publish_skirmish(0).await;
    let player = player(&node).await;
    let start =
        StartMatch { ruleset: "skirmish".into(), ..duel(Opponent::Scenario("ambush".into())) };

    let match_id = player.start_match(start).await.unwrap().match_id;

    assert_eq!(player.match_info(&match_id).await.unwrap().seats[0].bot, "scripted");

    let seats = json!([{"player_id": node.player().await.player_id}, {"bot": "scripted"}]);
    let asked = json!({"ruleset": "skirmish", "scenario": "ambush", "seats": seats});
    let made = node.admin("POST", "/v1/admin/matches", asked).await;
    assert_eq!(made["seats"][0]["bot"], "scripted");
    assert_eq!(made["seats"][1]["player_id"], seats[0]["player_id"]);
}

#[tokio::test]
async fn a_start_that_cannot_be_says_why_and_makes_nothing() {
    let stack = Stack::start();
    let node = stack.node();
    let token = node.player().await.token;
    let cards = json!([{"card": "no_such_card", "count": 1}]);
    for (body, status, words) in [
        (json!({"ruleset": "duel"}), 400, "Give a bot"),
        (json!({"ruleset": "chess", "bot": "random"}), 404, "duel"),
        (json!({"ruleset": "duel", "bot": "genius"}), 400, "lookahead"),
        (json!({"ruleset": "duel", "scenario": "finale"}), 404, "tutorial"),
        (json!({"ruleset": "duel", "bot": "random", "deck": {"cards": cards}}), 400, "deck"),
        (json!({"ruleset": "duel", "bot": "random", "loadout": "x"}), 400, "loadout_secrets"),
        (json!({"code": "AB\u{0}CDE"}), 404, "mistyped"),
    ] {
        let (answered, problem) = node.http("POST", "/v1/matches", &token, body).await;
        assert!(
            answered == status && problem["detail"].as_str().unwrap().contains(words),
            "{problem}"
        );
    }
    assert_eq!(stack.count("SELECT count(*) FROM matches").await, 0);
}

#[tokio::test]
async fn a_match_keeps_its_ruleset_when_a_card_is_rebalanced() {
    let stack = Stack::start();
    let node = stack.node();
    let publish = async |node: &Node, health: i32| {
        let mut sources = carom_compiler::Sources::default();
        sources
            .insert("ruleset.toml", SKIRMISH.replace("health = 10", &format!("health = {health}")));
        let compiled = carom_compiler::compile(&sources).unwrap().bytes().to_vec();
        node.client().admin(ADMIN_TOKEN).publish_ruleset(&compiled).await.unwrap();
    };
    let skirmish = async |node: &Node| {
        let clocks = Some(Clocks { ready_ms: Some(600_000), ..Clocks::default() });
        node.match_of(NewMatch { ruleset: "skirmish".into(), clocks, ..NewMatch::default() }).await
    };
    let hero_health = async |node: &Node, (id, players): &(String, [Session; 2])| {
        let view = Socket::join(&node.url, id, &players[0]).await.1.view.unwrap();
        view.entities.iter().find(|entity| entity.zone() == Zone::Board).unwrap().stats[0]
    };
    publish(&node, 10).await;
    let (stored, live) = (skirmish(&node).await, skirmish(&node).await);
    node.concede(&stored.0, &stored.1[0]).await;

    publish(&node, 12).await;
    drop(node);
    let node = stack.node();
    let new = skirmish(&node).await;

    for (played, health) in [(&stored, 10), (&live, 10), (&new, 12)] {
        assert_eq!(hero_health(&node, played).await, health);
    }
    let (code, audit) = stack.json(&["audit", "verify", "--all"]);
    assert_eq!((code, &audit["verified"]), (0, &json!(3)), "{audit}");
}

#[tokio::test]
async fn a_code_seats_one_friend_through_any_node_and_is_then_used_up() {
    let stack = Stack::start();
    let (near, far) = (stack.node(), stack.node());
    let (host, friend, rival) = (player(&near).await, player(&far).await, player(&far).await);
    let replaced = host.start_match(duel(Opponent::Invite(true))).await.unwrap().code;
    let code = host.start_match(duel(Opponent::Invite(true))).await.unwrap().code;
    assert_eq!(problem_code(friend.start_match(by_code(&replaced)).await), "not_found");
    assert_eq!(problem_code(host.start_match(by_code(&code)).await), "bad_request");

    let typed = by_code(&code.to_lowercase());
    let answers = tokio::join!(friend.start_match(typed.clone()), rival.start_match(typed.clone()));
    let ((Ok(started), Err(_)) | (Err(_), Ok(started))) = answers else { panic!("{answers:?}") };
    assert_eq!(host.me().await.unwrap().match_id, started.match_id);
    near.concede(&started.match_id, &host.session()).await;
    assert_eq!(problem_code(friend.start_match(typed).await), "not_found");

    let code = host.start_match(duel(Opponent::Invite(true))).await.unwrap().code;
    host.start_match(duel(Opponent::Invite(false))).await.unwrap();
    assert_eq!(problem_code(friend.start_match(by_code(&code)).await), "not_found");

    let code = host.start_match(duel(Opponent::Invite(true))).await.unwrap().code;
    let age = sqlx::query("UPDATE invitations SET expires_at = expires_at - 601000");
    age.execute(&mut stack.sql().await).await.unwrap();
    assert_eq!(problem_code(friend.start_match(by_code(&code)).await), "not_found");
}

#[tokio::test]
async fn two_offers_make_one_unrated_rematch_however_often_they_are_sent() {
    let stack = Stack::with_settings(&format!("[queues.duel]\n{EAGER_PAIRING}"));
    let (near, far) = (stack.node(), stack.node());
    let players = [near.player().await, near.player().await];
    let first = near.pair("duel", [&players[0], &players[1]]).await;
    let (mut one, snapshot) = Socket::join(&near.url, &first, &players[0]).await;
    let (mut other, _) = Socket::join(&far.url, &first, &players[1]).await;
    one.act(1, Concede {});
    for socket in [&mut one, &mut other] {
        while receive!(socket, Update).result.unwrap().outcome.is_none() {}
    }

    let offer = Signal { kind: SignalKind::Rematch.into(), ..Signal::default() };
    for socket in [&one, &other, &one, &other] {
        socket.send(offer.clone());
    }
    let (told, other_told) = (receive!(one, Paired), receive!(other, Paired));

    assert!(told.match_id != first && told.match_id == other_told.match_id);
    assert_eq!((Some(told.seat), told.seat + other_told.seat), (snapshot.seat, 1));
    assert_eq!(receive!(one, Paired), told);
    let mut again = Socket::hello(&far.url, &told.match_id, &players[0].token).await;
    assert_eq!(Some(receive!(again, Config)), told.config);
    assert_eq!(stack.count("SELECT count(*) FROM matches WHERE queue IS NULL").await, 1);
}

#[tokio::test]
async fn a_page_on_another_site_may_call_the_players_routes_and_not_the_admins() {
    let stack = Stack::start();
    let node = stack.node();
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let ask = async |method: &str, path: &str| {
        let request = (client.request(method.parse().unwrap(), format!("{}{path}", node.url)))
            .header("origin", "https://game.example")
            .header("access-control-request-method", "POST")
            .header("access-control-request-headers", "authorization,content-type");
        let response = request.send().await.unwrap();
        let allows = |what: &str| {
            let value = response.headers().get(format!("access-control-allow-{what}"));
            value.map(|value| value.to_str().unwrap().to_owned()).unwrap_or_default()
        };
        (response.status().as_u16(), allows("origin"), allows("headers"))
    };

    let (status, origin, headers) = ask("OPTIONS", "/v1/matches").await;
    assert_eq!((status, origin.as_str()), (200, "https://game.example"));
    assert!(headers.contains("authorization") && headers.contains("content-type"), "{headers}");
    let (status, origin, _) = ask("GET", "/v1/me").await;
    assert_eq!((status, origin.as_str()), (401, "https://game.example"));
    assert_eq!(ask("OPTIONS", "/v1/admin/matches").await.1, "");
}
