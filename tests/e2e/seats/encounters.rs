//! Making matches of several seats, and encounters with the game.

use carom_protocol::*;
use serde_json::{Value, json};

use crate::harness::*;

async fn raid(stack: &Stack) -> Node {
    let node = stack.node();
    node.publish(RAID).await;
    node
}

fn seat(player: &Session) -> Value {
    json!({"player_id": player.player_id})
}

async fn found(node: &Node, query: &str) -> Vec<Value> {
    let page = node.admin("GET", &format!("/v1/admin/matches?{query}"), Value::Null).await;
    page["matches"].as_array().unwrap().iter().map(|info| info["match_id"].clone()).collect()
}

async fn outcome(socket: &mut Socket) -> Outcome {
    loop {
        if let Some(outcome) = receive!(socket, Update).result.unwrap().outcome {
            return outcome;
        }
    }
}

/// Plays a race in which the player's partner and one opponent start with this much glory.
async fn race(node: &Node, player: &Session, [partner, opponent]: [i32; 2]) -> (Value, Socket) {
    let bot = |team, glory| json!({"bot": "random", "team": team, "numbers": [{"name": "glory", "value": glory}]});
    let own = json!({"player_id": player.player_id, "team": 1});
    let asked = json!({
        "ruleset": "raid", "scenario": "race", "clocks": {"turn_ms": 100, "reserve_ms": 0},
        "seats": [own, bot(1, partner), bot(2, opponent), bot(2, 0)],
    });
    let match_id = node.admin("POST", "/v1/admin/matches", asked).await["match_id"].clone();
    let (mut socket, _) = node.sit(&match_id, player).await;
    socket.send(Ready::default());
    outcome(&mut socket).await;
    (match_id, socket)
}

#[tokio::test]
async fn reports_history_and_search_go_by_each_seats_result() {
    let mut studio = Studio::down();
    studio.answer(204, "");
    let secret = "whsec_dGhlIG9sZCBzZWNyZXQgb2YgdGhlIHRlc3Rz";
    let hook = format!("webhook_url = '{}'\nwebhook_secrets = ['{secret}']", studio.url);
    let stack = Stack::with_settings(&hook);
    let node = raid(&stack).await;
    let player = node.player().await;

    let (won, _) = race(&node, &player, [7, 3]).await;
    let (lost, _) = race(&node, &player, [2, 3]).await;
    let (drawn, mut socket) = race(&node, &player, [4, 4]).await;

    let own = format!("player={}&outcome", player.player_id);
    assert_eq!(found(&node, &format!("{own}=won")).await, std::slice::from_ref(&won));
    assert_eq!(found(&node, &format!("{own}=lost")).await, [lost]);
    assert_eq!(found(&node, &format!("{own}=draw")).await, std::slice::from_ref(&drawn));
    assert_eq!(found(&node, "outcome=draw").await, [drawn]);

    let report = eventually("the win is reported", async || {
        let bodies = studio.requests().into_iter().map(|it| serde_json::from_slice(&it.body));
        bodies.map(Result::<Value, _>::unwrap).find(|it| it["data"]["info"]["match_id"] == won)
    });
    let report = &report.await["data"];
    let info = &report["info"];
    let first = json!({"rank": 1, "result": "SEAT_RESULT_WON"});
    let second = json!({"rank": 2, "result": "SEAT_RESULT_LOST"});
    assert_eq!(of_seats(info, "placing"), json!([first, first, second, second]));
    assert_eq!(of_seats(info, "team"), json!([1, 1, 2, 2]));
    assert_eq!((&info["scenario"], &info["outcome"]["winner"]), (&json!("race"), &Value::Null));
    assert_eq!(report["seats"][1]["counters"], json!([{"name": "glory", "value": "7"}]));
    assert_eq!(node.get("/v1/me/matches", &player.token).await.1["matches"][2], *info);

    socket.send(Signal { kind: SignalKind::Rematch.into(), ..Signal::default() });
    assert!(receive!(socket, Refused).message.contains("Only the game's backend"));

    let path = format!("/v1/admin/matches/{}/replay", won.as_str().unwrap());
    node.admin("GET", &format!("{path}?seat=3"), Value::Null).await;
    let beyond = node.get(&format!("{path}?seat=4"), ADMIN_TOKEN).await;
    assert_refused(beyond, "bad_request", "0, 1, 2, 3 or all");

    assert_eq!(stack.json(&["audit", "verify", "--all"]).1["verified"], 3);
    let forge = sqlx::query("UPDATE match_placings SET result = 'won' WHERE result = 'drew'");
    forge.execute(&mut stack.sql().await).await.unwrap();
    assert_eq!(stack.json(&["audit", "verify", "--all"]).1["verified"], 2);
}

