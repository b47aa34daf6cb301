//! Who may call each route that the OpenAPI document lists.

use std::time::Duration;

use carom_protocol::{Encoding, Hello, server_frame::Kind};
use serde_json::{Value, json};

use crate::harness::*;

const SUPPORT_TOKEN: &str = "the-support-token-of-the-tests";
const NOBODY: &str = "00000000-0000-7000-8000-000000000000";

/// What each level of access lets in.
fn admitted(access: &str) -> &'static [&'static str] {
    match access {
        "anyone" => &[
            "none", "expired", "unsigned", "foreign", "revoked", "refresh", "player", "support",
            "admin",
        ],
        "player" | "socket" => &["player"],
        "support" => &["support", "admin"],
        "admin" => &["admin"],
        other => panic!("no such access: {other}"),
    }
}

/// What the document itself may claim, so that a wrong entry cannot excuse a wrong handler.
fn is_fitting(method: &str, path: &str, access: &str) -> bool {
    match path {
        _ if path.starts_with("/v1/admin/") => {
            access == "admin" || (access == "support" && method == "GET")
        }
        "/v1/sessions" | "/v1/rulesets" | "/v1/rulesets/{hash}" => access == "anyone",
        _ if path.starts_with("/v1/") => matches!(access, "player" | "socket"),
        _ => method == "GET",
    }
}

async fn socket_lets_in(node: &Node, path: &str, token: &str) -> bool {
    use carom_protocol::ByeReason::{BadToken, TokenExpired};
    let mut socket = Socket::open(&node.url, path, Encoding::Json, Duration::ZERO).await;
    socket.send(Hello { token: token.into(), ..Hello::default() });
    !matches!(socket.next().await.unwrap(), Kind::Bye(bye) if matches!(bye.reason(), BadToken | TokenExpired))
}

#[tokio::test]
async fn every_route_lets_in_those_whom_the_document_names_and_nobody_else() {
    let stack = Stack::with_settings(&format!("support_token = '{SUPPORT_TOKEN}'"));
    let node = stack.node();
    let expired = stack.node_with("127.0.0.1:0", &["--token-lifetime-s", "1"]).player().await.token;
    let foreign = ["--secret", &SECRET.repeat(2)];
    let foreign = Stack::start().node_with("127.0.0.1:0", &foreign).player().await.token;
    let revoked = node.player().await.token;
    node.http("DELETE", "/v1/me/session", &revoked, Value::Null).await;
    let has_expired =
        async || (node.get("/v1/me", &expired).await.1["code"] == "token_expired").then_some(());
    eventually("the token has expired", has_expired).await;
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();

    let document = node.get("/openapi.json", "").await.1;
    let mut walked = 0;
    for (template, operations) in document["paths"].as_object().unwrap() {
        for (method, operation) in operations.as_object().unwrap() {
            let (method, access) = (method.to_uppercase(), operation["x-access"].as_str().unwrap());
            assert!(is_fitting(&method, template, access), "{method} {template} is for {access}");
            let parts =
                template.split('/').map(|part| if part.starts_with('{') { NOBODY } else { part });
            let path = parts.collect::<Vec<_>>().join("/");

            let session = node.player().await;
            let unsigned =
                format!("eyJhbGciOiJub25lIn0.{}.", session.token.split('.').nth(1).unwrap());
            let mut let_in = Vec::new();
            for (caller, token) in [
                ("none", ""),
                ("expired", &expired),
                ("unsigned", &unsigned),
                ("foreign", &foreign),
                ("revoked", &revoked),
                ("refresh", &session.refresh_token),
                ("player", &session.token),
                ("support", SUPPORT_TOKEN),
                ("admin", ADMIN_TOKEN),
            ] {
                if access == "socket" {
                    let_in.extend(socket_lets_in(&node, &path, token).await.then_some(caller));
                    continue;
                }
                let request =
                    client.request(method.parse().unwrap(), format!("{}{path}", node.url));
                let request = if token.is_empty() { request } else { request.bearer_auth(token) };
                let response = request.send().await.unwrap();
                let status = response.status().as_u16();
                let documented =
                    &operation["responses"][if status == 200 { "200" } else { "default" }];
                let media_type =
                    response.headers()["content-type"].to_str().unwrap().split(';').next();
                assert!(
                    documented["content"].get(media_type.unwrap()).is_some(),
                    "{method} {path}: {media_type:?}"
                );
                let body: Value = response.json().await.unwrap_or_default();
                assert!(status < 500 && status != 405, "{method} {path}: {body}");
                assert_fits(&document, documented, &body);
                if !(status == 403 || (status == 401 && body["code"] != "bad_jwt")) {
                    let_in.push(caller);
                }
            }
            assert_eq!(let_in, admitted(access), "{method} {template}");
            if template.starts_with("/v1/") && access != "socket" {
                let (status, problem) =
                    node.http(&method, &format!("{path}?lmit=1"), ADMIN_TOKEN, Value::Null).await;
                let detail = problem["detail"].as_str().unwrap_or_default();
                assert!(status == 400 && detail.contains("\"lmit\""), "{method} {path}: {problem}");
            }
            walked += 1;
        }
    }
    assert!(walked >= 42, "{walked}");
    println!("{walked} routes, each with 9 kinds of caller");
}

/// A body has no key that its documented schema lacks.
fn assert_fits(document: &Value, response: &Value, body: &Value) {
    let contents = response["content"].as_object().unwrap().values();
    for target in contents.filter_map(|content| content["schema"]["$ref"].as_str()) {
        let known = &document.pointer(&target[1..]).unwrap()["properties"];
        assert!(
            body.as_object().unwrap().keys().all(|key| known.get(key).is_some()),
            "{target}: {body}"
        );
    }
}

#[tokio::test]
async fn support_sees_a_players_finished_matches_and_not_the_live_one() {
    let stack = Stack::with_settings(&format!("support_token = '{SUPPORT_TOKEN}'"));
    let node = stack.node();
    let (match_id, [player, _]) = node.duel().await;
    let path = format!("/v1/admin/matches?player={}", player.player_id);

    assert_eq!(node.get(&path, SUPPORT_TOKEN).await.1["matches"], json!([]));
    assert_eq!(node.get(&path, ADMIN_TOKEN).await.1["matches"][0]["match_id"], match_id);
    node.concede(&match_id, &player).await;
    assert_eq!(node.get(&path, SUPPORT_TOKEN).await.1["matches"][0]["match_id"], match_id);
}
