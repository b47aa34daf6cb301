//! The statements of hosting's searches. Each call is about one match, and shares its statement with
//! the calls of other searches.

use std::sync::Arc;

use carom_hosting::{
    Claimant, Whereabouts,
    limits::{
        BATCHED_CLAIM_TRIES, LARGE_LOGS_PER_BATCH, LOGS_PER_BATCH, PARALLEL_SEARCHES,
        SMALL_LOG_BYTES,
    },
};
use carom_log::{Entry, SlowRecord};
use uuid::Uuid;

use crate::{BatchResult, Batcher, ClaimOutcome, Store, StoreError};

/// A match's entries, and what [`Store::last_timeline_change`] gave as they were read.
type Log = (Vec<Entry>, Option<i64>);

/// Every call to one searcher passes the same store.
pub struct Searcher {
    claims: Batcher<(Uuid, Claimant), ClaimOutcome>,
    whereabouts: Batcher<Uuid, Whereabouts>,
    small_logs: Batcher<Uuid, Option<Log>>,
    /// These have a line of their own, so that no small log waits for them.
    large_logs: Batcher<Uuid, Option<Log>>,
    slow_records: Batcher<Uuid, SlowRecord>,
}

impl Searcher {
    /// Its batches run on the runtime in which this is called.
    #[expect(clippy::new_without_default, reason = "it needs a runtime")]
    pub fn new() -> Self {
        Self {
            claims: Batcher::keyed(PARALLEL_SEARCHES, |(match_id, _)| Some(*match_id)),
            whereabouts: Batcher::new(PARALLEL_SEARCHES),
            small_logs: Batcher::new(LOGS_PER_BATCH),
            large_logs: Batcher::new(LARGE_LOGS_PER_BATCH),
            slow_records: Batcher::new(LOGS_PER_BATCH),
        }
    }

    /// See [`Store::claim`].
    pub async fn claim(
        &self,
        store: &Store,
        match_id: Uuid,
        claimant: Claimant,
    ) -> BatchResult<bool> {
        let claim = |store: Store, all: Vec<_>| async move { store.claim_unlocked(&all).await };
        // A row is mostly locked by another node's claim, which will have ended by the next batch.
        for _ in 0..BATCHED_CLAIM_TRIES {
            match self.claims.call(store, (match_id, claimant), claim).await? {
                ClaimOutcome::Contended => {}
                outcome => return Ok(outcome == ClaimOutcome::Granted),
            }
        }
        store.claim(match_id, claimant).await.map_err(Arc::new)
    }

    pub async fn whereabouts(&self, store: &Store, match_id: Uuid) -> BatchResult<Whereabouts> {
        let read = |store: Store, all: Vec<_>| async move { store.whereabouts(&all).await };
        self.whereabouts.call(store, match_id, read).await
    }

    /// Reads a match's whole log, in a statement that begins after this call does.
    pub async fn log(&self, store: &Store, match_id: Uuid) -> BatchResult<Log> {
        let small = |store, all| read_logs(store, all, SMALL_LOG_BYTES);
        if let Some(log) = self.small_logs.call(store, match_id, small).await? {
            return Ok(log);
        }
        let large = |store, all| read_logs(store, all, u32::MAX);
        Ok(self.large_logs.call(store, match_id, large).await?.unwrap_or_default())
    }

    /// See [`Store::slow_records`].
    pub async fn slow_record(&self, store: &Store, match_id: Uuid) -> BatchResult<SlowRecord> {
        let read = |store: Store, all: Vec<_>| async move { store.slow_records(&all).await };
        self.slow_records.call(store, match_id, read).await
    }
}

async fn read_logs(
    store: Store,
    match_ids: Vec<Uuid>,
    max_bytes: u32,
) -> Result<Vec<Option<Log>>, StoreError> {
    let (logs, changed_at) =
        tokio::try_join!(store.logs(&match_ids, max_bytes), store.last_timeline_change())?;
    Ok(logs.into_iter().map(|entries| Some((entries?, changed_at))).collect())
}
