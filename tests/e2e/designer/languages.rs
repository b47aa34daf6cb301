//! A game's way into a second language.

use std::fs;

use serde_json::json;

use super::{edit, ruleset};
use crate::harness::carom;

const GAME: &str = r#"name = "tiny"
sheets = ["sets/core.csv"]
language = "en"
languages.de.sheet = "text/de.csv"
kinds.spell = {}
"#;

#[test]
fn translate_writes_a_sheet_and_check_follows_it_from_missing_to_stale() {
    let dir = tempfile::tempdir().unwrap();
    let (dir, sheet) = (dir.path(), &dir.path().join("text/de.csv"));
    fs::write(dir.join("ruleset.toml"), GAME).unwrap();
    fs::create_dir(dir.join("sets")).unwrap();
    fs::write(dir.join("sets/core.csv"), "id,title,kind\nzap,Zap,spell\n").unwrap();
    assert_eq!(ruleset(dir, &["check", "."]).0, 1);

    let (code, said) = ruleset(dir, &["translate", "."]);
    assert_eq!((code, &said["written"]), (0, &json!(["text/de.csv"])), "{said}");
    let missing = json!([{ "key": "title", "row": 2 }, { "key": "cards.zap.title", "row": 3 }]);
    assert_eq!(said["languages"][0]["missing"], missing);

    edit(sheet, ",Zap,", ",Zap,Zack");
    let (code, said) = ruleset(dir, &["translate", "."]);
    assert_eq!((code, &said["written"]), (0, &json!([])));
    assert_eq!(said["languages"][0]["translated"], 1);
    assert_eq!(ruleset(dir, &["check", ".", "--deny-warnings"]).0, 0);

    edit(&dir.join("sets/core.csv"), "Zap", "Bolt");
    let checked = carom().args(["ruleset", "check", "."]).current_dir(dir).output().unwrap();
    let printed = String::from_utf8(checked.stdout).unwrap();
    assert!(printed.contains("Languages: de (1 missing, 1 stale)."), "{printed}");
    assert_eq!(ruleset(dir, &["check", ".", "--deny-warnings"]).0, 1);
    let (_, said) = ruleset(dir, &["translate", "."]);
    assert_eq!(said["languages"][0]["stale"], json!([{ "key": "cards.zap.title", "row": 3 }]));
    assert!(fs::read_to_string(sheet).unwrap().ends_with("cards.zap.title,Zap,Bolt,Zack\n"));
    assert_eq!(fs::read_dir(dir.join("text")).unwrap().count(), 1);
}
