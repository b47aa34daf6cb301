//! Queues that fill tables and teams.

use carom_protocol::*;

use crate::harness::*;

const MELEE: &str = r#"
name = "melee"
stats = ["health"]
life = "health"
end = { lose = "me.hero.health <= 0", turn_limit = 5 }
deck = { size = 10, copies = 10 }
seats = { count = [3, 4], teams = [[2, 2]] }
kinds = { hero.zone = "hero", unit.zone = "board" }
cards.chief = { kind = "hero", health = 10 }
cards.wolf = { kind = "unit", health = 2 }
"#;

/// Two nodes with a queue `q` for `melee`, with these of its keys. It seats anyone with anyone at
/// once, and its clocks never run out.
async fn two_nodes(keys: &str) -> (Stack, [Node; 2]) {
    let stack = Stack::with_settings(&format!(
        "[queues.q]
         ruleset = 'melee'
         clocks = {{ turn_ms = 3600000, ready_ms = 3600000, grace_ms = 3600000 }}
         pairing.latency_ms = 10000
         pairing.strict = true
         pairing.patience_ms = 0
         {keys}"
    ));
    let nodes = [stack.node(), stack.node()];
    nodes[0].publish(MELEE).await;
    (stack, nodes)
}

async fn players<const N: usize>(node: &Node) -> [Session; N] {
    let made = futures_util::future::join_all([(); N].map(|()| node.player())).await;
    made.try_into().unwrap()
}

async fn enter(node: &Node, player: &Session, party: &str, party_size: u32) -> Socket {
    let hello = Hello { party: party.into(), party_size, ..hello(player) };
    Socket::greet(Level::NEWEST, &node.url, "/v1/queues/q/socket", hello).await
}

/// Returns once the ticket is stored. The player must not be the one who fills a table.
async fn wait(node: &Node, player: &Session, party: &str, party_size: u32) -> Socket {
    let mut socket = enter(node, player, party, party_size).await;
    receive!(socket, Waiting);
    socket
}

async fn refusal(node: &Node, party: &str, party_size: u32) -> String {
    let bye =
        enter(node, &node.player().await, party, party_size).await.verdict().await.unwrap_err();
    assert_ne!(bye.reason(), ByeReason::Reconnect, "{bye:?}");
    bye.message
}

/// The one match that all these sockets are told of, and the seat of each in it.
async fn one_table(
    node: &Node,
    sockets: &mut [Socket],
    as_player: &Session,
) -> (String, Vec<SeatInfo>) {
    let mut told = Vec::new();
    for socket in sockets {
        told.push(socket.verdict().await.unwrap());
    }
    let match_id = told[0].match_id.clone();
    assert!(told.iter().all(|paired| paired.match_id == match_id), "{told:?}");
    let info = node.client().resume(as_player.clone()).match_info(&match_id).await.unwrap();
    (match_id, told.iter().map(|paired| info.seats[paired.seat as usize].clone()).collect())
}

/// Sends all the players through the queue alone, each through the other node than the last.
async fn seat_alone(nodes: &[Node; 2], players: &[Session]) -> (String, Vec<SeatInfo>) {
    let mut sockets = Vec::new();
    for (player, node) in players.iter().zip(nodes.iter().cycle()) {
        sockets.push(enter(node, player, "", 0).await);
    }
    one_table(&nodes[0], &mut sockets, &players[0]).await
}

/// The players at the indexes `leavers` concede one after another, while the others stay.
async fn concede(node: &Node, match_id: &str, players: &[Session], leavers: &[usize]) {
    let path = format!("/v1/matches/{match_id}/socket");
    let mut sockets = Vec::new();
    for player in players {
        let mut socket = Socket::greet(Level::NEWEST, &node.url, &path, hello(player)).await;
        let turn = receive!(socket, Snapshot).view.unwrap().turn;
        socket.send(Ready {});
        sockets.push((socket, turn));
    }
    for &leaver in leavers {
        let (socket, turn) = &mut sockets[leaver];
        socket.act(*turn, Concede {});
        let client = node.client().resume(players[leaver].clone());
        let is_free = async || client.me().await.unwrap().match_id.is_empty().then_some(());
        eventually("the player is free", is_free).await;
    }
}

async fn rating(node: &Node, player: &Session) -> Rating {
    let client = node.client().resume(player.clone());
    eventually("the match is rated", async || client.me().await.unwrap().ratings.pop()).await
}

async fn points(node: &Node, players: &[Session]) -> Vec<i32> {
    let ratings = futures_util::future::join_all(players.iter().map(|it| rating(node, it))).await;
    ratings.iter().map(|rating| rating.rating).collect()
}

