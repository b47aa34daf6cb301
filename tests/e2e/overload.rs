//! Work that needs Postgres: what it costs in round trips, and what is shed when it cannot all start.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::SeqCst},
    },
    time::Duration,
};

use carom_protocol::{ByeReason, EndTurn, Session};
use carom_store::{Account, Identity, Renewal, SignIn, Store, limits::EXPIRED_ROWS_PER_CALL};
use futures_util::future::join_all;
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, PgConnection};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
};
use uuid::Uuid;

use crate::harness::*;

const BUSY: &str = "This node is busy; try again in a moment.";
const HOUR: Duration = Duration::from_secs(3_600);

/// Holds the locks that `sql` takes until the connection is dropped.
async fn hold(stack: &Stack, sql: &str) -> PgConnection {
    let mut connection = stack.sql().await;
    sqlx::raw_sql(AssertSqlSafe(format!("BEGIN; {sql}"))).execute(&mut connection).await.unwrap();
    connection
}

async fn sign_in(node: &Node, body: Value) -> Session {
    let (status, session) = node.http("POST", "/v1/sessions", "", body).await;
    assert_eq!(status, 200, "{session}");
    serde_json::from_value(session).unwrap()
}

fn guest(letter: &str, name: &str) -> Value {
    json!({ "device_secret": letter.repeat(32), "name": name })
}

