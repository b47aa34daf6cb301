//! Heavy games against their budgets: what must fit, what is closed, and what a result tells.

use carom_bots::{Bot, SeatKnowledge, Table, sample_heaviest};
use carom_compiler::{Sources, compile, shipped};
use carom_protocol::{self as wire, EventKind, LimitKind, RejectionCode as Code};
use carom_rules::{
    DeckError, Engine, LoadError, Meter, Ruleset, Seat, Setup, SetupError, State, Step, Viewer,
    compiled::Compiled, limits::*, preview_metered, turn_flow::TurnFlow,
};
use prost::Message;

const NORTH: Seat = Seat::PAIR[0];
const SOUTH: Seat = Seat::PAIR[1];

/// A hundred units a seat, with no arena and no abilities.
const CROWD: &str = r#"
name = "crowd"
stats = ["health", "attack"]
life = "health"
turns = { who = "both", resolve = "at_end" }
hand = { start = 0, draw = 0 }
board.limit = 100
deck = { size = 200, copies = 200 }
kinds = { hero.zone = "hero", unit.zone = "board", spell = {} }
cards.blank.kind = "spell"
cards.pawn = { kind = "unit", collectible = false, health = 100000, attack = 1 }
[cards.chief]
kind = "hero"
health = 10
on.match_start = { of = true, if = "event.target == me", repeat = 100, summon = "pawn" }
"#;

/// With these, the crowd is 200 balls that never come to rest.
const BALLS: &str = r#"
arena = { size = [30, 30], max_ticks = 1500 }
kinds.hero.body = { radius = 0.5, fixed = true }
kinds.unit.body = { radius = 0.4, bounce = 1, friction = 0 }
"#;

/// A set that takes about 60,000 reads in the crowd.
const STRONGEST_FOES: &str = "foes[attack >= everyone.highest(attack).attack]";

fn compiled(files: [&str; 2]) -> Ruleset {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", files[0]);
    sources.insert("more.toml", files[1]);
    compile(&sources).unwrap_or_else(|errors| panic!("{errors}"))
}

fn billiards() -> Ruleset {
    let flick =
        "cards.pawn.abilities.flick = { aim = 'direction', do = { push = 'self', speed = 60 } }";
    compiled([&CROWD.replace("size = 200", "size = 1"), &format!("{BALLS}{flick}")])
}

/// The crowd, whose units each have `plain` abilities with no target, and then more.
fn crowd(plain: usize, more: &str) -> Ruleset {
    let ability = |at| format!("cards.pawn.abilities.a{at:02}.do = {{ draw = {at} }}\n");
    compiled([CROWD, &((0..plain).map(ability).collect::<String>() + more)])
}

fn setup(engine: Engine) -> Setup {
    let decks = vec![wire::Deck::default(); 2];
    Setup { engine_version: engine.version(), seed: [9; 32], decks, ..Setup::default() }
}

fn play_of(option: &wire::PlayOption) -> wire::Play {
    wire::Play {
        entity: option.entity,
        ability: option.ability,
        target: option.targets.first().copied().unwrap_or(0),
        aim: Some(wire::Point { x: 600, y: 800 }),
        ..wire::Play::default()
    }
}

fn next_play(table: &Table) -> wire::Play {
    play_of(table.options(NORTH).plays.iter().find(|option| option.why_not == 0).unwrap())
}

fn plan(table: &mut Table, plays: usize) {
    for _ in 0..plays {
        table.command(NORTH, &next_play(table).into()).unwrap();
    }
}

fn end_turn(table: &mut Table) -> Step {
    table.command(NORTH, &wire::EndTurn {}.into()).unwrap();
    table.command(SOUTH, &wire::EndTurn {}.into()).unwrap().unwrap()
}

fn limits_in(events: &[wire::GameEvent]) -> Vec<LimitKind> {
    let limits = events.iter().filter(|event| event.kind() == EventKind::LimitReached);
    limits.map(|event| LimitKind::try_from(event.name as i32).unwrap()).collect()
}

#[test]
fn a_turn_of_64_flicks_among_200_balls_fits_a_step_with_little_to_spare() {
    let rules = &billiards();
    let [first, latest] = [Engine::FIRST, Engine::LATEST].map(|engine| {
        let mut table = Table::new(rules, &setup(engine)).unwrap();
        plan(&mut table, 1);
        let step = end_turn(&mut table);
        assert_eq!(step.ticks(), MAX_TICKS);
        (step.work(), table.state().view_all(rules))
    });
    assert_eq!(first.1, latest.1);
    assert!((MAX_STEP_WORK * 2 / 3..MAX_STEP_WORK * 9 / 10).contains(&(64 * latest.0)));
}

