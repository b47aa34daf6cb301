//! The watchdog: a sleeping shell beside Postgres, which does two things for it.
//!
//! It stops Postgres when our end of a pipe closes, which happens however this process dies. And
//! it holds the folder open, so that on Linux `/proc/PID/fd/1` leads there. That path is short, and
//! passes none of the folder's parents, so `nobody` can work under root's closed home with no
//! permission widened and no data kept elsewhere.

use std::{
    fs::File,
    io::Write,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use super::{Doing, Folder, PostgresError};
use crate::limits::POSTGRES_PATH_BYTES;

const SHELL: &str = "/bin/sh";
const SCRIPT: &str = r#"read -r pid || exit; read -r never; kill -INT "$pid""#;

pub(super) struct Watchdog {
    shell: Child,
    folder_path: PathBuf,
}

impl Watchdog {
    pub(super) fn spawn(folder: &Folder) -> Result<Self, PostgresError> {
        let too_long = folder.path().as_os_str().len() > POSTGRES_PATH_BYTES;
        if !cfg!(target_os = "linux") && folder.runs_as_another() {
            return Err(PostgresError::Root("only on Linux can carom run it as another user"));
        } else if !cfg!(target_os = "linux") && too_long {
            return Err(PostgresError::PathTooLong);
        }
        let shell = folder
            .confine(Command::new(SHELL).args(["-c", SCRIPT, "carom-postgres-watchdog"]))
            .stdin(Stdio::piped())
            .stdout(File::open(folder.path()).doing("open", folder.path())?)
            .stderr(Stdio::null())
            .spawn()
            .doing("run", Path::new(SHELL))?;
        let folder_path = if too_long || folder.runs_as_another() {
            format!("/proc/{}/fd/1", shell.id()).into()
        } else {
            folder.path().to_owned()
        };
        Ok(Self { shell, folder_path })
    }

    /// The path by which Postgres reaches the folder while this watchdog lives.
    pub(super) fn folder_path(&self) -> &Path {
        &self.folder_path
    }

    /// Names the process to stop if we die.
    pub(super) fn guard(&mut self, pid: u32) -> Result<(), PostgresError> {
        let pipe = self.shell.stdin.as_mut().expect("stdin is piped");
        writeln!(pipe, "{pid}").doing("write to", Path::new(SHELL))
    }

    /// Closes the pipe, which is what the watchdog sees when this process is killed.
    #[cfg(test)]
    pub(super) fn close_pipe(&mut self) {
        self.shell.stdin = None;
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        // The shell is killed before the pipe closes, so that it never signals a process id that
        // has been freed.
        let _ = self.shell.kill();
        let _ = self.shell.wait();
    }
}
