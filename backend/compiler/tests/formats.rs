//! Sets and formats, on the game that their page shows.

use carom_compiler::{Sources, compile, compile_cases, compile_with_warnings};
use carom_protocol::{Deck, DeckCard};
use carom_rules::{
    ENGINE_VERSION, Meter, Ruleset, Seat, Setup, SetupError, State, Viewer, compiled::Compiled,
};
use prost::Message;

const PAGE: &str = include_str!("../../../docs/ruleset-formats.md");

const HEROES: &str = "
    deck.hero = 'crone'
    kinds.hero = { zone = 'hero', health = 9 }
    cards.crone = { kind = 'hero', set = 'marsh' }
    cards.ranger = { kind = 'hero' }
    decks.winter.hero = 'ranger'";

fn pond() -> &'static str {
    PAGE.split_once("```toml\n").unwrap().1.split_once("```").unwrap().0
}

fn sources(game: &str, more: &str) -> Sources {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", game);
    sources.insert("more.toml", more);
    sources
}

fn pond_with(more: &str) -> Ruleset {
    let (rules, warnings) =
        compile_with_warnings(&sources(pond(), more)).unwrap_or_else(|errors| panic!("{errors}"));
    assert_eq!(warnings, []);
    rules
}

fn four_of(card: &str) -> Deck {
    let cards = vec![DeckCard { card: card.into(), count: 4, ..DeckCard::default() }];
    Deck { cards, ..Deck::default() }
}

fn checked(rules: &Ruleset, format: &str, deck: &Deck) -> Result<Deck, String> {
    let format = rules.format(format).unwrap();
    rules.check_player_deck_in(format, deck, &Meter::unlimited()).map_err(|it| it.to_string())
}

fn start(rules: &Ruleset, format: Option<&str>, deck: Deck) -> Result<State, SetupError> {
    let (format, decks) = (format.map(str::to_owned), vec![deck; 2]);
    State::start(
        rules,
        &Setup { engine_version: ENGINE_VERSION, format, decks, ..Setup::default() },
    )
}

#[test]
fn a_format_refuses_other_sets_and_its_bans_in_the_words_of_its_page() {
    let rules = pond_with("cards.stone = { kind = 'animal' }");
    for card in ["heron", "pike"] {
        let refusal = checked(&rules, "standard", &four_of(card)).unwrap_err();
        assert!(PAGE.contains(&format!("not allowed: {refusal}.\n")), "{refusal}");
        assert_eq!(checked(&rules, "", &four_of(card)), Err(refusal));
        assert!(checked(&rules, "wild", &four_of(card)).is_ok());
        assert!(matches!(
            start(&rules, None, four_of(card)),
            Err(SetupError::Deck { seat: 0, .. })
        ));
        assert!(start(&rules, Some("wild"), four_of(card)).is_ok());
    }
    for card in ["frog", "otter", "stone"] {
        assert!(checked(&rules, "standard", &four_of(card)).is_ok(), "{card}");
    }
    let unknown = start(&rules, Some("tame"), four_of("frog")).unwrap_err().to_string();
    assert_eq!(unknown, "the ruleset has no format named \"tame\"; it has standard, wild");
}

#[test]
fn a_seat_that_names_no_deck_or_no_hero_gets_one_that_its_format_allows() {
    let rules = pond_with(HEROES);
    for (format, starter, hero) in [("standard", "winter", "ranger"), ("wild", "classic", "crone")]
    {
        assert_eq!(checked(&rules, format, &Deck::default()).unwrap().name, starter);
        assert_eq!(checked(&rules, format, &four_of("frog")).unwrap().hero, hero);
    }
    for named in [
        Deck { hero: "crone".into(), ..four_of("frog") },
        Deck { hero: "crone".into(), ..Deck::default() },
        Deck { name: "classic".into(), ..Deck::default() },
    ] {
        let refusal = checked(&rules, "standard", &named).unwrap_err();
        assert!(refusal.starts_with("\"crone\" is of the set \"marsh\""), "{refusal}");
    }

    let boss = "cards.boss = { kind = 'hero', bots_only = true }
        decks.lair = { hero = 'boss', cards.frog = 4 }";
    let rules = pond_with(&format!("{HEROES}\n{boss}"));
    assert_eq!(checked(&rules, "standard", &Deck::default()).unwrap().name, "winter");
}

#[test]
fn the_pool_holds_only_the_cards_of_the_matchs_format() {
    let more = "hand = { start = 'count(cards)', draw = 0 }\nformats.basic.sets = 'core'
        decks.frogs.cards.frog = 4\nformats.basic.banned = 'pike'";
    let dealt = |rules: &Ruleset, format| {
        let state = start(rules, format, Deck::default()).unwrap();
        let view = state.view(rules, Viewer::Seat(Seat::PAIR[0]));
        let imagined = State::from_view(rules, Seat::PAIR[0], &view, [0; 32]);
        assert_eq!(imagined.view(rules, Viewer::Spectator).format, view.format);
        (view.seats[0].hand_count, view.format)
    };
    let rules = pond_with(more);
    let formats = [Some("basic"), Some("standard"), Some("wild"), None];
    assert_eq!(formats.map(|format| dealt(&rules, format)), [(1, 1), (2, 2), (4, 3), (2, 2)]);

    let with_no_default = compile(&sources(&pond().replace("default_format", "#"), more)).unwrap();
    assert_eq!(dealt(&with_no_default, None), (4, 0));
}

