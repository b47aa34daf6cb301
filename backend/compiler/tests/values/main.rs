//! A card's values, and the texts that show them.

mod errors;
mod views;

use carom_compiler::{Sources, compile, compile_cases, compile_with_warnings};
use carom_protocol as wire;
use carom_rules::Ruleset;

const PAGE: &str = include_str!("../../../../docs/ruleset-text.md");

fn sources(files: &[(&str, &str)]) -> Sources {
    let mut sources = Sources::default();
    files.iter().for_each(|&(name, text)| sources.insert(name, text));
    sources
}

fn game_with(name: &str, text: &str) -> Sources {
    sources(&[("ruleset.toml", include_str!("ruleset.toml")), (name, text)])
}

fn compiled(sources: &Sources) -> Ruleset {
    compile(sources).unwrap_or_else(|errors| panic!("{errors}"))
}

fn card<'r>(rules: &'r Ruleset, name: &str) -> &'r wire::CardInfo {
    rules.catalogue().cards.iter().find(|card| card.name == name).unwrap()
}

#[test]
fn effects_read_the_values_of_the_card_that_they_were_written_for() {
    let cases = compile_cases(&game_with("tests/cases.toml", include_str!("cases.toml")));
    let cases = cases.unwrap_or_else(|errors| panic!("{errors}"));
    assert_eq!(cases.run().len(), 9);
    for case in cases.run() {
        assert_eq!(case.failures, [], "{}", case.name);
    }
}

#[test]
fn the_catalogue_has_finished_texts_and_parts_only_for_what_can_change() {
    let rules = compiled(&game_with("more.toml", ""));
    let texts = ["spark", "flame", "surge", "fork"]
        .map(|name| card(&rules, name))
        .map(|card| (card.text.as_str(), card.live_text.is_empty()));
    assert_eq!(
        texts,
        [("Deal 2.", true), ("Deal 5.", true), ("Deal 6.", false), ("Costs 1.", false)]
    );

    // The archer and the bowman share one `fire`.
    let abilities: Vec<_> = rules.catalogue().abilities.iter().map(|it| &it.text).collect();
    assert_eq!(abilities, ["Go X steps.", "Deal 3.", "Deal 6.", "Deal X, heal 6."]);
    assert_eq!(rules.catalogue().modes[0].text, "Draw nothing.");
}

#[test]
fn a_printed_number_reads_printed_cards_and_takes_all_else_as_zero() {
    for (value, printed) in [
        ("attack * cost - 1", 11),
        ("7 / (turn + 2) + me.mana + wounds", 3),
        ("max(2, count(foes)) + min(foes.first.attack, 5)", 2),
        ("if(roams and unit, 8, 9) + if(spell or attack < 4, 100, 0)", 8),
        ("twice(cannon.attack) + flame.power", 9),
        ("abs(-7 % attack) + 1 / 0", 3),
        ("100000 * 100000", 1_000_000_000),
    ] {
        let keys = "kind = 'unit', keywords = 'roams', attack = 4, cost = 3, text = '{power}'";
        let more = format!("cards.imp = {{ {keys}, values.power = '{value}' }}");
        let rules = compiled(&game_with("more.toml", &more));
        assert_eq!(card(&rules, "imp").text, printed.to_string(), "{value}");
    }
}

const PLAIN: &str = "name = 'plain'\nkinds.spell = {}\ndeck.size = 2\n";

#[test]
fn values_that_never_change_compile_to_the_bytes_of_plain_numbers() {
    let plain = "cards.dig = { kind = 'spell', text = 'Draw 3 cards.', on.play.draw = 3 }";
    let live = "values = ['n']\nlive_text = true\n[cards.dig]\nkind = 'spell'\nvalues.n = 3\n\
                text = 'Draw {n, plural, one {a card} other {# cards}}.'\non.play.draw = 'n'";
    let [plain, live] =
        [plain, live].map(|it| compiled(&sources(&[("ruleset.toml", &format!("{PLAIN}{it}"))])));
    assert_eq!((live.bytes(), live.engine_version()), (plain.bytes(), 1));
}

#[test]
fn a_changing_number_or_a_kind_with_two_sets_of_values_needs_engine_version_2() {
    for more in [
        "live_text = true\nstats = ['n']\ncards.dig = { kind = 'spell', text = '{n}' }",
        "values = ['n']\nkinds.spell.on.play.draw = 'n'\n\
         cards = { a = { kind = 'spell', values.n = 1 }, b = { kind = 'spell', values.n = 2 } }",
    ] {
        let rules = compiled(&sources(&[("ruleset.toml", PLAIN), ("more.toml", more)]));
        assert_eq!((rules.engine_version(), rules.catalogue().lowest_level), (2, 0));
    }
}

#[test]
fn a_ruleset_that_does_not_ask_keeps_its_braces_and_its_stat_named_values() {
    let more =
        "stats = ['values']\ncards.dig = { kind = 'spell', values = 4, text = '{values} {' }";
    let rules = compiled(&sources(&[("ruleset.toml", PLAIN), ("more.toml", more)]));
    let dig = card(&rules, "dig");
    assert_eq!((dig.text.as_str(), &dig.stats[..]), ("{values} {", &[4][..]));
}

#[test]
fn each_example_of_the_page_can_be_added_to_its_first() {
    let examples: Vec<_> =
        PAGE.split("```toml\n").skip(1).map(|rest| rest.split_once("```").unwrap().0).collect();
    assert!(examples.len() > 3);
    let names: Vec<_> = (0..examples.len()).map(|index| format!("{index}.toml")).collect();
    let mut files: Vec<_> = names.iter().map(String::as_str).zip(examples).collect();
    files[0].0 = "ruleset.toml";
    let compiled = compile_with_warnings(&sources(&files));
    let (rules, warnings) = compiled.unwrap_or_else(|errors| panic!("{errors}"));
    assert_eq!(warnings, []);
    for card in rules.catalogue().cards.iter().filter(|card| !card.text.is_empty()) {
        assert!(PAGE.contains(&format!("\"{}\"", card.text)), "{}", card.text);
    }
}
