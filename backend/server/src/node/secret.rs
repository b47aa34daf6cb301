//! Keeping out a node whose secret is not that of the others. Such a node would adopt matches, refuse
//! their players' tokens, and sign their logs with a key that no audit trusts.

use std::time::Duration;

use carom_auth::Auth;
use carom_log::Keyring;
use carom_store::{Store, StoreError};
use futures_util::future::join_all;
use tokio::time::{Instant, sleep};

use crate::{
    limits::{MAX_CHECKED_NODES, ROTATION_PATIENCE},
    peers::Peers,
};

#[derive(Debug, thiserror::Error)]
pub enum SecretError {
    #[error(
        "CAROM_SECRET is not that of the node at {0}. Check it for a typing mistake; to change the \
         secret, stop every node first, as the runbook's \"Rotate a secret\" says"
    )]
    NotThatOfNode(String),
    #[error(
        "CAROM_SECRET is not the secret of this database: its public key is {own}, but {evidence}. \
         Check it for a typing mistake; to change the secret, put the old public key in \
         CAROM_RETIRED_KEYS, as the runbook's \"Rotate a secret\" says"
    )]
    NotThatOfDatabase { own: String, evidence: String },
    #[error(
        "CAROM_SECRET is new, but the node at {0} still holds a lease; stop every node before you \
         start one with a new secret"
    )]
    OldNodeRuns(String),
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// A node's public keys, in hex.
pub(super) struct Keys {
    own: String,
    retired: Vec<String>,
}

/// What the database shows of the secret that was last used on it.
struct Evidence {
    /// A whole key, or the start of one.
    key: String,
    /// The same as a clause, for an operator.
    in_words: String,
}

impl Keys {
    /// `keyring` starts with the key of the node's own secret.
    pub fn of(keyring: &Keyring) -> Self {
        let mut keys = keyring.0.iter().map(ToString::to_string);
        Self { own: keys.next().unwrap_or_default(), retired: keys.collect() }
    }

    /// Fails unless the node's secret is the one in use, or succeeds it. Then it records the key.
    pub async fn claim(
        &self,
        store: &Store,
        auth: &Auth,
        peers: &Peers,
    ) -> Result<(), SecretError> {
        let patience_ends = Instant::now() + ROTATION_PATIENCE;
        loop {
            let recorded = store.current_key().await?;
            if recorded.as_ref() == Some(&self.own) {
                return Ok(());
            }
            match self.may_replace(recorded.as_deref(), store, auth, peers).await {
                // The lease of a node that was killed takes a moment to expire.
                Err(SecretError::OldNodeRuns(_)) if Instant::now() < patience_ends => {
                    sleep(Duration::from_millis(250)).await;
                    continue;
                }
                verdict => verdict?,
            }
            // This fails if another node has just recorded its key, which is then judged in turn.
            if store.replace_key(recorded.as_deref(), &self.own).await? {
                tracing::info!(public_key = self.own, "recorded the key of this node's secret");
                return Ok(());
            }
        }
    }

    /// Fails if the secret has been changed without this node, as when it was frozen or cut off. A
    /// retired key is no fault: a failover can lose the record of a rotation.
    pub async fn check(&self, store: &Store) -> Result<(), SecretError> {
        match store.current_key().await? {
            Some(key) if key != self.own && !self.has_retired(&key) => {
                Err(self.refusal(Evidence::recorded(&key)))
            }
            _ => Ok(()),
        }
    }

    /// Running nodes are asked first, because those of release 0.1.0 record no key.
    async fn may_replace(
        &self,
        recorded: Option<&str>,
        store: &Store,
        auth: &Auth,
        peers: &Peers,
    ) -> Result<(), SecretError> {
        let (nodes, token) = (store.live_nodes(MAX_CHECKED_NODES).await?, auth.expired_token());
        let answers = join_all(nodes.iter().map(|node| peers.knows_token(&node.url, &token))).await;
        if let Some(index) = answers.iter().position(|&knows| knows == Some(false)) {
            return Err(SecretError::NotThatOfNode(nodes[index].url.clone()));
        }
        if answers.contains(&Some(true)) {
            return Ok(());
        }
        let evidence = match recorded {
            Some(key) => Some(Evidence::recorded(key)),
            None => Evidence::signed(store).await?,
        };
        let Some(evidence) = evidence else { return Ok(()) };
        if self.own.starts_with(&evidence.key) {
            Ok(())
        } else if !self.has_retired(&evidence.key) {
            Err(self.refusal(evidence))
        } else if let Some(node) = nodes.first() {
            Err(SecretError::OldNodeRuns(node.url.clone()))
        } else {
            Ok(())
        }
    }

    fn has_retired(&self, key: &str) -> bool {
        self.retired.iter().any(|retired| retired.starts_with(key))
    }

    fn refusal(&self, evidence: Evidence) -> SecretError {
        SecretError::NotThatOfDatabase { own: self.own.clone(), evidence: evidence.in_words }
    }
}

impl Evidence {
    fn recorded(key: &str) -> Self {
        Self { key: key.to_owned(), in_words: format!("the database has {key}") }
    }

    async fn signed(store: &Store) -> Result<Option<Self>, StoreError> {
        let Some(end) = store.newest_end_entry().await? else { return Ok(None) };
        let match_id = end.match_id;
        Ok(end.key_id().map(|key| Self {
            in_words: format!("match {match_id} was signed by a key that starts with {key}"),
            key,
        }))
    }
}
