//! `ruleset test --trace`, and the trace of a case that fails.

use serde_json::json;

use super::{edit, ruleset};

#[test]
fn a_trace_is_given_for_every_case_if_asked_and_else_for_those_that_fail() {
    let dir = tempfile::tempdir().unwrap();
    assert_eq!(ruleset(dir.path(), &["new", "mine", "--from", "classic"]).0, 0);
    let test = |flags: &[&str]| {
        ruleset(dir.path(), &[&["test", "mine", "--only", "a_secret_stays"], flags].concat())
    };
    assert_eq!(test(&[]).1["traces"], json!([]));

    let (code, traced) = test(&["--trace"]);
    let lines = traced["traces"][0]["lines"].as_array().unwrap();
    let fired = lines.iter().find(|line| line["kind"] == "ran").unwrap();
    let text = std::fs::read_to_string(dir.path().join("mine/spells.toml")).unwrap();
    let written = text.lines().nth(fired["line"].as_u64().unwrap() as usize - 1).unwrap();
    assert_eq!((code, &fired["file"]), (0, &json!("spells.toml")), "{traced}");
    assert!(written.starts_with("before.play"), "{written}");

    edit(&dir.path().join("mine/spells.toml"), "spell and not mine", "spell and mine");
    let (code, failed) = test(&[]);
    assert_eq!(code, 1);
    assert!(failed["traces"].to_string().contains("does not fit study"), "{failed}");
}
