//! How `carom serve` takes its settings, and what it says when it cannot start.

use std::{fs, net::TcpListener, process::Command};

use serde_json::Value;

use crate::harness::*;

#[track_caller]
pub fn assert_refuses(command: &mut Command, names: &[&str]) -> String {
    let output = command.output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2), "{said}");
    assert!(names.iter().all(|name| said.contains(name)), "{said}");
    said
}

fn serve(database_url: &str, listen: &str) -> Command {
    let mut command = carom();
    command.args(["serve", "--listen", listen]);
    command.envs([
        ("DATABASE_URL", database_url),
        ("CAROM_SECRET", SECRET),
        ("CAROM_ADMIN_TOKEN", ADMIN_TOKEN),
    ]);
    command
}

#[test]
fn missing_settings_are_all_named() {
    assert_refuses(carom().arg("serve"), &["DATABASE_URL", "CAROM_SECRET", "CAROM_ADMIN_TOKEN"]);
    assert_refuses(
        serve("postgres://x", "127.0.0.1:0").env("CAROM_SECRET", "short"),
        &["32 or more"],
    );
    assert_refuses(&mut serve("mysql://x", "127.0.0.1:0"), &["DATABASE_URL", "postgres://"]);
}

#[test]
fn an_unreachable_database_is_named_without_its_password() {
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let url = format!("postgres://carom:hunter2@{closed}/carom");

    let said =
        assert_refuses(&mut serve(&url, "127.0.0.1:0"), &["cannot reach the database", &closed]);
    assert!(!said.contains("hunter2"));
}

#[test]
fn a_port_in_use_is_named() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    assert_refuses(&mut serve("postgres://x", &address), &[&address, "in use"]);
}

#[test]
fn flags_win_over_variables_and_those_over_the_file() {
    let dir = tempfile::tempdir().unwrap();
    let serve = || {
        let mut command = carom();
        command.arg("serve").current_dir(dir.path());
        command
    };
    fs::write(dir.path().join("carom.toml"), "commit_interval_ms = 1001\n").unwrap();
    assert_refuses(&mut serve(), &["is 1001"]);
    assert_refuses(serve().env("CAROM_COMMIT_INTERVAL_MS", "1002"), &["is 1002"]);
    assert_refuses(
        serve().env("CAROM_COMMIT_INTERVAL_MS", "1002").args(["--commit-interval-ms", "1003"]),
        &["is 1003"],
    );

    fs::write(dir.path().join("carom.toml"), "\nsekret = \"hunter2\"\n").unwrap();
    assert!(!assert_refuses(&mut serve(), &["carom.toml", "line 2", "sekret"]).contains("hunter2"));
}

#[tokio::test]
async fn a_node_is_healthy_and_its_json_log_carries_the_match_id() {
    let stack = Stack::start();
    let node = stack.node_with("127.0.0.1:0", &["--log-format", "json"]);
    let (id, _) = node.duel().await;

    assert_eq!(node.get("/healthz", "").await.0, 200);
    eventually("it is ready", async || (node.get("/readyz", "").await.0 == 200).then_some(()))
        .await;
    let lines: Vec<Value> =
        node.log().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines.iter().any(|line| line["match_id"] == id), "{lines:?}");
}
