//! What release 0.1.0 accepts keeps its meaning, and all that came later says what it needs.

use carom_compiler::{Sources, compile, compile_with_warnings, schema};
use carom_rules::compiled::{Compiled, EFFECTS, EVENTS, EXPRESSIONS};
use prost::Message;

const GAME: &str = r#"
name = "tiny"
life = "health"
kinds.hero.zone = "hero"
kinds.unit.zone = "board"
kinds.spell = {}
cards.chief = { kind = "hero", health = 5 }
cards.wolf = { kind = "unit", health = 2 }
cards.zap.kind = "spell"
resources.mana.refill = 3
"#;

fn game_with(text: &str) -> Sources {
    let stats = if text.starts_with("stats") { "" } else { "stats = ['health']" };
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", format!("{stats}{GAME}"));
    sources.insert("more.toml", text);
    sources
}

fn compiled(text: &str) -> Compiled {
    let ruleset = compile(&game_with(text)).unwrap_or_else(|errors| panic!("{text}\n{errors}"));
    Compiled::decode(ruleset.bytes()).unwrap()
}

/// The keys that cards had in release 0.1.0. No stat could be named like one.
const RELEASED_CARD_KEYS: &str = "kind title art attributes zone face_down collectible copies tags \
    keywords body text cost if target needs_target lane aim aim_from on before aura abilities card at";

fn later_card_keys() -> Vec<String> {
    let schema = schema::ruleset();
    let keys = schema["definitions"]["card"]["properties"].as_object().unwrap().keys();
    keys.filter(|key| RELEASED_CARD_KEYS.split_whitespace().all(|it| it != *key)).cloned().collect()
}

/// Every word, parameter, event and key of cards that release 0.1.0 lacks.
fn later_names() -> Vec<String> {
    let words = || EXPRESSIONS.iter().chain(EFFECTS);
    let is_released = |name: &str| words().any(|word| word.name == name && !word.op.is_later());
    let params = EFFECTS.iter().flat_map(|word| word.params).filter(|it| it.is_later);
    let events = EVENTS.iter().filter(|word| word.event.is_later()).map(|word| word.name);
    let names = words().map(|word| word.name).chain(params.map(|it| it.name)).chain(events);
    let names = names.filter(|name| !name.is_empty() && !name.contains('.') && !is_released(name));
    let names = names.filter(|name| RELEASED_CARD_KEYS.split_whitespace().all(|it| it != *name));
    names.map(str::to_owned).chain(later_card_keys()).collect()
}

/// Rulesets of release 0.1.0 that give `NAME` each meaning, and use it in each way that they can.
#[rustfmt::skip]
const OWN_USES: [&str; 9] = [
    "stats = ['health', 'NAME']
     kinds.unit.NAME = 3
     cards.zap.NAME = 2
     cards.zap.on.play = { change.NAME = 'NAME + me.hero.NAME', to = 'foes[NAME > 1]' }
     scenarios.a.seat_0.board = [{ card = 'wolf', NAME = 4 }]",
    "resources.NAME.start = 2\ncards.zap.on.play.gain.NAME = 'NAME + opponent.NAME'",
    "counters = ['NAME']\ncards.zap.on.play.gain.NAME = 'NAME + me.NAME'",
    "tags = ['NAME']\ncards.zap.on.play = { if = 'NAME or me.NAME', give = 'NAME', to = 'foes[not NAME]' }",
    "kinds.NAME = {}\ncards.zap.target = 'foes[NAME or self.NAME]'",
    "define.NAME = 'foes - self'\ncards.zap.target = 'NAME[health > count(NAME)]'",
    "define.NAME = { attack = 'foes', deals = 1, takes = 2 }\ncards.zap.on.play = ['NAME', { do = 'NAME' }]",
    "cards.NAME.kind = 'unit'\ncards.zap.on.play = { if = 'foes[NAME] or NAME.health', summon = 'NAME + wolf' }",
    "lanes = ['NAME']\ncards.zap.on.play = { summon = 'wolf', lane = 'NAME' }",
];

