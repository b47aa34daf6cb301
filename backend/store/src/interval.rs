//! Binding a duration as an `interval`.

use std::time::Duration;

/// sqlx refuses a duration that has a part of a microsecond, which an `interval` cannot hold. Every
/// duration that is not one of the store's own constants is bound through this.
pub(crate) fn interval(duration: Duration) -> Duration {
    Duration::new(duration.as_secs(), duration.subsec_micros() * 1_000)
}
