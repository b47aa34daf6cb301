//! A card's zone as it is stored, in two fields.

use prost::Enumeration;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Enumeration)]
#[repr(i32)]
pub enum Destination {
    Discards = 0,
    Board = 1,
    Secrets = 2,
    Hand = 3,
    Deck = 4,
    DeckTop = 5,
    DeckBottom = 6,
    Lane = 8,
    /// The zone that the message's `declared_zone` names.
    Declared = 9,
}

impl super::Destination {
    /// The values of a card's `zone` and `declared_zone`.
    pub fn stored(self) -> (i32, u32) {
        match self {
            Self::Declared(..) => (Destination::Declared.into(), self.index()),
            _ => (self.index().cast_signed(), 0),
        }
    }

    pub(crate) fn from_stored(zone: i32, declared_zone: u32) -> Option<Self> {
        let is_declared = Destination::try_from(zone).ok()? == Destination::Declared;
        Self::from_index(if is_declared { declared_zone } else { zone.cast_unsigned() })
    }
}
