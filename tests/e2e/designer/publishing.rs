//! Publishing, while matches go on.

use serde_json::json;

use super::{current_hash, edit};
use crate::harness::*;

#[tokio::test]
async fn a_rebalanced_card_reaches_new_matches_on_every_node_and_no_older_match() {
    let stack = Stack::start();
    let (near, far) = (stack.node(), stack.node());
    let shipped = current_hash(&far.url, "duel").await;
    let (stored, players) = near.unhurried_duel().await;
    near.concede(&stored, &players[0]).await;
    let (live, players) = near.unhurried_duel().await;

    stack.json(&["ruleset", "new", "mine", "--from", "duel"]);
    edit(&stack.dir.path().join("mine/cards.csv"), "warden,,,20", "warden,,,77");
    let (code, published) = stack.json(&["ruleset", "publish", "mine", "--url", &near.url]);
    assert!(code == 0 && published["hash"] != shipped, "{published}");

    assert_eq!(current_hash(&far.url, "duel").await, published["hash"]);
    let (later, newcomers) = far.unhurried_duel().await;
    for (match_id, player, health) in [(&live, &players[0], 20), (&later, &newcomers[0], 77)] {
        let (_, snapshot) = Socket::join(&far.url, match_id, player).await;
        assert_eq!(snapshot.view.unwrap().entities[0].stats[0], health);
        far.concede(match_id, player).await;
    }
    let (code, audit) = stack.json(&["audit", "verify", "--all"]);
    assert_eq!((code, &audit["verified"]), (0, &json!(3)), "{audit}");

    // A node that starts offers the shipped games, and must not undo this.
    assert_eq!(current_hash(&stack.node().url, "duel").await, published["hash"]);
}

#[tokio::test]
async fn a_ruleset_with_errors_or_a_wrong_token_publishes_nothing() {
    let stack = Stack::start();
    let node = stack.node();
    stack.json(&["ruleset", "new", "mine"]);
    let publish = ["ruleset", "publish", "mine", "--url", &node.url];

    let refused = stack.command(&publish).env("CAROM_ADMIN_TOKEN", "wrong").output().unwrap();
    assert_eq!(refused.status.code(), Some(2));
    std::fs::write(stack.dir.path().join("mine/unnamed.csv"), "").unwrap();
    assert_eq!(stack.json(&[&publish[..], &["--deny-warnings"]].concat()).0, 1);
    edit(&stack.dir.path().join("mine/ruleset.toml"), "attack = 2", "atack = 2");
    let (code, said) = stack.json(&publish);
    assert_eq!((code, &said["errors"][0]["near"]), (1, &json!("attack")), "{said}");
    assert_eq!(current_hash(&node.url, "mine").await, json!(null));
}
