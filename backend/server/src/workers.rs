//! The **workers**: the threads that serve sockets. A match's sockets, alarms and results all go to one of them, so
//! that a turn wakes few threads and finds its memory in one core's cache.

use std::{io, num::NonZeroUsize, thread, time::Instant};

use tokio::{
    runtime::{Builder, Handle},
    sync::watch,
};
use uuid::Uuid;

use crate::limits::WORK_SLICE;

/// Does some work for each of many matches, and lets the worker's sockets in every so often.
pub(crate) async fn in_slices<T>(items: Vec<T>, mut work: impl FnMut(T)) {
    let mut began = Instant::now();
    for item in items {
        if began.elapsed() >= WORK_SLICE {
            tokio::task::yield_now().await;
            began = Instant::now();
        }
        work(item);
    }
}

/// Each worker is one thread, with a tokio runtime of its own.
pub(crate) struct Workers {
    sockets: Box<[Handle]>,
    /// The log writer has a thread of the same kind, which it shares with no match.
    pub log_writer: Handle,
}

/// The workers run until this is dropped.
pub(crate) struct WorkersGuard {
    _running: watch::Sender<()>,
}

impl Workers {
    /// With no setting, there is one worker for each core.
    pub fn count(setting: Option<u32>) -> NonZeroUsize {
        let cores = || thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        setting.and_then(|count| NonZeroUsize::new(count as usize)).unwrap_or_else(cores)
    }

    pub fn start(count: NonZeroUsize) -> io::Result<(Self, WorkersGuard)> {
        let running = watch::Sender::new(());
        let start = |name: String| {
            let runtime = Builder::new_current_thread().enable_all().build()?;
            let worker = runtime.handle().clone();
            let mut running = running.subscribe();
            let work = move || drop(runtime.block_on(running.changed()));
            thread::Builder::new().name(name).spawn(work)?;
            Ok(worker)
        };
        let sockets = (0..count.get()).map(|index| start(format!("sockets-{index}")));
        let sockets = sockets.collect::<io::Result<_>>()?;
        let log_writer = start("log-writer".into())?;
        Ok((Self { sockets, log_writer }, WorkersGuard { _running: running }))
    }

    pub fn all(&self) -> &[Handle] {
        &self.sockets
    }

    /// The worker for a match. An id's last bytes are random, so matches spread evenly.
    pub fn index_of(&self, id: Uuid) -> usize {
        id.as_u128() as u32 as usize % self.sockets.len()
    }

    pub fn of(&self, id: Uuid) -> &Handle {
        &self.sockets[self.index_of(id)]
    }
}
