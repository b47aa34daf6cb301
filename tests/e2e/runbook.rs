//! What docs/production.md tells an operator to set and to do.

use std::{collections::BTreeMap, env, path::Path, process::Command};

use carom_protocol::EndTurn;
use carom_server::Settings;
use serde_json::json;

use crate::harness::*;

const PAGE: &str = include_str!("../../docs/production.md");

/// Each setting of `carom serve`, with the default that its help gives, if any.
pub fn serve_flags() -> BTreeMap<String, String> {
    let help = carom().args(["serve", "--help"]).output().unwrap().stdout;
    let help = String::from_utf8(help).unwrap();
    let flag = |text: &str| {
        let words: Vec<&str> = text.split_whitespace().collect();
        let (name, text) = (words[0], words.join(" "));
        let variable = text.split_once("[env: ")?.1.split(['=', ']']).next()?;
        let usual = format!("CAROM_{}", name.to_uppercase().replace('-', "_"));
        assert!(variable == usual || variable == "DATABASE_URL", "{variable}");
        let default = text.split_once("[default: ").and_then(|(_, rest)| rest.split(']').next());
        Some((format!("--{name}"), default.unwrap_or_default().to_owned()))
    };
    help.split("\n      --").skip(1).filter_map(flag).collect()
}

#[test]
fn the_table_of_settings_is_that_of_the_program() {
    let mut table = BTreeMap::new();
    for row in PAGE.lines().filter(|line| line.starts_with("| `--")) {
        let cells: Vec<&str> = row.split('|').map(str::trim).collect();
        for flag in cells[1].split(", ") {
            table.insert(flag.trim_matches('`').to_owned(), cells[2].replace("required", ""));
        }
    }
    assert_eq!(table, serve_flags());

    let real = Settings::default();
    assert_eq!(table["--listen"], real.listen.to_string());
    for (flag, default) in [
        ("--pool-size", real.pool_size),
        ("--unattended-matches-per-address", real.unattended_matches_per_address),
        ("--max-matches", real.max_matches),
        ("--requests-per-address", real.requests_per_address),
        ("--sign-ins-per-address", real.sign_ins_per_address),
        ("--max-anonymous-sockets", real.max_anonymous_sockets),
        ("--http-keep-alive-s", real.http_keep_alive_s),
        ("--commit-interval-ms", real.commit_interval_ms),
        ("--token-lifetime-s", real.token_lifetime_s),
    ] {
        assert_eq!(table[flag], default.to_string(), "{flag}");
    }
}

#[tokio::test]
async fn the_pages_commands_run_and_a_live_match_goes_on_from_a_restored_backup() {
    let stack = Stack::start();
    let node = stack.node();
    let (id, players) = node.unhurried_duel().await;
    let (mut north, _) = Socket::join(&node.url, &id, &players[0]).await;
    north.act(1, EndTurn {});
    receive!(north, Planned);
    let mut sql = stack.sql().await;
    sqlx::raw_sql("CREATE DATABASE restored").execute(&mut sql).await.unwrap();
    let restored = format!("{}/restored", stack.postgres.url().rsplit_once('/').unwrap().0);

    let blocks = PAGE.split("```sh\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    // Only the programs of the server's own release are sure to dump it.
    let postgres = stack.postgres_programs().await.display().to_string();
    let ours = Path::new(env!("CARGO_BIN_EXE_carom")).parent().unwrap().display();
    let mut shell = Command::new("sh");
    shell.args(["-ec", &blocks.collect::<String>()]).current_dir(stack.dir.path());
    shell.env("PATH", format!("{ours}:{postgres}:{}", env::var("PATH").unwrap()));
    shell.envs([("DATABASE_URL", stack.postgres.url()), ("CAROM_SECRET", SECRET)]);
    let output = shell.env("RESTORED_URL", &restored).output().unwrap();
    assert!(output.status.success(), "{output:?}");

    drop(node);
    let node = stack.node_with("127.0.0.1:0", &["--database-url", &restored]);
    let (mut south, _) = Socket::join(&node.url, &id, &players[1]).await;
    south.act(1, EndTurn {});
    assert_eq!(receive!(south, Update).result.unwrap().revision, 1);
}

#[tokio::test]
async fn after_a_new_secret_players_sign_in_again_and_matches_go_on_and_verify() {
    let stack = Stack::start();
    let node = stack.node_with("127.0.0.1:0", &["--log-format", "json"]);
    let (ended, players) = node.duel().await;
    node.concede(&ended, &players[0]).await;
    let (live, [before, _]) = node.unhurried_duel().await;
    let log = node.log();
    let line = log.lines().find(|line| line.contains("listening")).unwrap();
    let line: serde_json::Value = serde_json::from_str(line).unwrap();
    drop(node);

    let secret = ["--secret", "another secret of more than thirty-two characters"];
    let retired = ["--retired-keys", line["public_key"].as_str().unwrap()];
    let node = stack.node_with("127.0.0.1:0", &[secret, retired].concat());
    assert_eq!(node.get("/v1/me", &before.token).await.0, 401);
    let path = format!("/v1/admin/players/{}/sessions", before.player_id);
    let after = serde_json::from_value(node.admin("POST", &path, json!({})).await).unwrap();
    node.concede(&live, &after).await;

    let verify = |flags: &[&str]| stack.json(&[&["audit", "verify", "--all"], flags].concat()).1;
    assert_eq!(verify(&secret)["failed"][0]["match_id"], ended);
    assert_eq!(verify(&[secret, retired].concat())["verified"], 2);
}
