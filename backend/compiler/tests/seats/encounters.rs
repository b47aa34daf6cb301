//! Scenarios that deal, take numbers and give instructions, and the seats of any scenario.

use carom_protocol::{Deck, DeckCard, EndTurn, Zone};
use carom_rules::{
    DeckError, GivenNumber, Ruleset, Setup, SetupError, State, Viewer, turn_flow::TurnFlow,
};

use super::{ruleset_with, seat, setup, views::named_cards};

const LAIR: &str = r#"
cards.dragon = { kind = "hero", health = 40, bots_only = true }
cards.paladin = { kind = "hero", health = 12, backend_only = true }
cards.breath = { kind = "spell", collectible = false }
rules.on.match_start.gain.kills = "me.hero.health"

[scenarios.lair]
deal = true
teams = [1, 1, 2]
backend_only = true
takes = { glory = [-5, 5], gold = [1, 9] }
on.start = { damage = "gold", to = "me.hero" }
seat_0 = { board = ["banner"], has.gold = 2 }
seat_1.has.gold = 3
seat_2 = { bot = "script", hero = "dragon", deck = ["breath", "breath", "breath", "breath", "breath"] }
turns = [{ instruction = "Play a <b>wolf</b>." }, {}, { instruction = "Watch." }]

[scenarios.open]
deal = true
seat_1.board = ["wolf"]
"#;

fn deck_of(card: &str) -> Deck {
    let cards = vec![DeckCard { card: card.into(), count: 4, ..DeckCard::default() }];
    Deck { cards, ..Deck::default() }
}

fn lair(numbers: &[(u32, &str, i32)]) -> Setup {
    let given = |&(number, name, value): &(u32, &str, i32)| GivenNumber {
        seat: seat(number),
        name: name.into(),
        value,
    };
    Setup {
        decks: vec![deck_of("wolf"), deck_of("coin"), Deck::default()],
        numbers: numbers.iter().map(given).collect(),
        ..setup(&[], Some("lair"))
    }
}

fn hand(rules: &Ruleset, state: &State, number: u32) -> Vec<String> {
    named_cards(rules, state, Viewer::Seat(seat(number)), |it| it.zone() == Zone::Hand)
}

#[test]
fn players_are_dealt_their_own_decks_and_the_boss_its_own() {
    let rules = ruleset_with(LAIR);
    let state = State::start(&rules, &lair(&[])).unwrap();

    assert_eq!(
        [0, 1, 2].map(|it| hand(&rules, &state, it)),
        [["wolf"; 3], ["coin"; 3], ["breath"; 3]]
    );
    let seats = state.view(&rules, Viewer::Spectator).seats;
    assert_eq!(
        seats.iter().map(|it| (it.team, it.deck_count)).collect::<Vec<_>>(),
        [(1, 1), (1, 1), (2, 2)]
    );
    assert_eq!(named_cards(&rules, &state, Viewer::Spectator, |_| true), ["banner"]);
    assert_eq!(
        [0, 1, 2].map(|it| rules.scenario_takes_deck("lair", seat(it))),
        [true, true, false]
    );
}

#[test]
fn a_given_number_replaces_has_and_on_start_reads_it_before_match_start() {
    let rules = ruleset_with(LAIR);
    let state = State::start(&rules, &lair(&[(1, "gold", 9), (0, "glory", -5)])).unwrap();
    let counter = |number, name: &str| {
        let counters = state.counters(&rules, seat(number));
        counters.into_iter().find(|it| it.0 == name).map_or(0, |it| it.1)
    };
    assert_eq!([0, 1, 2].map(|it| counter(it, "kills")), [8, 1, 40]);
    assert_eq!([0, 1, 2].map(|it| counter(it, "glory")), [-5, -5, 0]);
}

