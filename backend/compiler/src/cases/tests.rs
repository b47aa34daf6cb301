use crate::{Sources, compile, compile_cases};

const GAME: &str = r#"
name = "tiny"
stats = ["health", "speed"]
life = "health"
turns = { who = "both", resolve = "at_end", rank = "-speed" }
resources.mana.refill = 3
end.lose = "me.hero.health <= 0"
kinds = { hero.zone = "hero", unit.zone = "board", spell = {} }

[cards]
chief = { kind = "hero", health = 5, abilities.rest = { do = { heal = 1, to = "self" } } }
wolf = { kind = "unit", cost = 1, health = 2 }
zap = { kind = "spell", cost = 2, target = "foes", on.play = { damage = 2 } }
zap_fast = { kind = "spell", speed = 1, target = "foes", on.play = { destroy = "target" } }
wish = { kind = "spell", on.play = [{ choose = "wolf + zap" }, { create = "chosen" }] }
"#;

fn with_cases(cases: &str) -> Sources {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", GAME);
    sources.insert("tests/cards.toml", cases);
    sources
}

/// Each failure of each case, as `line: message`.
fn failures(cases: &str) -> Vec<String> {
    let cases = compile_cases(&with_cases(cases)).unwrap_or_else(|errors| panic!("{errors}"));
    let failures = cases.run().flat_map(|result| result.failures);
    failures.map(|failure| format!("{}: {}", failure.line, failure.message)).collect()
}

/// The failures of one case in which seat 0 has every spell and faces a wolf. `rest` is line 2.
fn failures_of(rest: &str) -> Vec<String> {
    failures(&format!(
        "[cases.it]\n{rest}\n[defaults]\nseat_0.hand = ['zap', 'zap', 'zap_fast', 'wish']\n\
         seat_1.board = ['wolf']"
    ))
}

#[test]
fn every_kind_of_step_passes_when_the_rules_agree() {
    let cases = r#"
        [defaults]
        seat_0 = { hand = ["zap", "zap", "zap_fast", "wish"], hero = { health = 3 } }
        seat_1.board = ["wolf"]

        [cases.a_plan_is_paid_for_and_ranked]
        do = [
          { play = "zap", target = "foes[wolf]", fizzles = true },
          { play = "zap", target = "foes", rejected = "cannot_pay" },
          { play = "zap_fast", target = "me.hero", rejected = "bad_target" },
          { play = "zap_fast", target = "foes[wolf]" },
          { expect = ["not foes[wolf]", "turn == 1"] },
          "end_turn",
        ]
        expect = "turn == 2"

        [cases.choices_are_answered_by_card_by_position_and_by_default]
        seat_0.hand = ["wish", "wish", "wish"]
        do = [{ play = "wish" }, { pick = "zap" }, { play = "wish" }, { pick = 2 }, { play = "wish" }, "timeout"]
        expect = ["hand[zap].count == 2", "hand[wolf].count == 1", "me.hero.health == 3"]

        [cases.an_ability_is_used_once_a_turn]
        do = [{ play = "chief", ability = "rest" }, { play = "me.hero", ability = "rest", rejected = "used_up" }]
        expect = "me.hero.health == 4"

        [cases.the_other_seat_wins]
        seat_0.hero = { health = 2 }
        seat_1.hand = ["zap"]
        do = { seat = 1, play = "zap", target = "opponent.hero" }
        winner = 1
    "#;
    assert_eq!(failures(cases), [""; 0]);
    assert_eq!(compile_cases(&with_cases(cases)).unwrap().run().len(), 4);
}

#[test]
fn each_broken_expectation_is_shown_with_its_line_and_the_actual_values() {
    let found = failures_of(
        "do = { play = 'zap', target = 'opponent.hero' }\nexpect = [\n\
         'opponent.hero.health == 1',\n'me.mana == 1',\n\
         'not foes[wolf] or (hand - hand[zap]).count > me.mana + 1',\n]",
    );
    assert_eq!(
        found,
        [
            "4: expected `opponent.hero.health == 1`, but `opponent.hero.health` is 3",
            "6: expected `not foes[wolf] or (hand - hand[zap]).count > me.mana + 1`, but `foes[wolf]` \
             is [wolf], and `(hand - hand[zap]).count` is 2, and `me.mana + 1` is 2",
        ]
    );
}

#[test]
fn a_step_that_goes_otherwise_than_written_fails_the_case() {
    let zap = "play = 'zap', target = 'foes[wolf]'";
    let steps = [
        ("{ play = 'wolf' }".into(), "seat 0 has no such card in hand"),
        ("{ play = 'zap' }".into(), "to be accepted, but it was rejected as `bad_target`"),
        ("{ play = 'zap', target = 'foes[zap]' }".into(), "is an empty set"),
        (format!("{{ {zap}, rejected = 'no_room' }}"), "as `no_room`, but it was accepted"),
        (format!("{{ {zap}, fizzles = true }}"), "expected this to fizzle, but it ran"),
        (format!("{{ {zap} }}, {{ play = 'zap_fast', target = 'foes[wolf]' }}"), "this fizzled"),
        (format!("{{ play = 'wish' }}, {{ {zap}, fizzles = true }}"), "ends with a choice open"),
        ("{ pick = 1 }".into(), "expected a choice to be open"),
        ("{ play = 'wish' }, { pick = 3 }".into(), "of 1 to 1 among [wolf, zap]"),
        ("{ play = 'wish' }, { pick = 'wish' }".into(), "of 1 to 1 among [wolf, zap]"),
        ("{ play = 'wish' }, 'end_turn'".into(), "a choice is open"),
    ];
    for (steps, message) in steps {
        let found = failures_of(&format!("do = [{steps}]\nexpect = 'turn == 1'"));
        assert!(
            matches!(&*found, [only] if only.starts_with("2: ") && only.contains(message)),
            "{steps}: {found:?}"
        );
    }
    assert_eq!(failures_of("winner = 'draw'"), ["2: expected a draw, but the match goes on"]);
}

