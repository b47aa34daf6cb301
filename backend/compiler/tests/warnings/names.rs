//! Names that hide words, and operators of other languages.

use carom_compiler::{compile, schema};

use crate::{assert_silent, assert_warned, game_with};

#[test]
#[rustfmt::skip]
fn a_name_is_warned_of_where_it_takes_the_place_of_another_meaning() {
    assert_warned(&[
        ("cards.zap = { target = 'foes', on.play.copy = 'target' }\ncards.target.kind = 'spell'", "hides the word `target`, so at more.toml:1"),
        ("cards.zap.on.play.choose = ['foes', 'hand']\ncards.hand.kind = 'spell'", "as its `title`"),
        ("cards.zap.on.play = { for_each = 'foes', draw = 1 }\ncards.foes.kind = 'spell'", "hides the word"),
        ("define.pack = 'cards[unit]'\ncards.zap.on.play.summon = 'pack'\ncards.pack.kind = 'spell'", "the definition"),
        ("zones.pit.cards = ['wolf']\ncards.zap.on.play.choose = 'pit'\ncards.pit.kind = 'spell'", "the zone"),
        ("cards.zap.on.play = { let.wolf2 = 'foes', copy = 'wolf2' }\ncards.wolf2.kind = 'spell'", "the named value"),
        ("cards.zap.if = 'count(seats) > 2'\ncards.seats.kind = 'spell'", "hides the word `seats`"),
        ("cards.zap.if = 'team == 2'\nlanes = ['team']", "this lane hides"),
    ]);
    assert_silent(&[
        "cards.target.kind = 'spell'\ncards.zap.on.play.create = 'target'",
        "cards.target.kind = 'spell'\ncards.zap = { target = 'foes', on.play.destroy = 'target' }",
        "cards.spell.kind = 'spell'\ncards.zap.on.play.create = 'spell'",
        "cards.cell.kind = 'spell'\ncards.turn.kind = 'spell'\ncards.zap.on.play = [{ create = 'cell' }, { create = 'turn' }]",
    ]);
}

#[test]
fn an_operator_of_another_language_gets_a_hint_wherever_it_stands() {
    for (wrong, marked, hint) in [
        ("turn = 2", "=", "write `==`"),
        ("turn > 1 && true", "&&", "write `and`"),
        ("turn > 1 || true", "||", "write `or`"),
        ("!fresh", "!", "write `not`"),
        ("turn <> 2", "<>", "write `!=`"),
        ("turn => 2", "=>", "write `>=`"),
    ] {
        for around in ["X", "(X)", "foes[X]", "if(X, 1, 0)"] {
            let text = format!("cards.zap.if = '{}'", around.replace('X', wrong));
            let errors = compile(&game_with(&text)).unwrap_err().0;
            assert_eq!(&errors[0].snippet[errors[0].marked.clone()], marked, "{text}");
            assert!(errors[0].message.contains(hint), "{}", errors[0]);
        }
    }
}

#[test]
fn the_schema_refuses_an_unknown_key_only_where_no_definition_can_stand() {
    let schema = schema::ruleset();
    let others =
        |name: &str| schema["definitions"][name]["anyOf"][0]["additionalProperties"].clone();
    let defined = "define.drw = { takes = 'n', do = { change.attack = 'n', to = 'self' } }";
    assert!(others("effect").is_object() && others("trigger").is_object());
    assert!(compile(&game_with(&format!("{defined}\ncards.wolf.on.play.drw = 1"))).is_ok());
    assert_eq!(others("aura"), false);
    assert!(compile(&game_with(&format!("{defined}\ncards.wolf.aura.drw = 1"))).is_err());
}
