//! `carom ruleset translate`.

use std::path::PathBuf;

use anyhow::ensure;
use carom_compiler::{Sources, refresh_languages};

use super::{diagnostics::Findings, folder, languages};
use crate::output::{Output, Verdict};

/// Write or refresh the language sheets, and report what is missing, stale or no longer used
///
/// New texts get rows at the end. Where a text has changed, the one that was translated goes into
/// the column `old source`; correct the translation, and empty that cell. No translation, note or
/// column is ever removed.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  carom ruleset translate my-game")]
pub struct Args {
    /// The ruleset's folder
    dir: PathBuf,
}

pub fn run(Args { dir }: Args, output: Output) -> anyhow::Result<Verdict> {
    let mut sources = folder::read(&dir)?;
    let (findings, written) = match refresh_languages(&sources) {
        Ok(changed) => {
            for (name, bytes) in changed.iter() {
                folder::replace(&dir, name, bytes)?;
                output.say(format_args!("Wrote {}.", dir.join(name).display()));
                sources.insert(name, bytes);
            }
            (Findings::of(&sources), changed)
        }
        Err(errors) => (Findings::failed(errors), Sources::default()),
    };
    findings.show(&dir, output);
    ensure!(
        findings.ruleset.is_none() || !findings.languages.is_empty(),
        "the ruleset has no other language; for German, add these lines to the top of {}:\n\n  \
         language = \"en\"\n  languages.de.sheet = \"text/de.csv\"",
        dir.join("ruleset.toml").display()
    );
    findings.languages.iter().for_each(|status| languages::show(status, &dir, output));
    let mut object = findings.object();
    object["written"] = written.iter().map(|(name, _)| name).collect();
    object["languages"] = languages::listed(&findings.languages);
    output.object(&object);
    Ok(Verdict::passed_if(findings.errors.is_empty()))
}
