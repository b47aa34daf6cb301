//! The folder in which `carom dev` and `carom demo` keep their Postgres and their settings.

use std::{
    fs::{self, OpenOptions},
    io::{ErrorKind, Write},
    os::unix::fs::OpenOptionsExt,
    path::Path,
};

use anyhow::Context;
use carom_devtools::Postgres;
use carom_server::Settings;

use crate::{output::Output, settings};

pub const SETTINGS_FILE: &str = "carom.toml";

/// Starts the folder's Postgres, and reads the folder's settings, made first if there are none.
pub fn open(data: &Path, output: Output) -> anyhow::Result<(Postgres, Settings)> {
    output.note(format_args!("Starting a private Postgres in {}", data.display()));
    let postgres = Postgres::start(data)?;
    for note in postgres.notes() {
        output.note(note);
    }

    let path = data.join(SETTINGS_FILE);
    let cannot = |verb| format!("cannot {verb} the settings in {}", path.display());
    let before = match fs::read_to_string(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        read => read.with_context(|| cannot("read"))?,
    };
    let after = completed(&before, postgres.url())?;
    if after != before {
        replace_privately(&path, &after).with_context(|| cannot("write"))?;
    }
    Ok((postgres, settings::read(&path).with_context(|| cannot("read"))?))
}

/// The file with today's database address, and with secrets where it had none. Lines are added at
/// the top, above any table, and all of the owner's own lines and comments stay.
fn completed(text: &str, database_url: &str) -> anyhow::Result<String> {
    let sets = |line: &str, key| line.split('=').next().is_some_and(|name| name.trim() == key);
    let top = || text.lines().take_while(|line| !line.trim_start().starts_with('['));
    let mut completed =
        format!("database_url = \"{database_url}\"  # rewritten by each `carom dev`\n");
    for key in ["secret", "admin_token"] {
        if !top().any(|line| sets(line, key)) {
            let mut random = [0; 24];
            getrandom::fill(&mut random)
                .map_err(|error| anyhow::anyhow!("no randomness: {error}"))?;
            completed += &format!("{key} = \"{}\"\n", hex::encode(random));
        }
    }
    completed.extend(text.split_inclusive('\n').filter(|line| !sets(line, "database_url")));
    Ok(completed)
}

/// Replaces the settings file atomically, readable only by its owner. A kill must never leave half
/// a file, because the secret in it signed every stored match.
fn replace_privately(path: &Path, text: &str) -> std::io::Result<()> {
    let draft = path.with_extension("new");
    let _ = fs::remove_file(&draft);
    let mut file = OpenOptions::new().write(true).create_new(true).mode(0o600).open(&draft)?;
    file.write_all(text.as_bytes())?;
    file.sync_all()?;
    fs::rename(draft, path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_address_leaves_the_secrets_and_the_owners_lines_alone() {
        let first = completed("# mine\n[webhook]\nsecret = \"other\"\n", "postgres://one").unwrap();
        let table: toml::Table = first.parse().unwrap();

        assert_eq!(table["secret"].as_str().unwrap().len(), 48);
        assert_ne!(table["secret"], table["admin_token"]);
        assert!(first.ends_with("# mine\n[webhook]\nsecret = \"other\"\n"));
        assert_eq!(completed(&first, "postgres://two").unwrap(), first.replace("//one", "//two"));
    }
}
