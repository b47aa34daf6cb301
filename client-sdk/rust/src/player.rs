//! All that a signed-in player can do.

use std::sync::Arc;

use carom_protocol::{sign_in::Proof, *};
use parking_lot::Mutex;
use prost::Message;
use reqwest::RequestBuilder;

use crate::{Client, Error, Match, Queue};

/// A signed-in player. Clones share the session, which is renewed when its token expires.
///
/// The calls that open a socket return at once, and need a tokio runtime.
#[derive(Clone)]
pub struct Player {
    pub(crate) client: Client,
    session: Arc<Mutex<Session>>,
    renewing: Arc<tokio::sync::Mutex<()>>,
}

impl Player {
    pub(crate) fn new(client: Client, session: Session) -> Self {
        Self { client, session: Arc::new(Mutex::new(session)), renewing: Arc::default() }
    }

    /// The session as it now stands. Store it for [`Client::resume`].
    pub fn session(&self) -> Session {
        self.session.lock().clone()
    }

    /// The player, their ratings, and the match to rejoin.
    pub async fn me(&self) -> Result<Me, Error> {
        self.call(self.client.get(&["me"])).await
    }

    /// Ties this guest to an account of the studio.
    pub async fn link_account(&self, jwt: &str) -> Result<Me, Error> {
        self.call(self.client.post(&["me", "link"], &LinkAccount { jwt: jwt.into() })).await
    }

    /// Ends this session on every node. The player's other sessions go on.
    pub async fn sign_out(&self) -> Result<(), Error> {
        self.call(self.client.delete(&["me", "session"])).await.map(|Done {}| ())
    }

    /// Starts a match against a bot, from a scenario or with a friend, giving the client's build.
    pub async fn start_match(&self, start: StartMatch) -> Result<MatchStarted, Error> {
        let start = StartMatch { build: self.client.build, ..start };
        self.call(self.client.post(&["matches"], &start)).await
    }

    /// Waits in a queue with a deck. The default deck is the ruleset's first starter deck.
    pub fn queue(&self, name: &str, deck: Deck) -> Queue {
        Queue::open(self, name, Hello { deck: Some(deck), ..self.hello() })
    }

    /// Waits in a queue with a deck that the studio has signed.
    pub fn queue_with_loadout(&self, name: &str, loadout: &str) -> Queue {
        Queue::open(self, name, Hello { loadout: loadout.into(), ..self.hello() })
    }

    /// Takes this player's seat in a match.
    pub fn join(&self, match_id: &str) -> Match {
        Match::open(self, match_id, self.hello())
    }

    /// Takes this player's seat in the match that they are in, if there is one.
    pub async fn rejoin(&self) -> Result<Option<Match>, Error> {
        let Me { match_id, .. } = self.me().await?;
        Ok((!match_id.is_empty()).then(|| self.join(&match_id)))
    }

    /// Watches a match that allows spectators.
    pub fn watch(&self, match_id: &str) -> Match {
        Match::open(self, match_id, Hello { watch: true, ..self.hello() })
    }

    /// Who plays a match, and how it ended.
    pub async fn match_info(&self, match_id: &str) -> Result<MatchInfo, Error> {
        self.call(self.client.get(&["matches", match_id])).await
    }

    /// What a socket would open with, for a client that holds the view of revision `since`, or none.
    pub async fn state(&self, match_id: &str, since: Option<u32>) -> Result<MatchState, Error> {
        self.call(self.client.get(&["matches", match_id, "state"]).query(&[("since", since)])).await
    }

    /// A finished match, as this player's seat saw it.
    pub async fn replay(&self, match_id: &str) -> Result<MatchReplay, Error> {
        self.call(self.client.get(&["matches", match_id, "replay"])).await
    }

    /// This player's matches, newest first. The first page's cursor is empty.
    pub async fn history(&self, limit: u32, cursor: &str) -> Result<MatchPage, Error> {
        self.call(page(self.client.get(&["me", "matches"]), limit, cursor)).await
    }

    /// A queue's players, best first. The first page's cursor is empty.
    pub async fn leaderboard(
        &self,
        queue: &str,
        limit: u32,
        cursor: &str,
    ) -> Result<Leaderboard, Error> {
        self.call(page(self.client.get(&["queues", queue, "leaderboard"]), limit, cursor)).await
    }

    /// A token to use in place of an expired one. Of many callers, only the first asks the server.
    pub(crate) async fn renew(&self, expired: &str) -> Result<String, Error> {
        let _alone = self.renewing.lock().await;
        let Session { token, refresh_token, .. } = self.session();
        if token != expired {
            return Ok(token);
        }
        let session = self.client.session(Proof::RefreshToken(refresh_token), "").await?;
        self.session.lock().clone_from(&session);
        Ok(session.token)
    }

    fn hello(&self) -> Hello {
        Hello {
            token: self.session().token,
            build: self.client.build,
            instance_id: getrandom::u64().expect("the system has a source of randomness"),
            ..Hello::default()
        }
    }

    async fn call<M: Message + Default>(&self, request: RequestBuilder) -> Result<M, Error> {
        let Session { token, refresh_token, .. } = self.session();
        let again = request.try_clone().filter(|_| !refresh_token.is_empty());
        match (self.client.call(request.bearer_auth(&token)).await, again) {
            (Err(Error::Problem(problem)), Some(again)) if problem.code == "token_expired" => {
                self.client.call(again.bearer_auth(self.renew(&token).await?)).await
            }
            (answer, _) => answer,
        }
    }
}

fn page(request: RequestBuilder, limit: u32, cursor: &str) -> RequestBuilder {
    request.query(&[("limit", limit)]).query(&[("cursor", (!cursor.is_empty()).then_some(cursor))])
}
