//! Running a referee's jobs on the compute pool.

use std::sync::Arc;

use carom_referee::{Job, JobKind};
use carom_rules::Meter;
use carom_system::{ComputeKind, Finished};

use super::{HostedMatch, HostingDriver};

/// Runs on the match's worker, so that no thread of low priority ever holds the match's lock.
pub(super) async fn run(driver: Arc<HostingDriver>, hosted: Arc<HostedMatch>, job: Job) {
    let kind = match job.kind() {
        JobKind::Step => ComputeKind::Step,
        JobKind::Preview => ComputeKind::Preview,
    };
    let ruleset = hosted.read(|referee| Arc::clone(referee.ruleset()));
    let work = move |allowance| job.run(&Meter::new(allowance));
    match driver.compute.run(kind, ruleset.name(), work).await {
        Ok(Finished { value, delayed }) => {
            hosted.handle_computed(&driver, value, delayed.as_millis() as i64)
        }
        Err(_) => hosted.close_as_broken(&driver, "it panicked"),
    }
}
