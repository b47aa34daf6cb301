//! Games with phases through a real server: rejoining in every kind of window, and passing late.

use std::collections::BTreeSet;

use carom_bots::{RandomBot, SeatKnowledge};
use carom_protocol::*;
use carom_sdk::{Event, Fate, Match, Player, Scene};
use futures_util::future::join_all;
use serde_json::json;
use tokio::time::timeout;

use crate::harness::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum WindowKind {
    One,
    Together,
    Secret,
    Rotation,
    Response,
    Choice,
}
use WindowKind::*;

/// Each game, and the kinds of window that it has. No shipped game lets both seats act openly at once.
const GAMES: [(&str, &[WindowKind]); 6] = [
    ("riposte", &[One, Rotation, Response, Choice]),
    ("bazaar", &[One, Secret, Response, Choice]),
    ("tactics", &[One, Choice]),
    ("carrom", &[One]),
    ("windows", &[One, Secret, Rotation, Response, Choice]),
    ("open_windows", &[One, Together, Rotation, Response, Choice]),
];
/// Matches of one game that are played at a time, until every kind of window has come up.
const MATCHES_AT_ONCE: u64 = 3;
const MAX_BATCHES: u64 = 8;

fn unhurried(ruleset: &str) -> NewMatch {
    let long = Some(600_000);
    let clocks = Clocks { turn_ms: long, ready_ms: long, grace_ms: long, ..Clocks::default() };
    NewMatch { ruleset: ruleset.into(), clocks: Some(clocks), ..NewMatch::default() }
}

/// The kind of window in which the seat is awaited, if it is.
fn awaited_in(scene: &Scene) -> Option<WindowKind> {
    let options = scene.options.as_ref().filter(|it| it.revision == scene.revision)?;
    if options.choice.is_some() {
        return Some(Choice);
    }
    let window = scene.view.window.unwrap_or_default();
    (options.can_end_turn || options.must_play).then_some(match window.policy() {
        _ if window.response => Response,
        _ if window.secret => Secret,
        Policy::Together => Together,
        Policy::Rotation => Rotation,
        Policy::One | Policy::Unspecified => One,
    })
}

async fn next(game: &mut Match) -> Event {
    let event = timeout(PATIENCE, game.next()).await.expect("the match went silent").unwrap();
    assert!(!matches!(event, Event::Mismatch { .. } | Event::Closed(_)), "{event:?}");
    event
}

/// Plays a seat to the end. The first time that it is awaited in each kind of window, it comes
/// back from its token alone, and must find all as it was. Gives those kinds.
async fn play_seat(player: Player, catalogue: &Catalogue, seed: u64) -> BTreeSet<WindowKind> {
    let mut game = player.rejoin().await.unwrap().unwrap();
    let (mut bot, mut rejoined_in) = (RandomBot::new(seed), BTreeSet::new());
    while game.scene().outcome.is_none() {
        let Some(kind) = awaited_in(game.scene()) else {
            next(&mut game).await;
            continue;
        };
        if rejoined_in.insert(kind) {
            let before = game.scene().clone();
            game.suspend();
            game = player.rejoin().await.unwrap().unwrap_or_else(|| player.join(game.id()));
            while !matches!(next(&mut game).await, Event::Joined { .. }) {}
            let after = game.scene();
            // The other seat can move the match on meanwhile, if it is awaited too.
            if after.revision == before.revision {
                assert_eq!((&after.view, &after.options), (&before.view, &before.options));
            } else {
                rejoined_in.remove(&kind);
            }
            continue;
        }
        let Scene { seat, view, options, .. } = game.scene();
        let known = SeatKnowledge { seat: seat.unwrap(), view, options: options.as_ref().unwrap() };
        let sent = game.submit(bot.act(catalogue, &known).expect("an awaited seat has a move"));
        loop {
            match next(&mut game).await {
                Event::Planned { command } | Event::Settled { command, .. } if command == sent => {
                    break;
                }
                _ => {}
            }
        }
    }
    rejoined_in
}

async fn play_match(node: &Node, game: &str, seed: u64) -> BTreeSet<WindowKind> {
    let (match_id, sessions) = node.match_of(unhurried(game)).await;
    let [north, south] = sessions.map(|session| node.client().resume(session));
    let hash = north.match_info(&match_id).await.unwrap().ruleset_hash;
    let catalogue = node.client().catalogue(&hash).await.unwrap();
    let (north, south) = tokio::join!(
        play_seat(north, &catalogue, 2 * seed),
        play_seat(south, &catalogue, 2 * seed + 1)
    );
    &north | &south
}

async fn node_with_every_game(stack: &Stack) -> Node {
    let node = stack.node_with("127.0.0.1:0", &["--commit-interval-ms", "1"]);
    node.publish(WINDOWS).await;
    let open = WINDOWS.replace("\"windows\"", "\"open_windows\"").replace("at_end", "when_due");
    node.publish(&open).await;
    node
}

const NEW_GAMES: &str = "shipped_games = ['riposte', 'bazaar', 'tactics', 'carrom']";

