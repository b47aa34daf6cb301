//! The task that makes a `seat.deadline_near` notice when its time comes. It loads no match.

use std::sync::Arc;

use carom_store::StoreError;
use uuid::Uuid;

use crate::{
    limits::{JOBS_EVERY, WARNINGS_PER_ROUND},
    lobby::Lobby,
};

impl Lobby {
    /// It never ends.
    pub async fn warn_of_deadlines(self: Arc<Self>) {
        loop {
            match self.warn_once().await {
                Ok(handled) if handled == WARNINGS_PER_ROUND => continue,
                Ok(_) => {}
                Err(error) => tracing::debug!(%error, "cannot look for deadlines that are near"),
            }
            tokio::time::sleep(JOBS_EVERY).await;
        }
    }

    /// Returns how many warnings it has made notices of, put off or dropped.
    async fn warn_once(&self) -> Result<usize, StoreError> {
        let due = self.store.due_warnings(WARNINGS_PER_ROUND).await?;
        if due.is_empty() {
            return Ok(0);
        }
        let match_ids: Vec<Uuid> = due.iter().map(|warning| warning.match_id).collect();
        let records = self.store.slow_records(&match_ids).await?;
        // A parked match learns of an outage only at its next load, so its stored times lack that.
        let moved = due.iter().zip(&records).map(|(warning, record)| {
            let mut outages = record.outages.clone();
            outages.sort();
            (warning, warning.deadline().after(&outages).at - warning.deadline().at)
        });
        let moved: Vec<_> = moved.collect();
        self.store.settle_warnings(&moved).await
    }
}
