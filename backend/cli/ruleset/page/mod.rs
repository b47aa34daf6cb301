//! `--html FILE`: a report as one page, with no script and nothing to fetch.

mod plot;

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Context;
use askama::Template;
use carom_rules::Ruleset;
pub use plot::{Estimate, Plot, Row, Unit};

use crate::output::Output;

#[derive(clap::Args)]
pub struct PageArgs {
    /// Also write the report to this file, as one web page with plots
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl PageArgs {
    /// Finds out, before any match is played, whether the file can be written.
    pub fn check(&self) -> anyhow::Result<()> {
        let Some(path) = &self.html else { return Ok(()) };
        fs::File::options().append(true).create(true).open(path).with_context(|| cannot(path))?;
        Ok(())
    }

    pub fn write(&self, page: &Page, output: Output) -> anyhow::Result<()> {
        let Some(path) = &self.html else { return Ok(()) };
        fs::write(path, page.render()?).with_context(|| cannot(path))?;
        output.note(format_args!("Wrote {}.", path.display()));
        Ok(())
    }
}

fn cannot(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// The template escapes every one of these texts.
#[derive(Template)]
#[template(path = "page.html", config = "backend/cli/ruleset/page/askama.toml")]
pub struct Page {
    pub title: String,
    pub summary: Vec<String>,
    /// Each thing that changed, and its changes.
    pub changes: Vec<(String, Vec<String>)>,
    /// How to read the plots.
    pub legend: &'static str,
    pub plots: Vec<Plot>,
    pub notes: Vec<String>,
}

/// Empty unless the ruleset has the card, with a title that says more than its name.
pub fn card_title(rules: &Ruleset, name: &str) -> String {
    let cards = &rules.catalogue().cards;
    let found = cards.binary_search_by(|card| card.name.as_str().cmp(name));
    let title = found.map_or("", |at| &cards[at].title);
    if title.to_lowercase().replace(' ', "_") == name { String::new() } else { title.to_owned() }
}
