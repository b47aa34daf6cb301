//! The cases of every shipped game, and those of `language`, which try the card language itself.

use std::{fs, path::Path};

use carom_compiler::{
    Sources, compile_cases, compile_with_warnings, is_offered_by_default, shipped,
};

fn assert_all_pass(game: &str, sources: &Sources) {
    let cases = compile_cases(sources).unwrap_or_else(|errors| panic!("{game}:\n{errors}"));
    let mut failed = Vec::new();
    for case in cases.run().filter(|case| !case.failures.is_empty()) {
        failed.extend(case.failures.iter().map(|it| format!("{}: {game}/{it}", case.name)));
        failed.extend(case.trace.iter().map(ToString::to_string));
        failed.push(case.position.join("\n") + "\n");
    }
    assert!(cases.run().len() > 0, "{game} has no cases");
    assert!(failed.is_empty(), "\n{}", failed.join("\n"));
}

#[test]
fn every_case_of_every_shipped_game_passes() {
    shipped().for_each(|(game, sources)| assert_all_pass(game, &sources));
}

#[test]
fn eight_games_ship_with_no_warning_and_a_server_offers_those_of_release_0_1_0() {
    let mut games = Vec::new();
    for (game, sources) in shipped() {
        let (ruleset, warnings) = compile_with_warnings(&sources).unwrap();
        assert_eq!(warnings, [], "in {game}");
        assert_eq!(is_offered_by_default(game), ruleset.engine_version() == 1, "{game}");
        games.push(game);
    }
    let names = ["bazaar", "carrom", "classic", "delve", "duel", "lanes", "riposte", "tactics"];
    assert_eq!(games, names);
}

#[test]
fn every_shipped_card_has_a_case() {
    for (game, sources) in shipped() {
        let cases = compile_cases(&sources).unwrap();
        assert_eq!(cases.cards_without_a_case(), [""; 0], "in {game}");
    }
}

#[test]
fn the_staple_cards_the_order_of_resolution_and_the_rarer_words_work() {
    let mut sources = Sources::default();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/language");
    let entries = ["", "tests"].iter().flat_map(|folder| fs::read_dir(root.join(folder)).unwrap());
    for path in entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap();
        sources.insert(name, fs::read(&path).unwrap());
    }
    assert_all_pass("language", &sources);
}

const REFERENCE: &str = include_str!("../../../docs/ruleset-reference.md");
const PAGE: &str = include_str!("../../../docs/ruleset-cases.md");

fn blocks<'p>(page: &'p str, language: &str) -> Vec<&'p str> {
    let fence = format!("```{language}\n");
    page.split(&fence).skip(1).map(|rest| rest.split_once("```").unwrap().0).collect()
}

#[test]
fn the_pages_cases_pass_and_its_broken_card_has_the_trace_that_it_shows() {
    let game = |files: &[(&str, &str)]| {
        let mut sources = Sources::default();
        sources.insert("ruleset.toml", blocks(REFERENCE, "toml")[0]);
        files.iter().for_each(|&(name, text)| sources.insert(name, text));
        sources
    };
    let [examples @ .., card, case] = &blocks(PAGE, "toml")[..] else { panic!("too few examples") };
    assert!(examples.len() > 3);
    for example in examples {
        assert_all_pass("the page", &game(&[("tests/cards.toml", example)]));
    }

    let cases = compile_cases(&game(&[("crow.toml", card), ("tests/crow.toml", case)])).unwrap();
    let trace = cases.run().next().unwrap().trace;
    let trace: String = trace.iter().map(|line| format!("{line}\n")).collect();
    assert!(trace == blocks(PAGE, "text")[0], "the trace is:\n{trace}");
}
