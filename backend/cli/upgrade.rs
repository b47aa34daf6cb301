//! `carom upgrade`: raises the database's engine version.

use std::time::Duration;

use anyhow::{Context, bail};
use carom_store::{Store, StoreError, Upgrade};
use serde_json::json;

use crate::{
    output::{Output, Verdict, program},
    settings::SharedArgs,
};

/// Raise the database's engine version to this release's; there is no way back
///
/// Run it once every node runs this release and you will not roll back. New matches then get this
/// release's rules and features, live and stored ones keep theirs, and no node needs a restart. The
/// database refuses older releases from then on.
///
/// While an older node holds a lease, it changes nothing and exits with 1. Running it again is harmless.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  carom upgrade --dry-run\n  carom upgrade")]
pub struct Args {
    /// Say what would happen and what stands in the way, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    shared: SharedArgs,
}

const NO_WAY_BACK: &str = "There is no way back: an older release";
const DATING_FAILED: &str =
    "the version is raised, but older ratings are not all dated; run the upgrade again to go on";

#[tokio::main(flavor = "current_thread")]
pub async fn run(Args { dry_run, shared }: Args, output: Output) -> anyhow::Result<Verdict> {
    let settings = shared.load()?;
    if settings.database_url.is_empty() {
        bail!("DATABASE_URL is not set; `carom dev` upgrades its own database when it starts");
    }
    let store = Store::connect(&settings.database_url).await?;
    let upgrade = if dry_run { store.plan_upgrade().await? } else { store.upgrade().await? };

    output.say(describe(&upgrade, dry_run));
    if !dry_run && upgrade.older_nodes.is_empty() {
        let dated = store.date_ratings().await.context(DATING_FAILED)?;
        if dated > 0 {
            output.say(format!("Ratings dated from their last matches: {dated}."));
        }
    }
    let older_nodes = upgrade.older_nodes.iter().map(|node| {
        json!({ "node_id": node.node_id, "url": node.url, "engine_version": node.engine_version })
    });
    output.object(&json!({
        "from": upgrade.from,
        "to": upgrade.to,
        "upgraded": !dry_run && upgrade.raises_version(),
        "older_nodes": older_nodes.collect::<Vec<_>>(),
    }));
    Ok(Verdict::passed_if(upgrade.older_nodes.is_empty()))
}

/// Upgrades the database of `carom dev`, if an older release made it.
pub async fn upgrade_for_dev(database_url: &str, output: Output) -> anyhow::Result<()> {
    let store = Store::connect(database_url).await?;
    let mut upgrade = match store.upgrade().await {
        Err(StoreError::NoTables) => return Ok(()),
        upgrade => upgrade?,
    };
    // If the last `carom dev` was killed a moment ago, its lease has yet to run out.
    if let Some(ms_left) = upgrade.older_nodes.iter().map(|node| node.lease_left_ms).max() {
        tokio::time::sleep(Duration::from_millis(ms_left.into())).await;
        upgrade = store.upgrade().await?;
    }
    if upgrade.from < upgrade.to {
        output.note(describe(&upgrade, false));
    }
    if upgrade.raises_version() {
        store.date_ratings().await?;
    }
    Ok(())
}

fn describe(upgrade: &Upgrade, dry_run: bool) -> String {
    let Upgrade { from, to, older_nodes } = upgrade;
    if from >= to {
        return format!("The database is at engine version {from} already.");
    }
    if !older_nodes.is_empty() {
        let nodes = older_nodes.iter().map(|node| {
            format!(
                "  {} knows version {} (node {})\n",
                node.url, node.engine_version, node.node_id
            )
        });
        return format!(
            "The database stays at engine version {from}. It cannot go to {to} while an older node \
             holds a lease:\n\n{}\nStop each one, or replace it with this release. Then run `{} upgrade`.",
            nodes.collect::<String>(),
            program(),
        );
    }
    if dry_run {
        format!(
            "Nothing stands in the way. Without --dry-run, this raises the database from engine \
             version {from} to {to}.\n{NO_WAY_BACK} would no longer start on this database, or write to it."
        )
    } else {
        format!(
            "Raised the database from engine version {from} to {to}, which new matches now use.\n\
             {NO_WAY_BACK} can no longer start on this database, or write to it."
        )
    }
}
