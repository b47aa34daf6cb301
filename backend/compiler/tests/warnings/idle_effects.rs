//! Effects that cannot act, targets that cannot be named, and `last` and `chosen`.

use carom_compiler::compile_with_warnings;
use carom_protocol::Play;
use carom_rules::{ENGINE_VERSION, Input, Ruleset, Seat, Setup, State, step};

use crate::{assert_silent, assert_warned, game_with};

/// Seat 0 holds `zap`, and each seat has a wolf in every zone.
const TABLE: &str = "
zones.pit = { seen_by = 'nobody', cards = ['wolf'] }
cards.lamb = { kind = 'unit', health = 1 }
scenarios.a.seat_0 = { hand = ['zap', 'wolf'], board = ['wolf'], deck = ['wolf'], secrets = ['wolf'], discards = ['wolf'], pit = ['wolf'] }
scenarios.a.seat_1 = { hand = ['wolf'], board = [{ card = 'wolf', health = 2 }], deck = ['wolf'], secrets = ['wolf'], discards = ['wolf'], pit = ['wolf'] }
";
const SETS: [&str; 11] = [
    "foes[wolf]",
    "me.hand[wolf]",
    "opponent.hand",
    "me.deck",
    "me.secrets",
    "opponent.secrets",
    "me.discards[wolf]",
    "opponent.pit",
    "opponent",
    "cards[wolf]",
    "numbers(1, 2)",
];
const SEAT: Seat = Seat::PAIR[0];

fn start(rules: &Ruleset) -> State {
    let scenario = Some("a".to_owned());
    State::start(rules, &Setup { engine_version: ENGINE_VERSION, scenario, ..Setup::default() })
        .unwrap()
}

/// The option of `zap`, if it is open.
fn zap(rules: &Ruleset, state: &State) -> Option<Play> {
    let view = state.view(rules, carom_rules::Viewer::Seat(SEAT));
    let index = rules.catalogue().cards.iter().position(|card| card.name == "zap").unwrap();
    let entity = view.entities.iter().find(|it| it.card == Some(index as u32)).unwrap().id;
    let options = state.options(rules, SEAT, &[]);
    let option = options.plays.iter().find(|it| it.entity == entity).unwrap();
    let play =
        Play { entity, target: option.targets.first().copied().unwrap_or(0), ..Play::default() };
    state.check_play(rules, SEAT, &[], &play).is_ok().then_some(play)
}

/// Whether `zap` is warned of, the state after it is played, and how many events that made.
fn played(effect: &str) -> (bool, u64, usize) {
    let text = format!("{TABLE}cards.zap.on.play = {effect}");
    let (rules, warnings) =
        compile_with_warnings(&game_with(&text)).unwrap_or_else(|it| panic!("{it}"));
    let mut state = start(&rules);
    let play = zap(&rules, &state).unwrap();
    let step = step(&rules, &mut state, &[Input::Play { seat: SEAT, sequence_id: 1, play }]);
    (!warnings.is_empty(), state.hash(), step.all_events().0.len())
}

#[test]
fn an_effect_is_warned_of_exactly_where_the_rules_let_it_do_nothing() {
    let (_, untouched, usual_events) = played("{ draw = 0 }");
    for effect in [
        "damage = 1, to = 'each'",
        "destroy = 'each'",
        "discard = 'each'",
        "move = 'each', into = 'deck_top', for = 'opponent'",
        "transform = 'lamb', to = 'each'",
        "silence = 'each'",
        "give = 'marked', to = 'each'",
    ] {
        for set in SETS {
            let (is_warned, hash, _) = played(&format!("{{ for_each = '{set}', {effect} }}"));
            assert_eq!(is_warned, hash == untouched, "{effect} for each of {set}");
        }
    }
    // A card on the board may be face down, so `reveal` is never warned of there.
    for set in &SETS[1..] {
        let (is_warned, _, events) = played(&format!("{{ for_each = '{set}', reveal = 'each' }}"));
        assert_eq!(is_warned, events == usual_events, "reveal of {set}");
    }
}

