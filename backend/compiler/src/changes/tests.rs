use super::*;
use crate::{Sources, compile, shipped};

const GAME: &str = r#"
name = "den"
stats = ["attack", "health"]
life = "health"
tags = ["beast"]
counters = ["howls"]
resources.mana.refill = "min(turn, 8)"
hand.limit = 7
deck.size = 4
keywords.thorny.on.damage = { damage = 1, to = "event.source" }
kinds.unit = { zone = "board", abilities.bite = { text = "Bite.", target = "foes", do = { damage = "attack" } } }
kinds.spell = {}
decks.pack.cards = { wolf = 3, bolt = 1 }
cards.wolf = { kind = "unit", text = "Grey.", cost = 3, attack = 2, health = 2, tags = ["beast"] }
cards.bolt = { kind = "spell", cost = 1, target = "foes[beast]", on.play = { damage = "2 * (1 + howls)" } }
cards.pelt = { kind = "spell", target = "friends", on.play = { grant = { on.death = { summon = "wolf" } } } }
cards.trap = { kind = "spell", on.play = { at_next = "stat_change", stat = "health", of = "foes", draw = 1 } }
"#;

fn compiled(text: &str) -> Ruleset {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", text);
    compile(&sources).unwrap()
}

fn after(edits: &[(&str, &str)]) -> Vec<Change> {
    let edited = edits.iter().fold(GAME.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    });
    changes(&compiled(GAME), &compiled(&edited))
}

fn told(edits: &[(&str, &str)]) -> Vec<String> {
    after(edits).iter().map(ToString::to_string).collect()
}

#[test]
fn each_edit_is_told_once_and_in_the_rulesets_own_words() {
    let edits = [
        ("cost = 3", "cost = 4", "card wolf: cost 3 → 4"),
        ("attack = 2, ", "", "card wolf: attack 2 → 0"),
        (
            "health = 2,",
            "health = 2, keywords = ['thorny'],",
            "card wolf: keywords none → [thorny]",
        ),
        ("foes[beast]", "foes[not beast]", "card bolt: target foes[it.beast] → foes[not it.beast]"),
        (
            "2 * (1 + howls)",
            "2 * 1 + howls",
            "card bolt: on.play { damage = 2 * (1 + me.howls), to = target, … → { damage = 2 * 1 + me.howls, to = target, …",
        ),
        (
            "target = \"foes\"",
            "target = \"everyone\"",
            "kind unit: abilities.bite.target foes → everyone",
        ),
        ("hand.limit = 7", "hand.limit = 9", "game: hand.limit 7 → 9"),
        ("turn, 8", "turn, 6", "game: resources.mana.refill min(turn, 8) → min(turn, 6)"),
        ("cards.trap", "# cards.trap", "card trap: removed"),
        ("decks.pack", "decks.zoo.cards.wolf = 4\ndecks.pack", "deck zoo: added"),
    ];
    for (old, new, expected) in edits {
        assert_eq!(told(&[(old, new)]), [expected]);
    }
    assert_eq!(
        told(&[("wolf = 3, bolt = 1", "wolf = 3, pelt = 1")]),
        ["deck pack: cards.bolt 1 → 0", "deck pack: cards.pelt 0 → 1"]
    );
    let granted = after(&[("summon = \"wolf\"", "create = \"wolf\"")]);
    assert!(
        granted.len() == 1 && format!("{granted:?}").contains("on.death = { create = "),
        "{granted:?}"
    );
}

#[test]
fn names_that_shift_every_index_change_nothing_else() {
    let edits = [
        ("[\"attack\", \"health\"]", "[\"armor\", \"attack\", \"health\"]"),
        ("tags = [\"beast\"]", "tags = [\"avian\", \"beast\"]"),
        (
            "kinds.spell",
            "cards.ant = { kind = 'ally', on.play.draw = 7 }\nkinds.ally = {}\nkinds.spell",
        ),
    ];
    assert_eq!(
        told(&edits),
        [
            "card ant: added",
            "kind ally: added",
            "game: stats [attack, health] → [armor, attack, health]",
            "game: tags [beast] → [avian, beast]",
        ]
    );
}

