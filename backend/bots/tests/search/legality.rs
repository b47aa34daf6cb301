//! Whatever the game and however little a view tells of it, a search ends with a legal command.

use std::fs;

use carom_bots::Table;
use carom_compiler::{compile, shipped};
use carom_protocol::command_action::Kind;
use carom_rules::{Input, Meter, Ruleset, step_metered};

use crate::{NORTH, Sent, bot, compiled, frame, frames, play_on, setup};

fn every_game() -> Vec<Ruleset> {
    let folders = fs::read_dir(frames()).unwrap().map(|entry| entry.unwrap().path());
    let games = folders.filter(|path| path.join("ruleset.toml").exists());
    let mut games: Vec<_> =
        games.map(|path| frame(path.file_name().unwrap().to_str().unwrap())).collect();
    games.extend(shipped().map(|(_, sources)| compile(&sources).unwrap()));
    let own = [
        include_str!("../games/fair.toml"),
        include_str!("../games/masks.toml"),
        include_str!("../games/melee.toml"),
    ];
    games.extend(own.map(compiled));
    assert!(games.len() > 30);
    games
}

fn seat_counts(rules: &Ruleset) -> Vec<usize> {
    rules.seatings().iter().map(|teams| teams.iter().sum::<u32>() as usize).collect()
}

#[test]
fn a_search_takes_over_any_seat_of_any_game() {
    for rules in &every_game() {
        let seats = seat_counts(rules).into_iter().max().unwrap();
        let mut table = Table::new(rules, &setup(3, seats)).unwrap();
        for round in 0..3 {
            play_on("search-easy", round, 2, rules, &mut table);
            play_on("random", round, 9, rules, &mut table);
        }
    }
}

#[test]
#[ignore = "takes minutes"]
fn searches_play_every_game_to_its_end_with_every_number_of_seats() {
    for rules in &every_game() {
        for seats in seat_counts(rules) {
            for (seed, name) in (0..).zip(["search", "search-easy", "search-easy", "search-easy"]) {
                let mut table = Table::new(rules, &setup(seed, seats)).unwrap();
                play_on(name, seed.into(), 20_000, rules, &mut table);
                assert!(table.state().outcome().is_some(), "{} with {seats} seats", rules.name());
            }
        }
    }
}

#[test]
fn a_play_too_heavy_to_try_still_leaves_a_legal_command() {
    let rules = &compiled(
        r#"
        name = "heavy"
        stats = ["health"]
        life = "health"
        end = { lose = "me.hero.health <= 0", turn_limit = 4 }
        deck.size = 0
        arena = { size = [20, 20], hero = [0, -8], max_ticks = 1500 }
        kinds.hero = { zone = "hero", health = 9, body = { radius = 1, fixed = true } }
        cards.chief.kind = "hero"
        cards.chief.abilities.hail = { aim = "direction", do = { repeat = 300, shoot = 60, angle = "roll(360)", bounces = 100000, pierce = true } }
        "#,
    );
    let table = Table::new(rules, &setup(1, 2)).unwrap();
    let sent = Sent::to(NORTH, rules, &table);
    let (_, action) = bot("search-easy", 4).try_acting(rules, &sent.known(), 1_000_000).unwrap();

    let Some(Kind::Play(play)) = action.unwrap().kind else { panic!("it made no play") };
    table.state().check_play(rules, NORTH, &[], &play).unwrap();
    let (input, meter) = (Input::Play { seat: NORTH, sequence_id: 1, play }, Meter::new(1_000_000));
    step_metered(rules, &mut table.state().clone(), &[input], &meter);
    assert!(meter.is_exhausted());
}
