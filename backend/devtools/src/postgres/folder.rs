//! The files of a private Postgres, the lock on them, and the account that runs its programs.

use std::{
    fs::{self, DirBuilder, File, OpenOptions, Permissions, TryLockError},
    io::{self, Write},
    os::unix::{
        fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt, chown},
        process::CommandExt,
    },
    path::{self, Path, PathBuf},
    process::{self, Child, Command, Stdio},
};

use nix::unistd::{User, geteuid};

use super::{Doing, PostgresError, Programs, Watchdog};

pub(super) const CLUSTER: &str = "cluster";
/// The cluster's name until `initdb` has finished, so that a kill never leaves half a cluster under
/// the real name.
const UNFINISHED_CLUSTER: &str = "cluster.new";
const PASSWORD: &str = "password";
const PORT: &str = "port";
const LOG: &str = "log";

/// The `postgres` folder within a data folder, locked for as long as this lives.
pub(super) struct Folder {
    path: PathBuf,
    lock: File,
    /// Who runs Postgres when we are root.
    account: Option<User>,
}

impl Folder {
    pub(super) fn lock(data_dir: &Path) -> Result<Self, PostgresError> {
        let path = path::absolute(data_dir).doing("find", data_dir)?.join("postgres");
        fs::create_dir_all(&path).doing("create", &path)?;

        let lock_path = path.join("lock");
        let mut lock = private_file().open(&lock_path).doing("open", &lock_path)?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::Error(cause)) => return Err(cause).doing("lock", &lock_path),
            Err(TryLockError::WouldBlock) => {
                let holder = fs::read_to_string(&lock_path).unwrap_or_default();
                return Err(PostgresError::InUse { folder: data_dir.to_owned(), holder });
            }
        }
        lock.set_len(0)
            .and_then(|()| write!(lock, "{}", process::id()))
            .doing("write", &lock_path)?;

        let account = if geteuid().is_root() { Some(unprivileged(&path)?) } else { None };
        // The account may pass through this folder to the two entries that it owns, and cannot read
        // the others.
        let mode = if account.is_some() { 0o711 } else { 0o700 };
        fs::set_permissions(&path, Permissions::from_mode(mode)).doing("protect", &path)?;
        Ok(Self { path, lock, account })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn pid_file(&self) -> PathBuf {
        self.path.join(CLUSTER).join("postmaster.pid")
    }

    pub(super) fn runs_as_another(&self) -> bool {
        self.account.is_some()
    }

    pub(super) fn account_note(&self) -> Option<String> {
        self.account.as_ref().map(|User { name, .. }| {
            format!(
                "Postgres refuses to run as root, so it runs as `{name}`, with an open handle on \
                 its own folder. No folder above that one was opened to anybody."
            )
        })
    }

    /// The major version of the cluster, if there is one.
    pub(super) fn cluster_version(&self) -> Option<String> {
        let text = fs::read_to_string(self.path.join(CLUSTER).join("PG_VERSION")).ok()?;
        Some(text.trim().to_owned())
    }

    /// A setting that tells this cluster's postmaster from every other process, a copy's included.
    pub(super) fn cluster_mark(&self) -> Result<String, PostgresError> {
        let folder = fs::metadata(&self.path).doing("read", &self.path)?;
        Ok(format!("cluster_name=carom-{:x}-{:x}.", folder.dev(), folder.ino()))
    }

    pub(super) fn password(&self) -> Result<String, PostgresError> {
        let path = self.path.join(PASSWORD);
        Ok(fs::read_to_string(&path).doing("read", &path)?.trim().to_owned())
    }

    pub(super) fn last_port(&self) -> Option<u16> {
        fs::read_to_string(self.path.join(PORT)).ok()?.trim().parse().ok()
    }

    pub(super) fn remember_port(&self, port: u16) -> Result<(), PostgresError> {
        self.write(PORT, &port.to_string())
    }

    pub(super) fn make_cluster(&self, programs: &Programs) -> Result<(), PostgresError> {
        let unfinished = self.path.join(UNFINISHED_CLUSTER);
        if unfinished.exists() {
            fs::remove_dir_all(&unfinished).doing("remove", &unfinished)?;
        }
        DirBuilder::new().mode(0o700).create(&unfinished).doing("create", &unfinished)?;
        let mut secret = [0; 24];
        getrandom::fill(&mut secret)
            .map_err(|error| io::Error::other(error.to_string()))
            .doing("make a password for", &self.path)?;
        self.write(PASSWORD, &hex::encode(secret))?;
        if let Some(User { uid, gid, .. }) = &self.account {
            for path in [&unfinished, &self.path.join(PASSWORD)] {
                chown(path, Some(uid.as_raw()), Some(gid.as_raw())).doing("hand over", path)?;
            }
        }

        let watchdog = Watchdog::spawn(self)?;
        let mut initdb = Command::new(programs.initdb());
        initdb
            .args(["--username=carom", "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C"])
            .arg("--pwfile")
            .arg(watchdog.folder_path().join(PASSWORD))
            .arg("--pgdata")
            .arg(watchdog.folder_path().join(UNFINISHED_CLUSTER));
        if !self.spawn(initdb)?.wait().doing("wait for", &programs.initdb())?.success() {
            return Err(self.failure("initdb"));
        }
        fs::rename(&unfinished, self.path.join(CLUSTER)).doing("rename", &unfinished)
    }

    /// Runs a Postgres program, with its output in the log.
    pub(super) fn spawn(&self, mut command: Command) -> Result<Child, PostgresError> {
        let path = self.path.join(LOG);
        let open = || private_file().append(true).open(&path).doing("open", &path);
        self.confine(&mut command).stdin(Stdio::null()).stdout(open()?).stderr(open()?);
        let doing = if self.runs_as_another() { "run, as an ordinary user," } else { "run" };
        command.spawn().doing(doing, Path::new(command.get_program()))
    }

    /// Runs a program without our environment's secrets, without root's privileges, and out of
    /// reach of the terminal's Ctrl-C, since Postgres has to outlast the server's last flush.
    pub(super) fn confine<'c>(&self, command: &'c mut Command) -> &'c mut Command {
        if let Some(User { uid, gid, .. }) = &self.account {
            command.uid(uid.as_raw()).gid(gid.as_raw());
        }
        command.env_clear().env("LC_ALL", "C").current_dir("/").process_group(0)
    }

    pub(super) fn failure(&self, program: &'static str) -> PostgresError {
        let log = self.path.join(LOG);
        let text = String::from_utf8_lossy(&fs::read(&log).unwrap_or_default()).into_owned();
        let lines: Vec<_> = text.lines().collect();
        let tail = lines[lines.len().saturating_sub(8)..].join("\n");
        PostgresError::Failed { program, log, tail }
    }

    fn write(&self, name: &str, text: &str) -> Result<(), PostgresError> {
        let path = self.path.join(name);
        let mut file = private_file().truncate(true).open(&path).doing("open", &path)?;
        writeln!(file, "{text}").and_then(|()| file.sync_all()).doing("write", &path)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        // The lock is released explicitly. Closing the file would not release it while another
        // thread's child, between fork and exec, has a copy of the descriptor.
        let _ = self.lock.unlock();
    }
}

fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.create(true).write(true).mode(0o600);
    options
}

/// The account that runs Postgres when we are root. It is the cluster's owner if there is a
/// cluster, so that `sudo` does not take a cluster away from its owner.
fn unprivileged(folder: &Path) -> Result<User, PostgresError> {
    let owner = fs::metadata(folder.join(CLUSTER)).ok().map(|cluster| cluster.uid());
    let account = match owner {
        Some(0) => return Err(PostgresError::Root("root owns the cluster in the data folder")),
        Some(uid) => User::from_uid(uid.into()),
        None => User::from_name("nobody"),
    };
    account.ok().flatten().ok_or(PostgresError::Root("there is no account to run it as"))
}
