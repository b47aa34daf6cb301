//! Settings files, queues and short matches, for the tests of what comes before and after play.

use std::{fs, time::Duration};

use carom_protocol::{server_frame::Kind, *};
use jsonwebtoken::{EncodingKey, Header};
use serde_json::Value;

use super::{ADMIN_TOKEN, Node, Socket, Stack, eventually, receive};

/// Pairs anyone with anyone at once, however busy the machine is.
pub const EAGER_PAIRING: &str = "pairing = { latency_ms = 10000, strict = true, patience_ms = 0 }";

/// The referee's small game with every kind of window.
pub const WINDOWS: &str = include_str!("../../../backend/referee/src/tests/windows.toml");

pub const SKIRMISH: &str = r#"
name = "skirmish"
stats = ["health", "level"]
life = "health"
end.lose = "me.hero.health <= 0"
deck = { size = 10, copies = 10, stats = { level = [1, 10] } }
kinds = { hero.zone = "hero", unit.zone = "board" }
cards.chief = { kind = "hero", health = 10 }
cards.wolf = { kind = "unit", health = 2, level = 1 }
scenarios.ambush = { bot = 0, seat_0 = { hand = ["wolf"] } }
"#;

impl Stack {
    /// Waits until this many statements are blocked by a lock.
    pub async fn blocked(&self, statements: i64) {
        let query = "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'";
        let reached = async || (self.count(query).await >= statements).then_some(());
        eventually("statements wait for the test's lock", reached).await;
    }

    /// A stack whose nodes read this `carom.toml`.
    pub fn with_settings(toml: &str) -> Self {
        let stack = Self::start();
        fs::write(stack.dir.path().join("carom.toml"), toml).unwrap();
        stack
    }
}

impl Node {
    /// Calls a route with the admin token, and gives the body of its good answer.
    pub async fn admin(&self, method: &str, path: &str, body: Value) -> Value {
        let (status, answer) = self.http(method, path, ADMIN_TOKEN, body).await;
        assert_eq!(status, 200, "{method} {path}: {answer}");
        answer
    }

    /// Publishes a game of one card, `wolf`, that a deck may give a `level`.
    pub async fn publish_skirmish(&self, lowest_build: u32) {
        self.publish(&format!("lowest_build = {lowest_build}\n{SKIRMISH}")).await;
    }

    /// Publishes a game of one file.
    pub async fn publish(&self, text: &str) {
        let mut sources = carom_compiler::Sources::default();
        sources.insert("ruleset.toml", text);
        let compiled = carom_compiler::compile(&sources).unwrap().bytes().to_vec();
        let body = serde_json::to_value(PublishRuleset { compiled }).unwrap();
        self.admin("POST", "/v1/admin/rulesets", body).await;
    }

    /// The player joins the match and gives up. It has ended when this returns.
    pub async fn concede(&self, match_id: &str, player: &Session) {
        let (mut socket, snapshot) = Socket::join(&self.url, match_id, player).await;
        socket.act(snapshot.view.unwrap().turn, Concede {});
        while receive!(socket, Update).result.unwrap().outcome.is_none() {}
    }

    /// Sends both through a queue in which nobody else waits, and gives their match.
    pub async fn pair(&self, queue: &str, players: [&Session; 2]) -> String {
        let mut first = Socket::queue(&self.url, queue, hello(players[0])).await;
        let mut second = Socket::queue(&self.url, queue, hello(players[1])).await;
        let match_id = receive!(first, Paired).match_id;
        assert_eq!(receive!(second, Paired).match_id, match_id);
        match_id
    }
}

impl Socket {
    /// Opens a queue's socket and sends this Hello.
    pub async fn queue(url: &str, queue: &str, hello: Hello) -> Self {
        let path = format!("/v1/queues/{queue}/socket");
        let socket = Self::open(url, &path, Encoding::Protobuf, Duration::ZERO).await;
        socket.send(hello);
        socket
    }

    /// Queues, and returns once the ticket is stored.
    pub async fn waiting(url: &str, queue: &str, hello: Hello) -> Self {
        let mut socket = Self::queue(url, queue, hello).await;
        receive!(socket, Waiting);
        socket
    }

    /// How a wait ends.
    pub async fn verdict(&mut self) -> Result<Paired, Bye> {
        loop {
            match self.next().await.expect("the socket closed without a word") {
                Kind::Paired(paired) => return Ok(paired),
                Kind::Bye(bye) => return Err(bye),
                _ => {}
            }
        }
    }
}

pub fn hello(player: &Session) -> Hello {
    Hello { token: player.token.clone(), ..Hello::default() }
}

/// An HS256 JWT.
pub fn signed(claims: &Value, secret: &str) -> String {
    let key = EncodingKey::from_secret(secret.as_bytes()).unwrap();
    jsonwebtoken::encode(&Header::default(), claims, &key).unwrap()
}

/// The Unix second that is this far from now.
pub fn in_seconds(seconds: i64) -> i64 {
    jsonwebtoken::get_current_timestamp().cast_signed() + seconds
}

/// The problem that an SDK call ran into.
pub fn problem<T>(answer: Result<T, carom_sdk::Error>) -> Problem {
    match answer {
        Err(carom_sdk::Error::Problem(problem)) => problem,
        Err(other) => panic!("not a problem of the server's: {other}"),
        Ok(_) => panic!("the call went through"),
    }
}

pub fn problem_code<T>(answer: Result<T, carom_sdk::Error>) -> String {
    problem(answer).code
}
