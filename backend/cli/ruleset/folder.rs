//! A ruleset's folder on disk.

use std::{
    fs::{self, File},
    io::Read,
    path::Path,
};

use anyhow::{Context, bail, ensure};
use carom_compiler::{
    Sources,
    limits::{MAX_FILES, MAX_SOURCE_BYTES},
};

/// How deeply folders may nest. The limit also ends a loop of symbolic links.
const MAX_FOLDER_DEPTH: usize = 16;

/// Reads the folder's `.toml` and `.csv` files, except hidden files and Office's lock files.
pub fn read(dir: &Path) -> anyhow::Result<Sources> {
    let cannot = || format!("cannot read the folder {}", dir.display());
    let mut entries = fs::read_dir(dir).with_context(cannot)?.flatten();
    ensure!(
        entries.any(|entry| entry.file_name().eq_ignore_ascii_case("ruleset.toml")),
        "{} has no ruleset.toml; `carom ruleset new DIR` starts a ruleset",
        dir.display()
    );
    let mut sources = Sources::default();
    gather(dir, "", &mut sources)?;
    Ok(sources)
}

/// A folder if there is one by that name, and else a shipped game.
pub fn read_or_shipped(dir: &Path) -> anyhow::Result<Sources> {
    if dir.exists() {
        return read(dir);
    }
    shipped(&dir.to_string_lossy()).with_context(|| format!("there is no folder {}", dir.display()))
}

pub fn shipped(name: &str) -> anyhow::Result<Sources> {
    let mut games: Vec<_> = carom_compiler::shipped().collect();
    match games.iter().position(|(game, _)| *game == name) {
        Some(index) => Ok(games.swap_remove(index).1),
        None => {
            let names: Vec<_> = games.iter().map(|(game, _)| *game).collect();
            bail!("no shipped game is named {name:?}; there are {}", names.join(", "))
        }
    }
}

pub fn write(dir: &Path, name: &str, bytes: &[u8]) -> anyhow::Result<()> {
    let path = dir.join(name);
    fs::create_dir_all(path.parent().unwrap_or(dir))
        .and_then(|()| fs::write(&path, bytes))
        .with_context(|| format!("cannot write {}", path.display()))
}

fn gather(dir: &Path, prefix: &str, sources: &mut Sources) -> anyhow::Result<()> {
    let cannot = |path: &Path| format!("cannot read {}", path.display());
    ensure!(
        prefix.matches('/').count() <= MAX_FOLDER_DEPTH,
        "{} is more than {MAX_FOLDER_DEPTH} folders deep",
        dir.display()
    );
    for entry in fs::read_dir(dir).with_context(|| cannot(dir))? {
        let path = entry.with_context(|| cannot(dir))?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_source =
            [".toml", ".csv"].iter().any(|ending| name.to_lowercase().ends_with(ending));
        if name.starts_with(['.', '~']) {
            continue;
        } else if path.is_dir() {
            gather(&path, &format!("{prefix}{name}/"), sources)?;
        } else if is_source {
            let room =
                MAX_SOURCE_BYTES - sources.iter().map(|(_, bytes)| bytes.len()).sum::<usize>();
            let mut bytes = Vec::new();
            File::open(&path)
                .and_then(|file| file.take(room as u64 + 1).read_to_end(&mut bytes))
                .with_context(|| cannot(&path))?;
            ensure!(
                bytes.len() <= room && sources.iter().count() < MAX_FILES,
                "{} takes the ruleset past its limit of {MAX_FILES} files and {MAX_SOURCE_BYTES} bytes",
                path.display()
            );
            sources.insert(format!("{prefix}{name}"), bytes);
        }
    }
    Ok(())
}
