//! Steps and matches that reach their budgets. Each step begins with most of its budget spent, since
//! really spending it takes seconds.

use carom_protocol::{self as wire, EventKind, LimitKind};

use super::*;
use crate::{Engine, Input, Ruleset, Setup, Step, Viewer, step::run_inputs};

const GAME: &str = r#"
name = "marbles"
stats = ["health"]
life = "health"
turns = { who = "both", resolve = "at_end" }
hand = { start = 0, draw = 1 }
end = { score = "me.hero.health" }
deck = { size = 9, copies = 9 }
arena = { size = [9, 9], max_ticks = 40 }
kinds.hero.zone = "hero"
kinds.spell = {}
cards.blank.kind = "spell"

[cards.chief]
kind = "hero"
health = 100
on.match_start = { of = true, if = "event.target == me", repeat = 4, summon = "marble" }

[kinds.unit]
zone = "board"
body = { radius = 0.6, bounce = 1, friction = 0 }

[cards.marble]
kind = "unit"
collectible = false
health = 3
aura = { change = { health = 1 }, to = "friends[unit] - self" }
on.collision = { per_turn = 2, damage = 1, to = "self" }
on.death = { draw = 1 }
abilities.flick.aim = "direction"
abilities.flick.do = [{ push = "self", speed = 30 }, { repeat = 3, damage = 1, to = "opponent.hero" }]
"#;

/// The compiler is built on another copy of this crate, so only bytes can pass between the two.
fn load(text: &str) -> Ruleset {
    let mut sources = carom_compiler::Sources::default();
    sources.insert("ruleset.toml", text);
    let compiled = carom_compiler::compile(&sources).unwrap_or_else(|errors| panic!("{errors}"));
    Ruleset::load(compiled.bytes().to_vec()).unwrap()
}

fn start(rules: &Ruleset, engine: Engine) -> State {
    let decks = vec![wire::Deck::default(); 2];
    let setup =
        Setup { engine_version: engine.version(), seed: [5; 32], decks, ..Setup::default() };
    State::start(rules, &setup).unwrap()
}

/// Three flicks of the first seat, and the turn's end.
fn turn(rules: &Ruleset, state: &State) -> Vec<Input> {
    let seat = Seat::PAIR[0];
    let flicks = state.options(rules, seat, &[]).plays.into_iter().filter(|it| it.ability != 0);
    let plays = (1..=3).zip(flicks).map(|(sequence_id, option)| {
        let aim = Some(wire::Point { x: 300, y: 900 });
        let play = wire::Play { entity: option.entity, ability: 1, aim, ..Default::default() };
        Input::Play { seat, sequence_id, play }
    });
    plays.chain([Input::EndTurn]).collect()
}

fn step_with_work_left(rules: &Ruleset, state: &mut State, inputs: &[Input], left: u64) -> Step {
    let meter = Meter::unlimited();
    let resolver = Resolver::new(rules, state, &meter);
    meter.charge(MAX_STEP_WORK - left);
    run_inputs(resolver, inputs)
}

fn limits_told(step: &Step) -> Vec<LimitKind> {
    let events = step.events_for(Viewer::Spectator).0.into_iter();
    let limits = events.filter(|event| event.kind() == EventKind::LimitReached);
    limits.map(|event| LimitKind::try_from(event.name as i32).unwrap()).collect()
}

fn fizzles(step: &Step) -> Vec<(u32, bool)> {
    step.commands.iter().map(|fate| (fate.sequence_id, fate.fizzled)).collect()
}

