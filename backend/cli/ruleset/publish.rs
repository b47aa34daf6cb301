//! `carom ruleset publish`.

use std::path::PathBuf;

use anyhow::Context;
use carom_sdk::Client;

use super::{
    diagnostics::{Findings, WarningArgs},
    folder,
};
use crate::{
    output::{Output, Verdict},
    remote::{self, TrustArgs},
};

/// Make a ruleset the current one of its name, on every node, with no restart
///
/// Live and stored matches keep the ruleset that they began with. The admin token is taken from
/// CAROM_ADMIN_TOKEN.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  CAROM_ADMIN_TOKEN=... carom ruleset publish my-game --url https://games.example"
)]
pub struct Args {
    /// The ruleset's folder
    dir: PathBuf,
    /// Any one node, or the load balancer
    #[arg(long, default_value = "http://127.0.0.1:7700")]
    url: String,
    #[command(flatten)]
    trust: TrustArgs,
    #[command(flatten)]
    warnings: WarningArgs,
}

#[tokio::main(flavor = "current_thread")]
pub async fn run(
    Args { dir, url, trust, warnings }: Args,
    output: Output,
) -> anyhow::Result<Verdict> {
    let findings = Findings::of(&folder::read(&dir)?);
    findings.show(&dir, output);
    let ruleset = if warnings.allow(&findings, output) { findings.ruleset.as_ref() } else { None };
    if let Some(ruleset) = ruleset {
        let admin =
            Client::with_options(&url, &trust.client_options()?)?.admin(&remote::admin_token()?);
        let published =
            admin.publish_ruleset(ruleset.bytes()).await.context("could not publish")?;
        output.say(format_args!(
            "New matches of {} at {url} now use {}.",
            published.name, published.hash
        ));
    }
    output.object(&findings.object());
    Ok(Verdict::passed_if(ruleset.is_some()))
}