#[test]
fn a_target_is_warned_of_exactly_where_no_play_can_name_it() {
    for zones in [
        "",
        "zones.hand.seen_by = 'all'\nzones.discards.seen_by = 'all'\nzones.deck.top_seen_by = 'owner'",
        "seats.count = 2\nzones.discards.top_seen_by = 'all'",
    ] {
        for set in SETS.iter().filter(|set| !set.starts_with("cards")).chain(&["opponent.deck"]) {
            let text = format!("{TABLE}{zones}\ncards.zap.target = '{set}'");
            let (rules, warnings) = compile_with_warnings(&game_with(&text)).unwrap();
            assert_eq!(
                warnings.is_empty(),
                zap(&rules, &start(&rules)).is_some(),
                "{set} with {zones}"
            );
        }
    }
}

#[test]
#[rustfmt::skip]
fn an_effect_that_cannot_act_says_what_to_write() {
    assert_warned(&[
        ("cards.zap.on.play.destroy = 'opponent.hand'", "always in an opponent's hand"),
        ("cards.zap.on.play.discard = 'foes[unit].random'", "did you mean `destroy`"),
        ("[cards.zap.on.play]\ndamage = 2\nto = 'opponent' # here\n#", "add `.hero`"),
        ("rules.on.fatigue = { damage = 1, to = 'self' }", "always a seat"),
        ("cards.zap.on.play = [{ choose = 'cards[unit]' },\n{ move = 'chosen', into = 'hand' }]", "`create`"),
        ("cards.zap.target = 'me.hand'\ncards.zap.on.play.heal = 2", "`change` the stat"),
        ("cards.zap.modes.a = { target = 'foes', do.destroy = 'target' }\ncards.zap.modes.b = { target = 'me.hand', do.destroy = 'target' }\ncards.wolf.abilities.a = { target = 'foes', do.discard = 'target' }", "did you mean `destroy`"),
        ("cards.zap.on.play = { let.top = 'me.deck.first', destroy = 'top' }", "in a deck"),
        ("cards.zap.on.play = { to = 'foes', grant.on.death.destroy = 'me.hand' }", "did you mean `discard`"),
        ("phases.main.on.end.destroy = 'me.hand'", "did you mean `discard`"),
        ("cards.zap.on.play.destroy = 'self'", "in the discards"),
        ("cards.zap.target = ['foes',\n'me.discards']", "zones.discards.seen_by"),
        ("cards.wolf.abilities.a = { target = 'opponent', do.draw = 1 }", "add `.hero`"),
    ]);
    assert_silent(&[
        "cards.zap.target = 'me.hand'\ncards.zap.on.play = [{ move = 'target', into = 'board' }, { damage = 1 }]",
        "cards.zap.target = 'foes'\ncards.zap.on.play = { repeat = 2, do = [{ discard = 'target' }, { move = 'target', into = 'hand' }] }",
        "cards.zap.target = 'me.hand'\ncards.zap.on.play = { after = 2, destroy = 'target' }",
        "cards.zap.target = 'me.hand'\ncards.zap.on.play.destroy = 'target'\nkinds.spell.on.play = { move = 'target', into = 'board' }",
        "cards.zap.on.play.destroy = 'foes + opponent.hand'",
        "define.end = [{ destroy = 'target' }, { discard = 'target' }]\ncards.zap = { target = 'foes', on.play = 'end' }\ncards.wolf = { target = 'me.hand', on.play = 'end' }",
        "cards.wolf.on.death.destroy = 'self'\ncards.zap.on.play = { fire = 'death', to = 'foes' }",
        "cards.zap.on.play = { give = 'marked', to = 'opponent' }",
    ]);
}

#[test]
fn damage_needs_a_life() {
    let mut sources = game_with("cards.zap.on.play = { damage = 1, to = 'foes' }");
    sources.insert("ruleset.toml", crate::GAME.replace("life = \"health\"", ""));
    let (_, warnings) = compile_with_warnings(&sources).unwrap();
    assert!(matches!(&warnings[..], [only] if only.message.contains("no `life`")), "{warnings:?}");
}

