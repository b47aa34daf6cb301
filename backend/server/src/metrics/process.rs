//! The process's own memory, files and CPU time, under the names that Prometheus's clients share.

use std::{
    sync::atomic::AtomicU64,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use prometheus_client::{
    metrics::{counter::Counter, gauge::Gauge},
    registry::Registry,
};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::add;

/// Counting files takes a millisecond for every thousand, and anybody may ask for the metrics.
const REFRESH_EVERY: Duration = Duration::from_secs(1);

pub(super) struct Process {
    memory_bytes: Gauge,
    open_files: Gauge,
    cpu_seconds: Counter<f64, AtomicU64>,
    refreshed_at: Mutex<Option<Instant>>,
}

impl Process {
    pub fn register(registry: &mut Registry, file_limit: u64) -> Self {
        let all = registry.sub_registry_with_prefix("process");
        add::<Gauge>(all, "max_fds", "The limit on open files")
            .set(file_limit.try_into().unwrap_or(i64::MAX));
        Self {
            memory_bytes: add(all, "resident_memory_bytes", "Resident memory"),
            open_files: add(all, "open_fds", "Open files, sockets included"),
            cpu_seconds: add(all, "cpu_seconds", "User and system CPU time"),
            refreshed_at: Mutex::new(None),
        }
    }

    pub fn refresh(&self) {
        let mut refreshed_at = self.refreshed_at.lock();
        if refreshed_at.is_some_and(|at| at.elapsed() < REFRESH_EVERY) {
            return;
        }
        *refreshed_at = Some(Instant::now());
        let (mut system, pid) = (System::new(), Pid::from_u32(std::process::id()));
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory().with_cpu();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
        let Some(process) = system.process(pid) else { return };
        self.memory_bytes.set(process.memory() as i64);
        self.open_files.set(process.open_files().unwrap_or(0) as i64);
        let seconds = process.accumulated_cpu_time() as f64 / 1_000.0;
        self.cpu_seconds.inc_by((seconds - self.cpu_seconds.get()).max(0.0));
    }
}

#[test]
fn memory_files_and_cpu_time_are_those_of_this_process() {
    let process = Process::register(&mut Registry::default(), 0);
    let files: Vec<_> = (0..200).map(|_| tempfile::tempfile().unwrap()).collect();
    let memory = std::hint::black_box(vec![1_u8; 64 << 20]);
    std::hint::black_box(blake3::hash(&memory));
    process.refresh();

    assert!(process.open_files.get() >= files.len() as i64);
    assert!(process.memory_bytes.get() >= memory.len() as i64);
    assert!(process.cpu_seconds.get() > 0.0);
}
