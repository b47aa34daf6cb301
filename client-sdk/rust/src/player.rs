//! All that a signed-in player can do.

use carom_protocol::*;
use prost::Message;
use reqwest::RequestBuilder;

use crate::{Error, Match, Queue, http::Http, session::SharedSession};

/// A signed-in player. Clones share the session, which is renewed when its token expires.
///
/// The calls that open a socket return at once, and need a tokio runtime.
#[derive(Clone)]
pub struct Player {
    session: SharedSession,
    pub(crate) build: u32,
    /// The code and the size of the party in which the player queues.
    pub(crate) party: Option<(String, u32)>,
}

impl Player {
    pub(crate) fn new(http: Http, build: u32, session: Session) -> Self {
        Self { session: SharedSession::new(http, session), build, party: None }
    }

    /// The session as it now stands. Store it for [`Client::resume`](crate::Client::resume).
    pub fn session(&self) -> Session {
        self.session.current()
    }

    /// The player, their ratings, the live match to rejoin, and their places in slow queues.
    pub async fn me(&self) -> Result<Me, Error> {
        self.call(self.http().get(&["me"])).await
    }

    /// Ties this guest to an account of the studio.
    pub async fn link_account(&self, jwt: &str) -> Result<Me, Error> {
        self.call(self.http().post(&["me", "link"], &LinkAccount { jwt: jwt.into() })).await
    }

    /// Ends this session on every node. The player's other sessions go on.
    pub async fn sign_out(&self) -> Result<(), Error> {
        self.call(self.http().delete(&["me", "session"])).await.map(|Done {}| ())
    }

    /// Starts a match against bots, from a scenario or with a friend, giving the client's build.
    pub async fn start_match(&self, start: StartMatch) -> Result<MatchStarted, Error> {
        self.http().check_terms(start.pace(), &start.format).await?;
        let start = StartMatch { build: self.build, ..start };
        self.call(self.http().post(&["matches"], &start)).await
    }

    /// Waits in a live queue with a deck. The default deck is the ruleset's first starter deck.
    pub fn queue(&self, name: &str, deck: Deck) -> Queue {
        Queue::open(&self.session, name, Hello { deck: Some(deck), ..self.queue_hello() })
    }

    /// Waits in a live queue with a deck that the studio has signed.
    pub fn queue_with_loadout(&self, name: &str, loadout: &str) -> Queue {
        Queue::open(&self.session, name, Hello { loadout: loadout.into(), ..self.queue_hello() })
    }

    /// The same player, who queues as one of a party. Its `size` members agree on a `code` of 6 to 64
    /// ASCII letters, digits, `-` and `_`. They are paired once all are waiting, and on one team.
    pub fn with_party(&self, code: &str, size: u32) -> Self {
        Self { party: Some((code.into(), size)), ..self.clone() }
    }

    /// Takes this player's seat in a match.
    pub fn join(&self, match_id: &str) -> Match {
        Match::open(&self.session, match_id, self.hello())
    }

    /// Takes this player's seat in the live match that they are in, if there is one.
    /// [`Self::open_matches`] lists slow ones too.
    pub async fn rejoin(&self) -> Result<Option<Match>, Error> {
        let Me { match_id, .. } = self.me().await?;
        Ok((!match_id.is_empty()).then(|| self.join(&match_id)))
    }

    /// Watches a match that allows spectators.
    pub fn watch(&self, match_id: &str) -> Match {
        Match::open(&self.session, match_id, Hello { watch: true, ..self.hello() })
    }

    /// Who plays a match, and how it ended.
    pub async fn match_info(&self, match_id: &str) -> Result<MatchInfo, Error> {
        self.call(self.http().get(&["matches", match_id])).await
    }

    /// The snapshot that a socket would open with, for a client that holds the view of revision
    /// `since`. Without `since` it has the present view, even in a slow match.
    pub async fn state(&self, match_id: &str, since: Option<u32>) -> Result<MatchState, Error> {
        self.call(self.http().get(&["matches", match_id, "state"]).query(&[("since", since)])).await
    }

    /// A finished match, as this player's seat saw it.
    pub async fn replay(&self, match_id: &str) -> Result<MatchReplay, Error> {
        self.call(self.http().get(&["matches", match_id, "replay"])).await
    }

    /// This player's matches, newest first. The first page's cursor is empty.
    pub async fn history(&self, limit: u32, cursor: &str) -> Result<MatchPage, Error> {
        self.call(page(self.http().get(&["me", "matches"]), limit, cursor)).await
    }

    /// A queue's players, best first. The first page's cursor is empty.
    pub async fn leaderboard(
        &self,
        queue: &str,
        limit: u32,
        cursor: &str,
    ) -> Result<Leaderboard, Error> {
        self.call(page(self.http().get(&["queues", queue, "leaderboard"]), limit, cursor)).await
    }

    pub(crate) fn http(&self) -> &Http {
        &self.session.http
    }

    fn hello(&self) -> Hello {
        Hello {
            token: self.session().token,
            build: self.build,
            instance_id: getrandom::u64().expect("the system has a source of randomness"),
            ..Hello::default()
        }
    }

    fn queue_hello(&self) -> Hello {
        let (party, party_size) = self.party.clone().unwrap_or_default();
        Hello { party, party_size, ..self.hello() }
    }

    pub(crate) async fn call<M: Message + Default>(
        &self,
        request: RequestBuilder,
    ) -> Result<M, Error> {
        let Session { token, refresh_token, .. } = self.session();
        let again = if refresh_token.is_empty() { None } else { request.try_clone() };
        match (self.http().call(request.bearer_auth(&token)).await, again) {
            (Err(Error::Problem(problem)), Some(again)) if problem.code == "token_expired" => {
                self.http().call(again.bearer_auth(self.session.renew(&token).await?)).await
            }
            (answer, _) => answer,
        }
    }
}

pub(crate) fn page(request: RequestBuilder, limit: u32, cursor: &str) -> RequestBuilder {
    request.query(&[("limit", limit)]).query(&[("cursor", (!cursor.is_empty()).then_some(cursor))])
}
