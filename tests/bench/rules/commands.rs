//! What one command costs the rules in each shipped game.

use std::{collections::BTreeMap, hint::black_box};

use carom_bots::{RandomBot, SeatKnowledge, Table};
use carom_compiler::{compile, shipped};
use carom_protocol as wire;
use carom_rules::{ENGINE_VERSION, Ruleset, Seat, Setup, Viewer};

use crate::{ROUNDS, cpu_time, median};

pub const MATCHES: u8 = 60;

pub struct Figures {
    pub microseconds: BTreeMap<&'static str, f64>,
    pub tactics_vs_classic: f64,
}

/// A match between random bots. It is recorded first, so that neither they nor its setup are timed.
pub struct Recording<'a> {
    pub start: Table<'a>,
    pub commands: Vec<(Seat, wire::CommandAction)>,
}

pub fn measure() -> Figures {
    let games: Vec<_> = shipped().map(|(name, files)| (name, compile(&files).unwrap())).collect();
    let recorded: Vec<Vec<_>> = (games.iter())
        .map(|(_, rules)| (0..MATCHES).map(|seed| record(rules, 2, seed)).collect())
        .collect();
    // The games take turns, so that a slow spell of the machine falls on all of them.
    let rounds: [BTreeMap<_, _>; ROUNDS] = std::array::from_fn(|_| {
        let each = games.iter().zip(&recorded);
        each.map(|((name, rules), matches)| (*name, microseconds_a_command(rules, matches)))
            .collect()
    });
    let median_of = |name| (name, median(rounds.each_ref().map(|round| round[name])));
    Figures {
        microseconds: games.iter().map(|(name, _)| median_of(*name)).collect(),
        tactics_vs_classic: median(rounds.each_ref().map(|it| it["tactics"] / it["classic"])),
    }
}

pub fn record(rules: &Ruleset, seats: u8, seed: u8) -> Recording<'_> {
    let starters = &rules.catalogue().starter_decks;
    let decks = (0..seats).map(|seat| usize::from(seed) / starters.len().pow(seat.into()));
    let decks = decks.map(|at| starters[at % starters.len()].clone()).collect();
    let setup =
        Setup { engine_version: ENGINE_VERSION, seed: [seed; 32], decks, ..Setup::default() };
    let start = Table::new(rules, &setup).unwrap();
    let bot = |seat| RandomBot::new(u64::from(seats) * u64::from(seed) + u64::from(seat));
    let mut bots: Vec<_> = (0..seats).map(bot).collect();
    let (mut table, mut commands) = (start.clone(), Vec::new());
    while let Some(seat) = table.awaited().iter().next() {
        let (view, options) = (table.state().view(rules, Viewer::Seat(seat)), table.options(seat));
        let known = SeatKnowledge { seat: seat.number(), view: &view, options: &options };
        let action = bots[seat.index()].act(rules.catalogue(), &known).unwrap();
        table.command(seat, &action).unwrap();
        commands.push((seat, action));
    }
    Recording { start, commands }
}

/// Runs each command, and works out what a server would then send: every seat's events, views and
/// options after a step, and otherwise the options of the seat that sent it.
pub fn microseconds_a_command(rules: &Ruleset, matches: &[Recording]) -> f64 {
    let time = cpu_time(|| {
        for Recording { start, commands } in matches {
            let mut table = start.clone();
            for (sender, action) in commands {
                let Some(step) = table.command(*sender, action).unwrap() else {
                    black_box(table.options(*sender));
                    continue;
                };
                for seat in table.state().seats() {
                    let viewer = Viewer::Seat(seat);
                    let view = table.state().view(rules, viewer);
                    black_box((step.events_for(viewer), view, table.options(seat)));
                }
            }
        }
    });
    let count: usize = matches.iter().map(|it| it.commands.len()).sum();
    time.as_secs_f64() * 1e6 / count as f64
}