#[test]
fn a_card_that_an_effect_or_a_scenario_names_is_in_every_format() {
    let mut sources = sources(
        pond(),
        "cards.egg = { kind = 'animal', set = 'marsh', on.play = [
            { summon = 'pike' }, { summon = 'random(cards, 9)' },
        ] }",
    );
    sources.insert(
        "tests/cases.toml",
        "[cases.hatches]
        seat_0 = { hand = ['egg'], board = ['heron'] }
        do = { play = 'egg' }
        expect = 'count(friends) == 5'",
    );
    let cases = compile_cases(&sources).unwrap_or_else(|errors| panic!("{errors}"));
    assert_eq!(cases.run().map(|case| case.failures).collect::<Vec<_>>(), [[]]);
}

#[test]
fn a_set_comes_from_a_card_its_kind_or_a_sheet() {
    let mut sources = sources(
        pond(),
        "kinds.fish = { set = 'frost' }\ncards.char.kind = 'fish'\ncards.eel = { kind = 'fish', set = 'marsh' }",
    );
    sources.insert("cards.csv", "card,kind,set\nnewt,animal,Marsh\n");
    let rules = compile(&sources).unwrap_or_else(|errors| panic!("{errors}"));
    let set_of = |name| &rules.catalogue().cards.iter().find(|it| it.name == name).unwrap().set;
    assert_eq!(["char", "eel", "newt"].map(set_of), ["frost", "marsh", "marsh"]);
    assert_eq!(rules.catalogue().formats[1].sets, ["core", "marsh", "frost"]);
}

#[test]
fn each_mistake_is_reported_at_its_line() {
    let errors = [
        (
            "cards.eel = { kind = 'animal', set = 'mrash' }",
            "unknown set `mrash`; did you mean `marsh`?",
        ),
        ("formats.new.sets = ['core', 'frots']", "unknown set `frots`"),
        ("formats.new.sets = ['core', 'core']", "listed twice"),
        ("formats.new.banned = ['herron']", "unknown card `herron`"),
        ("formats.new.bans = ['heron']", "unknown format key `bans`"),
        ("formats.New = {}", "a name starts with"),
        ("formats.new.banned = ['frog']", "In `classic`, \"frog\" is banned in the format \"new\""),
        ("formats.new.sets = []", "allows no starter deck"),
    ];
    for (mistake, words) in errors {
        let said = compile(&sources(pond(), &format!("\n{mistake}"))).unwrap_err().to_string();
        assert!(said.starts_with("more.toml:2:") && said.contains(words), "{said}");
    }
    let changes = [
        ("= \"standard\"", "= \"standrad\"", "unknown format `standrad`"),
        ("stats = [", "stats = [\"set\", ", "`set` is a stat"),
        ("\nsets = [\"core\", \"marsh\"", "\n# ", "needs the ruleset to list it"),
    ];
    for (old, new, words) in changes {
        let said = compile(&sources(&pond().replace(old, new), "")).unwrap_err().to_string();
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn what_does_nothing_gets_a_warning() {
    let warned = |game: &str, more: &str| {
        let compiled = compile_with_warnings(&sources(game, more));
        let (_, warnings) = compiled.unwrap_or_else(|errors| panic!("{errors}"));
        warnings.iter().map(|warning| format!("{warning}\n")).collect::<String>()
    };
    let token = "cards.egg = { kind = 'animal', collectible = false }\nformats.wild.banned = 'egg'";
    let only_for_bots = HEROES.replace("kind = 'hero' }", "kind = 'hero', bots_only = true }");
    let cases = [
        (warned(pond(), token), "`egg` is not collectible"),
        (warned(&pond().replace("[\"pike\"]", "[\"heron\"]"), ""), "which the format lacks"),
        (
            warned(&pond().replace("\"marsh\", ", "\"marsh\", \"dune\", "), ""),
            "no card has `set = \"dune\"`",
        ),
        (
            warned(pond(), &only_for_bots),
            "they get `winter`, and the hero \"ranger\" is only for bots",
        ),
    ];
    for (said, words) in cases {
        assert!(said.contains(words), "{words}: {said}");
    }
}

#[test]
fn sets_need_engine_version_2_but_no_new_client_and_a_stat_named_set_needs_neither() {
    let rules = pond_with("");
    assert_eq!((rules.engine_version(), rules.catalogue().lowest_level), (2, 0));
    let bare = "name = 'bare'\ndeck.size = 4\nkinds.animal = {}\ncards.frog.kind = 'animal'";
    let version = |more| compile(&sources(bare, more)).unwrap().engine_version();
    assert_eq!(version("sets = 'core'\ncards.frog.set = 'core'"), 2);
    assert_eq!(version("formats.open = {}"), 2);
    assert_eq!(version("stats = 'set'\ncards.frog.set = 3"), 1);
}

#[test]
fn damaged_formats_do_not_load() {
    let damages: [fn(&mut carom_protocol::Catalogue); 5] = [
        |listed| listed.formats[0].banned = vec![4],
        |listed| listed.formats[0].banned = vec![2, 1],
        |listed| listed.formats[1].name = "standard".into(),
        |listed| listed.default_format = "tame".into(),
        |listed| {
            let named = |number: u8| carom_protocol::FormatInfo {
                name: number.to_string(),
                ..Default::default()
            };
            listed.formats.extend((0..63).map(named));
        },
    ];
    let sound = Compiled::decode(pond_with("").bytes()).unwrap();
    for damage in damages {
        let mut compiled = sound.clone();
        damage(&mut compiled.catalogue);
        let refusal = Ruleset::load(compiled.encode_to_vec()).unwrap_err().to_string();
        assert!(refusal.contains("format"), "{refusal}");
    }
}
