use carom_protocol::{Catalogue, Entity, NamedValue};
use carom_rules::{Ruleset, compiled::Compiled};
use proptest::prelude::*;
use prost::Message;

use crate::{
    Compilation, Error, Sources, TextRow, compile, compile_fully, refresh_languages, shipped, text,
};

const GAME: &str = r#"
name = "tiny"
title = "Tiny"
language = "en"
languages.ru.sheet = "text/ru.csv"
live_text = true
stats = ["health"]
values = ["draws"]
answers = ["pay_up", "refuse"]
answer_titles.refuse = "Never!"
sets = ["core"]
formats.open = { title = "Open", sets = ["core"] }
turns.phases = ["main"]
phases.main.title = "Main phase"
zones.vault.title = "Vault"

[kinds.study]
set = "core"
text = "Draw {draws, plural, one {a card} other {# cards}}."
on.play.draw = "draws"

[cards]
glance = { kind = "study", title = "Glance", values.draws = 1 }
cram = { kind = "study", title = "Cram", values.draws = "2 + count(foes)" }

[cards.owl]
kind = "study"
title = "Owl"
zone = "board"
health = 2
values.draws = 5
abilities.hoot.text = "+1, or \"so\""
abilities.hoot.modes.soft = { text = "Softly.", do.choose = "pay_up + refuse", do.prompt = "pay_the_toll" }
abilities.hoot.modes.loud = { do = { move = "self", into = "vault" } }

[scenarios.lesson]
turns = [{ instruction = "Play." }, { instruction = "Wait." }, { instruction = "Play." }]
"#;

const RUSSIAN: &str = r#"key,old source,source,translation
title,,Tiny,Кроха
answers.pay_up.title,,Pay up,Заплатить
answers.refuse.title,,Never!,Никогда!
cards.cram.title,,Cram,Зубрёжка
cards.glance.title,,Glance,Взгляд
cards.owl.title,,Owl,Сова
cards.owl.abilities.hoot.text,,"'+1, or ""so""","'+1, или около"
cards.owl.abilities.hoot.modes.soft.text,,Softly.,Тихо.
formats.open.title,,Open,Открытый
kinds.study.text,,"Draw {draws, plural, one {a card} other {# cards}}.","Возьмите {draws, plural, one {# карту} few {# карты} many {# карт} other {# карты}}."
phases.main.title,,Main phase,Основная фаза
prompts.pay_the_toll.title,,Pay the toll,Заплатите пошлину
zones.vault.title,,Vault,Хранилище
scenarios.lesson.turns.1.instruction,,Play.,Играйте.
scenarios.lesson.turns.2.instruction,,Wait.,Ждите.
"#;

const SHEET: &str = "text/ru.csv";

fn game(toml: &str, sheet: impl Into<Vec<u8>>) -> Sources {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", toml);
    sources.insert(SHEET, sheet);
    sources
}

fn compiled(sources: &Sources) -> Compilation {
    compile_fully(sources).unwrap_or_else(|errors| panic!("{errors}"))
}

fn messages(found: &[Error]) -> Vec<&str> {
    found.iter().map(|it| it.message.as_str()).collect()
}

/// The sources after `carom ruleset translate`, which a second run must leave as they are.
fn translated(mut sources: Sources) -> Sources {
    let changed = refresh_languages(&sources).unwrap_or_else(|errors| panic!("{errors}"));
    changed.iter().for_each(|(name, bytes)| sources.insert(name, bytes));
    assert_eq!(refresh_languages(&sources), Ok(Sources::default()));
    sources
}

fn sheet_of(sources: &Sources) -> String {
    text::decode(sources.get(SHEET).unwrap()).unwrap()
}

fn keys(rows: &[TextRow]) -> Vec<&str> {
    rows.iter().map(|row| row.key.as_str()).collect()
}

fn titles(catalogue: &Catalogue) -> Vec<&str> {
    catalogue.cards.iter().map(|card| card.title.as_str()).collect()
}

