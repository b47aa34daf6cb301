//! Sessions that expire or are ended, bans, and erasure.

use carom_protocol::*;
use carom_sdk::Event;
use carom_store::{Sanction, Store, limits::POOL_CONNECTIONS};
use futures_util::future::try_join_all;
use serde_json::{Value, json};
use sqlx::Connection;
use uuid::Uuid;

use crate::harness::*;

async fn refused(node: &Node, token: &str) {
    let is_refused = async || (node.get("/v1/me/matches", token).await.0 == 401).then_some(());
    eventually("the token is refused", is_refused).await;
}

async fn renew(node: &Node, session: &Session) -> u16 {
    node.http("POST", "/v1/sessions", "", json!({"refresh_token": session.refresh_token})).await.0
}

#[tokio::test]
async fn a_token_that_expires_in_mid_match_is_renewed_and_the_player_rejoins() {
    let stack = Stack::start();
    let flags = ["--token-lifetime-s", "2"];
    let mut node = stack.node_with("127.0.0.1:0", &flags);
    let clocks = Clocks { turn_ms: Some(0), ready_ms: Some(600_000), ..Clocks::default() };
    let new = NewMatch { ruleset: "duel".into(), clocks: Some(clocks), ..NewMatch::default() };
    let (match_id, [session, _]) = node.match_of(new).await;
    let player = node.client().resume(session);
    let mut game = player.join(&match_id);
    let mut until = async |wanted: fn(&Event) -> bool| {
        while !wanted(&tokio::time::timeout(PATIENCE, game.next()).await.unwrap().unwrap()) {}
    };
    until(|event| matches!(event, Event::Joined { .. })).await;
    let token = player.session().token;
    let has_expired =
        async || (node.get("/v1/me", &token).await.1["code"] == "token_expired").then_some(());
    eventually("the token has expired", has_expired).await;

    let address = node.address();
    drop(node);
    node = stack.node_with(&address, &flags);
    until(|event| matches!(event, Event::Joined { .. })).await;

    assert_ne!(player.session().token, token);
    game.submit(Concede {});
    while !matches!(game.next().await.unwrap(), Event::Ended(_)) {}
    let info = node.admin("GET", &format!("/v1/admin/matches/{match_id}"), Value::Null).await;
    assert_eq!(info["outcome"]["reason"], "END_REASON_CONCEDED");
}

#[tokio::test]
async fn signing_out_ends_one_session_and_revoking_ends_them_all_on_every_node() {
    let stack = Stack::start();
    let (near, far) = (stack.node(), stack.node());
    let phone = near.client().sign_in_as_guest(SECRET, "").await.unwrap();
    let tablet = near.client().sign_in_as_guest(SECRET, "").await.unwrap().session();

    phone.sign_out().await.unwrap();
    assert_eq!(problem_code(phone.me().await), "bad_token");
    refused(&far, &phone.session().token).await;
    assert_eq!([renew(&far, &phone.session()).await, renew(&far, &tablet).await], [401, 200]);

    let sessions = format!("/v1/admin/players/{}/sessions", tablet.player_id);
    near.admin("DELETE", &sessions, Value::Null).await;
    refused(&far, &tablet.token).await;
    assert_eq!(renew(&far, &tablet).await, 401);
    assert_eq!(stack.node().get("/v1/me", &tablet.token).await.0, 401);

    let fresh = far.admin("POST", &sessions, Value::Null).await;
    assert_eq!(
        near.get("/v1/me", fresh["token"].as_str().unwrap()).await.1["player_id"],
        tablet.player_id
    );
}

#[tokio::test]
async fn a_ban_closes_the_players_sockets_on_other_nodes_and_holds_until_it_is_lifted() {
    let stack = Stack::with_settings(&format!("[queues.duel]\n{EAGER_PAIRING}"));
    let (near, far) = (stack.node(), stack.node());
    let (match_id, [cheat, honest]) = near.duel().await;
    let (mut honest_socket, _) = Socket::join(&near.url, &match_id, &honest).await;
    let (relayed, _) = Socket::join(&far.url, &match_id, &cheat).await;
    let guest = near.client().sign_in_as_guest(SECRET, "Eve").await.unwrap().session();
    let queued = Socket::waiting(&far.url, "duel", hello(&guest)).await;
    let ban = |player: &Session| format!("/v1/admin/players/{}/ban", player.player_id);

    for (player, mut socket) in [(&cheat, relayed), (&guest, queued)] {
        let info = near.admin("PUT", &ban(player), json!({"reason": "Win trading."})).await;
        assert_eq!(info["ban"], json!({"reason": "Win trading.", "until": "0"}));
        let mut reason = receive!(socket, Bye).reason();
        if reason == ByeReason::Reconnect {
            // Its ticket went before its node had heard of the ban.
            reason = Socket::queue(&far.url, "duel", hello(player))
                .await
                .verdict()
                .await
                .unwrap_err()
                .reason();
        }
        assert_eq!(reason, ByeReason::BadToken);
        refused(&far, &player.token).await;
    }
    honest_socket.act(1, EndTurn {});
    honest_socket.acked().await;
    let told = far.client().sign_in_as_guest(SECRET, "Not Eve").await.err().unwrap().to_string();
    assert!(told.starts_with("403") && told.contains("Win trading."), "{told}");
    let seats = json!([{"player_id": guest.player_id}, {"bot": "random"}]);
    let made = near
        .http("POST", "/v1/admin/matches", ADMIN_TOKEN, json!({"ruleset": "duel", "seats": seats}))
        .await;
    assert_eq!(made.1["code"], "banned");
    assert_eq!(made.1["ban"], json!({"reason": "Win trading.", "until": "0"}));

    assert_eq!(far.admin("DELETE", &ban(&guest), Value::Null).await["name"], "Eve");
    far.client().sign_in_as_guest(SECRET, "").await.unwrap().me().await.unwrap();
    assert_eq!(
        near.http("PUT", &ban(&guest), ADMIN_TOKEN, json!({"until": in_seconds(60)})).await.0,
        400
    );
    let until = in_seconds(3_600) * 1_000;
    near.admin("PUT", &ban(&guest), json!({"reason": null, "until": until})).await;
    let told = problem(far.client().sign_in_as_guest(SECRET, "").await);
    assert_eq!((&told.code[..], told.ban), ("banned", Some(Ban { reason: String::new(), until })));
    let age = sqlx::query("UPDATE players SET banned_until = banned_until - 3601000");
    age.execute(&mut stack.sql().await).await.unwrap();
    far.client().sign_in_as_guest(SECRET, "").await.unwrap();
}

