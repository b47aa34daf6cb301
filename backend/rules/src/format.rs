//! Formats, and the table of which cards each one allows.

use std::collections::BTreeMap;

use carom_protocol as wire;

use crate::limits::MAX_FORMATS;

/// Which cards a match may use: one of its ruleset's formats, or [`Format::NONE`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Format(u8);

impl Format {
    /// It allows every card.
    pub const NONE: Self = Self(0);

    /// `index` is into the catalogue's formats.
    pub(crate) fn at(index: usize) -> Self {
        Self(index as u8 + 1)
    }

    pub(crate) fn index(self) -> Option<usize> {
        usize::from(self.0).checked_sub(1)
    }

    /// As a view gives it: from 1, or 0 for none.
    pub fn number(self) -> u32 {
        self.0.into()
    }
}

#[derive(Default)]
pub(crate) struct FormatTable {
    /// For each card, a bit for each format that allows it. Empty in a game with no formats.
    allowing: Vec<u64>,
    /// The format of a match that names none.
    pub default: Format,
}

const _: () = assert!(MAX_FORMATS <= u64::BITS as usize);

impl FormatTable {
    /// The catalogue has passed validation.
    pub fn new(catalogue: &wire::Catalogue) -> Self {
        let formats = &catalogue.formats;
        if formats.is_empty() {
            return Self::default();
        }
        // A card with no set is in every format.
        let mut by_set = BTreeMap::from([("", u64::MAX)]);
        for (index, format) in formats.iter().enumerate() {
            for set in &format.sets {
                *by_set.entry(set.as_str()).or_default() |= 1 << index;
            }
        }
        let of_its_set = |card: &wire::CardInfo| by_set.get(&*card.set).copied().unwrap_or(0);
        let mut allowing: Vec<_> = catalogue.cards.iter().map(of_its_set).collect();
        for (index, format) in formats.iter().enumerate() {
            for &card in &format.banned {
                allowing[card as usize] &= !(1 << index);
            }
        }
        let default = formats.iter().position(|format| format.name == catalogue.default_format);
        Self { allowing, default: default.map_or(Format::NONE, Format::at) }
    }

    /// `card` is an index into the catalogue's cards.
    pub fn allows(&self, format: Format, card: usize) -> bool {
        format.index().is_none_or(|index| self.allowing[card] >> index & 1 == 1)
    }
}