#[test]
fn wherever_a_step_is_cut_the_turn_ends_and_every_play_is_resolved() {
    let rules = &load(GAME);
    let first = start(rules, Engine::LATEST);
    let inputs = &turn(rules, &first);
    let mut whole = first.clone();
    let needed = crate::step(rules, &mut whole, inputs).work();

    let mut plays_run = std::collections::BTreeSet::new();
    for left in (0..needed + 100).step_by(97) {
        let (mut state, mut again) = (first.clone(), first.clone());
        let step = step_with_work_left(rules, &mut state, inputs, left);
        let replayed = step_with_work_left(rules, &mut again, inputs, left);
        assert_eq!((state.hash(), step.all_events()), (again.hash(), replayed.all_events()));

        let ran = step.commands.iter().filter(|fate| !fate.fizzled).count() as u32;
        assert_eq!(fizzles(&step), [1, 2, 3].map(|id| (id, id > ran)), "{left}");
        plays_run.insert(ran);
        match limits_told(&step)[..] {
            [] => assert_eq!(state.hash(), whole.hash(), "{left}"),
            [LimitKind::Step] => assert!(left < needed),
            ref other => panic!("{left}: {other:?}"),
        }
        assert!(step.work() < MAX_STEP_WORK + needed / 4, "{left}: {}", step.work());

        let view = state.view_all(rules);
        assert_eq!((view.turn, state.outcome, state.motion.is_some()), (2, None, false), "{left}");
        assert!(view.seats.iter().all(|seat| seat.hand_count >= 2), "{left}: a draw was lost");
        assert!(view.entities.iter().all(|it| it.position.is_none() || it.stats[0] > 0), "{left}");
        let inputs = turn(rules, &state);
        assert_eq!(limits_told(&crate::step(rules, &mut state, &inputs)), [], "{left}");
    }
    // A step that begins within its budget runs its first play.
    assert!(plays_run.into_iter().eq(1..=3));
}

#[test]
fn plays_that_waited_behind_a_choice_fizzle_too() {
    let asking = r#"do = [{ choose = "cards[spell]" }, { push"#;
    let rules = &load(&GAME.replace("do = [{ push", asking));
    let mut state = start(rules, Engine::LATEST);
    let inputs = turn(rules, &state);
    assert_eq!(fizzles(&crate::step(rules, &mut state, &inputs)), [(1, false)]);

    let answer = [Input::DefaultAnswer { seat: Seat::PAIR[0] }];
    let step = step_with_work_left(rules, &mut state, &answer, 500);
    assert_eq!(fizzles(&step), [(2, true), (3, true)]);
    assert_eq!((limits_told(&step), state.turn), (vec![LimitKind::Step], 2));
}

#[test]
fn a_turns_end_that_outruns_its_reserve_is_cut_as_well() {
    let endless = r#"
        [rules]
        on.turn_end = { repeat = 300, shoot = 60, from = "friends[unit].first", toward = "foes[unit].first", angle = "roll(360)", bounces = 100000, pierce = true, radius = 2 }"#;
    let game =
        GAME.replace("max_ticks = 40", "max_ticks = 1500").replace("speed = 30", "speed = 0");
    let game =
        game.replace("repeat = 3,", "repeat = 900,").replace("health = 100", "health = 9000");
    let rules = &load(&(game + endless));
    let mut state = start(rules, Engine::LATEST);
    let (inputs, left) = (turn(rules, &state), TURN_RESERVE_WORK / 4);
    let step = step_with_work_left(rules, &mut state, &inputs, left);

    // The plays have made more events than a result tells, and the cut is told all the same.
    assert_eq!(limits_told(&step), [LimitKind::Step, LimitKind::Result]);
    let done = step.work() - (MAX_STEP_WORK - left);
    assert!((TURN_RESERVE_WORK..TURN_RESERVE_WORK + left).contains(&done), "{done}");
    assert_eq!(state.turn, 2);
}

#[test]
fn a_match_that_reaches_its_budget_ends_by_score_in_that_step() {
    let rules = &load(GAME);
    let mut state = start(rules, Engine::LATEST);
    state.work = MAX_MATCH_WORK - 3_000;
    let inputs = turn(rules, &state);
    let step = crate::step(rules, &mut state, &inputs);

    assert_eq!(limits_told(&step), [LimitKind::Match]);
    assert_eq!(fizzles(&step), [(1, false), (2, true), (3, true)]);
    let won =
        wire::Outcome { winner: Some(0), reason: wire::EndReason::Rules.into(), placings: None };
    assert_eq!((state.outcome, state.turn), (Some(won), 1));
}

#[test]
fn engine_version_1_has_neither_budget() {
    let rules = &load(GAME);
    let mut whole = start(rules, Engine::FIRST);
    let (inputs, mut state) = (turn(rules, &whole), whole.clone());
    crate::step(rules, &mut whole, &inputs);
    state.work = MAX_MATCH_WORK;
    let step = step_with_work_left(rules, &mut state, &inputs, 0);

    assert_eq!((limits_told(&step), state.hash()), (vec![], whole.hash()));
}
