//! Formats on a server, a catalogue in a language, and the `search` bots as opponents.

use carom_log::payload::Start;
use carom_protocol::*;
use prost::Message;
use serde_json::{Value, json};

use crate::harness::*;

/// The seat with more animals wins. Only `wild` allows `heron`, and only `basic` the hero `boss`.
const POND: &str = r#"
name = "pond"
language = "en"
languages.de.sheet = "de.csv"
stats = ["health"]
life = "health"
sets = ["core", "marsh"]
default_format = "basic"
formats.basic.sets = ["core"]
formats.wild.banned = ["boss"]
end = { lose = "me.hero.health <= 0", turn_limit = 4, score = "count(friends)" }
deck = { size = 4, hero = "chief" }
decks = { birds.cards.heron = 4, frogs.cards.frog = 4 }
kinds = { hero = { zone = "hero", health = 9 }, animal = { zone = "board", health = 2 } }
cards.chief.kind = "hero"
cards.boss.kind = "hero"
cards.frog = { kind = "animal", set = "core", title = "Frog" }
cards.heron = { kind = "animal", set = "marsh" }
"#;

fn pond(text: &str) -> Vec<u8> {
    let mut sources = carom_compiler::Sources::default();
    sources.insert("ruleset.toml", text);
    sources.insert("de.csv", "key,source,translation\ncards.frog.title,Frog,Frosch\n");
    carom_compiler::compile(&sources).unwrap_or_else(|errors| panic!("{errors}")).bytes().to_vec()
}

async fn publish(node: &Node, text: &str) -> String {
    node.client().admin(ADMIN_TOKEN).publish_ruleset(&pond(text)).await.unwrap().hash
}

fn herons() -> Value {
    json!({"cards": [{"card": "frog"}, {"card": "heron", "count": 3}]})
}

/// A request for `wild` with a deck that only it allows, and these further fields.
fn wild(more: Value) -> Value {
    let mut asked = json!({"ruleset": "pond", "format": "wild", "deck": herons()});
    asked.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    asked
}

async fn posted(node: &Node, path: &str, player: &Session, body: Value) -> Value {
    let (status, answer) = node.post(path, player, body).await;
    assert_eq!(status, 200, "{path}: {answer}");
    answer
}

async fn posted_by_a_new_player(node: &Node, path: &str, body: Value) -> Value {
    posted(node, path, &node.player().await, body).await
}

async fn start_entries(stack: &Stack) -> Vec<Start> {
    let query = sqlx::query_scalar("SELECT payload FROM match_log WHERE seq = 1");
    let payloads: Vec<Vec<u8>> = query.fetch_all(&mut stack.sql().await).await.unwrap();
    payloads.iter().map(|payload| Start::decode(&payload[..]).unwrap()).collect()
}

/// Makes five matches of `wild` at this pace.
async fn each_way_at_either_pace(node: &Node, pace: &str) {
    let ask = async |path: &str, body| posted_by_a_new_player(node, path, body).await;
    ask("/v1/matches", wild(json!({"bot": "random", "pace": pace}))).await;

    let code = ask("/v1/matches", wild(json!({"invite": true, "pace": pace}))).await["code"].take();
    let other = json!({"code": code, "format": "basic"});
    let refusal = node.post("/v1/matches", &node.player().await, other).await;
    assert_refused(refusal, "bad_request", "That code is for the format \"wild\"");
    ask("/v1/matches", json!({"code": code, "deck": herons()})).await;

    let members = [node.player().await, node.player().await];
    let lobby = posted(node, "/v1/lobbies", &members[0], wild(json!({"pace": pace}))).await;
    let path = |verb| format!("/v1/lobbies/{}/{verb}", lobby["code"].as_str().unwrap());
    let joined = posted(node, &path("join"), &members[1], json!({"deck": herons()})).await;
    assert_eq!(joined["format"], "wild");
    for member in &members {
        posted(node, &path("change"), member, json!({"ready": true})).await;
    }

    let player = node.player().await;
    let seats = json!([{"player_id": player.player_id, "deck": herons()}, {"bot": "random"}]);
    let asked = json!({"ruleset": "pond", "format": "wild", "seats": seats, "pace": pace});
    let made = node.admin("POST", "/v1/admin/matches", asked).await;
    assert_eq!(made["format"], "wild");

    let (mut socket, snapshot) = node.open(made["match_id"].as_str().unwrap(), &player).await;
    assert_eq!(snapshot.view.unwrap().format, 2);
    socket.act(1, Concede {});
    while receive!(socket, Update).result.unwrap().outcome.is_none() {}
    socket.send(Signal { kind: SignalKind::Rematch.into(), ..Signal::default() });
    assert_eq!(receive!(socket, Paired).config.unwrap().format, "wild");
}

