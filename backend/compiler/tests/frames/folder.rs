//! Reads the rulesets of this folder.

use std::{fs, path::PathBuf};

use carom_compiler::{Sources, compile};
use carom_rules::Ruleset;

pub fn root() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/frames")
}

/// A ruleset's files, with its cases.
pub fn sources(name: &str) -> Sources {
    let root = root().join(name);
    let mut sources = Sources::default();
    let entries = ["", "tests"].iter().flat_map(|folder| fs::read_dir(root.join(folder)).unwrap());
    for path in entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap();
        sources.insert(name, fs::read(&path).unwrap());
    }
    sources
}

pub fn compiled(sources: &Sources) -> Ruleset {
    compile(sources).unwrap_or_else(|errors| panic!("{errors}"))
}
