//! What `check` and `simulate` say of a game's budgets.

use std::fs;

use serde_json::json;

use super::ruleset;
use crate::harness::carom;

/// An option that searches the decks once for each card of them, four levels deep.
const COSTLY: &str = r#"
define.both = "me.deck + opponent.deck"
[cards.captain.abilities.scry]
do = { draw = 1 }
if = "both.sum(both.sum(both.sum(both.sum(1)))) >= 0"
"#;

#[test]
fn check_and_simulate_report_the_heaviest_work_and_warn_of_an_option_past_its_budget() {
    let dir = tempfile::tempdir().unwrap();
    assert_eq!(ruleset(dir.path(), &["new", "game"]).0, 0);
    for is_costly in [false, true] {
        if is_costly {
            fs::write(dir.path().join("game/oracle.toml"), COSTLY).unwrap();
        }
        let option_share = if is_costly { "option 100.0%," } else { "option under 0.1%," };
        for command in [&["check", "game"][..], &["simulate", "game", "--matches", "1"]] {
            let (code, said) = ruleset(dir.path(), command);
            let reached = ["step", "option", "match"].map(|it| &said["budgets"][it]["reached"]);
            assert_eq!((code, json!(reached)), (0, json!([false, is_costly, false])), "{said}");
            let step = &said["budgets"]["step"];
            assert_eq!(step["budget"], 400_000_000);
            assert!((100..1_000_000).contains(&step["used"].as_u64().unwrap()), "{step}");

            let output = carom().arg("ruleset").args(command).current_dir(&dir).output().unwrap();
            let [report, notes] =
                [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
            assert!(report.contains(option_share), "{report}");
            assert_eq!(notes.contains("an option reached its budget"), is_costly, "{notes}");
        }
    }
}
