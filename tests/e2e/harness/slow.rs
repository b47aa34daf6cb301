//! Making, opening and listing slow matches.

use carom_protocol::*;
use serde_json::{Value, json};

use super::{Node, Socket, Stack, eventually, receive};

impl Stack {
    /// Waits until exactly this many matches are parked.
    pub async fn await_parked(&self, matches: i64) {
        let query = "SELECT count(*) FROM matches m JOIN slow_matches w ON w.match_id = m.id
                     WHERE owner = '00000000-0000-0000-0000-000000000000' AND wake_at IS NOT NULL";
        let are_parked = async || (self.count(query).await == matches).then_some(());
        eventually("the matches are parked", are_parked).await;
    }
}

/// What the studio sends for a slow match of `duel`.
pub fn slow_duel(players: [&Session; 2], turn_ms: u32) -> Value {
    let seats = players.map(|player| json!({ "player_id": player.player_id }));
    json!({ "ruleset": "duel", "seats": seats, "pace": "slow", "clocks": { "turn_ms": turn_ms } })
}

impl Node {
    /// Makes a slow match of `duel`, and gives its id.
    pub async fn slow_duel(&self, players: [&Session; 2], turn_ms: u32) -> String {
        let made = self.admin("POST", "/v1/admin/matches", slow_duel(players, turn_ms)).await;
        made["match_id"].as_str().unwrap().into()
    }

    /// Takes the player's seat as a client of the newest level, as often as it is told to reconnect.
    pub async fn open(&self, match_id: &str, player: &Session) -> (Socket, Snapshot) {
        Socket::join_at(Level::NEWEST, &self.url, match_id, player).await
    }

    /// Both players of a duel end this turn, see its result and leave.
    pub async fn end_turn(&self, match_id: &str, players: [&Session; 2], turn: u32) {
        let mut sockets = Vec::new();
        for player in players {
            let (mut socket, _) = self.open(match_id, player).await;
            socket.act(turn, EndTurn {});
            sockets.push(socket);
        }
        for mut socket in sockets {
            receive!(socket, Update);
        }
    }

    /// The whole present view, read over HTTP as a client of the newest level.
    pub async fn state(&self, match_id: &str, player: &Session) -> Snapshot {
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        let request = client.get(format!("{}/v1/matches/{match_id}/state", self.url));
        let request = request.header(Level::HEADER, Level::NEWEST.to_string());
        let response = request.bearer_auth(&player.token).send().await.unwrap();
        let (status, body) = (response.status(), response.text().await.unwrap());
        assert_eq!(status, 200, "{body}");
        Encoding::Json.decode::<MatchState>(body.as_bytes()).unwrap().snapshot.unwrap()
    }

    /// The player's unfinished matches, newest first, read two at a time.
    pub async fn open_matches(&self, player: &Session) -> Vec<MatchInfo> {
        let (mut matches, mut cursor) = (Vec::new(), String::new());
        loop {
            let path = format!("/v1/me/matches?state=open&limit=2&cursor={cursor}");
            let (status, page) = self.get(&path, &player.token).await;
            assert_eq!(status, 200, "{page}");
            let page: MatchPage = serde_json::from_value(page).unwrap();
            matches.extend(page.matches);
            cursor = page.next_cursor;
            if cursor.is_empty() {
                return matches;
            }
        }
    }

    /// Stops the node with SIGTERM, and waits until it has gone.
    pub fn stop(mut self) {
        self.signal(nix::sys::signal::Signal::SIGTERM);
        assert!(self.child.wait().unwrap().success());
    }
}
