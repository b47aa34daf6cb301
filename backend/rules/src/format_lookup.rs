//! Finds a ruleset's formats, and the cards and starter decks that each allows.

use carom_protocol as wire;

use crate::{Ruleset, format::Format, nodes::CardId};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the ruleset has no format named {name:?}; it has {known}")]
pub struct UnknownFormat {
    name: String,
    known: String,
}

impl Ruleset {
    /// The format of a match that names none.
    pub fn default_format(&self) -> Format {
        self.formats.default
    }

    /// An empty name gives the default format.
    pub fn format(&self, name: &str) -> Result<Format, UnknownFormat> {
        if name.is_empty() {
            return Ok(self.default_format());
        }
        let names = self.catalogue().formats.iter().map(|format| format.name.as_str());
        names.clone().position(|known| known == name).map(Format::at).ok_or_else(|| {
            let known = names.collect::<Vec<_>>().join(", ");
            let known = if known.is_empty() { "none".to_owned() } else { known };
            UnknownFormat { name: name.chars().take(64).collect(), known }
        })
    }

    /// The format that has this [`Format::number`]. An unknown number gives [`Format::NONE`].
    pub fn format_numbered(&self, number: u32) -> Format {
        let is_known = (1..=self.catalogue().formats.len()).contains(&(number as usize));
        if is_known { Format::at(number as usize - 1) } else { Format::NONE }
    }

    /// Empty for [`Format::NONE`].
    pub fn format_name(&self, format: Format) -> &str {
        format.index().map_or("", |index| &self.catalogue().formats[index].name)
    }

    /// The starter decks whose cards and hero the format allows, in the catalogue's order.
    pub fn starter_decks_in(&self, format: Format) -> impl Iterator<Item = &wire::Deck> + Clone {
        let allows =
            move |name: &str| self.card_named(name).is_none_or(|it| self.is_in_format(format, it));
        self.catalogue().starter_decks.iter().filter(move |deck| {
            format == Format::NONE
                || (allows(&deck.hero) && deck.cards.iter().all(|line| allows(&line.card)))
        })
    }

    pub(crate) fn is_in_format(&self, format: Format, card: CardId) -> bool {
        self.formats.allows(format, card.index())
    }
}
