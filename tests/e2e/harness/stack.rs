//! A Postgres of the test's own, and `carom` processes beside it.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use carom_devtools::Postgres;
use carom_protocol::{Clocks, NewMatch, NewSeat, Session, new_seat::Occupant};
use carom_sdk::Client;
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use serde_json::Value;
use sqlx::{Connection, PgConnection};
use tempfile::TempDir;

pub const SECRET: &str = "a secret of more than thirty-two characters";
pub const ADMIN_TOKEN: &str = "the-admin-token-of-the-tests";
pub const THIS_RELEASE: &str = env!("CARGO_BIN_EXE_carom");

/// The program, with none of the caller's own settings.
pub fn carom() -> Command {
    without_settings(Path::new(THIS_RELEASE))
}

fn without_settings(program: &Path) -> Command {
    let mut command = Command::new(program);
    let ours = |name: &str| {
        name == "DATABASE_URL" || (name.starts_with("CAROM_") && name != "CAROM_POSTGRES_BIN")
    };
    for (name, _) in std::env::vars().filter(|(name, _)| ours(name)) {
        command.env_remove(name);
    }
    command.stdin(Stdio::null());
    command
}

pub struct Stack {
    pub postgres: Postgres,
    /// For a test's own files too. Commands run in it.
    pub dir: TempDir,
}

impl Stack {
    pub fn start() -> Self {
        #[allow(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but builds with cc alone"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let dir = tempfile::tempdir().unwrap();
        fs::set_permissions(dir.path(), fs::Permissions::from_mode(0o755)).unwrap();
        Self { postgres: Postgres::start(&dir.path().join("data")).unwrap(), dir }
    }

    /// `carom ARGS`, with this stack's settings.
    pub fn command(&self, args: &[&str]) -> Command {
        self.command_of(Path::new(THIS_RELEASE), args)
    }

    /// The same, for the binary of any release.
    pub fn command_of(&self, program: &Path, args: &[&str]) -> Command {
        let mut command = without_settings(program);
        command.args(args).current_dir(self.dir.path());
        command.envs([
            ("DATABASE_URL", self.postgres.url()),
            ("CAROM_SECRET", SECRET),
            ("CAROM_ADMIN_TOKEN", ADMIN_TOKEN),
        ]);
        command
    }

    /// Runs `carom ARGS --json`, and gives its exit code and its object.
    pub fn json(&self, args: &[&str]) -> (i32, Value) {
        let output = self.command(args).arg("--json").output().unwrap();
        let object = serde_json::from_slice(&output.stdout);
        let object = object.unwrap_or_else(|_| {
            panic!("no JSON from {args:?}: {}", String::from_utf8_lossy(&output.stderr))
        });
        (output.status.code().unwrap(), object)
    }

    /// A node on a free port.
    pub fn node(&self) -> Node {
        self.node_with("127.0.0.1:0", &[])
    }

    /// A node on this address, with more flags for `serve`. It is serving when this returns.
    pub fn node_with(&self, listen: &str, flags: &[&str]) -> Node {
        self.node_of(Path::new(THIS_RELEASE), listen, flags)
    }

    /// The same, for the binary of any release.
    pub fn node_of(&self, program: &Path, listen: &str, flags: &[&str]) -> Node {
        let arguments = [&["serve", "--json", "--listen", listen], flags].concat();
        self.node_from(self.command_of(program, &arguments))
    }

    /// The same, for any command that runs `serve --json`.
    pub fn node_from(&self, mut command: Command) -> Node {
        let log = tempfile::Builder::new().suffix(".log").tempfile_in(self.dir.path()).unwrap();
        let (file, log): (File, PathBuf) = log.keep().unwrap();
        let mut child = command.stdout(Stdio::piped()).stderr(file).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let mut node = Node { url: String::new(), child, log };
        let said: Value = serde_json::from_str(&line).unwrap_or_default();
        node.url =
            said["url"].as_str().unwrap_or_else(|| panic!("the node did not start: {line}")).into();
        node
    }

    pub async fn sql(&self) -> PgConnection {
        PgConnection::connect(self.postgres.url()).await.unwrap()
    }

    /// The one number that a query gives.
    pub async fn count(&self, query: &'static str) -> i64 {
        sqlx::query_scalar(query).fetch_one(&mut self.sql().await).await.unwrap()
    }
}

/// A `carom serve` process. Dropping it is `kill -9`.
pub struct Node {
    pub url: String,
    pub child: Child,
    log: PathBuf,
}

impl Node {
    /// `HOST:PORT`, for starting another in its place.
    pub fn address(&self) -> String {
        self.url.trim_start_matches("http://").into()
    }

    pub fn signal(&self, signal: Signal) {
        kill(Pid::from_raw(self.child.id().cast_signed()), signal).unwrap();
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap_or_default()
    }

    pub fn client(&self) -> Client {
        Client::new(&self.url).unwrap()
    }

    pub async fn player(&self) -> Session {
        self.client().admin(ADMIN_TOKEN).create_player("").await.unwrap()
    }

    /// A match of `duel` between two new players.
    pub async fn duel(&self) -> (String, [Session; 2]) {
        self.match_of(NewMatch { ruleset: "duel".into(), ..NewMatch::default() }).await
    }

    /// The same, but no clock ends it, however slow the test is.
    pub async fn unhurried_duel(&self) -> (String, [Session; 2]) {
        let long = Some(600_000);
        let clocks =
            Clocks { turn_ms: Some(0), ready_ms: long, grace_ms: long, ..Clocks::default() };
        self.match_of(NewMatch {
            ruleset: "duel".into(),
            clocks: Some(clocks),
            ..NewMatch::default()
        })
        .await
    }

    /// A match between two new players, who are seated here.
    pub async fn match_of(&self, new: NewMatch) -> (String, [Session; 2]) {
        let players = [self.player().await, self.player().await];
        let seat = |player: &Session| NewSeat {
            occupant: Some(Occupant::PlayerId(player.player_id.clone())),
            ..NewSeat::default()
        };
        let new = NewMatch { seats: players.iter().map(seat).collect(), ..new };
        let made = self
            .client()
            .admin(ADMIN_TOKEN)
            .create_match(&new, &players[0].player_id)
            .await
            .unwrap();
        (made.match_id, players)
    }

    /// Calls a route in JSON, and gives the status and the body.
    pub async fn http(&self, method: &str, path: &str, token: &str, body: Value) -> (u16, Value) {
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        let request = client
            .request(method.parse().unwrap(), format!("{}{path}", self.url))
            .bearer_auth(token);
        let request = if body.is_null() { request } else { request.json(&body) };
        let response = request.send().await.unwrap();
        (response.status().as_u16(), response.json().await.unwrap_or_default())
    }

    pub async fn get(&self, path: &str, token: &str) -> (u16, Value) {
        self.http("GET", path, token, Value::Null).await
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if std::thread::panicking() {
            let log = self.log();
            let last: Vec<&str> = log.lines().rev().take(40).collect();
            eprintln!("--- the end of the log of {}", self.url);
            last.iter().rev().for_each(|line| eprintln!("{line}"));
        }
    }
}
