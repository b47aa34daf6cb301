//! Writes one release's set: a finished match of each game, and a live one with the rest of its play.

use std::{fs, path::Path, process::Command};

use carom_bots::{RandomBot, SeatKnowledge};
use carom_protocol::{Clocks, NewMatch, NewSeat, Session, new_seat::Occupant};

use super::{GAMES, conversation::Seats, guests, stored_formats};
use crate::harness::*;

pub async fn write(set: &Path) {
    fs::create_dir(set).expect("a set is never written over");
    fs::write(set.join("wire.binpb"), carom_protocol::FILE_DESCRIPTOR_SET).unwrap();
    fs::write(set.join("stored.binpb"), stored_formats::descriptors()).unwrap();
    let stack = Stack::start();
    let node = stack.node();
    let run = |args: &[&str]| assert_eq!(stack.json(args).0, 0, "{args:?}");

    let mut live = Vec::new();
    for game in GAMES {
        let path = |name: &str| set.join(game).join(name).display().to_string();
        run(&["ruleset", "new", &path("ruleset"), "--from", game]);
        fs::remove_dir_all(path("ruleset/schema")).unwrap();
        let players = guests(&node, game).await;
        let mut match_id = String::new();
        for (file, until_turn) in [("finished.carom", u32::MAX), ("live.carom", 3)] {
            match_id = make_match(&node, game, &players, file).await;
            play(&mut Seats::join(&node, &match_id, &players).await, game, until_turn).await;
            run(&["audit", "export", &match_id, "--out", &path(file)]);
        }
        live.push((game, match_id, players, path("conversation.txt")));
    }
    fs::write(set.join("database.sql"), dump(&stack).await).unwrap();

    for (game, match_id, players, path) in live {
        let mut seats = Seats::join(&node, &match_id, &players).await;
        play(&mut seats, game, u32::MAX).await;
        fs::write(path, seats.heard.to_string()).unwrap();
    }
}

async fn make_match(node: &Node, game: &str, players: &[Session; 2], key: &str) -> String {
    let seat = |player: &Session| NewSeat {
        occupant: Some(Occupant::PlayerId(player.player_id.clone())),
        ..NewSeat::default()
    };
    // The live match waits while the other games are played and checked.
    let clocks = Some(Clocks { grace_ms: Some(600_000), ..Clocks::default() });
    let seats = players.iter().map(seat).collect();
    let new = NewMatch { ruleset: game.into(), seats, clocks, ..NewMatch::default() };
    let admin = node.client().admin(ADMIN_TOKEN);
    admin.create_match(&new, &format!("{game}-{key}")).await.unwrap().match_id
}

/// Stops at the end, or one command into `until_turn`, so that something is planned.
async fn play(seats: &mut Seats, game: &str, until_turn: u32) {
    let ruleset = carom_compiler::shipped_ruleset(game).unwrap();
    let mut bot = RandomBot::new(1);
    for seat in [0, 1].into_iter().cycle() {
        let (view, options) = (&seats.views[seat], &seats.options[seat]);
        let turn = view.turn;
        if seats.over {
            return;
        }
        if let Some(action) =
            bot.act(ruleset.catalogue(), &SeatKnowledge { seat: seat as u32, view, options })
        {
            seats.send(seat, turn, action).await;
            if turn >= until_turn {
                return;
            }
        }
    }
}

/// Plain SQL, without the lines that only psql understands.
async fn dump(stack: &Stack) -> String {
    let query = "SELECT setting FROM pg_config WHERE name = 'BINDIR'";
    let folder: String = sqlx::query_scalar(query).fetch_one(&mut stack.sql().await).await.unwrap();
    let mut pg_dump = Command::new(Path::new(&folder).join("pg_dump"));
    let output = pg_dump.args(["--inserts", "--no-owner", stack.postgres.url()]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8(output.stdout).unwrap();
    text.split_inclusive('\n').filter(|line| !line.starts_with('\\')).collect()
}