#[tokio::test]
async fn every_way_into_a_match_keeps_its_format_until_the_game_drops_it() {
    let stack = Stack::with_settings(&format!(
        "[queues.pond]\n{EAGER_PAIRING}
        [queues.wild]\nruleset = 'pond'\nformat = 'wild'\n{EAGER_PAIRING}
        [queues.post]\nruleset = 'pond'\nformat = 'wild'\npace = 'slow'"
    ));
    let node = stack.node();
    publish(&node, POND).await;
    // These sockets are those of release 0.1.0's clients.
    let queue = async |name, deck: Value| {
        let deck = serde_json::from_value(deck).unwrap();
        Socket::queue(&node.url, name, Hello { deck, ..hello(&node.player().await) }).await
    };

    for _ in 0..2 {
        posted_by_a_new_player(&node, "/v1/queues/post/join", json!({"deck": herons()})).await;
    }
    let (mut first, mut second) = (queue("wild", herons()).await, queue("wild", herons()).await);
    for verdict in <[_; 2]>::from(tokio::join!(first.verdict(), second.verdict())) {
        assert_eq!(verdict.unwrap().config.unwrap().format, "wild");
    }
    each_way_at_either_pace(&node, "live").await;
    each_way_at_either_pace(&node, "slow").await;
    let friend = node.player().await;
    let challenge = async || {
        let asked = wild(json!({"player_id": friend.player_id}));
        let sent = posted_by_a_new_player(&node, "/v1/challenges", asked).await;
        assert_eq!(sent["format"], "wild");
        format!("/v1/challenges/{}/accept", sent["challenge_id"].as_str().unwrap())
    };
    posted(&node, &challenge().await, &friend, json!({"deck": herons()})).await;

    let all_made = async || Some(start_entries(&stack).await).filter(|starts| starts.len() == 13);
    for start in eventually("the slow queue has paired", all_made).await {
        assert_eq!(start.card_format, "wild");
        for seat in start.seats {
            let lines = if seat.bot.is_empty() { 2 } else { 1 };
            let cards = seat.deck.unwrap().cards;
            assert_eq!((cards.len(), &cards[lines - 1].card[..]), (lines, "heron"));
        }
    }
    let (code, audit) = stack.json(&["audit", "verify", "--all"]);
    assert_eq!(code, 0, "{audit}");

    let practice = async |more| node.post("/v1/matches", &friend, wild(more)).await;
    let by_default = practice(json!({"bot": "random", "format": ""})).await;
    assert_refused(
        by_default,
        "bad_deck",
        "\"heron\" is of the set \"marsh\", which the format \"basic\"",
    );
    let banned = practice(json!({"invite": true, "deck": {"hero": "boss"}})).await;
    assert_refused(banned, "bad_deck", "\"boss\" is banned in the format \"wild\"");
    let unknown = practice(json!({"bot": "random", "format": "tame"})).await;
    assert_refused(unknown, "bad_request", "no format named \"tame\"; it has basic, wild");
    let bye = queue("pond", herons()).await.verdict().await.unwrap_err();
    assert!(bye.message.contains("the format \"basic\" does not have"), "{bye:?}");
    let made = practice(json!({"bot": "random", "format": "", "deck": {}})).await.1;
    assert_eq!(node.match_info(&made["match_id"]).await["format"], "basic");
    let story = stack.command(&["audit", "show", made["match_id"].as_str().unwrap()]).output();
    let story = String::from_utf8(story.unwrap().stdout).unwrap();
    assert!(story.contains("of pond, in the format basic"), "{story}");
    let queues = node.admin("GET", "/v1/admin/queues", Value::Null).await;
    let formats: Vec<_> =
        queues["queues"].as_array().unwrap().iter().map(|it| &it["format"]).collect();
    assert_eq!(formats, ["basic", "wild", "wild"]);

    let waiting_challenge = challenge().await;
    publish(&node, &POND.replace("formats.wild", "formats.tame")).await;
    assert_refused(node.post(&waiting_challenge, &friend, json!({})).await, "challenge_closed", "");
    let misfit = "is set up wrongly: the ruleset has no format named \"wild\"; it has basic, tame";
    assert_refused(
        node.post("/v1/queues/post/join", &friend, json!({})).await,
        "forbidden",
        misfit,
    );
    let bye = queue("wild", Value::Null).await.verdict().await.unwrap_err();
    assert!(bye.message.contains(misfit), "{bye:?}");
    let refused = stack.command(&["serve", "--listen", "127.0.0.1:0"]).output().unwrap();
    let said = String::from_utf8_lossy(&refused.stderr);
    assert!(said.contains("queues.wild does not suit the game \"pond\""), "{said}");
}

