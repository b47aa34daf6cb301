//! `carom audit verify`: replays matches and names the first bad entry of each.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::ensure;
use carom_audit::{Failure, Pinned, Stored, Verified, load_ruleset, pinned_hash, verify};
use carom_log::{Keyring, MatchRecord, PublicKey, ReplayFile};
use carom_store::Store;
use rayon::prelude::*;
use serde::Serialize;
use uuid::Uuid;

use super::{
    source::{SourceArgs, connect, fetch, read_file},
    text::{count, say},
};
use crate::output::{Output, Verdict};

/// Matches that are read at once, for each core. Two such batches are all that is ever in memory.
const BATCH_PER_CORE: u32 = 8;
const CACHED_RULESETS: usize = 16;
/// Further failures are printed and counted, but left out of the JSON.
const MAX_LISTED_FAILURES: usize = 10_000;

/// Check that stored matches are untouched and were played by the rules
///
/// It checks each entry's chain, each command's fields and times, the order and the timeouts, every
/// state hash, the signature, the ruleset's hash, and the match's rows. An unfinished match is checked
/// as far as it goes, and counted as unsigned.
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("what").required(true),
    after_help = "Example:
  carom audit verify --all
  carom audit verify --file dispute.carom --key 5f1c…"
)]
pub struct Args {
    /// One match
    #[arg(group = "what", value_name = "ID")]
    match_id: Option<Uuid>,
    /// Every match in the database
    #[arg(long, group = "what")]
    all: bool,
    /// A replay file, with no database
    #[arg(long, group = "what", value_name = "FILE")]
    file: Option<PathBuf>,
    /// A public key to trust, as `export` prints it; it takes the place of CAROM_SECRET
    #[arg(long, value_name = "KEY")]
    key: Vec<PublicKey>,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Default, Serialize)]
struct Report {
    verified: u64,
    /// Those of the verified that have not ended.
    unsigned: u64,
    entries: u64,
    failed_count: u64,
    failed: Vec<Failed>,
}

/// A file that cannot be read has no match or entry to name.
#[derive(Serialize)]
struct Failed {
    match_id: Option<Uuid>,
    seq: Option<i64>,
    reason: String,
}

pub async fn run(args: Args, output: Output) -> anyhow::Result<Verdict> {
    let settings = args.source.load()?;
    let keys = if args.key.is_empty() { settings.keyring()? } else { Keyring(args.key) };
    ensure!(
        !keys.0.is_empty(),
        "a signature needs a key to be checked by: set CAROM_SECRET, or pass --key or --data"
    );

    let mut report = Report::default();
    match (args.file, args.match_id) {
        (Some(path), _) => verify_file(&path, &keys, &mut report, output)?,
        (_, Some(id)) => {
            report.add(verify_match(&connect(&settings).await?, &keys, id).await?, output)
        }
        (None, None) => verify_all(&connect(&settings).await?, &keys, &mut report, output).await?,
    }
    output.say(report.summary());
    output.object(&report);
    Ok(Verdict::passed_if(report.failed_count == 0))
}

/// Verifies one stored match. The outer error means that the match could not be read at all.
pub async fn verify_match(
    store: &Store,
    keys: &Keyring,
    match_id: Uuid,
) -> anyhow::Result<Result<Verified, Failure>> {
    let stored = fetch(store, match_id).await?;
    Ok(verify(&stored.record, &stored.pinned(), keys))
}

fn verify_file(
    path: &Path,
    keys: &Keyring,
    report: &mut Report,
    output: Output,
) -> anyhow::Result<()> {
    let failed = match ReplayFile::parse(&read_file(path)?).map(Stored::from) {
        Err(error) => Failed { match_id: None, seq: None, reason: format!("{}: {error}", path.display()) },
        Ok(stored) => match verify(&stored.record, &stored.pinned(), keys) {
            // A file with no signed end fails, because anybody could have written it.
            Ok(Verified { signed: false, entries, .. }) => Failed {
                match_id: Some(stored.record.summary.match_id),
                seq: Some(i64::from(entries) + 1),
                reason: "the file replays, but has no signed end, so it proves nothing; export the match once it has ended".into(),
            },
            verdict => {
                report.add(verdict, output);
                return Ok(());
            }
        },
    };
    report.fail(failed, output);
    Ok(())
}

