//! One player challenges another, who answers later.

use std::collections::HashSet;

use carom_protocol::Session;
use carom_store::{NoticeType, Store};
use futures_util::future::{join, join_all};
use serde_json::{Value, json};

use super::making::{abort, assert_slow, clocks, fill_places, ok, served, start_entry};
use crate::harness::*;

const LOADOUT_SECRET: &str = "the secret with which loadouts are signed";

fn duel_with(player: &Session) -> Value {
    json!({"player_id": player.player_id, "ruleset": "duel", "clocks": clocks()})
}

async fn send(node: &Node, from: &Session, to: &Session) -> (u16, Value) {
    served(node, "/v1/challenges", from, duel_with(to)).await
}

fn path(challenge: &Value, verb: &str) -> String {
    format!("/v1/challenges/{}/{verb}", challenge["challenge_id"].as_str().unwrap())
}

async fn accept(node: &Node, player: &Session, challenge: &Value) -> (u16, Value) {
    served(node, &path(challenge, "accept"), player, json!({})).await
}

async fn decline(node: &Node, player: &Session, challenge: &Value) -> (u16, Value) {
    served(node, &path(challenge, "decline"), player, Value::Null).await
}

async fn listed(node: &Node, player: &Session) -> Value {
    ok(node.get("/v1/challenges", &player.token).await)["challenges"].take()
}

async fn players<const N: usize>(node: &Node) -> [Session; N] {
    let mut players = Vec::new();
    for _ in 0..N {
        players.push(node.player().await);
    }
    players.try_into().unwrap()
}

/// Makes every challenge older by this many hours.
async fn age(stack: &Stack, hours: i64) {
    let query = sqlx::query(
        "UPDATE challenges SET created_at = created_at - $1, closed_at = closed_at - $1, expires_at = expires_at - $1",
    );
    query.bind(hours * 3_600_000).execute(&mut stack.sql().await).await.unwrap();
}

#[tokio::test]
async fn a_challenge_is_listed_to_both_and_becomes_one_match_however_often_it_is_accepted() {
    let stack = Stack::start();
    let nodes = [stack.node(), stack.node()];
    let node = &nodes[0];
    let admin = node.client().admin(ADMIN_TOKEN);
    let [ada, bo] =
        [admin.create_player("Ada").await.unwrap(), admin.create_player("Bo").await.unwrap()];
    let stranger = node.player().await;
    ok(node.post("/v1/matches", &bo, json!({"ruleset": "duel", "bot": "random"})).await);

    let mut challenge = ok(send(node, &ada, &bo).await);
    let fields = ["from_name", "to_name", "state", "clocks"].map(|name| &challenge[name]);
    assert_eq!(json!(fields), json!(["Ada", "Bo", "open", clocks()]));
    assert_eq!(ok(send(&nodes[1], &ada, &bo).await), challenge);
    assert_eq!(listed(node, &bo).await, json!([challenge]));
    assert_eq!(listed(node, &stranger).await, json!([]));
    assert_refused(accept(node, &stranger, &challenge).await, "not_found", "no challenge");
    ok(decline(node, &stranger, &challenge).await);
    assert_refused(accept(node, &ada, &challenge).await, "forbidden", "who was challenged");

    let answers = join_all((0..8).map(|at| accept(&nodes[at % 2], &bo, &challenge))).await;
    let match_id = &ok(answers[0].clone())["match_id"];
    assert!(answers.iter().all(|answer| *answer == answers[0]), "{answers:?}");
    assert_eq!(stack.count("SELECT count(*) FROM slow_matches").await, 1);
    assert_slow(&stack, match_id).await;
    (challenge["state"], challenge["match_id"]) = (json!("accepted"), match_id.clone());
    assert_eq!(listed(node, &ada).await, json!([challenge]));
    for player in [&ada, &bo] {
        assert_refused(
            decline(node, player, &challenge).await,
            "challenge_closed",
            match_id.as_str().unwrap(),
        );
        node.sit(match_id, player).await;
    }
}