#[tokio::test]
async fn formats_languages_and_search_bots_come_with_the_upgrade() {
    let stack = Stack::with_settings("[queues.duel]\nbot = 'search'\npairing.bot_after_ms = 1000");
    restore_first_release(stack.postgres.url()).await;
    let node = stack.node();
    let player = node.player().await;
    for asked in [
        json!({"ruleset": "duel", "bot": "search-easy"}),
        json!({"ruleset": "duel", "bot": "random", "format": "wild"}),
        json!({"ruleset": "duel", "invite": true, "format": "wild"}),
    ] {
        let refusal = node.post("/v1/matches", &player, asked).await;
        assert_refused(refusal, "database_not_upgraded", "`carom upgrade`");
    }
    let bye = Socket::queue(&node.url, "duel", hello(&player)).await.verdict().await.unwrap_err();
    assert!(bye.message.starts_with("The bot \"search\" needs engine version 2"), "{bye:?}");
    let published = node.client().admin(ADMIN_TOKEN).publish_ruleset(&pond(POND)).await;
    assert_eq!(problem_code(published), "database_not_upgraded");

    assert_eq!(stack.json(&["upgrade"]).0, 0);
    let hash = publish(&node, POND).await;
    serves_each_language(&node, &hash).await;
    let unknown = node.post("/v1/matches", &player, wild(json!({"bot": "genius"}))).await;
    assert_refused(unknown, "bad_request", "lookahead, search-easy, search, search-hard");

    // With no clock, the referee never moves for the bot, so each turn that ends is the bot's doing.
    let seats = json!([{"player_id": player.player_id}, {"bot": "search-easy"}]);
    let asked =
        json!({"ruleset": "pond", "format": "wild", "seats": seats, "clocks": {"turn_ms": 0}});
    let made = node.admin("POST", "/v1/admin/matches", asked).await;
    let (mut socket, _) =
        Socket::join(&node.url, made["match_id"].as_str().unwrap(), &player).await;
    let mut turn = 1;
    socket.act(turn, EndTurn {});
    let outcome = loop {
        let Update { result, options, .. } = receive!(socket, Update);
        let result = result.unwrap();
        if let Some(outcome) = result.outcome {
            break outcome;
        }
        let next = result.delta.unwrap().turn;
        if next > turn && options.unwrap().can_end_turn {
            turn = next;
            socket.act(turn, EndTurn {});
        }
    };
    assert_eq!(outcome.winner, Some(1), "{outcome:?}");
}

async fn serves_each_language(node: &Node, hash: &str) {
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let get = async |query: &str| {
        let url = format!("{}/v1/rulesets/{hash}{query}", node.url);
        let response = client.get(url).send().await.unwrap();
        let caching = response.headers().get("cache-control");
        let is_kept = caching.is_some_and(|it| it.to_str().unwrap().contains("immutable"));
        (is_kept, response.status().as_u16(), response.json::<Value>().await.unwrap())
    };
    for (query, language, title) in [
        ("", "en", "Frog"),
        ("?language=de", "de", "Frosch"),
        ("?language=DE_at", "de", "Frosch"),
        ("?language=fr", "en", "Frog"),
        ("?language=", "en", "Frog"),
    ] {
        let (is_kept, _, catalogue) = get(query).await;
        let given = (&catalogue["language"], &catalogue["cards"][2]["title"]);
        assert_eq!((is_kept, given), (true, (&json!(language), &json!(title))), "{query}");
    }
    for tag in ["de,en;q=0.5", "de_DE.UTF-8", "de-", "%00", "Portuguese"] {
        let (is_kept, status, refusal) = get(&format!("?language={tag}")).await;
        assert!(!is_kept, "{tag}");
        assert_refused((status, refusal), "bad_request", "one tag such as");
    }
}
