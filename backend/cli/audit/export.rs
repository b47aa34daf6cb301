//! `carom audit export`: writes a replay file.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::Context;
use carom_audit::Stored;
use carom_log::{Entry, Keyring, ReplayFile};
use uuid::Uuid;

use super::source::{SourceArgs, connect, fetch};
use crate::output::{Output, Verdict};

/// Write a match and its ruleset to one file that verifies with no database
///
/// The file holds both decks, the seed, private metadata and the whole ruleset, but no names. A
/// damaged match is written as it is.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  carom audit export MATCH_ID --out dispute.carom")]
pub struct Args {
    /// The match
    #[arg(value_name = "ID")]
    match_id: Uuid,
    /// The file to write; only an earlier export of this match is replaced
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    source: SourceArgs,
}

pub async fn run(args: Args, output: Output) -> anyhow::Result<Verdict> {
    let settings = args.source.load()?;
    let Stored { record, ruleset } = fetch(&connect(&settings).await?, args.match_id).await?;
    let live = record.summary.ended_at.is_none();
    let key = settings
        .keyring()?
        .0
        .into_iter()
        .find(|key| has_signed(Keyring(vec![*key]), &record.entries));
    let file = ReplayFile { record, ruleset: ruleset.unwrap_or_default() };
    let bytes = file.encode().context("cannot export the match")?;
    let path = args.out.display();
    write(&args.out, args.match_id, &bytes).with_context(|| format!("cannot write {path}"))?;

    output.say(format_args!("Wrote {path} ({} bytes).", bytes.len()));
    match key {
        Some(key) => output.say(format_args!(
            "Check it anywhere with: carom audit verify --file {path} --key {key}"
        )),
        None if live => output.note(
            "The match has not ended: the file has no signature, and gives away every card to come.",
        ),
        None => {
            output.note("No key that is set here has signed it; `carom audit verify` says more.")
        }
    }
    let key = key.map(|key| key.to_string());
    output.object(&serde_json::json!({ "match_id": args.match_id, "file": path.to_string(), "bytes": bytes.len(), "key": key }));
    Ok(Verdict::Passed)
}

fn has_signed(keys: Keyring, entries: &[Entry]) -> bool {
    matches!(entries, [.., previous, end] if keys.verify(end, &previous.chain).is_ok())
}

/// Writes the file atomically. It replaces only an earlier export of the same match, so that no
/// other evidence is lost.
fn write(path: &Path, match_id: Uuid, bytes: &[u8]) -> anyhow::Result<()> {
    if let Ok(there) = path.symlink_metadata() {
        let earlier = || ReplayFile::parse(&super::source::read_file(path).ok()?).ok();
        let is_ours = || earlier().is_some_and(|file| file.record.summary.match_id == match_id);
        let replaceable = there.is_file() && (there.len() == 0 || is_ours());
        anyhow::ensure!(
            replaceable,
            "it exists, and is not an export of this match; choose another name"
        );
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let mut draft = tempfile::NamedTempFile::new_in(folder.unwrap_or(Path::new(".")))?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}