#[test]
fn every_text_that_a_player_sees_is_translated_and_nothing_else_changes() {
    let Compilation { ruleset, warnings, languages } = compiled(&game(GAME, RUSSIAN));
    assert_eq!((messages(&warnings), languages[0].translated), (vec![], 15));
    assert_eq!(ruleset.engine_version(), 2);
    let (own, russian) = (ruleset.catalogue(), ruleset.catalogue_in("ru"));
    assert_eq!(&ruleset.catalogue_in("en"), own);
    assert_eq!((&*own.language, &*russian.language), ("en", "ru"));
    assert_eq!(russian.languages, ["en", "ru"]);
    assert_eq!(titles(&russian), ["Зубрёжка", "Взгляд", "Сова"]);
    let texts: Vec<_> = russian.cards.iter().map(|card| &card.text).collect();
    assert_eq!(texts, ["Возьмите 2 карты.", "Возьмите 1 карту.", "Возьмите 5 карт."]);
    let others = [
        &russian.title,
        &russian.abilities[0].text,
        &russian.modes[1].text,
        &russian.phases[0].title,
        &russian.zones[0].title,
        &russian.formats[0].title,
        &russian.prompt_titles[0],
    ];
    let expected = [
        "Кроха",
        "+1, или около",
        "Тихо.",
        "Основная фаза",
        "Хранилище",
        "Открытый",
        "Заплатите пошлину",
    ];
    assert_eq!(others, expected);
    assert_eq!(own.answer_titles, ["Pay up", "Never!"]);
    assert_eq!(russian.answer_titles, ["Заплатить", "Никогда!"]);
    let instructions = russian.instructions.iter().map(|it| (&*it.original, &*it.text));
    assert!(instructions.eq([("Play.", "Играйте."), ("Wait.", "Ждите.")]));
    assert_eq!((&russian.prompts, &russian.answers), (&own.prompts, &own.answers));
}

#[test]
fn a_live_number_takes_the_plural_forms_of_the_language_that_shows_it() {
    let toml = GAME
        .replace("live_text", "languages.uk = { sheet = 'uk.csv', fallback = 'ru' }\nlive_text");
    let mut sources = game(&toml, RUSSIAN);
    sources.insert("uk.csv", "key,source,translation\ncards.owl.title,Owl,Пугач");
    let ruleset = compiled(&sources).ruleset;
    let shown = |tag, number| {
        let values = vec![NamedValue { name: 0, number }];
        let cram = Entity { card: Some(0), values, ..Entity::default() };
        ruleset.catalogue_in(tag).entity_text(&cram).unwrap()
    };
    assert_eq!(shown("en", 21), "Draw 21 cards.");
    assert_eq!(shown("ru", 21), "Возьмите 21 карту.");
    assert_eq!(shown("uk", 11), "Возьмите 11 карт.");
}

#[test]
fn a_request_and_a_missing_text_each_go_to_the_nearest_language() {
    let declared = "languages.pt.sheet = 'pt.csv'\nlanguages.pt-BR.sheet = 'br.csv'\nlive_text";
    let mut sources = game(&GAME.replace("live_text", declared), RUSSIAN);
    sources.insert(
        "pt.csv",
        "key,source,translation\ncards.owl.title,Owl,Mocho\ncards.cram.title,Cram,Marrar",
    );
    sources.insert("br.csv", "key,source,translation\ncards.owl.title,Owl,Coruja");
    let ruleset = compiled(&sources).ruleset;
    assert_eq!(titles(&ruleset.catalogue_in("pt-BR")), ["Marrar", "Glance", "Coruja"]);
    assert_eq!(titles(&ruleset.catalogue_in("pt-PT")), ["Marrar", "Glance", "Mocho"]);
    let long = format!("ru-{}", "é".repeat(500));
    for (asked, given) in
        [("PT_br", "pt-BR"), ("ru-Cyrl-RU", "ru"), ("fr", "en"), ("", "en"), (&long, "ru")]
    {
        assert_eq!(ruleset.nearest_language(asked), given);
    }
}

#[test]
fn a_language_sheet_is_the_same_however_a_spreadsheet_saves_it() {
    let clean = compile(&game(GAME, RUSSIAN)).unwrap().hash();
    let (header, rows) = RUSSIAN.split_once('\n').unwrap();
    let reversed = rows.lines().rev().collect::<Vec<_>>().join("\n");
    let separated = |separator: &str| {
        let outside_quotes = |(index, part): (usize, &str)| {
            if index % 2 == 0 { part.replace(',', separator) } else { part.to_owned() }
        };
        RUSSIAN.split('"').enumerate().map(outside_quotes).collect::<Vec<_>>().join("\"")
    };
    let variants = [
        format!("sep=;\n{}", separated(";")),
        format!("\u{feff}{}", separated("\t").replace('\n', "\r\n")),
        format!("Russian,,,\n\n Key ,Old Source,SOURCE,Translation\n{reversed}\n,,,\n# End"),
        format!("{reversed}\n{header}"),
        RUSSIAN.replace("\"'+", "\"+"),
        RUSSIAN.replace('ё', "е\u{308}").replace("Main phase", "Main\u{a0}phase "),
        RUSSIAN.replace("\"\"so\"\"", "“so”"),
        RUSSIAN.replace('\n', ",\"a\nnote\"\n"),
    ];
    for variant in variants {
        let wide = format!("\u{feff}{variant}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [variant.clone().into_bytes(), wide] {
            let sources = game(GAME, bytes);
            assert_eq!(compiled(&sources).ruleset.hash(), clean, "{variant}");
            assert_eq!(compiled(&translated(sources)).ruleset.hash(), clean, "{variant}");
        }
    }
}

