//! `carom ruleset new`.

use std::{
    fs,
    path::{self, Path, PathBuf},
};

use carom_compiler::{Sources, limits::MAX_NAME_BYTES};

use super::{diagnostics::Findings, folder, schema};
use crate::output::{Output, Verdict, program};

/// Start a ruleset: three cards with their cases, or a copy of a shipped game
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  carom ruleset new my-game\n  carom ruleset new my-duel --from duel"
)]
pub struct Args {
    /// A new or empty folder
    dir: PathBuf,
    /// Copy this shipped game: duel, classic, lanes, riposte, bazaar, tactics, carrom or delve
    #[arg(long, value_name = "NAME")]
    from: Option<String>,
}

pub fn run(Args { dir, from }: Args, output: Output) -> anyhow::Result<Verdict> {
    let sources = from.as_deref().map_or_else(|| Ok(starter(&dir)), folder::shipped)?;
    let mut present = fs::read_dir(&dir).into_iter().flatten().flatten();
    // Nothing hidden is written, so a fresh repository counts as empty.
    if let Some(entry) = present.find(|it| !it.file_name().to_string_lossy().starts_with('.')) {
        anyhow::bail!("there is a {} already; name a new or empty folder", entry.path().display());
    }
    for (name, bytes) in sources.iter() {
        let first_line =
            if name.ends_with(".toml") { schema::directive(name) } else { String::new() };
        folder::write(&dir, name, &[first_line.as_bytes(), bytes].concat())?;
    }
    schema::write(&dir)?;

    let findings = Findings::of(&folder::read(&dir)?);
    findings.show(&dir, output);
    let (carom, main) = (program(), dir.join("ruleset.toml"));
    output.say(format_args!("The game begins in {}.", main.display()));
    if let Some(name) = from {
        output.say(format_args!("Change its `name` there, or publishing it will replace {name}."));
    }
    output.say(format_args!(
        "\nNext:\n\n  {carom} ruleset test {dir:?}\n  {carom} ruleset simulate {dir:?} --matches 1000\n  \
         {carom} dev --ruleset {dir:?}"
    ));
    output.object(&findings.object());
    Ok(Verdict::passed_if(findings.errors.is_empty()))
}

fn starter(dir: &Path) -> Sources {
    let named = format!("name = \"{}\"", name_for(dir));
    let mut sources = Sources::default();
    sources.insert(
        "ruleset.toml",
        include_str!("starter/ruleset.toml").replace("name = \"starter\"", &named),
    );
    sources.insert("tests/cards.toml", include_str!("starter/tests/cards.toml"));
    sources
}

/// The folder's name, as far as a ruleset's name can hold it.
fn name_for(dir: &Path) -> String {
    let dir = path::absolute(dir).unwrap_or_default();
    let name = dir.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    let name = name.trim_start_matches(|letter: char| !letter.is_ascii_lowercase());
    if name.is_empty() { "starter".to_owned() } else { name.chars().take(MAX_NAME_BYTES).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_folder_gives_a_starter_that_compiles_under_a_name_like_its_own() {
        let long = "x".repeat(100);
        let folders = [
            ("games/My Game (2)/", "my-game-2"),
            ("3_kings", "kings"),
            ("游戏", "starter"),
            ("a\"\nb", "a-b"),
            (&long, &long[..64]),
        ];
        for (dir, name) in folders {
            assert_eq!(carom_compiler::compile(&starter(Path::new(dir))).unwrap().name(), name);
        }
    }
}
