//! Telling the studio's backend of each match that ends.

use std::{
    collections::BTreeMap,
    time::{Duration, UNIX_EPOCH},
};

use carom_protocol::*;
use serde_json::Value;

use crate::harness::*;

const SECRETS: [&str; 2] =
    ["whsec_dGhlIG9sZCBzZWNyZXQgb2YgdGhlIHRlc3Rz", "whsec_dGhlIG5ldyBzZWNyZXQgb2YgdGhlIHRlc3Rz"];

fn stack_for(studio: &Studio) -> Stack {
    let hook = format!("webhook_url = '{}'\nwebhook_secrets = {SECRETS:?}", studio.url);
    Stack::with_settings(&format!("{hook}\n[queues.duel]\n{EAGER_PAIRING}"))
}

/// The reports that the studio has accepted, by match. All that came must be signed.
fn accepted(studio: &Studio) -> BTreeMap<String, MatchReport> {
    let mut reports = BTreeMap::new();
    for request in studio.requests() {
        for secret in SECRETS {
            let verifier = standardwebhooks::Webhook::new(secret).unwrap();
            verifier.verify(&request.body, &request.headers).unwrap();
        }
        let Webhook { r#type, timestamp, data } = Encoding::Json.decode(&request.body).unwrap();
        let MatchInfo { match_id, ended_at, .. } = data.clone().unwrap().info.unwrap();
        let ended = UNIX_EPOCH + Duration::from_millis(ended_at.unsigned_abs());
        assert_eq!(humantime::parse_rfc3339(&timestamp), Ok(ended));
        assert_eq!(r#type, "match.ended");
        assert_eq!(request.headers["webhook-id"], format!("match_ended_{match_id}"));
        reports.extend((request.status == 204).then(|| (match_id, data.unwrap())));
    }
    reports
}

#[tokio::test]
async fn a_receiver_that_was_down_gets_every_webhook_though_the_server_was_killed() {
    let mut studio = Studio::down();
    let stack = stack_for(&studio);
    let mut ended = Vec::new();
    let mut end_ten = async |node: &Node| {
        for _ in 0..10 {
            let (match_id, _) = node.duel().await;
            node.admin("POST", &format!("/v1/admin/matches/{match_id}/abort"), Value::Null).await;
            ended.push(match_id);
        }
    };
    let first = stack.node();
    end_ten(&first).await;
    eventually("a try has failed", async || first.log().contains("refused").then_some(())).await;
    end_ten(&first).await;
    drop(first);

    studio.answer(503, "");
    let second = stack.node();
    end_ten(&second).await;
    eventually("a try is turned down", async || studio.requests().pop()).await;
    drop(second);

    studio.answer(204, "");
    // Spares the test the waits, which a slow machine would have let grow long.
    let hurry = sqlx::query("UPDATE match_jobs SET run_at = least(run_at, now() + interval '5 s')");
    hurry.execute(&mut stack.sql().await).await.unwrap();
    let _third = stack.node();
    let is_done =
        async || (stack.count("SELECT count(*) FROM match_jobs").await == 0).then_some(());
    eventually("all are delivered", is_done).await;

    ended.sort();
    assert_eq!(accepted(&studio).into_keys().collect::<Vec<_>>(), ended);
}

#[tokio::test]
async fn once_no_node_has_a_url_a_webhook_that_was_tried_expires_and_frees_its_match() {
    let (studio, stack) = (Studio::down(), Stack::start());
    let flags = ["--webhook-url", &studio.url, "--webhook-secrets", SECRETS[0]];
    let sender = stack.node_with("127.0.0.1:0", &flags);
    let (old, recent) = (sender.duel().await.0, sender.duel().await.0);
    for match_id in [&old, &recent] {
        sender.admin("POST", &format!("/v1/admin/matches/{match_id}/abort"), Value::Null).await;
    }
    let tried = "SELECT count(*) FROM match_jobs WHERE attempts > 0";
    eventually("both are tried", async || (stack.count(tried).await == 2).then_some(())).await;
    drop(sender);

    let _node = stack.node();
    // Again and again, since a statement of the killed node may yet postpone it.
    let has_expired = async || {
        let age =
            "UPDATE match_jobs SET run_at = now() - interval '11 min' WHERE match_id = $1::uuid";
        let aged = sqlx::query(age).bind(&old).execute(&mut stack.sql().await).await;
        (aged.unwrap().rows_affected() == 0).then_some(())
    };
    eventually("the old one has expired", has_expired).await;

    let (_, pruned) = stack.json(&["audit", "prune", "--before", "2999-01-01", "--yes"]);
    assert_eq!((&pruned["matches"], &pruned["kept_for_jobs"]), (&1.into(), &1.into()));
}

#[tokio::test]
async fn a_report_has_the_outcome_ratings_counters_metadata_and_chain() {
    let mut studio = Studio::down();
    studio.answer(204, "");
    let stack = stack_for(&studio);
    let (near, _far) = (stack.node(), stack.node());
    let players = [near.player().await, near.player().await];
    let rated = near.pair("duel", [&players[0], &players[1]]).await;
    near.concede(&rated, &players[0]).await;
    let metadata =
        Some(Metadata { public_text: "Cup \0 final".into(), private_text: "round=7".into() });
    let new =
        NewMatch { ruleset: "duel".into(), metadata: metadata.clone(), ..NewMatch::default() };
    let (made, [quitter, _]) = near.match_of(new).await;
    near.concede(&made, &quitter).await;

    let reports =
        eventually("both have come", async || Some(accepted(&studio)).filter(|all| all.len() == 2))
            .await;

    let MatchReport { info, seats, chain, .. } = reports[&rated].clone();
    let info = info.unwrap();
    let winner = info.seats.iter().position(|seat| seat.player_id == players[1].player_id).unwrap();
    assert_eq!(
        info.outcome,
        Some(Outcome {
            winner: Some(winner as u32),
            reason: EndReason::Conceded.into(),
            placings: None
        })
    );
    assert_eq!(seats[winner].rating, Some(RatingChange { before: 1500, after: 1662 }));
    assert_eq!(seats[1 - winner].rating, Some(RatingChange { before: 1500, after: 1338 }));
    assert!(
        seats.iter().all(|seat| seat.counters.iter().any(|counter| counter.name == "hero_damage"))
    );
    let stored =
        sqlx::query_scalar("SELECT encode(chain, 'hex') FROM matches WHERE queue = 'duel'");
    assert_eq!(Some(chain), stored.fetch_optional(&mut stack.sql().await).await.unwrap());
    assert_eq!(reports[&made].info.as_ref().unwrap().metadata, metadata);
    assert!(reports[&made].seats.iter().all(|seat| seat.rating.is_none()));
}
