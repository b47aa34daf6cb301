use carom_rules::Engine;

use super::{TraceKind, TraceLine, run::run};
use crate::{
    Sources, compile_cases,
    limits::{MAX_FAILURE_TRACE_LINES, MAX_TRACE_LINES},
    shipped,
};

const GAME: &str = r#"name = "tiny"
stats = ["health", "attack"]
life = "health"
end.lose = "me.hero.health <= 0"
hand.draw = 0
kinds = { hero.zone = "hero", unit.zone = "board", spell = {} }
define.is_strong = "health > 0 and attack >= 3"
[cards]
chief = { kind = "hero", health = 9 }
wolf = { kind = "unit", health = 2, attack = 1 }
zap = { kind = "spell", target = "everyone", on.play = { damage = 2 } }
hush = { kind = "spell", target = "everyone", on.play = { silence = "target" } }
"#;

const ZAP_WOLF: &str = "{ play = 'zap', target = 'foes[wolf]' }";

/// `text` is the file `more.toml`. Seat 0 holds two zaps and a hush, and faces a wolf.
fn sources(text: &str, case: &str) -> Sources {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", GAME);
    sources.insert("more.toml", text);
    let defaults = "[defaults]\nseat_0.hand = ['zap', 'zap', 'hush']\nseat_1.board = ['wolf']";
    sources.insert("tests/a.toml", format!("[cases.imp_works]\n{case}\n{defaults}"));
    sources
}

fn trace(text: &str, case: &str) -> Vec<TraceLine> {
    let sources = sources(text, &format!("{case}\nexpect = 'true'"));
    let cases = compile_cases(&sources).unwrap_or_else(|errors| panic!("{errors}"));
    let result = cases.run_traced(Engine::LATEST).next().unwrap();
    assert_eq!(result.failures, []);
    result.trace
}

/// The trace as it is printed, without the set-up.
fn printed(text: &str, case: &str) -> String {
    let lines = trace(text, case).into_iter().skip(1).skip_while(|line| line.depth > 0);
    lines.map(|line| format!("\n{line}")).collect()
}

/// What is skipped when seat 0 has an imp with these keys on the board.
fn skipped(imp: &str, steps: &str) -> Vec<String> {
    let imp = format!("[cards.imp]\nkind = 'unit'\nhealth = 5\n{imp}");
    let lines = trace(&imp, &format!("seat_0.board = ['imp']\ndo = [{steps}]")).into_iter();
    lines.filter(|line| line.kind == TraceKind::Skipped).map(|line| line.text).collect()
}

#[track_caller]
fn assert_text(actual: &str, expected: &str) {
    assert!(actual == expected, "the trace is:{actual}");
}

#[test]
fn tracing_changes_no_state_and_no_count_of_work_in_any_shipped_case() {
    for (game, sources) in shipped() {
        let cases = compile_cases(&sources).unwrap();
        for case in &cases.cases {
            let [plain, traced] =
                [false, true].map(|it| run(&cases.game, Engine::LATEST, case, it));
            let end = |flow: Option<carom_rules::turn_flow::TurnFlow>| {
                let flow = flow.unwrap();
                (flow.state().hash(), flow.state().work(), flow.revision())
            };
            assert_eq!(end(plain.1), end(traced.1), "{game}: {}", case.name);
            assert_eq!(plain.0.failures, traced.0.failures, "{game}: {}", case.name);
            assert!(plain.0.trace.is_empty() && traced.0.trace.len() > 1, "{game}: {}", case.name);
            let has_no_place = |it: &&TraceLine| it.kind == TraceKind::Ran && it.place.is_none();
            assert_eq!(traced.0.trace.iter().find(has_no_place), None, "{game}: {}", case.name);
        }
    }
}