#[test]
fn wrong_numbers_decks_and_seats_are_refused_with_the_cause() {
    let rules = ruleset_with(LAIR);
    let mut with_breath = lair(&[]);
    with_breath.decks[1] = deck_of("breath");
    for (setup, words) in [
        (lair(&[(0, "gold", 10)]), "must be from 1 to 9"),
        (lair(&[(0, "kills", 1)]), r#"takes "glory", "gold""#),
        (lair(&[(3, "gold", 1)]), "seat 3"),
        (with_breath, "the deck of seat 1"),
        (setup(&[1, 2], Some("lair")), "the scenario's 3 seats"),
        (setup(&[1, 1, 1], Some("open")), "2 against 2"),
    ] {
        let refusal = State::start(&rules, &setup).unwrap_err().to_string();
        assert!(refusal.contains(words), "{refusal}");
    }
    let refused = State::start(&rules, &Setup { engine_version: 1, ..lair(&[]) }).unwrap_err();
    assert_eq!(refused, SetupError::RulesetTooNew { needs: 2, has: 1 });
}

#[test]
fn an_encounter_with_no_teams_takes_any_seating_and_shuffles() {
    let rules = ruleset_with(LAIR);
    for (teams, wolves) in [(&[1][..], 0), (&[1, 1], 1), (&[1, 2, 3, 4, 5, 6, 7, 8], 1)] {
        let state = State::start(&rules, &setup(teams, Some("open"))).unwrap();
        assert_eq!(state.seats().len(), teams.len());
        assert_eq!(named_cards(&rules, &state, Viewer::Spectator, |_| true).len(), wolves);
    }
    let [first, second] = [1, 2].map(|seed| {
        let setup = Setup { seed: [seed; 32], ..setup(&[1], Some("open")) };
        hand(&rules, &State::start(&rules, &setup).unwrap(), 0)
    });
    assert_ne!(first, second);
}

#[test]
fn a_scenarios_own_teams_are_open_to_no_other_match() {
    let raid = "scenarios.raid = { deal = true, teams = [1, 1, 1, 1, 2], seat_4.bot = 'random' }";
    let rules = ruleset_with(&format!("{raid}\n{LAIR}"));
    let start = |scenario| State::start(&rules, &setup(&[1, 1, 1, 1, 2], scenario));

    assert_eq!(start(Some("raid")).unwrap().team_of(seat(2)).len(), 4);
    for other in [None, Some("open")] {
        let refusal = start(other).unwrap_err().to_string();
        assert!(refusal.contains("cannot have 4 against 1"), "{refusal}");
    }
}

#[test]
fn each_turns_instruction_goes_to_the_players() {
    let rules = ruleset_with(LAIR);
    let mut flow = TurnFlow::start(&rules, &lair(&[])).unwrap();
    for (active, text) in [(0, "Play a <b>wolf</b>."), (1, ""), (2, "Watch."), (0, "")] {
        assert_eq!(
            [0, 1, 2].map(|it| flow.options(&rules, seat(it)).instruction),
            [text, text, ""]
        );
        flow.admit_untimed(&rules, seat(active), &EndTurn {}.into()).unwrap();
        flow.run(&rules, &flow.due_step_untimed(&rules).unwrap()).unwrap();
    }
}

#[test]
fn the_catalogue_lists_bots_and_what_only_the_backend_may_pick() {
    let rules =
        ruleset_with(&format!("{LAIR}\n[scenarios.mixed]\nbot = 2\nseat_1.bot = 'lookahead'"));
    let mixed = rules.scenario_listing("mixed").unwrap();
    let bots: Vec<_> = mixed.bots.iter().map(|it| (it.seat, it.name.as_str())).collect();
    assert_eq!(bots, [(1, "lookahead"), (2, "script")]);
    assert_eq!(rules.scenario("lair").unwrap().bot_seat, Some(seat(2)));
    assert_eq!(
        (mixed.backend_only, rules.scenario_listing("lair").unwrap().backend_only),
        (false, true)
    );

    let open =
        |hero: &str| rules.check_hero_is_open(&Deck { hero: hero.into(), ..Deck::default() });
    assert_eq!(
        [open("chief"), open("paladin")],
        [Ok(()), Err(DeckError::BackendOnly("paladin".into()))]
    );
}

#[test]
fn the_default_hero_is_one_that_a_player_may_pick() {
    let rules = ruleset_with("cards.angel = { kind = 'hero', health = 9, backend_only = true }");
    assert_eq!(rules.check_player_deck(&Deck::default()).unwrap().hero, "chief");
}

#[test]
fn a_set_board_takes_the_smallest_seating_that_has_its_seats() {
    let rules = ruleset_with("scenarios = { a = {}, b.seat_2 = {}, c.seat_4 = {}, d.seat_6 = {} }");
    for (name, seats) in [("a", 1), ("b", 3), ("c", 6), ("d", 8)] {
        assert_eq!(
            rules.scenario_listing(name).unwrap().teams,
            rules.teams_for(seats, &[]).unwrap()
        );
    }
}
