//! What words such as `self`, `target` and `event` refer to while an effect runs.

use carom_protocol::Point;

use super::{EntityId, State};
use crate::{Seat, nodes::CardId};

/// A member of a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Item {
    Entity(EntityId),
    /// A card as printed, which is in no zone.
    Card(CardId),
}

impl Item {
    pub fn entity(self) -> Option<EntityId> {
        match self {
            Self::Entity(id) => Some(id),
            Self::Card(_) => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Aim {
    #[default]
    None,
    /// A direction whose length is at most 1000, which is full power.
    Direction(Point),
    Point(Point),
}

/// The facts of one event.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct EventFacts {
    pub source: Option<EntityId>,
    pub target: Option<EntityId>,
    pub amount: i32,
    pub position: Option<Point>,
}

impl EventFacts {
    /// The facts of an event that has a target and nothing else.
    pub fn about(target: EntityId) -> Self {
        Self { target: Some(target), ..Self::default() }
    }
}

/// What the words of one effect refer to.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scope {
    pub this: EntityId,
    pub seat: Seat,
    pub target: Option<EntityId>,
    pub lane: u8,
    pub aim: Aim,
    pub origin: Option<EntityId>,
    pub event: EventFacts,
    pub each: Option<Item>,
    pub chosen: Vec<Item>,
    pub last: Vec<Item>,
    pub last_amount: i32,
    /// The number (from 1) of the event in this step that the effect follows from, or 0.
    pub cause: u32,
}

impl Scope {
    pub fn of_seat(seat: Seat) -> Self {
        Self { this: seat.into(), seat, ..Self::default() }
    }

    pub fn of(state: &State, this: EntityId) -> Self {
        Self { this, seat: state[this].owner, ..Self::default() }
    }
}
