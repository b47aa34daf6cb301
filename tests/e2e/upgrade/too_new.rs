//! A live match that is too new for a node waits for a node that knows it.

use carom_hosting::limits::MAX_STRIKES;
use carom_protocol::{ByeReason, EndTurn};
use nix::sys::signal::Signal;
use serde_json::json;

use crate::harness::*;

/// A match is played, and then `make_too_new` makes it look like the work of a later release.
/// `make_known` undoes that, so that the next node stands for one of that release.
async fn assert_left_alone(make_too_new: &str, make_known: &str) {
    let stack = Stack::start();
    let mut maker = stack.node();
    let (match_id, players) = maker.unhurried_duel().await;
    let (mut socket, _) = Socket::join(&maker.url, &match_id, &players[0]).await;
    socket.act(1, EndTurn {});
    socket.acked().await;
    maker.signal(Signal::SIGTERM);
    assert!(maker.child.wait().unwrap().success());
    stack.execute(make_too_new).await;
    let entries = stack.count("SELECT count(*) FROM match_log").await;

    let older = stack.node();
    for _ in 0..4 * MAX_STRIKES {
        let mut socket = Socket::hello(&older.url, &match_id, &players[0].token).await;
        let bye = socket.verdict().await.unwrap_err();
        assert_eq!(bye.reason(), ByeReason::Reconnect, "{bye:?}");
        assert!(bye.message.contains("needs a later release"), "{bye:?}");
    }
    let vacant = "SELECT count(*) FROM matches WHERE owner IS NULL AND ended_at IS NULL";
    eventually("the match has no owner", async || (stack.count(vacant).await == 1).then_some(()))
        .await;
    assert_eq!(older.metric("carom_strikes_total").await, 0.0);
    assert_eq!(stack.count("SELECT count(*) FROM match_log").await, entries);

    stack.execute(make_known).await;
    stack.node().concede(&match_id, &players[1]).await;
    assert_eq!(stack.count("SELECT count(*) FROM matches WHERE winner = 0").await, 1);
    let (code, audit) = stack.json(&["audit", "verify", "--all"]);
    assert_eq!((code, &audit["verified"]), (0, &json!(1)), "{audit}");
}

#[tokio::test]
async fn a_match_whose_ruleset_is_too_new_is_left_alone() {
    // The two bytes set the ruleset's first field, its version, to 41.
    assert_left_alone(
        r"UPDATE rulesets SET compiled = compiled || '\x0829' WHERE hash IN (SELECT ruleset_hash FROM matches)",
        "UPDATE rulesets SET compiled = substr(compiled, 1, length(compiled) - 2)
         WHERE hash IN (SELECT ruleset_hash FROM matches)",
    )
    .await;
}

#[tokio::test]
async fn a_match_whose_engine_version_is_too_new_is_left_alone() {
    assert_left_alone(
        "UPDATE matches SET engine_version = engine_version + 1",
        "UPDATE matches SET engine_version = engine_version - 1",
    )
    .await;
}