#[test]
fn what_is_wrong_in_a_language_sheet_is_an_error_at_its_cell() {
    let long = "я".repeat(1_001);
    for (from, to, start) in [
        ("Возьмите {draws", "Возьмите {карты", "cell D11: unknown number `{карты}`"),
        ("Тихо.", "Тихо {health}.", "cell D9: unknown number `{health}`"),
        ("Тихо.", "Тихо {", "cell D9: expected a name"),
        ("Сова", "Сова {draws}", "cell D7: only the text of a card"),
        ("Сова", "#NAME?", "cell D7: the spreadsheet left its error"),
        ("Сова", "Сова, филин", "cell E7: this column has no header"),
        ("Сова", &long, "cell D7: text may have 2000 bytes"),
        ("Сова", "\"Сова", "cell D7: this has lost its closing quote"),
        ("cards.owl.title", "", "cell D7: this row has no key"),
        ("cards.owl.title", "Title", "cell A7: `Title` has two rows; the other is at cell A2"),
        ("key,", "key,notes,", "cell D2: this row has fewer cells than the header"),
        ("old source", "old,notes", "cell D2: this row has fewer cells than the header"),
        ("old source", "Source", "cell C1: there are two columns `source`"),
        ("translation\n", "ru\n", "the sheet needs a header"),
    ] {
        let errors = compile(&game(GAME, RUSSIAN.replace(from, to))).unwrap_err().0;
        assert!(
            errors[0].message.starts_with(start) && errors[0].file == SHEET,
            "{start}: {errors:?}"
        );
    }
    let old_code_pages: [(&[u8], _); 2] =
        [(b"\xd1\xee\xe2\xe0", "this is not UTF-8"), (b"????", "letters here")];
    for (cell, start) in old_code_pages {
        let sheet = [b"key,source,translation\ncards.owl.title,Owl,", cell].concat();
        let errors = compile(&game(GAME, sheet)).unwrap_err().0;
        assert!(errors[0].message.starts_with(&format!("cell C2: {start}")), "{errors:?}");
    }
}

#[test]
fn a_translation_that_drops_a_number_or_a_form_is_warned_of() {
    let warned = |sheet: String| messages(&compiled(&game(GAME, sheet)).warnings).join("\n");
    let few = warned(RUSSIAN.replace(" few {# карты}", ""));
    assert!(few.starts_with("cell D11: the language `ru` needs the form `few`"), "{few}");
    let fixed = warned("key,source,translation\nkinds.study.text,,Возьмите 2.".to_owned());
    assert_eq!(fixed, "cell C2: this leaves out `{draws}`, and so will not follow that number");
}

#[test]
fn what_is_wrong_in_a_declaration_is_an_error() {
    let declared = "languages.ru.sheet = \"text/ru.csv\"";
    for (from, to, start) in [
        ("language = \"en\"", "", "say which language"),
        ("language = \"en\"", "language = 'English'", "expected a language's tag"),
        ("language = \"en\"", "language = 'ru'", "`ru` is the ruleset's own"),
        ("languages.ru", "languages.ru_ru", "expected a language's tag"),
        ("text/ru.csv", "text/rus.csv", "there is no file `text/rus.csv`"),
        ("text/ru.csv", "../ru.csv", "expected a path inside"),
        ("text/ru.csv", "cards.csv", "`cards.csv` is already another sheet"),
        (declared, "languages.ru = {}", "this needs the key `sheet`"),
        (declared, "languages.ru = { sheet = 'a.csv', fallback = 'de' }", "unknown language `de`"),
        (
            declared,
            "languages.ru = { sheet = 'a.csv', fallback = 'ru' }",
            "the fallbacks of `ru` lead",
        ),
        ("answer_titles.refuse", "answer_titles.refuze", "unknown answer `refuze`"),
    ] {
        let errors = compile(&game(&GAME.replace(from, to), RUSSIAN)).unwrap_err().0;
        assert!(
            matches!(messages(&errors)[..], [only] if only.starts_with(start)),
            "{start}: {errors:?}"
        );
    }
}

