//! One timer for all of a worker's matches. Nearly every command moves its match's alarm, and
//! moving an alarm here wakes no thread, unless it becomes the worker's earliest.

use std::{collections::BTreeSet, sync::Arc};

use carom_referee::Referee;
use parking_lot::Mutex;
use tokio::{sync::Notify, time::timeout_at};
use uuid::Uuid;

use super::HostingDriver;
use crate::{limits::ALARM_GRID_MS, workers::in_slices};

#[derive(Default)]
pub(super) struct Alarms {
    state: Mutex<State>,
    moved_earlier: Notify,
}

#[derive(Default)]
struct State {
    alarms: BTreeSet<(i64, Uuid)>,
    /// When the worker's timer is set for, if it is set.
    timer_at: Option<i64>,
}

impl Alarms {
    /// Moves a match's alarm. `None` is no alarm.
    pub fn reset(&self, match_id: Uuid, from: Option<i64>, to: Option<i64>) {
        let mut state = self.state.lock();
        if let Some(from) = from {
            state.alarms.remove(&(from, match_id));
        }
        let Some(to) = to else { return };
        state.alarms.insert((to, match_id));
        if state.timer_at.is_none_or(|at| on_grid(to) < at) {
            state.timer_at = Some(on_grid(to));
            self.moved_earlier.notify_one();
        }
    }

    /// The matches that are due, or else when one will be.
    fn take_due(&self, now: i64) -> Result<Vec<Uuid>, Option<i64>> {
        let mut state = self.state.lock();
        let mut due = Vec::new();
        while state.alarms.first().is_some_and(|&(at, _)| at <= now) {
            due.extend(state.alarms.pop_first().map(|(_, match_id)| match_id));
        }
        if !due.is_empty() {
            return Ok(due);
        }
        state.timer_at = state.alarms.first().map(|&(at, _)| on_grid(at));
        Err(state.timer_at)
    }
}

/// Rounds a time up, so that alarms that are close together share one wake-up.
fn on_grid(at: i64) -> i64 {
    at + (-at).rem_euclid(ALARM_GRID_MS)
}

pub(super) async fn run(driver: Arc<HostingDriver>, worker: usize) {
    let alarms = &driver.alarms[worker];
    loop {
        match alarms.take_due(driver.clock.now()) {
            Ok(due) => {
                let wake = |match_id| {
                    if let Some(hosted) = driver.matches.get(match_id) {
                        hosted.drive(&driver, Referee::handle_wake);
                    }
                };
                in_slices(due, wake).await;
                tokio::task::coop::consume_budget().await;
            }
            Err(Some(at)) => {
                drop(timeout_at(driver.clock.instant(at), alarms.moved_earlier.notified()).await)
            }
            Err(None) => alarms.moved_earlier.notified().await,
        }
    }
}
