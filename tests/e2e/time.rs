//! Nodes go by Postgres's clock, whatever their machines' clocks say.

use std::{
    process::Command,
    time::{Instant, SystemTime},
};

use carom_protocol::*;
use serde_json::json;
use sqlx::AssertSqlSafe;

use crate::harness::*;

const HOUR_MS: i64 = 60 * 60 * 1_000;

/// A node whose machine's clock is off by this much, as libfaketime writes it.
fn node_with_clock(stack: &Stack, offset: &str) -> Node {
    let asked = Command::new("faketime").args(["-m", "now", "printenv", "LD_PRELOAD"]).output();
    let library = String::from_utf8(asked.expect("install faketime").stdout).unwrap();
    let mut serve = stack.command(&["serve", "--json", "--listen", "127.0.0.1:0"]);
    serve.env("LD_PRELOAD", library.trim()).env("FAKETIME", offset);
    serve.envs([("FAKETIME_DONT_FAKE_MONOTONIC", "1"), ("FAKETIME_FORCE_MONOTONIC_FIX", "0")]);
    let node = stack.node_from(serve);
    assert!(node.log().contains("this machine's clock is not Postgres's"), "{}", node.log());
    node
}

/// Sets the clock that nodes read from Postgres, and waits until this node has followed it.
async fn set_postgres_ahead(stack: &Stack, node: &Node, hours: i64) {
    let replace = format!(
        "CREATE OR REPLACE FUNCTION carom_now_ms() RETURNS bigint LANGUAGE sql STABLE
         AS 'SELECT (extract(epoch FROM statement_timestamp()) * 1000)::bigint + {}'",
        hours * HOUR_MS
    );
    sqlx::raw_sql(AssertSqlSafe(replace)).execute(&mut stack.sql().await).await.unwrap();
    // The stack's tokens last for a day.
    let has_followed =
        async || (hours_ahead(node.player().await.expires_at) == hours + 24).then_some(());
    eventually("the node has followed", has_followed).await;
}

/// How far a time is from the test's own clock, to the nearest hour.
fn hours_ahead(at: i64) -> i64 {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() as i64;
    (at - now + HOUR_MS / 2).div_euclid(HOUR_MS)
}

#[tokio::test]
async fn nodes_whose_machines_are_hours_apart_agree_on_tokens_matches_and_webhooks() {
    let (mut studio, secret) = (Studio::down(), "whsec_dGhlIG9sZCBzZWNyZXQgb2YgdGhlIHRlc3Rz");
    studio.answer(204, "");
    let stack = Stack::with_settings(&format!(
        "jwt_issuer = 'studio'\njwt_audience = 'game'\njwt_secrets = ['{SECRET}']\n\
         webhook_url = '{}'\nwebhook_secrets = ['{secret}']",
        studio.url
    ));
    let nodes = [node_with_clock(&stack, "-1h"), node_with_clock(&stack, "+2h")];

    let mut made = Vec::new();
    for (node, other) in [(&nodes[1], &nodes[0]), (&nodes[0], &nodes[1])] {
        let (match_id, players) = node.unhurried_duel().await;
        assert_eq!(hours_ahead(players[0].expires_at), 1);
        assert_eq!(other.get("/v1/me", &players[0].token).await.0, 200);
        node.concede(&match_id, &players[0]).await;
        made.push(match_id);

        for (nbf, exp, status) in [(-60, 600, 200), (-600, -60, 401), (300, 600, 401)] {
            let (nbf, exp) = (in_seconds(nbf), in_seconds(exp));
            let claims =
                json!({"iss": "studio", "aud": "game", "sub": "ada", "nbf": nbf, "exp": exp});
            let sign_in = json!({"jwt": signed(&claims, SECRET)});
            assert_eq!(node.http("POST", "/v1/sessions", "", sign_in).await.0, status, "{claims}");
        }
        let ban = format!("/v1/admin/players/{}/ban", players[1].player_id);
        node.admin("PUT", &ban, json!({"until": in_seconds(600) * 1_000})).await;
    }

    assert!(made.is_sorted(), "{made:?}");
    let astray =
        "SELECT count(*) FROM match_log WHERE abs(server_timestamp - carom_now_ms()) > 600000";
    assert_eq!(stack.count(astray).await, 0);
    let both = async || Some(studio.requests()).filter(|requests| requests.len() >= 2);
    for request in eventually("both webhooks have come", both).await {
        // The library refuses a timestamp that is five minutes off.
        let verifier = standardwebhooks::Webhook::new(secret).unwrap();
        verifier.verify(&request.body, &request.headers).unwrap();
    }
}

#[tokio::test]
async fn a_correction_either_way_reaches_new_matches_and_costs_a_live_one_nothing() {
    let stack = Stack::with_settings("token_lifetime_s = 86400");
    let node = stack.node();
    let clocks = Some(Clocks { turn_ms: Some(600_000), ..Clocks::default() });
    let new = NewMatch { ruleset: "duel".into(), clocks, ..NewMatch::default() };
    let (live, players) = node.match_of(new).await;
    let (mut north, _) = Socket::join(&node.url, &live, &players[0]).await;
    let (mut south, _) = Socket::join(&node.url, &live, &players[1]).await;
    north.send(Ready {});
    south.send(Ready {});

    for (turn, hours) in [(1, 3), (2, -2)] {
        let path = format!("/v1/matches/{live}/state");
        let seconds_left = async || {
            let state = node.get(&path, &players[0].token).await.1;
            let snapshot = serde_json::from_value::<MatchState>(state).unwrap().snapshot?;
            let deadline = snapshot.status?.deadline;
            (deadline > 0).then_some((deadline - snapshot.server_timestamp) / 1_000)
        };
        let before_s = eventually("the clock runs", seconds_left).await;
        let began = Instant::now();
        set_postgres_ahead(&stack, &node, hours).await;
        let after_s = eventually("the clock still runs", seconds_left).await;
        assert!(before_s - after_s <= began.elapsed().as_secs().cast_signed() + 5, "{after_s} s");
        north.act(turn, EndTurn {});
        assert_eq!(hours_ahead(north.acked().await.server_timestamp), 0);
        south.act(turn, EndTurn {});
        assert_eq!(receive!(north, Update).result.unwrap().revision, turn);

        // A match that nobody plays times out, so its alarms must go by its own time too.
        let clocks = Some(Clocks { turn_ms: Some(100), reserve_ms: Some(0), ..Clocks::default() });
        let new = NewMatch { ruleset: "duel".into(), clocks, ..NewMatch::default() };
        let (id, players) = node.match_of(new).await;
        let (mut first, snapshot) = Socket::join(&node.url, &id, &players[0]).await;
        let (second, _) = Socket::join(&node.url, &id, &players[1]).await;
        first.send(Ready {});
        second.send(Ready {});
        assert_eq!(hours_ahead(snapshot.server_timestamp), hours);
        receive!(first, Update);
    }
    north.act(3, Concede {});
    let outcome = receive!(north, Update).result.unwrap().outcome.unwrap();

    assert_eq!(outcome.reason(), EndReason::Conceded);
    assert_eq!(stack.count("SELECT count(*) FROM match_log WHERE kind = 'takeover'").await, 0);
    assert_eq!(stack.json(&["audit", "verify", &live]).1["verified"], 1);
}
