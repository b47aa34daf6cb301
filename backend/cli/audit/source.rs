//! Where a match comes from: the database, or a replay file.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, bail};
use carom_audit::{Stored, pinned_hash};
use carom_log::ReplayFile;
use carom_server::Settings;
use carom_store::Store;
use uuid::Uuid;

use crate::settings::{self, SharedArgs};

#[derive(clap::Args)]
#[command(next_help_heading = "Database and keys")]
pub struct SourceArgs {
    /// Take all of these from the data folder of a running `carom dev`
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    #[command(flatten)]
    shared: SharedArgs,
}

impl SourceArgs {
    pub fn load(self) -> anyhow::Result<Settings> {
        let Some(dir) = self.data else { return self.shared.load() };
        settings::read(&dir.join("carom.toml")).with_context(|| {
            format!("cannot read {} as a data folder of `carom dev`", dir.display())
        })
    }
}

pub async fn connect(settings: &Settings) -> anyhow::Result<Store> {
    if settings.database_url.is_empty() {
        bail!("DATABASE_URL is not set; for the matches of `carom dev`, add --data .carom");
    }
    Ok(Store::connect(&settings.database_url).await?)
}

pub async fn fetch(store: &Store, match_id: Uuid) -> anyhow::Result<Stored> {
    let record = store.stored_matches(&[match_id]).await?.pop();
    let record = record
        .with_context(|| format!("there is no match {match_id}; `carom audit list` finds one"))?;
    Ok(Stored { ruleset: store.compiled_ruleset(&pinned_hash(&record)).await?, record })
}

/// Reads one byte more than a replay file may have, and no further.
pub fn read_file(path: &Path) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(ReplayFile::MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(bytes)
}

pub fn parse_file(path: &Path, bytes: &[u8]) -> anyhow::Result<Stored> {
    Ok(ReplayFile::parse(bytes).with_context(|| format!("cannot use {}", path.display()))?.into())
}
