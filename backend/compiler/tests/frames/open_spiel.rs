//! Plays seeded games by their options, and has OpenSpiel replay the records. The form of a record
//! is described in `tests/oracles/compare.py`. `ops/test open-spiel` installs OpenSpiel and runs these.

use std::{
    io::Write,
    process::{Command, Stdio},
};

use carom_protocol as wire;
use carom_rules::{Ruleset, Seat, first_play};
use serde_json::{Value, json};

use super::{
    folder,
    table::{NORTH, Picker, SOUTH, Table},
};

const GAMES: u32 = 200;
const COLUMNS: u32 = 7;
const ROWS: u32 = 6;

fn other(seat: Seat) -> Seat {
    Seat::PAIR[1 - seat.index()]
}

/// OpenSpiel's action for a card of Goofspiel.
fn rank(entity: &wire::Entity) -> i32 {
    entity.stats[0] - 1
}

fn goofspiel_move(table: &mut Table, picker: &mut Picker) -> Value {
    let entities = table.view(NORTH).entities;
    let prizes: Vec<_> = entities.iter().filter(|entity| entity.neutral).map(rank).collect();
    let (mut legal, mut actions) = ([Vec::new(), Vec::new()], [0; 2]);
    let first = picker.among(&Seat::PAIR);
    let before = table.view(other(first));
    for seat in [first, other(first)] {
        let view = table.view(seat);
        assert!(seat == first || view == before, "the first bid was not secret");
        assert!(table.options(seat).must_play);
        let rank_of = |id| rank(view.entities.iter().find(|entity| entity.id == id).unwrap());
        let options = table.open_options(seat);
        legal[seat.index()] = options.iter().map(|option| rank_of(option.entity)).collect();
        let bid = picker.among(&options);
        actions[seat.index()] = rank_of(bid.entity);
        table.send(seat, first_play(table.rules.catalogue(), &bid)).unwrap();
    }
    let seats = table.view(SOUTH).seats;
    let points: Vec<_> = seats.iter().map(|it| it.resources.first().unwrap_or(&0)).collect();
    json!({ "chance": prizes, "legal": legal, "actions": actions, "position": points })
}

fn drops(table: &Table, seat: Seat) -> Vec<wire::Play> {
    let options = table.open_options(seat).into_iter();
    let plays = options.flat_map(|option| {
        let play = first_play(table.rules.catalogue(), &option);
        option.cells.into_iter().map(move |cell| wire::Play { cell, ..play })
    });
    plays.collect()
}

/// Three times in four, a seat passes over a win, so that columns fill up and some games are drawn.
fn four_in_a_row_move(table: &mut Table, picker: &mut Picker) -> Value {
    let column = |play: &wire::Play| (play.cell - 1) % COLUMNS;
    let plays = Seat::PAIR.map(|seat| drops(table, seat));
    let seat = table.flow.acting_seats().single().unwrap();
    let goes_on = |play: &wire::Play| {
        let mut trial = Table { rules: table.rules, flow: table.flow.clone(), steps: Vec::new() };
        trial.send(seat, *play).unwrap();
        trial.flow.state().outcome().is_none()
    };
    let mut play = picker.among(&plays[seat.index()]);
    if !goes_on(&play) && picker.below(4) > 0 {
        play = plays[seat.index()].iter().copied().find(goes_on).unwrap_or(play);
    }
    table.send(seat, play).unwrap();

    let mut marks = ['.'; (COLUMNS * ROWS) as usize];
    for disc in table.view(other(seat)).entities.iter().filter(|entity| entity.cell != 0) {
        marks[disc.cell as usize - 1] = ['x', 'o'][disc.owner as usize];
    }
    let rows: Vec<_> = marks.chunks(COLUMNS as usize).rev().map(String::from_iter).collect();
    let legal = plays.map(|plays| plays.iter().map(column).collect::<Vec<_>>());
    json!({ "chance": [], "legal": legal, "actions": [column(&play)], "position": rows })
}

/// OpenSpiel's action for a card of Hearts.
fn hearts_card(entity: &wire::Entity) -> i32 {
    let (suit, rank) = (entity.stats[0], entity.stats[1]);
    4 * (rank - 2) + suit
}

/// The direction of passing, and then the hands as OpenSpiel deals them: a card each, round the table.
fn hearts_deal(table: &Table) -> Vec<i32> {
    let hand =
        |seat| table.view(seat).entities.into_iter().filter(|it| it.zone() == wire::Zone::Hand);
    let hands: Vec<Vec<_>> =
        table.flow.state().seats().iter().map(|seat| hand(seat).collect()).collect();
    let cards = (0..13).flat_map(|index| hands.iter().map(move |hand| hearts_card(&hand[index])));
    [resource(table, "pass_steps")[0]].into_iter().chain(cards).collect()
}

/// How much of a resource each seat has.
fn resource(table: &Table, name: &str) -> Vec<i32> {
    let index = table.rules.catalogue().resources.iter().position(|it| it == name).unwrap();
    let seats = table.view(NORTH).seats;
    seats.iter().map(|seat| seat.resources.get(index).copied().unwrap_or(0)).collect()
}

