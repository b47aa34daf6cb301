//! Requests whose answer takes long to work out or to encode. They run on the compute pool, in
//! bounded numbers, and one player's replays have a share of those.

use std::{collections::HashMap, sync::Arc};

use actix_web::{HttpRequest, http::StatusCode};
use carom_system::{ComputeKind, ComputePool, JobFailed};
use parking_lot::Mutex;
use prost::Message;
use serde::Serialize;
use tokio::sync::{OwnedMutexGuard, Semaphore, SemaphorePermit};
use uuid::Uuid;

use crate::{
    http::{Encoded, accepted_encoding},
    limits::{LARGE_FRAME_BYTES, MAX_LONG_REQUESTS, MAX_REPLAYS_PER_PLAYER},
    metrics::{Limit, Metrics},
    problem::Problem,
};

/// The work of decoding one byte of protobuf and writing it as JSON.
pub(crate) const ENCODING_WORK: u64 = 4;

pub(crate) struct LongRequests {
    pub pool: Arc<ComputePool>,
    metrics: Arc<Metrics>,
    places: Semaphore,
    /// For each player with a replay in progress: how many they have, and the lock that lets one run.
    replays: Mutex<HashMap<Uuid, (u32, Arc<tokio::sync::Mutex<()>>)>>,
}

/// One of a player's replays, from when it joins their line until it is dropped.
pub(crate) struct ReplayTurn<'a> {
    requests: &'a LongRequests,
    player_id: Uuid,
    _running: Option<OwnedMutexGuard<()>>,
}

impl LongRequests {
    pub fn new(pool: Arc<ComputePool>, metrics: Arc<Metrics>) -> Self {
        Self { pool, metrics, places: Semaphore::new(MAX_LONG_REQUESTS), replays: Mutex::default() }
    }

    /// Hold this from before the first costly thing until the answer is made.
    pub fn take_place(&self) -> Result<SemaphorePermit<'_>, Problem> {
        self.places.try_acquire().map_err(|_| {
            self.metrics.count_turned_away(Limit::Compute);
            Problem::unavailable(format!(
                "This node is busy with {MAX_LONG_REQUESTS} replays and other large answers; try again."
            ))
        })
    }

    /// Waits until the player's earlier replays are done.
    pub async fn replay_turn(&self, player_id: Uuid) -> Result<ReplayTurn<'_>, Problem> {
        let (count, lock) = {
            let mut replays = self.replays.lock();
            let (count, lock) = replays.entry(player_id).or_default();
            *count += 1;
            (*count, Arc::clone(lock))
        };
        let mut turn = ReplayTurn { requests: self, player_id, _running: None };
        if count > MAX_REPLAYS_PER_PLAYER {
            self.metrics.count_turned_away(Limit::Replays);
            let detail =
                format!("The limit is {MAX_REPLAYS_PER_PLAYER} replays at once for one player.");
            return Err(Problem::new(StatusCode::TOO_MANY_REQUESTS, "rate_limited", detail));
        }
        turn._running = Some(lock.lock_owned().await);
        Ok(turn)
    }

    /// Makes and encodes a message of about `bytes` of protobuf: here if that is little, and else on the pool.
    pub async fn encode<M: Message + Serialize>(
        &self,
        request: &HttpRequest,
        ruleset: &str,
        bytes: usize,
        make: impl FnOnce() -> M + Send + 'static,
    ) -> Result<Encoded, Problem> {
        let encoding = accepted_encoding(request);
        let encode = move || Encoded::new(encoding, &make());
        if bytes < LARGE_FRAME_BYTES {
            return Ok(encode());
        }
        let _place = self.take_place()?;
        let work = bytes as u64 * ENCODING_WORK;
        let encoded = self.pool.run_sized(ComputeKind::Encode, ruleset, work, encode).await;
        encoded.map_err(|JobFailed| Problem::unavailable("The answer could not be encoded."))
    }
}

impl Drop for ReplayTurn<'_> {
    fn drop(&mut self) {
        let mut replays = self.requests.replays.lock();
        if let Some((count, _)) = replays.get_mut(&self.player_id) {
            *count -= 1;
            if *count == 0 {
                replays.remove(&self.player_id);
            }
        }
    }
}