async fn shed(node: &Node, class: &str) -> f64 {
    node.metric(&format!(r#"carom_shed_total{{class="{class}"}}"#)).await
}

/// Runs `meanwhile` once eight callers who repeat a request have filled its class's line.
async fn with_crowd(node: &Node, class: &str, route: [&str; 3], meanwhile: impl Future) {
    let [method, path, token] = route;
    let crowd = join_all((0..8).map(async |_| {
        loop {
            node.http(method, path, token, Value::Null).await;
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }));
    let watch = async {
        let waiting = format!(r#"carom_pool_waiting{{class="{class}"}}"#);
        eventually("its line is long, and work is shed", async || {
            (node.metric(&waiting).await > 0.0 && shed(node, class).await > 0.0).then_some(())
        })
        .await;
        meanwhile.await;
    };
    tokio::select! {
        _ = crowd => {}
        () = watch => {}
    }
}

#[tokio::test]
async fn while_joining_is_stuck_it_is_refused_and_matches_load_and_play_and_reads_are_served() {
    let stack = Stack::start();
    let node = stack.node_with("127.0.0.1:0", &["--pool-size=4"]);
    let (id, players) = node.unhurried_duel().await;
    let unseated = node.player().await;
    let lock = hold(&stack, "LOCK sessions").await;

    with_crowd(&node, "joining", ["POST", "/v1/admin/players", ADMIN_TOKEN], async {
        let (mut north, _) = Socket::join(&node.url, &id, &players[0]).await;
        let (mut south, _) = Socket::join(&node.url, &id, &players[1]).await;
        north.act(1, EndTurn {});
        south.act(1, EndTurn {});
        receive!(north, Update);
        eventually("history is served", async || {
            (node.get("/v1/me/matches", &players[0].token).await.0 == 200).then_some(())
        })
        .await;

        // Served, this request would get 400, so its 503 comes before any of its work.
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        let refusal = eventually("a sign-in is refused", async || {
            let request = client.post(format!("{}/v1/sessions", node.url)).body("not JSON");
            Some(request.send().await.unwrap()).filter(|answer| answer.status() == 503)
        })
        .await;
        assert_eq!(refusal.headers()["retry-after"], "1");
        assert!(!refusal.headers().contains_key("connection"), "its connection is kept");
        assert_eq!(refusal.json::<Value>().await.unwrap()["detail"], BUSY);
        let bye = eventually("a queue's socket is refused", async || {
            let mut socket = Socket::queue(&node.url, "none", hello(&unseated)).await;
            socket.verdict().await.err().filter(|bye| bye.message == BUSY)
        })
        .await;
        assert_eq!(bye.reason(), ByeReason::Reconnect);
    })
    .await;

    drop(lock);
    let admin = node.client().admin(ADMIN_TOKEN);
    eventually("joining is served again", async || admin.create_player("").await.ok()).await;
}

#[tokio::test]
async fn while_reads_are_stuck_players_join_and_the_node_stays_ready() {
    let stack = Stack::start();
    let node = stack.node_with("127.0.0.1:0", &["--pool-size=6"]);
    let reader = node.player().await;
    let _lock = hold(&stack, "LOCK ratings").await;

    with_crowd(&node, "other", ["GET", "/v1/queues/duel/leaderboard", &reader.token], async {
        let player = sign_in(&node, guest("a", "")).await;
        let start = json!({ "ruleset": "duel", "bot": "random" });
        let (_, started) = node.http("POST", "/v1/matches", &player.token, start).await;
        Socket::join(&node.url, started["match_id"].as_str().unwrap(), &player).await;

        assert_eq!(node.get("/readyz", "").await.0, 200);
        assert_eq!([shed(&node, "play").await, shed(&node, "joining").await], [0.0; 2]);
    })
    .await;
}

#[tokio::test]
async fn the_work_of_a_caller_who_hangs_up_is_dropped_unless_it_is_a_sanction() {
    let stack = Stack::start();
    let node = stack.node();
    let (player, erased) = (node.player().await, node.player().await.player_id);
    let start = r#"{"ruleset":"duel","bot":"random"}"#;
    let erase = format!("DELETE /v1/admin/players/{erased}");
    for (table, route, token, body) in [
        ("rulesets", "POST /v1/matches", &player.token[..], start),
        ("invitations", &erase, ADMIN_TOKEN, ""),
    ] {
        let _lock = hold(&stack, &format!("LOCK {table}")).await;
        let mut stream = TcpStream::connect(node.address()).await.unwrap();
        let head = format!("Authorization: Bearer {token}\r\nContent-Length: {}", body.len());
        let request = format!("{route} HTTP/1.1\r\nHost: carom\r\n{head}\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).await.unwrap();
        stack.blocked(1).await;

        stream.shutdown().await.unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).await.unwrap();
        assert_eq!(answer, "");
    }
    let players = "SELECT count(*) FROM players";
    eventually("the erasure is done", async || (stack.count(players).await == 1).then_some(()))
        .await;
    assert_eq!(stack.count("SELECT count(*) FROM matches").await, 0);
}

/// A URL that leads to the stack's Postgres, and how often a client has spoken there after an answer.
async fn counting_link(stack: &Stack) -> (String, Arc<AtomicU32>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (target, trips) = (address_in(stack.postgres.url()), Arc::new(AtomicU32::new(0)));
    let own = listener.local_addr().unwrap().to_string();
    let counter = Arc::clone(&trips);
    tokio::spawn(async move {
        while let Ok((mut near, _)) = listener.accept().await {
            let (mut far, trips) = (TcpStream::connect(target).await.unwrap(), counter.clone());
            tokio::spawn(async move {
                let (mut up, mut down, mut was_answered) = (vec![0; 65_536], vec![0; 65_536], true);
                loop {
                    tokio::select! {
                        Ok(length @ 1..) = near.read(&mut up) => {
                            trips.fetch_add(std::mem::take(&mut was_answered).into(), SeqCst);
                            let _ = far.write_all(&up[..length]).await;
                        }
                        Ok(length @ 1..) = far.read(&mut down) => {
                            was_answered = true;
                            let _ = near.write_all(&down[..length]).await;
                        }
                        else => return,
                    }
                }
            });
        }
    });
    (stack.postgres.url().replace(&target.to_string(), &own), trips)
}

#[tokio::test]
async fn a_call_takes_one_round_trip() {
    let stack = Stack::start();
    let (url, trips) = counting_link(&stack).await;
    let store = Store::connect_to_primary(&url).await.unwrap();
    store.migrate().await.unwrap();

    // The first call prepares its statement, and a stall of this machine could earn another a ping.
    let mut counts = Vec::new();
    for _ in 0..4 {
        let before = trips.load(SeqCst);
        store.match_facts(&[Uuid::max()]).await.unwrap();
        counts.push(trips.load(SeqCst) - before);
    }
    assert_eq!(counts.iter().min(), Some(&1), "{counts:?}");
}

#[tokio::test]
async fn one_new_connection_takes_the_pool_to_where_the_host_name_now_leads() {
    let (old, new) = (Stack::start(), Stack::start());
    let login = old.postgres.url().rsplit_once('@').unwrap().0;
    new.execute(&format!("ALTER ROLE carom PASSWORD '{}'", login.rsplit(':').next().unwrap()))
        .await;
    let host = Switch::to(old.postgres.url());
    let store = Store::connect_to_primary(&host.url).await.unwrap();
    store.migrate().await.unwrap();
    host.point_at(new.postgres.url());
    assert!(store.engine_version().await.is_ok());

    store.look_up_primary().await.unwrap();
    assert!(matches!(store.engine_version().await, Err(carom_store::StoreError::NoTables)));
}

#[tokio::test]
async fn a_batch_signs_in_and_renews_all_but_those_who_are_banned_locked_or_doubled() {
    let stack = Stack::start();
    let store = Store::connect(stack.postgres.url()).await.unwrap();
    store.migrate().await.unwrap();
    let id = Uuid::from_u128;
    let asked = |number: u128, identity, name: &str| SignIn {
        identity,
        fresh_id: id(number),
        session_id: id(number + 100),
        token_expires_at: 7_000,
        name: name.into(),
    };
    let device = |byte| Identity::Device([byte; 32]);
    let account =
        |issuer: &str| Identity::Account(Account { issuer: issuer.into(), subject: "ada".into() });
    let names = async || -> String {
        let query = "SELECT string_agg(name, ' ' ORDER BY id) FROM players";
        sqlx::query_scalar(query).fetch_one(&mut stack.sql().await).await.unwrap()
    };
    let first = [
        asked(1, device(1), "a"),
        asked(2, device(2), "b"),
        asked(3, device(3), "c"),
        asked(4, account("x"), "d"),
    ];
    assert_eq!(store.open_sessions(&first, HOUR).await.unwrap(), [1, 2, 3, 4].map(|n| Some(id(n))));
    stack.execute("UPDATE players SET banned_until = 9e15 WHERE name = 'b'").await;
    let _lock = hold(&stack, "SELECT FROM players WHERE name = 'c' FOR UPDATE").await;

    let second = [
        asked(11, device(1), "A"),
        asked(12, device(2), "B"),
        asked(13, device(3), "C"),
        asked(14, account("x"), ""),
        asked(15, account("y"), "e"),
        asked(16, device(6), "f"),
        asked(17, device(6), "f"),
    ];
    let opened = store.open_sessions(&second, HOUR).await.unwrap();
    assert_eq!(opened[..5], [Some(id(1)), None, None, Some(id(4)), Some(id(15))]);
    assert_eq!(opened[5..].iter().flatten().count(), 1);
    assert_eq!(names().await, "A b c d e f");
    assert_eq!(stack.count("SELECT count(*) FROM sessions WHERE tokens_until = 7000").await, 8);

    store.end_session(id(4), id(104)).await.unwrap();
    let renewals = [1, 3, 4].map(|number| Renewal {
        player_id: id(number),
        session_id: id(number + 100),
        token_expires_at: 9_000,
        name: "new".into(),
    });
    assert_eq!(store.renew_sessions(&renewals, 3 * HOUR).await.unwrap(), [true, false, false]);
    assert_eq!(names().await, "new b c d e f");
    let renewed =
        "SELECT count(*) FROM sessions WHERE tokens_until = 9000 AND expires_at > now() + '2 h'";
    assert_eq!(stack.count(renewed).await, 1);
}

#[tokio::test]
async fn a_player_whose_row_is_locked_waits_alone_and_is_then_signed_in() {
    let stack = Stack::start();
    let node = stack.node();
    let twins = join_all((0..6).map(|_| sign_in(&node, guest("a", "Ada")))).await;
    assert!(twins.iter().all(|twin| twin.player_id == twins[0].player_id));
    let lock = hold(&stack, "SELECT FROM players FOR UPDATE").await;

    let others = async {
        stack.blocked(1).await;
        sign_in(&node, guest("b", "Bo")).await;
        drop(lock);
    };
    let (ada, ()) = tokio::join!(sign_in(&node, guest("a", "Lady")), others);
    assert_eq!(ada.player_id, twins[0].player_id);
    assert_eq!(node.get("/v1/me", &ada.token).await.1["name"], "Lady");
}

#[tokio::test]
async fn expired_sessions_are_removed_a_page_at_a_time_though_their_players_never_return() {
    const EXPIRED: &str = "SELECT count(*) FROM sessions WHERE expires_at < now()";
    let stack = Stack::start();
    let store = Store::connect(stack.postgres.url()).await.unwrap();
    store.migrate().await.unwrap();
    let rows = EXPIRED_ROWS_PER_CALL + 1_000;
    stack
        .execute(&format!(
            "INSERT INTO players (id, name) VALUES (gen_random_uuid(), '');
             INSERT INTO sessions (id, player_id, expires_at)
             SELECT lpad(to_hex(n), 32, '0')::uuid, id, now() + (n % 2 * 2 - 1) * interval '1 day'
             FROM players, generate_series(1, {rows}) AS n"
        ))
        .await;

    let reached = store.remove_expired_sessions(Uuid::nil()).await.unwrap();
    assert_eq!(stack.count(EXPIRED).await, 500);
    assert_eq!(store.remove_expired_sessions(reached).await.unwrap(), Uuid::nil());
    assert_eq!(stack.count("SELECT count(*) FROM sessions").await, rows / 2);

    stack.execute("UPDATE sessions SET expires_at = now() WHERE id::text LIKE '%1'").await;
    let _node = stack.node();
    eventually("a node removes them", async || (stack.count(EXPIRED).await == 0).then_some(()))
        .await;
}