#[tokio::test]
async fn either_player_may_get_the_first_seat() {
    let stack = Stack::start();
    let node = stack.node();
    let [ada, bo] = players(&node).await;
    let mut firsts = HashSet::new();
    for _ in 0..30 {
        let made = ok(accept(&node, &bo, &ok(send(&node, &ada, &bo).await)).await);
        firsts
            .insert(node.match_info(&made["match_id"]).await["seats"][0]["player_id"].to_string());
    }
    assert_eq!(firsts.len(), 2);
}

#[tokio::test]
async fn requests_that_cross_leave_one_challenge_and_one_outcome() {
    let stack = Stack::start();
    let (near, far) = (stack.node(), stack.node());
    let mut made = 0;
    for _ in 0..10 {
        let [ada, bo] = players(&near).await;
        let (adas, bos) = join(send(&near, &ada, &bo), send(&far, &bo, &ada)).await;
        let (sent, refused, from, to) =
            if adas.0 == 200 { (adas, bos, ada, bo) } else { (bos, adas, bo, ada) };
        let challenge = ok(sent);
        assert_refused(refused, "already_challenged", challenge["challenge_id"].as_str().unwrap());

        let (accepted, withdrawn) =
            join(accept(&near, &to, &challenge), decline(&far, &from, &challenge)).await;
        assert!(
            matches!((accepted.0, withdrawn.0), (200, 409) | (404, 200)),
            "{accepted:?} {withdrawn:?}"
        );
        made += i64::from(accepted.0 == 200);
    }
    assert_eq!(stack.count("SELECT count(*) FROM matches").await, made);
}

#[tokio::test]
async fn a_decline_bars_the_challenger_for_a_day_even_on_the_challenges_last_day() {
    let stack = Stack::start();
    let node = stack.node();
    let [ada, bo] = players(&node).await;
    let store = Store::connect(stack.postgres.url()).await.unwrap();
    let challenge = ok(send(&node, &ada, &bo).await);
    age(&stack, 7 * 24 - 1).await;

    for player in [&bo, &bo, &ada] {
        ok(decline(&node, player, &challenge).await);
    }
    assert_eq!(listed(&node, &ada).await[0]["state"], "declined");
    assert_refused(accept(&node, &bo, &challenge).await, "challenge_closed", "declined");
    age(&stack, 23).await;
    store.remove_expired(false).await.unwrap();
    assert_refused(send(&node, &ada, &bo).await, "too_many_challenges", "wait 24 hours");
    ok(decline(&node, &bo, &ok(send(&node, &bo, &ada).await)).await);

    age(&stack, 1).await;
    let ignored = ok(send(&node, &ada, &bo).await);
    age(&stack, 7 * 24).await;
    assert_eq!(listed(&node, &bo).await, json!([]));
    assert_refused(accept(&node, &bo, &ignored).await, "not_found", "expired");
    store.remove_expired(false).await.unwrap();
    assert_eq!(stack.count("SELECT count(*) FROM challenges").await, 0);
}

#[tokio::test]
async fn a_player_can_send_only_so_many() {
    let stack = Stack::start();
    let node = stack.node();
    let [pest, last] = players(&node).await;
    let others: [Session; 27] = players(&node).await;
    let send_and_withdraw =
        async |to| ok(decline(&node, &pest, &ok(send(&node, &pest, to).await)).await);

    for other in &others[..26] {
        for _ in 0..3 {
            send_and_withdraw(other).await;
        }
    }
    assert_refused(send(&node, &pest, &others[0]).await, "too_many_challenges", "withdrawn 3");
    assert_eq!(listed(&node, &others[0]).await, json!([]));
    let crowd: [Session; 20] = players(&node).await;
    for other in &crowd {
        ok(send(&node, &pest, other).await);
    }
    assert_refused(
        send(&node, &pest, &last).await,
        "too_many_challenges",
        "20 challenges that are still open",
    );

    let open = listed(&node, &pest).await;
    assert_eq!(open[0]["to_player_id"], crowd[19].player_id);
    ok(decline(&node, &pest, &open[0]).await);
    send_and_withdraw(&others[26]).await;
    send_and_withdraw(&others[26]).await;
    assert_refused(
        send(&node, &pest, &last).await,
        "too_many_challenges",
        "100 challenges in 24 hours",
    );
    age(&stack, 24).await;
    ok(send(&node, &pest, &others[0]).await);
}