async fn verify_all(
    store: &Store,
    keys: &Keyring,
    report: &mut Report,
    output: Output,
) -> anyhow::Result<()> {
    let progress = output.progress(store.count_matches().await?, "matches");
    let mut reader = BatchReader { store, after: None, rulesets: BTreeMap::new() };
    let mut next = reader.next_batch().await?;
    while let Some(Batch { matches, unreadable }) = next {
        let (keys, size) = (keys.clone(), matches.len() + unreadable.len());
        let checking = tokio::task::spawn_blocking(move || -> Vec<_> {
            matches.par_iter().map(|(record, ruleset)| verify(record, ruleset, &keys)).collect()
        });
        let fetched = reader.next_batch().await;
        checking.await?.into_iter().for_each(|verdict| report.add(verdict, output));
        unreadable.into_iter().for_each(|failed| report.fail(failed, output));
        progress.advance(size as u64);
        next = fetched?;
    }
    Ok(())
}

/// Walks the `matches` table.
struct BatchReader<'a> {
    store: &'a Store,
    after: Option<Uuid>,
    rulesets: BTreeMap<Vec<u8>, Pinned>,
}

#[derive(Default)]
struct Batch {
    matches: Vec<(MatchRecord, Pinned)>,
    unreadable: Vec<Failed>,
}

impl BatchReader<'_> {
    async fn next_batch(&mut self) -> anyhow::Result<Option<Batch>> {
        let size = BATCH_PER_CORE * rayon::current_num_threads() as u32;
        let ids = self.store.match_ids_after(self.after, size).await?;
        let Some(&last) = ids.last() else { return Ok(None) };
        self.after = Some(last);

        let mut batch = Batch::default();
        let records = match self.store.stored_matches(&ids).await {
            Ok(records) => records,
            // If the batch cannot be read, its matches are read one at a time, so that one bad row
            // or a few very long logs do not fail the others.
            Err(_) => self.one_by_one(&ids, &mut batch.unreadable).await?,
        };
        for record in records {
            let ruleset = self.ruleset(pinned_hash(&record)).await?;
            batch.matches.push((record, ruleset));
        }
        Ok(Some(batch))
    }

    async fn one_by_one(
        &self,
        ids: &[Uuid],
        unreadable: &mut Vec<Failed>,
    ) -> anyhow::Result<Vec<MatchRecord>> {
        let mut records = Vec::new();
        for &id in ids {
            match self.store.stored_matches(&[id]).await {
                Err(error) if error.is_unreadable_row() => {
                    let reason = format!("a row cannot be read: {error}");
                    unreadable.push(Failed { match_id: Some(id), seq: None, reason });
                }
                found => records.extend(found?),
            }
        }
        Ok(records)
    }

    async fn ruleset(&mut self, hash: Vec<u8>) -> anyhow::Result<Pinned> {
        if let Some(known) = self.rulesets.get(&hash) {
            return Ok(known.clone());
        }
        // Matches come oldest first, so the rulesets in use change slowly.
        if self.rulesets.len() == CACHED_RULESETS {
            self.rulesets.clear();
        }
        let ruleset = load_ruleset(&hash, self.store.compiled_ruleset(&hash).await?);
        Ok(self.rulesets.entry(hash).or_insert(ruleset).clone())
    }
}

impl Report {
    fn add(&mut self, verdict: Result<Verified, Failure>, output: Output) {
        match verdict {
            Ok(verified) => {
                self.verified += 1;
                self.unsigned += u64::from(!verified.signed);
                self.entries += u64::from(verified.entries);
            }
            Err(Failure { match_id, seq, flaw }) => {
                self.fail(
                    Failed { match_id: Some(match_id), seq: Some(seq), reason: flaw.to_string() },
                    output,
                );
            }
        }
    }

    fn fail(&mut self, failed: Failed, output: Output) {
        let place = match (failed.match_id, failed.seq) {
            (Some(match_id), Some(seq)) => format!("match {match_id}, entry {seq}: "),
            (Some(match_id), None) => format!("match {match_id}: "),
            (None, _) => String::new(),
        };
        say(output, format_args!("FAILED {place}{}", failed.reason));
        self.failed_count += 1;
        if self.failed.len() < MAX_LISTED_FAILURES {
            self.failed.push(failed);
        }
    }

    fn summary(&self) -> String {
        let (matches, entries) =
            (count(self.verified, "match", "matches"), count(self.entries, "entry", "entries"));
        let live = match self.unsigned {
            0 => String::new(),
            unsigned => format!(", {unsigned} unfinished and so unsigned"),
        };
        format!("Verified {matches} ({entries}){live}; {} failed.", self.failed_count)
    }
}
