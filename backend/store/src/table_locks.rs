//! Changing a table beside live play.
//!
//! While a statement waits for a table's lock, writes to that table queue behind it. So such a
//! statement waits only for [`TABLE_LOCK_TIMEOUT`], and is tried again after the queue has cleared.

use std::time::Instant;

use crate::{
    StoreError,
    limits::{TABLE_LOCK_PATIENCE, TABLE_LOCK_REST, TABLE_LOCK_TIMEOUT},
};

const LOCK_NOT_AVAILABLE: &str = "55P03";
const INSUFFICIENT_PRIVILEGE: &str = "42501";

/// The value for Postgres's `lock_timeout`.
pub(crate) const LOCK_TIMEOUT_MS: u128 = TABLE_LOCK_TIMEOUT.as_millis();

/// Repeats `attempt` for as long as it fails for want of a lock, up to [`TABLE_LOCK_PATIENCE`].
pub(crate) async fn retry_while_locked<T, F>(attempt: impl Fn() -> F) -> Result<T, StoreError>
where
    F: Future<Output = Result<T, StoreError>>,
{
    let began = Instant::now();
    loop {
        match attempt().await {
            Err(error) if error.code().as_deref() == Some(LOCK_NOT_AVAILABLE) => {}
            Err(error) if error.code().as_deref() == Some(INSUFFICIENT_PRIVILEGE) => {
                return Err(StoreError::NotOwner(error.to_string()));
            }
            outcome => return outcome,
        }
        if began.elapsed() >= TABLE_LOCK_PATIENCE {
            return Err(StoreError::TableLocked(TABLE_LOCK_PATIENCE));
        }
        tokio::time::sleep(TABLE_LOCK_REST).await;
    }
}
