//! Calling the other nodes, and knowing a call from one of them.

use futures_util::future::join_all;
use uuid::Uuid;

use crate::limits::{HTTP_KEEP_ALIVE, PEER_PROBE_TIMEOUT};

/// Marks a request that one node passes to another. Its value names the node that the sender
/// expects, since an address may have passed to another process.
pub(crate) const RELAY_HEADER: &str = "carom-relay";

pub(crate) struct Peers {
    pub client: reqwest::Client,
    key: [u8; 32],
    own_proof: blake3::Hash,
}

impl Peers {
    pub fn new(secret: &str, node_id: Uuid) -> reqwest::Result<Self> {
        let client = reqwest::Client::builder()
            .no_proxy()
            .pool_idle_timeout(HTTP_KEEP_ALIVE / 2)
            .tls_certs_only([])
            .build()?;
        let key = blake3::derive_key("carom relay v1", secret.as_bytes());
        Ok(Self { client, key, own_proof: blake3::keyed_hash(&key, node_id.as_bytes()) })
    }

    /// The value of [`RELAY_HEADER`] for a call to `node_id`. Only a holder of the secret can make it.
    pub fn proof_for(&self, node_id: Uuid) -> String {
        blake3::keyed_hash(&self.key, node_id.as_bytes()).to_string()
    }

    /// Whether a value of [`RELAY_HEADER`] was made for this node.
    pub fn is_own_proof(&self, proof: &str) -> bool {
        blake3::Hash::from_hex(proof).is_ok_and(|proof| proof == self.own_proof)
    }

    pub async fn any_is_ready(&self, urls: &[String]) -> bool {
        let ask = |url| self.client.get(format!("{url}/readyz")).timeout(PEER_PROBE_TIMEOUT).send();
        let answers = join_all(urls.iter().map(ask)).await;
        answers.iter().flatten().any(|answer| answer.status().is_success())
    }
}
