//! What `simulate` and `compare` tell a designer: on the terminal, as JSON or CSV, and as a page.

use std::{fs, path::Path};

use serde_json::json;

use super::{edit, ruleset};
use crate::harness::carom;

const GAME: &str = r#"
name = "coins"
stats = ["points"]
turns.who = "both"
hand = { start = 2, draw = 0 }
end = { turn_limit = 1, score = "friends.sum(points)" }
deck.size = 4
kinds.coin.zone = "board"
decks.purse.cards = { gold = 1, tin = 3 }
decks.pouch.cards = { silver = 2, tin = 2 }
formats.modest.banned = ["silver"]
cards.gold = { kind = "coin", points = 5, title = "<script>alert(1)</script>", text = "Shiny." }
cards.silver = { kind = "coin", points = 3 }
cards.tin = { kind = "coin", points = 1 }
cards.debt = { kind = "coin", points = -9 }
"#;

/// A folder with the game in `old`, and again in `new`.
fn two_games() -> tempfile::TempDir {
    let dir = tempfile::tempdir().unwrap();
    for name in ["old", "new"] {
        fs::create_dir(dir.path().join(name)).unwrap();
        fs::write(dir.path().join(name).join("ruleset.toml"), GAME).unwrap();
    }
    dir
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

fn printed(dir: &Path, line: &str) -> String {
    let output = carom().arg("ruleset").args(words(line)).current_dir(dir).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn page(dir: &Path) -> String {
    let page = fs::read_to_string(dir.join("page.html")).unwrap();
    for outside in ["<script", "<img", "<link", "src=", "href=", "url("] {
        assert!(!page.contains(outside), "{outside} in {page}");
    }
    assert!(page.contains("alert(1)") && page.contains("<circle"), "{page}");
    page
}

#[test]
fn simulate_ranks_the_cards_by_worth_in_every_form_of_its_report() {
    let dir = two_games();
    let run = "simulate new --matches 300 --seed 3 --twins 2";
    let (code, said) = ruleset(dir.path(), &words(run));
    let worth = said["worth"].as_array().unwrap();
    let order: Vec<_> = worth.iter().map(|it| it["name"].as_str().unwrap()).collect();
    assert_eq!((code, order), (0, vec!["gold", "silver", "tin", "debt"]), "{said}");
    assert_eq!((&said["twins"]["matches"], &worth[3]["guest"]), (&json!(600), &json!(true)));
    assert_eq!(said["cards_drawn"][0]["name"], "gold");

    let table = printed(dir.path(), &format!("{run} --html page.html"));
    assert!(table.contains("in no deck") && table.contains("for the bot random"), "{table}");
    assert!(page(dir.path()).contains("Cards, by worth"));
    let csv = printed(dir.path(), &format!("{run} --csv"));
    let row = ["trials", "worth", "low", "high"].map(|key| worth[3][key].to_string()).join(",");
    assert_eq!(csv.lines().last().unwrap(), format!("worth,debt,{row}"));

    // Twins change nothing else.
    let (_, plain) = ruleset(dir.path(), &words("simulate new --matches 300 --seed 3 --twins 0"));
    assert_eq!((&plain["digest"], &plain["cards"]), (&said["digest"], &said["cards"]));
    assert_eq!(plain["worth"], json!([]));
}

#[test]
fn the_bots_and_the_format_are_those_that_were_asked_for() {
    let dir = two_games();
    let run = "simulate new --matches 4 --bot lookahead --bot-1 random --format modest";
    let (code, said) = ruleset(dir.path(), &words(run));

    assert_eq!((code, &said["bots"]), (0, &json!(["lookahead", "random"])), "{said}");
    assert_eq!((&said["format"], &said["decks"]), (&json!("modest"), &json!([])));
    for (line, cause) in [
        ("simulate new --format wild", "modest"),
        ("simulate new --card golf", "no card \"golf\""),
        ("simulate new --card silver --format modest", "cannot be weighed"),
        ("simulate new --card gold --twins 0", "--card needs --twins"),
        ("simulate new --matches 100000000 --html nowhere/page.html", "cannot write"),
        ("compare classic new --format modest", "in classic"),
        ("compare old nowhere", "no folder nowhere"),
    ] {
        let (code, said) = ruleset(dir.path(), &words(line));
        assert!(code == 2 && said["error"].as_str().unwrap().contains(cause), "{line}: {said}");
    }
}

#[test]
fn compare_says_what_changed_and_finds_only_what_bears_on_play() {
    let dir = two_games();
    let file = dir.path().join("new/ruleset.toml");
    let run = "compare old new --matches 300 --seed 3";
    let compare = |threads| ruleset(dir.path(), &words(&format!("{run} --threads {threads}")));
    let (code, same) = compare(1);
    assert_eq!((code, &same["changes"], &same["found"]), (0, &json!([]), &json!(0)), "{same}");

    edit(&file, "Shiny.", "<img id=x>");
    let (_, said) = compare(1);
    assert_eq!((&said["changes"][0]["only_text"], &said["rates"]), (&json!(true), &same["rates"]));

    edit(&file, "points = 5", "points = -5");
    let (code, said) = compare(1);
    let change = json!({
        "part": "card", "name": "gold", "change": "changed",
        "key": "points", "old": "5", "new": "-5", "only_text": false,
    });
    assert_eq!((code, &said["changes"][0], &said["old"]["hash"]), (0, &change, &same["hash"]));
    let mut rates = said["rates"].as_array().unwrap().iter();
    let purse = rates.find(|it| it["group"] == "deck" && it["name"] == "purse").unwrap();
    assert!(
        purse["found"] == true && purse["difference"]["high"].as_f64().unwrap() < -0.2,
        "{purse}"
    );
    assert_eq!(compare(3).1, said);
    let table = printed(dir.path(), &format!("{run} --html page.html"));
    assert!(
        table.contains("card gold: points 5 → -5") && table.contains("found, changed"),
        "{table}"
    );
    assert!(page(dir.path()).contains("points 5 → -5"));

    edit(&file, "points = -9", "points = -8");
    assert!(printed(dir.path(), run).contains("ruleset simulate new --card debt"));

    edit(&dir.path().join("old/ruleset.toml"), "points = 3", "pints = 3");
    let (code, said) = compare(1);
    assert_eq!((code, &said["old"]["errors"][0]["near"]), (1, &json!("points")), "{said}");
}
