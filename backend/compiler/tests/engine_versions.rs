//! What each engine version makes of a ruleset: which it loads, and how it plays the corrected rules.

use carom_compiler::{Sources, compile, compile_cases, compile_with_warnings, shipped};
use carom_protocol::Deck;
use carom_rules::{
    DeckError, ENGINE_VERSION, Engine, LoadError, Ruleset, Seat, Setup, SetupError, State,
    compiled::Compiled, limits::MAX_RULESET_BYTES,
};
use prost::Message;

const GAME: &str = include_str!("corrections/ruleset.toml");
const BOSS: &str = "cards.boss = { kind = 'hero', health = 500, bots_only = true }";

fn game_with(files: &[(&str, &str)]) -> Sources {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", GAME);
    for &(name, text) in files {
        sources.insert(name, text);
    }
    sources
}

fn ruleset_with(text: &str) -> Ruleset {
    compile(&game_with(&[("more.toml", text)])).unwrap_or_else(|errors| panic!("{errors}"))
}

fn failures(engine: Engine, cases: &str) -> Vec<String> {
    failures_with(engine, "", cases)
}

fn failures_with(engine: Engine, cards: &str, cases: &str) -> Vec<String> {
    let define = format!("{cards}\ndefine.corrected = {}", engine > Engine::FIRST);
    let sources = game_with(&[("define.toml", &define), ("tests/cases.toml", cases)]);
    let cases = compile_cases(&sources).unwrap_or_else(|errors| panic!("{errors}"));
    assert!(cases.run().len() > 0);
    let failures = cases.run_under(engine).flat_map(|case| case.failures);
    failures.map(|failure| failure.to_string()).collect()
}

#[test]
fn only_a_game_of_level_2_says_which_cards_are_heroes() {
    let is_listed_as_hero = |more: &str, name: &str| {
        let rules = ruleset_with(&format!("{more}\ncards.queen = {{ kind = 'hero', health = 5 }}"));
        rules.catalogue().cards.iter().find(|card| card.name == name).unwrap().hero
    };
    assert!(is_listed_as_hero("zones.exile.cards = ['newt']", "queen"));
    assert!(!is_listed_as_hero("zones.exile.cards = ['newt']\ncards.ant.kind = 'unit'", "ant"));
    assert!(!is_listed_as_hero("", "queen"));
}

#[test]
fn each_version_plays_the_corrected_rules_in_its_own_way() {
    for engine in Engine::all() {
        let failed = failures(engine, include_str!("corrections/cases.toml"));
        assert!(failed.is_empty(), "{engine:?}:\n{}", failed.join("\n"));
    }
}

#[test]
fn an_ability_has_the_uses_of_each_of_its_grants() {
    for (engine, uses) in [(Engine::FIRST, 1), (Engine::LATEST, 2)] {
        let zap = "{ play = 'me.hero', ability = 'zap'";
        let case = format!(
            "[cases.wand]
            seat_0.hand = ['wand', 'wand']
            do = [{{ play = 'wand' }}, {{ play = 'wand' }}, {} {zap}, rejected = 'used_up' }}]
            expect = 'opponent.hero.wounds == 3 * {uses}'",
            format!("{zap} }},").repeat(uses)
        );
        assert_eq!(failures(engine, &case), [""; 0], "{engine:?}");
    }
}

#[test]
fn the_shipped_games_keep_the_bytes_that_release_0_1_0_gave_them() {
    let released = [
        ("classic", "98ff06bf26ecce9ba2c6db6b9ef8d2e2c30ba4632e2f0210b8f0497aafcb73a6"),
        ("duel", "954bb425f12e15a8930dbcb333568432d4ea71474097b7cedc373961ca0fa582"),
        ("lanes", "ae60da3a2b72d23a70140f573b1385b2abddd367d1585dbb8c16e5ad5ae27f05"),
    ];
    for (game, hash) in released {
        let ruleset = compile(&shipped().find(|(name, _)| *name == game).unwrap().1).unwrap();
        assert_eq!(format!("{ruleset:?}"), format!("Ruleset({game}, {hash})"));
        assert_eq!(ruleset.engine_version(), 1);
    }
}

#[test]
fn a_ruleset_needs_version_2_only_when_it_uses_something_of_it() {
    let unused = ruleset_with(&BOSS.replace("true", "false"));
    let absent = ruleset_with(&BOSS.replace(", bots_only = true", ""));
    assert_eq!((unused.engine_version(), unused.bytes()), (1, absent.bytes()));

    // Release 0.1.0 refuses every format but 1.
    let used = ruleset_with(BOSS);
    assert_eq!((used.engine_version(), Compiled::decode(used.bytes()).unwrap().format), (2, 2));
}

