//! A designer's loop, from a new folder to a match on the server.

mod balance;
mod budgets;
mod games;
mod languages;
mod live_text;
mod publishing;
mod traces;
mod tutorial;
mod versions;
mod warnings;

use std::{fs, path::Path};

use serde_json::Value;

use crate::harness::carom;

/// Runs `carom ruleset ARGS --json` in a folder, and gives its exit code and its object.
fn ruleset(dir: &Path, args: &[&str]) -> (i32, Value) {
    let output = carom().arg("ruleset").args(args).arg("--json").current_dir(dir).output().unwrap();
    let object = serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{args:?}: {}", String::from_utf8_lossy(&output.stderr)));
    (output.status.code().unwrap(), object)
}

fn edit(path: &Path, old: &str, new: &str) {
    let text = fs::read_to_string(path).unwrap();
    assert!(text.contains(old), "{path:?} has no {old:?}");
    fs::write(path, text.replacen(old, new, 1)).unwrap();
}

/// The hash that new matches of a game use.
async fn current_hash(url: &str, game: &str) -> Value {
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let response = client.get(format!("{url}/v1/rulesets")).send().await.unwrap();
    let list: Value = response.error_for_status().unwrap().json().await.unwrap();
    let found = list["rulesets"].as_array().unwrap().iter().find(|it| it["name"] == game);
    found.map(|it| it["hash"].clone()).unwrap_or_default()
}
