//! `carom dev`: a server with its own Postgres and secrets, kept in a data folder.

use std::{
    net::{Ipv4Addr, Ipv6Addr, SocketAddr},
    path::PathBuf,
};

use carom_sdk::Client;
use carom_server::Node;

use crate::{
    data_folder::{self, SETTINGS_FILE},
    interrupt::Interrupt,
    logging::{self, LogFormat},
    output::{Output, Verdict, program},
    ruleset::watch::Watch,
    settings::overlay,
    upgrade::upgrade_for_dev,
};

/// Run a server for development, with its own Postgres and secrets
///
/// The data folder keeps players and matches from one run to the next. Its carom.toml takes any
/// setting of `carom serve`, and `carom audit --data DIR` reads its matches. A database that an
/// older release made is upgraded, as by `carom upgrade`. It offers every shipped game.
#[derive(clap::Args)]
#[command(after_help = "Example:
  carom dev --listen 0.0.0.0:7700 --data .carom
  carom dev --ruleset my-game")]
pub struct Args {
    /// The address and port to serve on [default: 127.0.0.1:7700]
    #[arg(long, env = "CAROM_LISTEN", value_name = "ADDR")]
    listen: Option<SocketAddr>,
    /// Where the database and the settings are kept
    #[arg(long, value_name = "DIR", default_value = ".carom")]
    data: PathBuf,
    /// Use this in place of the one in the data folder
    #[arg(long, env = "CAROM_ADMIN_TOKEN", hide_env_values = true, value_name = "TOKEN")]
    admin_token: Option<String>,
    /// Publish the ruleset in this folder, and again whenever one of its files is saved
    #[arg(long, value_name = "DIR")]
    ruleset: Option<PathBuf>,
}

#[tokio::main]
pub async fn run(args: Args, output: Output) -> anyhow::Result<Verdict> {
    logging::start(LogFormat::Text, "warn,carom_server=info")?;
    let mut interrupt = Interrupt::listen()?;
    let watch = args.ruleset.map(|dir| Watch::open(dir, output)).transpose()?;
    let (_postgres, mut settings) = data_folder::open(&args.data, output)?;
    overlay(&mut settings.listen, args.listen);
    overlay(&mut settings.admin_token, args.admin_token);
    settings.default_to_all_games();
    let admin_token = settings.admin_token.clone();
    upgrade_for_dev(&settings.database_url, output).await?;
    let mut node = Node::start(settings).await?;

    let (url, config) = (local_url(node.address()), args.data.join(SETTINGS_FILE));
    let admin = Client::new(&url)?.admin(&admin_token);
    if let Some(watch) = &watch {
        watch.publish(&admin).await;
    }
    let (carom, console) = (program(), console_link(&url, &admin_token));
    output.say(format_args!(
        "\nCarom is at {url}. Ctrl-C stops it and its Postgres.\n\n  \
         Console      {console}\n  \
         Admin token  {admin_token}\n  \
         Settings     {config}\n\n\
         In another terminal:\n\n  \
         export CAROM_ADMIN_TOKEN={admin_token}\n  \
         {carom} bots --url {url} --matches 20\n  \
         {carom} audit verify --all --data {data:?}\n",
        data = args.data,
        config = config.display(),
    ));
    output.object(&serde_json::json!({
        "url": url,
        "console": console,
        "admin_token": admin_token,
        "config": config.to_string_lossy(),
    }));

    let republishing = async {
        match watch {
            Some(watch) => watch.follow(&admin).await,
            None => std::future::pending().await,
        }
    };
    let failure = tokio::select! {
        () = interrupt.received() => None,
        () = republishing => None,
        failure = node.failure() => Some(failure),
    };
    if let Some(cause) = &failure {
        output.note(format_args!("The server broke down: {cause}"));
    }
    node.stop().await;
    Ok(Verdict::passed_if(failure.is_none()))
}

/// The URL at which a browser reaches the server. It uses loopback for 0.0.0.0, which a container
/// listens on and a browser will not open.
fn local_url(mut address: SocketAddr) -> String {
    if address.ip().is_unspecified() {
        address.set_ip(match address {
            SocketAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
            SocketAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
        });
    }
    format!("http://{address}")
}

/// A link that signs in to the console. The token is in the fragment, which a browser sends to no
/// server or proxy.
fn console_link(url: &str, token: &str) -> String {
    let escaped = token.bytes().map(|byte| match byte {
        b'-' | b'_' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    });
    format!("{url}/console#/?token={}", escaped.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_on_every_address_is_linked_to_by_loopback() {
        for (listen, url) in [
            ("0.0.0.0:7700", "http://127.0.0.1:7700"),
            ("[::]:7700", "http://[::1]:7700"),
            ("10.0.0.5:80", "http://10.0.0.5:80"),
        ] {
            assert_eq!(local_url(listen.parse().unwrap()), url);
        }
    }
}
