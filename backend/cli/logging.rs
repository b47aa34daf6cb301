//! A server's log, on stderr.

use std::io::{self, IsTerminal};

use tracing_subscriber::EnvFilter;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum LogFormat {
    Text,
    /// One object on each line
    Json,
}

/// Starts logging at the levels in `CAROM_LOG`, or else at `levels`.
pub fn start(format: LogFormat, levels: &str) -> anyhow::Result<()> {
    let levels = std::env::var("CAROM_LOG").unwrap_or_else(|_| levels.to_owned());
    let filter = EnvFilter::try_new(for_every_server_crate(&levels)).map_err(|error| {
        anyhow::anyhow!(
            "CAROM_LOG is {levels:?}, not levels such as \"warn,carom_server=debug\": {error}"
        )
    })?;
    let logger = tracing_subscriber::fmt().with_env_filter(filter).with_writer(io::stderr);
    match format {
        LogFormat::Text => logger.with_target(false).with_ansi(io::stderr().is_terminal()).init(),
        LogFormat::Json => logger.json().flatten_event(true).init(),
    }
    Ok(())
}

/// To an operator, `carom_server` means the whole node, though some of its lines come from other crates.
fn for_every_server_crate(levels: &str) -> String {
    let mut directives = Vec::new();
    for directive in levels.split(',') {
        if directive.split('=').next() == Some("carom_server") {
            directives.extend(
                ["carom_auth", "carom_lobby"].map(|name| directive.replace("carom_server", name)),
            );
        }
    }
    // The operator's own directives come last, so that one which names a crate wins.
    directives.push(levels.to_owned());
    directives.join(",")
}

#[test]
fn a_level_for_the_server_covers_auth_and_the_lobby_unless_they_have_their_own() {
    let filter =
        EnvFilter::new(for_every_server_crate("warn,carom_lobby=error,carom_server=debug"));
    let mut directives: Vec<_> = filter.to_string().split(',').map(str::to_owned).collect();
    directives.sort();

    assert_eq!(directives, ["carom_auth=debug", "carom_lobby=error", "carom_server=debug", "warn"]);
}