#[tokio::test]
async fn four_players_on_two_nodes_share_a_table_and_are_rated_by_rank() {
    let (stack, nodes) = two_nodes("seats = 4").await;
    let four = players::<4>(&nodes[0]).await;
    let (match_id, seats) = seat_alone(&nodes, &four).await;
    assert!(seats.iter().map(|it| &it.player_id).eq(four.iter().map(|it| &it.player_id)));
    assert_eq!(stack.count("SELECT count(*) FROM tickets").await, 0);

    concede(&nodes[1], &match_id, &four, &[2, 0, 3]).await;
    assert_eq!(points(&nodes[0], &four).await, [1399, 1802, 1198, 1500]);

    let fresh = rating(&nodes[1], &four[1]).await;
    let away = "UPDATE rating_times SET rated_at = rated_at - $1 * 86400000";
    for (days, deviations) in [(30_i64, fresh.deviation + 1..350), (5_000, 350..351)] {
        sqlx::query(away).bind(days).execute(&mut stack.sql().await).await.unwrap();
        let later = rating(&nodes[1], &four[1]).await;
        assert!(later.rating == 1802 && deviations.contains(&later.deviation), "{later:?}");
    }
}

#[tokio::test]
async fn those_who_were_out_are_rated_though_the_last_players_abandon_the_match() {
    let clocks = "clocks = { turn_ms = 3600000, ready_ms = 3600000, grace_ms = 5000 }";
    let stack = Stack::with_settings(&format!(
        "[queues.q]\nruleset = 'melee'\nseats = 4\n{clocks}\n{EAGER_PAIRING}"
    ));
    let nodes = [stack.node(), stack.node()];
    nodes[0].publish(MELEE).await;
    let four = players::<4>(&nodes[0]).await;
    let (match_id, _) = seat_alone(&nodes, &four).await;

    concede(&nodes[0], &match_id, &four, &[1, 0]).await;
    assert_eq!(points(&nodes[0], &four[..2]).await, [1399, 1198]);
    let unrated =
        "SELECT count(*) FROM ratings WHERE matches = 0 AND abandoned = 1 AND rating = 1500";
    assert_eq!(stack.count(unrated).await, 2);
}

#[tokio::test]
async fn a_queue_lists_its_seating_and_no_node_starts_with_one_that_the_game_does_not_allow() {
    let (stack, [node, _]) = two_nodes("teams = [2, 2]").await;
    let listed = async || {
        let list = node.admin("GET", "/v1/admin/queues", serde_json::Value::Null).await;
        serde_json::from_value::<QueueList>(list).unwrap().queues.remove(0).seating
    };
    assert_eq!(listed().await.unwrap().team_sizes, [2, 2]);

    node.publish(&MELEE.replace("[[2, 2]]", "[[2, 1]]")).await;
    assert_eq!(listed().await, None);
    let output = stack.command(&["serve", "--listen", "127.0.0.1:0"]).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2));
    for words in ["queues.q does not suit", "cannot have 2 against 2", "2 against 1"] {
        assert!(said.contains(words), "{words}: {said}");
    }
}

#[tokio::test]
async fn a_party_waits_for_its_members_and_shares_a_team_but_not_the_win_of_one_who_left() {
    let (stack, [near, far]) = two_nodes("teams = [2, 2]").await;
    let four = players::<4>(&near).await;
    let [ada, bob, cy, di] = &four;
    // By rating alone, these two would be split up.
    let strong = "INSERT INTO ratings SELECT id::uuid, 'q', 1700, 350, 0.06 FROM unnest($1) id";
    let strong = sqlx::query(strong).bind([ada.player_id.as_str(), bob.player_id.as_str()]);
    strong.execute(&mut stack.sql().await).await.unwrap();

    let mut sockets = vec![wait(&near, ada, "tea-for-2", 2).await];
    let _stranger = wait(&far, &far.player().await, "another-party", 2).await;
    sockets.extend([wait(&far, cy, "", 0).await, wait(&near, di, "", 0).await]);
    // Four wait now, and these frames come a second apart, so passes have seen them all.
    receive!(sockets[2], Waiting);
    receive!(sockets[2], Waiting);
    sockets.insert(1, enter(&far, bob, "tea-for-2", 2).await);

    let (match_id, seats) = one_table(&near, &mut sockets, ada).await;
    let teams: Vec<u32> = seats.iter().map(|seat| seat.team).collect();
    assert!(teams == [1, 1, 2, 2] || teams == [2, 2, 1, 1], "{teams:?}");
    assert_eq!(stack.count("SELECT count(holder) FROM tickets").await, 1);

    concede(&far, &match_id, &four, &[0, 2, 3]).await;
    let after = points(&near, &four).await;
    assert!(after[0] < 1700 && after[1] > 1700 && after[2] < 1500 && after[3] < 1500, "{after:?}");
}

