//! What an operator can set. The field names are the keys of `carom.toml`.

use std::{net::SocketAddr, ops::RangeInclusive, path::PathBuf};

use carom_auth::AuthSettings;
use carom_lobby::{MATCH_ENDED, Queues, WebhookSettings, queue_faults};
use carom_log::{Keyring, Signer};
use serde::Deserialize;

use crate::{address::AddressRange, advertise};

const MIN_SECRET_CHARS: usize = 32;

/// There is no `Debug`, which would print the secrets.
#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub listen: SocketAddr,
    /// How other nodes reach this one. By default, the address that it listens on.
    pub advertise: Option<String>,
    pub database_url: String,
    /// Connections to Postgres for requests. The log writer and the lease have one more each.
    pub pool_size: u32,
    pub secret: String,
    pub admin_token: String,
    /// Reads finished matches, and changes nothing. By default there is none.
    pub support_token: String,
    /// The public keys of earlier secrets, so that the logs which they signed still verify.
    pub retired_keys: Vec<String>,
    /// The shipped games to offer. By default, `classic`, `duel` and `lanes`.
    pub shipped_games: Option<Vec<String>>,
    /// The log writer starts at most one commit in this time.
    pub commit_interval_ms: u32,
    pub token_lifetime_s: u32,
    /// A node with this many matches takes no more.
    pub max_matches: u32,
    /// Matches with no socket open that one address may have on a node that is nearly full; 0 for no limit.
    pub unattended_matches_per_address: u32,
    /// Requests and new sockets from one address, each second; 0 for no limit.
    pub requests_per_address: u32,
    /// The same for `POST /v1/sessions`, which can make a player.
    pub sign_ins_per_address: u32,
    /// Sockets that have not yet shown a token. One address may hold half of them.
    pub max_anonymous_sockets: u32,
    /// How long an idle HTTP connection is kept. A balancer must close its own first, or a request
    /// could cross our close; most do after 60 s.
    pub http_keep_alive_s: u32,
    /// Threads that serve sockets, and as many again for HTTP. By default, one for each core.
    pub workers: Option<u32>,
    /// The proxies whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<AddressRange>,
    /// MaxMind-format files that give an address's network, country or both.
    pub geoip_files: Vec<PathBuf>,
    /// By default, each game has a queue of its own name.
    pub queues: Option<Queues>,
    /// The `iss` that the studio's JWTs must have.
    pub jwt_issuer: Option<String>,
    /// An `aud` that those JWTs must have.
    pub jwt_audience: Option<String>,
    /// Where the public keys that sign those JWTs are.
    pub jwks_url: Option<String>,
    /// Shared secrets that sign those JWTs. Any one will do, so that they can be rotated.
    pub jwt_secrets: Vec<String>,
    /// Shared secrets that sign loadouts. Any one will do.
    pub loadout_secrets: Vec<String>,
    /// Where webhooks are sent.
    pub webhook_url: Option<String>,
    /// Every one of these signs every webhook.
    pub webhook_secrets: Vec<String>,
    /// The webhooks to send. By default, only `match.ended`.
    pub webhook_types: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            listen: SocketAddr::from(([127, 0, 0, 1], 7700)),
            advertise: None,
            database_url: String::new(),
            pool_size: carom_store::limits::POOL_CONNECTIONS,
            secret: String::new(),
            admin_token: String::new(),
            support_token: String::new(),
            retired_keys: Vec::new(),
            shipped_games: None,
            commit_interval_ms: 20,
            token_lifetime_s: 60 * 60,
            max_matches: 10_000,
            unattended_matches_per_address: 100,
            requests_per_address: 2_000,
            sign_ins_per_address: 200,
            max_anonymous_sockets: 8_192,
            http_keep_alive_s: 75,
            workers: None,
            trusted_proxies: Vec::new(),
            geoip_files: Vec::new(),
            queues: None,
            jwt_issuer: None,
            jwt_audience: None,
            jwks_url: None,
            jwt_secrets: Vec::new(),
            loadout_secrets: Vec::new(),
            webhook_url: None,
            webhook_secrets: Vec::new(),
            webhook_types: vec![MATCH_ENDED.into()],
        }
    }
}

/// Everything that is wrong with the settings, a line each.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.join("\n"))]
pub struct SettingsError(pub Vec<String>);

impl Settings {
    /// Offers every shipped game, unless the games have been named.
    pub fn default_to_all_games(&mut self) {
        let all = || carom_compiler::shipped().map(|(name, _)| name.to_owned()).collect();
        self.shipped_games.get_or_insert_with(all);
    }

    pub(crate) fn offered_games(&self) -> Vec<String> {
        let names = carom_compiler::shipped().map(|(name, _)| name);
        let usual = names.filter(|name| carom_compiler::is_offered_by_default(name));
        self.shipped_games.clone().unwrap_or_else(|| usual.map(String::from).collect())
    }

