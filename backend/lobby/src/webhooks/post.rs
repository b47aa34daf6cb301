//! One signed request to the studio's backend.

use std::time::{Duration, UNIX_EPOCH};

use carom_protocol::Encoding;
use carom_system::{outbound, shared_ms};
use standardwebhooks::{HEADER_WEBHOOK_ID, HEADER_WEBHOOK_SIGNATURE, HEADER_WEBHOOK_TIMESTAMP};

use super::settings::{WebhookSettings, signer};
use crate::post_match::retry_after;

/// Where webhooks go, and what signs them.
pub struct Webhook {
    url: String,
    client: reqwest::Client,
    /// Every secret signs, so that the receiver can change its secret at its own pace.
    signers: Vec<standardwebhooks::Webhook>,
}

/// Why a webhook was not delivered.
pub(super) struct Failure {
    pub cause: String,
    /// The wait that the receiver asked for, or zero.
    pub retry_after: Duration,
}

impl From<String> for Failure {
    fn from(cause: String) -> Self {
        Self { cause, retry_after: Duration::ZERO }
    }
}

impl Webhook {
    /// `None` if the settings name no URL.
    pub fn new(settings: WebhookSettings) -> reqwest::Result<Option<Self>> {
        let Some(url) = settings.url else { return Ok(None) };
        let signers = settings.secrets.iter().filter_map(|secret| signer(secret)).collect();
        Ok(Some(Self { client: outbound::client(url)?, url: url.to_owned(), signers }))
    }

    pub(super) async fn post(&self, id: &str, json: Vec<u8>) -> Result<(), Failure> {
        let now_s = shared_ms() / 1_000;
        let signatures: Result<Vec<String>, _> =
            self.signers.iter().map(|signer| signer.sign(id, now_s, &json)).collect();
        let request = (self.client.post(&self.url))
            .header("content-type", Encoding::Json.media_type())
            .header(HEADER_WEBHOOK_ID, id)
            .header(HEADER_WEBHOOK_TIMESTAMP, now_s)
            .header(
                HEADER_WEBHOOK_SIGNATURE,
                signatures.map_err(|error| error.to_string())?.join(" "),
            );
        let answer = request.body(json).send().await.map_err(outbound::cause)?;
        if answer.status().is_success() {
            return Ok(());
        }
        let header = answer.headers().get("retry-after").and_then(|value| value.to_str().ok());
        Err(Failure {
            cause: format!("it answered {}", answer.status()),
            retry_after: retry_after(header.unwrap_or_default(), shared_ms()),
        })
    }
}

/// A webhook's `timestamp` is the one time that is not in Unix milliseconds, as Standard Webhooks asks.
pub(super) fn rfc_3339(at: i64) -> String {
    const LAST_MS_OF_9999: i64 = 253_402_300_799_999;
    let since_1970 = Duration::from_millis(at.clamp(0, LAST_MS_OF_9999).unsigned_abs());
    humantime::format_rfc3339_millis(UNIX_EPOCH + since_1970).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_timestamp_is_in_utc_to_the_millisecond() {
        assert_eq!(rfc_3339(86_400_250), "1970-01-02T00:00:00.250Z");
        assert_eq!(rfc_3339(i64::MAX), "9999-12-31T23:59:59.999Z");
    }
}
