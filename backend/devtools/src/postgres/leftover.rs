//! Clearing away what a killed run left behind: a postmaster, or only its lock file.

use std::{fs, io::ErrorKind, process::Command};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};

use super::{Doing, Folder, PostgresError, wait_until};

/// Clears the leftovers, and says what it cleared, if anything. We hold the folder's lock, so no
/// other run is using them.
pub(super) fn clear(folder: &Folder) -> Result<Option<String>, PostgresError> {
    let path = folder.pid_file();
    let Ok(text) = fs::read(&path) else { return Ok(None) };
    let mark = folder.cluster_mark()?;
    // After a reboot the process id may be any process's, so the process counts as ours only if its
    // command line has the cluster's mark.
    let is_ours = |pid: &i32| *pid > 1 && command_line(*pid).contains(&mark);
    let named = String::from_utf8_lossy(&text).lines().next().and_then(|line| line.parse().ok());

    let note = if let Some(pid) = named.filter(is_ours) {
        // It may be on its way out already.
        let _ = kill(Pid::from_raw(pid), Signal::SIGINT);
        wait_until("stop", || !is_ours(&pid))?;
        format!("Stopped the Postgres (process {pid}) that an earlier run left behind.")
    } else {
        "Removed the lock of a Postgres that was killed. It recovers from its own log.".to_owned()
    };
    match fs::remove_file(&path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error).doing("remove", &path),
        _ => Ok(Some(note)),
    }
}

/// Empty for a process that is gone, or dead and not yet reaped.
fn command_line(pid: i32) -> String {
    let bytes = if cfg!(target_os = "linux") {
        fs::read(format!("/proc/{pid}/cmdline"))
    } else {
        let ps = Command::new("ps").args(["-ww", "-o", "args=", "-p", &pid.to_string()]).output();
        ps.map(|output| output.stdout)
    };
    String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
}
