//! Slow matches leave their nodes, and come back on any node.

use std::time::{Duration, Instant};

use carom_protocol::*;
use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::*;

const HOUR_MS: u32 = 3_600_000;
const ENTRIES: &str = "SELECT count(*) FROM match_log";

fn deadline(snapshot: &Snapshot) -> i64 {
    snapshot.status.as_ref().unwrap().deadline
}

fn awaited(info: &MatchInfo) -> Vec<bool> {
    info.seats.iter().map(|seat| seat.awaited).collect()
}

#[tokio::test]
async fn three_slow_matches_keep_their_views_and_deadlines_when_every_node_is_replaced() {
    let stack = Stack::start();
    let nodes = [stack.node(), stack.node()];
    let (live, [player, _]) = nodes[0].unhurried_duel().await;
    let _live_socket = Socket::join(&nodes[0].url, &live, &player).await;
    let (mut slow, mut sockets) = (Vec::new(), Vec::new());
    for turns in 0..3 {
        let (node, rival) = (&nodes[turns as usize % 2], nodes[0].player().await);
        let id = node.slow_duel([&player, &rival], (turns + 2) * HOUR_MS).await;
        for turn in 1..=turns {
            node.end_turn(&id, [&player, &rival], turn).await;
        }
        // The first is never opened by a socket, and the others are in memory as their nodes stop.
        if turns > 0 {
            sockets.push(node.open(&id, &player).await);
        }
        slow.push((node.state(&id, &player).await, id));
    }
    let listed = nodes[1].open_matches(&player).await;
    let entries = "SELECT count(*) FROM match_log JOIN slow_matches USING (match_id)";
    let entries_before = stack.count(entries).await;

    nodes.into_iter().for_each(Node::stop);
    let nodes = [stack.node(), stack.node()];

    assert_eq!(nodes[0].open_matches(&player).await, listed);
    assert_eq!((listed.len(), &listed[3].match_id, listed[3].deadline), (4, &live, 0));
    assert_eq!(nodes[0].get("/v1/me", &player.token).await.1["match_id"], live);
    for (turns, (before, id)) in slow.iter().enumerate() {
        let after = nodes[turns % 2].state(id, &player).await;
        assert_eq!((&after.view, deadline(&after)), (&before.view, deadline(before)));
        assert_eq!(after.view.unwrap().turn, turns as u32 + 1);
        let info = &listed[2 - turns];
        assert_eq!((&info.match_id, info.deadline), (id, deadline(before)));
        assert!(info.deadline >= info.started_at + (turns as i64 + 2) * i64::from(HOUR_MS));
    }
    stack.await_parked(3).await;
    assert_eq!(stack.count(entries).await, entries_before);
    for (turn, (_, id)) in (1..).zip(&slow) {
        let (mut socket, _) = nodes[1].open(id, &player).await;
        socket.act(turn, Concede {});
        assert!(receive!(socket, Update).result.unwrap().outcome.is_some());
    }
    assert_eq!(nodes[0].open_matches(&player).await, listed[3..]);
    Socket::join(&nodes[1].url, &live, &player).await;
    assert_eq!(stack.json(&["audit", "verify", "--all"]).0, 0);
}

/// Gives how long the match stayed in memory after its socket had closed.
async fn open_and_park() -> Duration {
    let stack = Stack::start();
    let (near, far) = (stack.node(), stack.node());
    let players = [near.player().await, near.player().await];
    let id = near.slow_duel(players.each_ref(), 5 * HOUR_MS).await;
    stack.await_parked(1).await;
    let listed = near.open_matches(&players[0]).await;
    assert_eq!((awaited(&listed[0]), &listed[0].pace[..]), (vec![true, true], "slow"));
    assert_eq!(near.metric("carom_wakes_total").await, 0.0);

    let mut stayed = Duration::ZERO;
    for (owner, other) in [(&far, &near), (&near, &far)] {
        let direct = owner.open(&id, &players[0]).await;
        let relayed = other.open(&id, &players[1]).await;
        assert_eq!([&direct.1, &relayed.1].map(deadline), [listed[0].deadline; 2]);
        assert_eq!(owner.metric("carom_matches").await, 1.0);
        drop((direct, relayed));
        let closed_at = Instant::now();
        let has_left = async || (owner.metric("carom_matches").await == 0.0).then_some(());
        eventually("the match has left memory", has_left).await;
        stayed = stayed.max(closed_at.elapsed());
        stack.await_parked(1).await;
        assert_eq!(owner.metric("carom_wakes_total").await, 1.0);
        assert_eq!(owner.metric("carom_takeovers_total").await, 0.0);
    }
    assert_eq!((stack.count(ENTRIES).await, near.open_matches(&players[0]).await), (1, listed));
    let nodes: NodeList =
        serde_json::from_value(near.admin("GET", "/v1/admin/nodes", Value::Null).await).unwrap();
    let held: Vec<u32> = nodes.nodes.iter().map(|node| node.matches).collect();
    assert_eq!((nodes.unowned_matches, held), (0, vec![0, 0]));
    stayed
}

