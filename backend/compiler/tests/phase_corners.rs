//! Corners of phases: fizzled picks, the plays of a round's end, and steps that run through many phases.

use carom_compiler::{Sources, compile, compile_cases};
use carom_protocol::{self as wire, EventKind, LimitKind};
use carom_rules::{ENGINE_VERSION, Input, Setup, State, Step, Viewer, limits::*, step};

const GAME: &str = r#"
name = "corners"
stats = ["health"]
life = "health"
resources.gold = {}
kinds = { hero.zone = "hero", spell = {} }
cards.chief = { kind = "hero", health = 10 }
cards.coin = { kind = "spell", on.play = { gain = { gold = 1 } } }
"#;

fn game_with(text: &str) -> Sources {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", GAME);
    sources.insert("more.toml", text);
    sources
}

fn assert_case_passes(text: &str, case: &str) {
    let mut sources = game_with(text);
    sources.insert("tests/case.toml", format!("[cases.only]\n{case}"));
    let cases = compile_cases(&sources).unwrap_or_else(|errors| panic!("{errors}"));
    assert_eq!(cases.run().map(|case| case.failures).collect::<Vec<_>>(), [[]]);
}

#[test]
fn a_seat_whose_pick_was_taken_first_is_not_treated_as_late() {
    assert_case_passes(
        r#"turns = { who = "both", resolve = "at_end" }
        zones.market = { owner = "nobody", cards = ["coin", "coin"] }
        phases.main = { plays = 1, must_play = true, abilities = ["pick"], default = { damage = 5, to = "me.hero" } }
        kinds.hero.abilities.pick = { target = "market", do = { move = "target", into = "hand" } }"#,
        r#"do = [
            { play = "chief", ability = "pick", target = "market", seat = 0 },
            { play = "chief", ability = "pick", target = "market", seat = 1, fizzles = true },
        ]
        expect = ["count(market) == 1", "opponent.hero.health == 10"]"#,
    );
}

#[test]
fn the_plays_of_a_rounds_last_turn_do_not_count_after_it() {
    assert_case_passes(
        r#"turns = { phases = ["main"], after_round = ["shop"], max_plays = 2 }
        phases.shop.who = "seats""#,
        r#"turn = 2
        seat_1.hand = ["coin", "coin", "coin"]
        do = [{ play = "coin" }, { play = "coin" }, "pass", { expect = "during(shop)" }, { play = "coin", seat = 1 }]
        expect = "opponent.gold == 3""#,
    );
}

#[test]
fn a_play_that_resolves_is_no_longer_the_top_of_the_stack_to_its_own_targets() {
    assert_case_passes(
        r#"stack = {}
        cards.bolt = { kind = "spell", stack = true, on.play = { damage = 3, to = "opponent.hero" } }
        cards.deny = { kind = "spell", stack = true, target = "stack.first", on.play = { counter = "target" } }"#,
        r#"seat_0.hand = ["bolt"]
        seat_1.hand = ["deny"]
        do = [{ play = "bolt" }, { play = "deny", target = "stack" }, "pass"]
        expect = ["not any(stack)", "opponent.hero.health == 10"]"#,
    );
}

#[test]
fn a_game_in_which_no_seat_ever_acts_is_an_error_at_its_turns() {
    for phase in ["if = \"false\"", "who = \"nobody\""] {
        let text = format!("\nturns.phases = [\"only\"]\nphases.only.{phase}");
        let errors = compile(&game_with(&text)).unwrap_err();
        let found: Vec<_> =
            errors.0.iter().map(|it| (it.line, it.message.contains("before any seat"))).collect();
        assert_eq!(found, [(2, true)], "{errors}");
    }
}

/// Passes in `main`, after which the phase `spin` follows itself.
fn spin(keys: &str) -> (State, Step, wire::View) {
    let text =
        format!("turns.phases = [\"main\", \"spin\"]\n[phases.spin]\nnext = \"spin\"\n{keys}");
    let rules = compile(&game_with(&text)).unwrap_or_else(|errors| panic!("{errors}"));
    let decks = vec![wire::Deck::default(); 2];
    let setup = Setup { engine_version: ENGINE_VERSION, seed: [5; 32], decks, ..Setup::default() };
    let mut state = State::start(&rules, &setup).unwrap();
    let step = step(&rules, &mut state, &[Input::EndTurn]);
    let view = state.view(&rules, Viewer::Spectator);
    (state, step, view)
}

fn limits_told(step: &Step) -> Vec<u32> {
    let events = step.events_for(Viewer::Spectator).0;
    events.iter().filter(|it| it.kind() == EventKind::LimitReached).map(|it| it.name).collect()
}

#[test]
fn phases_that_only_read_stop_at_the_budget_of_their_step() {
    let heavy = "sum(numbers(1, 256), sum(numbers(1, 256), 1 + 2 * turn + turn + turn + turn))";
    let (state, step, _) = spin(&format!(
        "who = \"seats[{heavy} < 0]\"\nif = \"{heavy} >= 0\"\nuntil = \"{heavy} < 0\""
    ));
    let most = MAX_STEP_WORK + u64::from(MAX_PHASE_RESERVES + 1) * TURN_RESERVE_WORK;
    assert!((MAX_STEP_WORK..most).contains(&step.work()), "{}", step.work());
    assert!(state.outcome().is_some() && limits_told(&step).contains(&(LimitKind::Step as u32)));
}

#[test]
fn phases_that_only_tell_stop_at_the_events_of_their_step() {
    let (state, step, view) = spin(
        "who = \"nobody\"\nif = \"turn > 0\"\non.start = { repeat = 1500, gain = { gold = 1 } }",
    );
    let gold = view.seats[0].resources[0] as usize;
    let most = MAX_STEP_EVENTS + MAX_PHASE_RESERVES as usize * TURN_RESERVE_EVENTS;
    assert!((MAX_STEP_EVENTS / 2..most).contains(&gold), "{gold} events");
    assert!(state.outcome().is_some() && limits_told(&step).contains(&(LimitKind::Step as u32)));
}