/// These figures are part of engine version 2. They cover prices that the golden matches never pay.
#[test]
fn the_work_of_a_step_is_counted_as_it_always_was() {
    let arena = BALLS.replace("1500", "20");
    let effects = [
        "{ repeat = 40, set = { attack = 'attack + 1' }, to = 'self' }, { copy = 'self', into = 'hand' }, { silence = 'self' }",
        "{ repeat = 3, grant = { on.damage = { per_turn = 1, draw = 1 } }, to = 'self' }, { damage = 1, to = 'friends' }",
        "{ grant = { aura = { change = { attack = 1 }, to = 'foes' } }, to = 'self' }, { fire = 'death', to = 'foes' }",
        "{ choose = 'me.deck', picks = 0 }, { shuffle = 'me' }, { transform = 'pawn', to = 'foes.nearest(self, 3)' }",
        "{ repeat = 9, shoot = 40, from = 'self', toward = 'opponent.hero', pierce = true, radius = 2 }",
        "{ blast = 3, at = 'self', speed = 9 }, { move = 'self', at = 'opponent.hero' }",
    ];
    let counted = effects.map(|effect| {
        let more = format!("{arena}\ncards.pawn.abilities.act.do = [{effect}]");
        let rules = &compiled([&CROWD.replace("repeat = 100", "repeat = 20"), &more]);
        let mut table = Table::new(rules, &setup(Engine::LATEST)).unwrap();
        plan(&mut table, 2);
        (end_turn(&mut table).work(), table.state().work())
    });
    assert_eq!(
        counted,
        [
            (20_671, 179_276),
            (19_561, 178_146),
            (6_116, 167_541),
            (8_562, 167_147),
            (85_505, 244_180),
            (45_351, 203_936)
        ]
    );
}

#[test]
fn a_large_result_stops_at_one_tick_for_every_viewer_and_says_so() {
    let rules = &billiards();
    for engine in Engine::all() {
        let mut table = Table::new(rules, &setup(engine)).unwrap();
        plan(&mut table, 2);
        let step = end_turn(&mut table);
        let last_tick = step.playback_ms() / 20;
        assert!((500..step.ticks()).contains(&last_tick), "{last_tick}");

        let viewers = [Viewer::Seat(NORTH), Viewer::Seat(SOUTH), Viewer::Spectator];
        for (events, paths) in viewers.map(|viewer| step.events_for(viewer)) {
            assert_eq!(limits_in(&events[events.len() - 1..]), [LimitKind::Result]);
            assert!(events.is_sorted_by_key(|event| event.tick) && events.len() <= MAX_SENT_EVENTS);
            assert_eq!(events.last().unwrap().tick, last_tick);
            let keyframes = paths.iter().flat_map(wire::BodyPath::unpack);
            assert_eq!(keyframes.map(|it| it.tick as u32).max(), Some(last_tick));
            let size = wire::StepResult { paths, ..Default::default() }.encoded_len();
            assert!((MAX_SENT_PATH_BYTES * 9 / 10..=MAX_SENT_PATH_BYTES).contains(&size), "{size}");
        }
        let whole = step.all_events().1;
        let keyframes = whole.iter().flat_map(wire::BodyPath::unpack);
        assert_eq!(keyframes.map(|it| it.tick as u32).max(), Some(step.ticks()));
    }
}

#[test]
fn the_largest_events_and_paths_together_are_under_256_kib() {
    let far = Some(wire::Point { x: -1_000_000, y: -1_000_000 });
    #[rustfmt::skip]
    let event = wire::GameEvent {
        kind: 41, tick: 1 << 20, parent: 2_000, cue: 10_000, seat: 1, source: u32::MAX,
        target: u32::MAX, amount: i32::MIN, card: Some(9_999), name: 10_000, zone: 8, position: far,
        declared_zone: 0, cell: 0, mode: 0,
    };
    // Only a play has a mode, and only a play or a move has a cell. A move's amount is a lane.
    let play = wire::GameEvent { mode: 1 << 20, cell: 256, amount: 0, position: None, ..event };
    let moved = wire::GameEvent { declared_zone: 32, cell: 256, amount: 16, name: 0, ..event };
    for event in [event, play, moved] {
        let events = vec![event; MAX_SENT_EVENTS];
        let result = wire::StepResult { events, ..Default::default() };
        assert!(result.encoded_len() + MAX_SENT_PATH_BYTES <= 256 << 10, "{event:?}");
    }
}

