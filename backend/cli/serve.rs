//! `carom serve`: a production node.

use std::{net::SocketAddr, path::PathBuf};

use carom_server::{AddressRange, Node};

use crate::{
    interrupt::Interrupt,
    logging::{self, LogFormat},
    output::{Output, Verdict},
    settings::{SharedArgs, overlay},
};

/// Run a production node
///
/// It needs DATABASE_URL, CAROM_SECRET and CAROM_ADMIN_TOKEN, and migrates the database on start.
/// On SIGTERM or Ctrl-C it hands its matches to the other nodes. CAROM_LOG sets the log's levels.
#[derive(clap::Args)]
#[command(after_help = "Example:
  export DATABASE_URL=postgres://carom@localhost/carom
  export CAROM_SECRET=$(openssl rand -hex 32) CAROM_ADMIN_TOKEN=$(openssl rand -hex 32)
  carom serve --listen 0.0.0.0:7700")]
pub struct Args {
    /// The address and port to serve on [default: 127.0.0.1:7700]
    #[arg(long, env = "CAROM_LISTEN", value_name = "ADDR")]
    listen: Option<SocketAddr>,
    /// How other nodes reach this one, such as http://10.0.0.5:7700 [default: the listen address]
    #[arg(long, env = "CAROM_ADVERTISE", value_name = "URL")]
    advertise: Option<String>,
    #[command(flatten)]
    shared: SharedArgs,
    /// Opens the routes under /v1/admin
    #[arg(long, env = "CAROM_ADMIN_TOKEN", hide_env_values = true, value_name = "TOKEN")]
    admin_token: Option<String>,
    /// Reads finished matches in the console, and changes nothing [default: none]
    #[arg(long, env = "CAROM_SUPPORT_TOKEN", hide_env_values = true, value_name = "TOKEN")]
    support_token: Option<String>,
    /// Connections to Postgres for requests; a node holds up to three more [default: 16]
    #[arg(long, env = "CAROM_POOL_SIZE", value_name = "N")]
    pool_size: Option<u32>,
    /// Start at most one commit in this time [default: 20]
    #[arg(long, env = "CAROM_COMMIT_INTERVAL_MS", value_name = "N")]
    commit_interval_ms: Option<u32>,
    /// How long a player's token lasts before it has to be renewed [default: 3600]
    #[arg(long, env = "CAROM_TOKEN_LIFETIME_S", value_name = "N")]
    token_lifetime_s: Option<u32>,
    /// Take no more matches than this [default: 10000]
    #[arg(long, env = "CAROM_MAX_MATCHES", value_name = "N")]
    max_matches: Option<u32>,
    /// Matches with no socket open from one address, once the node is nearly full; 0 for no limit [default: 100]
    #[arg(long, env = "CAROM_UNATTENDED_MATCHES_PER_ADDRESS", value_name = "N")]
    unattended_matches_per_address: Option<u32>,
    /// Requests and new sockets from one address, each second; 0 for no limit [default: 2000]
    #[arg(long, env = "CAROM_REQUESTS_PER_ADDRESS", value_name = "N")]
    requests_per_address: Option<u32>,
    /// Sign-ins from one address, each second; 0 for no limit [default: 200]
    #[arg(long, env = "CAROM_SIGN_INS_PER_ADDRESS", value_name = "N")]
    sign_ins_per_address: Option<u32>,
    /// Sockets that have not yet shown a token; one address may hold half [default: 8192]
    #[arg(long, env = "CAROM_MAX_ANONYMOUS_SOCKETS", value_name = "N")]
    max_anonymous_sockets: Option<u32>,
    /// Keep an idle HTTP connection this long, which must be longer than the balancer does [default: 75]
    #[arg(long, env = "CAROM_HTTP_KEEP_ALIVE_S", value_name = "N")]
    http_keep_alive_s: Option<u32>,
    /// Threads that serve sockets; as many again serve HTTP [default: one for each core]
    #[arg(long, env = "CAROM_WORKERS", value_name = "N")]
    workers: Option<u32>,
    /// Believe X-Forwarded-For from these addresses or ranges, separated by commas
    #[arg(long, env = "CAROM_TRUSTED_PROXIES", value_delimiter = ',', value_name = "RANGES")]
    trusted_proxies: Option<Vec<AddressRange>>,
    /// MaxMind-format files of networks and countries, for pairing, separated by commas
    #[arg(long, env = "CAROM_GEOIP_FILES", value_delimiter = ',', value_name = "FILES")]
    geoip_files: Option<Vec<PathBuf>>,
    /// The `iss` of the JWTs that players sign in with
    #[arg(long, env = "CAROM_JWT_ISSUER", value_name = "TEXT")]
    jwt_issuer: Option<String>,
    /// An `aud` that those JWTs must have
    #[arg(long, env = "CAROM_JWT_AUDIENCE", value_name = "TEXT")]
    jwt_audience: Option<String>,
    /// Where the public keys that sign them are
    #[arg(long, env = "CAROM_JWKS_URL", value_name = "URL")]
    jwks_url: Option<String>,
    /// Shared secrets that sign them, separated by commas
    #[arg(
        long,
        env = "CAROM_JWT_SECRETS",
        hide_env_values = true,
        value_delimiter = ',',
        value_name = "SECRETS"
    )]
    jwt_secrets: Option<Vec<String>>,
    /// Shared secrets that sign loadouts, separated by commas
    #[arg(
        long,
        env = "CAROM_LOADOUT_SECRETS",
        hide_env_values = true,
        value_delimiter = ',',
        value_name = "SECRETS"
    )]
    loadout_secrets: Option<Vec<String>>,
    /// Where to send webhooks
    #[arg(long, env = "CAROM_WEBHOOK_URL", hide_env_values = true, value_name = "URL")]
    webhook_url: Option<String>,
    /// Secrets that sign webhooks, each like whsec_BASE64, separated by commas
    #[arg(
        long,
        env = "CAROM_WEBHOOK_SECRETS",
        hide_env_values = true,
        value_delimiter = ',',
        value_name = "SECRETS"
    )]
    webhook_secrets: Option<Vec<String>>,
    /// The webhooks to send, separated by commas: match.ended, match.started, seat.awaited,
    /// seat.deadline_near, challenge.received [default: match.ended]
    #[arg(long, env = "CAROM_WEBHOOK_TYPES", value_delimiter = ',', value_name = "TYPES")]
    webhook_types: Option<Vec<String>>,
    /// The form of the log on stderr
    #[arg(long, env = "CAROM_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    log_format: LogFormat,
}