#[tokio::test]
async fn bots_fill_a_table_and_take_over_as_the_queue_says_and_the_match_is_unrated() {
    let keys = "teams = [2, 2]\non_leave = 'bot'\nbot = 'random'\npairing.bot_after_ms = 0";
    let (stack, [near, far]) = two_nodes(keys).await;
    let two = players::<2>(&near).await;
    let mut sockets =
        [enter(&near, &two[0], "just-us", 2).await, enter(&far, &two[1], "just-us", 2).await];
    let (match_id, seats) = one_table(&near, &mut sockets, &two[0]).await;
    assert_eq!(seats[0].team, seats[1].team);
    let info = near.client().resume(two[0].clone()).match_info(&match_id).await.unwrap();
    assert_eq!(info.seats.iter().filter(|seat| seat.bot == "random").count(), 2);

    concede(&near, &match_id, &two, &[0, 1]).await;
    let completed = "SELECT count(*) FROM ratings WHERE completed = 1 AND matches = 0";
    eventually("it is settled", async || (stack.count(completed).await == 2).then_some(())).await;
    let first = "SELECT payload FROM match_log WHERE kind = 'departure' ORDER BY seq LIMIT 1";
    let first: Vec<u8> = sqlx::query_scalar(first).fetch_one(&mut stack.sql().await).await.unwrap();
    let departure: carom_log::payload::Departure = prost::Message::decode(&first[..]).unwrap();
    assert_ne!(departure.bot, "");
}

#[tokio::test]
async fn a_bad_party_or_seating_is_refused_with_what_is_allowed() {
    let (_stack, [node, _]) = two_nodes("teams = [2, 2]").await;
    assert_eq!(
        refusal(&node, "three-of-us", 3).await,
        "A party of 3 does not fit in a team of this queue, whose matches have 2 against 2."
    );
    assert!(refusal(&node, "everybody", u32::MAX).await.contains("does not fit"));
    assert!(refusal(&node, "no-size", 0).await.contains("needs a party_size"));
    for code in ["", "short", "with\0nul", &"x".repeat(65)] {
        assert!(refusal(&node, code, 2).await.contains("6 to 64 letters"), "{code:?}");
    }

    let mut waiting = wait(&node, &node.player().await, "", 0).await;
    node.publish(&MELEE.replace("[[2, 2]]", "[[2, 1]]")).await;
    assert_eq!(waiting.verdict().await.unwrap_err().reason(), ByeReason::Reconnect);
    let told = refusal(&node, "", 0).await;
    assert!(told.contains("cannot have 2 against 2") && told.contains("2 against 1"), "{told}");
}

#[tokio::test]
async fn a_member_whose_party_does_not_gather_is_told_and_a_whole_party_waits_on() {
    let (stack, [near, far]) = two_nodes("teams = [2, 2]\npairing.party_wait_ms = 1000").await;
    let [ada, bob] = players(&near).await;
    assert!(refusal(&near, "stood-up", 2).await.contains("still lacks 1 of its members"));

    // A busy machine may take longer than the party's second to let both in.
    let mut party = eventually("the party has gathered", async || {
        let mut party =
            [enter(&near, &ada, "our-code", 2).await, enter(&far, &bob, "our-code", 2).await];
        for _ in 0..3 {
            for member in &mut party {
                while !matches!(member.next().await?, server_frame::Kind::Waiting(_)) {}
            }
        }
        Some(party)
    })
    .await;
    assert!(refusal(&far, "our-code", 2).await.contains("still lacks 1 of its members"));
    assert_eq!(stack.count("SELECT count(holder) FROM tickets").await, 2);

    let _others = [
        enter(&near, &near.player().await, "", 0).await,
        enter(&far, &far.player().await, "", 0).await,
    ];
    let (_, seats) = one_table(&near, &mut party, &ada).await;
    assert_eq!(seats[0].team, seats[1].team);
}

#[tokio::test]
async fn before_the_upgrade_a_party_is_refused_and_no_time_away_is_kept() {
    let stack = Stack::with_settings(&format!("[queues.q]\nruleset = 'duel'\n{EAGER_PAIRING}"));
    restore_first_release(stack.postgres.url()).await;
    let node = stack.node();
    assert!(refusal(&node, "too-early", 2).await.contains("`carom upgrade`"));
    let [ada, bob] = players(&node).await;

    node.concede(&node.pair("q", [&ada, &bob]).await, &bob).await;
    assert_eq!(rating(&node, &ada).await.rating, 1662);
    assert_eq!(stack.count("SELECT count(*) FROM rating_times").await, 0);
}
