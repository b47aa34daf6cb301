//! The node's copy of the sessions that were ended early, so that a token can be refused with no
//! database on the way.

use std::collections::HashMap;

use carom_store::{Revocation, Store, StoreError};
use parking_lot::RwLock;
use tokio::sync::Notify;
use uuid::Uuid;

use crate::limits::{MAX_REVOCATIONS, REVOCATION_OVERLAP_MS, REVOCATIONS_PRUNED_MS};

const NOTIFIERS: usize = 256;

pub(crate) struct Revocations {
    revoked: RwLock<Revoked>,
    /// A socket waits on the one that its session id picks, so that a revocation wakes few sockets.
    notifiers: [Notify; NOTIFIERS],
}

/// The revoked sessions, each with when it can be forgotten. All times here are Postgres's.
#[derive(Default)]
struct Revoked {
    keep_until: HashMap<Uuid, i64>,
    read_at: i64,
    pruned_at: i64,
}

impl Default for Revocations {
    fn default() -> Self {
        Self { revoked: RwLock::default(), notifiers: std::array::from_fn(|_| Notify::new()) }
    }
}

impl Revocations {
    pub fn has(&self, session_id: Uuid) -> bool {
        self.revoked.read().keep_until.contains_key(&session_id)
    }

    /// Ends when the session is revoked.
    pub async fn until_revoked(&self, session_id: Uuid) {
        loop {
            let notified = self.notifier(session_id).notified();
            if self.has(session_id) {
                return;
            }
            notified.await;
        }
    }

    pub async fn refresh(&self, store: &Store) -> Result<(), StoreError> {
        // A row is dated before it is committed, so each read goes back over the last.
        let since = self.revoked.read().read_at - REVOCATION_OVERLAP_MS;
        let recent = store.revocations_since(since, MAX_REVOCATIONS).await?;
        self.learn(recent.read_at, recent.revocations, MAX_REVOCATIONS);
        Ok(())
    }

    fn learn(&self, now: i64, revocations: Vec<Revocation>, room: usize) {
        let mut revoked = self.revoked.write();
        revoked.read_at = now;
        for Revocation { session_id, keep_until } in revocations {
            if revoked.keep_until.insert(session_id, keep_until).is_none() {
                self.notifier(session_id).notify_waiters();
            }
        }
        if now >= revoked.pruned_at + REVOCATIONS_PRUNED_MS {
            revoked.pruned_at = now;
            let mut horizon = now;
            if let Some(excess) = revoked.keep_until.len().checked_sub(room + 1) {
                tracing::error!(
                    "over {room} sessions are revoked; those nearest to expiry are forgotten"
                );
                let mut times: Vec<i64> = revoked.keep_until.values().copied().collect();
                horizon = horizon.max(*times.select_nth_unstable(excess).1);
            }
            revoked.keep_until.retain(|_, until| *until > horizon);
        }
    }

    fn notifier(&self, session_id: Uuid) -> &Notify {
        &self.notifiers[usize::from(session_id.as_bytes()[15]) % NOTIFIERS]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(now: i64, room: usize) -> Vec<bool> {
        let ids = [1, 2, 3].map(Uuid::from_u128);
        let all = ids
            .iter()
            .zip(1..)
            .map(|(&session_id, hours)| Revocation { session_id, keep_until: hours * 3_600_000 });
        let revocations = Revocations::default();
        revocations.learn(now, all.collect(), room);
        ids.iter().map(|&id| revocations.has(id)).collect()
    }

    #[test]
    fn a_revocation_is_forgotten_once_its_tokens_have_expired() {
        assert_eq!(kept(3_000_000, 3), [true, true, true]);
        assert_eq!(kept(4_000_000, 3), [false, true, true]);
    }

    #[test]
    fn a_full_list_keeps_those_with_the_longest_to_run() {
        assert_eq!(kept(3_000_000, 1), [false, false, true]);
    }
}
