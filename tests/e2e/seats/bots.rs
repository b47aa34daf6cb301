//! `carom bots` with one, four and eight seats, directly and through a queue on two nodes.
//!
//! `CAROM_MATCHES=50 cargo test --test e2e seats::bots` plays that many matches in each way.

use std::env;

use crate::harness::*;

const USUAL_MATCHES: u32 = 3;
const MELEE: &str = include_str!("../../../backend/bots/tests/games/melee.toml");

/// A queue `table`, with room for a busy machine's round trips and pauses.
fn stack_with_queue(game: &str, seats: u32) -> Stack {
    Stack::with_settings(&format!(
        "[queues.table]\nruleset = \"{game}\"\nseats = {seats}\n{EAGER_PAIRING}\n\
         clocks = {{ turn_ms = 600000, ready_ms = 600000 }}"
    ))
}

/// `carom serve` offers only the three oldest of the shipped games by itself.
fn publish_shipped(stack: &Stack, node: &Node, game: &str) {
    assert_eq!(stack.json(&["ruleset", "new", game, "--from", game]).0, 0);
    assert_eq!(stack.json(&["ruleset", "publish", game, "--url", &node.url]).0, 0);
}

async fn forgetful_bots_finish_and_verify(game: &str, seats: u32) {
    let matches = env::var("CAROM_MATCHES")
        .map_or(USUAL_MATCHES, |count| count.parse().expect("CAROM_MATCHES should be a number"));
    let stack = stack_with_queue(game, seats);
    let (near, far) = (stack.node(), stack.node());
    match game {
        "melee" => near.publish(MELEE).await,
        _ => publish_shipped(&stack, &near, game),
    }
    let load = format!(
        "bots --url {} --url {} --seats {seats} --matches {matches} --forget-every 3",
        near.url, far.url
    );

    for way in [["--ruleset", game], ["--queue", "table"]] {
        let (code, said) = stack.json(&load.split(' ').chain(way).collect::<Vec<_>>());
        println!("{game}, {way:?}: {said}");
        let [finished, failed, mismatches, timeouts] =
            ["finished", "failed", "view_mismatches", "timeouts"]
                .map(|key| said[key].as_u64().unwrap());
        assert_eq!(
            (code, finished, failed, mismatches, timeouts),
            (0, matches.into(), 0, 0, 0),
            "{said}"
        );
        assert!(said["reconnect_bytes_mean"].as_f64().unwrap() > 0.0, "nobody forgot: {said}");
    }

    let queued = "SELECT count(*) FROM matches WHERE queue = 'table' AND end_reason = 'rules'";
    assert_eq!(stack.count(queued).await, i64::from(matches));
    let players = stack.count("SELECT count(DISTINCT player_id) FROM match_seats").await;
    assert_eq!(players, i64::from(2 * matches * seats));
    let (code, audit) = stack.json(&["audit", "verify", "--all"]);
    assert_eq!((code, &audit["verified"]), (0, &(2 * matches).into()), "{audit}");
}

#[tokio::test]
async fn four_bots_play_bazaar() {
    forgetful_bots_finish_and_verify("bazaar", 4).await;
}

#[tokio::test]
async fn one_bot_plays_delve() {
    forgetful_bots_finish_and_verify("delve", 1).await;
}

#[tokio::test]
async fn eight_bots_play_a_game_that_eliminates_them() {
    forgetful_bots_finish_and_verify("melee", 8).await;
}

/// The exit code, and stdout and stderr together.
fn told(stack: &Stack, line: &str) -> (i32, String) {
    let output = stack.command(&line.split(' ').collect::<Vec<_>>()).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), text)
}

#[test]
fn a_wrong_number_of_seats_is_refused_with_the_right_ones() {
    let stack = stack_with_queue("delve", 1);
    let node = stack.node();
    publish_shipped(&stack, &node, "carrom");
    publish_shipped(&stack, &node, "delve");
    let bots = format!("bots --url {} --matches 1", node.url);
    let shapes = "2 seats each alone, or 2 against 2";

    for (line, words) in [
        (format!("{bots} --ruleset carrom --seats 3"), shapes),
        (format!("{bots} --queue table --seats 3"), "a seat count of 1"),
        ("ruleset simulate carrom --seats 9".into(), shapes),
        ("ruleset simulate delve --bot-1 lookahead".into(), "no seat 1"),
    ] {
        let (code, said) = told(&stack, &line);
        assert!(code == 2 && said.contains(words), "{line}: {said}");
    }
}

#[test]
fn reports_name_teams_and_the_seats_that_won() {
    let stack = Stack::start();
    let node = stack.node();
    let (code, said) =
        told(&stack, "ruleset simulate carrom --seats 4 --matches 2 --bot-0 lookahead");
    assert!(code == 0 && said.contains("lookahead and random against random and random"), "{said}");
    assert!(said.contains("seat_3"), "{said}");

    publish_shipped(&stack, &node, "delve");
    let (code, said) =
        told(&stack, &format!("bots --url {} --matches 1 --ruleset delve --seats 2", node.url));
    assert_eq!(code, 0, "{said}");
    let (_, listed) = told(&stack, "audit list");
    assert!(listed.contains(r#""Bot 1" and "Bot 2""#), "{listed}");
    assert!(listed.contains("seats 0 and 1 won") || listed.contains("nobody won"), "{listed}");
    let (_, story) = told(&stack, &format!("audit show {}", &listed[..36]));
    assert_eq!(story.matches(", team 1, rank 1").count(), 2, "{story}");
}
