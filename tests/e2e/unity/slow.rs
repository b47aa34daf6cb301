//! The Unity package and its samples at the slow pace.

use super::publish;
use crate::harness::{
    Stack, eventually,
    script::{Running, script},
};

#[test]
fn every_way_into_a_slow_match_works() {
    let stack = Stack::with_settings("[queues.letters]\nruleset = \"classic\"\npace = \"slow\"");
    let node = stack.node();
    publish(&stack, &node.url, "tests/e2e/unity/rally");
    Running::start(&mut script("check", &["Slow", &node.url])).finish();
}

#[tokio::test]
async fn the_sample_is_killed_and_goes_on_with_its_parked_match() {
    let stack = Stack::start();
    // The stored token has expired by the time that the match has parked.
    let node = stack.node_with("127.0.0.1:0", &["--token-lifetime-s", "2"]);
    let prefs = stack.dir.path().join("prefs").display().to_string();
    for scenario in ["", "tutorial"] {
        let sample = |check| script("check", &[check, &node.url, scenario, &prefs]);
        drop(Running::until_holding(sample("SampleChecks.TheDuelIsLeft")));
        let parked = "SELECT count(*) FROM matches
                      WHERE ended_at IS NULL AND owner = '00000000-0000-0000-0000-000000000000'";
        eventually("the match parks", async || (stack.count(parked).await == 1).then_some(()))
            .await;

        Running::start(&mut sample("SampleChecks.TheDuelGoesOn")).finish();
    }
    assert_eq!(stack.count("SELECT count(*) FROM matches").await, 2);
}

#[tokio::test]
async fn the_sample_says_that_a_database_is_not_upgraded() {
    let stack = Stack::start();
    let node = stack.node();
    stack.execute("UPDATE database_version SET engine_version = 1").await;
    let arguments = ["SampleChecks.TheDuelShowsWhy", &node.url, "carom upgrade"];
    Running::start(&mut script("check", &arguments)).finish();
}
