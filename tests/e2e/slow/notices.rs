//! The webhooks from which a studio sends its own push notices.

use std::collections::{BTreeMap, BTreeSet};

use carom_protocol::*;
use serde_json::{Value, json};

use crate::harness::*;

const SIGNING_SECRET: &str = "whsec_dGhlIG9sZCBzZWNyZXQgb2YgdGhlIHRlc3Rz";
const HOUR_MS: u32 = 3_600_000;
const WAITING: &str = "SELECT count(*) FROM notices";

fn stack_for(studio: &Studio, types: &[&str]) -> Stack {
    Stack::with_settings(&format!(
        "webhook_url = '{}'\nwebhook_secrets = ['{SIGNING_SECRET}']\nwebhook_types = {types:?}",
        studio.url
    ))
}

fn listening() -> Studio {
    let mut studio = Studio::down();
    studio.answer(204, "");
    studio
}

/// The bodies that the studio has answered with this status, by `webhook-id`. All must be signed.
fn answered(studio: &Studio, status: u16) -> BTreeMap<String, Value> {
    let verifier = standardwebhooks::Webhook::new(SIGNING_SECRET).unwrap();
    let requests = studio.requests().into_iter().filter(|request| request.status == status);
    let read = requests.map(|request| {
        verifier.verify(&request.body, &request.headers).unwrap();
        let id = request.headers["webhook-id"].to_str().unwrap().to_owned();
        (id, serde_json::from_slice(&request.body).unwrap())
    });
    read.collect()
}

async fn notice(studio: &Studio, id: &str) -> (Notice, NoticeData) {
    let body = eventually(id, async || answered(studio, 204).remove(id)).await;
    let notice: Notice = serde_json::from_value(body).unwrap();
    (notice.clone(), notice.data.unwrap())
}

/// The ids that the studio has accepted, once the outbox is empty.
async fn all_ids(stack: &Stack, studio: &Studio) -> BTreeSet<String> {
    eventually("all are sent", async || (stack.count(WAITING).await == 0).then_some(())).await;
    answered(studio, 204).into_keys().collect()
}

fn happened_at(notice: &Notice) -> i64 {
    let time = humantime::parse_rfc3339(&notice.timestamp).unwrap();
    time.duration_since(std::time::UNIX_EPOCH).unwrap().as_millis() as i64
}

