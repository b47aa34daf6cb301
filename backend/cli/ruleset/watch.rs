//! `carom dev --ruleset`: publishes a folder whenever it is saved.

use std::{path::PathBuf, time::Duration};

use carom_compiler::Sources;
use carom_sdk::Admin;

use super::{diagnostics::Findings, folder};
use crate::output::Output;

/// How often the folder is read. Polling works with every editor's way to save, and on shared
/// drives; file events do not.
const LOOK_EVERY: Duration = Duration::from_millis(250);

/// The folder's files, or why they cannot be read.
type FolderContents = Result<Sources, String>;

pub struct Watch {
    dir: PathBuf,
    output: Output,
    seen: FolderContents,
}

impl Watch {
    /// Fails if the folder holds no ruleset. A ruleset with errors is fine, since they may be
    /// corrected while it is watched.
    pub fn open(dir: PathBuf, output: Output) -> anyhow::Result<Self> {
        Ok(Self { seen: Ok(folder::read(&dir)?), dir, output })
    }

    /// Publishes the folder each time that it changes, and never returns.
    pub async fn follow(mut self, admin: &Admin) {
        let mut previous = self.seen.clone();
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            let look = folder::read(&self.dir).map_err(|cause| format!("{cause:#}"));
            // A half-written file may compile, so the folder is published only when two reads in a
            // row agree.
            if look == previous && look != self.seen {
                self.seen.clone_from(&look);
                self.publish(admin).await;
            }
            previous = look;
        }
    }

    /// Publishes what was seen last, or says why not.
    pub async fn publish(&self, admin: &Admin) {
        match self.try_publishing(admin).await {
            Ok(news) => self.output.say(news),
            Err(cause) => self.output.note(format_args!(
                "Not published: {cause}. It will be tried again at the next change."
            )),
        }
    }

    async fn try_publishing(&self, admin: &Admin) -> Result<String, String> {
        let findings = Findings::of(self.seen.as_ref()?);
        findings.show(&self.dir, self.output);
        let ruleset =
            findings.ruleset.ok_or_else(|| format!("{} has errors", self.dir.display()))?;
        let published =
            admin.publish_ruleset(ruleset.bytes()).await.map_err(|it| it.to_string())?;
        Ok(format!("New matches of {} now use {}.", published.name, published.hash))
    }
}
