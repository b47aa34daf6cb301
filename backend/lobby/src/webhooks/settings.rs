//! The settings of webhooks, and what can be wrong with them.

use carom_store::NoticeType;
use carom_system::outbound;

use crate::{engine_version, error::VersionError, limits::MIN_WEBHOOK_SECRET_CHARS};

/// The one type that is not a notice.
pub const MATCH_ENDED: &str = "match.ended";
/// The engine version from which the database may hold notices.
const NOTICES_VERSION: u32 = 2;

/// The settings `webhook_url`, `webhook_secrets` and `webhook_types`.
#[derive(Clone, Copy)]
pub struct WebhookSettings<'a> {
    pub url: Option<&'a str>,
    pub secrets: &'a [String],
    pub types: &'a [String],
}

impl WebhookSettings<'_> {
    /// What is wrong with these settings, a line each.
    pub fn faults(&self) -> Vec<String> {
        let hint = "`echo whsec_$(openssl rand -base64 32)` makes one";
        let mut faults = Vec::new();
        if let Some(url) = self.url {
            faults.extend(outbound::url_fault("webhook_url", url));
            if self.secrets.is_empty() {
                faults
                    .push(format!("webhook_secrets is not set, and webhook_url needs it; {hint}"));
            }
            if self.types.is_empty() {
                faults
                    .push("webhook_types is empty; to send nothing, leave webhook_url out".into());
            }
        } else if let Some(notice) = self.notice_types().first() {
            faults.push(format!("webhook_url is not set, and {:?} needs it", notice.name()));
        }
        if self.secrets.iter().any(|secret| signer(secret).is_none()) {
            faults.push(format!(
                "webhook_secrets has one that is not {MIN_WEBHOOK_SECRET_CHARS} or more characters of base64; {hint}"
            ));
        }
        let known = [&[MATCH_ENDED][..], &NoticeType::ALL.map(NoticeType::name)].concat();
        for name in self.types.iter().filter(|name| !known.contains(&name.as_str())) {
            faults.push(format!(
                "webhook_types names {name:?}, but the types are {}",
                known.join(", ")
            ));
        }
        faults
    }

    /// Fails if a database at this engine version cannot hold one of the types.
    pub fn check_version(&self, database: u32) -> Result<(), VersionError> {
        let Some(notice) = self.notice_types().into_iter().next() else { return Ok(()) };
        let what = format!("{:?} in webhook_types", notice.name());
        engine_version::check(database, NOTICES_VERSION, &what)
    }

    pub fn lists_match_ended(&self) -> bool {
        self.lists(MATCH_ENDED)
    }

    /// The types of notice that are listed, each once.
    pub fn notice_types(&self) -> Vec<NoticeType> {
        NoticeType::ALL.into_iter().filter(|notice| self.lists(notice.name())).collect()
    }

    fn lists(&self, name: &str) -> bool {
        self.types.iter().any(|listed| listed == name)
    }
}

pub(super) fn signer(secret: &str) -> Option<standardwebhooks::Webhook> {
    let is_long = secret.trim_start_matches("whsec_").len() >= MIN_WEBHOOK_SECRET_CHARS;
    if is_long { standardwebhooks::Webhook::new(secret).ok() } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    const URL: Option<&str> = Some("https://backend.example/carom");

    fn faults(url: Option<&str>, types: &[&str]) -> String {
        let types: Vec<String> = types.iter().map(ToString::to_string).collect();
        let secrets = ["A".repeat(MIN_WEBHOOK_SECRET_CHARS)];
        WebhookSettings { url, secrets: &secrets, types: &types }.faults().join("\n")
    }

    #[test]
    fn an_unknown_type_is_refused_with_the_known_ones() {
        assert_eq!(faults(URL, &["seat.awaited", "match.ended", "seat.awaited"]), "");
        assert_eq!(
            faults(URL, &["match.ended", "match.begun"]),
            "webhook_types names \"match.begun\", but the types are match.ended, match.started, \
             seat.awaited, seat.deadline_near, challenge.received"
        );
    }

    #[test]
    fn a_url_needs_a_type_and_a_notice_needs_a_url() {
        assert!(faults(URL, &[]).starts_with("webhook_types is empty"));
        assert!(faults(None, &["match.started"]).starts_with("webhook_url is not set"));
        assert_eq!(faults(None, &["match.ended"]), "");
    }
}
