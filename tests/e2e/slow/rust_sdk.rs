//! Slow matches through the Rust SDK and `carom bots`.

use carom_protocol::*;
use carom_sdk::{Event, Fate, Match, Player};
use tokio::time::timeout;

use crate::harness::{Node, PATIENCE, SKIRMISH, Stack, WINDOWS, eventually};

const TWO_DAYS: Option<SlowClocks> =
    Some(SlowClocks { turn_ms: Some(2 * 86_400_000), reserve_ms: None });

async fn new_player(node: &Node) -> Player {
    node.client().resume(node.player().await)
}

fn against_a_bot(ruleset: &str, is_slow: bool) -> StartMatch {
    StartMatch {
        ruleset: ruleset.into(),
        opponent: Some(start_match::Opponent::Bot("random".into())),
        pace: is_slow.then(|| "slow".into()),
        clocks: if is_slow { TWO_DAYS } else { None },
        ..StartMatch::default()
    }
}

/// The events up to and including the first that `is_last` accepts.
async fn read_until(game: &mut Match, is_last: impl Fn(&Event) -> bool) -> Vec<Event> {
    let mut events = Vec::new();
    while !events.last().is_some_and(&is_last) {
        events.push(timeout(PATIENCE, game.next()).await.unwrap().expect("the client stopped"));
    }
    events
}

async fn join(player: &Player, match_id: &str) -> Match {
    let mut game = player.join(match_id);
    game.ready();
    read_until(&mut game, |event| matches!(event, Event::Joined { .. })).await;
    game
}

async fn settle(game: &mut Match) -> Fate {
    match read_until(game, |event| matches!(event, Event::Settled { .. })).await.pop() {
        Some(Event::Settled { fate, .. }) => fate,
        _ => unreachable!(),
    }
}

async fn open_ids(player: &Player) -> Vec<String> {
    player.open_matches().await.unwrap().into_iter().map(|info| info.match_id).collect()
}

#[tokio::test]
async fn one_client_holds_several_matches_and_closing_one_concedes_nothing() {
    let stack = Stack::start();
    let node = stack.node_with("127.0.0.1:0", &["--token-lifetime-s", "3"]);
    let player = new_player(&node).await;
    let mut games = Vec::new();
    for is_slow in [true, true, false] {
        let started = player.start_match(against_a_bot("duel", is_slow)).await.unwrap();
        games.push(join(&player, &started.match_id).await);
    }
    let ids: Vec<String> = games.iter().map(|game| game.id().to_owned()).collect();
    assert_eq!(player.me().await.unwrap().match_id, ids[2]);

    // Each socket has to renew the one session that they share.
    let token = player.session().token;
    let expired = async || (node.get("/v1/me", &token).await.0 == 401).then_some(());
    games.iter().for_each(Match::suspend);
    eventually("the token expires", expired).await;
    for game in &mut games {
        game.resume();
        game.submit(EndTurn {});
    }
    for game in &mut games {
        assert_eq!(settle(game).await, Fate::Ran { revision: 1 });
    }

    drop(games);
    let parked = "SELECT count(*) FROM slow_matches WHERE wake_at IS NOT NULL";
    eventually("both park", async || (stack.count(parked).await == 2).then_some(())).await;
    let open = player.open_matches().await.unwrap();
    assert_eq!(open.len(), 3);
    let first = open.iter().find(|info| info.match_id == ids[0]).unwrap();
    assert_eq!((&*first.pace, first.seats[0].awaited), ("slow", true));
    let game = join(&player, &ids[0]).await;
    assert_eq!((game.scene().view.turn, game.scene().status.deadline), (2, first.deadline));
}

#[tokio::test]
async fn a_player_who_returns_is_given_every_result_however_many_pages_they_fill() {
    const PAGE_BYTES: usize = 128 * 1024;
    let stack = Stack::start();
    let node = stack.node();
    node.publish(&long_game()).await;
    let player = new_player(&node).await;
    let match_id = player.start_match(against_a_bot("skirmish", true)).await.unwrap().match_id;
    let mut game = join(&player, &match_id).await;
    let mut results = Vec::new();
    while results.iter().map(prost::Message::encoded_len).sum::<usize>() < 5 * PAGE_BYTES / 2 {
        game.submit(EndTurn {});
        let events = read_until(&mut game, |event| matches!(event, Event::Settled { .. })).await;
        results.extend(events.into_iter().filter_map(result_of));
    }
    drop(game);
    let parked = "SELECT count(*) FROM slow_matches WHERE wake_at IS NOT NULL";
    eventually("it parks", async || (stack.count(parked).await == 1).then_some(())).await;
    stack.execute("UPDATE slow_seats SET seen = 1").await;

    let mut game = player.join(&match_id);
    let events = read_until(&mut game, |event| matches!(event, Event::Options(_))).await;
    assert!(matches!(events[1], Event::View { revision: 1, .. }), "{:?}", events[1]);
    let replayed: Vec<_> = events.into_iter().filter_map(result_of).collect();
    assert!(replayed.iter().map(|result| result.revision).eq(2..=game.scene().revision));
    // The bot may have moved after the last result that was read.
    results.retain(|result| result.revision > 1);
    assert!(replayed.starts_with(&results));
}