#[tokio::test]
async fn of_a_crowd_that_challenges_one_player_at_once_fifty_get_through() {
    let stack = Stack::start();
    let nodes = [stack.node(), stack.node()];
    let star = nodes[0].player().await;
    let fans: [Session; 56] = players(&nodes[0]).await;
    for fan in &fans[..44] {
        ok(send(&nodes[0], fan, &star).await);
    }

    let tries = fans[44..].iter().zip(nodes.iter().cycle());
    let answers = join_all(tries.map(|(fan, node)| send(node, fan, &star))).await;

    let refused: Vec<_> = answers.into_iter().filter(|answer| answer.0 != 200).collect();
    assert_eq!((refused.len(), listed(&nodes[0], &star).await.as_array().unwrap().len()), (6, 50));
    for answer in refused {
        assert_refused(answer, "too_many_challenges", "limit is 50");
    }
}

#[tokio::test]
async fn a_banned_or_erased_player_has_no_challenges_and_looks_like_nobody() {
    let stack = Stack::start();
    let node = stack.node();
    let [ada, cheat, gone] = players(&node).await;
    let challenges = [ok(send(&node, &cheat, &ada).await), ok(send(&node, &gone, &ada).await)];

    let ban = format!("/v1/admin/players/{}/ban", cheat.player_id);
    node.admin("PUT", &ban, json!({"reason": "Win trading"})).await;
    node.admin("DELETE", &format!("/v1/admin/players/{}", gone.player_id), Value::Null).await;

    assert_eq!(listed(&node, &ada).await, json!([]));
    for (challenge, player) in challenges.iter().zip([&cheat, &gone]) {
        assert_refused(accept(&node, &ada, challenge).await, "not_found", "no challenge");
        let words = format!("There is no player {} who can be challenged.", player.player_id);
        assert_refused(send(&node, &ada, player).await, "not_found", &words);
    }
}

#[tokio::test]
async fn both_decks_are_checked_against_the_game_as_it_is_at_the_acceptance() {
    let stack = Stack::with_settings(&format!("loadout_secrets = ['{LOADOUT_SECRET}']"));
    let node = stack.node();
    let game = RAID.replace("count = [3, 8]", "count = [2, 3]");
    node.publish(&game.replace("health = 30, backend_only = true", "health = 30")).await;
    let [bo, signer, picker, bears, plain] = players(&node).await;
    let paladin = json!({"hero": "paladin"});
    let expires = in_seconds(3);
    let claims =
        json!({"sub": signer.player_id, "exp": expires, "ruleset": "raid", "deck": paladin});
    let loadout = json!(signed(&claims, LOADOUT_SECRET));
    let ask = async |from, field: &str, value: Value| {
        let asked = json!({"player_id": bo.player_id, "ruleset": "raid", field: value});
        node.post("/v1/challenges", from, asked).await
    };
    let vouched = ok(ask(&signer, "loadout", loadout.clone()).await);
    let picked = ok(ask(&picker, "deck", paladin.clone()).await);
    let of_bears =
        ok(ask(&bears, "deck", json!({"hero": "chief", "cards": [{"card": "bear", "count": 10}]}))
            .await);
    let of_starter = ok(ask(&plain, "build", json!(4)).await);

    node.publish(&game.replace("cards.bear", "cards.boar")).await;
    for outgrown in [&picked, &of_bears] {
        assert_refused(accept(&node, &bo, outgrown).await, "challenge_closed", "game has changed");
    }
    ok(ask(&bears, "build", json!(4)).await);
    let own_deck = node.post(&path(&vouched, "accept"), &bo, json!({"deck": paladin})).await;
    assert_refused(own_deck, "bad_deck", "backend");

    let has_expired = async || {
        (ask(&signer, "loadout", loadout.clone()).await.1["code"] == "bad_deck").then_some(())
    };
    eventually("the loadout has expired", has_expired).await;
    let start = start_entry(&stack, &ok(accept(&node, &bo, &vouched).await)["match_id"]).await;
    let hero_of = |player: &Session| {
        let seat = start.seats.iter().find(|seat| seat.player() == player.player_id.parse().ok());
        seat.unwrap().deck.clone().unwrap().hero
    };
    assert_eq!([hero_of(&signer), hero_of(&bo)], ["paladin", "chief"]);

    node.publish(RAID).await;
    assert_refused(accept(&node, &bo, &of_starter).await, "challenge_closed", "game has changed");
    assert_refused(ask(&plain, "build", json!(4)).await, "bad_request", "3 seats each alone");
}

