//! Games that go right up to the limits, and what happens one past them.

use carom_compiler::{Sources, compile};
use carom_protocol::{self as wire, EventKind, LimitKind, RejectionCode};
use carom_rules::Ruleset;

use super::{
    cases::failures,
    folder,
    table::{NORTH, SOUTH, Table, with_scenario},
};

fn sources(text: &str) -> Sources {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", format!("name = 'limits'\n{text}"));
    sources
}

/// Each seat's hero has `ask`, which opens a choice, and then `tap`.
fn tapping(turns: &str) -> Ruleset {
    folder::compiled(&sources(&format!(
        "turns = {{ max_plays = 200, who = 'both', {turns} }}
        counters = ['taps']
        deck.size = 0
        kinds.leader.zone = 'hero'
        [cards.chief]
        kind = 'leader'
        abilities.ask.do = [{{ choose = 'numbers(1000, 1002)' }}, {{ gain.taps = 'chosen.number' }}]
        abilities.tap = {{ per_turn = 0, do = {{ gain.taps = 1 }} }}"
    )))
}

fn ask_and_tap(table: &Table) -> [[wire::Play; 2]; 2] {
    [NORTH, SOUTH].map(|seat| {
        let options = table.open_options(seat);
        [0, 1].map(|at| carom_rules::first_play(table.rules.catalogue(), &options[at]))
    })
}

#[test]
fn each_seat_makes_200_plays_in_a_turn_and_no_more() {
    let rules = tapping("resolve = 'when_due'");
    let mut table = Table::start(&rules, 0);
    let plays = ask_and_tap(&table);
    for turn in 1..=2 {
        for seat in [NORTH, SOUTH] {
            let [_, tap] = plays[seat.index()];
            (0..200).for_each(|_| table.send(seat, tap).unwrap());
            assert_eq!(table.send(seat, tap), Err(RejectionCode::TooManyPlays));
            assert_eq!(table.counter(seat, "taps"), 200 * turn);
        }
        table.time_out();
    }
}

#[test]
fn two_secret_plans_of_200_plays_wait_behind_a_choice_and_all_run() {
    run_full_plans(&tapping("resolve = 'at_end'"));
    run_full_plans(&tapping("resolve = 'at_end', phases = ['plan']"));
}

fn run_full_plans(rules: &Ruleset) {
    let mut table = Table::start(rules, 0);
    for (seat, [ask, tap]) in [NORTH, SOUTH].into_iter().zip(ask_and_tap(&table)) {
        table.send(seat, ask).unwrap();
        (1..200).for_each(|_| table.send(seat, tap).unwrap());
        assert_eq!(table.send(seat, tap), Err(RejectionCode::TooManyPlays));
        table.pass(seat).unwrap();
    }

    let choice = table.options(NORTH).choice.unwrap().id;
    table.send(NORTH, wire::Answer { choice, picks: vec![2] }).unwrap();
    table.time_out();

    assert_eq!([NORTH, SOUTH].map(|seat| table.counter(seat, "taps")), [1_002 + 199, 1_000 + 199]);
    assert_eq!(table.flow.state().turn(), 2);
}

#[test]
fn the_stack_holds_100_plays() {
    let rules = with_scenario("stack", "seat_0.board = ['mage']\nseat_1.board = ['mage']");
    let mut table = Table::start(&rules, 0);
    let echo = rules.catalogue().abilities.iter().position(|it| it.name == "echo").unwrap();
    let is_echo = |option: &wire::PlayOption| option.ability as usize == echo + 1;
    for seat in [NORTH, SOUTH].repeat(50) {
        let option = table.open_options(seat).into_iter().find(is_echo).unwrap();
        table.send(seat, carom_rules::first_play(rules.catalogue(), &option)).unwrap();
    }
    assert!(table.open_options(NORTH).is_empty());

    (0..100).for_each(|_| table.time_out());

    assert_eq!([NORTH, SOUTH].map(|seat| table.counter(seat, "heard")), [50, 50]);
    assert!(!table.window().response);
}

#[test]
fn phases_that_never_stop_end_the_match_and_say_so() {
    let rules = with_scenario("phase_changes", "seat_0.has.fuel = 5000");
    let mut table = Table::start(&rules, 0);

    table.pass(NORTH).unwrap();

    assert!(table.flow.state().outcome().is_some());
    let limit = table.events(SOUTH).into_iter().find(|it| it.kind() == EventKind::LimitReached);
    assert_eq!(limit.unwrap().name, LimitKind::Phases as u32);
}

