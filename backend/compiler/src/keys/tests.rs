//! Holds the designer's pages to the tables of keys and words.

use carom_rules::compiled::{EFFECTS, EVENTS, EXPRESSIONS};

use super::*;

const REFERENCE: &str = include_str!("../../../../docs/ruleset-reference.md");
const TOOLS: &str = include_str!("../../../../docs/ruleset-tools.md");

/// Every section, the outermost first.
#[rustfmt::skip]
const SECTIONS: &[&Section] = &[
    &RULESET, &TURNS, &HAND, &BOARD, &END, &RESOURCE, &DECK, &STARTER, &ARENA, &BOX, &CARD, &BODY,
    &TRAITS, &ABILITY, &TRIGGER, &AURA, &SCENARIO, &SIDE, &PLACED, &SCRIPTED_TURN, &SCRIPTED_PLAY,
];

/// Whether a row of a table has it in its first cell.
fn has_row(page: &str, word: &str) -> bool {
    let mut first_cells =
        page.lines().filter_map(|line| line.strip_prefix("| ")?.split('|').next());
    first_cells
        .any(|cell| cell.contains(&format!("`{word}`")) || cell.contains(&format!("`{word}(")))
}

#[test]
fn every_word_event_and_key_has_a_row() {
    let words = EFFECTS.iter().chain(EXPRESSIONS).map(|word| word.name);
    let events = EVENTS.iter().map(|event| event.name);
    let keys = SECTIONS.iter().flat_map(|section| section.keys()).map(|key| key.name);
    let all = words.chain(events).chain(keys).filter(|name| !["", "do"].contains(name));
    assert_eq!(all.filter(|name| !has_row(REFERENCE, name)).collect::<Vec<_>>(), [""; 0]);

    let sections = [&CASE, &CASE_PLAY, &CASE_PICK];
    let all = sections.iter().flat_map(|section| section.keys()).map(|key| key.name);
    assert_eq!(all.filter(|name| !has_row(TOOLS, name)).collect::<Vec<_>>(), [""; 0]);
    assert!(REJECTIONS.iter().all(|name| TOOLS.contains(&format!("`{name}`"))));
}
