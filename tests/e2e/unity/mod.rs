//! The Unity package's C#, against a real node. The programs are in `client-sdk/unity/Tests~`.

mod relay;
mod slow;

use std::{fs, path::Path, time::Duration};

use relay::Relay;

use crate::harness::{
    EAGER_PAIRING, Stack,
    script::{Running, field, script},
};

const GAMES: [&str; 3] = ["duel", "classic", "lanes"];

/// Runs `play`, which holds each match to the SDK's promises, and gives its line for each game.
fn play_all(mut play: std::process::Command) -> Vec<String> {
    let lines = Running::start(&mut play).finish();
    assert_eq!(lines.iter().map(|line| field(line, "game")).collect::<Vec<_>>(), GAMES);
    assert!(lines.iter().all(|line| field(line, "view_mismatches") == "0"));
    lines
}

fn total(lines: &[String], key: &str) -> u32 {
    lines.iter().map(|line| field(line, key).parse::<u32>().unwrap()).sum()
}

fn publish(stack: &Stack, url: &str, folder: impl AsRef<Path>) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).display().to_string();
    let (code, said) = stack.json(&["ruleset", "publish", &folder, "--url", url]);
    assert_eq!(code, 0, "{said}");
}

/// Runs the C# checks whose names start so.
fn check(name: &str) {
    let stack =
        Stack::with_settings(&format!("[queues.duel]\nallow_spectators = true\n{EAGER_PAIRING}"));
    let node = stack.node();
    Running::start(&mut script("check", &[name, &node.url])).finish();
}

#[test]
fn every_game_is_played_on_dotnet_and_on_mono_with_full_aot() {
    let stack = Stack::start();
    let node = stack.node();
    for arguments in [&[&*node.url][..], &["--mono-aot", &node.url]] {
        let lines = play_all(script("play", arguments));
        assert_eq!(field(&lines[0], "no_delay"), "True");
    }
}

#[test]
fn every_game_is_played_through_carom_chaos() {
    let stack = Stack::start();
    let node = stack.node();
    // The delay makes a match outlast a socket, however fast the machine is.
    let faults = "--drop 0.05 --duplicate 0.05 --reorder 0.05 --tamper 0.02 --delay-ms 20 \
                  --cut-every-ms 1500";
    let mut chaos = stack.command(&["chaos", "--listen", "127.0.0.1:0"]);
    let mut chaos = Running::start(chaos.args(["--upstream", &node.url]).args(faults.split(' ')));
    let said = chaos.line();
    let url = said.split(' ').find(|word| word.starts_with("http")).unwrap();

    let lines = play_all(script("play", &[url]));
    assert!(total(&lines, "resends") > 0 && total(&lines, "reconnects") > 0);
}

#[test]
fn every_game_is_played_over_tls_but_not_with_a_stranger() {
    let stack = Stack::start();
    let node = stack.node();
    let trusted = stack.dir.path().join("trusted.pem");
    let relay = Relay::with_tls(node.address(), &trusted);

    let doubting = script("play", &[&relay.url]).output().unwrap();
    let complaint = String::from_utf8_lossy(&doubting.stderr);
    assert!(doubting.status.code() == Some(1) && complaint.contains("certificate"), "{complaint}");

    let mut trusting = script("play", &[&relay.url]);
    trusting.env("SSL_CERT_FILE", trusted);
    play_all(trusting);
}

#[test]
fn a_game_killed_in_mid_turn_finishes_from_its_token_alone() {
    let stack = Stack::start();
    let node = stack.node();
    let tokens = stack.dir.path().join("tokens").display().to_string();
    let duel = [&*node.url, "--tokens", &tokens, "--game", "duel", "--hold", "2"];
    let holding = Running::start(&mut script("play", &duel)).line();

    let again = [&*node.url, "--tokens", &tokens, "--rejoin"];
    let lines = Running::start(&mut script("play", &again)).finish();
    assert_eq!(lines[0], holding.replace("holding", "rejoined"), "the same match, turn and plan");
    assert_eq!(field(&lines[1], "game"), "duel");
}

#[test]
fn a_game_rides_out_a_restart_during_which_its_token_expires() {
    let stack = Stack::start();
    let node = stack.node_with("127.0.0.1:0", &["--token-lifetime-s", "3"]);
    let tokens = stack.dir.path().join("tokens").display().to_string();
    let duel = [&*node.url, "--tokens", &tokens, "--game", "duel", "--hold", "2"];
    let mut game = Running::start(&mut script("play", &duel));
    assert!(game.line().starts_with("holding"));
    let (address, session) = (node.address(), fs::read(&tokens).unwrap());

    drop(node);
    game.release();
    std::thread::sleep(Duration::from_secs(4));
    let _node = stack.node_with(&address, &[]);

    assert!(total(&game.finish(), "reconnects") > 0);
    assert_ne!(fs::read(&tokens).unwrap(), session);
}

#[test]
fn a_link_that_dies_without_a_close_is_replaced() {
    let stack = Stack::start();
    let node = stack.node();
    let relay = Relay::plain(node.address());
    let duel = [&*relay.url, "--game", "duel", "--hold", "2"];
    let mut game = Running::start(&mut script("play", &duel));
    assert!(game.line().starts_with("holding"));

    relay.silence_open_links();
    game.release();

    assert!(total(&game.finish(), "reconnects") > 0);
}

#[test]
fn rejoins_leave_nothing_behind() {
    check("Rejoin");
}

#[test]
fn games_with_phases_zones_and_grids_are_played_with_rejoins() {
    let stack = Stack::start();
    let node = stack.node();
    for game in ["riposte", "bazaar", "tactics", "carrom"] {
        publish(&stack, &node.url, format!("backend/rulesets/{game}"));
    }
    publish(&stack, &node.url, "tests/e2e/unity/sampler");
    Running::start(&mut script("check", &["Frame", &node.url])).finish();
    Running::start(&mut script("play", &["--mono-aot", &node.url, "--game", "sampler"])).finish();
}

#[test]
fn tables_of_one_to_four_are_played_from_lobbies_and_parties() {
    let doubles = "[queues.doubles]\nruleset = \"carrom\"\nteams = [2, 2]";
    let stack = Stack::with_settings(&format!("{doubles}\n{EAGER_PAIRING}"));
    let node = stack.node();
    for game in ["bazaar", "carrom", "delve"] {
        publish(&stack, &node.url, format!("backend/rulesets/{game}"));
    }
    let council = stack.dir.path().join("council");
    fs::create_dir(&council).unwrap();
    let rules = include_str!("../../console/browser/rulesets/council.toml");
    fs::write(council.join("ruleset.toml"), rules).unwrap();
    publish(&stack, &node.url, council);
    Running::start(&mut script("check", &["Table", &node.url])).finish();
}

#[test]
fn every_way_into_a_match_works() {
    check("Lobby");
}

#[test]
fn the_quick_start_and_the_sample_play_whole_matches() {
    check("Sample");
}

#[test]
fn the_jslib_plays_a_match_in_chromium() {
    check("Browser");
}
