//! Records golden matches from today's games, with random bots.

use std::{env, fs, path::Path};

use carom_bots::{RandomBot, SeatKnowledge};
use carom_compiler::{compile, shipped};
use carom_rules::{ENGINE_VERSION, Ruleset, Seat, Viewer};
use prost::Message;

use crate::{
    FILES,
    recording::{Command, Match, Recording, replay},
};

/// Enough for each pairing of three starter decks, twice.
const MATCHES: u32 = 18;

/// No shipped game has gravity, so one is given some.
fn ruleset(file: &str) -> Ruleset {
    let game = file.trim_end_matches("_with_gravity");
    let (_, mut sources) = shipped().find(|(name, _)| *name == game).unwrap();
    if game != file {
        sources.insert("gravity.toml", "arena.gravity = 19.6");
    }
    compile(&sources).unwrap()
}

fn play(rules: &Ruleset, seed: u32) -> Match {
    let starters = &rules.catalogue().starter_decks;
    let decks = [seed as usize, seed as usize / starters.len()];
    let decks = decks.map(|at| starters[at % starters.len()].clone()).into();
    let mut golden = Match { engine_version: ENGINE_VERSION, seed, decks, commands: Vec::new() };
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
    golden
}

#[test]
fn what_is_recorded_today_replays() {
    for (name, _) in FILES {
        let rules = ruleset(name);
        let matches = (0..MATCHES).map(|seed| play(&rules, seed)).collect();
        let file = Recording { ruleset: rules.bytes().to_vec(), matches }.encode_to_vec();

        replay(&file).unwrap_or_else(|fault| panic!("{name}: {fault}"));
        if env::var("CAROM_GOLDEN").is_ok_and(|it| it == "record") {
            let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("matches/{name}.binpb"));
            fs::write(path, file).unwrap();
        }
    }
}
