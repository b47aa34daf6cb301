//! The `carom` program: arguments and printing. The work is done in the crates that it calls.
//!
//! Each command is a module with an `Args` and a `run`, and has one line in each list below.

mod audit;
mod bots;
mod chaos;
mod completions;
mod data_folder;
mod demo;
mod dev;
mod interrupt;
mod line_up;
mod logging;
mod output;
mod remote;
mod ruleset;
mod serve;
mod settings;
mod upgrade;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::output::{Output, Verdict};

/// A turn makes many small allocations, and jemalloc hands back the blocks that are still in the cache.
#[global_allocator]
static ALLOCATOR: tikv_jemallocator::Jemalloc = tikv_jemallocator::Jemalloc;

/// A backend for turn-based card battles with thin clients.
#[derive(Parser)]
#[command(name = "carom", version, after_help = "Example:\n  carom demo")]
struct Cli {
    /// Print one JSON object on stdout, and everything else on stderr
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Demo(demo::Args),
    Dev(dev::Args),
    Bots(bots::Args),
    Serve(Box<serve::Args>),
    Upgrade(upgrade::Args),
    Ruleset(ruleset::Args),
    Audit(audit::Args),
    Chaos(chaos::Args),
    Completions(completions::Args),
}

fn main() -> ExitCode {
    let Cli { json, command } = Cli::parse();
    let output = Output::new(json);
    output.conclude(run(command, output))
}

fn run(command: Command, output: Output) -> anyhow::Result<Verdict> {
    match command {
        Command::Demo(args) => demo::run(args, output),
        Command::Dev(args) => dev::run(args, output),
        Command::Bots(args) => bots::run(args, output),
        Command::Serve(args) => serve::run(*args, output),
        Command::Upgrade(args) => upgrade::run(args, output),
        Command::Ruleset(args) => ruleset::run(args, output),
        Command::Audit(args) => audit::run(args, output),
        Command::Chaos(args) => chaos::run(args, output),
        Command::Completions(args) => completions::run(args, output),
    }
}
