//! Starting Carom and the floor, and seating matches at them.

use std::{
    fs, os::unix::fs::PermissionsExt, path::Path, process::Command, sync::Arc, time::Duration,
};

use anyhow::Context;
use carom_compiler::Sources;
use carom_devtools::Postgres;
use carom_protocol::{Clocks, Level, NewMatch, NewSeat, Session, new_seat::Occupant};
use carom_sdk::{Admin, Client};
use carom_store::Store;
use futures_util::{StreamExt, TryStreamExt, stream};
use sqlx::{Connection, PgConnection};
use tempfile::TempDir;

use crate::{
    players::{Players, Table},
    process::{CpuReading, Process, cpu_us},
    switch::Switch,
};

pub const WORKERS: usize = 2;
pub const ADMIN_TOKEN: &str = "the-benchmark";

pub struct Carom {
    pub node: Process,
    pub url: String,
    /// Leads straight to Postgres, whatever the node's own delay is.
    pub database_url: String,
    /// What the node connects through, if Postgres is to seem far away.
    link: Option<Switch>,
    postmaster: u32,
    _postgres: Postgres,
    dir: TempDir,
}

impl Carom {
    /// A node with its default settings, on a Postgres of its own with fsync on.
    pub async fn start() -> anyhow::Result<Self> {
        Self::start_with(&[], Duration::ZERO).await
    }

    /// The same with more flags for `carom serve`, and with this round trip to Postgres.
    pub async fn start_with(flags: &[&str], round_trip: Duration) -> anyhow::Result<Self> {
        let dir = tempfile::tempdir()?;
        fs::set_permissions(dir.path(), fs::Permissions::from_mode(0o755))?;
        let postgres = Postgres::start(&dir.path().join("data"))?;
        let database_url = postgres.url().to_owned();
        let link = (!round_trip.is_zero()).then(|| Switch::to(&database_url));
        if let Some(link) = &link {
            link.delay(round_trip / 2);
        }
        let through = link.as_ref().map_or(&database_url, |link| &link.url);
        let (node, url) = start_node(through, dir.path(), flags)?;
        let first_line = "SELECT split_part(pg_read_file('postmaster.pid'), E'\\n', 1)::integer";
        let postmaster: i32 = sqlx::query_scalar(first_line)
            .fetch_one(&mut PgConnection::connect(&database_url).await?)
            .await?;
        let postmaster = postmaster.cast_unsigned();
        let carom = Self { node, url, database_url, link, postmaster, _postgres: postgres, dir };
        carom.publish(include_str!("ruleset.toml")).await?;
        Ok(carom)
    }

    /// Changes the round trip to Postgres, if the node was started with one.
    pub fn set_round_trip(&self, round_trip: Duration) {
        if let Some(link) = &self.link {
            link.delay(round_trip / 2);
        }
    }

    /// Starts one more node on the same database and link, and returns it with its URL.
    pub fn another_node(&self, flags: &[&str]) -> anyhow::Result<(Process, String)> {
        let through = self.link.as_ref().map_or(&self.database_url, |link| &link.url);
        start_node(through, self.dir.path(), flags)
    }

    /// Stops the node, and starts a new one in its place. It has another URL.
    pub fn restart_node(&mut self, flags: &[&str]) -> anyhow::Result<()> {
        self.node.stop()?;
        (self.node, self.url) = self.another_node(flags)?;
        Ok(())
    }

    pub async fn connect(&self) -> sqlx::Result<PgConnection> {
        PgConnection::connect(&self.database_url).await
    }

    /// Publishes the ruleset that this `ruleset.toml` describes, under the name that it gives.
    pub async fn publish(&self, toml: &str) -> anyhow::Result<()> {
        let mut sources = Sources::default();
        sources.insert("ruleset.toml", toml.as_bytes().to_vec());
        let ruleset = carom_compiler::compile(&sources)?;
        let store = Store::connect(&self.database_url).await?;
        store.publish_ruleset(ruleset.name(), ruleset.hash(), ruleset.bytes(), false).await?;
        Ok(())
    }