    pub fn check(&self) -> Result<(), SettingsError> {
        let mut faults = Vec::new();
        let random = "`openssl rand -hex 32` makes one";
        for (name, value, hint) in [
            (
                "DATABASE_URL",
                &self.database_url,
                "it looks like postgres://user:password@host/database",
            ),
            ("CAROM_SECRET", &self.secret, random),
            ("CAROM_ADMIN_TOKEN", &self.admin_token, random),
        ] {
            if value.is_empty() {
                faults.push(format!("{name} is not set; {hint}"));
            }
        }
        let length = self.secret.chars().count();
        if (1..MIN_SECRET_CHARS).contains(&length) {
            faults.push(format!("CAROM_SECRET has {length} characters, and needs {MIN_SECRET_CHARS} or more; {random}"));
        }
        for (name, token) in
            [("CAROM_ADMIN_TOKEN", &self.admin_token), ("CAROM_SUPPORT_TOKEN", &self.support_token)]
        {
            if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
                faults.push(format!(
                    "{name} goes in a header, so it may hold only ASCII and no spaces"
                ));
            }
        }
        if !self.support_token.is_empty() && self.support_token == self.admin_token {
            faults.push(
                "CAROM_SUPPORT_TOKEN is the same as CAROM_ADMIN_TOKEN, so it would open everything"
                    .into(),
            );
        }
        if let Some(url) = self.advertise.as_ref().filter(|url| advertise::parse(url).is_none()) {
            faults.push(format!(
                "advertise is {url:?}, which is not a URL such as http://10.0.0.5:7700 or http://[fd00::5]:7700"
            ));
        }
        let ranges: [(&str, u32, RangeInclusive<u32>); _] = [
            ("pool_size", self.pool_size, 4..=1_000),
            ("commit_interval_ms", self.commit_interval_ms, 0..=500),
            ("token_lifetime_s", self.token_lifetime_s, 1..=30 * 24 * 60 * 60),
            ("max_matches", self.max_matches, 1..=1_000_000),
            ("unattended_matches_per_address", self.unattended_matches_per_address, 0..=1_000_000),
            ("requests_per_address", self.requests_per_address, 0..=1_000_000),
            ("sign_ins_per_address", self.sign_ins_per_address, 0..=1_000_000),
            ("max_anonymous_sockets", self.max_anonymous_sockets, 2..=1_000_000),
            ("http_keep_alive_s", self.http_keep_alive_s, 10..=24 * 60 * 60),
            ("workers", self.workers.unwrap_or(1), 1..=512),
        ];
        for (name, value, range) in
            ranges.into_iter().filter(|(_, value, range)| !range.contains(value))
        {
            faults.push(format!(
                "{name} is {value}, and must be from {} to {}",
                range.start(),
                range.end()
            ));
        }
        let shipped: Vec<&str> = carom_compiler::shipped().map(|(name, _)| name).collect();
        for name in
            self.shipped_games.iter().flatten().filter(|name| !shipped.contains(&name.as_str()))
        {
            faults.push(format!(
                "shipped_games names {name:?}, but the games that ship are {}",
                shipped.join(", ")
            ));
        }
        faults.extend(self.keyring().err().into_iter().flat_map(|error| error.0));
        faults.extend(self.auth().faults());
        faults.extend(self.webhook().faults());
        if let Some(queues) = &self.queues {
            faults.extend(queue_faults(queues, !self.loadout_secrets.is_empty()));
        }
        if faults.is_empty() { Ok(()) } else { Err(SettingsError(faults)) }
    }

    /// The keys whose signatures count: that of the secret, if there is one, and the retired ones.
    pub fn keyring(&self) -> Result<Keyring, SettingsError> {
        let mut keys = Vec::new();
        if !self.secret.is_empty() {
            keys.push(Signer::from_secret(&self.secret).public_key());
        }
        for text in &self.retired_keys {
            let fault =
                |error| SettingsError(vec![format!("retired_keys has {text:?}, but {error}")]);
            keys.push(text.parse().map_err(fault)?);
        }
        Ok(Keyring(keys))
    }

    pub(crate) fn auth(&self) -> AuthSettings<'_> {
        AuthSettings {
            secret: &self.secret,
            token_lifetime_s: self.token_lifetime_s,
            admin_token: &self.admin_token,
            support_token: &self.support_token,
            jwt_issuer: self.jwt_issuer.as_deref(),
            jwt_audience: self.jwt_audience.as_deref(),
            jwks_url: self.jwks_url.as_deref(),
            jwt_secrets: &self.jwt_secrets,
            loadout_secrets: &self.loadout_secrets,
        }
    }

    pub(crate) fn webhook(&self) -> WebhookSettings<'_> {
        WebhookSettings {
            url: self.webhook_url.as_deref(),
            secrets: &self.webhook_secrets,
            types: &self.webhook_types,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_fault_is_named_at_once() {
        let settings = Settings {
            secret: "short".into(),
            advertise: Some("node-1:7700".into()),
            retired_keys: vec!["abc".into()],
            shipped_games: Some(vec!["chess".into()]),
            max_matches: 0,
            ..Settings::default()
        };
        let faults = settings.check().unwrap_err().0;

        let named: Vec<&str> =
            faults.iter().map(|fault| fault.split(' ').next().unwrap()).collect();
        assert_eq!(
            named,
            [
                "DATABASE_URL",
                "CAROM_ADMIN_TOKEN",
                "CAROM_SECRET",
                "advertise",
                "max_matches",
                "shipped_games",
                "retired_keys"
            ]
        );
    }
}