#[tokio::test]
async fn opening_a_match_on_any_node_adds_no_entry_and_it_parks_again() {
    open_and_park().await;
}

/// Gives how long after its deadline the turn timed out.
async fn time_out_with_nobody_connected() -> Duration {
    const TURN_MS: u32 = 12_000;
    let mut studio = Studio::down();
    studio.answer(204, "");
    let stack = Stack::with_settings(&format!(
        "webhook_url = '{}'\nwebhook_types = ['seat.awaited']
         webhook_secrets = ['whsec_dGhlIG9sZCBzZWNyZXQgb2YgdGhlIHRlc3Rz']",
        studio.url
    ));
    let [maker, near, far] = [(); 3].map(|()| stack.node());
    let players = [maker.player().await, maker.player().await];
    let id = maker.slow_duel(players.each_ref(), TURN_MS).await;
    drop(maker);
    let first_deadline = near.open_matches(&players[0]).await[0].deadline;
    for node in [&near, &far] {
        assert_eq!(node.metric("carom_matches").await, 0.0);
    }

    let notices = eventually("both seats are told of the second turn", async || {
        let bodies = studio.requests().into_iter().map(|request| request.body);
        let notices = bodies.map(|body| Encoding::Json.decode::<Notice>(&body).unwrap());
        let mut seats: Vec<_> = (notices.map(|notice| notice.data.unwrap()))
            .filter(|data| data.info.as_ref().unwrap().deadline > first_deadline)
            .map(|data| (data.seat, data.player_ids, data.info.unwrap().match_id))
            .collect();
        seats.sort();
        seats.dedup();
        (seats.len() == 2).then_some(seats)
    });
    let told = |seat: usize| (Some(seat as u32), vec![players[seat].player_id.clone()], id.clone());
    assert_eq!(notices.await, [told(0), told(1)]);

    stack.await_parked(1).await;
    // Only a step that is stamped before the second turn's deadline can be the first turn's.
    let steps = "SELECT server_timestamp FROM match_log WHERE seq > 1 ORDER BY seq";
    let steps: Vec<i64> =
        sqlx::query_scalar(steps).fetch_all(&mut stack.sql().await).await.unwrap();
    let late_ms: Vec<i64> = steps.iter().map(|at| at - first_deadline).collect();
    assert!(late_ms[0] >= 0, "{late_ms:?}");
    assert!(late_ms.is_sorted_by(|a, b| b - a >= i64::from(TURN_MS)), "{late_ms:?}");
    let (_, snapshot) = far.open(&id, &players[1]).await;
    assert_eq!((snapshot.view.unwrap().turn, snapshot.results[0].revision), (1, 1));
    assert_eq!(stack.json(&["audit", "verify", "--all"]).0, 0);
    Duration::from_millis(late_ms[0] as u64)
}

#[tokio::test]
async fn a_turn_times_out_once_with_nobody_connected_and_one_node_of_three_killed() {
    time_out_with_nobody_connected().await;
}

#[tokio::test]
#[ignore = "it needs a quiet machine; ops/test --long runs it"]
async fn a_match_parks_and_a_turn_times_out_within_five_seconds() {
    let (stayed, late) = (open_and_park().await, time_out_with_nobody_connected().await);
    println!("parked_after_ms={} timed_out_after_ms={}", stayed.as_millis(), late.as_millis());
    assert!(stayed.max(late) < Duration::from_secs(5));
}

