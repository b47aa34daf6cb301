//! The games that come with Carom: each folder of `backend/rulesets`.

use carom_rules::Ruleset;
use include_dir::{Dir, include_dir};

use crate::{Sources, compile};

static RULESETS: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/../rulesets");

/// Each shipped game's name and files, in order of name.
pub fn shipped() -> impl Iterator<Item = (&'static str, Sources)> {
    RULESETS.dirs().filter_map(|game| {
        let mut sources = Sources::default();
        gather(game, "", &mut sources);
        Some((game.path().to_str()?, sources))
    })
}

/// Whether a server offers this shipped game unless its settings say otherwise. Only the games of
/// release 0.1.0 are, so that an update adds nothing to a studio's server.
pub fn is_offered_by_default(name: &str) -> bool {
    matches!(name, "classic" | "duel" | "lanes")
}

/// A shipped game, compiled.
pub fn shipped_ruleset(name: &str) -> Option<Ruleset> {
    let (_, sources) = shipped().find(|(shipped, _)| *shipped == name)?;
    compile(&sources).ok()
}

fn gather(folder: &Dir, prefix: &str, sources: &mut Sources) {
    for entry in folder.entries() {
        let name = entry.path().file_name().unwrap_or_default().to_string_lossy();
        match entry {
            include_dir::DirEntry::Dir(inner) => {
                gather(inner, &format!("{prefix}{name}/"), sources)
            }
            include_dir::DirEntry::File(file) => {
                sources.insert(format!("{prefix}{name}"), file.contents())
            }
        }
    }
}
