//! Counting what the compute pool does.

use std::time::Duration;

use carom_system::{ComputeKind, ComputeObserver};

use super::Metrics;

impl ComputeObserver for Metrics {
    fn joined_line(&self) {
        self.compute_waiting.inc();
    }

    fn left_line(&self, waited: Duration) {
        self.compute_waiting.dec();
        self.compute_wait_seconds.observe(waited.as_secs_f64());
    }

    fn started(&self) {
        self.compute_running.inc();
    }

    fn finished(&self, kind: ComputeKind, ruleset: &str, took: Duration) {
        self.compute_running.dec();
        self.count_compute(ruleset, kind.name(), took.as_secs_f64());
    }
}