#[test]
fn a_new_sheet_has_a_row_for_each_text() {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", GAME);
    let sources = translated(sources);
    assert!(sources.get(SHEET).unwrap().starts_with("\u{feff}key,".as_bytes()));
    let written = sheet_of(&sources);
    assert_eq!(written.lines().count(), RUSSIAN.lines().count());
    assert!(
        written.lines().zip(RUSSIAN.lines()).all(|(new, full)| full.starts_with(new)),
        "{written}"
    );
    let Compilation { ruleset, warnings, languages } = compiled(&sources);
    assert_eq!((warnings.len(), languages[0].missing.len()), (0, 15));
    assert_eq!(titles(&ruleset.catalogue_in("ru")), titles(ruleset.catalogue()));
}

#[test]
fn a_changed_source_is_stale_until_the_translator_empties_the_old_one() {
    let reworded = |title| GAME.replace("\"Owl\"", title);
    let mut sources = game(&reworded("'Barn Owl'"), RUSSIAN);
    let before = compiled(&sources);
    assert_eq!(
        before.languages[0].stale,
        [TextRow { key: "cards.owl.title".into(), row: Some(7) }]
    );
    assert!(messages(&before.warnings)[0].starts_with("cell A7: this row's source has changed"));
    assert_eq!(before.ruleset.catalogue_in("ru").cards[2].title, "Barn Owl");

    sources = translated(sources);
    assert_eq!(sheet_of(&sources), RUSSIAN.replace(",,Owl,", ",Owl,Barn Owl,"));
    assert_eq!(compiled(&sources).ruleset.hash(), before.ruleset.hash());

    let again = translated(game(&reworded("'Elf Owl'"), sheet_of(&sources)));
    assert_eq!(sheet_of(&again), RUSSIAN.replace(",,Owl,", ",Owl,Elf Owl,"));
    assert_eq!(sheet_of(&translated(game(GAME, sheet_of(&again)))), RUSSIAN);

    sources.insert(SHEET, sheet_of(&sources).replace("Owl,Barn Owl,Сова", ",Barn Owl,Сипуха"));
    let after = compiled(&sources);
    assert_eq!((after.warnings.len(), after.languages[0].translated), (0, 15));
    assert_eq!(after.ruleset.catalogue_in("ru").cards[2].title, "Сипуха");
}

#[test]
fn a_refresh_keeps_the_translators_layout_and_work() {
    let sheet = "sep=;\r\nBy Olga\r\n\r\ntranslation;Notes;key;source\r\n\
                 Сова;\"ask; \"\"why\"\"\";cards.owl.title;Old Owl\r\n;;Cards\r\n\
                 Волк;;cards.wolf.title;Wolf\r\n;;cards.elk.title;Elk\r\n\
                 ;=LEN(A8);cards.bear.title;Bear\r\n-Кроха-;;title;Tiny\r\n";
    let sources = translated(game(GAME, sheet));
    let kept = "\u{feff}sep=;\r\nBy Olga\r\n\r\ntranslation;Notes;key;source;old source\r\n\
                Сова;\"ask; \"\"why\"\"\";cards.owl.title;Owl;Old Owl\r\n;;Cards;;\r\n\
                Волк;;cards.wolf.title;Wolf;\r\n\
                ;=LEN(A8);cards.bear.title;Bear;\r\n'-Кроха-;;title;Tiny;\r\n\
                ;;answers.pay_up.title;Pay up;\r\n";
    assert!(sources.get(SHEET).unwrap().starts_with(kept.as_bytes()), "{}", sheet_of(&sources));
    let Compilation { ruleset, languages, .. } = compiled(&sources);
    assert_eq!(keys(&languages[0].unused), ["cards.wolf.title"]);
    assert_eq!(ruleset.catalogue_in("ru").title, "-Кроха-");
}

#[test]
fn a_refresh_writes_nothing_over_a_sheet_that_it_cannot_read_whole() {
    let sheets: [&[u8]; 3] = [
        b"key,source,translation,note\ntitle,Tiny,Petit,d\xe9j\xe0",
        b"key,source,translation\ntitle,Tiny,Petit, tout petit",
        b"card,kind\nowl,study",
    ];
    for sheet in sheets {
        assert_eq!(refresh_languages(&game(GAME, sheet)).unwrap_err().0[0].file, SHEET);
    }
}