#[tokio::test]
async fn an_encounter_takes_the_players_own_deck_and_seats_its_own_bot() {
    let stack = Stack::start();
    let node = raid(&stack).await;
    let [alone, one, other] = [node.player().await, node.player().await, node.player().await];
    let deck = json!({"hero": "chief", "cards": [{"card": "bear", "count": 10}]});

    let asked = json!({"ruleset": "raid", "scenario": "lair", "deck": deck});
    let match_id = &node.post("/v1/matches", &alone, asked).await.1["match_id"];
    assert_eq!(
        of_seats(&node.match_info(match_id).await, "bot"),
        json!(["", "random", "lookahead"])
    );
    let hash = node.match_info(match_id).await["ruleset_hash"].as_str().unwrap().to_owned();
    let catalogue = node.get(&format!("/v1/rulesets/{hash}"), "").await.1;
    let view = node.sit(match_id, &alone).await.1.view.unwrap();
    let cards_of = |owner, zone| -> Vec<&str> {
        let held = view.entities.iter().filter(|it| it.owner == owner && it.zone() == zone);
        held.map(|it| catalogue["cards"][it.card.unwrap() as usize]["name"].as_str().unwrap())
            .collect()
    };
    let hand = cards_of(0, Zone::Hand);
    assert!(!hand.is_empty() && hand.iter().all(|&card| card == "bear"), "{hand:?}");
    assert!(cards_of(1, Zone::Board).contains(&"dragon"));

    // The backend may leave the scenario's bot out, and may give a hero that players cannot pick.
    let paladin = json!({"player_id": other.player_id, "deck": {"hero": "paladin"}});
    let asked = json!({"ruleset": "raid", "scenario": "lair", "seats": [seat(&one), paladin]});
    let info = node.admin("POST", "/v1/admin/matches", asked).await;
    assert_eq!(of_seats(&info, "player_id"), json!([one.player_id, "", other.player_id]));
    assert_eq!(of_seats(&info, "team"), json!([1, 2, 1]));
}

#[tokio::test]
async fn an_untimed_encounter_has_a_clock_once_it_has_two_players() {
    let stack = Stack::start();
    let node = raid(&stack).await;
    let [one, other] = [node.player().await, node.player().await];
    let asked = json!({
        "ruleset": "raid", "scenario": "lair", "clocks": {"turn_ms": 100, "reserve_ms": 0},
        "seats": [seat(&one), seat(&other)],
    });
    let match_id = &node.admin("POST", "/v1/admin/matches", asked).await["match_id"];
    let mut sockets = [node.sit(match_id, &one).await.0, node.sit(match_id, &other).await.0];
    sockets.iter_mut().for_each(|socket| socket.send(Ready::default()));

    // Neither player moves, so only the clock can end the match.
    assert!(outcome(&mut sockets[0]).await.placings.is_some());
}

#[tokio::test]
async fn a_player_who_has_left_is_free_at_once_and_still_watches() {
    let stack = Stack::start();
    let node = raid(&stack).await;
    let [leaver, one, other] = [node.player().await, node.player().await, node.player().await];
    let seats = [&one, &leaver, &other].map(seat);
    let clocks = json!({"turn_ms": 0, "ready_ms": 600_000, "grace_ms": 600_000});
    let asked = json!({"ruleset": "raid", "seats": seats, "clocks": clocks});
    let first = &node.admin("POST", "/v1/admin/matches", asked).await["match_id"];
    let live_match =
        async |player: &Session| node.get("/v1/me", &player.token).await.1["match_id"].clone();
    let practice = json!({"ruleset": "raid", "bot": "random", "seating": {"team_sizes": [1, 2]}});
    assert_refused(node.post("/v1/matches", &leaver, practice.clone()).await, "player_busy", "");

    let (mut socket, _) = node.sit(first, &leaver).await;
    socket.act(1, Concede {});
    receive!(socket, Update);

    assert_eq!([live_match(&leaver).await, live_match(&one).await], [json!(""), first.clone()]);
    let second = &node.post("/v1/matches", &leaver, practice).await.1["match_id"];
    assert_eq!(of_seats(&node.match_info(second).await, "team"), json!([1, 2, 1]));

    let (mut watching, snapshot) = node.sit(first, &leaver).await;
    assert!(snapshot.view.unwrap().seats[1].eliminated);
    let (mut socket, _) = node.sit(first, &one).await;
    socket.act(1, Concede {});
    assert_eq!(outcome(&mut watching).await.winner, Some(2));
    assert_eq!(live_match(&leaver).await, *second);
}

