//! Runs the cases of every ruleset here.

use std::fs;

use carom_compiler::{Sources, compile_cases};

use super::folder;

/// The name of every ruleset here.
pub fn rulesets() -> Vec<String> {
    let entries = fs::read_dir(folder::root()).unwrap().map(Result::unwrap);
    let folders = entries.filter(|entry| entry.path().is_dir());
    let mut names: Vec<_> = folders.map(|it| it.file_name().into_string().unwrap()).collect();
    names.sort();
    assert!(!names.is_empty());
    names
}

/// The errors and failed cases of a ruleset, which has to have a case.
pub fn failures(sources: &Sources) -> Vec<String> {
    let cases = match compile_cases(sources) {
        Ok(cases) => cases,
        Err(errors) => return vec![errors.to_string()],
    };
    assert!(cases.run().len() > 0, "the ruleset has no cases");
    let failed = cases.run().flat_map(|case| {
        case.failures.into_iter().map(move |failure| format!("{}: {failure}", case.name))
    });
    failed.collect()
}

#[test]
fn every_case_passes() {
    let mut failed = Vec::new();
    for name in rulesets() {
        failed.extend(failures(&folder::sources(&name)).iter().map(|it| format!("{name}: {it}")));
    }
    assert!(failed.is_empty(), "\n{}", failed.join("\n"));
}

#[test]
fn each_of_four_frames_takes_at_most_60_lines_besides_its_cards() {
    for name in ["best_of_three", "draft", "locations", "stake"] {
        let mut lines = 0;
        for (file, bytes) in folder::sources(name).iter() {
            let text = str::from_utf8(bytes).unwrap();
            if file == "cards.toml" {
                let table: toml::Table = text.parse().unwrap();
                assert!(table.keys().eq(["cards"]), "{name}/{file} has more than cards");
            } else if !file.starts_with("tests/") {
                assert!(text.lines().all(|line| line.len() <= 120), "{name} has a long line");
                lines += text.lines().count();
            }
        }
        assert!((1..=60).contains(&lines), "{name} has {lines} lines");
    }
}
