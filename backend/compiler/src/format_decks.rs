//! Sees that each format has a deck for a seat that names none.

use carom_protocol::Deck;
use carom_rules::{Meter, Ruleset};

use crate::{document::Value, errors::Report};

pub(crate) fn check(ruleset: &Ruleset, document: &Value, report: &mut Report) {
    // Every starter deck has passed `deck.allow` already.
    let no_work = Meter::new(0);
    for (number, listed) in (1..).zip(&ruleset.catalogue().formats) {
        let format = ruleset.format_numbered(number);
        let written = document.get("formats").and_then(|formats| formats.get(&listed.name));
        let at = written.map_or(document.at, |format| format.key_at);
        let deck = match ruleset.check_deck_in(format, &Deck::default(), &no_work) {
            Ok(deck) => deck,
            Err(cause) => {
                let first = &ruleset.catalogue().starter_decks[0].name;
                let message = format!(
                    "this format allows no starter deck, and bots and players who name no deck need one; \
                     write one under `[decks]`. In `{first}`, {cause}"
                );
                report.error(at, message);
                continue;
            }
        };
        let is_usual = deck.name == ruleset.catalogue().starter_decks[0].name;
        let picked = ruleset.check_player_deck_in(format, &deck, &no_work);
        if !is_usual && let Err(cause) = picked.and_then(|deck| ruleset.check_hero_is_open(&deck)) {
            let message = format!(
                "a player who names no deck is refused in this format: they get `{}`, and {cause}",
                deck.name
            );
            report.warn(at, message);
        }
    }
}