#[test]
fn a_translation_follows_a_renamed_card_and_a_moved_instruction() {
    let renamed = GAME.replace("cards.owl", "cards.bird");
    let warnings = compiled(&game(&renamed, RUSSIAN)).warnings;
    assert!(warnings[0].message.starts_with("cell A7: no text has this key"), "{warnings:?}");
    assert!(warnings[0].message.ends_with("moves it to `cards.bird.title`"));

    let inserted = renamed.replace("turns = [{", "turns = [{ instruction = 'Look.' }, {");
    let sources = translated(game(&inserted, RUSSIAN));
    let Compilation { ruleset, languages, .. } = compiled(&sources);
    assert_eq!(keys(&languages[0].missing), ["scenarios.lesson.turns.1.instruction"]);
    assert_eq!((languages[0].translated, &*languages[0].unused), (15, &[][..]));
    assert_eq!(ruleset.catalogue_in("ru").cards[0].title, "Сова");

    let shortened = GAME
        .replace("{ instruction = \"Play.\" }, ", "")
        .replace(", { instruction = \"Play.\" }", "");
    let sheet = sheet_of(&translated(game(&shortened, RUSSIAN)));
    let rows = "# scenarios.lesson.turns.1.instruction,,Play.,Играйте.\n\
                scenarios.lesson.turns.1.instruction,,Wait.,Ждите.\n";
    assert!(sheet.ends_with(rows), "{sheet}");
}

#[test]
fn a_stored_language_that_names_what_is_not_there_does_not_load() {
    let bytes = compile(&game(GAME, RUSSIAN)).unwrap().bytes().to_vec();
    let damages: [fn(&mut Compiled); 6] = [
        |it| it.languages[0].translations[1].index = 3,
        |it| it.languages[0].translations[0].kind = 77,
        |it| it.languages[0].plural_forms.clear(),
        |it| it.languages[0].fallback = "ru".into(),
        |it| it.languages[0].tag = "de".into(),
        |it| it.catalogue.answer_titles.truncate(1),
    ];
    for (index, damage) in damages.into_iter().enumerate() {
        let mut stored = Compiled::decode(&*bytes).unwrap();
        damage(&mut stored);
        assert!(Ruleset::load(stored.encode_to_vec()).is_err(), "{index}");
    }
}

#[test]
fn delve_is_complete_in_german() {
    let (_, delve) = shipped().find(|(name, _)| *name == "delve").unwrap();
    let Compilation { ruleset, languages, .. } = compiled(&delve);
    let german = &languages[0];
    assert_eq!([&german.missing, &german.stale, &german.unused].map(|it| keys(it)), [[""; 0]; 3]);
    let cards = ruleset.catalogue_in("de-AT").cards;
    let lantern = cards.iter().find(|card| card.name == "lantern").unwrap();
    assert_eq!(lantern.text, "Du und dein Partner zieht je 2 Karten.");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::with_cases(64)
    })]

    #[test]
    fn a_damaged_sheet_is_refused_or_refreshed_with_no_translation_lost(
        edits in prop::collection::vec((0..RUSSIAN.len(), prop::sample::select(&b",;\"\n\r#'{x "[..])), 1..4),
    ) {
        let mut sheet = RUSSIAN.to_owned();
        for (at, byte) in edits {
            sheet.insert(sheet.floor_char_boundary(at), byte.into());
        }
        let sources = game(GAME, sheet);
        match compile_fully(&sources) {
            Ok(before) => {
                let letters = |sources| sheet_of(sources).replace(|it: char| it.is_ascii(), "");
                let refreshed = translated(sources.clone());
                prop_assert_eq!(letters(&refreshed), letters(&sources));
                if let Ok(after) = compile_fully(&refreshed) {
                    prop_assert!(after.languages[0].translated >= before.languages[0].translated);
                }
            }
            Err(errors) => prop_assert!(errors.0.iter().all(|it| it.file == SHEET), "{errors}"),
        }
    }

    #[test]
    fn any_text_is_written_as_no_formula_and_reads_back_the_same(
        title in "[-=+@'#1a\";,]([-='/1a\";, \t\n]{0,4}[a1'\"])?",
    ) {
        let toml = GAME.replace("\"Tiny\"", &format!("{title:?}").replace("\\'", "'"));
        let written = sheet_of(&translated(game(&toml, "")));
        let (_, cell) = written.split_once("\ntitle,,").unwrap();
        let (cell, _) = cell.split_once(",\nanswers.").unwrap();
        prop_assert!(!cell.trim_start_matches('"').starts_with(['=', '+', '-', '@']) || title.starts_with('"'));

        let sheet = format!("key,source,translation\ntitle,{cell},{cell}");
        let Compilation { ruleset, languages, .. } = compiled(&game(&toml, sheet));
        prop_assert_eq!((languages[0].translated, ruleset.catalogue_in("ru").title), (1, title));
    }
}
