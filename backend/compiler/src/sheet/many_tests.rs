//! Sheets that the ruleset names, their ids, values and sets, and lost quotes.

use proptest::prelude::*;

use super::tests::{hash, messages};
use crate::{Sources, compile, compile_with_warnings};

const GAME: &str = r#"
name = "tiny"
stats = ["health"]
kinds = { unit.zone = "board" }
cards.chief = { kind = "unit", health = 9 }
"#;

const CORE: &str = "id,card,kind,health\nEX1-134,SI:7,unit,3\n";
const WILDS: &str = "title;id;kind;health\nAraña;spider;unit;2\n";

/// The game, with further lines of TOML and these files.
fn game(lines: &str, files: &[(&str, &str)]) -> Sources {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", format!("{GAME}{lines}"));
    files.iter().for_each(|(name, text)| sources.insert(*name, *text));
    sources
}

fn named(sheet: &str) -> Sources {
    game("sheets = ['cards.csv']", &[("cards.csv", sheet)])
}

fn errors(sources: &Sources) -> Vec<String> {
    messages(&compile(sources).unwrap_err().0)
}

fn warnings(sources: &Sources) -> Vec<String> {
    messages(&compile_with_warnings(sources).unwrap().1)
}

#[track_caller]
fn assert_only(found: Vec<String>, start: &str) {
    assert!(matches!(&*found, [only] if only.starts_with(start)), "{start}: {found:?}");
}

#[test]
fn named_sheets_give_the_bytes_of_toml_in_any_order_and_any_spelling_of_their_paths() {
    let written = game(
        r#"cards.ex1_134 = { title = "SI:7", kind = "unit", health = 3 }
        cards.spider = { title = "Araña", kind = "unit", health = 2 }"#,
        &[],
    );
    for list in ["['sets/core.csv', 'ñu.csv']", "['./ÑU.CSV', 'Sets\\Core.csv']"] {
        let files = [("sets/core.csv", CORE), ("n\u{303}u.csv", WILDS)];
        let sources = game(&format!("sheets = {list}"), &files);
        assert_eq!(hash(&sources), hash(&written));
        assert_eq!(warnings(&sources), [""; 0]);
    }
}

#[test]
fn a_card_in_two_sheets_is_an_error_that_names_both_cells() {
    let files = [("a.csv", CORE), ("b.csv", "Second set\nhealth,id\n1,chief\n4,ex1_134")];
    for list in ["['a.csv', 'b.csv']", "['b.csv', 'a.csv']"] {
        let found = compile(&game(&format!("sheets = {list}"), &files)).unwrap_err().0;
        let twice = found.iter().find(|it| it.message.contains("two rows")).unwrap();
        assert_eq!(twice.file, "b.csv");
        assert_eq!(
            twice.message,
            "cell B4: `ex1_134` has two rows; the other is at cell A2 of a.csv"
        );
    }
}

#[test]
fn a_csv_file_that_nothing_names_is_warned_of_and_not_read() {
    let elk = ("cards.csv", "card,kind,health\nelk,unit,3");
    let sources = game("", &[elk, ("more.csv", "card,kind,health\nbear,unit,3")]);
    assert_eq!(hash(&sources), hash(&game("", &[elk])));
    let found = compile_with_warnings(&sources).unwrap().1;
    assert_eq!(found[0].file, "more.csv");
    let advice = r#"write `sheets = ["cards.csv", "more.csv"]`"#;
    assert_eq!(messages(&found), [format!("this file is not read; if it has cards, {advice}")]);

    let sources = game("sheets = []", &[elk]);
    assert_eq!(hash(&sources), hash(&game("", &[])));
    assert_eq!(warnings(&sources), ["this file is not read; if it has cards, add it to `sheets`"]);
}

#[test]
fn a_sheet_must_be_one_csv_file_in_the_folder() {
    for (item, start) in [
        ("'cor.csv'", "unknown file `cor.csv` -> core.csv"),
        ("'CORE.csv'", "`CORE.csv` is already another sheet"),
        ("'../x.csv'", "expected a path inside"),
        ("'/x.csv'", "expected a path inside"),
        ("'C:\\x.csv'", "expected a path inside"),
        ("'.old/x.csv'", "files and folders whose names start"),
        ("'sets/*.csv'", "expected the name of one file"),
        ("'x.xlsx'", "a sheet's name ends in `.csv`"),
        ("7", "expected a file's name"),
    ] {
        let sources = game(&format!("sheets = ['core.csv', {item}]"), &[("core.csv", CORE)]);
        assert_only(errors(&sources), start);
    }
}

#[test]
fn a_sheet_that_the_first_release_read_ignores_the_new_columns() {
    let sheet = "id,card,kind,health,set,values.power\nx17,elk,unit,3,core,5";
    let sources = game("", &[("cards.csv", sheet)]);
    assert_eq!(hash(&sources), hash(&game("cards.elk = { kind = 'unit', health = 3 }", &[])));
    let found = warnings(&sources);
    let reasons = ["`sheets` names this file", "has `sets`", "`values` lists it"];
    assert!(
        found.len() == 3 && found.iter().zip(reasons).all(|(it, why)| it.contains(why)),
        "{found:?}"
    );
}

#[test]
fn a_stat_named_id_keeps_its_column() {
    let mut sources = named("id,card,kind\n17,elk,unit");
    let game = GAME.replace("[\"health\"]", "['health', 'id']");
    sources.insert("ruleset.toml", format!("{game}sheets = 'cards.csv'"));
    let rules = compile(&sources).unwrap();
    let elk = &rules.catalogue().cards[1];
    assert_eq!((&*elk.name, &*elk.stats), ("elk", &[0, 17][..]));
}

