use carom_compiler::{Error, compile, compile_with_warnings};

use crate::{PLAIN, game_with, sources};

/// Checks that there is one fault in `more.toml`, which marks and says this.
fn assert_one(faults: &[Error], marked: &str, said: &str) {
    let faults: Vec<_> = faults.iter().filter(|it| it.file == "more.toml").collect();
    let [fault] = faults[..] else { panic!("{said}: {faults:#?}") };
    assert_eq!(&fault.snippet[fault.marked.clone()], marked, "{fault}");
    assert!(fault.to_string().contains(said), "{fault}");
}

fn imp(keys: &str) -> String {
    format!("[cards.imp]\nkind = 'unit'\n{keys}")
}

#[test]
fn each_mistake_is_an_error_at_its_place() {
    for (more, marked, said) in [
        (imp("on.play.draw = 'power'"), "imp", "`imp` has no `values.power`"),
        ("cards.imp.kind = 'blessing'".into(), "imp", "`imp` has no `values.power`"),
        (imp("values.powr = 1"), "powr", "did you mean `power`"),
        (imp("values.power = '1 + power'"), "power", "`imp.power` is defined by itself"),
        (imp("values.power = 'roll(6)'"), "roll", "a value cannot use `roll`"),
        (imp("values.power = 'friends'"), "friends", "expected a whole number"),
        (imp("values = 3"), "3", "expected a table"),
        (imp("on.play.draw = 'foes.first.power'"), "power", "use a stat"),
        ("keywords.hot.on.play.draw = 'power'".into(), "power", "no card or kind"),
        (imp("text = 'É {atack}'"), "atack", "did you mean `attack`"),
        (imp("text = 'Gain {mana}'"), "mana", "give the card a value"),
        (imp("text = 'Gain } more'"), "}", "closes nothing"),
        (
            imp("values.most = 'turn'\ntarget = 'foes'\ntarget_count = 'most'"),
            "'most'",
            "never changes",
        ),
    ] {
        assert_one(&compile(&game_with("more.toml", &more)).unwrap_err().0, marked, said);
    }
}

#[test]
fn a_cycle_through_other_values_and_cards_is_an_error() {
    let more = imp("values = { power = 'base', base = 'elf.most' }\ntext = '{power}'")
        + "\n[cards.elf]\nkind = 'unit'\nvalues.most = 'imp.power'";
    let errors = compile(&game_with("more.toml", &more)).unwrap_err().0;
    assert!(errors.iter().all(|it| it.message.ends_with("is defined by itself")), "{errors:#?}");
}

#[test]
fn what_is_idle_or_misleading_gets_a_warning() {
    for (keys, marked, said) in [
        ("values.power = 3", "power", "nothing reads this value"),
        ("values.power = 3\ntext = '{power}'\non.play.draw = 3", "power", "only a text shows"),
        ("text = '{attack, plural, other {#}}'", "attack", "needs the form `one`"),
        ("abilities.dig = { text = '{cost}', cost = 2, do.draw = 1 }", "cost", "the card's cost"),
    ] {
        let (_, warnings) = compile_with_warnings(&game_with("more.toml", &imp(keys))).unwrap();
        assert_one(&warnings, marked, said);
    }
    for (more, marked, said) in [
        ("values = ['n']\ncards.dig.kind = 'spell'", "'n'", "no card or kind has `values.n`"),
        (
            "values = ['n']\ncards.dig = { kind = 'spell', values.n = 2, text = '{n}', on.play.draw = 'n' }",
            "n",
            "live_text = true",
        ),
    ] {
        let sources = sources(&[("ruleset.toml", PLAIN), ("more.toml", more)]);
        assert_one(&compile_with_warnings(&sources).unwrap().1, marked, said);
    }
}