#[tokio::test]
async fn a_rematch_keeps_the_teams_and_what_becomes_of_a_leaver() {
    let stack = Stack::start();
    let node = raid(&stack).await;
    let player = node.player().await;
    let own = json!({"player_id": player.player_id, "team": 2});
    let bot = |team| json!({"bot": "random", "team": team});
    let asked = json!({
        "ruleset": "raid", "seats": [bot(1), bot(1), bot(2), own], "on_leave": "bot",
        "clocks": {"turn_ms": 100, "reserve_ms": 0},
    });
    let first = &node.admin("POST", "/v1/admin/matches", asked).await["match_id"];
    let (mut socket, _) = node.sit(first, &player).await;
    socket.send(Ready::default());
    outcome(&mut socket).await;

    socket.send(Signal { kind: SignalKind::Rematch.into(), ..Signal::default() });
    let paired = receive!(socket, Paired);

    let store = carom_store::Store::connect(stack.postgres.url()).await.unwrap();
    let entries = store.entries(paired.match_id.parse().unwrap()).await.unwrap();
    let start = carom_referee::read_start(&entries).unwrap();
    assert_eq!((paired.seat, &start.teams[..]), (3, &[1, 1, 2, 2][..]));
    assert_eq!(start.on_leave(), carom_log::payload::OnLeave::Bot);
}

#[tokio::test]
async fn a_wrong_table_is_refused_with_the_reason() {
    let stack = Stack::start();
    let node = raid(&stack).await;
    let [player, second, third] = [node.player().await, node.player().await, node.player().await];
    let (me, bot) = (seat(&player), json!({"bot": "random"}));
    let shapes = "3 seats each alone, or 8 seats each alone, or 2 against 2, or 2 against 1";
    let given = |numbers: &[(&str, i64)]| {
        let numbers: Vec<_> =
            numbers.iter().map(|it| json!({"name": it.0, "value": it.1})).collect();
        json!({"scenario": "race", "seats": [me, bot, {"bot": "random", "numbers": numbers}]})
    };

    for (mut asked, words) in [
        (json!({"seats": [me, bot]}), shapes),
        (json!({"seats": vec![&bot; 9]}), shapes),
        (json!({"seats": vec![json!({"bot": "random", "team": 1}); 4]}), shapes),
        (json!({"seats": [me, bot, {"bot": "random", "team": 1}]}), "one for each seat"),
        (json!({"seats": [me, bot, me]}), "both seats 0 and 2"),
        (json!({"seats": [me, bot, bot], "on_leave": "wait"}), "\"eliminate\" or \"bot\""),
        (json!({"ruleset": "duel", "seats": [me, bot], "on_leave": "bot"}), "[seats]"),
        (json!({"scenario": "lair", "seats": [me, seat(&second), seat(&third)]}), "for bots"),
        (given(&[("glory", 10)]), "from 0 to 9"),
        (given(&[("glory", 1 << 32)]), "32 bits"),
        (given(&[("glory", 1), ("glory", 2)]), "twice"),
        (given(&[("gold", 1)]), "takes \"glory\""),
    ] {
        asked.as_object_mut().unwrap().entry("ruleset").or_insert(json!("raid"));
        let answer = node.http("POST", "/v1/admin/matches", ADMIN_TOKEN, asked).await;
        assert_refused(answer, "bad_request", words);
    }
    let seating = |sizes: &[u32]| json!({"bot": "random", "seating": {"team_sizes": sizes}});
    for (mut asked, code, words) in [
        (json!({"scenario": "race"}), "forbidden", "backend"),
        (json!({"scenario": "lair", "deck": {"hero": "paladin"}}), "bad_deck", "backend"),
        (json!({"scenario": "lair", "deck": {"hero": "dragon"}}), "bad_deck", "only for bots"),
        (json!({"invite": true}), "bad_request", shapes),
        (seating(&[3, 1]), "bad_request", shapes),
        (seating(&[u32::MAX, 4]), "bad_request", shapes),
        (seating(&[]), "bad_request", shapes),
    ] {
        asked["ruleset"] = json!("raid");
        assert_refused(node.post("/v1/matches", &player, asked).await, code, words);
    }
    assert_eq!(stack.count("SELECT count(*) FROM matches").await, 0);
}
