//! Warnings that come from playing: limits that are reached, and what misleads `lookahead`.

use carom_bots::sample_heaviest;
use carom_compiler::{compile, limit_warnings, lookahead_warnings};
use carom_rules::Engine;

use crate::{game_with, shown};

#[test]
#[rustfmt::skip]
fn each_limit_that_a_sample_reaches_is_told_at_the_card_that_ran() {
    let many = "for_each = 'numbers(1, 250)'";
    for (text, words) in [
        ("on.play = { damage = 1, to = 'self' }, on.damage = [{ heal = 1, to = 'self' }, { damage = 1, to = 'self' }]".to_owned(), "2000 effects"),
        ("on.play.draw = 'numbers(1, 99).sum(numbers(1, 99).sum(numbers(1, 99).sum(0)))'".into(), "words read"),
        ("aura = { to = 'self', change.attack = 'numbers(1, 99).sum(numbers(1, 99).sum(numbers(1, 99).sum(0)))' }".into(), "words read"),
        ("on.play = { shoot = 9, from = 'me.hero', at = 'point(0, 0)', toward = 'point(1, 1)', bounces = 99 }".into(), "`max_ticks`"),
        ("on.turn_end = { of = true, repeat = 900, create = 'zap', into = 'discards' }".into(), "2048 entities"),
        ("on.turn_end = { of = true, repeat = 250, give = 'marked', to = 'everyone' }".into(), "4096 modifiers"),
        (format!("on.play = {{ {many}, repeat = 2, after = 9, draw = 1 }}"), "wait for `after`"),
        ("on.play = [{ repeat = 9, summon = 'imp' }, { damage = 1, to = 'self' }], before.damage = { of = true, per_turn = 1, damage = 1, to = 'me.hero' }".into(), "`before` triggers"),
        ("on.play.remember.all = 'numbers(1, 250) + numbers(251, 300)'".into(), "remembered"),
        ("on.play = [{ repeat = 101, create = 'zap', into = 'deck' }, { choose = 'deck' }]".into(), "more than 100 cards"),
    ] {
        let memory = if text.contains("remember") { "memories.all.holds = 'set'" } else { "" };
        let text = format!(
            "arena = {{ size = [9, 9], max_ticks = 20 }}\ndecks.only.cards.imp = 1\n{memory}\n\
             cards.imp = {{ kind = 'unit', health = 5, {text} }}"
        );
        let sources = game_with(&text);
        let rules = compile(&sources).unwrap_or_else(|errors| panic!("{errors}"));
        let reached = sample_heaviest(&rules, Engine::LATEST).unwrap().limits_reached();
        let warnings = limit_warnings(&sources, &rules, &reached);
        let told = warnings.iter().find(|it| it.message.contains(words));
        let is_right = told.is_some_and(|it| it.line == 4 && it.message.contains("`imp`"));
        assert!(is_right, "expected `{words}` for\n{text}\n{}", shown(&warnings));
    }
}

#[test]
fn a_limit_with_no_card_is_told_at_the_rules_or_the_phases_even_if_the_setup_reaches_it() {
    for (text, words) in [
        ("rules.on.match_start = { repeat = 3000, shuffle = 'me' }", "2000 effects"),
        (
            "phases.spin = { who = 'nothing', if = 'turn > 0', next = 'spin' }\nturns.phases = ['main', 'spin']",
            "1000 phases",
        ),
    ] {
        let sources = game_with(&format!("\n{text}"));
        let rules = compile(&sources).unwrap_or_else(|errors| panic!("{errors}"));
        let reached = sample_heaviest(&rules, Engine::LATEST).unwrap().limits_reached();
        let warnings = limit_warnings(&sources, &rules, &reached);
        let is_right = matches!(&warnings[..], [it] if it.line == 2 && it.message.contains(words));
        assert!(is_right, "{}", shown(&warnings));
    }
}

#[test]
fn a_stat_that_only_hurts_its_holder_is_named_for_lookahead() {
    for (text, is_warned) in [
        ("kinds.hero.on.turn_start = { damage = 'poison', to = 'self' }", true),
        ("rules.on.turn_start = { damage = 'it.poison * 2', to = 'friends' }", true),
        ("kinds.hero.on.turn_start = { damage = 'poison', to = 'foes' }", false),
        ("cards.wolf.on.turn_start = { damage = 'attack', to = 'self' }", false),
    ] {
        let mut sources = game_with(text);
        sources
            .insert("ruleset.toml", crate::GAME.replace("\"attack\"]", "\"attack\",\n\"poison\"]"));
        let warnings = lookahead_warnings(&sources, &compile(&sources).unwrap());
        let lines: Vec<_> = warnings.iter().map(|it| it.line).collect();
        assert_eq!(lines, if is_warned { vec![4] } else { vec![] }, "{text}");
    }
}