#[test]
fn a_stat_or_a_column_named_bots_only_means_what_it_did() {
    let mut sources = game_with(&[("more.toml", "cards.boss = { kind = 'hero', bots_only = 7 }")]);
    sources.insert("ruleset.toml", GAME.replace(r#"["health"]"#, r#"["health", "bots_only"]"#));
    let ruleset = compile(&sources).unwrap();
    let boss = ruleset.catalogue().cards.iter().find(|card| card.name == "boss").unwrap();
    assert_eq!((ruleset.engine_version(), &boss.stats[..]), (1, &[0, 7][..]));

    let sheet = ("cards.csv", "card,kind,health,bots_only\nboss,hero,9,perhaps");
    let (ruleset, warnings) = compile_with_warnings(&game_with(&[sheet])).unwrap();
    assert_eq!(ruleset.engine_version(), 1);
    assert!(warnings.iter().any(|it| it.message.contains("`bots_only` is ignored")));
}

#[test]
fn a_newer_ruleset_is_told_from_a_damaged_one() {
    let with_format = |ruleset: Ruleset, format| {
        Compiled { format, ..Compiled::decode(ruleset.bytes()).unwrap() }.encode_to_vec()
    };
    let next = ENGINE_VERSION + 1;
    let newer = with_format(ruleset_with(""), next);
    // A later release may raise the limit, or store a field in a way that this one cannot decode.
    let larger = [&newer[..], &[0x78, 1].repeat(MAX_RULESET_BYTES / 2)].concat();
    let changed = [&newer[..], &[0x10, 1]].concat();
    for bytes in [newer, larger, changed] {
        assert!(matches!(Ruleset::load(bytes), Err(LoadError::Newer(version)) if version == next));
    }

    let cut = ruleset_with(BOSS).bytes()[..100].to_vec();
    assert!(matches!(Ruleset::load(cut), Err(LoadError::Garbled(_))));
    for (text, format) in [("", 0), ("", 2), (BOSS, 1)] {
        let loaded = Ruleset::load(with_format(ruleset_with(text), format));
        assert!(matches!(loaded, Err(LoadError::Invalid(_))), "{format}: {loaded:?}");
    }
}

fn setup(engine_version: u32, hero: &str) -> Setup {
    let decks = vec![Deck { hero: hero.into(), ..Deck::default() }; 2];
    Setup { engine_version, seed: [3; 32], decks, ..Setup::default() }
}

#[test]
fn a_match_cannot_start_below_the_version_of_its_ruleset() {
    let refused = State::start(&ruleset_with(BOSS), &setup(1, "chief")).unwrap_err();
    assert_eq!(refused, SetupError::RulesetTooNew { needs: 2, has: 1 });
}

#[test]
fn a_hero_for_bots_is_refused_to_players_and_still_plays() {
    let ruleset = ruleset_with(&format!("{BOSS}\nscenarios.lair.seat_1.hero = 'boss'"));
    let refused = Err(DeckError::BotsOnly("boss".into()));
    let boss = Deck { hero: "boss".into(), ..Deck::default() };

    assert_eq!(ruleset.check_player_deck(&boss).map(drop), refused);
    assert_eq!(Seat::PAIR.map(|seat| ruleset.check_player_seat("lair", seat)), [Ok(()), refused]);
    assert_eq!(ruleset.check_player_deck(&Deck::default()).unwrap().hero, "chief");
    assert!(State::start(&ruleset, &setup(2, "boss")).is_ok());
}

#[test]
fn a_bosss_starter_deck_is_the_default_only_if_it_is_named_and_then_with_a_warning() {
    let decks =
        format!("{BOSS}\ndecks.a = {{ hero = 'boss', cards.jab = 1 }}\ndecks.b.cards.jab = 2");
    assert_eq!(ruleset_with(&decks).check_player_deck(&Deck::default()).unwrap().name, "b");

    let mut sources = game_with(&[("more.toml", &decks)]);
    sources.insert("ruleset.toml", GAME.replace("copies = 2", "copies = 2, default = 'a'"));
    let (_, warnings) = compile_with_warnings(&sources).unwrap();
    assert!(matches!(&warnings[..], [it] if it.message.contains("names no deck is refused")));
}

#[test]
fn a_hidden_card_is_named_by_no_likeness_on_the_board_or_in_the_discards() {
    let cards = "cards.echo = { kind = 'spell', on.play = { copy = 'me.secrets' } }
        cards.bury = { kind = 'spell', on.play = { create = 'friends[face_down].first', into = 'discards' } }";
    let cases = "[cases.secret]
        seat_0.hand = ['spy', 'echo']
        do = [{ play = 'spy' }, { play = 'echo' }]
        expect = 'count(friends[face_down]) == if(corrected, 1, 0)'
        [cases.discards]
        seat_0.hand = ['mole', 'bury']
        do = [{ play = 'mole' }, { play = 'bury' }]
        expect = 'count(me.discards[mole]) == if(corrected, 0, 1)'";
    for engine in Engine::all() {
        assert_eq!(failures_with(engine, cards, cases), [""; 0], "{engine:?}");
    }
}

#[test]
fn only_a_hero_can_be_for_bots() {
    let text = "\ncards.imp = { kind = 'unit', bots_only = true }";
    let errors = compile(&game_with(&[("more.toml", text)])).unwrap_err().0;
    assert!(matches!(&errors[..], [it] if it.line == 2 && it.message.contains("only a hero")));
}

#[test]
fn collectible_on_a_hero_is_warned_of_once_at_its_line() {
    let text = "cards.imp = { kind = 'unit', collectible = false }
        cards.boss = { kind = 'hero', collectible = false }
        kinds.titan = { zone = 'hero', collectible = false }
        cards.ymir.kind = 'titan'
        cards.zeus.kind = 'titan'
        cards.wyrm = { kind = 'hero', collectible = false, bots_only = true }";
    let (_, warnings) = compile_with_warnings(&game_with(&[("more.toml", text)])).unwrap();

    assert_eq!(warnings.iter().map(|it| it.line).collect::<Vec<_>>(), [2, 3]);
    assert!(warnings.iter().all(|it| it.message.contains("`bots_only = true`")));
}
