//! Child processes, and what Linux says that they have used.

use std::{
    collections::HashMap,
    ffi::OsString,
    fs::{self, DirEntry},
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdout, Command, Stdio},
};

use anyhow::{Context, ensure};
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};

/// It is killed when dropped.
pub struct Process {
    child: Child,
    stdout: BufReader<ChildStdout>,
}

impl Process {
    pub fn spawn(command: &mut Command) -> anyhow::Result<Self> {
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child =
            spawned.with_context(|| format!("cannot start {:?}", command.get_program()))?;
        Ok(Self { stdout: BufReader::new(child.stdout.take().context("no stdout")?), child })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Asks it to stop, with SIGTERM.
    pub fn terminate(&self) -> nix::Result<()> {
        kill(Pid::from_raw(self.id().cast_signed()), Signal::SIGTERM)
    }

    /// Asks it to stop, and waits until it has.
    pub fn stop(&mut self) -> anyhow::Result<()> {
        self.terminate()?;
        let status = self.child.wait()?;
        ensure!(status.success(), "process {} ended with {status}", self.id());
        Ok(())
    }

    pub fn read_line(&mut self) -> anyhow::Result<String> {
        let mut line = String::new();
        ensure!(self.stdout.read_line(&mut line)? > 0, "process {} has ended", self.id());
        Ok(line.trim().to_owned())
    }

    pub fn write_line(&mut self, line: &str) -> anyhow::Result<()> {
        Ok(writeln!(self.child.stdin.as_mut().context("no stdin")?, "{line}")?)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The CPU time, user and system, of a process's threads and of its children's, in microseconds.
pub fn cpu_us(pid: u32) -> f64 {
    CpuReading::of(pid).us_by_thread.values().sum()
}

/// The CPU time that each thread of a process and of its children had used at one moment.
pub struct CpuReading {
    pid: u32,
    us_by_thread: HashMap<OsString, f64>,
}

impl CpuReading {
    pub fn of(pid: u32) -> Self {
        let mut us_by_thread = HashMap::new();
        for thread in threads(pid) {
            us_by_thread.insert(thread.file_name(), own_us(&thread));
            for child in read(&thread, "children").split_whitespace().flat_map(str::parse) {
                us_by_thread.extend(Self::of(child).us_by_thread);
            }
        }
        Self { pid, us_by_thread }
    }

    /// The microseconds used since the reading. A thread that has ended meanwhile is left out.
    pub fn used_since_us(&self) -> f64 {
        let since = |(id, us): (&OsString, &f64)| us - self.us_by_thread.get(id).unwrap_or(&0.0);
        Self::of(self.pid).us_by_thread.iter().map(|thread| since(thread).max(0.0)).sum()
    }
}

/// The CPU time of each of a process's threads whose name begins so, by thread id, in microseconds.
pub fn threads_cpu_us(pid: u32, name_prefix: &str) -> HashMap<OsString, f64> {
    let named = threads(pid).filter(|thread| read(thread, "comm").starts_with(name_prefix));
    named.map(|thread| (thread.file_name(), own_us(&thread))).collect()
}

fn threads(pid: u32) -> impl Iterator<Item = DirEntry> {
    fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten()
}

fn own_us(thread: &DirEntry) -> f64 {
    read(thread, "schedstat").split(' ').next().and_then(|ns| ns.parse().ok()).unwrap_or(0.0) / 1e3
}

/// A thread that has just ended has no files.
fn read(thread: &DirEntry, file: &str) -> String {
    fs::read_to_string(thread.path().join(file)).unwrap_or_default()
}

pub fn resident_kib(pid: u32) -> anyhow::Result<f64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status"))?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).context("no VmRSS")?;
    Ok(line.trim().trim_end_matches("kB").trim().parse()?)
}
