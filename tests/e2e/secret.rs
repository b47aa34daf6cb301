//! A node whose secret is not that of the others does not start, whatever the evidence is.

use carom_log::Signer;
use nix::sys::signal::Signal;
use sqlx::AssertSqlSafe;

use crate::{harness::*, startup::assert_refuses};

const TYPO: &str = "a secret of more than thirty-two charactres";
const NEXT: &str = "the next secret, of more than thirty-two characters";

fn key_of(secret: &str) -> String {
    Signer::from_secret(secret).public_key().to_string()
}

#[track_caller]
fn assert_does_not_start(stack: &Stack, flags: &[&str], says: &[&str]) {
    let mut serve = stack.command(&["serve", "--listen", "127.0.0.1:0"]);
    assert!(!assert_refuses(serve.args(flags), says).contains("thirty-two"));
}

/// Leaves the database as nodes of 0.1.0 do, which record no key.
async fn forget_the_key(stack: &Stack) {
    let forget = sqlx::query("UPDATE current_key SET public_key = NULL");
    forget.execute(&mut stack.sql().await).await.unwrap();
}

fn stop(mut node: Node) {
    node.signal(Signal::SIGTERM);
    assert!(node.child.wait().unwrap().success());
}

#[tokio::test]
async fn a_mistyped_secret_is_found_by_a_running_node_or_by_the_recorded_key() {
    let stack = Stack::start();
    let right = stack.node();
    assert_does_not_start(&stack, &["--secret", TYPO], &["CAROM_SECRET", &right.url]);
    assert_eq!(stack.count("SELECT count(*) FROM nodes").await, 1);

    stop(right);
    assert_does_not_start(&stack, &["--secret", TYPO], &[&key_of(TYPO), &key_of(SECRET)]);
    stack.node();
}

#[tokio::test]
async fn with_no_recorded_key_it_is_found_by_a_running_node_or_by_a_signed_log() {
    let stack = Stack::start();
    let right = stack.node();
    forget_the_key(&stack).await;
    assert_does_not_start(&stack, &["--secret", TYPO], &[&right.url]);

    let (match_id, players) = right.duel().await;
    right.concede(&match_id, &players[0]).await;
    right.unhurried_duel().await;
    stop(right);
    assert_does_not_start(&stack, &["--secret", TYPO], &[&match_id, &key_of(SECRET)[..16]]);

    stop(stack.node());
    forget_the_key(&stack).await;
    stack.node_with("127.0.0.1:0", &["--secret", NEXT, "--retired-keys", &key_of(SECRET)]);
}

#[tokio::test]
async fn a_rotation_waits_for_every_old_node_and_then_keeps_the_old_secret_out() {
    let stack = Stack::start();
    let (mut old, old_key) = (stack.node(), key_of(SECRET));
    let rotated = ["--secret", NEXT, "--retired-keys", &old_key];
    assert_does_not_start(&stack, &rotated, &[&old.url, "stop every node"]);

    old.signal(Signal::SIGSTOP);
    let new = stack.node_with("127.0.0.1:0", &rotated);
    old.signal(Signal::SIGCONT);
    let exit = eventually("the thawed node stops", async || old.child.try_wait().unwrap()).await;
    assert!(!exit.success() && old.log().contains(&key_of(NEXT)), "{exit}");

    stop(new);
    assert_does_not_start(&stack, &[], &[&key_of(NEXT)]);
    assert_does_not_start(
        &stack,
        &["--secret", TYPO, "--retired-keys", &old_key],
        &[&key_of(NEXT)],
    );
    stack.node_with("127.0.0.1:0", &["--secret", NEXT]);
}

#[tokio::test]
async fn the_runbooks_statement_lets_a_new_secret_in_when_the_old_key_is_lost() {
    let stack = Stack::start();
    stop(stack.node());
    let page = include_str!("../../docs/production.md");
    let statement = page.split('`').find(|code| code.starts_with("UPDATE current_key")).unwrap();

    let statement = AssertSqlSafe(statement.replace("KEY", &key_of(NEXT)));
    sqlx::raw_sql(statement).execute(&mut stack.sql().await).await.unwrap();
    stack.node_with("127.0.0.1:0", &["--secret", NEXT]);
}

#[tokio::test]
#[ignore = "it needs the last release's binary; ops/test --long runs it"]
async fn a_node_of_the_last_release_tells_a_mistyped_secret_and_is_found_at_its_address() {
    let stack = Stack::start();
    let start_old = |flags: &[&str]| stack.node_of(&last_release(), "127.0.0.1:0", flags);
    let old = start_old(&[]);
    assert_does_not_start(&stack, &["--secret", TYPO], &[&old.url]);
    let (match_id, players) = old.duel().await;
    old.concede(&match_id, &players[0]).await;
    stop(old);
    assert_does_not_start(&stack, &["--secret", TYPO], &[&match_id]);

    let right = start_old(&[]);
    let (_astray, new) = (start_old(&["--advertise", &right.url]), stack.node());
    let unreachable =
        async || Some(new.metric("carom_unreachable_nodes").await).filter(|&n| n > 0.0);
    assert_eq!(eventually("the new node has checked twice", unreachable).await, 1.0);
}
