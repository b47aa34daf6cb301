//! Holds the designer's pages to the tables of keys and words.

use carom_rules::compiled::{EFFECTS, EVENTS, EXPRESSIONS};

use super::*;

const REFERENCE: &str = include_str!("../../../../docs/ruleset-reference.md");
const WORDS: &str = include_str!("../../../../docs/ruleset-words.md");
const FRAMES: &str = include_str!("../../../../docs/ruleset-frames.md");
const SEATS_PAGE: &str = include_str!("../../../../docs/ruleset-seats.md");
const FORMATS: &str = include_str!("../../../../docs/ruleset-formats.md");
const SHEETS: &str = include_str!("../../../../docs/ruleset-sheets.md");
const LANGUAGES: &str = include_str!("../../../../docs/ruleset-languages.md");
const CASES: &str = include_str!("../../../../docs/ruleset-cases.md");

/// Every section, the outermost first.
#[rustfmt::skip]
const SECTIONS: &[&Section] = &[
    &RULESET, &TURNS, &HAND, &BOARD, &END, &RESOURCE, &DECK, &STARTER, &ARENA, &BOX, &CARD, &BODY,
    &TRAITS, &ABILITY, &TRIGGER, &AURA, &SCENARIO, &SIDE, &PLACED, &SCRIPTED_TURN, &SCRIPTED_PLAY,
    &COUNTER, &MEMORY, &DEFINITION, &OUTLINE, &MODE, &PAY, &ABOUT, &NEUTRAL_SIDE, &PHASE, &STACK,
    &ZONE, &GRID, &SEATS, &SCENARIO_SIDE, &LANGUAGE,
];

/// The first cell of each row of a table that has the word there.
fn rows<'p>(page: &'p str, word: &str) -> Vec<&'p str> {
    let forms = [format!("`{word}`"), format!("`{word}("), format!("{{ {word} = ")];
    let first_cells = page.lines().filter_map(|line| line.strip_prefix("| ")?.split('|').next());
    first_cells.filter(|cell| forms.iter().any(|form| cell.contains(form))).collect()
}

fn keys_with_no_row(sections: &[&Section], pages: &[&str]) -> Vec<&'static str> {
    let names = sections.iter().flat_map(|section| section.keys()).map(|key| key.name);
    names.filter(|name| pages.iter().all(|page| rows(page, name).is_empty())).collect()
}

#[test]
fn every_word_and_event_has_a_row_that_is_marked_if_it_needs_version_2() {
    let (effects, rest) = WORDS.split_once("\n## Expressions").unwrap();
    let (expressions, events) = rest.split_once("\n## Events").unwrap();
    let all = (EFFECTS.iter().map(|word| (effects, word.name, word.op.is_later())))
        .chain(EXPRESSIONS.iter().map(|word| (expressions, word.name, word.op.is_later())))
        .chain(EVENTS.iter().map(|word| (events, word.name, word.event.is_later())));
    for (part, name, is_later) in all.filter(|(_, name, _)| !name.is_empty()) {
        assert!(rows(part, name).iter().any(|cell| cell.contains('²') == is_later), "{name}");
    }
}

#[test]
fn every_key_has_a_row() {
    assert_eq!(
        keys_with_no_row(SECTIONS, &[REFERENCE, WORDS, FRAMES, SEATS_PAGE, SHEETS, LANGUAGES]),
        [""; 0]
    );
    assert_eq!(keys_with_no_row(&[&FORMAT], &[FORMATS]), [""; 0]);
    let of_cases =
        [&CASE, &CASE_PLAY, &CASE_PASS, &CASE_CONCEDE, &CASE_PICK, &CASE_CANDIDATE, &CASE_EVENT];
    // One row stands for all seats, and names the first and the last.
    assert_eq!(keys_with_no_row(&of_cases, &[CASES]), SEAT_KEYS[1..7]);
    assert!(REJECTIONS.iter().all(|name| CASES.contains(&format!("`{name}`"))));
}

#[test]
fn every_key_of_cards_is_of_release_0_1_0_or_gives_way_to_a_stat() {
    let released = "kind title art attributes zone face_down collectible copies tags keywords body text \
        cost if target needs_target lane aim aim_from on before aura abilities card at";
    for key in CARD.keys().chain(PLACED.keys()) {
        let is_released = released.split(' ').any(|name| name == key.name);
        assert_ne!(is_released, LATER_CARD_KEYS.contains(&key.name), "{}", key.name);
    }
}
