//! Each warning is given at its line, and text that works gets none.

mod at_play;
mod idle_effects;
mod idle_traits;
mod names;
mod repository;

use carom_compiler::{Error, Sources, compile_with_warnings};

const GAME: &str = r#"
name = "tiny"
stats = ["health", "attack"]
life = "health"
tags = ["marked"]
deck.size = [1, 4]
end.turn_limit = 4
kinds = { hero.zone = "hero", unit.zone = "board", spell = {} }
cards.chief = { kind = "hero", health = 9 }
cards.wolf = { kind = "unit", health = 3, attack = 2 }
cards.zap.kind = "spell"
"#;

/// What a test's text has on the line at which it expects the warning.
const HERE: &str = "# here";

fn game_with(text: &str) -> Sources {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", GAME);
    sources.insert("more.toml", text);
    sources
}

fn warnings_of(text: &str) -> Vec<Error> {
    compile_with_warnings(&game_with(text)).unwrap_or_else(|errors| panic!("{text}\n{errors}")).1
}

fn shown(warnings: &[Error]) -> String {
    warnings.iter().map(|it| format!("{it}\n")).collect()
}

/// Asserts that each text gets one warning, with these words. It is at the line with [`HERE`], or
/// else at the last.
fn assert_warned(samples: &[(&str, &str)]) {
    let mut wrong = String::new();
    for (text, words) in samples {
        let lines = text.lines();
        let line =
            lines.clone().position(|it| it.ends_with(HERE)).map_or(lines.count(), |at| at + 1);
        let warnings = warnings_of(text);
        let fits = |it: &Error| {
            it.file == "more.toml" && it.line == line && it.to_string().contains(words)
        };
        if !matches!(&warnings[..], [only] if fits(only)) {
            wrong += &format!("\nexpected `{words}` for\n{text}\n{}", shown(&warnings));
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

fn assert_silent(texts: &[&str]) {
    let warnings: String = texts.iter().map(|text| shown(&warnings_of(text))).collect();
    assert!(warnings.is_empty(), "\n{warnings}");
}