    /// The node's, and that of all of Postgres's processes.
    pub fn cpu_us(&self) -> [f64; 2] {
        [cpu_us(self.node.id()), cpu_us(self.postmaster)]
    }

    /// The same two, for a span in which a thread or a connection may end.
    pub fn read_cpu(&self) -> [CpuReading; 2] {
        [self.node.id(), self.postmaster].map(CpuReading::of)
    }

    /// Seats matches of `exchange`, which repeat one command, or of a game that bots play.
    pub async fn seat(&self, ruleset: &str, matches: usize) -> anyhow::Result<Players> {
        let client = Client::new(&self.url)?;
        let admin = client.admin(ADMIN_TOKEN);
        let catalogue = carom_compiler::shipped_ruleset(ruleset)
            .map(|ruleset| Arc::new(ruleset.catalogue().clone()));
        let seat = async |index: usize| {
            let sessions = [create_player(&admin).await?, create_player(&admin).await?];
            let seats = sessions.iter().map(|session| NewSeat {
                occupant: Some(Occupant::PlayerId(session.player_id.clone())),
                ..NewSeat::default()
            });
            // Clocks run, but must outlast the other servers' windows.
            let clocks = Some(Clocks { turn_ms: Some(600_000), ..Clocks::default() });
            let new = NewMatch {
                ruleset: ruleset.into(),
                seats: seats.collect(),
                clocks,
                ..NewMatch::default()
            };
            let id = patiently(async || admin.create_match(&new, &sessions[0].player_id).await)
                .await?
                .match_id;
            Table::seat(
                &self.url,
                &id,
                Level::FIRST,
                sessions.map(|session| session.token),
                catalogue.clone(),
                index,
            )
            .await
        };
        stream::iter(0..matches).map(seat).buffered(8).try_collect().await.map(Players)
    }
}

pub async fn create_player(admin: &Admin) -> Result<Session, carom_sdk::Error> {
    patiently(async || admin.create_player("").await).await
}

/// Repeats a call of the set-up, which a busy node may refuse, for up to five seconds of waiting.
pub async fn patiently<T, E>(call: impl AsyncFn() -> Result<T, E>) -> Result<T, E> {
    for _ in 0..100 {
        if let Ok(answer) = call().await {
            return Ok(answer);
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    call().await
}

/// The node and its URL. It listens on a free port, unless `flags` has `--listen`.
fn start_node(database_url: &str, dir: &Path, flags: &[&str]) -> anyhow::Result<(Process, String)> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_carom"));
    command.args(["serve", "--json"]).args(flags).current_dir(dir);
    command.envs([
        ("DATABASE_URL", database_url),
        ("CAROM_ADMIN_TOKEN", ADMIN_TOKEN),
        ("CAROM_SECRET", &"b".repeat(32)),
        ("CAROM_LISTEN", "127.0.0.1:0"),
        ("CAROM_WORKERS", &WORKERS.to_string()),
        ("CAROM_LOG", "warn"),
    ]);
    let mut node = Process::spawn(&mut command)?;
    let said: serde_json::Value = serde_json::from_str(&node.read_line()?)?;
    let url = said["url"].as_str().with_context(|| format!("the node did not start: {said}"))?;
    Ok((node, url.to_owned()))
}

pub struct Floor {
    pub server: Process,
    url: String,
}

impl Floor {
    pub fn start() -> anyhow::Result<Self> {
        let mut server = Process::spawn(Command::new(std::env::current_exe()?).arg("floor"))?;
        Ok(Self { url: server.read_line()?, server })
    }

    pub async fn seat(&self, ids: std::ops::Range<usize>) -> anyhow::Result<Players> {
        let seat = async |index: usize| {
            Table::seat(
                &self.url,
                &index.to_string(),
                Level::FIRST,
                Default::default(),
                None,
                index,
            )
            .await
        };
        stream::iter(ids).map(seat).buffered(8).try_collect().await.map(Players)
    }
}
