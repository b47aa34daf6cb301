//! Checking a JWT against several keys, and saying in words why it fails.

use carom_system::shared_ms;
use jsonwebtoken::{Algorithm, DecodingKey, Validation, errors::ErrorKind};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

use crate::limits::JWT_LEEWAY_S;

pub(crate) const MALFORMED: &str = "it is not a signed JWT";

pub(crate) fn secret_keys(secrets: &[String]) -> Vec<DecodingKey> {
    secrets.iter().filter_map(|secret| DecodingKey::from_secret(secret.as_bytes()).ok()).collect()
}

/// A validation that demands `exp`. [`verify`] checks the times itself, because the library would go
/// by the machine's clock.
pub(crate) fn strict(algorithm: Algorithm) -> Validation {
    let mut validation = Validation::new(algorithm);
    validation.validate_exp = false;
    validation
}

/// A JWT's claims, with the two that say when it is valid, in Unix seconds.
#[derive(Deserialize)]
struct Timed<C> {
    exp: Option<Value>,
    nbf: Option<Value>,
    #[serde(flatten)]
    claims: C,
}

impl<C> Timed<C> {
    fn valid_at(self, now_s: i64) -> Result<C, String> {
        let seconds = |claim: Option<Value>, name: &str| {
            let wrong_type = || format!("its `{name}` has the wrong type");
            claim.map(|value| value.as_f64().ok_or_else(wrong_type)).transpose()
        };
        let (now_s, leeway_s) = (now_s as f64, JWT_LEEWAY_S as f64);
        if seconds(self.exp, "exp")?.is_none_or(|exp| exp < now_s - leeway_s) {
            return Err("it has expired".into());
        }
        if seconds(self.nbf, "nbf")?.is_some_and(|nbf| nbf > now_s + leeway_s) {
            return Err("it is not valid yet".into());
        }
        Ok(self.claims)
    }
}

/// The claims, if any of the keys signed them. The error completes "It is refused: …".
pub(crate) fn verify<C: DeserializeOwned>(
    jwt: &str,
    keys: &[DecodingKey],
    validation: &Validation,
) -> Result<C, String> {
    jsonwebtoken::decode_header(jwt).map_err(|_| MALFORMED)?;
    for key in keys {
        let error = match jsonwebtoken::decode::<Timed<C>>(jwt, key, validation) {
            Ok(token) => return token.claims.valid_at(shared_ms() / 1_000),
            Err(error) => error.into_kind(),
        };
        return Err(match error {
            ErrorKind::InvalidIssuer => "its issuer is not jwt_issuer".into(),
            ErrorKind::InvalidAudience => "it is meant for another audience".into(),
            ErrorKind::InvalidSubject => "its `sub` is not this player's id".into(),
            ErrorKind::MissingRequiredClaim(claim) => format!("it has no `{claim}`"),
            ErrorKind::InvalidClaimFormat(claim) => format!("its `{claim}` has the wrong type"),
            ErrorKind::Json(cause) => format!("its claims cannot be read: {cause}"),
            _ => continue,
        });
    }
    Err("it is not signed with a key that this server trusts".into())
}
