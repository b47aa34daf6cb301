//! What words such as `self`, `target` and `event` refer to while an effect runs.

use std::sync::Arc;

use carom_protocol::Point;

use super::{EntityId, State};
use crate::{Seat, grid::Cell, nodes::CardId};

/// A member of a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Item {
    Entity(EntityId),
    /// A card as printed, which is in no zone.
    Card(CardId),
    Cell(Cell),
    Number(i32),
    /// An index into the catalogue's answers.
    Answer(u8),
    /// The owner of what is neutral.
    Nobody,
}

impl Item {
    pub fn entity(self) -> Option<EntityId> {
        match self {
            Self::Entity(id) => Some(id),
            _ => None,
        }
    }
}

/// A value that `let`, an argument or a filter has named.
#[derive(Clone, Debug)]
pub(crate) enum Value {
    /// An empty set, or no place.
    Nothing,
    Number(i32),
    /// A set of one, which needs no list.
    Member(Item),
    /// Shared, since each `hit` and each delayed effect has a copy of its scope.
    Set(Arc<[Item]>),
    Place(Point),
}

impl Value {
    pub fn members(&self) -> &[Item] {
        match self {
            Self::Member(item) => std::slice::from_ref(item),
            Self::Set(items) => items,
            Self::Nothing | Self::Number(_) | Self::Place(_) => &[],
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
    /// The phase, stat, zone or own event, as a trigger's `about` names it.
    pub about: u32,
    /// For a projectile at a wall, a place straight ahead of it as it leaves.
    pub heading: Option<Point>,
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
    /// The targets after the first, with `None` for one that is gone.
    pub further_targets: Vec<Option<EntityId>>,
    /// An index into the ruleset's modes.
    pub mode: Option<u32>,
    pub paid: i32,
    pub slot: Option<u32>,
    pub cell: Cell,
    pub place: Option<Point>,
    /// The named values, by their places.
    pub locals: Vec<Value>,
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
        Self { this, seat: state.seat_of(this), ..Self::default() }
    }

    /// Each position's target, with `None` where there is none.
    pub fn targets(&self) -> impl Iterator<Item = Option<EntityId>> {
        [self.target].into_iter().chain(self.further_targets.iter().copied())
    }

    pub fn targets_mut(&mut self) -> impl Iterator<Item = &mut Option<EntityId>> {
        [&mut self.target].into_iter().chain(&mut self.further_targets)
    }

    pub fn set_local(&mut self, local: u8, value: Value) {
        let at = usize::from(local);
        self.locals.resize(self.locals.len().max(at + 1), Value::Nothing);
        self.locals[at] = value;
    }

    /// How many members its lists hold.
    pub fn size(&self) -> usize {
        self.chosen.len() + self.last.len() + self.named_size()
    }

    pub fn named_size(&self) -> usize {
        self.locals.iter().map(|value| 1 + value.members().len()).sum()
    }

    /// Drops every reference to these entities. If `self` is one, the seat takes its place.
    pub fn forget(&mut self, is_gone: &impl Fn(EntityId) -> bool) {
        let is_kept = |item: &Item| !item.entity().is_some_and(is_gone);
        let others =
            [&mut self.target, &mut self.origin, &mut self.event.source, &mut self.event.target];
        for entity in others.into_iter().chain(&mut self.further_targets) {
            entity.take_if(|id| is_gone(*id));
        }
        self.each.take_if(|item| !is_kept(item));
        self.chosen.retain(is_kept);
        self.last.retain(is_kept);
        for value in self.locals.iter_mut().filter(|value| !value.members().iter().all(is_kept)) {
            *value = Value::Set(value.members().iter().copied().filter(is_kept).collect());
        }
        if is_gone(self.this) {
            self.this = self.seat.into();
        }
    }
}