/// A game whose every turn begins with hundreds of events.
fn long_game() -> String {
    let effects = r#"{ damage = 1, to = "me.hero" }, { heal = 1, to = "me.hero" }, "#.repeat(150);
    let hero = format!("kind = \"hero\", health = 10, on.turn_start = [{effects}]");
    format!("end.turn_limit = 1000\n{}", SKIRMISH.replace("kind = \"hero\", health = 10", &hero))
}

fn result_of(event: Event) -> Option<StepResult> {
    match event {
        Event::Result { result, .. } => Some(result),
        _ => None,
    }
}

#[tokio::test]
async fn a_standing_pass_holds_while_its_player_is_away() {
    let stack = Stack::start();
    let node = stack.node();
    node.publish(WINDOWS).await;
    let player = new_player(&node).await;
    let match_id = player.start_match(against_a_bot("windows", true)).await.unwrap().match_id;
    let mut game = join(&player, &match_id).await;

    game.set_standing_pass(StandingPassKind::AllResponses);
    assert_eq!(settle(&mut game).await, Fate::Applied);
    drop(game);

    let game = join(&player, &match_id).await;
    let options = game.scene().options.as_ref().unwrap();
    assert_eq!(options.standing_pass(), StandingPassKind::AllResponses);
}

#[tokio::test]
async fn past_opponents_challenge_each_other() {
    let stack = Stack::start();
    let node = stack.node();
    let (past, sessions) = node.duel().await;
    node.concede(&past, &sessions[0]).await;
    let new = NewChallenge {
        player_id: sessions[1].player_id.clone(),
        ruleset: "duel".into(),
        clocks: TWO_DAYS,
        ..NewChallenge::default()
    };
    let [ada, ben] = sessions.map(|session| node.client().resume(session));

    let declined = ada.challenge(new.clone()).await.unwrap();
    assert_eq!(ben.challenges().await.unwrap(), std::slice::from_ref(&declined));
    ben.decline_challenge(&declined.challenge_id).await.unwrap();
    assert_eq!(ada.challenges().await.unwrap()[0].state, "declined");

    let back = NewChallenge { player_id: ada.session().player_id, ..new };
    let id = ben.challenge(back).await.unwrap().challenge_id;
    let started = ada.accept_challenge(&id, AcceptChallenge::default()).await.unwrap();
    assert_eq!(open_ids(&ben).await, [started.match_id]);
}

fn stack_with_slow_queue() -> Stack {
    Stack::with_settings("[queues.post]\nruleset = \"duel\"\npace = \"slow\"")
}

#[tokio::test]
async fn a_ticket_waits_with_no_socket() {
    let stack = stack_with_slow_queue();
    let node = stack.node();
    let (ada, ben) = (new_player(&node).await, new_player(&node).await);

    let ticket = ada.join_queue("post", JoinQueue::default()).await.unwrap();
    assert_eq!(ada.me().await.unwrap().tickets, [ticket]);
    ada.leave_queue("post").await.unwrap();
    assert_eq!(ada.me().await.unwrap().tickets, []);

    for player in [&ada, &ben] {
        player.join_queue("post", JoinQueue::default()).await.unwrap();
    }
    let paired = eventually("they are paired", async || open_ids(&ada).await.pop()).await;
    assert_eq!(open_ids(&ben).await, [paired]);
}

#[tokio::test]
async fn forgetful_bots_finish_slow_matches_directly_and_through_a_queue() {
    let stack = stack_with_slow_queue();
    let (near, far) = (stack.node(), stack.node());
    let load = format!("bots --url {} --url {} --matches 2 --forget-every 3", near.url, far.url);

    for way in ["--pace slow", "--pace slow --queue post"] {
        let (code, said) = stack.json(&load.split(' ').chain(way.split(' ')).collect::<Vec<_>>());
        let figures = ["finished", "view_mismatches", "timeouts"].map(|key| said[key].as_u64());
        assert_eq!((code, figures), (0, [2, 0, 0].map(Some)), "{way}: {said}");
        assert!(said["reconnect_bytes_mean"].as_f64().unwrap() > 0.0, "nobody forgot: {said}");
    }
    assert_eq!(stack.count("SELECT count(*) FROM slow_seats").await, 8);
    let (code, audit) = stack.json(&["audit", "verify", "--all"]);
    assert_eq!((code, &audit["verified"]), (0, &4.into()), "{audit}");

    for (way, words) in [
        ("--queue post", "pace is slow"),
        ("--queue post --pace slow --seats 1", "a seat count of 2"),
    ] {
        let line: Vec<_> = load.split(' ').chain(way.split(' ')).collect();
        let said = String::from_utf8(stack.command(&line).output().unwrap().stderr).unwrap();
        assert!(said.contains(words), "{way}: {said}");
    }
}
