//! Checking a JWT against several keys, and saying in words why it fails.

use jsonwebtoken::{Algorithm, DecodingKey, Validation, errors::ErrorKind};
use serde::de::DeserializeOwned;

use crate::limits::JWT_LEEWAY_S;

pub(crate) const MALFORMED: &str = "it is not a signed JWT";

pub(crate) fn secret_keys(secrets: &[String]) -> Vec<DecodingKey> {
    secrets.iter().filter_map(|secret| DecodingKey::from_secret(secret.as_bytes()).ok()).collect()
}

/// A validation that demands `exp`, and checks `nbf` if there is one.
pub(crate) fn strict(algorithm: Algorithm) -> Validation {
    let mut validation = Validation::new(algorithm);
    validation.leeway = JWT_LEEWAY_S;
    validation.validate_nbf = true;
    validation
}

/// The claims, if any of the keys signed them. The error completes "It is refused: …".
pub(crate) fn verify<C: DeserializeOwned>(
    jwt: &str,
    keys: &[DecodingKey],
    validation: &Validation,
) -> Result<C, String> {
    jsonwebtoken::decode_header(jwt).map_err(|_| MALFORMED)?;
    for key in keys {
        let error = match jsonwebtoken::decode(jwt, key, validation) {
            Ok(token) => return Ok(token.claims),
            Err(error) => error.into_kind(),
        };
        return Err(match error {
            ErrorKind::ExpiredSignature => "it has expired".into(),
            ErrorKind::ImmatureSignature => "it is not valid yet".into(),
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