#[test]
#[rustfmt::skip]
fn a_modifier_in_the_discards_is_warned_of_unless_it_lasts_or_is_read() {
    assert_warned(&[
        ("cards.zap.on.play = { change.attack = 3, to = 'me.discards[unit]' }", "`change` does not last"),
        ("cards.zap.on.play = [{ choose = 'discards' },\n{ give = 'marked', to = 'chosen' }, # here\n{ move = 'chosen', into = 'hand' }]", "`give` does not last"),
        ("cards.wolf.on.death = [{ set.attack = 9, to = 'self' }, { move = 'self', into = 'board' }]", "`move` the card first"),
    ]);
    assert_silent(&[
        "zones.discards.restores = false\ncards.zap.on.play = { change.attack = 3, to = 'discards' }",
        "cards.wolf.on.death = [{ move = 'self', into = 'board' }, { set.attack = 9, to = 'self' }]",
        "cards.zap.on.play = [{ change.attack = 3, to = 'discards' }, { copy = 'discards[unit]' }]",
        "cards.zap.on.play = [{ give = 'marked', to = 'discards.random' }, { move = 'discards[marked]', into = 'hand' }]",
        "cards.zap.on.play = [{ give = 'marked', to = 'self' }, { damage = 1, to = 'foes' }]\nrules.on.damage = { by = 'marked', draw = 1 }",
        "cards.wolf.aura = { change.attack = 1, to = 'discards' }",
    ]);
}

#[test]
#[rustfmt::skip]
fn last_and_chosen_need_the_effect_that_sets_them() {
    let play = |effects: &str| format!("cards.zap.on.play = [{effects}]");
    let heal = "\n{ heal = 'last.amount', to = 'me.hero' }";
    let hit = "damage = 1, to = 'foes[unit]'";
    assert_warned(&[
        (&play(&format!("{{ draw = 2 }}, {{ if = 'foes[unit]', {hit} }},{heal}")), "under the same `if`"),
        (&play(&format!("{{ draw = 2 }}, {{ if = 'turn > 2', shuffle = 'me', else = {{ {hit} }} }},{heal}")), "under the same `if`"),
        (&play(&format!("{{ draw = 2 }}, {{ for_each = 'foes[unit]', {hit} }},{heal}")), "same `for_each`"),
        (&play(&format!("{{ repeat = 2, do = [{{ if = 'foes[unit]', {hit} }},{heal}] }}")), "same `if`"),
        (&play("{ summon = 'wolf' }, { if = 'turn > 2', draw = 1 },\n{ give = 'marked', to = 'last.targets' }"), "same `if`"),
        (&play(&format!("{{ shuffle = 'me' }},{heal}")), "`last` is always empty"),
        (&play("{ destroy = 'chosen' }, # here\n{ choose = 'foes' }"), "no `choose` runs before"),
        ("cards.zap.modes.a.do.choose = 'foes'\ncards.zap.on.play.draw = 'count(chosen)'", "`chosen` is always empty"),
    ]);
    assert_silent(&[
        &play(&format!("{{ if = 'foes[unit]', {hit} }},{heal}")),
        &play(&format!("{{ draw = 2 }}, {{ if = 'foes[unit]', do = [{{ {hit} }},{heal}] }}")),
        &play(&format!("{{ draw = 2 }}, {{ if = 'turn > 2', {hit} }}, {{ if = 'turn > 2', do = {} }}", heal.trim())),
        &play(&format!("{{ draw = 2 }}, {{ if = 'turn > 2', {hit}, else.draw = 1 }},{heal}")),
        &play(&format!("{{ draw = 2 }}, {{ if = 'turn > 2', {hit} }}, {{ if = 'turn < 3', draw = 1 }},{heal}")),
        &play(&format!("{{ {hit} }}, {{ if = 'turn > 2', shuffle = 'me' }},{heal}")),
        &play("{ summon = 'wolf' }, { if = 'turn > 2', give = 'marked', to = 'last.targets' }, { change.attack = 1, to = 'last.targets' }"),
        &play("{ repeat = 2, do = [{ destroy = 'chosen' }, { choose = 'foes', default = 'chosen.first' }] }"),
        &play("{ if = 'turn > 2', choose = 'foes' }, { after = 1, destroy = 'chosen' }"),
    ]);
}
