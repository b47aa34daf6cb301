//! What a release stored must open, resume and replay in every later one. Each folder of
//! `tests/frozen` was written by one release; its README says how to add the next.

mod conversation;
mod freeze;
mod stored_formats;

use std::{
    fs,
    path::{Path, PathBuf},
};

use carom_protocol::Session;
use serde_json::json;
use sqlx::AssertSqlSafe;

use self::conversation::Conversation;
use crate::harness::*;

const GAMES: [&str; 3] = ["classic", "duel", "lanes"];

fn shelf() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen")
}

/// The folder of each release.
fn releases() -> Vec<PathBuf> {
    let entries = fs::read_dir(shelf()).unwrap().map(|entry| entry.unwrap().path());
    let sets: Vec<PathBuf> = entries.filter(|path| path.is_dir()).collect();
    assert!(!sets.is_empty());
    sets
}

#[tokio::test]
async fn all_that_earlier_releases_stored_opens_resumes_and_replays() {
    for set in releases() {
        check(&set).await;
    }
}

#[tokio::test]
async fn so_does_what_this_release_stores() {
    let scratch = tempfile::tempdir().unwrap();
    let set = std::env::var("CAROM_FREEZE")
        .map_or_else(|_| scratch.path().join("set"), |version| shelf().join(version));
    freeze::write(&set).await;
    check(&set).await;
}

/// The guests who hold a game's live match.
async fn guests(node: &Node, game: &str) -> [Session; 2] {
    let guest = async |seat: usize| {
        let secret = format!("the device secret of seat {seat} in {game}");
        node.client().sign_in_as_guest(&secret, "Guest").await.unwrap().session()
    };
    [guest(0).await, guest(1).await]
}

async fn check(set: &Path) {
    let stack = Stack::start();
    let dump = fs::read_to_string(set.join("database.sql")).unwrap();
    sqlx::raw_sql(AssertSqlSafe(dump)).execute(&mut stack.sql().await).await.unwrap();
    let node = stack.node();
    let verified = |args: &[&str]| {
        let (code, report) = stack.json(&[&["audit", "verify"], args].concat());
        assert_eq!(code, 0, "{set:?}, {args:?}: {report}");
        report["verified"].clone()
    };

    for game in GAMES {
        let path = |name: &str| set.join(game).join(name).display().to_string();
        let (code, report) = stack.json(&["ruleset", "test", &path("ruleset")]);
        assert_eq!(code, 0, "{set:?}, {game}: {report}");
        assert_eq!(verified(&["--file", &path("finished.carom")]), 1);
        let (_, report) = stack.json(&["audit", "verify", "--file", &path("live.carom")]);
        let reason = report["failed"][0]["reason"].as_str().unwrap();
        assert!(reason.starts_with("the file replays, but has no signed end"), "{reason}");

        let players = guests(&node, game).await;
        let (_, me) = node.get("/v1/me", &players[0].token).await;
        let match_id = me["match_id"].as_str().unwrap();
        let recorded = Conversation::parse(&fs::read_to_string(path("conversation.txt")).unwrap());
        recorded.repeat(&node, match_id, &players).await;
    }
    assert_eq!(verified(&["--all"]), json!(2 * GAMES.len()));
    assert_eq!(stack.count("SELECT count(*) FROM matches WHERE end_reason = 'rules'").await, 6);
}
