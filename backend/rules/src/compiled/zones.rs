//! The zones that effects name, and the rules of those that a ruleset declares or changes.

use prost::{Enumeration, Message};

/// Where a card may be put.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Destination {
    #[default]
    Discards,
    Board,
    Secrets,
    Hand,
    /// Into the deck, at a random depth.
    Deck,
    DeckTop,
    DeckBottom,
    /// Only a play puts a card there.
    Stack,
    /// The card is a location, which a lane may be. Only the setup puts a card there.
    Lane,
    /// A zone of `Catalogue::zones`.
    Declared(u8, End),
}

/// Where in a declared zone a card is put.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// As the zone's [`Order`] says.
    Usual,
    Top,
    Bottom,
}

/// The names of the first destinations, in the order of their indexes.
pub const DESTINATIONS: [&str; 7] =
    ["discards", "board", "secrets", "hand", "deck", "deck_top", "deck_bottom"];

impl Destination {
    /// The destinations that every ruleset has, in the order of their indexes.
    const FIXED: [Self; 9] = [
        Self::Discards,
        Self::Board,
        Self::Secrets,
        Self::Hand,
        Self::Deck,
        Self::DeckTop,
        Self::DeckBottom,
        Self::Stack,
        Self::Lane,
    ];
    const ENDS: [End; 3] = [End::Usual, End::Top, End::Bottom];
    /// The index of the first declared zone.
    const FIRST_DECLARED: u32 = 16;

    /// The number under which a ruleset stores the destination.
    pub fn index(self) -> u32 {
        match self {
            Self::Declared(zone, end) => Self::FIRST_DECLARED + 3 * u32::from(zone) + end as u32,
            _ => Self::FIXED.iter().take_while(|&&other| other != self).count() as u32,
        }
    }

    pub fn from_index(index: u32) -> Option<Self> {
        match index.checked_sub(Self::FIRST_DECLARED) {
            None => Self::FIXED.get(index as usize).copied(),
            Some(at) => {
                Some(Self::Declared((at / 3).try_into().ok()?, Self::ENDS[at as usize % 3]))
            }
        }
    }

    /// The zone's bit in the `zones` of a trigger, an aura or an ability. A lane counts as the board.
    pub const fn bit(self) -> u32 {
        1 << match self {
            Self::Discards => 0,
            Self::Board | Self::Lane => 1,
            Self::Secrets => 2,
            Self::Hand => 3,
            Self::Deck | Self::DeckTop | Self::DeckBottom => 4,
            Self::Stack => 7,
            Self::Declared(zone, _) => 8 + zone as u32,
        }
    }
}

/// Who is shown a zone's cards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Enumeration)]
#[repr(u8)]
pub enum SeenBy {
    Nobody = 0,
    Owner = 1,
    /// The owner and its teammates.
    Team = 2,
    /// Everyone sees each card as it goes there, and views give only a count. The discards are so.
    AllOnArrival = 3,
    All = 4,
}

/// Where a card goes that is put in a declared zone. The zone's first card is its top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enumeration)]
#[repr(i32)]
pub enum Order {
    OldestFirst = 0,
    NewestFirst = 1,
    /// At a random depth. The cards that the zone starts with are shuffled too.
    Shuffled = 2,
}

#[derive(Clone, Copy, PartialEq, Message)]
pub struct ZoneRules {
    #[prost(enumeration = "SeenBy", tag = "1")]
    pub seen_by: i32,
    /// Who sees the top card, if that is more than see the rest. The discards' top is their newest.
    #[prost(enumeration = "SeenBy", tag = "2")]
    pub top_seen_by: i32,
    /// Only a declared zone reads this and the next.
    #[prost(enumeration = "Order", tag = "3")]
    pub order: i32,
    /// The most cards that one owner may have there.
    #[prost(uint32, tag = "4")]
    pub limit: u32,
    /// Whether a seat may play the cards that it sees there, if they are its own or neutral.
    #[prost(bool, tag = "5")]
    pub play_from: bool,
    /// Whether a card that leaves is as printed again.
    #[prost(bool, tag = "6")]
    pub restores: bool,
}

impl ZoneRules {
    /// The rules of the deck, the hand and the discards, unless a ruleset changes them.
    pub const USUAL: [Self; 3] = [
        Self::usual(SeenBy::Nobody),
        Self { play_from: true, ..Self::usual(SeenBy::Owner) },
        Self { restores: true, ..Self::usual(SeenBy::AllOnArrival) },
    ];

    pub(crate) const fn usual(seen_by: SeenBy) -> Self {
        let seen_by = seen_by as i32;
        Self { seen_by, top_seen_by: 0, order: 0, limit: 0, play_from: false, restores: false }
    }
}

#[test]
fn each_destination_has_an_index_of_its_own() {
    let known = (0..1_000).filter_map(|index| Some((index, Destination::from_index(index)?)));
    assert!(known.clone().all(|(index, destination)| destination.index() == index));
    assert_eq!(known.count(), 9 + 3 * 256);
}
