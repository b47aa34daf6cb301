//! Cards, heroes, projectiles and seats, and who can see each.

use carom_protocol as wire;

use super::Zone;
use crate::{
    Ruleset, Seat, SeatSet,
    compiled::SeenBy,
    grid::Cell,
    nodes::CardId,
    viewer::{Audience, FirstIds},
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

#[derive(Clone, Debug)]
pub(crate) struct Entity {
    /// The entity's card. A seat, a projectile, an ability on the stack and a plain lane have
    /// none, and nor does an unseen card in a state that was made from a view.
    pub card: Option<CardId>,
    /// `None` if the entity is neutral.
    pub owner: Option<Seat>,
    pub zone: Zone,
    /// Who is shown the entity. It follows from its zone's rules, and from whether it is on top.
    pub seen_by: SeenBy,
    /// The seats that see what the owner keeps to itself here. It follows from the owner's team.
    pub insiders: SeatSet,
    pub lane: u8,
    pub cell: Cell,
    /// Whether the entity is a lane that nothing can enter.
    pub closed: bool,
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
    /// What orders the entity in its row, once something has been put between others there. Until
    /// then it is 0, and the arrival does.
    pub row_key: u32,
    pub position: Option<wire::Point>,
    /// The ids by which viewers know the entity, or 0 while it is hidden from one.
    pub ids: FirstIds,
    /// An index into the match's metadata.
    pub metadata: Option<u16>,
}

impl Entity {
    pub fn new(card: Option<CardId>, owner: Option<Seat>, zone: Zone, arrival: u32) -> Self {
        Self {
            card,
            owner,
            zone,
            seen_by: SeenBy::Nobody,
            insiders: owner.map(SeatSet::only).unwrap_or_default(),
            lane: 0,
            cell: 0,
            closed: false,
            row_key: 0,
            face_down: false,
            silenced: false,
            doomed: false,
            wounds: 0,
            temporary_life: 0,
            full_life: 0,
            arrival,
            arrival_turn: 0,
            position: None,
            ids: FirstIds::default(),
            metadata: None,
        }
    }

    /// Who can see that the entity is there, and follow it by an id.
    pub fn visible_to(&self) -> Audience {
        match self.seen_by {
            SeenBy::All | SeenBy::AllOnArrival => Audience::Everyone,
            SeenBy::Owner | SeenBy::Team => Audience::Seats(self.insiders),
            SeenBy::Nobody => Audience::AUDIT_ONLY,
        }
    }

    /// Whether the views of those who can see the entity list it.
    pub fn is_listed(&self) -> bool {
        matches!(self.seen_by, SeenBy::All | SeenBy::Team | SeenBy::Owner)
    }

    pub fn is_in(&self, zone: Zone, owner: impl Into<Option<Seat>>) -> bool {
        self.zone == zone && self.owner == owner.into()
    }

    /// What the entity's printed text listens for, or the ruleset's `[rules]` if it is a seat.
    #[inline]
    pub fn printed_listen_mask(&self, rules: &Ruleset) -> u64 {
        match self.card {
            Some(card) => rules.printed(card).listen_mask,
            None if self.zone == Zone::Seat => rules.listen_masks[rules.game().rules as usize],
            None => 0,
        }
    }

    /// Entities with a lower order stand further left in their row.
    pub fn row_order(&self) -> u32 {
        if self.row_key == 0 { self.arrival } else { self.row_key }
    }

    /// Frees the entity's index for a new one.
    pub fn vacate(&mut self) {
        (self.zone, self.seen_by) = (Zone::Vacant, SeenBy::Nobody);
    }

    /// Who can see which card the entity is, and what happens to its stats and tags.
    pub fn face_visible_to(&self) -> Audience {
        match self.zone {
            Zone::Seat => Audience::Everyone,
            _ if self.face_down => Audience::Seats(self.insiders),
            _ => self.visible_to(),
        }
    }
}
