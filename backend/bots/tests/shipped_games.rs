//! Every shipped game, played by bots from end to end.

use std::collections::BTreeSet;

use carom_bots::{Bot, MatchSummary, Table, self_play};
use carom_compiler::{compile, shipped, shipped_ruleset};
use carom_protocol as wire;
use carom_rules::{ENGINE_VERSION, Engine, PerSeat, Ruleset, Seat, SeatSet, Setup, Viewer};
use prost::Message;

fn games() -> impl Iterator<Item = Ruleset> {
    shipped().map(|(_, sources)| compile(&sources).unwrap_or_else(|errors| panic!("{errors}")))
}

/// The games of plain turns, without phases, declared zones or a grid.
const PLAIN_GAMES: [&str; 3] = ["classic", "duel", "lanes"];

fn bots(names: [&str; 2], seed: u64) -> PerSeat<Bot> {
    PerSeat::from_fn(SeatSet::PAIR, |seat| {
        Bot::named(names[seat.index()], 2 * seed + u64::from(seat.number()), None).unwrap()
    })
}

/// Each starter deck in turn, against itself.
fn mirror_match(rules: &Ruleset, names: [&str; 2], seed: u64) -> MatchSummary {
    let starters = &rules.catalogue().starter_decks;
    let deck = &starters[seed as usize % starters.len()];
    self_play(
        rules,
        Engine::LATEST,
        seed,
        Some(PerSeat::from_fn(SeatSet::PAIR, |_| deck.clone())),
        bots(names, seed),
    )
    .unwrap()
}

fn setup(seed: u8, scenario: Option<&str>) -> Setup {
    let (decks, scenario) = (vec![wire::Deck::default(); 2], scenario.map(str::to_owned));
    Setup { engine_version: ENGINE_VERSION, seed: [seed; 32], decks, scenario, ..Setup::default() }
}

#[test]
fn random_bots_end_each_plain_match_in_time_play_every_card_and_favour_no_seat() {
    const MATCHES: usize = 600;
    for rules in games().filter(|rules| PLAIN_GAMES.contains(&rules.name())) {
        let name = rules.name();
        let matches: Vec<_> =
            (0..MATCHES as u64).map(|seed| mirror_match(&rules, ["random"; 2], seed)).collect();
        for played in &matches {
            assert!((6..=20).contains(&played.turns), "{name}: {played:?}");
            assert!(played.commands.values().all(|&sent| sent <= 80), "{name}: {played:?}");
        }
        let seen: BTreeSet<_> = matches
            .iter()
            .flat_map(|played| played.cards_played.values().flatten().copied())
            .collect();
        for (index, card) in (0..).zip(&rules.catalogue().cards) {
            assert!(
                !card.collectible || seen.contains(&index),
                "{name}: {} was never played",
                card.name
            );
        }
        for seat in Seat::PAIR {
            let wins = matches.iter().filter(|played| played.has_won(seat)).count();
            println!("{name}: seat {} wins {wins} of {MATCHES}", seat.number());
            assert!(wins * 100 <= MATCHES * 60, "{name}: {seat:?} wins {wins} of {MATCHES}");
        }
    }
}

#[test]
fn the_lookahead_bot_wins_seven_in_ten_against_the_random_one() {
    const MATCHES: u64 = 60;
    // Two seats of `delve` are partners.
    for rules in games().filter(|rules| rules.name() != "delve") {
        let won = |&seed: &u64| {
            let seat = Seat::PAIR[usize::from(seed >= MATCHES / 2)];
            let names = Seat::PAIR.map(|other| if other == seat { "lookahead" } else { "random" });
            mirror_match(&rules, names, seed).has_won(seat)
        };
        let wins = (0..MATCHES).filter(won).count() as u64;
        println!("{}: looking ahead wins {wins} of {MATCHES}", rules.name());
        assert!(wins * 100 >= MATCHES * 70, "{}: {wins} of {MATCHES}", rules.name());
    }
}

/// In how many matches seat 0 wins. Its team has this bot, and every other seat plays at random.
fn wins_of_a_team(rules: &Ruleset, seats: usize, bot: &str, matches: u64) -> usize {
    let (teams, seats) = (rules.teams_for(seats, &[]).unwrap(), SeatSet::of_match(seats).unwrap());
    let won = |&seed: &u64| {
        let bots = PerSeat::from_fn(seats, |seat| {
            let name = if teams[seat.index()] == teams[0] { bot } else { "random" };
            Bot::named(name, 8 * seed + u64::from(seat.number()), None).unwrap()
        });
        self_play(rules, Engine::LATEST, seed, None, bots).unwrap().has_won(Seat::PAIR[0])
    };
    (0..matches).filter(won).count()
}

