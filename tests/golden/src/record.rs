//! Records golden matches from today's games, with random bots.

use std::{env, fs, path::Path};

use carom_bots::{RandomBot, SeatKnowledge};
use carom_compiler::{Sources, compile, shipped};
use carom_protocol::Concede;
use carom_rules::{ENGINE_VERSION, Ruleset, Viewer};
use prost::Message;

use crate::{
    FILES,
    recording::{Command, Match, Recording, replay},
};

/// Enough for each pairing of three starter decks, twice.
const MATCHES: usize = 18;
/// Of a game whose matches have many commands.
const LONG_MATCHES: usize = 4;
/// How many commands come before a concession.
const CONCEDES_AFTER: usize = 15;

#[derive(Clone, Copy)]
struct Seating {
    seats: u32,
    /// The seat that concedes early.
    leaver: Option<u32>,
}

/// The seats of each of a file's matches.
fn seatings(file: &str) -> Vec<Seating> {
    let of = |seats| Seating { seats, leaver: None };
    let left = |seats, leaver| Seating { seats, leaver: Some(leaver) };
    match file {
        "bazaar" => vec![of(2), of(2), of(3), of(4), left(4, 1)],
        "carrom" => vec![of(2), of(2), of(4), left(4, 2)],
        "delve" => vec![of(1), of(1), of(2), of(2), left(2, 0), left(1, 0)],
        "melee" => vec![of(3), of(4), of(6), of(8), left(6, 3), left(8, 7)],
        "riposte" | "tactics" | "walls" => vec![of(2); LONG_MATCHES],
        _ => vec![of(2); MATCHES],
    }
}

/// No shipped game has gravity, so one is given some. `corrections` has the cards that the engine
/// versions play differently, and `walls` has walls at an angle and shots that act on meeting one.
/// `melee` seats up to eight.
fn ruleset(file: &str) -> Ruleset {
    if file == "corrections" {
        let mut sources = Sources::default();
        let text = include_str!("../../../backend/compiler/tests/corrections/ruleset.toml");
        sources.insert("ruleset.toml", text);
        return compile(&sources).unwrap();
    }
    if file == "melee" {
        let mut sources = Sources::default();
        sources
            .insert("ruleset.toml", include_str!("../../../backend/bots/tests/games/melee.toml"));
        return compile(&sources).unwrap();
    }
    if file == "walls" {
        let mut sources = Sources::default();
        let text = include_str!("../../../backend/compiler/tests/walls/ruleset.toml");
        sources.insert("ruleset.toml", text);
        sources.insert("short.toml", "end.turn_limit = 12");
        return compile(&sources).unwrap();
    }
    let game = file.trim_end_matches("_with_gravity");
    let (_, mut sources) = shipped().find(|(name, _)| *name == game).unwrap();
    if game != file {
        sources.insert("gravity.toml", "arena.gravity = 19.6");
    }
    compile(&sources).unwrap()
}

fn play(rules: &Ruleset, engine_version: u32, seed: u32, seating: Seating) -> Match {
    let starters = &rules.catalogue().starter_decks;
    let decks = (0..seating.seats).map(|seat| seed as usize / starters.len().pow(seat));
    let decks = decks.map(|at| starters[at % starters.len()].clone()).collect();
    let mut golden = Match { engine_version, seed, decks, commands: Vec::new(), work: None };
    let (mut table, mut bot) = (golden.start(rules).unwrap(), RandomBot::new(seed.into()));
    while table.state().outcome().is_none() {
        for seat in table.state().seats() {
            let (view, options) =
                (table.state().view(rules, Viewer::Seat(seat)), table.options(seat));
            let known = SeatKnowledge { seat: seat.number(), view: &view, options: &options };
            let leaves = seating.leaver == Some(seat.number())
                && golden.commands.len() >= CONCEDES_AFTER
                && !table.state().is_eliminated(seat);
            let action =
                if leaves { Some(Concede {}.into()) } else { bot.act(rules.catalogue(), &known) };
            if let Some(action) = action
                && table.state().outcome().is_none()
            {
                let command = Command { seat: seat.number(), action, hash: 0 };
                golden.commands.push(Command { hash: command.run(&mut table).unwrap(), ..command });
            }
        }
    }
    Match { work: Some(table.state().work()), ..golden }
}

#[test]
fn what_is_recorded_today_replays() {
    for (name, version, _) in FILES.into_iter().filter(|file| file.1 == ENGINE_VERSION) {
        let rules = ruleset(name);
        let seatings = (0..).zip(seatings(name));
        let matches = seatings.map(|(seed, it)| play(&rules, version, seed, it)).collect();
        let file = Recording { ruleset: rules.bytes().to_vec(), matches }.encode_to_vec();

        replay(&file).unwrap_or_else(|fault| panic!("{name}: {fault}"));
        if env::var("CAROM_GOLDEN").is_ok_and(|it| it == "record") {
            let path = format!("matches/version_{version}/{name}.binpb");
            fs::write(Path::new(env!("CARGO_MANIFEST_DIR")).join(path), file).unwrap();
        }
    }
}
