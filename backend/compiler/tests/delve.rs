//! The scenarios of `delve`, which a case cannot start from.

use carom_bots::{Bot, RandomBot, Table};
use carom_compiler::shipped_ruleset;
use carom_protocol::{self as wire, SeatResult};
use carom_rules::{ENGINE_VERSION, GivenNumber, PerSeat, Ruleset, Seat, Setup, Viewer};

const MATCHES: u8 = 20;
const MOST_COMMANDS: u32 = 400;
const PLAYER: Seat = Seat::PAIR[0];

fn setup(scenario: &str, seats: usize, seed: u8) -> Setup {
    Setup {
        engine_version: ENGINE_VERSION,
        seed: [seed; 32],
        decks: vec![wire::Deck::default(); seats],
        scenario: Some(scenario.to_owned()),
        ..Setup::default()
    }
}

fn random_bots(table: &Table, seed: u8) -> PerSeat<Bot> {
    let bot = |seat: Seat| RandomBot::new(2 * u64::from(seed) + u64::from(seat.number()));
    PerSeat::from_fn(table.state().seats(), |seat| Bot::Random(bot(seat)))
}

/// Lets the bots play on, and returns the player's result.
fn play_out(table: &mut Table, bots: &mut PerSeat<Bot>) -> SeatResult {
    for _ in 0..MOST_COMMANDS {
        if let Some(outcome) = table.state().outcome() {
            return outcome.placing(PLAYER.number()).unwrap().result();
        }
        table.poll(bots).unwrap();
    }
    panic!("the match has not ended after {MOST_COMMANDS} commands of each seat");
}

fn health_left(rules: &Ruleset, table: &Table, seat: Seat) -> i64 {
    let mut counters = table.state().counters(rules, seat).into_iter();
    counters.find(|(name, _)| name == "health_left").unwrap().1
}

#[test]
fn a_player_who_follows_the_tutorial_is_not_hurt_and_goes_on_to_win() {
    let rules = shipped_ruleset("delve").unwrap();
    let mut table = Table::new(&rules, &setup("tutorial", 1, 3)).unwrap();
    let mut bots = random_bots(&table, 3);

    // The bot plays all that a turn allows, which is what the instruction asks for.
    for (turn, card) in (1..).zip(["Brace", "Slash", "Flash Powder"]) {
        assert!(table.options(PLAYER).instruction.contains(card), "in turn {turn}");
        while table.state().turn() == turn {
            table.poll(&mut bots).unwrap();
        }
    }

    assert_eq!(health_left(&rules, &table, PLAYER), 30);
    assert_eq!(play_out(&mut table, &mut bots), SeatResult::Won);
}

#[test]
fn each_encounter_ends_and_can_be_won() {
    let rules = shipped_ruleset("delve").unwrap();
    let encounters =
        [("cellar", 1), ("cellar", 2), ("wyrm_den", 1), ("wyrm_den", 2), ("throne_room", 2)];
    for (scenario, seats) in encounters {
        let play = |seed| {
            let mut table = Table::new(&rules, &setup(scenario, seats, seed)).unwrap();
            let mut bots = random_bots(&table, seed);
            play_out(&mut table, &mut bots)
        };

        let results: Vec<_> = (0..MATCHES).map(play).collect();

        assert!(results.contains(&SeatResult::Won), "{scenario} with {seats} is never won");
        assert!(!results.contains(&SeatResult::Drew), "{scenario} with {seats} does not end");
    }
}

#[test]
fn the_wyrms_den_starts_with_the_health_left_from_the_cellar() {
    let rules = shipped_ruleset("delve").unwrap();
    let mut cellar = Table::new(&rules, &setup("cellar", 1, 5)).unwrap();
    let mut bots = random_bots(&cellar, 5);
    assert_eq!(play_out(&mut cellar, &mut bots), SeatResult::Won);
    let left = health_left(&rules, &cellar, PLAYER) as i32;
    assert!((1..30).contains(&left));

    let numbers = vec![GivenNumber { seat: PLAYER, name: "health_left".to_owned(), value: left }];
    let den = Table::new(&rules, &Setup { numbers, ..setup("wyrm_den", 2, 6) }).unwrap();

    let is_hero = |card: u32| rules.catalogue().cards[card as usize].name == "warden";
    let entities = den.state().view(&rules, Viewer::Seat(PLAYER)).entities.into_iter();
    let heroes = entities.filter(|it| it.card.is_some_and(is_hero));
    assert_eq!(heroes.map(|it| it.stats[0]).collect::<Vec<_>>(), [left, 30]);
    assert_eq!(Seat::PAIR.map(|seat| health_left(&rules, &den, seat)), [left.into(), 30]);
}

#[test]
fn a_hero_that_fell_enters_the_wyrms_den_with_1_health() {
    let rules = shipped_ruleset("delve").unwrap();
    let numbers =
        vec![GivenNumber { seat: Seat::PAIR[1], name: "health_left".to_owned(), value: 0 }];

    let den = Table::new(&rules, &Setup { numbers, ..setup("wyrm_den", 2, 6) }).unwrap();

    assert_eq!(Seat::PAIR.map(|seat| health_left(&rules, &den, seat)), [30, 1]);
}

#[test]
fn two_seats_are_opponents_only_in_the_throne_room() {
    let rules = shipped_ruleset("delve").unwrap();

    assert_eq!(rules.teams_for_scenario("throne_room", 2, &[]), Ok(vec![1, 2]));
    assert!(rules.teams_for_scenario("cellar", 2, &[1, 2]).is_err());
    assert!(rules.teams_for(2, &[1, 2]).is_err());
}

#[test]
fn the_boss_is_a_bot_whose_cards_no_player_may_hold() {
    let rules = shipped_ruleset("delve").unwrap();
    let starter = &rules.catalogue().starter_decks[0];
    let refusal = |deck: &wire::Deck| {
        let setup = Setup { decks: vec![deck.clone()], ..setup("cellar", 1, 0) };
        Table::new(&rules, &setup).err().map(|error| error.to_string())
    };

    assert_eq!(rules.scenario_listing("throne_room").unwrap().bots[0].seat, 1);
    assert_eq!(
        Seat::PAIR.map(|seat| rules.scenario_takes_deck("throne_room", seat)),
        [true, false]
    );
    assert_eq!(refusal(starter), None);
    for name in ["grave_chill", "soul_tithe", "risen_squire"] {
        let mut deck = starter.clone();
        deck.cards[0].card = name.to_owned();
        assert!(refusal(&deck).unwrap().contains(name));
    }
}
