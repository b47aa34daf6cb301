//! The commands tell of warnings, and `--deny-warnings` makes them fail.

use std::fs;

use serde_json::Value;

use super::ruleset;

const GAME: &str = r#"name = "loops"
stats = ["health", "poison"]
life = "health"
deck.size = 1
end.turn_limit = 4
kinds = { hero.zone = "hero", unit.zone = "board" }
cards.chief = { kind = "hero", health = 20 }
cards.imp.kind = "unit"
cards.imp.health = 5
"#;
const LOOP: &str = r#"cards.imp.on.play = { damage = 1, to = "self" }
cards.imp.on.damage = [{ heal = 1, to = "self" }, { damage = 1, to = "self" }]
"#;
const IDLE: &str = r#"cards.imp.on.play.destroy = "opponent.hand""#;
const POISON: &str = r#"cards.chief2 = { kind = "hero", health = 9, on.turn_start = { damage = "poison", to = "self" } }"#;
const CASE: &str = r#"[cases.imp]
seat_0.hand = ["imp"]
do = { play = "imp" }
expect = "friends[imp]"
"#;

fn folder_with(more: &str) -> tempfile::TempDir {
    let dir = tempfile::tempdir().unwrap();
    fs::create_dir(dir.path().join("tests")).unwrap();
    fs::write(dir.path().join("ruleset.toml"), format!("{GAME}{more}")).unwrap();
    fs::write(dir.path().join("tests/imp.toml"), CASE).unwrap();
    dir
}

fn lines(said: &Value) -> Vec<u64> {
    said["warnings"].as_array().unwrap().iter().map(|it| it["line"].as_u64().unwrap()).collect()
}

#[test]
fn a_warning_from_compiling_or_from_play_fails_a_command_only_if_warnings_are_denied() {
    for (more, expected) in [("", &[][..]), (IDLE, &[10]), (LOOP, &[8])] {
        let dir = folder_with(more);
        for command in [&["check", "."][..], &["test", "."], &["simulate", ".", "--matches", "2"]] {
            let (code, said) = ruleset(dir.path(), command);
            assert_eq!((code, &lines(&said)[..]), (0, expected), "{command:?}: {said}");
            let (code, _) = ruleset(dir.path(), &[command, &["--deny-warnings"]].concat());
            assert_eq!(code, expected.len() as i32, "{command:?} of {more}");
        }
    }
}

#[test]
fn a_poison_is_warned_of_only_where_lookahead_plays() {
    let dir = folder_with(POISON);
    for (bot, expected) in [("random", &[][..]), ("lookahead", &[2])] {
        let (_, said) = ruleset(dir.path(), &["simulate", ".", "--matches", "2", "--bot-1", bot]);
        assert_eq!(lines(&said), expected, "{said}");
    }
}
