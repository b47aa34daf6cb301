//! `carom ruleset`: a designer's loop, from a new folder to a game on the server.

mod budgets;
mod check;
mod compare;
mod diagnostics;
mod engine;
pub mod folder;
mod languages;
mod matches;
mod new;
mod page;
mod publish;
mod schema;
mod simulate;
mod test;
mod translate;
pub mod watch;

use crate::output::{Output, Verdict};

/// Start, check, test, balance, translate and publish a game
#[derive(clap::Args)]
#[command(after_help = "Example:
  carom ruleset new my-game
  carom ruleset test my-game
  carom ruleset simulate my-game --matches 2000")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    New(new::Args),
    Check(check::Args),
    Test(test::Args),
    Simulate(simulate::Args),
    Compare(compare::Args),
    Translate(translate::Args),
    Publish(publish::Args),
    Schema(schema::Args),
}

pub fn run(args: Args, output: Output) -> anyhow::Result<Verdict> {
    match args.command {
        Command::New(args) => new::run(args, output),
        Command::Check(args) => check::run(args, output),
        Command::Test(args) => test::run(args, output),
        Command::Simulate(args) => simulate::run(args, output),
        Command::Compare(args) => compare::run(args, output),
        Command::Translate(args) => translate::run(args, output),
        Command::Publish(args) => publish::run(args, output),
        Command::Schema(args) => schema::run(args, output),
    }
}