#[tokio::test]
async fn the_list_says_whose_move_it_is_and_refuses_an_unknown_state() {
    let stack = Stack::start();
    let node = stack.node();
    let players = [node.player().await, node.player().await];
    let id = node.slow_duel(players.each_ref(), 0).await;
    let (mut socket, _) = node.open(&id, &players[1]).await;
    socket.act(1, EndTurn {});
    socket.acked().await;
    drop(socket);
    stack.await_parked(1).await;

    let listed = node.open_matches(&players[0]).await;
    assert_eq!((awaited(&listed[0]), listed[0].deadline), (vec![true, false], 0));
    assert_eq!(of_seats(&node.match_info(&json!(id)).await, "awaited"), json!([true, false]));
    assert_eq!(node.metric("carom_wakes_total").await, 1.0);
    let refusal = node.get("/v1/me/matches?state=ended", &players[0].token).await;
    assert_refused(refusal, "bad_request", r#"state cannot be "ended""#);
}

#[tokio::test]
async fn of_racing_requests_only_those_within_a_players_hundred_matches_succeed() {
    let stack = Stack::start();
    let nodes = [stack.node(), stack.node()];
    let players = [nodes[0].player().await, nodes[0].player().await];
    let first = nodes[0].slow_duel(players.each_ref(), HOUR_MS).await;
    for _ in 1..97 {
        nodes[0].slow_duel(players.each_ref(), HOUR_MS).await;
    }
    let make = async |index: usize| {
        let asked = slow_duel([&players[index / 2 % 2], &players[1 - index / 2 % 2]], HOUR_MS);
        let answered = async || {
            let node = &nodes[index % 2];
            let answer = node.http("POST", "/v1/admin/matches", ADMIN_TOKEN, asked.clone()).await;
            (answer.0 != 503).then_some(answer)
        };
        eventually("the node answers", answered).await
    };

    let (made, refused): (Vec<_>, Vec<_>) =
        join_all((0..12).map(make)).await.into_iter().partition(|(status, _)| *status == 200);

    assert_eq!((made.len(), stack.count("SELECT count(*) FROM matches").await), (3, 100));
    for refusal in refused {
        assert_refused(refusal, "too_many_matches", "100");
    }
    let path = format!("/v1/admin/matches/{first}/abort");
    let aborted = nodes[1].admin("POST", &path, Value::Null).await;
    assert_eq!(aborted["outcome"]["reason"], "END_REASON_ABORTED");
    assert_eq!(make(0).await.0, 200);
    assert_eq!(nodes[1].open_matches(&players[1]).await.len(), 100);
}

#[tokio::test]
async fn a_match_that_is_just_parking_can_be_read_and_aborted() {
    let stack = Stack::start();
    let node = stack.node();
    let players = [node.player().await, node.player().await];
    let id = node.slow_duel(players.each_ref(), HOUR_MS).await;
    // This holds up the append that parks the match, and no other.
    stack
        .execute(
            "CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS
                 'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN NEW; END';
             CREATE TRIGGER hold BEFORE UPDATE ON slow_matches FOR EACH ROW
                 WHEN (NEW.wake_at IS NOT NULL) EXECUTE FUNCTION hold()",
        )
        .await;
    let mut holder = stack.sql().await;
    sqlx::raw_sql("SELECT pg_advisory_lock(1)").execute(&mut holder).await.unwrap();
    let before = node.state(&id, &players[0]).await;
    stack.blocked(1).await;

    assert_eq!(node.state(&id, &players[0]).await.view, before.view);
    let path = format!("/v1/admin/matches/{id}/abort");
    let (aborted, ()) = tokio::join!(node.admin("POST", &path, Value::Null), async {
        tokio::time::sleep(Duration::from_millis(200)).await;
        drop(holder);
    });

    assert_eq!(aborted["outcome"]["reason"], "END_REASON_ABORTED");
    assert_eq!(node.open_matches(&players[0]).await, []);
    assert_eq!(stack.count("SELECT count(*) FROM slow_matches").await, 0);
}

#[tokio::test]
async fn parked_matches_are_no_part_of_an_addresss_share_and_those_in_memory_are() {
    let stack = Stack::start();
    // It is nearly full at four matches.
    let flags = ["--max-matches=5", "--unattended-matches-per-address=2"];
    let node = stack.node_with("127.0.0.1:0", &flags);
    let player = node.player().await;
    let start = async |pace| {
        let asked = json!({ "ruleset": "duel", "bot": "random", "pace": pace });
        node.post("/v1/matches", &player, asked).await
    };
    let mut made = Vec::new();
    for count in 1..=6 {
        let (status, started) = start("slow").await;
        assert_eq!(status, 200, "{started}");
        made.push(started["match_id"].as_str().unwrap().to_owned());
        let have_moved = "SELECT count(*) FROM slow_matches WHERE awaited = '{0}'";
        eventually("the bot has moved", async || {
            (stack.count(have_moved).await == count).then_some(())
        })
        .await;
        stack.await_parked(count).await;
    }

    // These are never loaded. If they counted, the node would be nearly full, and refuse the last.
    for _ in 0..5 {
        let host = node.player().await;
        let invite = json!({ "ruleset": "duel", "invite": true, "pace": "slow" });
        let code = node.post("/v1/matches", &host, invite).await.1["code"].take();
        let (status, started) = node.post("/v1/matches", &player, json!({ "code": code })).await;
        assert_eq!(status, 200, "{started}");
    }

    // A read keeps its match in memory for a while, so reads of all six would fill the node.
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    eventually("a read is refused", async || {
        for id in &made {
            let request = client.get(format!("{}/v1/matches/{id}/state", node.url));
            let request = request.header(Level::HEADER, Level::NEWEST.to_string());
            match request.bearer_auth(&player.token).send().await.unwrap().status().as_u16() {
                429 => return Some(()),
                status => assert_eq!(status, 200),
            }
        }
        None
    })
    .await;
    assert!(node.metric("carom_matches").await <= 4.0);
    stack.await_parked(11).await;
    eventually("it may start another", async || (start("live").await.0 == 200).then_some(())).await;
}
