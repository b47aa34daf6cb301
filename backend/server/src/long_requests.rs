//! Requests whose answer takes long to work out or to encode. They run on the compute pool, in
//! bounded numbers, and each player has a share of those.

use std::{collections::HashMap, sync::Arc};

use actix_web::http::StatusCode;
use carom_protocol::Encoding;
use carom_referee::Opening;
use carom_rules::Ruleset;
use carom_system::{ComputeKind, ComputePool, JobFailed};
use moka::future::Cache;
use parking_lot::Mutex;
use tokio::sync::{OwnedMutexGuard, OwnedSemaphorePermit, Semaphore};
use uuid::Uuid;

use crate::{
    http::Encoded,
    limits::{
        CACHED_CATALOGUE_BYTES, LARGE_FRAME_BYTES, MAX_LONG_REQUESTS, MAX_LONG_REQUESTS_PER_PLAYER,
    },
    metrics::{Limit, Metrics},
    problem::Problem,
};

/// The work of decoding one byte of protobuf and writing it as JSON.
pub(crate) const ENCODING_WORK: u64 = 4;

/// For each player with a long request: how many they have, and the lock that lets one run.
type PlayerLines = Mutex<HashMap<Uuid, (u32, Arc<tokio::sync::Mutex<()>>)>>;

pub(crate) struct LongRequests {
    pub pool: Arc<ComputePool>,
    metrics: Arc<Metrics>,
    places: Arc<Semaphore>,
    lines: Arc<PlayerLines>,
    /// By the ruleset's hash, the language and the media type.
    catalogues: Cache<([u8; 32], String, &'static str), Encoded>,
}

/// A request's place among its player's and the node's. Move it into the job, which runs on if its
/// caller hangs up.
pub(crate) struct Turn {
    lines: Arc<PlayerLines>,
    player_id: Uuid,
    _running: Option<(OwnedMutexGuard<()>, OwnedSemaphorePermit)>,
}

impl LongRequests {
    pub fn new(pool: Arc<ComputePool>, metrics: Arc<Metrics>) -> Self {
        let catalogues = Cache::builder()
            .weigher(|_, encoded: &Encoded| encoded.len() as u32)
            .max_capacity(CACHED_CATALOGUE_BYTES)
            .build();
        let places = Arc::new(Semaphore::new(MAX_LONG_REQUESTS));
        Self { pool, metrics, places, lines: Arc::default(), catalogues }
    }

    /// Waits until the player's earlier long requests are done.
    pub async fn turn_of(&self, player_id: Uuid) -> Result<Turn, Problem> {
        let (count, lock) = {
            let mut lines = self.lines.lock();
            let (count, lock) = lines.entry(player_id).or_default();
            *count += 1;
            (*count, Arc::clone(lock))
        };
        let mut turn = Turn { lines: Arc::clone(&self.lines), player_id, _running: None };
        if count > MAX_LONG_REQUESTS_PER_PLAYER {
            self.metrics.count_turned_away(Limit::Replays);
            let detail = format!(
                "The limit is {MAX_LONG_REQUESTS_PER_PLAYER} replays or large states at once for one player."
            );
            return Err(Problem::new(StatusCode::TOO_MANY_REQUESTS, "rate_limited", detail));
        }
        let running = lock.lock_owned().await;
        let place = Arc::clone(&self.places).try_acquire_owned().map_err(|_| {
            self.metrics.count_turned_away(Limit::Compute);
            Problem::unavailable(format!(
                "This node is busy with {MAX_LONG_REQUESTS} replays and large states; try again."
            ))
        })?;
        turn._running = Some((running, place));
        Ok(turn)
    }

    /// A match's state: encoded here if it is small, and else on the pool in the player's turn.
    pub async fn state(
        &self,
        player_id: Uuid,
        ruleset: &Ruleset,
        opening: Opening,
        encoding: Encoding,
    ) -> Result<Encoded, Problem> {
        let bytes = opening.snapshot.bytes().len();
        let encode = move || Encoded::new(encoding, &opening.decode());
        if bytes < LARGE_FRAME_BYTES {
            return Ok(encode());
        }
        let turn = self.turn_of(player_id).await?;
        let in_turn = move || {
            let _turn = turn;
            encode()
        };
        self.encode_on_pool(ruleset, bytes, in_turn).await
    }

    /// Anyone may ask for a catalogue, so each is encoded once, however many ask at the same time.
    /// It is kept under the language that is given for `tag`, so made-up tags cause no more work.
    pub async fn catalogue(
        &self,
        ruleset: Arc<Ruleset>,
        tag: &str,
        encoding: Encoding,
    ) -> Result<Encoded, Problem> {
        let (rules, language) = (Arc::clone(&ruleset), ruleset.nearest_language(tag).to_owned());
        let key = (ruleset.hash(), language.clone(), encoding.media_type());
        let encode = move || {
            if language == rules.catalogue().language {
                Encoded::new(encoding, rules.catalogue())
            } else {
                Encoded::new(encoding, &rules.catalogue_in(&language))
            }
        };
        let encoding_once = self.encode_on_pool(&ruleset, ruleset.bytes().len(), encode);
        self.catalogues.try_get_with(key, encoding_once).await.map_err(Arc::unwrap_or_clone)
    }

    /// `bytes` is about the answer's size in protobuf.
    async fn encode_on_pool(
        &self,
        ruleset: &Ruleset,
        bytes: usize,
        encode: impl FnOnce() -> Encoded + Send + 'static,
    ) -> Result<Encoded, Problem> {
        let work = bytes as u64 * ENCODING_WORK;
        let encoded = self.pool.run_sized(ComputeKind::Answer, ruleset.name(), work, encode).await;
        encoded.map_err(|JobFailed| Problem::unavailable("The answer could not be encoded."))
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let mut lines = self.lines.lock();
        if let Some((count, _)) = lines.get_mut(&self.player_id) {
            *count -= 1;
            if *count == 0 {
                lines.remove(&self.player_id);
            }
        }
    }
}