#[tokio::test]
async fn every_game_is_rejoined_in_every_kind_of_window_that_it_has_and_verifies() {
    let stack = Stack::with_settings(NEW_GAMES);
    let node = &node_with_every_game(&stack).await;
    let play_game = async |(game, kinds): (&str, &[WindowKind])| {
        let (wanted, mut hit) = (BTreeSet::from_iter(kinds.iter().copied()), BTreeSet::new());
        for batch in 0..MAX_BATCHES {
            let seeds = batch * MATCHES_AT_ONCE..(batch + 1) * MATCHES_AT_ONCE;
            let played = join_all(seeds.map(|seed| play_match(node, game, seed))).await;
            hit.extend(played.into_iter().flatten());
            if hit.is_superset(&wanted) {
                break;
            }
        }
        assert_eq!(hit, wanted, "{game}");
    };
    join_all(GAMES.map(play_game)).await;

    let played = stack.count("SELECT count(*) FROM matches").await;
    assert_eq!(
        stack.count("SELECT count(*) FROM matches WHERE end_reason = 'rules'").await,
        played
    );
    let (code, audit) = stack.json(&["audit", "verify", "--all"]);
    assert_eq!((code, &audit["verified"]), (0, &json!(played)), "{audit}");
}

#[tokio::test]
async fn forgetful_bots_play_a_game_with_phases_and_count_no_timeout() {
    let stack = Stack::with_settings(NEW_GAMES);
    let node = node_with_every_game(&stack).await;
    for game in ["riposte", "open_windows"] {
        let load = ["--matches", "4", "--forget-every", "3", "--ruleset", game];
        let (code, said) = stack.json(&[&["bots", "--url", &node.url], &load[..]].concat());
        let figures = ["finished", "timeouts", "view_mismatches"].map(|key| &said[key]);
        assert_eq!((code, figures), (0, [&json!(4), &json!(0), &json!(0)]), "{game}: {said}");
        assert!(said["reconnects"].as_u64() >= Some(8), "{game}: {said}");
    }
}

#[tokio::test]
async fn a_pass_that_arrives_after_its_window_timed_out_is_rejected_and_the_next_stays_open() {
    let stack = Stack::start();
    let node = stack.node();
    // The secret window lasts a tenth of the clock, and the main phase after it ten times the clock.
    let short = WINDOWS.replace("clock = 2", "clock = 0.1");
    node.publish(&short.replace("title = \"Main\"", "clock = 10")).await;
    let clocks = Clocks { turn_ms: Some(6_000), reserve_ms: Some(0), ..Clocks::default() };
    let (match_id, [north, south]) =
        node.match_of(NewMatch { clocks: Some(clocks), ..unhurried("windows") }).await;
    let mut other = node.client().resume(south).join(&match_id);
    other.ready();
    let path = format!("/v1/matches/{match_id}/socket");
    let mut socket = Socket::greet(Level::NEWEST, &node.url, &path, hello(&north)).await;
    socket.window = receive!(socket, Snapshot).view.unwrap().window_id();
    socket.send(Ready {});

    let timed_out = receive!(socket, Update);
    assert!(timed_out.options.unwrap().can_end_turn, "the next window is north's too");
    socket.act(1, EndTurn {});
    assert_eq!(receive!(socket, Rejected).code(), RejectionCode::WrongWindow);
    let state = node.client().resume(north).state(&match_id, None).await.unwrap();
    assert_eq!(state.snapshot.unwrap().revision, 1);

    socket.window += 1;
    socket.act(1, EndTurn {});
    assert_eq!(receive!(socket, Update).result.unwrap().commands[0].sequence_id, 2);
    let conceded = other.submit(Concede {});
    while !matches!(
        next(&mut other).await,
        Event::Settled { command, fate: Fate::Ran { .. } } if command == conceded
    ) {}
    let story =
        node.admin("GET", &format!("/v1/admin/matches/{match_id}/story"), json!(null)).await;
    let late = &story["commands"][0];
    assert_eq!((&late["fate"], &late["window"]), (&json!("rejected"), &json!(1)), "{late}");
    assert_eq!(stack.json(&["audit", "verify", "--all"]).1["verified"], 1);
}

#[tokio::test]
async fn serve_offers_only_the_first_three_games_unless_others_are_named() {
    let stack = Stack::start();
    let (_, listed) = stack.node().get("/v1/rulesets", "").await;
    let names: Vec<_> =
        listed["rulesets"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
    assert_eq!(names, [&json!("classic"), &json!("duel"), &json!("lanes")]);
}

#[tokio::test]
async fn a_match_that_would_end_before_anybody_acts_is_refused() {
    let stack = Stack::start();
    let node = stack.node();
    // The compiler tries only the starter deck, whose hero is alive.
    let ghost = "cards.ghost = { kind = 'hero', health = 0 }";
    node.publish(&format!("turns.phases = ['main']\nphases.main.clock = 2\n{ghost}\n{SKIRMISH}"))
        .await;
    let player = node.client().resume(node.player().await);
    let wolves = DeckCard { card: "wolf".into(), count: 10, ..DeckCard::default() };
    let asked = StartMatch {
        ruleset: "skirmish".into(),
        opponent: Some(start_match::Opponent::Bot("random".into())),
        deck: Some(Deck { hero: "ghost".into(), cards: vec![wolves], ..Deck::default() }),
        ..StartMatch::default()
    };

    let refusal = problem(player.start_match(asked).await);
    assert!(refusal.detail.contains("ends before any seat has acted"), "{refusal:?}");
    assert_eq!(stack.count("SELECT count(*) FROM matches").await, 0);
}