#[tokio::test]
async fn the_studio_hears_of_each_start_and_of_each_wait_for_a_player_who_is_away() {
    let studio = listening();
    let stack = stack_for(&studio, &["match.started", "seat.awaited"]);
    let node = stack.node();
    let (live, live_players) = node.unhurried_duel().await;
    let players = [node.player().await, node.player().await];
    let id = node.slow_duel(players.each_ref(), HOUR_MS).await;

    let (started, data) = notice(&studio, &format!("match_started_{id}")).await;
    let info = data.info.unwrap();
    assert_eq!((started.r#type.as_str(), data.seat), ("match.started", None));
    assert_eq!(data.player_ids, players.each_ref().map(|player| player.player_id.clone()));
    assert_eq!((info.pace.as_str(), info.deadline), ("slow", info.started_at + i64::from(HOUR_MS)));

    // Seat 0 ends its turn and leaves. Seat 1 then begins the next, and is there to see it.
    let (mut north, _) = node.open(&id, &players[0]).await;
    north.act(1, EndTurn {});
    receive!(north, Planned);
    drop(north);
    stack.await_parked(1).await;
    let (mut south, _) = node.open(&id, &players[1]).await;
    south.act(1, EndTurn {});
    receive!(south, Update);

    let (awaited, data) = notice(&studio, &format!("seat_awaited_{id}_0_1")).await;
    assert_eq!((awaited.r#type.as_str(), data.seat), ("seat.awaited", Some(0)));
    assert_eq!(data.player_ids, [players[0].player_id.clone()]);
    assert!(data.info.unwrap().seats[0].awaited);

    // The report of an ended match is not listed, so it is not sent.
    node.concede(&live, &live_players[0]).await;
    let settled = "SELECT count(*) FROM match_jobs WHERE settled AND attempts = 0";
    eventually("it is settled", async || (stack.count(settled).await == 1).then_some(())).await;
    let mut expected = BTreeSet::from([&id, &live].map(|id| format!("match_started_{id}")));
    expected.extend(["0_0", "1_0", "0_1"].map(|wait| format!("seat_awaited_{id}_{wait}")));
    assert_eq!(all_ids(&stack, &studio).await, expected);
}

#[tokio::test]
async fn a_challenge_is_told_to_the_studio_with_the_player_who_got_it() {
    let studio = listening();
    let stack = stack_for(&studio, &["challenge.received"]);
    let node = stack.node();
    let [from, to] = [node.player().await, node.player().await];
    let asked = json!({ "player_id": to.player_id, "ruleset": "duel" });
    let (status, made) = node.post("/v1/challenges", &from, asked).await;
    assert_eq!(status, 200, "{made}");
    let challenge: Challenge = serde_json::from_value(made).unwrap();

    let id = format!("challenge_received_{}", challenge.challenge_id);
    let (received, data) = notice(&studio, &id).await;

    assert_eq!(received.r#type, "challenge.received");
    let player_ids = vec![to.player_id];
    assert_eq!(data, NoticeData { player_ids, challenge: Some(challenge), info: None, seat: None });
}

#[tokio::test]
async fn a_notice_outlasts_a_killed_node_and_a_receiver_that_fails_first() {
    let mut studio = Studio::down();
    let stack = stack_for(&studio, &["match.started", "seat.awaited"]);
    let first = stack.node();
    let players = [first.player().await, first.player().await];
    first.slow_duel(players.each_ref(), HOUR_MS).await;
    drop(first);
    assert_eq!(stack.count(WAITING).await, 3);

    studio.answer(503, "");
    let second = stack.node();
    let are_failing = async || (second.metric("carom_webhooks_failing").await == 3.0).then_some(());
    eventually("each has been tried twice", are_failing).await;
    eventually("each is turned down", async || (answered(&studio, 503).len() == 3).then_some(()))
        .await;
    assert!(second.metric("carom_webhook_failures_total").await > 0.0);

    studio.answer(204, "");
    stack.execute("UPDATE notices SET run_at = now()").await;
    assert_eq!(all_ids(&stack, &studio).await.len(), 3);
    assert_eq!(answered(&studio, 204), answered(&studio, 503));
    assert!(second.metric("carom_webhooks_delivered_total").await >= 3.0);
}

#[tokio::test]
async fn a_parked_match_warns_once_of_its_deadline_and_only_the_seat_that_has_yet_to_move() {
    let studio = listening();
    let stack = stack_for(&studio, &["seat.deadline_near"]);
    let nodes = [stack.node(), stack.node()];
    let players = [nodes[0].player().await, nodes[0].player().await];
    nodes[0].slow_duel(players.each_ref(), 0).await;
    let id = nodes[0].slow_duel(players.each_ref(), 24_000).await;
    let (mut north, snapshot) = nodes[0].open(&id, &players[0]).await;
    north.act(1, EndTurn {});
    receive!(north, Planned);
    drop(north);

    let warned = format!("seat_deadline_near_{id}_1_0");
    let (near, data) = notice(&studio, &warned).await;

    let deadline = snapshot.status.unwrap().deadline;
    assert_eq!(
        (near.r#type.as_str(), happened_at(&near)),
        ("seat.deadline_near", deadline - 6_000)
    );
    assert_eq!((data.seat, data.player_ids), (Some(1), vec![players[1].player_id.clone()]));
    // A load stores the match's state again, which must not bring the warning back.
    nodes[1].state(&id, &players[0]).await;
    stack.await_parked(2).await;
    all_ids(&stack, &studio).await;
    let ids = studio.requests().into_iter().map(|request| request.headers["webhook-id"].clone());
    assert_eq!(
        ids.filter(|sent| sent.to_str().unwrap().ends_with("_0")).collect::<Vec<_>>(),
        [&warned]
    );
}

#[tokio::test]
async fn a_deadline_that_an_outage_has_moved_is_near_only_by_its_new_time() {
    const MINUTE_MS: i64 = 60_000;
    let studio = listening();
    let stack = stack_for(&studio, &["seat.deadline_near"]);
    let node = stack.node();
    let players = [node.player().await, node.player().await];
    let id = node.slow_duel(players.each_ref(), HOUR_MS).await;
    let near_at = stack.count("SELECT near_at FROM slow_matches").await;
    let age = |minutes: i64| {
        let ms = minutes * MINUTE_MS;
        format!(
            "UPDATE outages SET began_at = began_at - {ms}, ended_at = ended_at - {ms};
             UPDATE slow_matches SET near_at = near_at - {ms}, deadline = deadline - {ms},
                 runs_out_at = runs_out_at - {ms}, owed_from = owed_from - {ms};
             UPDATE slow_seats SET warn_at = warn_at - {ms};"
        )
    };
    let run = async |sql: String| {
        sqlx::raw_sql(sqlx::AssertSqlSafe(sql)).execute(&mut stack.sql().await).await.unwrap();
    };

    // Fifty minutes pass, and the server is away for twenty of them.
    let outage =
        "INSERT INTO outages SELECT owed_from + 60000, owed_from + 21 * 60000 FROM slow_matches";
    run(format!("{}{outage}", age(50))).await;
    let put_off = "SELECT count(*) FROM slow_seats WHERE warn_at > carom_now_ms()";
    eventually("both are put off", async || (stack.count(put_off).await == 2).then_some(())).await;
    assert_eq!(stack.count("SELECT max(warn_at) FROM slow_seats").await, near_at - 30 * MINUTE_MS);
    assert_eq!(all_ids(&stack, &studio).await, BTreeSet::new());

    run(age(16)).await;
    let (near, data) = notice(&studio, &format!("seat_deadline_near_{id}_0_0")).await;
    assert_eq!(happened_at(&near), near_at - 46 * MINUTE_MS);
    assert_eq!(data.info.unwrap().deadline - happened_at(&near), 15 * MINUTE_MS);
}

#[tokio::test]
async fn notices_of_what_is_gone_or_a_day_old_are_dropped_and_the_rest_are_sent() {
    let mut studio = Studio::down();
    let stack = stack_for(&studio, &["match.started", "seat.awaited", "challenge.received"]);
    let node = stack.node();
    let [stays, erased] = [node.player().await, node.player().await];
    let asked = json!({ "player_id": erased.player_id, "ruleset": "duel" });
    assert_eq!(node.post("/v1/challenges", &stays, asked).await.0, 200);
    let (pruned, old, kept) = (
        node.slow_duel([&stays, &erased], HOUR_MS).await,
        node.slow_duel([&stays, &erased], HOUR_MS).await,
        node.slow_duel([&stays, &erased], HOUR_MS).await,
    );
    node.admin("POST", &format!("/v1/admin/matches/{pruned}/abort"), Value::Null).await;
    stack.execute("DELETE FROM match_jobs").await;
    assert_eq!(stack.json(&["audit", "prune", "--before", "2999-01-01", "--yes"]).1["matches"], 1);
    node.admin("DELETE", &format!("/v1/admin/players/{}", erased.player_id), Value::Null).await;
    let age =
        "UPDATE notices SET happened_at = happened_at - 25 * 3600000 WHERE subject_id = $1::uuid";
    sqlx::query(age).bind(&old).execute(&mut stack.sql().await).await.unwrap();
    stack.execute("UPDATE notices SET run_at = now()").await;
    let are_left = async || (stack.count(WAITING).await == 2).then_some(());
    eventually("only the sound ones are left", are_left).await;

    studio.answer(204, "");
    stack.execute("UPDATE notices SET run_at = now()").await;

    let started = format!("match_started_{kept}");
    let expected = [started.clone(), format!("seat_awaited_{kept}_0_0")];
    assert_eq!(all_ids(&stack, &studio).await, expected.into());
    assert_eq!(notice(&studio, &started).await.1.player_ids, [stays.player_id]);
    assert!(node.log().contains("gave up notices"), "{}", node.log());
}

#[tokio::test]
async fn a_report_does_not_wait_behind_a_backlog_of_notices() {
    let studio = listening();
    let stack = stack_for(&studio, &["match.ended", "seat.awaited"]);
    let node = stack.node();
    let (id, players) = node.unhurried_duel().await;
    let backlog = "INSERT INTO notices (subject_id, type, seat, wait)
                   SELECT id, 'seat.awaited', 0, generate_series(1, 50000) FROM matches";
    stack.execute(backlog).await;
    eventually("the backlog is being sent", async || studio.requests().pop()).await;

    node.concede(&id, &players[0]).await;

    let is_done = async || {
        let left = "SELECT count(*) FROM matches m
                    WHERE ended_at IS NULL OR EXISTS (SELECT FROM match_jobs WHERE match_id = m.id)";
        (stack.count(left).await == 0).then_some(())
    };
    eventually("the report is delivered", is_done).await;
    assert!(stack.count(WAITING).await > 0);
    let report = format!("match_ended_{id}");
    assert!(studio.requests().iter().any(|request| request.headers["webhook-id"] == report));
}

#[tokio::test]
async fn a_node_refuses_an_unknown_type_and_a_notice_before_the_upgrade() {
    let (studio, stack) = (Studio::down(), Stack::start());
    restore_first_release(stack.postgres.url()).await;
    let hook = ["--webhook-url", &studio.url, "--webhook-secrets", SIGNING_SECRET];
    let serve = |types: &str| {
        let mut command = stack.command(&["serve", "--json", "--listen", "127.0.0.1:0"]);
        command.args(hook).env("CAROM_WEBHOOK_TYPES", types);
        command
    };
    for (types, words) in [
        ("match.ended,seat.late", "\"seat.late\", but the types are match.ended, match.started"),
        ("match.ended,seat.awaited", "\"seat.awaited\" in webhook_types needs engine version 2"),
        ("match.started", "`carom upgrade`"),
    ] {
        let output = serve(types).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && said.contains(words), "{said}");
    }

    assert_eq!(stack.json(&["upgrade"]).0, 0);
    stack.node_from(serve("match.started")).unhurried_duel().await;
    assert_eq!(stack.count(WAITING).await, 1);
}