#[test]
fn a_rulesets_own_name_wins_over_every_later_word_and_key() {
    let names = later_names();
    assert!(
        ["row", "stack", "after", "beside", "enter", "free"]
            .iter()
            .all(|it| names.contains(&it.to_string()))
    );
    for (name, text) in names.iter().flat_map(|name| OWN_USES.map(|text| (name, text))) {
        // With a 0 behind it the name is no word, and sorts into the same place.
        let [own, plain] =
            [name.clone(), format!("{name}0")].map(|it| compiled(&text.replace("NAME", &it)));
        let renamed =
            Compiled { catalogue: own.catalogue.clone(), counters: own.counters.clone(), ..plain };
        assert!(own == renamed && own.format == 1, "`{name}` in\n{text}");
    }
}

#[test]
fn a_sheets_column_that_is_named_like_a_later_key_is_a_stat_or_is_ignored() {
    for key in later_card_keys() {
        let sheet = format!("card,kind,cost,health,{key}\nimp,unit,2,1,1");
        let mut sources = game_with("");
        sources.insert("cards.csv", sheet.as_str());
        let (ruleset, warnings) =
            compile_with_warnings(&sources).unwrap_or_else(|it| panic!("{it}"));
        assert_eq!(ruleset.engine_version(), 1);
        assert!(warnings.iter().any(|it| it.message.contains(&format!("`{key}` is ignored"))));

        let mut sources = game_with(&format!("stats = ['health', '{key}']"));
        sources.insert("cards.csv", sheet.as_str());
        let ruleset = compile(&sources).unwrap();
        assert_eq!(
            (ruleset.engine_version(), &ruleset.catalogue().cards[1].stats[..]),
            (1, &[1, 1][..])
        );
    }
}

#[test]
#[rustfmt::skip]
fn a_later_key_with_its_usual_value_changes_no_byte() {
    let plain = compiled("");
    for text in [
        "cards.zap = { stack = false, free = false, slot = false, cell = false, modes = {} }",
        "zones = { deck.seen_by = 'nobody', hand.seen_by = 'owner', discards.restores = true }",
        "board = { cards = [], locations = [], shuffle_locations = false }",
        "events = []\nanswers = []\nmemories = {}\ncounters = {}",
        "resources.mana.owner = 'seat'\nturns.max_plays = 32",
        "cards.chief.backend_only = false",
        "define.unused = { end_turn = true }",
    ] {
        assert!(compiled(text) == plain, "{text}");
    }
    for (later, released) in [
        ("cards.zap = { target = ['foes'], target_count = 1 }", "cards.zap.target = 'foes'"),
        ("scenarios.a = { bot = 1, deal = false, backend_only = false, takes = {}, turns.instruction = '' }", "scenarios.a = { bot = 1, turns = {} }"),
        ("arena = { size = [9, 9], sides = 2 }", "arena.size = [9, 9]"),
        ("counters = { b = {}, a = {} }", "counters = ['a', 'b']"),
        ("cards.zap.on.play = { choose = ['foes'], ordered = false }", "cards.zap.on.play.choose = 'foes'"),
        ("cards.zap.abilities.a = { while_in = 'board', do.draw = 1 }", "cards.zap.abilities.a.do.draw = 1"),
    ] {
        assert!(compiled(later) == compiled(released), "{later}");
    }
}

fn assert_need(level: u32, texts: &[&str]) {
    for text in texts {
        let compiled = compiled(text);
        assert_eq!((compiled.format, compiled.catalogue.lowest_level), (2, level), "{text}");
    }
}

