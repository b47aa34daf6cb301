//! Holds the page of recipes to the compiler and the rules: each recipe is a game that works.

use std::{collections::BTreeSet, fs};

use carom_bots::{Bot, MatchSummary, RandomBot, Table, self_play};
use carom_compiler::{Sources, compile, compile_cases};
use carom_rules::{
    ENGINE_VERSION, Engine, GivenNumber, PerSeat, Ruleset, Seat, SeatSet, Setup, Viewer,
};

const PAGE: &str = include_str!("../../../docs/ruleset-recipes.md");
/// Has a file of cases for each recipe, named after its game.
const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/recipes");
const MATCHES: u64 = 30;
/// The turn limit of a ruleset that sets none. A recipe that reaches it has not ended by its rules.
const DEFAULT_TURN_LIMIT: u32 = 100;

/// Each recipe's heading and its text.
fn recipes() -> impl Iterator<Item = (&'static str, Sources)> {
    PAGE.split("\n## ").skip(1).map(|section| {
        let heading = section.lines().next().unwrap();
        let (_, rest) = section.split_once("```toml\n").expect("a recipe has an example");
        let mut sources = Sources::default();
        sources.insert("ruleset.toml", rest.split_once("```").unwrap().0);
        (heading, sources)
    })
}

fn compiled(heading: &str, sources: &Sources) -> Ruleset {
    compile(sources).unwrap_or_else(|errors| panic!("{heading}: {errors}"))
}

fn random_bots(seats: SeatSet, seed: u64) -> PerSeat<Bot> {
    let first_seed = seats.len() as u64 * seed;
    PerSeat::from_fn(seats, |seat| {
        Bot::Random(RandomBot::new(first_seed + u64::from(seat.number())))
    })
}

fn random_matches(heading: &str, rules: &Ruleset, seats: SeatSet) -> Vec<MatchSummary> {
    let play = |seed: u64| {
        self_play(rules, Engine::LATEST, seed, None, random_bots(seats, seed))
            .unwrap_or_else(|error| panic!("{heading}, seed {seed}: {error}"))
    };
    (0..MATCHES).map(play).collect()
}

#[test]
fn the_table_of_contents_lists_each_recipe() {
    let links = PAGE.lines().filter_map(|line| line.strip_prefix("| [")?.split_once(']'));
    let listed: Vec<_> = links.map(|(heading, _)| heading).collect();

    assert!(!listed.is_empty());
    assert_eq!(listed, recipes().map(|(heading, _)| heading).collect::<Vec<_>>());
}

#[test]
fn each_recipe_does_what_the_page_says_of_it() {
    for (heading, mut sources) in recipes() {
        let path = format!("{CASES}/{}.toml", compiled(heading, &sources).catalogue().name);
        let text = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"));
        sources.insert("tests/cases.toml", text);
        let cases = compile_cases(&sources).unwrap_or_else(|errors| panic!("{path}: {errors}"));

        let results: Vec<_> = cases.run().map(|case| case.failures).collect();
        assert!(!results.is_empty(), "{path} has no case");
        assert!(results.iter().all(Vec::is_empty), "{heading}: {results:#?}");
    }
}

#[test]
fn each_recipe_ends_by_its_rules_uses_every_card_and_can_be_won_from_any_seat() {
    for (heading, sources) in recipes() {
        let rules = compiled(heading, &sources);
        let mut matches = Vec::new();
        for team_sizes in rules.seatings() {
            let seats = SeatSet::of_match(team_sizes.iter().sum::<u32>() as usize).unwrap();
            let played = random_matches(heading, &rules, seats);
            for seat in seats {
                let wins = played.iter().filter(|it| it.has_won(seat)).count() as u64;
                assert!(
                    (1..MATCHES).contains(&wins),
                    "{heading}: {seat:?} of {team_sizes:?} has {wins} wins"
                );
            }
            matches.extend(played);
        }

        assert!(matches.iter().all(|it| it.turns < DEFAULT_TURN_LIMIT), "{heading} does not end");
        let played: BTreeSet<u32> =
            matches.into_iter().flat_map(|it| it.cards_played.into_values().flatten()).collect();
        for (index, card) in (0..).zip(&rules.catalogue().cards) {
            let is_left_out = card.collectible && !played.contains(&index);
            assert!(!is_left_out, "{heading}: nobody plays {}", card.name);
        }
    }
}

#[test]
fn the_encounter_starts_with_the_scars_of_the_last_fight_and_gives_the_bot_its_own_deck() {
    let (heading, sources) = recipes().find(|(heading, _)| *heading == "An encounter").unwrap();
    let (rules, [player, troll]) = (compiled(heading, &sources), Seat::PAIR);
    let setup = Setup {
        engine_version: ENGINE_VERSION,
        decks: vec![Default::default(); 2],
        scenario: Some("bridge".to_owned()),
        numbers: vec![GivenNumber { seat: player, name: "scars".to_owned(), value: 7 }],
        ..Setup::default()
    };

    let table = Table::new(&rules, &setup).unwrap();

    let own_cards = |seat: Seat| -> BTreeSet<_> {
        let entities = table.state().view(&rules, Viewer::Seat(seat)).entities.into_iter();
        let name = |card: u32| rules.catalogue().cards[card as usize].name.as_str();
        let own = entities.filter(|it| it.owner == seat.number());
        own.map(|it| (name(it.card.unwrap()), it.stats.first().copied().unwrap_or(0))).collect()
    };
    assert_eq!(own_cards(player), [("walker", 13), ("jab", 0)].into());
    assert_eq!(own_cards(troll), [("troll", 15), ("club", 0)].into());
}
