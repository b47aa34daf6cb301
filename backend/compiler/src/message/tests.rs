use carom_protocol::{Catalogue, Entity, NamedValue, TextSpan};
use icu_locale_core::Locale;
use icu_plurals::PluralRules;
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

use super::{plurals::CATEGORIES, *};

fn rendered(text: &str, tag: &str, number: Number) -> (Rendered, Catalogue) {
    let (mut catalogue, numbers) = (Catalogue::default(), Numbers::from([("n".into(), number)]));
    let (message, plurals) = (Message::parse(text).unwrap(), Plurals::of(tag).unwrap());
    (message.render(&numbers, &plurals, &mut catalogue.plural_forms), catalogue)
}

/// The text with `number` as `n`, which must be the same whether that is fixed, printed or present.
fn shown(text: &str, tag: &str, number: i32) -> String {
    let (fixed, _) = rendered(text, tag, Number::Fixed(number));
    assert_eq!(fixed.live_text, []);
    let (printed, _) = rendered(text, tag, Number::Live { index: 3, printed: Some(number) });
    assert_eq!(printed.text, fixed.text);
    let (live, catalogue) = rendered(text, tag, Number::Live { index: 3, printed: Some(7) });
    let entity = Entity { values: vec![NamedValue { name: 3, number }], ..Entity::default() };
    let spans = catalogue.text_spans(&live.text, &live.live_text, &entity);
    assert_eq!(spans.iter().map(TextSpan::to_string).collect::<String>(), fixed.text);
    fixed.text
}

#[test]
fn a_plural_picks_an_exact_number_before_a_category() {
    let text = "Draw {n, plural, other {# cards} one {a card} =0 {nothing} =2 {a pair}}, #{n}.";
    let texts = [0, 1, 2, 101, -1].map(|number| shown(text, "en", number));
    let wanted = ["nothing, #0", "a card, #1", "a pair, #2", "101 cards, #101", "a card, #-1"];
    assert_eq!(texts, wanted.map(|it| format!("Draw {it}.")));
}

#[test]
fn forms_follow_the_cldr_past_the_listed_numbers() {
    let forms: String = CATEGORIES.map(|(word, _)| format!("{word} {{{word}}}")).concat();
    let message = Message::parse(&format!("{{n, plural, {forms}}}")).unwrap();
    let Piece::Plural(_, forms) = &message.pieces[0] else { panic!("{message:?}") };
    for tag in ["en", "fr", "ru", "pl", "cs", "ar", "ja", "pt-BR", "pt-PT", "ro", "sl", "lv", "he"]
    {
        let rules = PluralRules::try_new_cardinal(Locale::try_from_str(tag).unwrap().into());
        let (rules, lists) = (rules.unwrap(), Plurals::of(tag).unwrap().numbers_of(forms));
        for number in -30..2_200 {
            let form = &forms[lists.iter().position(|list| list.has(number)).unwrap()];
            let wanted = Selector::Category(rules.category_for(number.unsigned_abs()));
            assert_eq!(form.selector, wanted, "{number} in {tag}");
        }
    }
    let text = "{n, plural, one {# карту} few {# карты} many {# карт} other {# карты}}";
    assert_eq!([21, 23, 211].map(|it| shown(text, "ru", it)), ["21 карту", "23 карты", "211 карт"]);
}

#[test]
fn an_apostrophe_needs_no_care() {
    for (text, wanted) in [
        ("Jusqu'à {n} d'entre eux, l'{n}e '{n}'", "Jusqu'à 4 d'entre eux, l'4e '4'"),
        ("{n, plural, one {l'} other {foes'}} it''s", "foes' it's"),
        ("'{'n'}' {n, plural, other {'#'# '}'}}", "{n} #4 }"),
        ("{\u{a0}n ,plural,other{e\u{301}}\n}", "é"),
    ] {
        assert_eq!(shown(text, "fr", 4), wanted);
    }
}

#[test]
fn a_number_with_no_printed_value_is_an_x() {
    let text = "{n, plural, one {one cell} other {# cells}}";
    assert_eq!(rendered(text, "en", Number::Live { index: 0, printed: None }).0.text, "X cells");
}

#[test]
fn equal_forms_are_stored_once() {
    let text = "{n, plural, one {a} other {b}} {n, plural, =1 {c} other {d}}";
    let (_, catalogue) = rendered(text, "en", Number::Live { index: 0, printed: None });
    assert_eq!(catalogue.plural_forms.len(), 2);
}

#[test]
fn an_error_points_at_its_cause() {
    for (text, marked, said) in [
        ("é } b", "}", "closes nothing"),
        ("a {} b", "{", "expected a name"),
        ("a {{n}} b", "{", "expected a name"),
        ("a {n + 1}", "{n", "one name"),
        ("a {n", "{n", "one name"),
        ("{n, select, a {b}}", "select", "`plural,`"),
        ("{n, plural, eins {a} other {b}}", "eins", "`one`"),
        ("{n, plural, =100 {a} other {b}}", "=100", "`=99`"),
        ("{n, plural, one {a} one {b}}", "one", "already has"),
        ("{n, plural, one a}", "one", "in braces"),
        ("{n, plural, one {a}}", "n", "`other`"),
        ("{n, plural, other {a}", "{", "never closed"),
        ("{n, plural, other {{m, plural, other {a}}}}", "plural", "side by side"),
    ] {
        let fault = Message::parse(text).unwrap_err();
        assert_eq!(&text[fault.at], marked, "{text}");
        assert!(fault.message.contains(said), "{text}: {}", fault.message);
    }
}

#[test]
fn a_form_that_is_lacking_or_never_shown_gets_a_warning() {
    let warnings = |tag, forms: &str| {
        let message = Message::parse(&format!("{{n, plural, {forms} other {{}}}}")).unwrap();
        let warnings = message.warnings(&Plurals::of(tag).unwrap());
        warnings.into_iter().map(|it| it.message).collect::<Vec<_>>()
    };
    for (tag, forms) in [("en", "=1 {}"), ("fr", "one {}"), ("fr", "one {} many {}"), ("ja", "")] {
        assert_eq!(warnings(tag, forms), [""; 0], "{tag}");
    }
    assert_eq!(
        warnings("ru", "=1 {} many {}"),
        [
            "the language `ru` needs the form `one` here, such as for 21",
            "the language `ru` needs the form `few` here, such as for 2"
        ]
    );
    assert_eq!(
        warnings("en", "zero {} one {}"),
        ["the language `en` has no form `zero`, so this is never shown; for just 0, write `=0`"]
    );
    assert!(Plurals::of("no such tag").is_none());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 500, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_shown_alike_in_every_way_or_has_a_fault_within_it(
        words in vec(select(&["{", "}", "{n}", "{n, plural, one {", "} other {", "}}", "#", "'", "é", " "][..]), 0..9),
        number in 0..3,
    ) {
        let text = words.concat();
        match Message::parse(&text) {
            Ok(message) if message.names().iter().all(|it| it.name == "n") => _ = shown(&text, "en", number),
            Ok(message) => prop_assert!(message.names().iter().all(|it| text[it.at.clone()] == it.name)),
            Err(fault) => prop_assert!(text.get(fault.at).is_some()),
        }
    }
}