/// Half of the labels are tags, and half are keywords that each add their number to `heard`.
fn labelled(count: usize) -> String {
    let tags: Vec<_> = (0..count - 500).map(|number| format!("tag_{number:03}")).collect();
    let keyword = |n| format!("keywords.word_{n:03}.on.turn_end.gain.heard = {n}\n");
    format!(
        "tags = {tags:?}
        counters = ['heard']
        kinds = {{ unit.zone = 'board', spell = {{}} }}
        cards.pawn = {{ kind = 'unit', tags = ['tag_063', 'tag_499'], keywords = ['word_499'] }}
        cards.captain = {{ kind = 'unit', aura = {{ give = 'word_300', to = 'friends[tag_499]' }} }}
        cards.hush = {{ kind = 'spell', on.play.silence = 'friends' }}
        cards.teach = {{ kind = 'spell', on.play = [
            {{ give = 'word_064', to = 'friends[pawn]', turns = 1 }},
            {{ give = 'tag_064', to = 'friends[pawn]' }},
            {{ remove = 'word_499', to = 'friends' }},
        ] }}
        {}",
        (0..500).map(keyword).collect::<String>()
    )
}

#[test]
fn a_thousand_tags_and_keywords_are_told_apart() {
    let mut game = sources(&labelled(1_000));
    let cases = "defaults.seat_0 = { board = ['pawn'], hand = ['captain', 'hush', 'teach'] }
        [cases.printed]
        do = 'end_turn'
        expect = ['me.heard == 499', 'friends.tag_499', 'not friends.tag_435', 'not friends.word_435']
        [cases.given_by_an_aura]
        do = [{ play = 'captain' }, 'end_turn']
        expect = ['me.heard == 799', 'count(friends[word_300]) == 1']
        [cases.given_and_removed]
        do = [{ play = 'teach' }, 'end_turn']
        expect = ['me.heard == 64', 'friends.tag_064', 'not friends.tag_000', 'not friends.word_064']
        [cases.silenced]
        do = [{ play = 'hush' }, 'end_turn']
        expect = ['me.heard == 0', 'friends.tag_499']";
    game.insert("tests/cases.toml", cases);
    assert_eq!(failures(&game), [""; 0]);

    game.insert("scenario.toml", "scenarios.start.seat_0.board = ['pawn']");
    let rules = folder::compiled(&game);
    let tags = Table::start(&rules, 0).view(SOUTH).entities.remove(0).tags;
    let names: Vec<_> = tags.iter().map(|&tag| &rules.catalogue().tags[tag as usize]).collect();
    assert_eq!(names, ["word_499", "tag_063", "tag_499"]);
}

#[test]
fn the_last_of_256_cells_is_offered_chosen_and_filled() {
    let rules = folder::compiled(&sources(
        "grid.size = [16, 16]
        kinds = { unit.zone = 'board', spell = {} }
        cards.pawn.kind = 'unit'
        cards.scout = { kind = 'spell', on.play = [{ choose = 'cells' }, { summon = 'pawn', cell = 'chosen' }] }
        scenarios.start.seat_0.hand = ['pawn', 'scout']",
    ));
    let mut table = Table::start(&rules, 0);
    assert!(table.option(NORTH, "pawn").cells.into_iter().eq(1..=256));

    table.play(NORTH, "scout");
    let choice = table.options(NORTH).choice.unwrap();
    assert!(choice.candidates.iter().map(|candidate| candidate.cell).eq(1..=256));
    table.send(NORTH, wire::Answer { choice: choice.id, picks: vec![255] }).unwrap();

    assert_eq!(table.view(SOUTH).entities[0].cell, 256);
    assert!(table.option(NORTH, "pawn").cells.into_iter().eq(1..=255));
}

#[test]
fn one_past_a_limit_is_an_error_that_names_the_limit() {
    let game = "kinds.spell = {}\ncards.spark.kind = 'spell'";
    for (text, limit) in [
        (labelled(1_001), "1000"),
        (format!("{game}\nturns.max_plays = 201"), "200"),
        (format!("{game}\ngrid.size = [16, 17]"), "256"),
        (crowded([1, 0, 0, 0, 0, 0]), "64"),
        (crowded([0, 1, 0, 0, 0, 0]), "24"),
        (crowded([0, 0, 1, 0, 0, 0]), "256"),
        (crowded([0, 0, 0, 1, 0, 0]), "256"),
        (crowded([0, 0, 0, 0, 1, 0]), "256"),
        (crowded([0, 0, 0, 0, 0, 1]), "16"),
        (naming(33), "32"),
    ] {
        let errors = compile(&sources(&text)).expect_err("it does not compile");
        assert!(errors.0.iter().any(|it| it.message.replace(',', "").contains(limit)), "{errors}");
    }
}

