//! The provider's public keys, fetched from its JWKS URL and kept up with its rotations.

use std::sync::Arc;

use carom_system::outbound;
use jsonwebtoken::{
    AlgorithmFamily, DecodingKey, Header,
    jwk::{Jwk, PublicKeyUse},
};
use parking_lot::Mutex;
use serde::Deserialize;
use tokio::time::Instant;

use crate::{
    error::AuthError,
    limits::{KEY_SET_FRESH, KEY_SET_RETRY, KEY_SET_USABLE, MAX_KEY_SET_BYTES},
};

pub(super) struct KeySet {
    url: String,
    client: reqwest::Client,
    cached: Mutex<Option<Arc<Fetched>>>,
    /// When the last fetch ended. A fetch holds this lock, so that there is only one at a time.
    tried_at: tokio::sync::Mutex<Option<Instant>>,
}

struct Fetched {
    at: Instant,
    /// Each key with its `kid`.
    keys: Vec<(Option<String>, DecodingKey)>,
}

/// Keys are read one by one, so that one of an unknown kind spoils no other.
#[derive(Deserialize)]
struct Document {
    keys: Vec<serde_json::Value>,
}

impl KeySet {
    pub fn new(url: &str) -> reqwest::Result<Self> {
        let client = outbound::client(url)?;
        Ok(Self {
            url: url.to_owned(),
            client,
            cached: Mutex::default(),
            tried_at: Default::default(),
        })
    }

    /// The keys that may have signed a token with this header.
    pub async fn keys_for(&self, header: &Header) -> Result<Vec<DecodingKey>, AuthError> {
        match self.cached_keys(header) {
            Some((fetched_at, keys)) if !keys.is_empty() => {
                // A caller that has a usable key does not wait for another caller's fetch.
                if fetched_at.elapsed() >= KEY_SET_FRESH
                    && let Ok(mut tried_at) = self.tried_at.try_lock()
                {
                    self.refresh(&mut tried_at).await;
                }
            }
            _ => self.refresh(&mut *self.tried_at.lock().await).await,
        }
        self.cached_keys(header).map(|(_, keys)| keys).ok_or(AuthError::KeysUnavailable)
    }

    fn cached_keys(&self, header: &Header) -> Option<(Instant, Vec<DecodingKey>)> {
        let cached =
            self.cached.lock().clone().filter(|cached| cached.at.elapsed() < KEY_SET_USABLE)?;
        let fitting = cached.keys.iter().filter(|(kid, key)| {
            (header.kid.is_none() || *kid == header.kid)
                && key.family().algorithms().contains(&header.alg)
        });
        Some((cached.at, fitting.map(|(_, key)| key.clone()).collect()))
    }

    /// Anyone can send a token with a made-up `kid`, so fetches are spaced.
    async fn refresh(&self, tried_at: &mut Option<Instant>) {
        if tried_at.is_some_and(|at| at.elapsed() < KEY_SET_RETRY) {
            return;
        }
        // The time is set before the fetch as well, since a caller who hangs up cancels the fetch.
        *tried_at = Some(Instant::now());
        match self.fetch().await {
            Ok(fetched) => *self.cached.lock() = Some(Arc::new(fetched)),
            Err(cause) => tracing::warn!(cause, "cannot fetch the keys at jwks_url"),
        }
        *tried_at = Some(Instant::now());
    }

    async fn fetch(&self) -> Result<Fetched, String> {
        let mut response = self.client.get(&self.url).send().await.map_err(outbound::cause)?;
        if !response.status().is_success() {
            return Err(format!("it answered {}", response.status()));
        }
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(outbound::cause)? {
            body.extend_from_slice(&chunk);
            if body.len() > MAX_KEY_SET_BYTES {
                return Err(format!("its answer is over {MAX_KEY_SET_BYTES} bytes"));
            }
        }
        let Document { keys } = serde_json::from_slice(&body)
            .map_err(|error| format!("its answer is not a JSON Web Key Set: {error}"))?;
        Ok(Fetched { at: Instant::now(), keys: keys.into_iter().filter_map(public_key).collect() })
    }
}

fn public_key(value: serde_json::Value) -> Option<(Option<String>, DecodingKey)> {
    let jwk: Jwk = serde_json::from_value(value).ok()?;
    let key = DecodingKey::from_jwk(&jwk).ok()?;
    let signs = matches!(jwk.common.public_key_use, None | Some(PublicKeyUse::Signature));
    (signs && key.family() != AlgorithmFamily::Hmac).then_some((jwk.common.key_id, key))
}
