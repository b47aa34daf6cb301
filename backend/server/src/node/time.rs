//! Keeping the node's shared time at Postgres's.

use carom_store::{Store, StoreError};
use carom_system::{correct_shared_time, machine_lead_ms};

use crate::limits::{CLOCK_READINGS_AT_START, CLOCK_WARNING_MS, READ_CLOCK_EVERY};

/// Call this before anything reads the time. It takes several readings, since the first may have to
/// wait for a connection, and a slow reading corrects little.
pub(super) async fn set(store: &Store) -> Result<(), StoreError> {
    for _ in 0..CLOCK_READINGS_AT_START {
        correct_shared_time(store.now_ms()).await?;
    }
    let ahead_ms = machine_lead_ms();
    if ahead_ms.abs() > CLOCK_WARNING_MS {
        tracing::warn!(
            ahead_ms,
            "this machine's clock is not Postgres's; the node goes by Postgres"
        );
    }
    Ok(())
}

/// It never ends. While Postgres is away, the time runs on from the last reading.
pub(super) async fn follow(store: Store) {
    loop {
        tokio::time::sleep(READ_CLOCK_EVERY).await;
        match correct_shared_time(store.now_ms()).await {
            Ok(by_ms) if by_ms.abs() > CLOCK_WARNING_MS => {
                tracing::warn!(
                    by_ms,
                    "Postgres's clock has jumped, and the node's time follows it"
                );
            }
            Ok(_) => {}
            Err(error) => tracing::debug!(%error, "cannot read Postgres's clock"),
        }
    }
}
