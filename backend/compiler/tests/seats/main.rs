//! Games of one to eight seats. Each file under `cases` adds some rules to `ruleset.toml`, and has
//! the cases for that game below the line `# Cases`.

mod encounters;
mod errors;
mod views;

use std::{fs, path::Path};

use carom_compiler::{Sources, compile, compile_cases};
use carom_protocol::Deck;
use carom_rules::{ENGINE_VERSION, Ruleset, Seat, Setup};

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/seats").join(path))
        .unwrap()
}

fn game_with(rules: &str) -> Sources {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", read("ruleset.toml"));
    sources.insert("more.toml", rules);
    sources
}

fn ruleset_with(rules: &str) -> Ruleset {
    compile(&game_with(rules)).unwrap_or_else(|errors| panic!("{errors}"))
}

/// The name, the rules and the cases of each file under `cases`.
fn games() -> Vec<(String, String, String)> {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/seats/cases"));
    let game = |name: String| {
        let text = read(&format!("cases/{name}"));
        let (rules, cases) = text.split_once("# Cases").unwrap();
        // The blank lines keep each case at its line of the file.
        (name, rules.to_owned(), "\n".repeat(rules.lines().count()) + cases)
    };
    folder.unwrap().map(|entry| game(entry.unwrap().file_name().into_string().unwrap())).collect()
}

/// What each failed case says, with its position.
fn failures(rules: &str, cases: &str) -> Vec<String> {
    let mut sources = game_with(rules);
    sources.insert("tests/cases.toml", cases);
    let cases = match compile_cases(&sources) {
        Ok(cases) => cases,
        Err(errors) => return vec![errors.to_string()],
    };
    assert!(cases.run().len() > 0);
    let failed = cases.run().filter(|case| !case.failures.is_empty());
    failed
        .map(|case| {
            let failures = case.failures.iter().map(ToString::to_string);
            [case.name.clone()]
                .into_iter()
                .chain(failures)
                .chain(case.position)
                .collect::<Vec<_>>()
                .join("\n")
        })
        .collect()
}

fn seat(number: u32) -> Seat {
    Seat::new(number).unwrap()
}

/// A match in which each seat has the default deck.
fn setup(teams: &[u32], scenario: Option<&str>) -> Setup {
    Setup {
        engine_version: ENGINE_VERSION,
        seed: [7; 32],
        decks: vec![Deck::default(); teams.len()],
        scenario: scenario.map(str::to_owned),
        teams: teams.to_vec(),
        ..Setup::default()
    }
}

#[test]
fn eliminate_ends_a_game_with_no_seatings_as_lose_does() {
    let mut sources = Sources::default();
    sources.insert(
        "ruleset.toml",
        "name = 'two'\nkinds.spell = {}
        cards.ban = { kind = 'spell', on.play.eliminate = 'opponents' }
        cards.doom = { kind = 'spell', on.play.eliminate = 'seats' }",
    );
    sources.insert(
        "tests/cases.toml",
        "defaults.seat_0.hand = ['ban', 'doom']
        cases.one = { do.play = 'ban', winner = 0, ranks = [1, 2], expect = 'opponent.team == 2' }
        cases.both = { do.play = 'doom', winner = 'draw' }
        cases.conceded = { do.concede = 0, winner = 1, ranks = [2, 1] }",
    );
    let cases = compile_cases(&sources).unwrap_or_else(|errors| panic!("{errors}"));
    assert_eq!(cases.run().map(|case| case.failures).collect::<Vec<_>>(), [[], [], []]);
}

#[test]
fn a_game_that_reads_team_numbers_wants_the_largest_team_first() {
    let with_roles = ruleset_with("rules.on.match_start = { if = 'me.team == 2', gain.gold = 5 }");
    let refusal = with_roles.teams_for(3, &[1, 2, 2]).unwrap_err().to_string();

    assert!(refusal.contains("[1, 2, 2]") && refusal.contains("largest first"), "{refusal}");
    assert_eq!(with_roles.teams_for(3, &[2, 1, 1]), Ok(vec![2, 1, 1]));
    assert_eq!(with_roles.teams_for(4, &[2, 1, 1, 2]), Ok(vec![2, 1, 1, 2]));
    assert_eq!(ruleset_with("").teams_for(3, &[1, 2, 2]), Ok(vec![1, 2, 2]));
}

#[test]
fn every_case_passes() {
    let mut failed = Vec::new();
    for (name, rules, cases) in games() {
        failed.extend(failures(&rules, &cases).iter().map(|it| format!("{name}: {it}")));
    }
    assert!(failed.is_empty(), "\n{}", failed.join("\n\n"));
}

#[test]
#[rustfmt::skip]
fn a_case_fails_if_the_match_ends_otherwise() {
    let team_wins = "teams = [1, 2, 1]\ndo = { concede = 1 }";
    let all_lose = "teams = [1]\ndo = { concede = 0 }";
    for (case, check, words) in [
        (team_wins, "winner = 1", "expected a win for seat 1, but it was a win for seats [0, 2]"),
        (team_wins, "winner = 'draw'", "expected a draw, but it was a win for seats [0, 2]"),
        (team_wins, "winner = 'nobody'", "expected a loss for every seat, but"),
        (team_wins, "ranks = [1, 2, 3]", "but they were [1, 2, 1]"),
        (all_lose, "winner = 'draw'", "but it was a loss for every seat"),
        ("teams = [1, 2, 3]\ndo = { concede = 1 }", "ranks = [1, 3, 1]", "the match goes on"),
        ("teams = [1, 2, 3]\ndo = [{ concede = 1 }, { concede = 1 }]", "winner = 0", "concession of seat 1 to be accepted"),
    ] {
        let failed = failures("", &format!("[cases.it]\n{case}\n{check}"));
        assert!(matches!(&failed[..], [it] if it.contains(words)), "{words}: {failed:?}");
    }
}
