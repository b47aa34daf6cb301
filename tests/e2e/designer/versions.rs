//! `--engine-version`, and what `check` says of a ruleset's version.

use std::{fs, path::Path};

use serde_json::json;

use super::ruleset;

const GAME: &str = include_str!("../../../backend/compiler/tests/corrections/ruleset.toml");
const CASE: &str = "[cases.fuse]
    seat_0.hand = ['fuse', 'fuse']
    do = [{ play = 'fuse' }, { play = 'fuse' }, 'end_turn']
    expect = 'opponent.hero.wounds == 10'";

fn write_game(dir: &Path) {
    fs::create_dir(dir.join("tests")).unwrap();
    fs::write(dir.join("ruleset.toml"), GAME).unwrap();
    fs::write(dir.join("tests/cases.toml"), CASE).unwrap();
}

#[test]
fn cases_and_simulations_play_by_the_newest_version_unless_asked() {
    let dir = tempfile::tempdir().unwrap();
    write_game(dir.path());
    let run = |args: &[&str], flags: &[&str]| ruleset(dir.path(), &[args, flags].concat());
    let (test, simulate) = (["test", "."], ["simulate", ".", "--matches", "8"]);
    let (first, second) = (["--engine-version", "1"], ["--engine-version", "2"]);

    assert_eq!([run(&test, &[]).0, run(&test, &second).0, run(&test, &first).0], [0, 0, 1]);
    assert_eq!(run(&simulate, &[]), run(&simulate, &second));
    assert_ne!(run(&simulate, &[]).1["digest"], run(&simulate, &first).1["digest"]);
}

#[test]
fn a_version_that_cannot_play_the_ruleset_is_refused_with_the_cause() {
    let dir = tempfile::tempdir().unwrap();
    write_game(dir.path());
    let needs = || ruleset(dir.path(), &["check", "."]).1["needs_engine_version"].clone();
    assert_eq!(needs(), json!(1));
    fs::write(dir.path().join("boss.toml"), "cards.boss = { kind = 'hero', bots_only = true }")
        .unwrap();
    assert_eq!(needs(), json!(2));

    for command in ["test", "simulate"] {
        for (version, cause) in [("1", "needs version 2"), ("0", "from 1 to"), ("99", "from 1 to")]
        {
            let (code, said) = ruleset(dir.path(), &[command, ".", "--engine-version", version]);
            assert!(code == 2 && said["error"].as_str().unwrap().contains(cause), "{said}");
        }
    }
}
