//! The calls by which a studio's own backend makes players and matches.

use carom_protocol::{
    MatchInfo, NewMatch, NewPlayer, PublishRuleset, QueueList, RulesetInfo, Session,
};

use crate::{Error, http::Http};

/// A client that holds the admin token.
#[derive(Clone)]
pub struct Admin {
    http: Http,
    token: String,
}

impl Admin {
    pub(crate) fn new(http: Http, token: &str) -> Self {
        Self { http, token: token.to_owned() }
    }

    /// Makes a player, and a session to hand to their device.
    pub async fn create_player(&self, name: &str) -> Result<Session, Error> {
        let request = self.http.post(&["admin", "players"], &NewPlayer { name: name.into() });
        self.http.call(request.bearer_auth(&self.token)).await
    }

    /// Makes a match. A repeat with the same key gets the same match.
    pub async fn create_match(
        &self,
        new: &NewMatch,
        idempotency_key: &str,
    ) -> Result<MatchInfo, Error> {
        self.http.check_terms(new.pace(), &new.format).await?;
        let request = self.http.post(&["admin", "matches"], new).bearer_auth(&self.token);
        self.http.call(request.header("Idempotency-Key", idempotency_key)).await
    }

    /// Each queue, with its seating, its pace and how many wait in it.
    pub async fn queues(&self) -> Result<QueueList, Error> {
        self.http.call(self.http.get(&["admin", "queues"]).bearer_auth(&self.token)).await
    }

    /// Makes a compiled ruleset the current one of its name, on every node.
    pub async fn publish_ruleset(&self, compiled: &[u8]) -> Result<RulesetInfo, Error> {
        let body = PublishRuleset { compiled: compiled.to_vec() };
        let request = self.http.post(&["admin", "rulesets"], &body);
        self.http.call(request.bearer_auth(&self.token)).await
    }
}
