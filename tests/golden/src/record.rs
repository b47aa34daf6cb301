//! Records golden matches from today's games, with random bots.

use std::{env, fs, path::Path};

use carom_bots::{RandomBot, SeatKnowledge};
use carom_compiler::{Sources, compile, shipped};
use carom_rules::{ENGINE_VERSION, Ruleset, Seat, Viewer};
use prost::Message;

use crate::{
    FILES,
    recording::{Command, Match, Recording, replay},
};

/// Enough for each pairing of three starter decks, twice.
const MATCHES: u32 = 18;
/// Matches of these games have many commands, so only a few are kept.
const LONG_GAMES: [&str; 5] = ["bazaar", "carrom", "riposte", "tactics", "walls"];
const LONG_MATCHES: u32 = 4;

/// No shipped game has gravity, so one is given some. `corrections` has the cards that the engine
/// versions play differently, and `walls` has walls at an angle and shots that act on meeting one.
fn ruleset(file: &str) -> Ruleset {
    if file == "corrections" {
        let mut sources = Sources::default();
        let text = include_str!("../../../backend/compiler/tests/corrections/ruleset.toml");
        sources.insert("ruleset.toml", text);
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

fn play(rules: &Ruleset, engine_version: u32, seed: u32) -> Match {
    let starters = &rules.catalogue().starter_decks;
    let decks = [seed as usize, seed as usize / starters.len()];
    let decks = decks.map(|at| starters[at % starters.len()].clone()).into();
    let mut golden = Match { engine_version, seed, decks, commands: Vec::new(), work: None };
    let (mut table, mut bot) = (golden.start(rules).unwrap(), RandomBot::new(seed.into()));
    while table.state().outcome().is_none() {
        for seat in Seat::ALL {
            let (view, options) =
                (table.state().view(rules, Viewer::Seat(seat)), table.options(seat));
            let known = SeatKnowledge { seat: seat.number(), view: &view, options: &options };
            if let Some(action) = bot.act(rules.catalogue(), &known) {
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
        let count = if LONG_GAMES.contains(&name) { LONG_MATCHES } else { MATCHES };
        let matches = (0..count).map(|seed| play(&rules, version, seed)).collect();
        let file = Recording { ruleset: rules.bytes().to_vec(), matches }.encode_to_vec();

        replay(&file).unwrap_or_else(|fault| panic!("{name}: {fault}"));
        if env::var("CAROM_GOLDEN").is_ok_and(|it| it == "record") {
            let path = format!("matches/version_{version}/{name}.binpb");
            fs::write(Path::new(env!("CARGO_MANIFEST_DIR")).join(path), file).unwrap();
        }
    }
}