#[test]
fn events_that_a_viewer_cannot_see_do_not_cut_its_result() {
    let rules = &crowd(
        0,
        "cards.pawn.abilities.study.do = [{ draw = 1 }, { repeat = 700, change = { attack = 1 }, to = 'me.hand.first' }]",
    );
    let mut table = Table::new(rules, &setup(Engine::LATEST)).unwrap();
    plan(&mut table, 3);
    let step = end_turn(&mut table);

    assert_eq!(limits_in(&step.events_for(Viewer::Seat(NORTH)).0), [LimitKind::Result]);
    assert_eq!(limits_in(&step.events_for(Viewer::Seat(SOUTH)).0), []);
}

#[test]
fn an_option_is_closed_past_its_share_and_admission_agrees() {
    let costly =
        format!("cards.chief.abilities.z = {{ target = '{STRONGEST_FOES}', do = {{ draw = 1 }} }}");
    // With 8 plain abilities the list has 801 options, and with 10 it has 1,001.
    for (plain, engine, code) in [
        (8, Engine::LATEST, Code::Unspecified),
        (10, Engine::LATEST, Code::OverBudget),
        (10, Engine::FIRST, Code::Unspecified),
    ] {
        let rules = &crowd(plain, &costly);
        let mut table = Table::new(rules, &setup(engine)).unwrap();
        let options = table.options(NORTH).plays;
        assert_eq!((options.len(), options[0].why_not()), (100 * plain + 1, code));
        assert_eq!(options[0].targets.len(), if code == Code::OverBudget { 0 } else { 100 });
        assert!(options[1..].iter().all(|option| option.why_not == 0));

        let verdict = table.command(NORTH, &play_of(&options[0]).into());
        assert_eq!(verdict.err().map_or(Code::Unspecified, |it| it.code), code);
        table.command(NORTH, &play_of(&options[1]).into()).unwrap();
    }
}

#[test]
fn an_options_reads_show_nothing_of_what_a_hidden_card_has_done() {
    // In a hand, this gives every unit modifiers that change nothing, and leaves a vacant slot.
    let meddling =
        "cards.blank.aura = { while_in = 'hand', change = { attack = 0 }, to = 'everyone' }
        cards.blank.on.turn_start = { while_in = 'hand', summon = 'pawn' }";
    let [plain, meddled] = ["", meddling].map(|more| {
        // The seats, heroes, units and decks are one entity short of a multiple of eight.
        let game = CROWD.replace("start = 0", "start = 9").replace("size = 200", "size = 198");
        let game = game.replace("limit = 100", "limit = 20").replace("repeat = 100", "repeat = 20");
        let more = format!(
            "{more}\ncards.chief.abilities.z = {{ target = '{STRONGEST_FOES}', do = {{ draw = 1 }} }}
            rules.on.match_start = {{ if = 'me.seat == 0', repeat = 7, create = 'blank', into = 'deck' }}"
        );
        let rules = &compiled([&game, &more]);
        let (flow, meter) = (TurnFlow::start(rules, &setup(Engine::LATEST)), Meter::unlimited());
        (flow.unwrap().measured_options(rules, NORTH, &meter).1, meter.spent())
    });
    assert_eq!(plain.0, meddled.0);
    assert!(plain.1 < meddled.1);
}

#[test]
fn a_preview_has_room_for_four_long_flicks_and_says_when_it_has_none() {
    let rules = &billiards();
    let mut table = Table::new(rules, &setup(Engine::FIRST)).unwrap();
    for (more_plays, code) in [(3, Code::Unspecified), (20, Code::OverBudget)] {
        plan(&mut table, more_plays);
        let (view, options) =
            (table.state().view(rules, Viewer::Seat(NORTH)), table.options(NORTH));
        let (play, meter) = (next_play(&table), Meter::unlimited());
        let preview = preview_metered(rules, Engine::FIRST, NORTH, &view, &options, &play, &meter);

        assert_eq!((preview.why_not(), preview.paths.is_empty()), (code, code == Code::OverBudget));
        assert!(meter.spent() < MAX_PREVIEW_WORK + 100_000, "{}", meter.spent());
    }
}