#[test]
#[rustfmt::skip]
fn what_an_older_client_can_show_needs_engine_version_2_alone() {
    let tags: Vec<_> = (0..65).map(|tag| format!("tag{tag}")).collect();
    assert_need(0, &[
        "turns.max_plays = 33",
        &format!("tags = {tags:?}"),
        "events = ['feast']",
        "memories.prey = {}",
        "cards.chief.backend_only = true",
        "scenarios.a.deal = true",
        "scenarios.a.backend_only = true",
        "scenarios.a.takes.mana = [0, 3]",
        "scenarios.a.seat_1.bot = 'random'",
        "scenarios.a.turns.instruction = 'Go.'",
        "cards.zap.on.play.eliminate = 'opponents'",
        "resources.mana.owner = 'nobody'",
        "counters.pot.owner = 'nobody'",
        "hand.reshuffle = 'discards'",
        "zones.deck.cards = ['wolf']",
        "zones.hand.cards = ['wolf']",
        "cards.zap.on.create.draw = 1",
        "cards.zap.on.enter.draw = 1",
        "cards.zap.on.leave.draw = 1",
        "cards.zap.on.stat_change.draw = 1",
        "cards.zap.on.play = { fire = 'enter', to = 'foes' }",
        "cards.zap.on.play = { let.n = 1, draw = 'n' }",
        "cards.zap.on.play = { after = 1, draw = 1 }",
        "cards.zap.on.play = { at_next = 'death', draw = 1 }",
        "cards.zap.on.play = { draw = 1, from = 'deck[unit]' }",
        "cards.zap.on.play = { shuffle = 'me', zone = 'deck' }",
        "cards.zap.on.play = { summon = 'wolf', slot = 1 }",
        "cards.zap.on.play = { summon = 'wolf', beside = 'self' }",
        "cards.zap.target = 'foes[foe: foe.health > 1]'",
        "cards.zap.if = 'f(1)'\ndefine.f = { takes = 'n', is = 'n' }",
        "arena.size = [9, 9]\ncards.zap.on.play = { shoot = 1, toward = 'foes', at = 'self' }",
        "arena.size = [9, 9]\ncards.zap.on.play = { shoot = 1, toward = 'foes', on_wall.draw = 1 }",
    ]);
}

#[test]
#[rustfmt::skip]
fn what_an_older_client_cannot_show_or_play_needs_level_2() {
    assert_need(2, &[
        "turns.phases = ['a']",
        "turns.opening = ['a']",
        "turns.before_round = ['a']",
        "turns.after_round = ['a']",
        "[phases.main]",
        "[stack]",
        "seats.count = 2",
        "cards.zap.on.play.choose = 'opponents'",
        "cards.zap.free = true",
        "cards.zap.if = 'passed'",
        "cards.zap.if = 'during(main)'",
        "cards.zap.on.play.extra_turn = 'me'",
        "rules.on.round_end.draw = 1",
        "cards.zap.on.play = { at_next = 'phase_end', draw = 1 }",
        "zones.pit.cards = ['wolf']",
        "zones.hand.seen_by = 'all'",
        "zones.deck.top_seen_by = 'owner'",
        "zones.discards.play_from = true",
        "board.cards = ['wolf']",
        "scenarios.a.nobody.board = ['wolf']",
        "cards.zap.on.play = { summon = 'wolf', for = 'nobody' }",
        "grid.size = [2, 2]",
        "lanes = ['a']\ncards.zap.if = 'any(lanes)'",
        "lanes = ['a']\ncards.zap.zone = 'lane'\nboard.locations = ['zap']",
        "cards.zap.modes.a = {}",
        "cards.zap.target = ['foes', 'friends']",
        "cards.zap = { target = 'foes', target_count = 2 }",
        "cards.zap.pay = 'mana'",
        "kinds.unit.slot = true",
        "arena.size = [9, 9]\ncards.zap.place = 'point'",
        "cards.zap.abilities.a = { while_in = 'hand', do.draw = 1 }",
        "answers = ['yes']\ncards.zap.on.play.choose = 'yes'",
        "cards.zap.on.play.choose = 'numbers(1, 3)'",
        "cards.zap.on.play.choose = 'seats'",
        "cards.zap.on.play = { choose = 'deck', picks = 2, ordered = true }",
    ]);
}
