//! The task that tells the studio's backend of each ended match, at least once.

use std::{
    sync::Arc,
    time::{Duration, UNIX_EPOCH},
};

use carom_protocol::{self as wire, Encoding};
use carom_system::{outbound, shared_ms};
use standardwebhooks::{HEADER_WEBHOOK_ID, HEADER_WEBHOOK_SIGNATURE, HEADER_WEBHOOK_TIMESTAMP};
use tokio::task::JoinSet;
use uuid::Uuid;

use super::{
    report::report,
    retry::{backoff, retry_after},
};
use crate::{
    limits::{JOBS_EVERY, MIN_WEBHOOK_SECRET_CHARS, PARALLEL_WEBHOOKS, WEBHOOK_HOLD},
    lobby::{JobOutcome, Lobby},
};

/// The settings `webhook_url` and `webhook_secrets`.
#[derive(Clone, Copy)]
pub struct WebhookSettings<'a> {
    pub url: Option<&'a str>,
    pub secrets: &'a [String],
}

pub struct Webhook {
    url: String,
    client: reqwest::Client,
    /// Every secret signs, so that the receiver can change its secret at its own pace.
    signers: Vec<standardwebhooks::Webhook>,
}

/// Why a webhook was not delivered.
struct Failure {
    cause: String,
    /// The wait that the receiver asked for, or zero.
    retry_after: Duration,
}

impl From<String> for Failure {
    fn from(cause: String) -> Self {
        Self { cause, retry_after: Duration::ZERO }
    }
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
        }
        if self.secrets.iter().any(|secret| signer(secret).is_none()) {
            faults.push(format!(
                "webhook_secrets has one that is not {MIN_WEBHOOK_SECRET_CHARS} or more characters of base64; {hint}"
            ));
        }
        faults
    }
}

impl Webhook {
    /// `None` if the settings name no URL.
    pub fn new(settings: WebhookSettings) -> reqwest::Result<Option<Self>> {
        let Some(url) = settings.url else { return Ok(None) };
        let signers = settings.secrets.iter().filter_map(|secret| signer(secret)).collect();
        Ok(Some(Self { client: outbound::client(url)?, url: url.to_owned(), signers }))
    }

    async fn post(&self, match_id: Uuid, report: wire::MatchReport) -> Result<(), Failure> {
        let body = Encoding::Json.encode(&wire::Webhook {
            r#type: "match.ended".into(),
            timestamp: rfc_3339(report.info.as_ref().map_or(0, |info| info.ended_at)),
            data: Some(report),
        });
        let (id, now_s) = (format!("match_ended_{match_id}"), shared_ms() / 1_000);
        let signatures: Result<Vec<String>, _> =
            self.signers.iter().map(|signer| signer.sign(&id, now_s, &body)).collect();
        let request = (self.client.post(&self.url))
            .header("content-type", Encoding::Json.media_type())
            .header(HEADER_WEBHOOK_ID, id)
            .header(HEADER_WEBHOOK_TIMESTAMP, now_s)
            .header(
                HEADER_WEBHOOK_SIGNATURE,
                signatures.map_err(|error| error.to_string())?.join(" "),
            );
        let answer = request.body(body).send().await.map_err(outbound::cause)?;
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

fn signer(secret: &str) -> Option<standardwebhooks::Webhook> {
    let is_long = secret.trim_start_matches("whsec_").len() >= MIN_WEBHOOK_SECRET_CHARS;
    if is_long { standardwebhooks::Webhook::new(secret).ok() } else { None }
}

impl Lobby {
    /// It never ends.
    pub async fn send_webhooks(self: Arc<Self>, webhook: Webhook) {
        let webhook = Arc::new(webhook);
        let mut sending = JoinSet::new();
        loop {
            while sending.try_join_next().is_some() {}
            let room = PARALLEL_WEBHOOKS - sending.len();
            let due =
                self.store.claim_due_webhooks(room, WEBHOOK_HOLD).await.unwrap_or_else(|error| {
                    tracing::debug!(%error, "cannot look for webhooks to send");
                    Vec::new()
                });
            let has_backlog = due.len() == room;
            for job in due {
                sending.spawn(deliver(
                    Arc::clone(&self),
                    Arc::clone(&webhook),
                    job.match_id,
                    job.attempt,
                ));
            }
            if has_backlog {
                sending.join_next().await;
            } else {
                tokio::time::sleep(JOBS_EVERY).await;
            }
        }
    }
}

async fn deliver(lobby: Arc<Lobby>, webhook: Arc<Webhook>, match_id: Uuid, attempt: i32) {
    let sent = match report(&lobby, match_id).await {
        Ok(report) => webhook.post(match_id, report).await,
        Err(error) => Err(error.to_string().into()),
    };
    let noted = match sent {
        Ok(()) => {
            lobby.node.report_job(JobOutcome::WebhookDelivered);
            lobby.store.finish_job(match_id).await
        }
        Err(Failure { cause, retry_after }) => {
            lobby.node.report_job(JobOutcome::WebhookFailed);
            let wait = backoff(attempt).max(retry_after);
            let retry_in_s = wait.as_secs_f32().round();
            tracing::warn!(%match_id, attempt, cause, retry_in_s, "the webhook failed");
            lobby.store.postpone_webhook(match_id, wait).await
        }
    };
    if let Err(error) = noted {
        tracing::warn!(%match_id, %error, "cannot note how the webhook went; it will be sent again");
    }
}

/// A webhook's `timestamp` is the one time that is not in Unix milliseconds, as Standard Webhooks asks.
fn rfc_3339(at: i64) -> String {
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
