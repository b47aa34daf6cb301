//! A ruleset's folder on disk.

use std::{
    fs::{self, File},
    io::{Read, Write},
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
    let mut gathered = Gathered::default();
    gather(dir, "", &mut gathered)?;
    Ok(gathered.sources)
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

/// As [`write`], for a file that holds someone's work: it is whole whenever the program may stop.
pub fn replace(dir: &Path, name: &str, bytes: &[u8]) -> anyhow::Result<()> {
    // The real path, so that a link to a shared folder stays a link.
    let Ok(path) = fs::canonicalize(dir.join(name)) else { return write(dir, name, bytes) };
    // Its name starts with a dot, so it is never read as part of the ruleset.
    let draft = path.with_file_name(format!(".carom-{}.tmp", std::process::id()));
    let write_draft = || {
        // A rename would also replace a file that is read-only.
        let permissions = File::options().write(true).open(&path)?.metadata()?.permissions();
        let mut file = File::create(&draft)?;
        file.write_all(bytes)?;
        file.set_permissions(permissions)?;
        file.sync_all()
    };
    let replaced = write_draft().and_then(|()| fs::rename(&draft, &path));
    if replaced.is_err() {
        let _ = fs::remove_file(&draft);
    }
    replaced.with_context(|| format!("cannot write {}", path.display()))
}

#[derive(Default)]
struct Gathered {
    sources: Sources,
    files: usize,
    bytes: usize,
}

fn gather(dir: &Path, prefix: &str, gathered: &mut Gathered) -> anyhow::Result<()> {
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
            gather(&path, &format!("{prefix}{name}/"), gathered)?;
        } else if is_source {
            let room = MAX_SOURCE_BYTES - gathered.bytes;
            let mut bytes = Vec::new();
            File::open(&path)
                .and_then(|file| file.take(room as u64 + 1).read_to_end(&mut bytes))
                .with_context(|| cannot(&path))?;
            ensure!(
                bytes.len() <= room && gathered.files < MAX_FILES,
                "{} takes the ruleset past its limit of {MAX_FILES} files and {MAX_SOURCE_BYTES} bytes",
                path.display()
            );
            gathered.files += 1;
            gathered.bytes += bytes.len();
            gathered.sources.insert(format!("{prefix}{name}"), bytes);
        }
    }
    Ok(())
}
