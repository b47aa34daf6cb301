//! A designer's TOML: it gives errors that can be printed, or a ruleset that plays.
//!
//! The first byte picks a file of a shipped game, and the rest takes that file's place.

use std::sync::LazyLock;

use carom_compiler::{Sources, compile, shipped};
use carom_rules::Ruleset;

const SMALL_GAME: &str = include_str!("../../../backend/referee/src/tests/ruleset.toml");
const WINDOWS_GAME: &str = include_str!("../../../backend/referee/src/tests/windows.toml");

static FILES: LazyLock<Vec<File>> = LazyLock::new(|| {
    let small = [small_sources("both", "at_end"), one_file(WINDOWS_GAME.into())];
    small
        .into_iter()
        .map(|sources| (sources, "ruleset.toml".to_owned()))
        .chain(shipped_files(".toml"))
        .collect()
});

/// A game, and the name of one of its files.
pub(super) type File = (Sources, String);

pub fn run(input: &[u8]) {
    compile_with(&FILES, input);
}

pub fn seeds() -> Vec<Vec<u8>> {
    seeds_from(&FILES)
}

pub(super) fn shipped_files(ending: &str) -> Vec<File> {
    let mut files = Vec::new();
    for (_, sources) in shipped() {
        let names = sources.iter().map(|(name, _)| name);
        for name in names.filter(|name| name.ends_with(ending) && !name.starts_with("tests/")) {
            files.push((sources.clone(), name.to_owned()));
        }
    }
    files
}

/// The game that the input's first byte picks, with the rest in the place of its file.
pub(super) fn with_input(files: &[File], input: &[u8]) -> Option<Sources> {
    let (&pick, text) = input.split_first()?;
    let (sources, name) = &files[usize::from(pick) % files.len()];
    let mut sources = sources.clone();
    sources.insert(name, text);
    Some(sources)
}

pub(super) fn compile_with(files: &[File], input: &[u8]) {
    let Some(sources) = with_input(files, input) else { return };
    match compile(&sources) {
        Ok(rules) => super::compiled::play(&rules),
        Err(errors) => {
            assert!(!errors.to_string().is_empty());
            for error in &errors.0 {
                assert!(error.snippet.get(error.marked.clone()).is_some(), "{error:?}");
            }
        }
    }
}

pub(super) fn seeds_from(files: &[File]) -> Vec<Vec<u8>> {
    let seed =
        |((sources, name), pick): (&File, u8)| [&[pick], sources.get(name).unwrap()].concat();
    files.iter().zip(0..=u8::MAX).map(seed).collect()
}

pub(super) fn small_game(who: &str, resolve: &str) -> Ruleset {
    compile(&small_sources(who, resolve)).unwrap()
}

pub(super) fn windows_game() -> Ruleset {
    compile(&one_file(WINDOWS_GAME.into())).unwrap()
}

fn small_sources(who: &str, resolve: &str) -> Sources {
    one_file(SMALL_GAME.replace("WHO", who).replace("RESOLVE", resolve))
}

fn one_file(text: String) -> Sources {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", text);
    sources
}
