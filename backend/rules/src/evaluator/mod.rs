//! Reads expressions against a state, which it never changes.

mod numbers;
mod sets;

use carom_protocol::Point;

use crate::{
    Ruleset, Seat, State, arena,
    compiled::Op,
    dice::Dice,
    limits::MAX_READS,
    state::{CardId, Entity, EntityId},
};

/// The work that one roll of the dice counts as.
const ROLL_READS: usize = 32;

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
    /// No longer than 1000, which is full power.
    Direction(Point),
    Point(Point),
}

/// The facts of one event.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Happening {
    pub source: Option<EntityId>,
    pub target: Option<EntityId>,
    pub amount: i32,
    pub position: Option<Point>,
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
    pub event: Happening,
    pub each: Option<Item>,
    pub chosen: Vec<Item>,
    pub last: Vec<Item>,
    pub last_amount: i32,
    /// The event of this step, from 1, that the effect follows from.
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

pub(crate) struct Reader<'a> {
    rules: &'a Ruleset,
    state: &'a State,
    scope: &'a Scope,
    it: Option<Item>,
    /// Whatever is hidden from this seat reads as blank.
    blind: Option<Seat>,
    /// Without them, chance always picks the first.
    pub dice: Option<Dice>,
    /// Past [`MAX_READS`], every number is 0 and every set is empty.
    pub reads: u32,
}

impl<'a> Reader<'a> {
    pub fn new(rules: &'a Ruleset, state: &'a State, scope: &'a Scope) -> Self {
        Self { rules, state, scope, it: None, blind: None, dice: None, reads: 0 }
    }

    /// A reader that knows no more than the scope's seat does.
    pub fn blind(rules: &'a Ruleset, state: &'a State, scope: &'a Scope) -> Self {
        Self { blind: Some(scope.seat), ..Self::new(rules, state, scope) }
    }

    /// Reads with `item` as `it`.
    pub fn with<T>(&mut self, item: Item, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.it.replace(item);
        let value = read(self);
        self.it = outer;
        value
    }

    pub fn holds(&mut self, node: u32) -> bool {
        self.number(node) != 0
    }

    /// As [`Self::holds`], but a condition that was left out allows everything.
    pub fn allows(&mut self, node: u32) -> bool {
        node == 0 || self.holds(node)
    }

    pub fn optional_number(&mut self, node: u32) -> Option<i32> {
        (node != 0).then(|| self.number(node))
    }

    pub fn entity(&mut self, node: u32) -> Option<EntityId> {
        self.first(node)?.entity()
    }

    pub fn entities(&mut self, node: u32) -> Vec<EntityId> {
        self.set(node).into_iter().filter_map(Item::entity).collect()
    }

    /// The owners of a set's members, each once.
    pub fn seats(&mut self, node: u32) -> Vec<Seat> {
        let mut seats = Vec::new();
        for id in self.entities(node) {
            if !seats.contains(&self.state[id].owner) {
                seats.push(self.state[id].owner);
            }
        }
        seats
    }

    /// The names and numbers of an [`Op::Amounts`].
    pub fn amounts(&mut self, node: u32) -> Vec<(usize, i32)> {
        let rules = self.rules;
        let pairs = rules.node(node).args.chunks_exact(2);
        pairs.map(|pair| (rules.name_at(pair[0]), self.number(pair[1]))).collect()
    }

    pub fn place(&mut self, node: u32) -> Option<Point> {
        let (node, scope) = (self.rules.node(node), self.scope);
        match node.op {
            Op::PositionOf => self.first(node.args[0]).and_then(|item| self.position(item)),
            Op::EventPosition => {
                scope.event.position.or_else(|| self.state[scope.event.target?].position)
            }
            Op::Point => {
                let place = Point { x: self.number(node.args[0]), y: self.number(node.args[1]) };
                Some(arena::facing(scope.seat, place))
            }
            Op::Aim => match scope.aim {
                Aim::None => None,
                Aim::Point(place) => Some(place),
                Aim::Direction(vector) => {
                    let start = self.state[scope.origin?].position?;
                    Some(arena::in_reach(start.x + vector.x, start.y + vector.y))
                }
            },
            _ => None,
        }
    }

    pub fn card(&self, item: Item) -> Option<CardId> {
        match item {
            Item::Card(card) => Some(card),
            Item::Entity(_) => self.state[self.legible(item)?].card,
        }
    }

    /// The entity, if this reader may look at its face.
    fn legible(&self, item: Item) -> Option<EntityId> {
        let known = |id: &EntityId, seat: Seat| self.state[*id].known_to().has(seat.into());
        item.entity().filter(|id| self.blind.is_none_or(|seat| known(id, seat)))
    }

    fn look(&self, item: Item) -> Option<&'a Entity> {
        item.entity().map(|id| &self.state[id])
    }

    fn position(&self, item: Item) -> Option<Point> {
        self.look(item)?.position
    }

    /// Counts work, and says whether it may be done.
    fn afford(&mut self, reads: usize) -> bool {
        self.reads = self.reads.saturating_add(reads.try_into().unwrap_or(u32::MAX));
        self.reads <= MAX_READS
    }

    fn roll(&mut self, sides: usize) -> usize {
        self.afford(ROLL_READS);
        self.dice.as_mut().map_or(0, |dice| dice.below(sides))
    }
}
