//! The bots that search, and the matches that they imagine.

mod decisions;
mod fairness;
mod imagining;
mod legality;
mod strength;

use std::{fs, path::PathBuf};

use carom_bots::{Bot, SeatKnowledge, Table};
use carom_compiler::{Sources, compile};
use carom_protocol::{self as wire, command_action::Kind};
use carom_rules::{ENGINE_VERSION, Ruleset, Seat, Setup, Viewer};

const NORTH: Seat = Seat::PAIR[0];
const SOUTH: Seat = Seat::PAIR[1];
const SELF_POISON: &str = include_str!("../games/self_poison.toml");

fn compiled(text: &str) -> Ruleset {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", text);
    compile(&sources).unwrap_or_else(|errors| panic!("{errors}"))
}

/// The folder of the compiler's small games, which between them use every frame of play.
fn frames() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../compiler/tests/frames")
}

fn frame(name: &str) -> Ruleset {
    let mut sources = Sources::default();
    let paths = fs::read_dir(frames().join(name)).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.is_file()) {
        sources.insert(path.file_name().unwrap().to_str().unwrap(), fs::read(&path).unwrap());
    }
    compile(&sources).unwrap_or_else(|errors| panic!("{name}: {errors}"))
}

fn setup(seed: u8, seats: usize) -> Setup {
    let decks = vec![wire::Deck::default(); seats];
    Setup { engine_version: ENGINE_VERSION, seed: [seed; 32], decks, ..Setup::default() }
}

fn bot(name: &str, seed: u64) -> Bot {
    Bot::named(name, seed, None).unwrap()
}

/// What a seat is sent.
#[derive(Debug, PartialEq)]
struct Sent {
    seat: Seat,
    view: wire::View,
    options: wire::Options,
}

impl Sent {
    fn to(seat: Seat, rules: &Ruleset, table: &Table) -> Self {
        let view = table.state().view(rules, Viewer::Seat(seat));
        Self { seat, view, options: table.options(seat) }
    }

    fn known(&self) -> SeatKnowledge<'_> {
        SeatKnowledge { seat: self.seat.number(), view: &self.view, options: &self.options }
    }

    /// The name of the card that the command plays, or whose ability it uses.
    fn card_of<'r>(&self, rules: &'r Ruleset, action: &wire::CommandAction) -> Option<&'r str> {
        let Some(Kind::Play(play)) = action.kind else { return None };
        Some(&rules.catalogue().cards[self.view.entity(play.entity)?.card? as usize].name)
    }
}

/// Has a new bot make the seat's next command, as one that takes over a seat does.
fn take_over(
    name: &str,
    seed: u64,
    seat: Seat,
    rules: &Ruleset,
    table: &mut Table,
) -> (Sent, wire::CommandAction) {
    let sent = Sent::to(seat, rules, table);
    let action = bot(name, seed).act(rules, &sent.known()).expect("the seat is awaited");
    table.command(seat, &action).unwrap_or_else(|cause| panic!("{}: {cause}", rules.name()));
    (sent, action)
}

/// Plays on with a new bot for each command, until the match ends or has had this many more.
fn play_on(name: &str, seed: u64, commands: u64, rules: &Ruleset, table: &mut Table) {
    for command in 0..commands {
        let Some(seat) = table.awaited().iter().next() else { return };
        take_over(name, seed * commands + command, seat, rules, table);
    }
}