#[test]
fn a_failed_case_shows_where_its_cards_stood() {
    let sources = with_cases("[cases.it]\nseat_1.board = ['wolf']\nexpect = 'not foes[wolf]'");
    let result = compile_cases(&sources).unwrap().run().next().unwrap();
    assert_eq!(result.failures[0].file, "tests/cards.toml");
    assert_eq!(result.position.last().unwrap(), "  board: chief (health 5), wolf (health 2)");
}

#[test]
fn mistakes_in_cases_are_all_reported_and_never_change_the_ruleset() {
    let mut sources = with_cases(
        "[cases.a]\ndo = ['end_trun', { play = 'zpa' }]\nexpect = 'me.mama == 1'\n[cases.b]\nexepct = 'true'",
    );
    sources.insert("tests/more.toml", "[cases.a]\nexpect = []");
    let errors = compile_cases(&sources).err().unwrap().0;
    let found: Vec<_> = errors.iter().map(|error| (error.line, error.near.as_deref())).collect();
    let near = [
        (2, Some("end_turn")),
        (2, Some("zap")),
        (3, Some("mana")),
        (4, None),
        (5, Some("expect")),
    ];
    assert_eq!(found, [&near[..], &[(1, None), (1, None)]].concat());
    assert_eq!(compile(&sources).unwrap().hash(), compile(&with_cases("")).unwrap().hash());
}

#[test]
fn a_case_counts_for_the_card_with_the_longest_name_that_it_starts_with() {
    let names = ["zap_fast_goes_first", "wolf", "wishful"];
    let cases = names.map(|name| format!("cases.{name}.expect = 'turn == 1'\n")).concat();
    let cases = compile_cases(&with_cases(&cases)).unwrap();
    assert_eq!(cases.cards_without_a_case(), ["chief", "wish", "zap"]);
}

/// Whether a case with these actions passes in a game of alternating turns, where each seat has a
/// wish in hand and an owl, which opens a choice at its turn's end.
fn passes_with_owls(actions: &str) -> bool {
    let owl = "owl = { kind = 'unit', health = 1, on.turn_end = { choose = 'wolf + zap' } }";
    let side = "{ hand = ['wish', 'zap'], board = ['owl'], hero = { health = 2 } }";
    let mut sources = with_cases(&format!(
        "[cases.it]\nseat_0 = {side}\nseat_1 = {side}\ndo = [{actions}]\nexpect = 'turn > 0'"
    ));
    sources.insert("ruleset.toml", GAME.replace("\"both\"", "\"alternate\"") + owl);
    compile_cases(&sources).unwrap().run().all(|result| result.failures.is_empty())
}

#[test]
fn choice_open_fits_any_play_while_a_choice_is_open_and_so_does_a_live_matchs_reason() {
    let (wishing, closing) = ("{ play = 'wish' }, { expect = 'turn == 1' }", "'end_turn'");
    for (before, seat, reason, passes) in [
        (wishing, 0, "choice_open", true),
        (wishing, 0, "not_your_turn", false),
        (wishing, 1, "choice_open", true),
        (wishing, 1, "not_your_turn", true),
        (wishing, 1, "cannot_pay", false),
        (closing, 0, "choice_open", true),
        ("'end_turn', 'timeout'", 0, "choice_open", false),
        ("'end_turn', 'timeout'", 0, "not_your_turn", true),
    ] {
        let actions = format!("{before}, {{ play = 'zap', seat = {seat}, rejected = '{reason}' }}");
        assert_eq!(passes_with_owls(&actions), passes, "{actions}");
    }
}

#[test]
fn a_play_after_the_end_of_the_match_is_rejected_as_wrong_turn() {
    let won = "{ play = 'zap', target = 'opponent.hero' }, { expect = 'turn == 1' }";
    assert!(passes_with_owls(&format!("{won}, {{ play = 'wish', rejected = 'wrong_turn' }}")));
    assert!(!passes_with_owls(&format!("{won}, 'end_turn'")));
}

#[test]
fn both_seats_plays_of_equal_rank_run_in_the_order_written_in_any_turn() {
    for (turn, first) in [(1, 0), (1, 1), (2, 0), (2, 1)] {
        let side = "{ hand = ['zap'], hero = { health = 2 } }";
        let zap = "play = 'zap', target = 'opponent.hero'";
        let case = format!(
            "[cases.it]\nturn = {turn}\nseat_0 = {side}\nseat_1 = {side}\nwinner = {first}\n\
             do = [{{ {zap}, seat = {first} }}, {{ {zap}, seat = {}, fizzles = true }}]",
            1 - first
        );
        assert_eq!(failures(&case), [""; 0], "{case}");
    }
}
