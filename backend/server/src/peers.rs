//! Calling the other nodes, and knowing a call from one of them.

use carom_hosting::Owner;
use carom_protocol as wire;
use carom_system::outbound;
use futures_util::future::join_all;
use uuid::Uuid;

use crate::limits::{CHECK_TIMEOUT, MAX_BODY_BYTES, PEER_IDLE_TIMEOUT, PEER_PROBE_TIMEOUT};

/// Marks a request that one node passes to another. Its value names the node that the sender
/// expects, since an address may have passed to another process.
pub(crate) const RELAY_HEADER: &str = "carom-relay";

/// Why a call to a node's address did not reach that node.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum AddressFault {
    #[error("a different node answers there, or one with another secret")]
    AnotherNode,
    #[error("what answers there is not a node (status {0})")]
    NotANode(u16),
    #[error("nothing answers there ({0})")]
    NoAnswer(String),
}

pub(crate) struct Peers {
    pub client: reqwest::Client,
    key: [u8; 32],
    own_proof: blake3::Hash,
}

impl Peers {
    pub fn new(secret: &str, node_id: Uuid) -> reqwest::Result<Self> {
        let client = reqwest::Client::builder()
            .no_proxy()
            .pool_idle_timeout(PEER_IDLE_TIMEOUT)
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

    /// Checks that a relay to this node would reach it. A match's socket route looks at the proof
    /// first, in every release, and only then refuses a request that is no WebSocket handshake.
    pub async fn reach(&self, node: &Owner) -> Result<(), AddressFault> {
        let url = format!("{}/v1/matches/{}/socket", node.url, Uuid::nil());
        let request = self.client.get(url).header(RELAY_HEADER, self.proof_for(node.node_id));
        match refusal_of(request).await? {
            problem if problem.code == "bad_request" => Ok(()),
            _ => Err(AddressFault::AnotherNode),
        }
    }

    /// Whether the node at `url` has the secret that signed an expired token. `None` if it does not say.
    pub async fn knows_token(&self, url: &str, expired_token: &str) -> Option<bool> {
        let request = self.client.get(format!("{url}/v1/me")).bearer_auth(expired_token);
        match refusal_of(request).await.ok()?.code.as_str() {
            "token_expired" => Some(true),
            "bad_token" => Some(false),
            _ => None,
        }
    }
}

/// Sends a request that any node refuses, on a new connection, as a relay would use.
async fn refusal_of(request: reqwest::RequestBuilder) -> Result<wire::Problem, AddressFault> {
    let encoding = wire::Encoding::Protobuf;
    let request = request.header("connection", "close").header("accept", encoding.media_type());
    let no_answer = |error| AddressFault::NoAnswer(outbound::cause(error));
    let mut answer = request.timeout(CHECK_TIMEOUT).send().await.map_err(no_answer)?;
    let status = answer.status().as_u16();
    let is_small = answer.content_length().is_some_and(|bytes| bytes <= MAX_BODY_BYTES as u64);
    let mut body = Vec::new();
    while is_small && let Some(chunk) = answer.chunk().await.map_err(no_answer)? {
        body.extend(chunk);
    }
    match encoding.decode::<wire::Problem>(&body) {
        Ok(problem) if problem.status == u32::from(status) => Ok(problem),
        _ => Err(AddressFault::NotANode(status)),
    }
}
