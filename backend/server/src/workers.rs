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
pub(crate) struct Workers(Box<[Handle]>);

/// The workers run until this is dropped.
pub(crate) struct WorkersGuard {
    _running: watch::Sender<()>,
}

impl Workers {
    /// With no count, there is one worker for each core.
    pub fn start(count: Option<u32>) -> io::Result<(Self, WorkersGuard)> {
        let cores = || thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let running = watch::Sender::new(());
        let start = |index| {
            let runtime = Builder::new_current_thread().enable_all().build()?;
            let worker = runtime.handle().clone();
            let mut running = running.subscribe();
            let work = move || drop(runtime.block_on(running.changed()));
            thread::Builder::new().name(format!("sockets-{index}")).spawn(work)?;
            Ok(worker)
        };
        let count = count.map_or_else(cores, |count| count as usize);
        let workers = (0..count).map(start).collect::<io::Result<_>>()?;
        Ok((Self(workers), WorkersGuard { _running: running }))
    }

    pub fn all(&self) -> &[Handle] {
        &self.0
    }

    /// The worker for a match. An id's last bytes are random, so matches spread evenly.
    pub fn index_of(&self, id: Uuid) -> usize {
        id.as_u128() as u32 as usize % self.0.len()
    }

    pub fn of(&self, id: Uuid) -> &Handle {
        &self.0[self.index_of(id)]
    }
}
