//! Bad input gets an answer that names the cause, and loses nothing.

use carom_protocol::*;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use crate::harness::*;

#[track_caller]
fn assert_problem((status, body): (u16, Value), expected: u16, code: &str, names: &str) {
    assert_eq!((status, body["code"].as_str()), (expected, Some(code)), "{body}");
    assert!(body["detail"].as_str().unwrap().contains(names), "{body}");
}

#[tokio::test]
async fn a_garbage_or_oversized_frame_closes_that_socket_with_a_reason_and_the_plan_survives() {
    let stack = Stack::start();
    let node = stack.node();
    let (id, players) = node.duel().await;
    let (mut south, _) = Socket::join(&node.url, &id, &players[1]).await;
    let (mut north, _) = Socket::join(&node.url, &id, &players[0]).await;
    north.act(1, EndTurn {});
    // Field 100, which a later version might add.
    north.send_raw(Message::binary(vec![0xa2, 0x06, 0]));
    while receive!(north, Refused).code() != RefusalCode::UnexpectedFrame {}

    for (bytes, names) in [(vec![0xff; 9], "not a ClientFrame"), (vec![0; 40_000], "32768 bytes")] {
        let (mut north, _) = Socket::join(&node.url, &id, &players[0]).await;
        north.send_raw(Message::binary(bytes));
        let bye = receive!(north, Bye);
        assert!(bye.reason() == ByeReason::BadFrame && bye.message.contains(names), "{bye:?}");
    }
    south.act(1, EndTurn {});
    assert_eq!(receive!(south, Update).result.unwrap().revision, 1);
}

#[tokio::test]
async fn a_wrong_token_or_another_player_s_match_is_turned_away() {
    let stack = Stack::start();
    let node = stack.node();
    let (id, players) = node.duel().await;
    let stranger = node.player().await.token;
    let nowhere = "01900000-0000-7000-8000-000000000000";

    for (match_id, token, reason, status, code) in [
        (&id[..], "nonsense", ByeReason::BadToken, 401, "bad_token"),
        (&id, ADMIN_TOKEN, ByeReason::BadToken, 401, "bad_token"),
        (&id, &players[0].refresh_token, ByeReason::BadToken, 401, "bad_token"),
        (&id, &stranger, ByeReason::Forbidden, 403, "forbidden"),
        (nowhere, &stranger, ByeReason::NotFound, 404, "not_found"),
    ] {
        let mut socket = Socket::hello(&node.url, match_id, token).await;
        assert_eq!((receive!(socket, Bye).reason(), socket.seen.len()), (reason, 1));
        for route in ["", "/state", "/replay"] {
            assert_problem(
                node.get(&format!("/v1/matches/{match_id}{route}"), token).await,
                status,
                code,
                "",
            );
        }
    }
    assert_problem(
        node.http("POST", "/v1/admin/players", &stranger, json!({})).await,
        401,
        "bad_token",
        "CAROM_ADMIN_TOKEN",
    );
}