#[test]
fn the_lookahead_bot_does_better_than_the_random_one_in_a_team_and_against_the_game() {
    for (game, seats, matches) in [("delve", 1, 20), ("carrom", 4, 5)] {
        let rules = &shipped_ruleset(game).unwrap();
        let [careful, random] =
            ["lookahead", "random"].map(|bot| wins_of_a_team(rules, seats, bot, matches));
        let told =
            format!("{game} for {seats}: {careful} wins of {matches}, and {random} at random");
        println!("{told}");
        assert!(careful > random + matches as usize / 10, "{told}");
    }
}

#[test]
fn every_plain_game_plays_to_its_end_in_all_four_turn_styles() {
    for (name, mut sources) in shipped().filter(|(name, _)| PLAIN_GAMES.contains(name)) {
        let text = String::from_utf8(sources.get("ruleset.toml").unwrap().to_vec()).unwrap();
        for (who, resolve) in [
            ("both", "at_end"),
            ("both", "when_due"),
            ("alternate", "at_end"),
            ("alternate", "when_due"),
        ] {
            let lines = text.lines().map(|line| match line.split_once(" = ") {
                Some(("who", _)) => format!("who = \"{who}\"\n"),
                Some(("resolve", _)) => format!("resolve = \"{resolve}\"\n"),
                _ => format!("{line}\n"),
            });
            sources.insert("ruleset.toml", lines.collect::<String>());
            let rules = compile(&sources).unwrap();
            let catalogue = rules.catalogue();
            assert_eq!(
                (catalogue.alternate_turns, catalogue.secret_planning),
                (who == "alternate", resolve == "at_end")
            );
            for seed in 0..10 {
                let played = mirror_match(&rules, ["random"; 2], seed);
                assert!(
                    played.cards_played.values().all(|cards| !cards.is_empty()),
                    "{name}, {who}, {resolve}"
                );
            }
        }
    }
}

#[test]
fn a_restored_match_steps_to_the_same_hashes() {
    for rules in games() {
        let (mut table, mut players) =
            (Table::new(&rules, &setup(3, None)).unwrap(), bots(["random"; 2], 3));
        let mut hashes = BTreeSet::new();
        while table.state().outcome().is_none() {
            let (mut saved, mut saved_players) = (table.clone(), players.clone());
            let steps = table.poll(&mut players).unwrap();
            saved.poll(&mut saved_players).unwrap();

            assert_eq!(saved.state().hash(), table.state().hash());
            assert_eq!(saved.state().dump(&rules), table.state().dump(&rules));
            assert!(
                steps.is_empty() || hashes.insert(table.state().hash()),
                "a step left the hash as it was"
            );
        }
    }
}

#[test]
fn duel_fits_its_budgets_on_the_wire() {
    let rules = shipped_ruleset("duel").unwrap();
    let (mut snapshots, mut results) = (Vec::new(), Vec::new());
    for seed in 0..40 {
        let (mut table, mut players) =
            (Table::new(&rules, &setup(seed, None)).unwrap(), bots(["random"; 2], seed.into()));
        let (seat, viewer) = (Seat::PAIR[0], Viewer::Seat(Seat::PAIR[0]));
        while table.state().outcome().is_none() {
            let before = table.state().view(&rules, viewer);
            snapshots.push(before.encoded_len() + table.options(seat).encoded_len());
            for step in table.poll(&mut players).unwrap() {
                let (events, paths) = step.events_for(viewer);
                let delta = Some(before.delta_to(&table.state().view(&rules, viewer)));
                results.push(
                    wire::StepResult { events, paths, delta, ..Default::default() }.encoded_len(),
                );
            }
        }
    }
    let [snapshot, result] =
        [snapshots, results].map(|sizes| sizes.iter().sum::<usize>() / sizes.len());
    println!("view and options: {snapshot} bytes; result: {result} bytes");
    assert!(snapshot < 420 && result < 800, "{snapshot} and {result} bytes");
}

#[test]
fn the_tutorial_can_be_won_against_its_script() {
    let rules = shipped_ruleset("duel").unwrap();
    assert_eq!(
        rules.scenario("tutorial").map(|it| (it.has_clock, it.bot_seat)),
        Some((false, Seat::new(1)))
    );
    let mut table = Table::new(&rules, &setup(0, Some("tutorial"))).unwrap();
    let mut players = PerSeat::from_fn(SeatSet::PAIR, |seat| {
        Bot::named(["lookahead", "scripted"][seat.index()], 1, Some("tutorial")).unwrap()
    });
    let mut played = Vec::new();
    while table.state().outcome().is_none() {
        for step in table.poll(&mut players).unwrap() {
            let events = step.events_for(Viewer::Spectator).0.into_iter();
            let plays = events.filter(|event| event.kind() == wire::EventKind::Played);
            played.extend(plays.map(|play| {
                (play.seat, rules.catalogue().cards[play.card() as usize].name.as_str())
            }));
        }
    }
    assert_eq!(played[0], (0, "ember"));
    assert!(played.contains(&(1, "scout")), "{played:?}");
    assert_eq!(table.state().outcome().unwrap().winner, Some(0));
}
