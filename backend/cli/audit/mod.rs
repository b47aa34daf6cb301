//! `carom audit`: find a match, read it, check it, hand it over, compare it, and delete old ones.

mod diff;
mod export;
mod list;
mod prune;
mod show;
mod source;
mod text;
mod timeline;
pub mod verify;

pub use self::verify::verify_match;
use crate::output::{Output, Verdict};

/// Find, read, verify and compare stored matches
#[derive(clap::Args)]
#[command(after_help = "Example:
  carom audit list --player Ada --started-after 2d
  carom audit show MATCH_ID
  carom audit verify --all")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    List(list::Args),
    Show(show::Args),
    Verify(verify::Args),
    Export(export::Args),
    Diff(diff::Args),
    Prune(prune::Args),
}

pub fn run(args: Args, output: Output) -> anyhow::Result<Verdict> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        match args.command {
            Command::List(args) => list::run(args, output).await,
            Command::Show(args) => show::run(args, output).await,
            Command::Verify(args) => verify::run(args, output).await,
            Command::Export(args) => export::run(args, output).await,
            Command::Diff(args) => diff::run(args, output).await,
            Command::Prune(args) => prune::run(args, output).await,
        }
    })
}
