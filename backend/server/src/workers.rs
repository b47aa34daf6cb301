//! The threads that serve sockets. A match's sockets, alarms and results all go to one of them, so
//! that a turn wakes few threads and finds its memory in one core's cache.

use std::{io, num::NonZeroUsize, thread, time::Instant};

use tokio::{
    runtime::{Builder, Handle},
    sync::watch,
};
use uuid::Uuid;

use crate::{limits::WORK_SLICE, running::Alarms};

pub(crate) struct Worker {
    pub runtime: Handle,
    pub alarms: Alarms,
}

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

pub(crate) struct Workers(Box<[Worker]>);

/// The workers run until this is dropped.
pub(crate) struct Shift {
    _keeps_them_going: watch::Sender<()>,
}

impl Workers {
    /// With no count, one for each core.
    pub fn start(count: Option<u32>) -> io::Result<(Self, Shift)> {
        let cores = || thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let shift = watch::Sender::new(());
        let start = |index| {
            let runtime = Builder::new_current_thread().enable_all().build()?;
            let worker = Worker { runtime: runtime.handle().clone(), alarms: Alarms::default() };
            let mut shift = shift.subscribe();
            let work = move || drop(runtime.block_on(shift.changed()));
            thread::Builder::new().name(format!("sockets-{index}")).spawn(work)?;
            Ok(worker)
        };
        let count = count.map_or_else(cores, |count| count as usize);
        let workers = (0..count).map(start).collect::<io::Result<_>>()?;
        Ok((Self(workers), Shift { _keeps_them_going: shift }))
    }

    pub fn all(&self) -> &[Worker] {
        &self.0
    }

    /// An id's last bytes are random.
    pub fn index_of(&self, id: Uuid) -> usize {
        id.as_u128() as u32 as usize % self.0.len()
    }

    pub fn of(&self, id: Uuid) -> &Worker {
        &self.0[self.index_of(id)]
    }
}