/// Helps seat 0 to shoot the moon, which random play seldom does. It is passed high cards and saves them
/// for the last seven tricks, while the others spend theirs before any points are played.
fn toward_the_moon(table: &Table, seat: Seat, legal: &[i32]) -> i32 {
    const QUEEN_OF_SPADES: i32 = 43;
    let (is_passing, is_early) = (table.phase() == "passing", table.flow.state().turn() <= 6);
    let has_points = |card: i32| card % 4 == 2 || card == QUEEN_OF_SPADES;
    let is_held_back = |card: i32| is_early && !is_passing && has_points(card);
    let plays_low = (seat == NORTH) == is_early;
    let order = |&card: &i32| (is_held_back(card), if plays_low { card } else { -card });
    legal.iter().copied().min_by_key(order).unwrap()
}

fn hearts_move(table: &mut Table, picker: &mut Picker, seed: u32) -> Value {
    let chance = if table.steps.is_empty() { hearts_deal(table) } else { Vec::new() };
    let (seats, is_passing) = (table.flow.state().seats(), table.phase() == "passing");
    let plays_of = |seat| -> Vec<_> {
        let view = table.view(seat);
        let card = |id| hearts_card(view.entity(id).unwrap());
        table.open_options(seat).into_iter().map(|it| (card(it.entity), it)).collect()
    };
    let mut plays: Vec<_> = seats.iter().map(plays_of).collect();
    let seat = seats.iter().find(|seat| !plays[seat.index()].is_empty()).unwrap();
    assert!(table.options(seat).must_play);
    // All seats pass their cards in one window, where OpenSpiel asks one seat after another.
    if is_passing {
        plays[seat.index() + 1..].fill(Vec::new());
    }

    let legal: Vec<Vec<_>> =
        plays.iter().map(|own| own.iter().map(|(card, _)| *card).collect()).collect();
    let own = &legal[seat.index()];
    let card =
        if seed.is_multiple_of(4) { toward_the_moon(table, seat, own) } else { picker.among(own) };
    let (_, option) = plays[seat.index()].iter().find(|(it, _)| *it == card).unwrap();
    table.send(seat, first_play(table.rules.catalogue(), option)).unwrap();
    json!({ "chance": chance, "legal": legal, "actions": [card], "position": resource(table, "points") })
}

fn record(game: &str, rules: &Ruleset, seed: u32) -> Value {
    let (mut table, mut picker) = (Table::start(rules, seed), Picker::new(seed));
    let mut moves = Vec::new();
    loop {
        if let Some(outcome) = table.flow.state().outcome() {
            return json!({ "seed": seed, "moves": moves, "winner": outcome.winner });
        }
        moves.push(match game {
            "goofspiel" => goofspiel_move(&mut table, &mut picker),
            "hearts" => hearts_move(&mut table, &mut picker, seed),
            _ => four_in_a_row_move(&mut table, &mut picker),
        });
    }
}

/// What the comparison printed, as an error if the two disagree.
fn compare(game: &str, rules: &Ruleset, games: u32) -> Result<String, String> {
    let records: Value = (0..games).map(|seed| record(game, rules, seed)).collect();
    let python = std::env::var_os("CAROM_OPEN_SPIEL_PYTHON").expect("run `ops/test open-spiel`");
    let mut child = Command::new(python)
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/oracles/compare.py"))
        .arg(game)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(records.to_string().as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    if output.status.success() { Ok(printed) } else { Err(printed) }
}

#[test]
#[ignore = "needs OpenSpiel: ops/test open-spiel"]
fn each_game_agrees_on_every_legal_move_and_score() {
    for game in ["goofspiel", "four_in_a_row", "hearts"] {
        let summary = compare(game, &folder::compiled(&folder::sources(game)), GAMES).unwrap();
        print!("{summary}");
        assert!(summary.starts_with(&format!("{game}: {GAMES} games")));
    }
}

#[test]
#[ignore = "needs OpenSpiel: ops/test open-spiel"]
fn a_planted_wrong_rule_is_noticed() {
    for (game, right, wrong, noticed) in [
        ("goofspiel", "friends.rank != foes.rank", "true", "the position"),
        ("goofspiel", "plays = 1", "plays = 1\ncards = 'rank > 1 or turn > 1'", "the legal moves"),
        ("goofspiel", "score = \"points\"", "score = \"-points\"", "the winner"),
        ("four_in_a_row", ">= 4", ">= 5", "whether the game is over"),
        ("four_in_a_row", ">= 4", ">= 3", "whether the game is over"),
        ("four_in_a_row", " and not cell_at(column, row - 1).empty", "", "the legal moves"),
        ("hearts", "giver.seat + pass_steps", "giver.seat + 4 - pass_steps", "the legal moves"),
        ("hearts", "not heart or is_broken", "true", "the legal moves"),
        ("hearts", "turn > 1 or penalty == 0", "true", "the legal moves"),
        ("hearts", "sum(everyone, penalty)", "count(everyone[penalty > 0])", "the position"),
        ("hearts", "it.points == 26", "it.points == 27", "the position"),
        ("hearts", "score = \"-points\"", "score = \"points\"", "the winner"),
    ] {
        let mut sources = folder::sources(game);
        let text = str::from_utf8(sources.get("ruleset.toml").unwrap()).unwrap();
        assert!(text.contains(right));
        sources.insert("ruleset.toml", text.replace(right, wrong));

        // Ten games show most faults. One that is as rare as shooting the moon needs them all.
        let rules = folder::compiled(&sources);
        let difference =
            compare(game, &rules, 10).and_then(|_| compare(game, &rules, GAMES)).unwrap_err();

        assert!(difference.contains(noticed), "with {wrong:?}: {difference}");
    }
}