#[test]
fn each_event_stands_under_its_cause_and_is_numbered_in_order_of_time() {
    let imp = "[cards.imp]
        kind = 'unit'
        health = 1
        aura = { change = { attack = 2 }, to = 'foes[wolf]' }
        before.damage = { of = 'wolf', adjust = 'event.amount + 1' }
        on.play = { of = 'zap', damage = 1, to = 'self' }
        on.death = [{ damage = 4, to = 'opponent.hero' }, { heal = 1, to = 'me.hero' }]";
    assert_text(
        &printed(imp, &format!("seat_0.board = ['imp']\ndo = {ZAP_WOLF}")),
        r#"
{ play = 'zap', target = 'foes[wolf]' }  (tests/a.toml:3)
  1. seat 0 plays zap #4 on wolf #8  (ruleset.toml:11)
    + `on.play` of zap #4 fires  (ruleset.toml:11)
      2. wolf #8 is about to take 2 damage from zap #4
        + `before.damage` of imp #3 fires  (more.toml:5)
          { adjust = 3 }
      3. wolf #8 takes 3 damage from zap #4
    + `on.play` of imp #3 fires  (more.toml:6)
      4. imp #3 is about to take 1 damage from imp #3
        - `before.damage` of imp #3 does not fire: `of = "wolf"` does not fit imp #3  (more.toml:5)
      5. imp #3 takes 1 damage from imp #3
  6. imp #3 dies, since it has no health left
    + `on.death` of imp #3 fires  (more.toml:7)
      the aura of imp #3 ends  (more.toml:4)
      8. chief #7 is about to take 4 damage from imp #3
        - `before.damage` of imp #3 does not fire: its zone is `discards`, and its `while_in` is [board, secrets]  (more.toml:5)
      9. chief #7 takes 4 damage from imp #3
      - { heal = 1, to = [chief #2] } does nothing: it needs a target with wounds
  7. wolf #8 dies, since it has no health left
    - `on.death` of imp #3 does not fire: this is about wolf #8, and it needs an `of` or a `by` to hear of others  (more.toml:7)"#,
    );
}

#[test]
fn a_trigger_that_does_not_fire_says_why() {
    let hush = "{ play = 'hush', target = 'friends[imp]' }";
    let zap_hero = "{ play = 'zap', target = 'opponent.hero' }";
    let hurt = "damage = 1, to = 'me.hero'";
    let mut found = Vec::new();
    for (trigger, steps) in [
        ("", zap_hero.to_owned()),
        ("of = 'friends',", zap_hero.into()),
        ("of = 'not mine and unit',", zap_hero.into()),
        ("of = 'foes', by = 'hush',", zap_hero.into()),
        ("of = 'foes', if = 'event.amount > count(foes) + 1',", zap_hero.into()),
        ("of = 'foes', if = 'is_strong',", zap_hero.into()),
        ("of = 'foes', while_in = ['hand', 'deck'],", zap_hero.into()),
        ("of = 'foes', per_turn = 1,", format!("{zap_hero}, {zap_hero}")),
        ("of = 'foes',", format!("{hush}, {zap_hero}")),
    ] {
        let lines = skipped(&format!("on.damage = {{ {trigger} {hurt} }}"), &steps);
        // The trigger also hears of the damage that it deals to its own hero.
        let mut lines = lines.into_iter().filter(|line| !line.contains("not fit chief #2"));
        found.push(
            lines.next().unwrap_or_default().replace("`on.damage` of imp #3 does not fire: ", ""),
        );
    }
    assert_eq!(
        found,
        [
            "this is about chief #7, and it needs an `of` or a `by` to hear of others",
            "`of = \"friends\"` does not fit chief #7: `friends` is [chief #2, imp #3]",
            "`of = \"(not mine) and unit\"` does not fit chief #7: `unit` is false",
            "`by = \"hush\"` does not fit zap #4",
            "in its `if`, `event.amount > (count(foes) + 1)` is false, as `count(foes) + 1` is 3, and `event.amount` is 2",
            "in its `if`, `attack >= 3` is false, as `attack` is 0",
            "its zone is `board`, and its `while_in` is [hand, deck]",
            "its `per_turn = 1` is used up",
            "imp #3 is silenced"
        ]
    );
}

#[test]
fn a_trigger_that_is_narrowed_face_down_or_of_the_other_seat_says_so() {
    let cards = "[cards]
        imp = { kind = 'unit', face_down = true, on.damage = { of = 'foes', draw = 1 } }
        owl = { kind = 'unit', on.turn_start = { draw = 1 }, on.stat_change = { of = 'wolf', stat = 'health', draw = 1 } }
        rage = { kind = 'spell', on.play = { change = { attack = 1 }, to = 'foes[wolf]' } }";
    let steps = format!("{{ play = 'imp' }}, {{ play = 'rage' }}, {ZAP_WOLF}, 'end_turn'");
    let case =
        format!("seat_0 = {{ hand = ['imp', 'rage', 'zap'], board = ['owl'] }}\ndo = [{steps}]");
    let lines = trace(cards, &case).into_iter().filter(|line| line.kind == TraceKind::Skipped);
    assert_eq!(
        lines.map(|line| line.text).collect::<Vec<_>>(),
        [
            "`on.stat_change` of owl #3 does not fire: it has `stat = \"health\"`, and this stat is attack",
            "`on.damage` of imp #4 does not fire: imp #4 is face down",
            "`on.turn_start` of owl #3 does not fire: this is about seat 1, and it needs an `of` to hear of another seat"
        ]
    );
}

#[test]
fn triggers_that_have_nothing_to_do_with_an_event_are_left_out() {
    let cards = "rules.on.play = { of = 'mine', heal = 0, to = 'nothing' }
        [cards]
        owl = { kind = 'unit', health = 1, on.death = { draw = 1 }, on.heal = { of = 'foes', draw = 1 } }
        bat = { kind = 'unit', health = 1, on.death = { of = 'foes', draw = 1 } }";
    let case = format!("seat_0 = {{ board = ['owl'], deck = ['bat'] }}\ndo = {ZAP_WOLF}");
    let text = printed(cards, &case);
    assert!(text.contains("dies") && text.contains("`rules.on.play` of seat 0 fires"), "{text}");
    assert!(!text.contains("does not fire"), "{text}");
}

#[test]
fn an_effect_or_a_play_that_comes_to_nothing_says_why() {
    let mut found = Vec::new();
    for (ability, step) in [
        ("do = { damage = 1, to = 'foes[attack > 1]' }", ""),
        ("do = { damage = 'attack', to = 'foes' }", ""),
        ("do = { if = 'foes.count == 1 or health < 3', draw = 1 }", ""),
        ("do = { if = 'roll(6) > 6', draw = 1 }", ""),
        ("do = { for_each = 'me.deck', draw = 1 }", ""),
        ("if = 'is_strong', do = { draw = 1 }", ", rejected = 'not_allowed'"),
        (
            "target = 'foes[unit]', do = { damage = 1 }",
            ", target = 'me.hero', rejected = 'bad_target'",
        ),
    ] {
        let step = format!("{{ play = 'imp', ability = 'act'{step} }}");
        found.extend(skipped(&format!("abilities.act = {{ {ability} }}"), &step));
    }
    assert_eq!(
        found,
        [
            "{ damage = 1, to = empty } does nothing: `foes[attack > 1]` is empty",
            "{ damage = 0, to = [chief #7, wolf #8] } does nothing: `attack` is 0",
            "an `if` skips its effect: `(foes.count == 1) or (health < 3)` is false, as `foes.count` is 2, and `health` is 5",
            "an `if` skips its effect: `roll(6) > 6` is false, as `roll(6)` is random",
            "{ for_each = empty } does nothing: `me.deck` is empty",
            "imp #3 is rejected as `not_allowed`: in its `if`, `attack >= 3` is false, as `attack` is 0",
            "imp #3 is rejected as `bad_target`: in its `target`, `foes[unit]` is [wolf #8]"
        ]
    );
}

#[test]
fn a_phase_a_delay_and_a_choice_keep_their_causes_across_steps() {
    let cards = "turns.phases = ['main', 'dusk']
        phases.dusk.on.start = { damage = 1, to = 'me.hero' }
        [cards.imp]
        kind = 'spell'
        on.play = [{ choose = 'foes' }, { at_next = 'damage', of = 'foes', damage = 3, to = 'chosen' }]";
    let steps = format!("{{ play = 'imp' }}, {{ pick = 'chief' }}, {ZAP_WOLF}, 'pass'");
    assert_text(
        &printed(cards, &format!("seat_0.hand = ['imp', 'zap']\ndo = [{steps}]")),
        r#"
{ play = 'imp' }  (tests/a.toml:3)
  1. seat 0 plays imp #3  (more.toml:3)
    + `on.play` of imp #3 fires  (more.toml:5)
      2. seat 0 is asked "choose"
{ pick = 'chief' }  (tests/a.toml:3)
  3. seat 0 has chosen
    + `on.play` of imp #3 goes on  (more.toml:5)
      { at_next = damage }
{ play = 'zap', target = 'foes[wolf]' }  (tests/a.toml:3)
  4. seat 0 plays zap #4 on wolf #6  (ruleset.toml:11)
    + `on.play` of zap #4 fires  (ruleset.toml:11)
      5. wolf #6 takes 2 damage from zap #4
        + the `at_next` of imp #3 runs  (more.toml:5)
          6. chief #5 takes 3 damage from imp #3
  7. wolf #6 dies, since it has no health left
'pass'  (tests/a.toml:3)
  8. the phase main ends
  9. the phase dusk starts  (more.toml:2)
    + `on.start` of the phase dusk runs  (more.toml:2)
      10. chief #2 takes 1 damage"#,
    );
}

#[test]
fn the_cause_is_an_empty_set_before_an_amount_and_a_zone_or_a_count_is_named() {
    for (ability, step, words) in [
        (
            "do = { damage = 'it.attack', to = 'foes[attack > 5]' }",
            "",
            "`foes[attack > 5]` is empty",
        ),
        ("do = { destroy = 'me.hand + friends[wolf]' }", "", "a card on the board"),
        (
            "target = 'foes[unit]', target_count = 2, do = { draw = 1 }",
            ", rejected = 'bad_target', target = 'foes'",
            "needs 2 different",
        ),
    ] {
        let step = format!("{{ play = 'imp', ability = 'act'{step} }}");
        let lines = skipped(&format!("abilities.act = {{ {ability} }}"), &step);
        assert!(lines.last().is_some_and(|line| line.contains(words)), "{ability}: {lines:?}");
    }
}

#[test]
fn a_grant_and_an_at_next_that_run_out_of_turns_say_so() {
    let imp = "[cards.imp]
        kind = 'spell'
        on.play = [
          { grant = { on.turn_start.draw = 1 }, to = 'me.hero', turns = 1 },
          { at_next = 'death', within = 1, draw = 1 },
        ]";
    let text = printed(imp, "seat_0.hand = ['imp']\ndo = [{ play = 'imp' }, 'end_turn']");
    assert!(text.contains("its `turns` are over, so this ends: chief #2"), "{text}");
    assert!(text.contains("the `at_next` of imp #3 never runs: its `within` is over"), "{text}");
}

const LOOP: &str = "cards.imp = { kind = 'unit', health = 5, on.damage = { heal = 2, to = 'self' }, \
    on.heal = { damage = 2, to = 'self' } }";

#[test]
fn a_failed_case_has_the_ends_of_its_trace_and_one_that_passes_has_none() {
    let result = |expect: &str| {
        let steps = "seat_0.board = ['imp']\ndo = { play = 'zap', target = 'friends[imp]' }";
        let sources = sources(LOOP, &format!("{steps}\nexpect = '{expect}'"));
        compile_cases(&sources).unwrap().run().next().unwrap()
    };
    assert_eq!(result("true").trace, []);

    let lines: Vec<_> = result("false").trace.iter().map(TraceLine::to_string).collect();
    let text = lines.join("\n");
    assert_eq!(lines.len(), MAX_FAILURE_TRACE_LINES);
    assert!(text.contains("plays zap") && text.contains("lines are left out"), "{text}");
    assert!(text.contains("limit of effects"), "{text}");
    assert!(lines.iter().all(|line| line.len() < 200), "{text}");
}

#[test]
fn a_trace_stops_at_its_limit_and_the_case_goes_on() {
    let cards = "cards.imp = { kind = 'unit', abilities.act = { per_turn = 9, do = { repeat = 1900, do = { end_match = false } } } }";
    let steps = ["{ play = 'imp', ability = 'act' }"; 7].join(", ");
    let lines = trace(cards, &format!("seat_0.board = ['imp']\ndo = [{steps}]"));
    assert_eq!(lines.len(), MAX_TRACE_LINES + 1);
    assert!(lines[MAX_TRACE_LINES].text.contains("a trace stops"));
}
