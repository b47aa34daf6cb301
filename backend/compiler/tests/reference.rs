//! Holds the designer's pages to the compiler.

use carom_compiler::{Sources, compile, compile_with_warnings};

const REFERENCE: &str = include_str!("../../../docs/ruleset-reference.md");
const WORDS: &str = include_str!("../../../docs/ruleset-words.md");
const FRAMES: &str = include_str!("../../../docs/ruleset-frames.md");
const SEATS: &str = include_str!("../../../docs/ruleset-seats.md");

fn examples(page: &str) -> impl Iterator<Item = &str> {
    page.split("```toml\n").skip(1).map(|rest| rest.split_once("```").unwrap().0)
}

/// The reference's first example, and one more file.
fn whole_game_with(name: &str, text: &str) -> Sources {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", examples(REFERENCE).next().unwrap());
    sources.insert(name, text);
    sources
}

#[test]
fn each_example_of_the_reference_can_be_added_to_its_first() {
    assert!([REFERENCE, WORDS, FRAMES].iter().all(|page| examples(page).count() > 5));
    for example in examples(REFERENCE).skip(1).chain(examples(WORDS)).chain(examples(FRAMES)) {
        let compiled = compile_with_warnings(&whole_game_with("example.toml", example));
        let (_, warnings) = compiled.unwrap_or_else(|errors| panic!("{errors}"));
        assert_eq!(warnings, []);
    }
}

#[test]
fn each_example_of_seats_can_be_added_to_that_pages_first() {
    assert!(examples(SEATS).count() > 4);
    for example in examples(SEATS).skip(1) {
        let mut sources = Sources::default();
        sources.insert("ruleset.toml", examples(SEATS).next().unwrap());
        sources.insert("example.toml", example);
        let (_, warnings) =
            compile_with_warnings(&sources).unwrap_or_else(|errors| panic!("{errors}"));
        assert_eq!(warnings, []);
    }
}

#[test]
fn every_mistake_is_reported_at_once_with_its_line_and_a_near_name() {
    let mistakes = r#"[cards.imp]
        kind = "unit"
        helth = 2
        target = "fose"
        on.deth = { draw = 1 }
        on.play = { summon = "wolff" }"#;
    let errors = compile(&whole_game_with("imp.toml", mistakes)).unwrap_err().0;

    let found: Vec<_> = errors.iter().map(|it| (it.line, it.near.as_deref().unwrap())).collect();
    assert_eq!(found, [(3, "health"), (4, "foes"), (5, "death"), (6, "wolf")]);
    let last = &errors[3];
    assert_eq!((last.file.as_str(), &last.snippet[last.marked.clone()]), ("imp.toml", "wolff"));
}

#[test]
fn what_a_word_processor_put_in_is_named() {
    for (line, cause) in [
        ("title\u{a0}= 'Mine'", "no-break space"),
        ("title = “Mine”", "curly quote"),
        ("define.allies = 'friends – self'", "dash"),
    ] {
        let errors = compile(&whole_game_with("more.toml", line)).unwrap_err();
        assert!(errors.0[0].message.contains(cause), "{errors}");
    }
}

#[test]
fn what_could_never_work_is_an_error_at_its_own_line() {
    for (text, line, words) in [
        ("arena.size = [9, 4]\ncards.wolf.body.radius = 2.001", 2, "too large to fit"),
        ("arena.size = [9, 4]\narena.layers = 'shots'", 2, "the layer `shots` already"),
        ("\ncards.bolt.aim_from = 'self'", 2, "needs `aim = \"direction\"`"),
        (
            "deck.allow = 'unit'\n[decks.mixed]\ncards = { wolf = 10, bolt = 10 }",
            2,
            "\"bolt\" may not",
        ),
        ("deck.allow = 'unit'", 6, "write your own under `[decks]`"),
    ] {
        let errors = compile(&whole_game_with("more.toml", text)).unwrap_err();
        let found: Vec<_> =
            errors.0.iter().map(|it| (it.line, it.message.contains(words))).collect();
        assert_eq!(found, [(line, true)], "{errors}");
    }
    compile(&whole_game_with("more.toml", "arena.size = [9, 4]\ncards.wolf.body.radius = 2"))
        .unwrap();
}