/// As many phases, zones, events, answers, memories and modes as there may be, plus `extra`.
fn crowded(extra: [usize; 6]) -> String {
    let [phases, zones, events, answers, memories, modes] = extra;
    let names = |stem, count| -> Vec<_> { (1..=count).map(|n| format!("{stem}_{n:03}")).collect() };
    let tables = |stem, count, keys: &str| -> String {
        names(stem, count).iter().map(|name| format!("{name} = {{ {keys} }}\n")).collect()
    };
    let modes = tables("mode", 16 + modes, "do.gain.heard = 1");
    format!(
        "counters = ['heard']
        turns.phases = {:?}
        events = {:?}
        answers = {:?}
        kinds.spell = {{}}
        [zones]
        {}
        [memories]
        {}
        [cards.spark]
        kind = 'spell'
        zone = 'zone_024'
        on.play = [
            {{ choose = 'answer_001 + answer_256' }},
            {{ if = 'chosen == answer_256', remember.memory_256 = 30, to = 'me' }},
            {{ raise = 'event_256' }},
        ]
        on.event_256.gain.heard = 'me.memory_256'
        on.event_001.gain.heard = 1000
        on.phase_end = {{ while_in = 'zone_024', phase = 'phase_064', gain.heard = 500 }}
        [cards.spark.modes]
        {modes}",
        names("phase", 64 + phases),
        names("event", 256 + events),
        names("answer", 256 + answers),
        tables("zone", 24 + zones, "cards = ['spark']"),
        tables("memory", 256 + memories, ""),
    )
}

#[test]
fn the_last_phase_zone_event_answer_memory_and_mode_work() {
    let mut game = sources(&crowded([0; 6]));
    let case = "[cases.spark]
        seat_0.hand = ['spark']
        do = [{ play = 'spark', mode = 'mode_016' }, { pick = 'answer_256' }, 'end_turn']
        expect = ['me.heard == 531', 'me.memory_001 == 0', 'any(me.zone_024)']";
    game.insert("tests/cases.toml", case);

    assert_eq!(failures(&game), [""; 0]);
}

#[test]
fn a_zone_holds_a_thousand_cards() {
    let mut game = sources(
        "zones.heap = { owner = 'nobody', cards = { spark = 999 } }
        kinds.spell = {}
        cards.spark = { kind = 'spell', on.play = { repeat = 3, create = 'spark', into = 'heap' } }",
    );
    let case = "cases.spark = { seat_0.hand = 'spark', do.play = 'spark', expect = 'count(heap) == 1000' }";
    game.insert("tests/cases.toml", case);

    assert_eq!(failures(&game), [""; 0]);
}

#[test]
fn a_match_ends_by_score_in_place_of_its_16_385th_window() {
    let rules = folder::compiled(&sources(
        "turns.phases = ['wait']
        phases.wait = { who = 'seats', next = 'wait', if = 'laps < 400', on.end.gain.laps = 1 }
        resources.laps.refill = 0
        end.score = 'seat'
        deck.size = 0
        kinds.spell = {}
        cards.spark.kind = 'spell'",
    ));
    let mut table = Table::start(&rules, 0);

    while table.flow.state().outcome().is_none() {
        table.time_out();
    }

    assert_eq!(
        (table.steps.len(), table.flow.state().outcome().unwrap().winner),
        (16_384, Some(1))
    );
}

/// One card names the numbers from 1 to `count`, and adds up the first and the last.
fn naming(count: usize) -> String {
    let values: Vec<_> = (1..=count).map(|n| format!("value_{n} = {n}")).collect();
    format!(
        "counters = ['heard']
        kinds.spell = {{}}
        cards.spark.kind = 'spell'
        cards.spark.on.play = {{ let = {{ {} }}, gain.heard = 'value_1 + value_{count}' }}",
        values.join(", ")
    )
}

#[test]
fn an_effect_names_32_values() {
    let mut game = sources(&naming(32));
    let case =
        "cases.spark = { seat_0.hand = 'spark', do.play = 'spark', expect = 'me.heard == 33' }";
    game.insert("tests/cases.toml", case);

    assert_eq!(failures(&game), [""; 0]);
}

#[test]
fn waiting_effects_keep_at_most_65_536_members() {
    let mut game = sources(
        "counters = ['heard']
        kinds.spell = {}
        cards.spark.kind = 'spell'
        [cards.spark.on.play]
        let = { a = 'numbers(1, 255)', b = 'numbers(1, 255)' }
        repeat = 200
        after = 1
        gain.heard = 1",
    );
    let case = "[cases.spark]
        seat_0.hand = 'spark'
        do = [{ play = 'spark' }, 'end_turn']
        expect = 'me.heard == 65536 / 510'";
    game.insert("tests/cases.toml", case);

    assert_eq!(failures(&game), [""; 0]);
}

#[test]
fn the_board_holds_200_neutral_entities_whatever_a_seats_limit() {
    let mut game = sources(
        "board.limit = 3
        kinds.unit.zone = 'board'
        cards.pawn = { kind = 'unit', on.play = { repeat = 210, summon = 'pawn', for = 'nobody' } }",
    );
    let case = "cases.pawn = { seat_0.hand = 'pawn', do.play = 'pawn', expect = 'count(nobody.board) == 200' }";
    game.insert("tests/cases.toml", case);

    assert_eq!(failures(&game), [""; 0]);
}