#[test]
fn a_lookahead_that_runs_out_of_work_plays_the_best_that_it_has_tried() {
    // The first option gains a little, the second takes more than the whole budget,
    // and the last would win.
    let abilities = "end.lose = 'me.hero.health <= 0'
        cards.chief.abilities.a.do = { damage = 1, to = 'opponent.hero' }
        cards.chief.abilities.c.do = { damage = 10, to = 'opponent.hero' }";
    let heavy = "cards.chief.abilities.b = { aim = 'direction', do = { repeat = 300, shoot = 60, angle = 'roll(360)', bounces = 100000, pierce = true, radius = 6 } }";
    for (heavy, expected) in [("", "c"), (heavy, "a")] {
        let rules = &compiled([CROWD, &format!("{BALLS}{abilities}\n{heavy}")]);
        let table = Table::new(rules, &setup(Engine::LATEST)).unwrap();
        let (view, options) =
            (table.state().view(rules, Viewer::Seat(NORTH)), table.options(NORTH));
        let known = SeatKnowledge { seat: 0, view: &view, options: &options };
        let action = Bot::named("lookahead", 1, None).unwrap().act(rules, &known).unwrap();

        let Some(wire::command_action::Kind::Play(play)) = action.kind else {
            panic!("{action:?}")
        };
        assert_eq!(rules.catalogue().abilities[play.ability as usize - 1].name, expected);
    }
}

#[test]
fn an_allowance_either_gives_the_bots_own_move_or_none() {
    let (_, sources) = shipped().find(|(name, _)| *name == "duel").unwrap();
    let rules = &compile(&sources).unwrap();
    let (table, seat) = (Table::new(rules, &setup(Engine::LATEST)).unwrap(), Seat::PAIR[1]);
    let (view, options) = (table.state().view(rules, Viewer::Seat(seat)), table.options(seat));
    let known = SeatKnowledge { seat: seat.number(), view: &view, options: &options };
    let mut bot = Bot::named("lookahead", 5, None).unwrap();

    let tries = [100, 2_000_000, u64::MAX].map(|most| bot.try_acting(rules, &known, most));
    let own = bot.act(rules, &known);
    assert_eq!(tries.map(|it| it.map(|(_, action)| action)), [None, Some(own.clone()), Some(own)]);
}

#[test]
fn the_shipped_games_are_far_from_every_budget() {
    for (name, sources) in shipped() {
        let heaviest = sample_heaviest(&compile(&sources).unwrap(), Engine::LATEST).unwrap();
        for usage in [heaviest.step, heaviest.option, heaviest.whole_match] {
            assert!((1..usage.budget / 100).contains(&usage.used), "{name}: {usage:?}");
        }
    }
}

#[test]
fn loading_gives_up_on_a_costly_deck_condition_and_a_match_still_checks_it() {
    let doubling = |at: usize| format!("define.d{} = 'd{at} + d{at}'\n", at + 1);
    let defines = (0..17).map(doubling).collect::<String>() + "define.d0 = 'turn'\n";
    let lines_to_spend_the_budget = MAX_LOAD_WORK as usize >> 18;
    for (lines, loads) in [(1, false), (lines_to_spend_the_budget + 1, true)] {
        let game = CROWD.replace("size = 200", "size = [1, 200], allow = 'd17 > 0 and spell'");
        let more = format!("{defines}cards.wolf.kind = 'unit'\ndecks.only.cards.blank = 1");
        let mut stored = Compiled::decode(compiled([&game, &more]).bytes()).unwrap();
        let cards = &mut stored.catalogue.starter_decks[0].cards;
        cards.resize(lines, cards[0].clone());
        cards.push(wire::DeckCard { card: "wolf".into(), ..cards[0].clone() });

        let cause = DeckError::NotAllowed("wolf".into());
        match Ruleset::load(stored.encode_to_vec()) {
            Ok(rules) if loads => {
                let refused = State::start(&rules, &setup(Engine::LATEST)).unwrap_err();
                assert_eq!(refused, SetupError::Deck { seat: 0, cause });
            }
            Err(LoadError::StarterDeck { cause: found, .. }) if !loads => assert_eq!(found, cause),
            other => panic!("{lines}: {other:?}"),
        }
    }
}