#[test]
fn a_text_is_marked_as_one_and_cannot_control_a_terminal() {
    let edits = [("Grey.", "Gr\\u001b[2Jå."), ("Bite.", "Nip.")];
    assert_eq!(
        told(&edits),
        [
            r#"card wolf: text "Grey." → "Gr\u{1b}[2Jå.""#,
            r#"kind unit: abilities.bite.text "Bite." → "Nip.""#
        ]
    );
    assert!(after(&edits).iter().all(|change| change.is_text));
    assert!(!after(&[("cost = 3", "cost = 4")])[0].is_text);
}

#[test]
fn a_change_past_the_end_of_what_is_shown_is_still_found() {
    let game = |last| {
        let effects = format!("[{}{{ draw = {last} }}]", "{ draw = 1 }, ".repeat(60));
        compiled(&format!("{GAME}cards.saga = {{ kind = 'spell', on.play = {effects} }}"))
    };
    let found = changes(&game(2), &game(3));
    assert_eq!(
        found.iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["card saga: on.play changed"]
    );
}

#[test]
fn a_value_is_told_where_it_is_read_and_a_translation_by_its_card() {
    let game = |power, title| {
        let mut sources = Sources::default();
        let settings =
            "values = ['power']\nlive_text = true\nlanguage = 'en'\nlanguages.de.sheet = 'de.csv'";
        let zap = "cards.zap = { kind = 'spell', text = 'Draw {power}.', on.play.draw = 'power'";
        sources.insert("ruleset.toml", format!("{settings}{GAME}{zap}, values.power = {power} }}"));
        sources.insert("de.csv", format!("key,source,translation\ncards.zap.title,zap,{title}\n"));
        compile(&sources).unwrap()
    };
    let found = changes(&game(5, "Blitz"), &game(6, "Funke"));
    assert_eq!(
        found.iter().map(|it| (it.to_string(), it.is_text)).collect::<Vec<_>>(),
        [
            ("card zap: on.play { draw = 5, for = me } → { draw = 6, for = me }".to_owned(), false),
            (r#"card zap: text "Draw 5." → "Draw 6.""#.to_owned(), true),
            (r#"language de: cards.zap.title "Blitz" → "Funke""#.to_owned(), true),
        ]
    );
}

/// Changes every `step`th digit of the shipped games' files by 1, and returns how many of those edits
/// made another ruleset.
fn edit_digits(step: usize) -> usize {
    let mut edited = 0;
    for (game, sources) in shipped() {
        let old = compile(&sources).unwrap();
        assert_eq!(changes(&old, &old), [], "{game}");
        let files = sources.iter().filter(|(name, _)| !name.starts_with("tests/"));
        let digits = files.flat_map(|(name, bytes)| {
            (0..bytes.len())
                .filter(|&at| bytes[at].is_ascii_digit())
                .map(move |at| (name, bytes, at))
        });
        for (name, bytes, at) in digits.step_by(step) {
            let (mut sources, mut bytes) = (sources.clone(), bytes.to_vec());
            bytes[at] ^= 1;
            sources.insert(name, bytes);
            if let Some(new) = compile(&sources).ok().filter(|new| new.hash() != old.hash()) {
                assert_ne!(changes(&old, &new), [], "byte {at} of {game}/{name}");
                edited += 1;
            }
        }
    }
    edited
}

#[test]
fn a_changed_digit_of_a_shipped_game_is_found() {
    assert!(edit_digits(97) > 10);
}

#[test]
#[ignore = "ops/long-checks/13-balance runs it"]
fn every_changed_digit_of_a_shipped_game_is_found() {
    assert!(edit_digits(1) > 1_000);
}
