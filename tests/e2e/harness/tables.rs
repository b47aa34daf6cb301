//! A game of several seats, and calls from a client that can play it.

use carom_protocol::*;
use serde_json::Value;

use super::{Node, Socket, hello, receive};

/// After one turn, the team with the most glory wins.
pub const RAID: &str = r#"
name = "raid"
stats = ["health"]
life = "health"
counters = ["glory"]
seats = { count = [3, 8], teams = [[2, 2], [2, 1]] }
end = { lose = "me.hero.health <= 0", turn_limit = 1, score = "glory" }
deck = { size = 10, copies = 10 }
kinds = { hero.zone = "hero", unit.zone = "board" }
decks.pack = { hero = "chief", cards = { wolf = 10 } }
cards.chief = { kind = "hero", health = 10 }
cards.paladin = { kind = "hero", health = 30, backend_only = true }
cards.dragon = { kind = "hero", health = 90, bots_only = true }
cards.wolf = { kind = "unit", health = 2 }
cards.bear = { kind = "unit", health = 5 }
cards.whelp = { kind = "unit", health = 7, collectible = false }
scenarios.race = { deal = true, clock = true, backend_only = true, takes.glory = [0, 9] }

[scenarios.lair]
deal = true
teams = [1, 2, 1]
seat_1 = { bot = "random", hero = "dragon", deck = ["whelp", "whelp", "whelp"] }
"#;

impl Node {
    /// POSTs JSON as a client of the newest level, and gives the status and the body.
    pub async fn post(&self, path: &str, player: &Session, body: Value) -> (u16, Value) {
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        let request = client.post(format!("{}{path}", self.url)).bearer_auth(&player.token);
        let request = request.header(Level::HEADER, Level::NEWEST.to_string());
        let request = if body.is_null() { request } else { request.json(&body) };
        let response = request.send().await.unwrap();
        (response.status().as_u16(), response.json().await.unwrap())
    }

    /// Takes the player's seat as a client of the newest level.
    pub async fn sit(&self, match_id: &Value, player: &Session) -> (Socket, Snapshot) {
        let path = format!("/v1/matches/{}/socket", match_id.as_str().unwrap());
        let mut socket = Socket::greet(Level::NEWEST, &self.url, &path, hello(player)).await;
        let snapshot = receive!(socket, Snapshot);
        (socket, snapshot)
    }

    /// What the studio is told of a match.
    pub async fn match_info(&self, match_id: &Value) -> Value {
        let path = format!("/v1/admin/matches/{}", match_id.as_str().unwrap());
        self.admin("GET", &path, Value::Null).await
    }
}

/// One field of each of the `seats` of a match or a lobby.
pub fn of_seats(holder: &Value, field: &str) -> Value {
    let seats = holder["seats"].as_array().unwrap_or_else(|| panic!("no seats in {holder}"));
    seats.iter().map(|seat| seat[field].clone()).collect()
}

#[track_caller]
pub fn assert_refused((status, problem): (u16, Value), code: &str, words: &str) {
    let detail = problem["detail"].as_str().unwrap_or_default();
    assert!(problem["code"] == code && detail.contains(words), "{status} {problem}");
}
