//! The games that ship and those of the manual reach no limit, and get no warning.

use carom_bots::sample_heaviest;
use carom_compiler::{Sources, compile_with_warnings, limit_warnings, shipped};
use carom_rules::Engine;

use crate::shown;

const RECIPES: &str = include_str!("../../../../docs/ruleset-recipes.md");

#[test]
fn no_shipped_game_and_no_recipe_gets_a_warning() {
    let recipes = RECIPES.split("```toml\n").skip(1).map(|rest| {
        let mut sources = Sources::default();
        sources.insert("ruleset.toml", rest.split_once("```").unwrap().0);
        sources
    });
    let mut all = String::new();
    for sources in shipped().map(|(_, sources)| sources).chain(recipes) {
        let (rules, mut warnings) = compile_with_warnings(&sources).unwrap();
        let reached = sample_heaviest(&rules, Engine::LATEST).unwrap().limits_reached();
        warnings.extend(limit_warnings(&sources, &rules, &reached));
        if !warnings.is_empty() {
            all += &format!("\n{}:\n{}", rules.name(), shown(&warnings));
        }
    }
    assert!(all.is_empty(), "{all}");
}