#[tokio::test]
async fn a_bad_request_names_its_cause_and_stores_nothing() {
    let stack = Stack::start();
    let node = stack.node();
    let player = node.player().await;
    let (me, bot) = (json!({ "player_id": player.player_id }), json!({ "bot": "random" }));
    let short_deck =
        json!({ "player_id": player.player_id, "deck": { "cards": [{ "card": "no such card" }] } });

    for (body, status, code, names) in [
        (json!({ "ruleset": "chess", "seats": [me, bot] }), 404, "not_found", "duel"),
        (json!({ "ruleset": "du\0el", "seats": [me, bot] }), 404, "not_found", "duel"),
        (json!({ "ruleset": "duel", "seats": [short_deck, bot] }), 400, "bad_deck", "1 cards"),
        (json!({ "ruleset": "duel", "seats": [me] }), 400, "bad_request", "2 seats"),
        (json!({ "ruleset": "duel", "seats": [me, me] }), 400, "bad_request", "both seats"),
        (
            json!({ "ruleset": "duel", "seats": [me, { "bot": "clever" }] }),
            400,
            "bad_request",
            "clever",
        ),
        (
            json!({ "ruleset": "duel", "seats": [me, bot], "clocks": { "turn_ms": 5 } }),
            400,
            "bad_request",
            "turn_ms",
        ),
        (json!({ "clocks": { "turn_ms": -5 } }), 400, "bad_request", "clocks.turn_ms: expected"),
        (
            json!({ "ruleset": "duel", "seats": null }),
            400,
            "bad_request",
            "cannot have 0 seats; it can have 2 seats",
        ),
        (json!({ "ruleset": "duel", "seets": [] }), 400, "bad_request", "seets"),
        (json!({ "ruleset": "x".repeat(70_000) }), 413, "too_large", "65536"),
    ] {
        assert_problem(
            node.http("POST", "/v1/admin/matches", ADMIN_TOKEN, body).await,
            status,
            code,
            names,
        );
    }
    assert_eq!(stack.count("SELECT count(*) FROM matches").await, 0);

    let guest = |secret: &str, name: &str| json!({ "device_secret": secret, "name": name });
    assert_problem(
        node.http("POST", "/v1/sessions", "", guest("short", "")).await,
        400,
        "bad_request",
        "32",
    );
    assert_problem(
        node.http("POST", "/v1/sessions", "", guest(SECRET, "a\0b")).await,
        400,
        "bad_request",
        "control",
    );
    assert_problem(
        node.get("/v1/matches/7/state", &player.token).await,
        400,
        "bad_request",
        "UUID",
    );
    for (query, names) in [
        ("limit=-1", "limit cannot be \"-1\""),
        ("limit=0", "from 1 to 100"),
        ("limit=1&limit=2", "limit twice"),
        ("curser=", "takes state, limit, cursor"),
    ] {
        let answer = node.get(&format!("/v1/me/matches?{query}"), &player.token).await;
        assert_problem(answer, 400, "bad_request", names);
    }
    assert_problem(node.get("/v1/sessions", "").await, 405, "bad_request", "POST");
    assert_problem(node.get("/v2/me", "").await, 404, "not_found", "/v2/me");
}

#[tokio::test]
async fn a_player_is_in_one_live_match_and_a_repeated_request_makes_no_second() {
    let stack = Stack::start();
    let node = stack.node();
    let guest =
        node.client().sign_in_as_guest(SECRET, "Robert'); DROP TABLE players;--").await.unwrap();
    let seat = |occupant| NewSeat { occupant: Some(occupant), ..NewSeat::default() };
    let seats = vec![
        seat(new_seat::Occupant::PlayerId(guest.session().player_id)),
        seat(new_seat::Occupant::Bot("random".into())),
    ];
    let new = NewMatch { ruleset: "duel".into(), seats, ..NewMatch::default() };
    let admin = node.client().admin(ADMIN_TOKEN);

    let made = admin.create_match(&new, "key").await.unwrap();
    assert_eq!(made.seats[0].name, "Robert'); DROP TABLE players;--");
    assert_eq!(admin.create_match(&new, "key").await.unwrap(), made);
    let busy = admin.create_match(&new, "another key").await.unwrap_err().to_string();
    assert!(busy.contains(&made.match_id), "{busy}");
    let reused = admin
        .create_match(&NewMatch { allow_spectators: true, ..new.clone() }, "key")
        .await
        .unwrap_err()
        .to_string();
    assert!(reused.contains("Idempotency-Key"), "{reused}");

    let same_device = node.client().sign_in_as_guest(SECRET, "").await.unwrap();
    assert_eq!(same_device.me().await.unwrap().match_id, made.match_id);
    let (status, aborted) = node
        .http(
            "POST",
            &format!("/v1/admin/matches/{}/abort", made.match_id),
            ADMIN_TOKEN,
            Value::Null,
        )
        .await;
    assert_eq!((status, &aborted["outcome"]["reason"]), (200, &json!("END_REASON_ABORTED")));

    let ban = format!("/v1/admin/players/{}/ban", guest.session().player_id);
    node.admin("PUT", &ban, Value::Null).await;
    assert_eq!(admin.create_match(&new, "key").await.unwrap().match_id, made.match_id);
}
