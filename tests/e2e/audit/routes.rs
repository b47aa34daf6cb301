//! What the console reads, and what the support token may not.

use serde_json::json;

use super::*;

const SUPPORT: &str = "the-support-token-of-the-tests";
const MATCHES: &str = "/v1/admin/matches";
const PARTS: [&str; 6] = ["", "/story", "/replay", "/dump", "/verdict", "/export"];

#[tokio::test]
async fn the_support_token_reads_finished_matches_and_nothing_else() {
    let stack = Stack::start();
    let (node, without) =
        (stack.node_with("127.0.0.1:0", &["--support-token", SUPPORT]), stack.node());
    let ((ended, players), (live, waiting)) = (conceded(&node).await, node.duel().await);

    for part in PARTS {
        for (id, token, status) in [
            (&ended, SUPPORT, 200),
            (&live, SUPPORT, 403),
            (&live, ADMIN_TOKEN, 200),
            (&ended, &players[0].token, 401),
            (&ended, "", 401),
        ] {
            assert_eq!(
                node.get(&format!("{MATCHES}/{id}{part}"), token).await.0,
                status,
                "{part} with {token:?}"
            );
        }
    }
    for (query, found) in [
        ("", &[ended.as_str()][..]),
        ("?outcome=live", &[]),
        (&format!("?player={}", waiting[0].player_id), &[]),
    ] {
        assert_eq!(
            each(&node.get(&format!("{MATCHES}{query}"), SUPPORT).await.1["matches"], "match_id"),
            found
        );
    }
    assert_eq!(node.get("/v1/admin/role", SUPPORT).await, (200, json!({ "role": "support" })));
    assert_eq!(node.get("/v1/admin/nodes", SUPPORT).await.0, 403);
    assert_eq!(
        node.http("POST", &format!("/v1/admin/matches/{live}/abort"), SUPPORT, Value::Null).await.0,
        403
    );
    for token in [SUPPORT, ""] {
        assert_eq!(without.get("/v1/admin/role", token).await.0, 401);
    }
}

#[tokio::test]
async fn the_routes_give_what_the_commands_give() {
    let stack = Stack::start();
    let node = stack.node();
    let ((id, players), (live, waiting)) = (conceded(&node).await, node.duel().await);
    let _seated = Socket::join(&node.url, &live, &waiting[0]).await;
    let get = async |path: &str| node.get(&format!("{MATCHES}{path}"), ADMIN_TOKEN).await;

    for query in
        ["?outcome=conceded".into(), format!("?player={}&ruleset=&limit=", players[1].player_id)]
    {
        assert_eq!(each(&get(&query).await.1["matches"], "match_id"), [&id]);
    }
    assert_eq!(get("?player=%00").await, (200, json!({ "matches": [], "next_cursor": "" })));
    let first = get("?limit=1").await.1;
    assert_eq!(first, stack.json(&["audit", "list", "--limit", "1"]).1);
    assert_eq!(
        (&first["matches"][0], &first["next_cursor"]),
        (&get(&format!("/{live}")).await.1, &json!(live))
    );
    let started_at = first["matches"][0]["started_at"].as_str().unwrap();
    for (query, found) in [
        (format!("?cursor={live}"), &id),
        (format!("?started_before={started_at}"), &id),
        (format!("?started_after={started_at}"), &live),
    ] {
        let page = get(&query).await.1;
        assert_eq!(
            (each(&page["matches"], "match_id"), &page["next_cursor"]),
            (vec![&found[..]], &json!(""))
        );
    }
    let (story, shown) =
        (get(&format!("/{id}/story")).await.1, stack.json(&["audit", "show", &id]).1);
    assert_eq!(each(&story["commands"], "action"), ["end_turn", "end_turn", "concede"]);
    assert_eq!(
        (&story["commands"], &story["steps"], &story["info"]),
        (&shown["commands"], &shown["steps"], &get(&format!("/{id}")).await.1)
    );
    let logged = "SELECT predicted_execution_time FROM match_log WHERE kind = 'command' ORDER BY seq LIMIT 1";
    assert_eq!(
        story["commands"][0]["predicted_execution_time"],
        stack.count(logged).await.to_string()
    );
    assert_eq!(
        get(&format!("/{id}/dump?revision=1")).await.1,
        stack.json(&["audit", "show", &id, "--revision", "1"]).1
    );

    let own = node.get(&format!("/v1/matches/{id}/replay"), &players[1].token).await;
    assert_eq!(get(&format!("/{id}/replay?seat=1")).await, own);
    let entities = |replay: &Value| replay["view"]["entities"].as_array().unwrap().len();
    assert!(entities(&get(&format!("/{id}/replay?seat=all")).await.1) > entities(&own.1));

    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let file = client
        .get(format!("{}{MATCHES}/{id}/export", node.url))
        .bearer_auth(ADMIN_TOKEN)
        .send()
        .await
        .unwrap();
    stack.json(&["audit", "export", &id, "--out", "match.carom"]);
    assert_eq!(
        file.bytes().await.unwrap(),
        std::fs::read(stack.dir.path().join("match.carom")).unwrap()
    );

    let (_, fleet) = node.get("/v1/admin/nodes", ADMIN_TOKEN).await;
    assert_eq!(
        (each(&fleet["nodes"], "url"), &fleet["nodes"][0]["matches"]),
        (vec![node.url.as_str()], &1.into())
    );

    for (path, status) in [
        ("?limit=0".into(), 400),
        ("?outcome=lost".into(), 400),
        ("?palyer=Ada".into(), 400),
        ("/7".into(), 400),
        (format!("/{}", players[0].player_id), 404),
        (format!("/{id}/replay?seat=2"), 400),
        (format!("/{id}/dump?revision=3"), 404),
        (format!("/{id}/dump?revision=1&tick=9999"), 404),
    ] {
        assert_eq!(get(&path).await.0, status, "{path}");
    }

    let verdict = json!({ "verified": true, "signed": true, "entries": 9 });
    assert_eq!(get(&format!("/{id}/verdict")).await.1, verdict);
    run_sql(&stack, "UPDATE match_log SET client_timestamp = 0 WHERE seq = 5").await;
    assert_eq!(get(&format!("/{id}/verdict")).await.1["damage"]["seq"], 5);
    assert_eq!(get(&format!("/{id}/story")).await.1["damage"]["seq"], 5);
    assert_eq!(get(&format!("/{id}/replay")).await.1["code"], "damaged");

    run_sql(&stack, "UPDATE match_log SET payload = '\\xff' WHERE seq = 1").await;
    assert_eq!(each(&get("").await.1["matches"], "match_id"), [&live, &id]);
    assert_eq!(get(&format!("/{id}/story")).await.1["damage"]["seq"], 1);
}