#[tokio::test]
async fn a_challenge_stays_open_while_either_player_has_too_many_matches() {
    let stack = Stack::start();
    let node = stack.node();
    let [full, ada, bo] = players(&node).await;
    let (sent, got) = (ok(send(&node, &full, &ada).await), ok(send(&node, &bo, &full).await));
    let last = fill_places(&node, &full, 100).await;

    assert_refused(accept(&node, &ada, &sent).await, "too_many_matches", "One of the players");
    assert_refused(accept(&node, &full, &got).await, "too_many_matches", "has 100 open");
    assert_refused(
        send(&node, &full, &node.player().await).await,
        "too_many_matches",
        "has 100 open",
    );

    abort(&node, &last).await;
    let made = ok(accept(&node, &full, &got).await);
    assert_eq!(ok(accept(&node, &full, &got).await), made);
}

#[tokio::test]
async fn a_challenge_stores_a_notice_only_where_that_type_is_wanted() {
    let stack = Stack::start();
    let node = stack.node();
    let [ada, bo, cy] = players(&node).await;
    let first = ok(send(&node, &ada, &bo).await);
    let id = |text: &str| text.parse::<uuid::Uuid>().unwrap();
    let store = Store::connect(stack.postgres.url()).await.unwrap();
    let store = store.with_notices(&[NoticeType::ChallengeReceived]);
    let proposal = store
        .challenge(id(first["challenge_id"].as_str().unwrap()))
        .await
        .unwrap()
        .unwrap()
        .proposal;

    for (number, to) in [(1, &bo), (2, &cy)] {
        let challenge_id = uuid::Uuid::from_u128(number);
        store
            .send_challenge(challenge_id, id(&ada.player_id), id(&to.player_id), &proposal)
            .await
            .unwrap();
    }

    let query = sqlx::query_as("SELECT subject_id, type FROM notices");
    let notices: Vec<(uuid::Uuid, String)> = query.fetch_all(&mut stack.sql().await).await.unwrap();
    assert_eq!(notices, [(uuid::Uuid::from_u128(2), "challenge.received".into())]);
}

#[tokio::test]
async fn a_wrong_challenge_is_refused_with_the_reason() {
    let stack = Stack::start();
    let node = stack.node();
    let [ada, bo] = players(&node).await;

    for (field, value, code, words) in [
        ("player_id", json!(ada.player_id), "bad_request", "themself"),
        ("player_id", json!("Bo"), "bad_request", "not a UUID"),
        ("ruleset", json!("chess"), "not_found", "duel"),
        ("clocks", json!({"turn_ms": 2_592_000_001_u32}), "bad_request", "30 days"),
        ("deck", json!({"name": "borrowed"}), "bad_deck", "borrowed"),
    ] {
        let mut asked = duel_with(&bo);
        asked[field] = value;
        assert_refused(node.post("/v1/challenges", &ada, asked).await, code, words);
    }
    let from_old_client = node.http("POST", "/v1/challenges", &ada.token, duel_with(&bo)).await;
    assert_refused(from_old_client, "update_required", "level 2");
    assert_eq!(listed(&node, &bo).await, json!([]));

    let challenge = ok(send(&node, &ada, &bo).await);
    let other_clocks = json!({"player_id": bo.player_id, "ruleset": "duel"});
    assert_refused(node.post("/v1/challenges", &ada, other_clocks).await, "already_challenged", "");
    let from_old_client =
        node.http("POST", &path(&challenge, "accept"), &bo.token, json!({})).await;
    assert_refused(from_old_client, "update_required", "level 2");
    let mistyped = json!({"challenge_id": "seven"});
    assert_refused(accept(&node, &bo, &mistyped).await, "bad_request", "not a UUID");
    assert_eq!(listed(&node, &bo).await, json!([challenge]));
}
