//! The shipped games, with no server and through one.

use std::path::Path;

use serde_json::json;

use super::{edit, ruleset};
use crate::harness::*;

const GAMES: [&str; 3] = ["classic", "duel", "lanes"];

#[test]
fn a_simulation_follows_from_its_seed_and_not_from_its_threads() {
    for game in GAMES {
        let simulate = |seed, threads| {
            let args = ["simulate", game, "--matches", "36", "--seed", seed, "--threads", threads];
            let (code, report) = ruleset(Path::new("."), &args);
            assert_eq!((code, &report["matches"], &report["failed"]), (0, &json!(36), &json!(0)));
            report
        };
        let alone = simulate("7", "1");

        assert_eq!(simulate("7", "5"), alone, "{game}");
        assert_ne!(simulate("8", "1")["digest"], alone["digest"], "{game}");
    }
}

#[test]
fn a_copy_of_a_shipped_game_has_its_hash_and_passes_its_cases() {
    let dir = tempfile::tempdir().unwrap();
    for (game, _) in carom_compiler::shipped() {
        let copy = format!("my-{game}");
        assert_eq!(ruleset(dir.path(), &["new", &copy, "--from", game]).0, 0);
        let (code, tested) = ruleset(dir.path(), &["test", &copy]);

        assert_eq!((code, &tested["cards_without_a_case"]), (0, &json!([])), "{tested}");
        assert_eq!(tested["hash"], ruleset(dir.path(), &["check", game]).1["hash"]);
    }
}

#[test]
fn bots_play_each_game_through_the_server_and_duel_with_plays_that_run_at_once() {
    let stack = Stack::start();
    let node = stack.node();
    assert_eq!(stack.json(&["ruleset", "new", "brawl", "--from", "duel"]).0, 0);
    let file = stack.dir.path().join("brawl/ruleset.toml");
    edit(&file, "name = \"duel\"", "name = \"brawl\"");
    edit(&file, "resolve = \"at_end\"", "resolve = \"when_due\"");
    assert_eq!(stack.json(&["ruleset", "publish", "brawl", "--url", &node.url]).0, 0);

    for game in GAMES.into_iter().chain(["brawl"]) {
        let load = ["--matches", "10", "--forget-every", "4", "--ruleset", game];
        let (code, said) = stack.json(&[&["bots", "--url", &node.url], &load[..]].concat());
        println!("{game}: {said}");
        let figures = (code, &said["finished"], &said["view_mismatches"]);
        assert_eq!(figures, (0, &json!(10), &json!(0)), "{game}: {said}");
    }
    let (code, audit) = stack.json(&["audit", "verify", "--all"]);
    assert_eq!((code, &audit["verified"]), (0, &json!(40)), "{audit}");
}

#[test]
fn a_case_that_fails_is_counted_and_named_with_its_line() {
    let dir = tempfile::tempdir().unwrap();
    assert_eq!(ruleset(dir.path(), &["new", "mine"]).0, 0);
    edit(&dir.path().join("mine/ruleset.toml"), "damage = 2", "damage = 3");
    let (code, tested) = ruleset(dir.path(), &["test", "mine"]);

    assert_eq!((code, &tested["passed"], &tested["failed"]), (1, &json!(2), &json!(1)), "{tested}");
    assert_eq!(tested["failures"][0]["case"], "arrow_wounds_a_knight");
    assert_eq!(tested["failures"][0]["errors"][0]["line"], 7);
}
