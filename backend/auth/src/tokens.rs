//! Session tokens. They are signed with a key that every node derives from `CAROM_SECRET`, so any
//! node can check one with no database.

use carom_protocol as wire;
use carom_system::shared_ms;
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::error::TokenError;

/// Whose token it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bearer {
    pub player_id: Uuid,
    pub session_id: Uuid,
}

#[derive(Serialize, Deserialize)]
struct Claims {
    sub: Uuid,
    sid: Uuid,
    /// The expiry, in Unix seconds. A refresh token has none: its session's row says how long it lasts.
    exp: Option<i64>,
}

pub(crate) struct Tokens {
    encoding: EncodingKey,
    decoding: DecodingKey,
    validation: Validation,
    lifetime_s: i64,
}

impl Tokens {
    pub fn new(secret: &str, lifetime_s: u32) -> Self {
        let key = blake3::derive_key("carom session token v1", secret.as_bytes());
        let mut validation = Validation::new(Algorithm::HS256);
        validation.required_spec_claims.clear();
        validation.validate_exp = false;
        Self {
            encoding: EncodingKey::from_secret(&key).expect("the key is not empty"),
            decoding: DecodingKey::from_secret(&key).expect("the key is not empty"),
            validation,
            lifetime_s: lifetime_s.into(),
        }
    }

    /// When a token that is issued now expires. It is a whole second.
    pub fn next_expiry(&self) -> i64 {
        (shared_ms() / 1_000 + 1 + self.lifetime_s) * 1_000
    }

    pub fn issue(&self, bearer: Bearer) -> wire::Session {
        self.issue_until(bearer, self.next_expiry())
    }

    pub fn issue_until(&self, bearer: Bearer, expires_at: i64) -> wire::Session {
        wire::Session {
            player_id: bearer.player_id.to_string(),
            token: self.sign(bearer, Some(expires_at / 1_000)),
            expires_at,
            refresh_token: self.sign(bearer, None),
        }
    }

    pub fn sign(&self, bearer: Bearer, exp: Option<i64>) -> String {
        let claims = Claims { sub: bearer.player_id, sid: bearer.session_id, exp };
        jsonwebtoken::encode(&Header::default(), &claims, &self.encoding)
            .expect("any claims can be signed with HS256")
    }

    pub fn check(
        &self,
        token: &str,
        is_revoked: impl FnOnce(Uuid) -> bool,
    ) -> Result<Bearer, TokenError> {
        let (bearer, exp) = self.read(token)?;
        if is_revoked(bearer.session_id) {
            return Err(TokenError::Revoked);
        }
        match exp {
            Some(exp) if shared_ms() / 1_000 < exp => Ok(bearer),
            Some(_) => Err(TokenError::Expired),
            None => Err(TokenError::Invalid),
        }
    }

    pub fn check_refresh(&self, token: &str) -> Result<Bearer, TokenError> {
        let (bearer, exp) = self.read(token)?;
        if exp.is_none() { Ok(bearer) } else { Err(TokenError::Invalid) }
    }

    fn read(&self, token: &str) -> Result<(Bearer, Option<i64>), TokenError> {
        let decoded = jsonwebtoken::decode::<Claims>(token, &self.decoding, &self.validation);
        let Claims { sub, sid, exp } = decoded.map_err(|_| TokenError::Invalid)?.claims;
        Ok((Bearer { player_id: sub, session_id: sid }, exp))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BEARER: Bearer = Bearer { player_id: Uuid::from_u128(1), session_id: Uuid::from_u128(2) };

    fn tokens(secret: &str) -> Tokens {
        Tokens::new(secret, 3_600)
    }

    #[test]
    fn a_token_opens_any_node_with_the_same_secret_and_no_other() {
        let session = tokens("ours").issue(BEARER);

        assert_eq!(tokens("ours").check(&session.token, |_| false), Ok(BEARER));
        assert_eq!(tokens("theirs").check(&session.token, |_| false), Err(TokenError::Invalid));
    }

    #[test]
    fn neither_kind_of_token_passes_for_the_other() {
        let tokens = tokens("ours");
        let session = tokens.issue(BEARER);

        assert_eq!(tokens.check_refresh(&session.refresh_token), Ok(BEARER));
        assert_eq!(tokens.check(&session.refresh_token, |_| false), Err(TokenError::Invalid));
        assert_eq!(tokens.check_refresh(&session.token), Err(TokenError::Invalid));
    }

    #[test]
    fn an_expired_token_says_so() {
        let tokens = Tokens { lifetime_s: -5, ..tokens("ours") };
        assert_eq!(tokens.check(&tokens.issue(BEARER).token, |_| false), Err(TokenError::Expired));
    }
}
