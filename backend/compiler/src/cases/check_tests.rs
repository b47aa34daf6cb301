//! Cases that start from the deal, and their checks of events, views and plays.

use carom_protocol::Deck;
use carom_rules::{Engine, Setup, State};

use super::run::run;
use crate::{Sources, compile, compile_cases};

const GAME: &str = r#"
name = "tiny"
stats = ["health"]
life = "health"
events = ["howl"]
sets = ["old", "new"]
formats.modern.sets = ["new"]
resources.mana.refill = 3
hand = { start = 2, mulligan = true }
deck = { size = 6, copies = 6, default = "pack", hero = "chief" }
decks = { pack.cards = { wolf = 3, zap = 2, trap = 1 }, storm.cards = { zap = 6 } }
end.lose = "me.hero.health <= 0"
kinds = { hero.zone = "hero", unit.zone = "board", spell = {} }

[cards]
chief = { kind = "hero", health = 5 }
witch = { kind = "hero", health = 4 }
wolf = { kind = "unit", set = "old", cost = 1, health = 2, on.death = { raise = "howl", amount = 7 } }
zap = { kind = "spell", set = "new", cost = 2, target = "foes", on.play = { damage = 2 } }
trap = { kind = "spell", zone = "secrets", on.howl = { of = "friends", draw = 1 } }
"#;

const DEFAULTS: &str = "[defaults]\nturn = 3\nseat_1.board = ['wolf']\n\
    seat_0 = { hand = ['zap', 'zap', 'wolf'], secrets = ['trap'] }";

const ZAP: &str = "do = { play = 'zap', target = 'foes[wolf]' }";

/// The case's keys start on line 2.
fn with_case(case: &str) -> Sources {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", GAME);
    sources.insert("tests/a.toml", format!("[cases.it]\n{case}\n{DEFAULTS}"));
    sources
}

/// Each failure, as `line: message`.
fn failures(case: &str) -> Vec<String> {
    let cases = compile_cases(&with_case(case)).unwrap_or_else(|errors| panic!("{errors}"));
    let failures = cases.run().flat_map(|result| result.failures);
    failures.map(|failure| format!("{}: {}", failure.line, failure.message)).collect()
}

#[track_caller]
fn assert_fails(case: &str, words: &str) {
    let found = failures(case);
    assert!(matches!(&*found, [only] if only.contains(words)), "{case}: {found:?}");
}

#[test]
fn a_case_that_deals_starts_as_a_real_match_with_its_seed_and_decks_does() {
    let rules = compile(&with_case("")).unwrap();
    let mut views = Vec::new();
    for number in [3, 4, 5] {
        let seat_1 = "seat_1 = { deck = 'storm', hero = 'witch' }";
        let case = format!("deal = true\nseed = {number}\n{seat_1}\nexpect = 'true'");
        let cases = compile_cases(&with_case(&case)).unwrap();
        let flow = run(&cases.game, Engine::LATEST, &cases.cases[0], false).1.unwrap();

        let mut seed = [0; 32];
        seed[0] = number;
        let storm = Deck { name: "storm".into(), hero: "witch".into(), ..Deck::default() };
        let (engine_version, decks) = (Engine::LATEST.version(), vec![Deck::default(), storm]);
        let real = State::start(&rules, &Setup { engine_version, seed, decks, ..Setup::default() });
        assert_eq!(flow.state().view_all(&cases.game.rules), real.unwrap().view_all(&rules));
        views.push(flow.state().view_all(&cases.game.rules));
    }
    assert!(views.iter().any(|view| *view != views[0]));
}

#[test]
fn a_dealt_case_answers_the_mulligan_and_may_list_a_deck() {
    let case = "deal = true
        seat_0.deck = ['trap', 'trap', 'trap', 'trap']
        do = [{ never = 'match_start' }, { seat = 1, pick = [1, 2] }, { pick = [] }]
        happens = [{ event = 'match_start', of = 'opponent' }, { event = 'draw', of = 'trap' }]
        expect = ['turn == 1', 'hand[trap].count == 3', 'deck.count == 1', 'opponent.deck.count == 4']";
    assert_eq!(failures(case), [""; 0]);
}

#[test]
fn a_cases_format_holds_its_starter_decks() {
    let modern = "deal = true\nformat = 'modern'";
    assert_eq!(failures(&format!("{modern}\nexpect = 'hand[zap].count == 2'")), [""; 0]);
    assert_fails(&format!("{modern}\nseat_1.deck = 'pack'\nexpect = 'true'"), "deck of seat 1");
}

