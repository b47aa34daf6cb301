//! Checking the JWTs of the studio's identity provider.

mod key_set;

use carom_store::Account;
use jsonwebtoken::{AlgorithmFamily, DecodingKey, Validation};
use serde::Deserialize;

use self::key_set::KeySet;
use crate::{
    error::AuthError,
    jwt::{MALFORMED, secret_keys, strict, verify},
    limits::MAX_ACCOUNT_BYTES,
    settings::AuthSettings,
};

pub(crate) struct IdentityProvider {
    issuer: String,
    audience: String,
    secrets: Vec<DecodingKey>,
    key_set: Option<KeySet>,
}

#[derive(Deserialize)]
struct Claims {
    sub: String,
}

impl IdentityProvider {
    /// `None` if the settings name no provider.
    pub fn new(settings: &AuthSettings) -> reqwest::Result<Option<Self>> {
        let Some((issuer, audience)) = settings.jwt_issuer.zip(settings.jwt_audience) else {
            return Ok(None);
        };
        Ok(Some(Self {
            issuer: issuer.to_owned(),
            audience: audience.to_owned(),
            secrets: secret_keys(settings.jwt_secrets),
            key_set: settings.jwks_url.map(KeySet::new).transpose()?,
        }))
    }

    pub async fn account_of(&self, jwt: &str) -> Result<Account, AuthError> {
        let header = jsonwebtoken::decode_header(jwt)
            .map_err(|_| AuthError::JwtRefused(MALFORMED.into()))?;
        // Secrets and public keys are kept apart, so that a public key can never serve as a secret.
        let keys = match &self.key_set {
            _ if AlgorithmFamily::Hmac.algorithms().contains(&header.alg) => self.secrets.clone(),
            Some(key_set) => key_set.keys_for(&header).await?,
            None => Vec::new(),
        };
        let Claims { sub } =
            verify(jwt, &keys, &self.validation(header.alg)).map_err(AuthError::JwtRefused)?;
        if !(1..=MAX_ACCOUNT_BYTES).contains(&sub.len()) || sub.chars().any(char::is_control) {
            let why = format!("its `sub` must be 1 to {MAX_ACCOUNT_BYTES} bytes of plain text");
            return Err(AuthError::JwtRefused(why));
        }
        Ok(Account { issuer: self.issuer.clone(), subject: sub })
    }

    fn validation(&self, algorithm: jsonwebtoken::Algorithm) -> Validation {
        let mut validation = strict(algorithm);
        validation.set_required_spec_claims(&["exp", "sub", "iss", "aud"]);
        validation.set_issuer(&[&self.issuer]);
        validation.set_audience(&[&self.audience]);
        validation
    }
}
