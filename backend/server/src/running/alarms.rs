//! One timer for all of a worker's matches. Nearly every command moves its match's alarm, and here
//! that wakes no thread.

use std::{collections::BTreeSet, sync::Arc};

use carom_referee::Referee;
use parking_lot::Mutex;
use tokio::{sync::Notify, time::timeout_at};
use uuid::Uuid;

use crate::{context::Context, limits::ALARM_GRID_MS, workers::in_slices};

#[derive(Default)]
pub(crate) struct Alarms {
    set: Mutex<Set>,
    bell: Notify,
}

#[derive(Default)]
struct Set {
    alarms: BTreeSet<(i64, Uuid)>,
    /// When the task will look next, if it is going to.
    looks_at: Option<i64>,
}

impl Alarms {
    pub(super) fn shift(&self, match_id: Uuid, from: Option<i64>, to: Option<i64>) {
        let mut set = self.set.lock();
        if let Some(from) = from {
            set.alarms.remove(&(from, match_id));
        }
        let Some(to) = to else { return };
        set.alarms.insert((to, match_id));
        if set.looks_at.is_none_or(|at| on_grid(to) < at) {
            set.looks_at = Some(on_grid(to));
            self.bell.notify_one();
        }
    }

    /// The matches that are due, or else when one will be.
    fn take_due(&self, now: i64) -> Result<Vec<Uuid>, Option<i64>> {
        let mut set = self.set.lock();
        let mut due = Vec::new();
        while set.alarms.first().is_some_and(|&(at, _)| at <= now) {
            due.extend(set.alarms.pop_first().map(|(_, match_id)| match_id));
        }
        if !due.is_empty() {
            return Ok(due);
        }
        set.looks_at = set.alarms.first().map(|&(at, _)| on_grid(at));
        Err(set.looks_at)
    }
}

/// Alarms that are close together ring together.
fn on_grid(at: i64) -> i64 {
    at + (-at).rem_euclid(ALARM_GRID_MS)
}

pub(crate) async fn keep_time(context: Arc<Context>, worker: usize) {
    let alarms = &context.workers.all()[worker].alarms;
    loop {
        match alarms.take_due(context.clock.now()) {
            Ok(due) => {
                let ring = |match_id| {
                    if let Some(running) = context.matches.get(match_id) {
                        running.drive(&context, Referee::handle_wake);
                    }
                };
                in_slices(due, ring).await;
                tokio::task::coop::consume_budget().await;
            }
            Err(Some(at)) => {
                drop(timeout_at(context.clock.instant(at), alarms.bell.notified()).await)
            }
            Err(None) => alarms.bell.notified().await,
        }
    }
}
