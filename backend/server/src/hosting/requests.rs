//! Carrying out each of hosting's requests.

use std::{fmt::Display, panic::AssertUnwindSafe, sync::Arc};

use carom_hosting::{
    DatabaseError, Load, LoadError, LoadFacts, LoadPurpose, LoadedMatch, Reply, Request,
};
use carom_lobby::{RulesetError, Rulesets};
use carom_log::{Signer, payload::Pace};
use carom_referee::{Host, read_start};
use carom_rules::Meter;
use carom_store::{LeaseConnection, Searcher, Store};
use carom_system::{ComputeKind, random, shared_ms};
use futures_util::FutureExt;
use tokio::sync::Mutex;

use super::HostingDriver;
use crate::peers::Peers;

pub(super) struct Requests {
    pub driver: Arc<HostingDriver>,
    pub store: Store,
    pub lease: Mutex<LeaseConnection>,
    pub searcher: Searcher,
    pub rulesets: Arc<Rulesets>,
    pub signer: Arc<Signer>,
    pub peers: Arc<Peers>,
}

impl Requests {
    pub async fn run(&self, request: Request) -> Reply {
        let (store, node_id) = (&self.store, self.driver.node_id);
        let searcher = &self.searcher;
        match request {
            Request::RenewLease => Reply::Renewed(plain(self.lease.lock().await.renew().await)),
            Request::ProbePeers(urls) => Reply::AnyPeerReady(self.peers.any_is_ready(&urls).await),
            Request::Claim { match_id, claimant } => {
                Reply::Claimed(match_id, plain(searcher.claim(store, match_id, claimant).await))
            }
            Request::Whereabouts(id) => {
                Reply::Whereabouts(id, plain(searcher.whereabouts(store, id).await))
            }
            Request::Load(load) => {
                // One match's log or ruleset must never stop the node.
                let loaded = AssertUnwindSafe(self.load(load)).catch_unwind().await;
                Reply::Loaded(load.match_id, loaded.unwrap_or_else(|_| Err(load_panicked())))
            }
            Request::Disown(id) => Reply::Disowned(id, plain(store.disown(id, node_id).await)),
            Request::ForceAbort(id) => {
                Reply::ForceAborted(id, plain(store.force_abort(id, node_id, shared_ms()).await))
            }
            Request::ListOwned => Reply::Owned(plain(store.owned_by(node_id).await)),
            Request::ListVacant { engine_version, limit } => {
                Reply::Vacant(plain(store.vacant_matches(engine_version, limit).await))
            }
            Request::Flush => {
                self.driver.flush().await;
                Reply::Flushed
            }
            Request::Release => {
                // The tickets of the players who wait here are this node's to give up too.
                let (parked, released) =
                    tokio::join!(store.park_tickets_of(node_id), store.release(node_id));
                if let Err(error) = parked {
                    tracing::warn!(%error, "cannot keep the places of the players who wait");
                }
                Reply::Released(plain(released))
            }
        }
    }

    async fn load(&self, load: Load) -> Result<LoadedMatch, LoadError> {
        let read = self.searcher.log(&self.store, load.match_id).await;
        let (entries, timeline_changed_at) =
            read.map_err(|error| LoadError::Database(error.to_string()))?;
        let ruleset_hash = load.ruleset_hash(&entries)?;
        let mut facts = LoadFacts { timeline_changed_at, ..LoadFacts::default() };
        if read_start(&entries).is_ok_and(|start| start.pace() == Pace::Slow) {
            let read = self.searcher.slow_record(&self.store, load.match_id).await;
            facts.slow = read.map_err(|error| LoadError::Database(error.to_string()))?;
        }
        let ruleset = match self.rulesets.with_hash(&ruleset_hash).await {
            Ok(ruleset) => ruleset,
            Err(RulesetError::Database(cause)) => return Err(LoadError::Database(cause)),
            Err(error @ RulesetError::TooNew { .. }) => {
                return Err(LoadError::TooNew(error.to_string()));
            }
            Err(error) => return Err(LoadError::DoesNotReplay(error.to_string())),
        };
        let (node_id, signer) = (self.driver.node_id, Arc::clone(&self.signer));
        let (clock, rules) = (self.driver.clock, Arc::clone(&ruleset));
        let replay = move |allowance| {
            let host = Host { node_id, signer: Arc::clone(&signer), entropy: random::bytes() };
            // A match opens at the shared time and then runs by the steady clock, so that no
            // correction moves its deadlines.
            let (lag_ms, meter) = (clock.lag_ms(), Meter::new(allowance));
            let now = clock.now() + lag_ms;
            let mut loaded = load.open(Arc::clone(&rules), &entries, &facts, host, now, &meter);
            if let Ok(loaded) = &mut loaded {
                loaded.switch_clock(lag_ms);
            }
            (!meter.is_exhausted()).then_some(loaded)
        };
        // Any player can have an ended match loaded, so that stays out of the live matches' lanes.
        let has_ended = load.purpose == LoadPurpose::ShowEnded;
        let kind = if has_ended { ComputeKind::Replay } else { ComputeKind::Load };
        let finished = self.driver.compute.run(kind, ruleset.name(), replay).await;
        finished.map_or_else(|_| Err(load_panicked()), |finished| finished.value)
    }
}

fn load_panicked() -> LoadError {
    LoadError::DoesNotReplay("loading it panicked".into())
}

/// Hosting does not know the store's errors, and only reports their text.
fn plain<T>(result: Result<T, impl Display>) -> Result<T, DatabaseError> {
    result.map_err(|error| DatabaseError(error.to_string()))
}