#[test]
fn what_cannot_be_a_name_gets_advice() {
    let advice = |sheet| errors(&named(sheet))[0].rsplit("at most, ").next().unwrap().to_owned();
    assert!(advice("card,kind\nSI:7,unit").starts_with("so add a column `id`"));
    assert_eq!(advice("id,kind\n17,unit"), "as in `core_17`");
    assert_only(
        errors(&named("id,card,title,kind\nelk,Elk,Moose,unit")),
        "cell C1: beside `id`, `card` and `title` are the same column",
    );
}

#[test]
fn values_and_sets_are_columns() {
    let declared = r#"values = ["power"]
        sets = ["core", "deep_woods"]
        kinds.spell.on.play = { damage = "power", to = "foes" }
        "#;
    let sheet =
        "card,kind,Set,Values.Power\nzap,spell,Core,5\nstorm,spell,Deep Woods,2 + count(foes)";
    let written = r#"cards.zap = { kind = "spell", set = "core", values.power = 5 }
        cards.storm = { kind = "spell", set = "deep_woods", values.power = "2 + count(foes)" }"#;
    let with = |lines: &str, sheet: Option<&str>| {
        let mut sources = game("", &[]);
        sources.insert("more.toml", format!("{declared}cards.chief.set = 'core'\n{lines}"));
        sheet.into_iter().for_each(|sheet| sources.insert("cards.csv", sheet));
        sources
    };
    assert_eq!(hash(&with("", Some(sheet))), hash(&with(written, None)));
    for (from, to, start) in [
        (",5", ",1/2", "cell D2: this is not a number"),
        (",5", ",3-May", "cell D2: "),
        ("count(foes)", "count(fose)", "cell D3: unknown"),
        (",Core", ",Cor", "cell C2: unknown set `cor` -> core"),
    ] {
        let found = errors(&with("", Some(&sheet.replace(from, to))));
        assert!(found.iter().any(|it| it.starts_with(start)), "{start}: {found:?}");
    }
}

#[test]
fn a_lost_quote_is_an_error_that_names_its_cell() {
    let takes = |what| format!("this has lost its closing quote, and takes in the next {what}");
    for (rows, cell, fault) in [
        ("newt,unit,\"Ned \"\"Slick\"\",1,\ntoad,unit,\"Toad\",7,", "C2", takes("row")),
        ("newt,unit,\"Ned,1,\ntoad,unit,12\",7,", "C2", takes("row")),
        ("newt,unit,Ned,1,\"weak\ntoad,unit,Toad,7,\"fine\"", "E2", takes("row")),
        ("# newt,,\"cut\ntoad,unit,\"Toad\",7,", "C2", takes("row")),
        ("newt,unit,\"Ned,1,\"weak\"", "C2", takes("cell")),
        ("newt,unit,Ned,1,\ntoad,unit,\"Toad,7,", "C3", "this quote is never closed".into()),
        ("newt,unit,Ned \"\"Slick\"\"\",1,", "C2", "this ends with a quote that was never".into()),
    ] {
        for separator in [",", ";", "\t"] {
            let sheet = format!("card,kind,title,health,# note\n{rows}").replace(',', separator);
            for sources in [named(&sheet), game("", &[("cards.csv", &sheet)])] {
                assert_only(errors(&sources), &format!("cell {cell}: {fault}"));
            }
        }
    }
    let lost = [("cards.csv", "card,kind\nnewt,\"unit")];
    assert_only(errors(&game("decks.first.cards.newt = 1", &lost)), "cell B2: this quote is never");
    let header = named("card,\"kind,title\nnewt,unit,\"Ned\"");
    assert_only(errors(&header), &format!("cell B1: {}", takes("row")));
    assert_only(errors(&named("\"card,kind\nnewt,unit")), "cell A1: this quote is never closed");
}

#[test]
fn quotes_that_lose_nothing_are_read_as_before() {
    for (cell, title) in [
        ("A 12\"", "A 12\""),
        ("Ned \"Slick\"", "Ned \"Slick\""),
        ("\"Hail the\nchief, who leads, us\"", "Hail the\nchief, who leads, us"),
    ] {
        let sources = game("", &[("cards.csv", &format!("card,kind,title\nnewt,unit,{cell}"))]);
        assert_eq!(compile(&sources).unwrap().catalogue().cards[1].title, title);
    }
    let sheet = "card,kind,title\nnewt,unit,\"Big\" Bob";
    let first = game("", &[("cards.csv", sheet)]);
    assert_eq!(compile(&first).unwrap().catalogue().cards[1].title, "Big Bob");
    assert_only(warnings(&first), "cell C2: the first two quotes here are dropped");
    assert_only(errors(&named(sheet)), "cell C2: text follows the closing quote");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::with_cases(48)
    })]

    #[test]
    fn no_single_lost_quote_loses_a_card_or_moves_a_cell(
        texts in prop::collection::vec("[a-c]([a-c, \n\"]{0,4}[a-c\"])?|", 6),
    ) {
        let quoted = |text: &String| format!("\"{}\"", text.replace('"', "\"\""));
        let row = |(index, pair): (usize, &[String])| {
            format!("c{index},{},unit,{},{}\n", quoted(&pair[0]), index + 1, quoted(&pair[1]))
        };
        let rows: String = texts.chunks(2).enumerate().map(row).collect();
        let sheet = format!("id,title,kind,health,text\n{rows}");
        let whole = hash(&named(&sheet));
        for (at, _) in sheet.match_indices('"') {
            let damaged = format!("{}{}", &sheet[..at], &sheet[at + 1..]);
            match compile(&named(&damaged)) {
                Ok(rules) => prop_assert_eq!(rules.hash(), whole, "{}", damaged),
                Err(errors) => prop_assert!(errors.0[0].message.starts_with("cell "), "{errors}"),
            }
        }
    }
}
