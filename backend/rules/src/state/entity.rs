//! Cards, heroes, projectiles and seats, and who can see each.

use carom_protocol as wire;

use crate::{
    Seat,
    compiled::Destination,
    nodes::CardId,
    viewer::{Audience, ViewerIds},
};

/// An index into the match's entities. It is never sent to a player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct EntityId(pub u16);

impl EntityId {
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl From<Seat> for EntityId {
    fn from(seat: Seat) -> Self {
        Self(seat.number() as u16)
    }
}

/// Where an entity is. The numbers are part of the state hash, and never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Zone {
    Deck = 0,
    Hand = 1,
    Board = 2,
    Secret = 3,
    Discard = 4,
    /// The entity stands for a seat.
    Seat = 5,
    /// A projectile, until nothing can refer to it any more.
    Air = 6,
    /// A slot that is free for a new entity, such as that of a past projectile.
    Vacant = 7,
    /// A card that is being made, and is about to be put somewhere.
    Nowhere = 8,
}

impl Zone {
    /// Whether views list the zone's entities one by one.
    pub fn is_listed(self) -> bool {
        matches!(self, Self::Hand | Self::Board | Self::Secret)
    }

    pub fn holds_cards(self) -> bool {
        self.is_listed() || matches!(self, Self::Deck | Self::Discard)
    }

    /// The destination that leaves a card in this zone.
    pub fn destination(self) -> Option<Destination> {
        Some(match self {
            Self::Deck => Destination::Deck,
            Self::Hand => Destination::Hand,
            Self::Board | Self::Seat => Destination::Board,
            Self::Secret => Destination::Secrets,
            Self::Discard => Destination::Discards,
            Self::Air | Self::Vacant | Self::Nowhere => return None,
        })
    }

    /// The zone's bit in the `zones` of a trigger or an aura.
    pub fn bit(self) -> u32 {
        self.destination().map_or(0, |destination| 1 << destination as u32)
    }

    pub fn on_wire(self) -> wire::Zone {
        match self {
            Self::Deck => wire::Zone::Deck,
            Self::Hand => wire::Zone::Hand,
            Self::Board => wire::Zone::Board,
            Self::Secret => wire::Zone::Secret,
            Self::Discard => wire::Zone::Discard,
            Self::Seat | Self::Air | Self::Vacant | Self::Nowhere => wire::Zone::Unspecified,
        }
    }
}

impl From<Destination> for Zone {
    fn from(destination: Destination) -> Self {
        match destination {
            Destination::Discards => Self::Discard,
            Destination::Board => Self::Board,
            Destination::Secrets => Self::Secret,
            Destination::Hand => Self::Hand,
            Destination::Deck | Destination::DeckTop | Destination::DeckBottom => Self::Deck,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Entity {
    /// The entity's card. A seat and a projectile have none, and nor does an unseen card in a state
    /// that was made from a view.
    pub card: Option<CardId>,
    pub owner: Seat,
    pub zone: Zone,
    pub lane: u8,
    pub face_down: bool,
    pub silenced: bool,
    /// Whether the entity has been destroyed, and dies when deaths are next resolved.
    pub doomed: bool,
    pub wounds: i32,
    /// The life that auras and passing modifiers lent, when auras were last worked out.
    pub temporary_life: i32,
    /// The life before wounds at that same time. It stays 0 under engine version 1.
    pub full_life: i32,
    /// When the entity came to its zone, as a count over the match. It orders each zone, with the
    /// top of a deck lowest, and is also the id of the entity's body.
    pub arrival: u32,
    pub arrival_turn: u16,
    pub position: Option<wire::Point>,
    /// The id by which each viewer knows the entity, or 0 while it is hidden from that viewer.
    pub ids: ViewerIds,
    /// An index into the match's metadata.
    pub metadata: Option<u16>,
}

impl Entity {
    pub fn new(card: Option<CardId>, owner: Seat, zone: Zone, arrival: u32) -> Self {
        Self {
            card,
            owner,
            zone,
            lane: 0,
            face_down: false,
            silenced: false,
            doomed: false,
            wounds: 0,
            temporary_life: 0,
            full_life: 0,
            arrival,
            arrival_turn: 0,
            position: None,
            ids: ViewerIds::default(),
            metadata: None,
        }
    }

    /// Who can see that the entity is there, and follow it by an id.
    pub fn visible_to(&self) -> Audience {
        match self.zone {
            Zone::Board | Zone::Discard | Zone::Air => Audience::Everyone,
            Zone::Hand | Zone::Secret => Audience::only(self.owner),
            Zone::Deck | Zone::Seat | Zone::Vacant | Zone::Nowhere => Audience::AUDIT_ONLY,
        }
    }

    /// Who can see which card the entity is, and what happens to its stats and tags.
    pub fn face_visible_to(&self) -> Audience {
        match self.zone {
            Zone::Seat => Audience::Everyone,
            _ if self.face_down => Audience::only(self.owner),
            _ => self.visible_to(),
        }
    }
}