#[test]
fn events_are_expected_in_order_with_the_keys_of_a_trigger() {
    let all = "happens = [
        { event = 'play', of = 'zap', if = 'event.target == foes[wolf]' },
        { event = 'damage', of = 'foes[wolf]', by = 'zap', amount = 2 },
        'death',
        { event = 'enter', of = 'wolf', zone = 'discards' },
        { event = 'howl', amount = 7 },
    ]
    never = ['heal', { event = 'damage', of = 'mine' }, { event = 'enter', zone = 'hand' }]";
    assert_eq!(failures(&format!("{ZAP}\n{all}")), [""; 0]);

    for (check, words) in [
        ("happens = ['death', 'damage']", "3: expected this to happen after the event before it"),
        ("happens = ['damage', 'damage']", "but no event of its kind came later"),
        ("happens = { event = 'damage', amount = 3 }", "{ of = wolf #8, by = zap #3, amount = 2 }"),
        ("happens = { event = 'damage', by = 'wolf' }", "those of its kind were"),
        ("happens = { event = 'death', if = 'turn == 1' }", "those of its kind were"),
        (
            "never = ['heal',\n'death']",
            "4: expected this never to happen, but it did: { of = wolf #8 }",
        ),
    ] {
        assert_fails(&format!("{ZAP}\n{check}"), words);
    }
}

#[test]
fn a_step_checks_the_events_since_the_last_such_step_and_the_case_checks_all() {
    let steps = "do = [{ play = 'wolf' }, { happens = 'summon' }, 'end_turn'";
    assert_eq!(failures(&format!("{steps}, {{ never = 'summon' }}]\nhappens = 'summon'")), [""; 0]);
    assert_fails(&format!("{steps}, {{ happens = 'summon' }}]"), "no event of its kind");
}

#[test]
fn what_a_viewer_is_shown_is_read_from_its_view() {
    let case = "shown_to = { seat_0 = ['hand', 'secrets'], spectator = 'foes' }
        hidden_from = { seat_1 = 'hand + secrets', spectator = 'secrets' }";
    assert_eq!(failures(case), [""; 0]);
    assert_fails(
        "shown_to.seat_1 = 'secrets'",
        "shown to seat 1, but its view does not show [trap",
    );
    assert_fails("hidden_from.spectator = 'hand + foes[wolf]'", "but its view shows [wolf #8]");
    assert_fails("hidden_from.seat_1 = 'deck'", "this set is empty");
}

#[test]
fn what_a_seat_may_do_is_judged_and_not_done() {
    let case = "do = [{ may = ['zap', 'zap', { pass = 0 }] }, { play = 'zap', target = 'opponent.hero' }]
        may = 'wolf'
        may_not = [{ play = 'zap', rejected = 'cannot_pay' }, { pass = 1, rejected = 'not_your_turn' }]
        expect = ['me.mana == 1', 'hand.count == 2', 'turn == 3']";
    assert_eq!(failures(case), [""; 0]);
    assert_fails("may = { play = 'zap', target = 'me.hero' }", "it was rejected as `bad_target`");
    assert_fails("may_not = { play = 'zap', rejected = 'bad_target' }", "but it was accepted");
}

#[test]
fn a_mistake_in_these_keys_is_an_error_at_its_line() {
    for (line, words, near) in [
        ("hapens = 'death'", "unknown case key", Some("happens")),
        ("do = { nevr = 'death', happens = 'play' }", "unknown check key", Some("never")),
        ("happens = 'deth'", "unknown event", Some("death")),
        ("never = { event = 'damage', amont = 1 }", "unknown expected event key", Some("amount")),
        ("never = { event = 'damage', zone = 'hand' }", "this event has no `zone`", None),
        ("never = { event = 'damage', of = 'self' }", "a case has no `self`", None),
        ("never = { of = 'wolf' }", "needs the key `event`", None),
        ("shown_to.spectators = 'foes'", "unknown viewer key", Some("spectator")),
        ("hidden_from.seat_2 = 'hand'", "no seat after 1", None),
        ("may_not = 'zap'", "this needs the reason", None),
        ("may = { play = 'zap', rejected = 'no_room' }", "does not belong here", None),
        ("format = 'modren'", "unknown format", Some("modern")),
        ("seat_0.deck = 'strom'\ndeal = true", "unknown starter deck", Some("storm")),
        ("turn = 2\ndeal = true", "leave out `turn`", None),
    ] {
        let errors = compile_cases(&with_case(&format!("{line}\nexpect = 'true'"))).err();
        let errors = errors.unwrap_or_else(|| panic!("{line} has no error"));
        let found: Vec<_> = errors
            .0
            .iter()
            .map(|it| (it.line, it.message.contains(words), it.near.as_deref()))
            .collect();
        assert_eq!(found, [(2, true, near)], "{errors}");
    }
    let errors = compile_cases(&with_case("happens = []\nshown_to.seat_0 = []")).err().unwrap();
    assert!(errors.0[0].message.contains("checks nothing"), "{errors}");
}

#[test]
fn a_check_that_could_not_fail_is_an_error() {
    for (check, words) in [
        ("never = { event = 'death', by = 'zap' }", "has no source"),
        ("never = { event = 'death', amount = 2 }", "has no `amount`"),
        ("never = { event = 'draw', of = 'me' }", "about a card, not a seat"),
        ("never = { event = 'damage', of = 'opponent' }", "about a card, not a seat"),
        ("hidden_from.spectator = 'me'", "a seat has no face"),
    ] {
        let errors = compile_cases(&with_case(check)).err().unwrap().0;
        let is_named = matches!(&*errors, [only] if only.line == 2 && only.message.contains(words));
        assert!(is_named, "{check}: {errors:?}");
    }
    assert_eq!(failures("never = { event = 'turn_start', of = 'opponent' }"), [""; 0]);
}