pub fn run(args: Args, output: Output) -> anyhow::Result<Verdict> {
    let mut settings = args.shared.load()?;
    overlay(&mut settings.listen, args.listen);
    overlay(&mut settings.advertise, args.advertise.map(Some));
    overlay(&mut settings.admin_token, args.admin_token);
    overlay(&mut settings.support_token, args.support_token);
    overlay(&mut settings.pool_size, args.pool_size);
    overlay(&mut settings.commit_interval_ms, args.commit_interval_ms);
    overlay(&mut settings.token_lifetime_s, args.token_lifetime_s);
    overlay(&mut settings.max_matches, args.max_matches);
    overlay(&mut settings.unattended_matches_per_address, args.unattended_matches_per_address);
    overlay(&mut settings.requests_per_address, args.requests_per_address);
    overlay(&mut settings.sign_ins_per_address, args.sign_ins_per_address);
    overlay(&mut settings.max_anonymous_sockets, args.max_anonymous_sockets);
    overlay(&mut settings.http_keep_alive_s, args.http_keep_alive_s);
    overlay(&mut settings.workers, args.workers.map(Some));
    overlay(&mut settings.trusted_proxies, args.trusted_proxies);
    overlay(&mut settings.geoip_files, args.geoip_files);
    overlay(&mut settings.jwt_issuer, args.jwt_issuer.map(Some));
    overlay(&mut settings.jwt_audience, args.jwt_audience.map(Some));
    overlay(&mut settings.jwks_url, args.jwks_url.map(Some));
    overlay(&mut settings.jwt_secrets, args.jwt_secrets);
    overlay(&mut settings.loadout_secrets, args.loadout_secrets);
    overlay(&mut settings.webhook_url, args.webhook_url.map(Some));
    overlay(&mut settings.webhook_secrets, args.webhook_secrets);
    overlay(&mut settings.webhook_types, args.webhook_types);
    logging::start(args.log_format, "warn,carom_server=info")?;

    tokio::runtime::Runtime::new()?.block_on(async {
        let mut interrupt = Interrupt::listen()?;
        let mut node = Node::start(settings).await?;
        output.object(&serde_json::json!({ "url": format!("http://{}", node.address()) }));
        let failure = tokio::select! {
            () = interrupt.received() => None,
            failure = node.failure() => Some(failure),
        };
        if let Some(failure) = &failure {
            tracing::error!(failure, "the node cannot go on");
        }
        node.stop().await;
        Ok(Verdict::passed_if(failure.is_none()))
    })
}
