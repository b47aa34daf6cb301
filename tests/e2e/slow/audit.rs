//! `carom audit`, on slow matches that were played through a node.

use carom_protocol::*;
use serde_json::Value;

use crate::harness::*;

const TWO_DAYS_MS: u32 = 2 * 86_400_000;

fn told(stack: &Stack, args: &[&str]) -> String {
    let output = stack.command(&[&["audit"], args].concat()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn date(ms: i64) -> String {
    let time = std::time::UNIX_EPOCH + std::time::Duration::from_millis(ms.unsigned_abs());
    humantime::format_rfc3339_seconds(time).to_string()
}

#[tokio::test]
async fn a_support_agent_finds_reads_and_hands_over_a_match_that_had_an_outage() {
    let stack = Stack::start();
    let node = stack.node();
    let players = [node.player().await, node.player().await];
    let id = node.slow_duel(players.each_ref(), TWO_DAYS_MS).await;
    drop(node);
    stack.execute("UPDATE nodes SET lease_until = lease_until - interval '10 minutes'").await;
    let node = stack.node();
    node.end_turn(&id, players.each_ref(), 1).await;
    stack.await_parked(1).await;
    let deadline = node.open_matches(&players[0]).await[0].deadline;

    let waits = format!("waits for seats 0 and 1 until {}", date(deadline));
    let listed = told(&stack, &["list", "--player", &players[0].player_id, "--outcome", "live"]);
    assert!(listed.contains("unfinished") && listed.contains(&waits), "{listed}");
    let story: MatchStory = serde_json::from_value(stack.json(&["audit", "show", &id]).1).unwrap();
    assert_eq!((story.steps[0].next_deadline, story.info.unwrap().deadline), (deadline, deadline));
    let StoryExtension { from, until, .. } = story.extensions[0];
    let away = format!("the server was away from {} to {}", date(from), date(until));
    let shown = told(&stack, &["show", &id]);
    for words in ["Pace: slow", "Clock: 2 days a turn", &away, &waits] {
        assert!(shown.contains(words), "{words}: {shown}");
    }
    let second_turn = told(&stack, &["show", &id, "--turn", "2"]);
    assert!(second_turn.contains(&waits) && !second_turn.contains(&away), "{second_turn}");
    let (code, verdict) = stack.json(&["audit", "verify", &id]);
    assert_eq!((code, &verdict["unsigned"]), (0, &1.into()));

    node.admin("POST", &format!("/v1/admin/matches/{id}/abort"), Value::Null).await;
    told(&stack, &["export", &id, "--out", "slow.carom"]);
    told(&stack, &["verify", "--file", "slow.carom"]);
    told(&stack, &["diff", &id, "slow.carom"]);
    assert!(told(&stack, &["show", "--file", "slow.carom"]).contains(&away));
}

#[tokio::test]
async fn a_prune_leaves_a_parked_match_and_takes_all_rows_of_a_finished_one() {
    let stack = Stack::start();
    let node = stack.node();
    let players = [node.player().await, node.player().await];
    let players = players.each_ref();
    let (parked, ended) = (node.slow_duel(players, 0).await, node.slow_duel(players, 0).await);
    node.admin("POST", &format!("/v1/admin/matches/{ended}/abort"), Value::Null).await;
    stack.await_parked(1).await;
    stack.execute("DELETE FROM match_jobs").await;
    assert_eq!(stack.count("SELECT count(*) FROM slow_seats").await, 4);

    let (_, pruned) = stack.json(&["audit", "prune", "--before", "2999-01-01", "--yes"]);

    assert_eq!(pruned["matches"], 1);
    let left = sqlx::query_scalar(
        "SELECT id::text FROM (
             SELECT id FROM matches UNION SELECT match_id FROM match_log
             UNION SELECT match_id FROM slow_matches UNION SELECT match_id FROM slow_seats) r",
    );
    let left: Vec<String> = left.fetch_all(&mut stack.sql().await).await.unwrap();
    assert_eq!(left, [parked.as_str()]);
    node.end_turn(&parked, players, 1).await;
}
