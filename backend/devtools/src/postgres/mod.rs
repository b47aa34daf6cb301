//! A Postgres of our own, from the installed programs, with its cluster in a data folder.
//!
//! It listens on loopback only and asks for a random password that only the folder's owner can
//! read. It has no Unix socket, whose path could not be longer than about a hundred bytes.

mod error;
mod folder;
mod leftover;
mod programs;
#[cfg(test)]
mod tests;
mod watchdog;

use std::{
    fs,
    net::{Ipv4Addr, TcpListener},
    path::Path,
    process::{Child, Command},
    thread,
    time::{Duration, Instant},
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};

pub use self::error::PostgresError;
use self::{error::Doing, folder::Folder, programs::Programs, watchdog::Watchdog};
use crate::limits::{POSTGRES_PATIENCE, POSTGRES_PORTS, POSTGRES_START_ATTEMPTS};

/// A running Postgres. It stops when this is dropped, and also when this process is killed.
///
/// Every call blocks.
pub struct Postgres {
    server: Option<Server>,
    programs: Programs,
    port: u16,
    url: String,
    notes: Vec<String>,
    folder: Folder,
}

struct Server {
    postmaster: Child,
    watchdog: Watchdog,
}

impl Postgres {
    /// Starts the cluster in `data_dir/postgres`, after making it if there is none.
    pub fn start(data_dir: &Path) -> Result<Self, PostgresError> {
        let folder = Folder::lock(data_dir)?;
        let programs = Programs::find(folder.cluster_version().as_deref())?;
        let mut notes = Vec::from_iter(folder.account_note());
        if folder.cluster_version().is_none() {
            folder.make_cluster(&programs)?;
        }
        notes.extend(leftover::clear(&folder)?);

        let password = folder.password()?;
        let port = folder.last_port().filter(|port| is_free(*port)).unwrap_or_else(free_port);
        let mut postgres = Self { server: None, programs, port, url: String::new(), notes, folder };
        postgres.launch_with_retries(|port| if is_free(port) { port } else { free_port() })?;
        postgres.folder.remember_port(postgres.port)?;
        postgres.url = format!("postgres://carom:{password}@127.0.0.1:{}/postgres", postgres.port);
        Ok(postgres)
    }

    /// A `DATABASE_URL`, password included. Its user may create further databases.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Sentences on whatever was unusual about the start, for the person who asked for it.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Stops with no checkpoint, as a crash would. Does nothing if already stopped.
    pub fn stop_immediate(&mut self) -> Result<(), PostgresError> {
        self.stop(Signal::SIGQUIT)
    }

    /// Starts again at the same [`url`](Self::url), after a clean stop if it is running.
    pub fn restart(&mut self) -> Result<(), PostgresError> {
        self.stop(Signal::SIGINT)?;
        self.launch_with_retries(|port| port)
    }

    fn launch_with_retries(&mut self, next_port: impl Fn(u16) -> u16) -> Result<(), PostgresError> {
        for _ in 1..POSTGRES_START_ATTEMPTS {
            match self.launch() {
                Err(PostgresError::Failed { .. }) => thread::sleep(Duration::from_millis(300)),
                outcome => return outcome,
            }
            self.port = next_port(self.port);
        }
        self.launch()
    }

    fn launch(&mut self) -> Result<(), PostgresError> {
        let watchdog = Watchdog::spawn(&self.folder)?;
        let mut command = Command::new(self.programs.postgres());
        command.arg("-D").arg(watchdog.folder_path().join(folder::CLUSTER));
        for setting in [
            &self.folder.cluster_mark()?,
            &format!("port={}", self.port),
            "listen_addresses=127.0.0.1",
            "unix_socket_directories=",
            "fsync=on",
        ] {
            command.args(["-c", setting]);
        }
        let postmaster = self.folder.spawn(command)?;
        let server = self.server.insert(Server { postmaster, watchdog });
        server.watchdog.guard(server.postmaster.id())?;

        let mut exited = false;
        wait_until("start", || {
            exited = !matches!(server.postmaster.try_wait(), Ok(None));
            exited || says_ready(&self.folder, server.postmaster.id())
        })?;
        if exited {
            self.server = None;
            return Err(self.folder.failure("postgres"));
        }
        Ok(())
    }

    fn stop(&mut self, signal: Signal) -> Result<(), PostgresError> {
        let Some(Server { postmaster, .. }) = &mut self.server else { return Ok(()) };
        kill(Pid::from_raw(postmaster.id().cast_signed()), signal)
            .map_err(Into::into)
            .doing("signal the Postgres of", self.folder.path())?;
        let stopped = wait_until("stop", || !matches!(postmaster.try_wait(), Ok(None)));
        self.server = None;
        stopped
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        if let Err(error) = self.stop(Signal::SIGINT) {
            tracing::warn!(%error, "the next start will stop this Postgres");
        }
    }
}

/// Reads the status line of the lock file, as `pg_ctl --wait` does.
fn says_ready(folder: &Folder, pid: u32) -> bool {
    let text = fs::read_to_string(folder.pid_file()).unwrap_or_default();
    let mut lines = text.lines().map(str::trim);
    lines.next() == Some(&pid.to_string()) && lines.nth(6) == Some("ready")
}

fn wait_until(what: &'static str, mut done: impl FnMut() -> bool) -> Result<(), PostgresError> {
    let deadline = Instant::now() + POSTGRES_PATIENCE;
    while !done() {
        if Instant::now() > deadline {
            return Err(PostgresError::TooSlow(what));
        }
        thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}

fn is_free(port: u16) -> bool {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok()
}

/// A free port. If every port is taken it returns the first, and Postgres's own error then says so.
fn free_port() -> u16 {
    let skipped = getrandom::u32().unwrap_or_default() as usize % POSTGRES_PORTS.len();
    let mut ports = POSTGRES_PORTS.skip(skipped).chain(POSTGRES_PORTS.take(skipped));
    ports.find(|port| is_free(*port)).unwrap_or(POSTGRES_PORTS.start)
}
