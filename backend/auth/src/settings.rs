//! The part of a node's settings that decides who is let in.

use carom_system::outbound;

use crate::limits::MIN_JWT_SECRET_BYTES;

/// Each field is the setting of the same name. There is no `Debug`, which would print the secrets.
#[derive(Clone, Copy)]
pub struct AuthSettings<'a> {
    pub secret: &'a str,
    pub token_lifetime_s: u32,
    pub admin_token: &'a str,
    pub support_token: &'a str,
    pub jwt_issuer: Option<&'a str>,
    pub jwt_audience: Option<&'a str>,
    pub jwks_url: Option<&'a str>,
    pub jwt_secrets: &'a [String],
    pub loadout_secrets: &'a [String],
}

impl AuthSettings<'_> {
    /// What is wrong with the identity provider's settings and the loadouts', a line each.
    pub fn faults(&self) -> Vec<String> {
        let provider_parts = [
            ("jwt_issuer", self.jwt_issuer.is_some_and(|text| !text.is_empty())),
            ("jwt_audience", self.jwt_audience.is_some_and(|text| !text.is_empty())),
            ("jwks_url or jwt_secrets", self.jwks_url.is_some() || !self.jwt_secrets.is_empty()),
        ];
        let wants_provider = provider_parts.iter().any(|&(_, is_set)| is_set);
        let mut faults = Vec::new();
        for (name, is_set) in provider_parts {
            if wants_provider && !is_set {
                faults.push(format!("{name} is not set, and signing in with a JWT needs it"));
            }
        }
        faults.extend(self.jwks_url.and_then(|url| outbound::url_fault("jwks_url", url)));
        faults.extend(short_secret("jwt_secrets", self.jwt_secrets));
        faults.extend(short_secret("loadout_secrets", self.loadout_secrets));
        faults
    }
}

fn short_secret(name: &str, secrets: &[String]) -> Option<String> {
    let shortest = secrets.iter().map(String::len).min()?;
    (shortest < MIN_JWT_SECRET_BYTES).then(|| {
        format!(
            "{name} has a secret of {shortest} bytes, and each needs {MIN_JWT_SECRET_BYTES} or more"
        )
    })
}