#[tokio::test]
async fn an_erased_player_leaves_no_name_behind_and_their_matches_still_verify() {
    let stack = Stack::with_settings(&format!("[queues.duel]\n{EAGER_PAIRING}"));
    let (near, far) = (stack.node(), stack.node());
    let gone = near.client().sign_in_as_guest(SECRET, "Zenobia").await.unwrap().session();
    let stays = near.client().resume(near.player().await);
    let match_id = near.pair("duel", [&gone, &stays.session()]).await;
    near.concede(&match_id, &gone).await;
    eventually("the match is rated", async || stays.me().await.unwrap().ratings.pop()).await;

    let path = format!("/v1/admin/players/{}", gone.player_id);
    near.admin("DELETE", &path, Value::Null).await;
    refused(&far, &gone.token).await;

    assert_eq!([renew(&far, &gone).await, far.get(&path, ADMIN_TOKEN).await.0], [401, 404]);
    let everything =
        "SELECT string_agg(query_to_xml('SELECT * FROM ' || tablename, false, false, '')::text, '')
                      FROM pg_tables WHERE schemaname = 'public'";
    let dump: String =
        sqlx::query_scalar(everything).fetch_one(&mut stack.sql().await).await.unwrap();
    assert!(dump.contains(&match_id) && !dump.contains("Zenobia"));
    assert_eq!(
        stack
            .count("SELECT count(*) FROM match_log WHERE position('Zenobia' IN payload) > 0")
            .await,
        0
    );
    assert_eq!(stays.leaderboard("duel", 10, "").await.unwrap().rows.len(), 1);
    assert_eq!(stays.history(10, "").await.unwrap().matches.len(), 1);
    let (code, verdict) = stack.json(&["audit", "verify", &match_id]);
    assert_eq!((code, &verdict["verified"]), (0, &json!(1)));
    let reborn = far.client().sign_in_as_guest(SECRET, "").await.unwrap();
    assert_ne!(reborn.session().player_id, gone.player_id);
}

#[tokio::test]
async fn a_request_that_is_dropped_in_a_transaction_is_rolled_back_and_leaves_the_pool_clean() {
    let stack = Stack::start();
    let session = stack.node().player().await;
    let player_id: Uuid = session.player_id.parse().unwrap();
    let store = Store::connect(stack.postgres.url()).await.unwrap();

    // An erasure gets as far as revoking the sessions, and then waits for this table.
    let mut connection = stack.sql().await;
    let mut obstacle = connection.begin().await.unwrap();
    sqlx::query("LOCK invitations").execute(&mut *obstacle).await.unwrap();
    tokio::select! {
        done = store.sanction(player_id, &Sanction::Erase) => panic!("{done:?}"),
        () = stack.blocked(1) => {}
    }
    obstacle.rollback().await.unwrap();

    let open = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'carom'";
    eventually("its connection is closed", async || (stack.count(open).await == 0).then_some(()))
        .await;
    // Had Postgres's own timeout ended the session, that would count as a fatal error.
    assert_eq!(stack.count("SELECT sum(sessions_fatal)::bigint FROM pg_stat_database").await, 0);
    let writes =
        (1..=POOL_CONNECTIONS).map(|id| store.upsert_player(Uuid::from_u128(id.into()), None, ""));
    try_join_all(writes).await.unwrap();
    assert_eq!(stack.count("SELECT count(*) FROM players").await, 1 + i64::from(POOL_CONNECTIONS));
    assert_eq!(stack.count("SELECT count(*) FROM sessions").await, 1);
    assert_eq!(stack.count("SELECT count(*) FROM revoked_sessions").await, 0);
}
